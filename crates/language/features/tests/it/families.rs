use bronca_table::RowSource;
use bronca_task::Labels;

use crate::{described, fit, fit_posts, normalizer, settings};

#[test]
fn each_family_finds_its_terms() {
    let cases = [
        ("words:1-2", "a b a", "a*2|a b|b|b a"),
        ("words:4", "a b c d e", "a b c d|b c d e"),
        ("pairs:2", "a b c d e", "a d|b e"),
        ("pairs:0-1", "a b b", "a b*2|b b"),
        ("triples:1", "a b c d e f", "a c e|b d f"),
        ("characters:3", "añ, b", " añ| b |, b|añ,|ñ, "),
        ("word-characters:3-4", "añ b", " añ| añ | b |añ "),
        ("insults:2", "Pendejas y muy IDIOTAS, qué estupidos", "idiota estúpido|pendejo idiota"),
        ("stop-words:2", "La casa de él", "de el|la de"),
        ("punctuation:2", "¿no?? sí", "??|¿?"),
        ("roles:1-2", "tú idiota", "^ you|insult|insult $|intellect|you|you insult"),
        ("insult-context:0", "bola de idiotas", "insult:intellect|insults"),
        (
            "insult-context:1",
            "tú idiota",
            "insult <\"tú|insult <you|insult >\"$|insult >$|intellect <you|intellect >$",
        ),
        ("insult-context:2-3", "tú idiota", "insult <<\"^|insult <<^|intellect <<^"),
        (
            "insult-company:1",
            "te lo juro pinche",
            "profanity lo|profanity profanity|profanity verb-1|profanity you",
        ),
        ("insult-company:2", "tú tú idiotas", "idiot- insult|idiot- intellect|idiot- you"),
    ];
    for (family, text, expected) in cases {
        let (featurizer, counts) = fit(&settings(&[family]), &[text], &[true]);
        let show = |(term, count): (&str, f32)| match count {
            1.0 => term.to_owned(),
            _ => format!("{term}*{count}"),
        };
        let terms: Vec<_> =
            described(&featurizer, counts.to_rows().row(0)).into_iter().map(show).collect();
        assert_eq!(terms.join("|"), expected, "{family}");
    }
}

#[test]
fn bad_settings_are_named() {
    let cases: [(&[&str], &str); 6] = [
        (&[], "is empty"),
        (&["wordz:1"], "choose from words, pairs"),
        (&["words"], "write \"words:2\""),
        (&["words:0"], "from 1 to 9"),
        (&["characters:5-3"], "characters:5-3"),
        (&["words:9"], "no term is left"),
    ];
    let post = normalizer().normalize("hola");
    for (families, expected) in cases {
        let error = fit_posts(&settings(families), &[&post], &Labels::from_bools(&[true]))
            .unwrap_err()
            .to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_family_of_roles_asks_for_their_tagging() {
    let post = bronca_text::Normalizer::new(Default::default()).unwrap().normalize("hola");
    let error =
        fit_posts(&settings(&["roles:1"]), &[&post], &Labels::from_bools(&[true])).unwrap_err();
    assert!(error.to_string().contains("normalize.tag_roles = true"), "{error}");
}
