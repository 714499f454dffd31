//! Spellings of one post that must give one document, and so one score, in every recipe.

use proptest::prelude::*;
use unicode_normalization::UnicodeNormalization;

use crate::{normalizer, normalizers, post, seeded};

#[test]
fn masked_and_real_addresses_agree() {
    let mentions = ["@ana", "@USUARIO", "_usr", "@Jose_99"];
    let urls = ["https://example.org/a1?b=2", "<URL>", "_url", "www.example.org"];
    for normalizer in normalizers() {
        let document =
            |(user, url)| normalizer.normalize(&format!("{user}, mira {url}. ¡Ya {user}!"));
        for pair in mentions.into_iter().zip(urls) {
            assert_eq!(document(pair), document(("@luis", "http://example.com")), "{pair:?}");
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn unicode_forms_and_line_ends_agree(text in post()) {
        let spellings =
            [text.nfc().collect(), text.nfd().collect(), format!("{text}\n"), format!("{text}\r\n")];
        for normalizer in normalizers() {
            let expected = normalizer.normalize(&text);
            for document in normalizer.normalize_all(&spellings) {
                prop_assert_eq!(&document, &expected);
            }
        }
    }

    #[test]
    fn the_text_is_composed_as_unicode_says(text in post()) {
        let document = normalizer("users = 'keep'\nurls = 'keep'").normalize(&text);
        let expected = text.trim().nfc().collect::<String>().replace(char::is_whitespace, " ");
        prop_assert_eq!(document.text(), expected);
    }

    #[test]
    fn a_reused_document_keeps_nothing(first in post(), second in post()) {
        for normalizer in normalizers() {
            let mut document = normalizer.normalize(&first);
            normalizer.normalize_into(&second, &mut document);
            prop_assert_eq!(document, normalizer.normalize(&second));
        }
    }
}
