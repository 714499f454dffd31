use bronca_detect::{Language, detect};

use crate::POSTS;

fn code(post: &str) -> Option<&'static str> {
    detect(post).map(|found| found.language.code())
}

#[test]
fn a_sentence_shows_its_language() {
    for (language, posts) in POSTS {
        for post in posts {
            assert_eq!(code(post), Some(language), "{post}");
            let is_foreign = !["es", "en"].contains(&language);
            assert_eq!(detect(post).unwrap().is_surely_foreign, is_foreign, "{post}");
        }
    }
}

#[test]
fn spanish_words_outweigh_letters_that_look_foreign() {
    for post in ["eres un pinche idiota", "pronto pinto otro cuadro del castillo", "puto"] {
        assert_eq!(code(post), Some("es"), "{post}");
    }
}

#[test]
fn a_word_or_two_are_taken_for_spanish_or_english() {
    for post in ["idiota", "puto", "ok", "va", "pinche vato", "no mames", "lol", "ciao bella"] {
        assert!(matches!(code(post), Some("es" | "en")), "{post}");
    }
}

#[test]
fn what_is_not_prose_has_no_language_and_changes_none() {
    let others =
        "RT @the_weather_channel #ThrowbackThursday https://example.org/news jajaja 🙂 123";
    assert_eq!([code(""), code(others)], [None, None]);
    assert_eq!(code(&format!("{others} nos vemos mañana")), Some("es"));
}

#[test]
fn a_disguise_is_not_another_language() {
    for post in ["ｅｒｅｓ ｕｎ ｉｄｉｏｔａ", "𝐞𝐫𝐞𝐬 𝐮𝐧 𝐢𝐝𝐢𝐨𝐭𝐚", "еrеѕ un іdіоtа", "3r3s un 1d10t4"]
    {
        assert!(!detect(post).unwrap().is_surely_foreign, "{post}");
    }
}

#[test]
fn a_tag_may_have_a_region() {
    let has_tag = |tag| Language::SPANISH.has_tag(tag);
    assert!(["es", "ES", "es-MX", "es_419", "spa"].into_iter().all(has_tag));
    assert!(!["", "e", "est", "en-ES"].into_iter().any(has_tag));
}
