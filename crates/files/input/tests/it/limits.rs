//! Below the limits everything is read, in bounded batches; past them it is refused.

use std::sync::Arc;

use arrow_array::{ArrayRef, DictionaryArray, Int32Array, RecordBatch, StringArray};
use bronca_input::limits::*;
use parquet::arrow::ArrowWriter;

use crate::support::*;

fn in_each_form(post: &str) -> [(&'static str, String); 4] {
    [
        ("a.txt", format!("hola\n\n{post}\n")),
        ("a.csv", format!("id,text\n1,hola\n2,\"{post}\"\n")),
        ("a.jsonl", format!("{{\"text\":\"hola\"}}\n\n{{\"text\":\"{post}\"}}\n")),
        ("a.json", format!("[\n{{\"text\":\"hola\"}},\n{{\"text\":\"{post}\"}}]")),
    ]
}

#[test]
fn a_post_of_a_million_characters_is_read() {
    for character in ["a", "\u{301}", "🖕", ","] {
        let post = character.repeat(1_000_000);
        for (name, content) in in_each_form(&post) {
            assert!(read(name, content).texts().last() == Some(&post), "{name} of {character}");
        }
        let first_row = read("a.csv", format!("id,text,label\n1,\"x\n{post}\",0\n"));
        assert!(first_row.texts() == [format!("x\n{post}")]);
    }
}

#[test]
fn a_longer_post_or_row_is_refused() {
    for bytes in [POST_BYTES + 1, 2 * ROW_BYTES] {
        for (name, content) in in_each_form(&"a".repeat(bytes)) {
            assert_refused(name, content, &[], &["line 3", "over the limit"]);
        }
    }
}

#[test]
fn deep_json_is_refused() {
    let nested =
        |depth| format!("{{\"text\":\"a\",\"x\":{}{}}}", "[".repeat(depth), "]".repeat(depth));
    assert_eq!(read("a.jsonl", nested(JSON_DEPTH)).texts(), ["a"]);
    for depth in [JSON_DEPTH + 2, 1_000_000] {
        assert_refused("a.jsonl", nested(depth), &[], &["line 1", "deeper"]);
        assert_refused("a.json", format!("[{}]", nested(depth)), &[], &["line 1", "deeper"]);
    }
    let brackets = "[".repeat(500);
    assert_eq!(
        read("a.jsonl", format!("{{\"text\":\"a\",\"x\":[\"\\\"{brackets}\"]}}")).texts(),
        ["a"]
    );
}

#[test]
fn too_many_columns_are_refused() {
    let keys: String =
        (0..COLUMNS).map(|key| format!("{{\"text\":\"a\",\"k{key}\":1}}\n")).collect();
    assert_refused("a.jsonl", keys, &[], &["line 4096", "columns"]);
    assert_refused("a.csv", format!("text{}\n", ",x".repeat(COLUMNS)), &[], &["line 1", "columns"]);
}

#[test]
fn batches_are_bounded_by_rows_and_by_bytes() {
    let post = "a".repeat(1 << 20);
    let values = Arc::new(StringArray::from(vec![post.as_str()]));
    let repeated: ArrayRef = Arc::new(DictionaryArray::new(Int32Array::from(vec![0; 30]), values));
    let table = RecordBatch::try_from_iter([("text", repeated)]).unwrap();
    let mut writer = ArrowWriter::try_new(Vec::new(), table.schema(), None).unwrap();
    writer.write(&table).unwrap();
    let reads = [
        (read("a.parquet", writer.into_inner().unwrap()), 30),
        (read("a.txt", format!("{post}\n").repeat(30)), 30),
        (read("a.txt", "\n".repeat(50_000)), 50_000),
    ];
    for (read, rows) in reads {
        assert_eq!(read.batches.iter().map(|posts| posts.len()).sum::<usize>(), rows);
        for posts in read.batches {
            assert!(posts.len() <= BATCH_ROWS);
            assert!(posts.texts.value_data().len() <= BATCH_BYTES + post.len());
        }
    }
}

fn declaring(bytes: usize, mut archive: Vec<u8>) -> Vec<u8> {
    let entry = archive.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    let unpacked_size = entry + 24..entry + 28;
    archive[unpacked_size].copy_from_slice(&(bytes as u32).to_le_bytes());
    archive
}

#[test]
fn a_workbook_that_declares_too_much_or_too_little_is_refused() {
    let large = declaring(WORKBOOK_BYTES + 1, zipped(&[("[Content_Types].xml", "<Types/>")]));
    assert_refused("a.xlsx", large, &[], &["unpacks to more", "CSV"]);
    let understated = declaring(10, zipped(&[("content.xml", " ".repeat(100_000))]));
    assert_refused("a.ods", understated, &[], &["larger than its declared"]);
}

#[test]
fn an_ods_that_repeats_itself_past_the_limit_is_refused() {
    let content = r#"<table:table><table:table-row table:number-rows-repeated="90000">
        <table:table-cell table:number-columns-repeated="1000" office:value="1"/>"#;
    assert_refused("a.ods", zipped(&[("content.xml", content)]), &[], &["unpacks to more"]);
}
