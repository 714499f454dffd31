use bronca_text::lists;
use proptest::prelude::*;

use crate::{fast, normalizer, post, seeded};

fn roles(text: &str) -> String {
    fast().normalize(text).roles().written().join(" ")
}

#[test]
fn roles_say_who_is_addressed_and_with_what() {
    let cases = [
        ("@ana eres una zorra!", "_usr you una insult:sexist exclamation"),
        ("me siento bien pendejita 😭", "me verb-1 adverb insult:intellect sad"),
        ("pinches vecinos estupidos", "profanity person insult:intellect"),
        ("vamos a matarte", "verb-1-plural a threat:verb+you"),
        ("Lárgate, odias todo", "verb+you:order comma verb-2:hate todo"),
        ("jajaja 3 #lunes 🌵", "laugh number time symbol"),
    ];
    for (text, expected) in cases {
        assert_eq!(roles(text), expected, "{text}");
    }
}

#[test]
fn no_word_is_offensive_for_a_part_or_a_double() {
    for text in ["mi computadora", "la diputada", "que venga mi mamá", "dos pedazos", "ay _emo"] {
        assert_eq!(fast().normalize(text).roles().offensive(), [0; 0], "{text}");
    }
}

#[test]
fn a_run_of_roles_reaches_both_ends_of_the_post() {
    let post = fast().normalize("eres un idiota");
    assert_eq!(post.roles().run(0, 4), "^ you un insult $");
    assert_eq!(post.roles().run(2, 3), "un insult");
    assert!(normalizer("").normalize("eres un idiota").roles().is_empty());
}

#[test]
fn the_list_is_sorted_and_hides_no_insult() {
    let file = include_str!("../../data/roles.tsv");
    let words: Vec<&str> = lists::pairs(file).map(|(word, _)| word).collect();
    assert!(words.is_sorted_by(|a, b| a < b));
    for (insult, _) in lists::pairs(include_str!("../../data/insults.tsv")) {
        assert!(!words.contains(&insult), "{insult}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_token_has_a_role(text in post()) {
        let document = fast().normalize(&text);
        prop_assert_eq!(document.roles().len(), document.tokens().len());
    }
}
