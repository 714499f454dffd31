use bronca_table::{Stored, Table};
use bronca_text::{Document, Normalizer};
use proptest::prelude::*;

use crate::{normalizer, normalizers, post, seeded, tokens};

#[test]
fn a_restored_normalizer_is_the_same() {
    let text = "XQ no te largas del país, @ana, con tus p3rros?";
    for normalizer in normalizers() {
        let restored = Normalizer::from_table(&normalizer.to_table()).unwrap();
        assert_eq!(restored.to_table(), normalizer.to_table());
        assert_eq!(restored.normalize(text), normalizer.normalize(text));
    }
}

fn with_lists(settings: &str, list: &str) -> Table {
    let mut header = normalizer(settings).to_table().raw_header().clone();
    header["listed"] = 1.into();
    let table = Table::new().with_header(&header).with_texts("list", [list]);
    table.with_texts("word", ["zz"]).with_texts("expansion", ["tengo sueño"])
}

#[test]
fn a_restored_normalizer_uses_its_own_lists() {
    let restored = Normalizer::from_table(&with_lists("expand_slang = true", "slang")).unwrap();
    assert_eq!(tokens(&restored, "zz xq"), ["tengo", "sueño", "xq"]);
}

#[test]
fn damaged_tables_are_refused() {
    assert!(Normalizer::from_table(&with_lists("", "recipes")).is_err());
    assert!(Normalizer::from_table(&with_lists("lemmatize = true", "slang")).is_err());
    let table = Table::new().with_column("tokens", [vec!["otro".to_owned()]]);
    let table = table.with_texts("normalized", ["uno"]).with_texts("punctuation", [""]);
    let table = table.with_column("roles", [Vec::<String>::new()]);
    assert!(Document::from_columns(&table).unwrap_err().to_string().contains("row 1"));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn documents_survive_their_columns(text in post()) {
        let documents: Vec<_> = normalizers().iter().map(|each| each.normalize(&text)).collect();
        let table = Document::add_columns(Table::new(), &documents);
        prop_assert_eq!(Document::from_columns(&table).unwrap(), documents);
    }
}
