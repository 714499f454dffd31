use crate::{ANALYSER, assert_lemma, show};

#[test]
fn unknown_slang_is_left_alone() {
    for word in "alv nmms ptm ntp awebo chidoliro nomames holis oki sepetate weee xd".split(' ') {
        assert!(!ANALYSER.knows(word), "{word} is listed now; pick another");
        assert_lemma(word, word);
    }
}

#[test]
fn clear_endings_are_still_undone() {
    for (lemma, forms) in [
        ("tiktokear", "tiktokeando tiktokearon tiktokeaba tiktokeó"),
        ("uberización", "uberizaciones"),
        ("chairismo", "chairismos"),
    ] {
        assert!(!ANALYSER.knows(lemma), "{lemma} is listed now; pick another");
        assert_lemma(lemma, forms);
    }
}

#[test]
fn tokens_that_are_not_words_keep_their_form() {
    let found = show("@ana https://example.org/A1 🖕 :/ ¡ #Lunes _emo", |word| {
        format!("{}|{}", word.lemma, word.upos)
    });
    assert_eq!(found, "@ana|PROPN https://example.org/A1|X 🖕|SYM :/|SYM ¡|PUNCT #Lunes|X _emo|X");
}
