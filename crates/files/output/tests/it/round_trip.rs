//! Reading our own output gives the same posts, and so the same scores.

use bronca_input::Posts;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::support::*;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "hola", "año", "🖕", " ", ",", ";", "\t", "\"", "\\", "\n", "\r", "'", "=", "+", "-", "@", "1",
    "&amp;", "<b>", "_x000D_", "\u{1}", "\u{feff}",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_posts_survive_any_format(texts in vec(vec(select(PIECES), 0..6), 0..12)) {
        let posts = Posts::from_texts(texts.iter().map(|pieces| pieces.concat()).collect());
        let folder = tempfile::tempdir().unwrap();
        for extension in EXTENSIONS {
            let path = folder.path().join("scores").with_extension(extension);
            write(&path, &posts).unwrap();
            let again = read(&path);
            prop_assert_eq!(&again.texts, &posts.texts, "{}", extension);
            prop_assert_eq!(&again.ids, &posts.ids);
            prop_assert_eq!(&again.labels, &posts.labels);
        }
    }
}

#[test]
fn scoring_scores_keeps_the_label_and_undoes_entities_only_once() {
    let tweet =
        r#"{"id_str":"1234567890123456789","text":"&amp;lt;","klass":0,"referenced_tweets":[]}"#;
    let folder = tempfile::tempdir().unwrap();
    let mut posts = posts("in.jsonl", tweet);
    for extension in EXTENSIONS {
        let path = folder.path().join("scores").with_extension(extension);
        write(&path, &posts).unwrap();
        posts = read(&path);
        assert_eq!((posts.ids.value(0), posts.texts.value(0)), ("1234567890123456789", "&lt;"));
        assert_eq!(posts.labels.row(0), [Some(0.0)]);
    }
}
