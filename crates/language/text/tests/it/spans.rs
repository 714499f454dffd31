use bronca_text::tokenize;
use proptest::prelude::*;
use unicode_normalization::UnicodeNormalization;

use crate::{normalizer, normalizers, post, seeded};

fn sources<'a>(settings: &str, text: &'a str) -> Vec<&'a str> {
    normalizer(settings).spans(text).into_iter().map(|span| &text[span]).collect()
}

#[test]
fn spans_lead_back_through_every_step() {
    assert_eq!(sources("expand_slang = true", " porfa @ana"), ["porfa", "porfa", "@ana"]);
    assert_eq!(sources("max_repeats = 1\nlowercase = true", "NOOO, ya"), ["NOOO", ",", "ya"]);
    let lemmas = "strip_accents = true\nlemmatize = true";
    assert_eq!(sources(lemmas, "¡Lárgate ya!"), ["¡", "Lárga", "te", "ya", "!"]);
    assert_eq!(sources(lemmas, "La\u{301}rgate"), ["La\u{301}rga", "te"]);
    assert_eq!(
        sources("tokenizer = 'microtc'\ndrop_punctuation = true", "¡no,ya! él"),
        ["no,ya", "él"]
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn aligning_changes_nothing_and_spans_are_in_order(text in post()) {
        for normalizer in normalizers() {
            prop_assert_eq!(normalizer.align(&text).0, normalizer.normalize(&text));
            let spans = normalizer.spans(&text);
            prop_assert!(spans.is_sorted_by_key(|span| span.start));
            for span in spans {
                prop_assert!(text.get(span).is_some_and(|source| !source.is_empty()));
            }
        }
    }

    #[test]
    fn an_unaltered_token_is_its_own_source(text in post()) {
        let text: String = text.nfc().collect();
        prop_assert_eq!(sources("users = 'keep'\nurls = 'keep'", &text), tokenize(&text));
    }
}
