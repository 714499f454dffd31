use bronca_split::{Grouper, groups};
use unicode_normalization::UnicodeNormalization;

const LONG: &str = "Llevo dos horas esperando el camión en Insurgentes y cuando por fin pasa viene \
                    tan lleno que ni se detiene, así todos los días desde que cerraron el metro";

fn cut(characters: usize) -> String {
    format!("RT @ana: {}…", LONG.chars().take(characters).collect::<String>())
}

#[test]
fn variants_of_a_post_share_its_first_row() {
    let texts = [
        "otra cosa",
        "Qué día tan pesado, güey",
        "QUÉ DÍA TAN PESADO, GÜEY",
        "  Qué  día\ttan pesado ,güey\r\n",
        "Que\u{301} di\u{301}a tan pesado, gu\u{308}ey",
        "@ana @luis_2 Qué día tan pesado, güey https://example.org/a1",
        "@USUARIO Qué día tan pesado, güey <URL>",
        "_usr Qué día tan pesado, güey _url",
        "RT @ana: Qué día tan pesado, güey",
        "rt @ana RT @luis : Qué día tan pesado, güey",
    ];
    assert_eq!(groups(&texts), [0, 1, 1, 1, 1, 1, 1, 1, 1, 1]);
}

#[test]
fn different_posts_stay_apart() {
    let texts = [
        "feliz año",
        "feliz ano",
        "😂",
        "😡",
        "para ti🖕",
        "para ti🌹",
        "@ana",
        "@luis",
        "@ana, @luis",
        "@eva, @leo",
        "https://example.org/a",
        "https://example.org/b",
        "",
        "RT @ana: @luis @ev…",
        "RT @leo: @sol @ma…",
        "@ana,idiota",
        "@ana,amiga",
        "no sé…",
        "no sé qué hacer con tanto calor en esta ciudad",
    ];
    assert_eq!(groups(&texts), (0..texts.len() as u32).collect::<Vec<_>>());
}

#[test]
fn wordless_posts_still_meet_their_own_copies() {
    assert_eq!(groups(&["@ana", "😂", "", "RT @eva: @ana", "@eva 😂", " "]), [0, 1, 2, 0, 1, 2]);
}

#[test]
fn a_truncated_retweet_joins_its_original_wherever_it_is_cut() {
    for characters in 55..LONG.chars().count() {
        assert_eq!(groups(&[LONG, &cut(characters)]), [0, 0], "cut at {characters}");
        let linked = cut(characters) + " https://example.org/x";
        assert_eq!(groups(&[&linked, "otra cosa", LONG]), [0, 1, 0], "cut at {characters}");
    }
}

#[test]
fn a_shared_opening_alone_joins_nothing() {
    let other_ending = format!("{LONG} de la línea uno");
    assert_eq!(groups(&[LONG, &other_ending]), [0, 1]);
    let diverging = LONG.replace("viene tan lleno", "va tan rápido");
    assert_eq!(groups(&[&diverging, &cut(140)]), [0, 1]);
}

#[test]
fn groups_reach_across_batches() {
    let mut grouper = Grouper::default();
    for text in [cut(60), "hola".into(), cut(140), "Hola".into(), LONG.into()] {
        grouper.extend(&[&text]);
    }
    assert_eq!(grouper.finish(), [0, 1, 0, 1, 0]);
}

#[test]
fn every_character_meets_its_decomposed_form() {
    let composed: Vec<String> = ('\0'..'\u{30000}').map(String::from).collect();
    let decomposed: Vec<String> = composed.iter().map(|text| text.nfd().collect()).collect();
    let groups = groups(&[composed, decomposed].concat());
    let (first, second) = groups.split_at(groups.len() / 2);
    assert!(first == second);
}

#[test]
fn authors_join_the_groups_of_their_posts_duplicates() {
    let mut groups = groups(&["uno", "dos", "tres", "DOS", "cuatro", "cinco"]);
    bronca_split::join_groups(
        &mut groups,
        [None, Some("ana"), Some("eva"), Some("eva"), None, Some("ana")],
    );
    assert_eq!(groups, [0, 1, 1, 1, 4, 1]);
}
