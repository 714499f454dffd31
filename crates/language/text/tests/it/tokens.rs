use bronca_text::tokenize;
use proptest::prelude::*;

use crate::{fast, normalizer, normalizers, post, seeded, tokens};

#[test]
fn posts_are_cut_where_a_reader_would() {
    let cases = [
        ("mira https://example.org/a1 :/", "mira https://example.org/a1 :/"),
        ("@ana,idiota", "@ana , idiota"),
        ("(https://example.org/a?b=1).", "( https://example.org/a?b=1 ) ."),
        ("mirahttp://example.org😂 www.example.org", "mira http://example.org 😂 www.example.org"),
        ("para ti🖕🌹", "para ti 🖕 🌹"),
        ("👩🏽‍💻🇲🇽🇲🇽❤️1️⃣", "👩🏽‍💻 🇲🇽 🇲🇽 ❤️ 1️⃣"),
        ("¿¿qué?!...ya:)))", "¿¿ qué ? ! ... ya :)))"),
        ("dijo:(nada) a las 10:30, $1,000.50.", "dijo : ( nada ) a las 10:30 , $ 1,000.50 ."),
        ("amig@s y tod@, hola@sara", "amig@s y tod@ , hola @sara"),
        ("#ViernesDeTacos! p3nd3j0", "#ViernesDeTacos ! p3nd3j0"),
        ("x_num #_num _emo_emo _usr: _emotivo", "x _num # _num _emo _emo _usr : _ emotivo"),
    ];
    for (text, expected) in cases {
        assert_eq!(tokenize(text).join(" "), expected);
    }
}

#[test]
fn the_defaults_and_fast_keep_what_tells_posts_apart() {
    for each in [&normalizer(""), fast()] {
        assert_eq!(tokens(each, "mira https://example.org/a1 :/"), ["mira", "_url", ":/"]);
        assert_eq!(tokens(each, "@ana,idiota"), ["_usr", ",", "idiota"]);
        assert_eq!(tokens(each, "año ano perro pero"), ["año", "ano", "perro", "pero"]);
        assert_eq!(tokens(each, "ay _emo"), ["ay", "_emo"]);
        for emoji in ["🖕", "🌹"] {
            assert_eq!(tokens(each, &format!("para ti{emoji}")), ["para", "ti", emoji]);
            assert_eq!(tokens(each, &format!("para ti {emoji}")), ["para", "ti", emoji]);
        }
    }
}

#[test]
fn a_masked_emoji_is_never_a_word() {
    assert_eq!(tokens(&normalizer("drop_punctuation = true"), "ay _emo"), ["ay", "_emo"]);
    assert_eq!(tokens(&normalizer("lemmatize = true"), "_emo"), ["_emo"]);
    assert_eq!(tokens(&normalizer("emoji = 'delete'"), "ay _emo"), ["ay"]);
}

/// Work that grew with the square of a post would never finish here.
#[test]
fn a_megabyte_of_one_thing_is_normalised() {
    for unit in ["a", "\u{301}\u{323}", "😂", "👩\u{200d}", "1.", ":", "@", "a@", "http://"] {
        let text = unit.repeat(1_000_000 / unit.len());
        assert_eq!(tokenize(&text).concat(), text);
    }
    for unit in ["a", "\u{301}\u{323}", "😂"] {
        let text = unit.repeat(1_000_000 / unit.len());
        for normalizer in normalizers()[..3].iter().chain([fast()]) {
            assert_eq!(normalizer.spans(&text).len(), normalizer.normalize(&text).tokens().len());
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn tokens_hold_all_but_white_space(text in post()) {
        prop_assert_eq!(tokenize(&text).concat(), text.replace(char::is_whitespace, ""));
    }

    #[test]
    fn no_token_is_empty_or_holds_a_space(text in post()) {
        for normalizer in normalizers() {
            for token in normalizer.normalize(&text).tokens() {
                prop_assert!(!token.is_empty() && !token.contains(' '), "{token:?}");
            }
        }
    }
}
