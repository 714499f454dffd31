use bronca_vectors::{Layout, Sequences};

use crate::{SKIPGRAM, keys, read};

#[test]
fn an_alias_takes_the_most_frequent_spelling_and_replaces_nothing() {
    let mut vectors = read("papá 1\npápa 2\nestá 3\nesta 4\ná 5\n").unwrap();
    vectors.add_aliases(|word| word.replace('á', if word == "á" { "" } else { "a" }));
    assert_eq!(keys(&vectors), ["esta", "está", "papa", "papá", "pápa", "á"]);
    assert_eq!(vectors.vector("papa"), [1.0]);
    assert_eq!(vectors.vector("esta"), [4.0]);
}

#[test]
fn no_word_or_alias_reaches_a_bucket() {
    let mut vectors = read(SKIPGRAM).unwrap();
    assert_ne!(vectors.row(" 7").unwrap(), [0.0; 4]);
    assert_eq!(vectors.vector(" 7"), [0.0; 4]);
    vectors.add_aliases(|key| key.trim().to_owned());
    assert_eq!(vectors, read(SKIPGRAM).unwrap());
}

#[test]
fn a_drawn_out_word_fetches_each_subword_once() {
    let layout = read(SKIPGRAM).unwrap().layout();
    let mut fetches = 0;
    let vector = layout.vector(&"a".repeat(100_000), |key| {
        fetches += 1;
        Ok::<_, ()>(key.starts_with(' ').then_some(&[2.0; 4][..]))
    });
    assert!(vector.unwrap().iter().all(|value| (value - 2.0).abs() < 1e-5));
    // The word, then an opening, a middle and a closing n-gram of each of four lengths.
    assert!(fetches <= 1 + 3 * 4);
}

#[test]
fn a_layout_is_saved_and_checked() {
    for vectors in [read(SKIPGRAM), read("sol 1\n")] {
        let layout = vectors.unwrap().layout();
        let saved = serde_json::to_string(&layout).unwrap();
        assert_eq!(serde_json::from_str::<Layout>(&saved).unwrap(), layout);
    }
    for damaged in [
        r#"{"dimensions":0}"#,
        r#"{"dimensions":99999999999}"#,
        r#"{"dimensions":4,"subwords":{"min_length":3,"max_length":6,"buckets":0}}"#,
    ] {
        assert!(serde_json::from_str::<Layout>(damaged).is_err());
    }
}

#[test]
fn sequences_hold_each_word_once() {
    let vectors = read("mar 3 -2\nsol 1 4\n").unwrap();
    let texts = || ["sol mar", "", "mar luna mar sol"].into_iter().map(str::split_whitespace);
    let sequences = vectors.layout().encode(texts(), |key| Ok::<_, ()>(vectors.row(key))).unwrap();
    assert_eq!(sequences.texts, [vec![0, 1], vec![], vec![1, 2, 1, 0]]);
    assert_eq!(sequences.vectors, [1.0, 4.0, 3.0, -2.0, 0.0, 0.0]);
    assert_eq!(sequences.means(), [[2.0, 1.0], [0.0, 0.0], [1.75, 0.0]]);
    assert_eq!(Sequences::encode(texts(), 2, |_| Err("unreadable")), Err("unreadable"));
}
