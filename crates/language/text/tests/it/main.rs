mod alphabets;
mod disguises;
mod excuses;
mod hashtags;
mod invariance;
mod lists;
mod own_words;
mod roles;
mod settings;
mod spans;
mod storage;
mod tokens;

use bronca_text::{Normalizer, Settings};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const RECIPES: [&str; 5] = [
    include_str!("../../../../../recipes/ngram-svm.toml"),
    include_str!("../../../../../recipes/unam-2019.toml"),
    include_str!("../../../../../recipes/galileo-2020-gru.toml"),
    include_str!("../../../../../recipes/galileo-2020-cnn.toml"),
    include_str!("../../../../../recipes/fast.toml"),
];

fn fast() -> &'static Normalizer {
    &normalizers()[4]
}

fn normalizer(settings: &str) -> Normalizer {
    Normalizer::new(toml::from_str(settings).unwrap()).unwrap()
}

fn of_recipe(recipe: &str) -> Normalizer {
    let recipe: toml::Table = recipe.parse().unwrap();
    Normalizer::new(recipe["normalize"].clone().try_into().unwrap()).unwrap()
}

/// The defaults, every built-in recipe, and mixtures that no recipe has.
fn normalizers() -> &'static [Normalizer] {
    static ALL: std::sync::LazyLock<Vec<Normalizer>> = std::sync::LazyLock::new(|| {
        let mut all = Vec::from(RECIPES.map(of_recipe));
        all.push(Normalizer::new(Settings::default()).unwrap());
        all.push(normalizer(
            "tokenizer = 'microtc'\nusers = 'mask'\nurls = 'mask'\nmax_repeats = 1",
        ));
        all.push(normalizer("tokenizer = 'microtc'\nlemmatize = true\nnumbers = 'group'"));
        all.push(normalizer(
            "expand_slang = true\nmax_repeats = 2\nemoji = 'group'\nlemmatize = true",
        ));
        all.push(normalizer("undo_disguises = true\ntag_roles = true\nlemmatize = true"));
        all.push(normalizer(
            "split_hashtags = true\n[words]\ninsults = ['hola xq', '😂']\nslang = { to = 'de él' }",
        ));
        all
    });
    &ALL
}

fn tokens(normalizer: &Normalizer, text: &str) -> Vec<String> {
    normalizer.normalize(text).tokens().map(str::to_owned).collect()
}

fn seeded() -> Config {
    Config {
        cases: 400,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Posts glued together from the pieces that the scanner must tell apart, and any characters.
fn post() -> impl Strategy<Value = String> {
    let pieces = "hola|AÑO|lárgate|del|xq|Él| | |\n|\r\n|\u{a0}|@|#|_|_usr|_num|<URL>|http|://|www.|\
        t.co|:|;|)|<|3|.|,|5|s|¿|…|😂|👍🏽|🇲🇽|\u{200d}|\u{fe0f}|\u{301}|\u{323}|´|≠|İ|한|ﬁ|aaa|\
        p3nd3j0|p.u.t.o|p u t o|pu|-|to|*|$|!|\u{200b}|\u{43e}|𝐚|🅟|🇵|no eres un |idiota|la Vaca|#EresTú";
    let piece = prop::sample::select(pieces.split('|').map(str::to_owned).collect::<Vec<_>>());
    let piece = prop_oneof![9 => piece, 1 => any::<char>().prop_map(String::from)];
    prop::collection::vec(piece, 0..24).prop_map(|pieces| pieces.concat())
}
