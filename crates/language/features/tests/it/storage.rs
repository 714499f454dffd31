use bronca_features::{Featurizer, Settings};
use bronca_table::{Stored, Table};
use bronca_task::Labels;

use crate::{borrowed, fit, normalizer, sample, settings, varied_settings};

#[test]
fn a_restored_featurizer_is_the_same() {
    let (texts, labels) = sample(400);
    let settings =
        Settings { mine_min_posts: 2, spell_rare_terms: false, ..varied_settings()[0].clone() };
    let (featurizer, _) = fit(&settings, &texts, &labels);
    let table = featurizer.to_table();
    assert_ne!(table.raw_header()["lexicon"]["mined"], serde_json::json!([]));
    assert_eq!(Featurizer::from_table(&table).unwrap(), featurizer);
    assert_eq!(fit(&settings, &texts, &labels).0.to_table(), table);
}

#[test]
fn damaged_tables_are_refused() {
    let (featurizer, _) = fit(&settings(&["words:1", "pairs:0"]), &["a b"], &[true]);
    let read = |families: [&str; 2], terms: [&str; 2], weight: f32| {
        let table = Table::new()
            .with_header(featurizer.to_table().raw_header())
            .with_texts("family", families)
            .with_texts("term", terms)
            .with_column("fingerprint", [None::<i64>; 2])
            .with_column("document_frequency", [1_u32, 1])
            .with_column("weight", [1.0, weight]);
        Featurizer::from_table(&table).map(|read| read.width()).map_err(|error| error.to_string())
    };
    assert_eq!(read(["words", "pairs"], ["a", "a b"], 1.0), Ok(2));
    assert!(read(["pairs", "words"], ["a b", "a"], 1.0).unwrap_err().contains("out of order"));
    assert!(read(["words", "words"], ["a", "a"], 1.0).unwrap_err().contains("row 2 repeats"));
    assert!(read(["words", "words"], ["a", "b"], f32::NAN).unwrap_err().contains("not finite"));
}

/// Of a default featurizer over words and their pairs.
fn stored(texts: &[&str]) -> Table {
    let settings = Settings { families: vec!["words:1-2".to_owned()], ..Settings::default() };
    let labels = Labels::from_bools(&vec![true; texts.len()]);
    let (posts, groups) = (normalizer().normalize_all(texts), bronca_split::groups(texts));
    Featurizer::fit(&settings, &borrowed(&posts), &labels, &groups).unwrap().0.to_table()
}

#[test]
fn only_terms_of_three_groups_are_spelt_and_their_order_tells_nothing() {
    let secret = "Fulana Mengano debe dinero";
    let retweets = ["RT @ana: ", "RT @eva: ", "rt @leo "].map(|mark| format!("{mark}{secret}"));
    let mut texts = vec![secret, "quiero dinero ya", "dinero no hay", "quiero pan"];
    texts.extend(retweets.iter().map(String::as_str));
    let table = stored(&texts);
    let spelt = table.column::<Option<String>>("term").unwrap();
    assert_eq!(Vec::from_iter(spelt.into_iter().flatten()), ["dinero"]);

    texts.reverse();
    assert_eq!(stored(&texts), table);
}

#[test]
fn a_long_rare_term_is_stored_as_its_xxh3() {
    let word = "electroencefalografista";
    let expected = xxhash_rust::xxh3::xxh3_64(word.as_bytes()).cast_signed();
    assert_eq!(stored(&[word]).column::<Option<i64>>("fingerprint").unwrap(), [Some(expected)]);
}
