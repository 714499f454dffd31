mod conllu;
mod context;
mod data;
mod expansion;
mod inflection;
mod properties;
mod unknown;

use std::sync::LazyLock;

use bronca_analyser::{Analyser, Word};

static ANALYSER: LazyLock<Analyser> = LazyLock::new(Analyser::built_in);

/// Analyses a text whose tokens have spaces between them, and shows each word.
fn show(text: &str, shown: impl Fn(&Word) -> String) -> String {
    let tokens: Vec<_> = text.split(' ').collect();
    ANALYSER.analyse(&tokens).iter().map(shown).collect::<Vec<_>>().join(" ")
}

fn lemmas(text: &str) -> String {
    show(text, |word| word.lemma.to_string())
}

/// Checks that each of `forms`, standing alone, has this lemma.
#[track_caller]
fn assert_lemma(lemma: &str, forms: &str) {
    for form in forms.split_whitespace() {
        assert_eq!(lemmas(form), lemma, "the lemma of {form}");
    }
}

fn unaccented(text: &str) -> String {
    let plain = |letter| "áéíóúüñ".chars().zip("aeiouun".chars()).find(|pair| pair.0 == letter);
    text.chars().map(|letter| plain(letter).map_or(letter, |pair| pair.1)).collect()
}
