use bronca_features::{Featurizer, Settings};
use bronca_table::{Stored, Table};

use crate::{fit, sample, settings, varied_settings};

#[test]
fn a_restored_featurizer_is_the_same() {
    let (texts, labels) = sample(100);
    let settings = Settings { mine_min_posts: 2, ..varied_settings()[0].clone() };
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
            .with_column("document_frequency", [1_u32, 1])
            .with_column("weight", [1.0, weight]);
        Featurizer::from_table(&table).map(|read| read.width()).map_err(|error| error.to_string())
    };
    assert_eq!(read(["words", "pairs"], ["a", "a b"], 1.0), Ok(2));
    assert!(read(["pairs", "words"], ["a b", "a"], 1.0).unwrap_err().contains("out of order"));
    assert!(read(["words", "words"], ["a", "a"], 1.0).unwrap_err().contains("row 2 repeats"));
    assert!(read(["words", "words"], ["a", "b"], f32::NAN).unwrap_err().contains("not finite"));
}
