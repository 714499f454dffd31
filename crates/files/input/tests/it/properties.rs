//! Seeded properties: what a library wrote is read back, and no bytes cause a panic.

use bronca_input::LabelNeed;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::support::*;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "hola", "año", "🖕", " ", ",", ";", "|", "\t", "\"", "\\", "\n", "\r", "\r\n", "'", "=", "1",
    "text", "label", "{", "}", "[", "]", ":", "\"text\"", "__label__", "\u{feff}",
];

#[rustfmt::skip]
const ESCAPES: &[&str] = &[
    "ñ", "\\", "\\\\", "\\\"", "\\/", "\\b\\f\\n\\r\\t", "\\u00F1", "\\u12",
    "\\ud83d\\udd95",
];
const TOKENS: &[&str] =
    &["0", "17", "-1", ".5", "e3", " ", "null", "true", "[1]", "{}", "\"a\"", ","];

fn text(pieces: usize) -> impl Strategy<Value = String> {
    vec(select(PIECES), 0..pieces).prop_map(|pieces| pieces.concat())
}

fn rows() -> impl Strategy<Value = Vec<Row>> {
    vec((any::<u64>().prop_map(|id| id.to_string()), text(8), any::<Option<bool>>()), 0..8)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn what_the_csv_crate_writes_is_read_back(
        rows in rows(),
        separator in select(&b",;\t|"[..]),
        windows: bool,
    ) {
        // Such a post can make each of its lines a whole row, which is how it is then read.
        let is_ambiguous = |text: &str| text.contains(['\n', '\r']) && text.contains(separator as char);
        prop_assume!(b",;".contains(&separator) || !rows.iter().any(|row| is_ambiguous(&row.1)));
        let mut builder = csv::WriterBuilder::new();
        builder.delimiter(separator);
        if windows {
            builder.terminator(csv::Terminator::CRLF);
        }
        prop_assert_eq!(read("a.csv", table(&rows, &builder)).rows(), rows);
    }

    #[test]
    fn what_serde_writes_is_read_back(rows in rows()) {
        let object = |(id, text, label): &Row| json!({"id": id, "text": text, "label": label});
        let lines: String = rows.iter().map(|row| format!("{}\n", object(row))).collect();
        prop_assert_eq!(&read("a.jsonl", lines).rows(), &rows);
        let array = Value::from_iter(rows.iter().map(object));
        prop_assert_eq!(&read("a.json", format!("{array:#}")).rows(), &rows);
    }

    #[test]
    fn a_json_line_is_read_or_refused_as_serde_would(
        string in vec(select(ESCAPES), 0..4),
        other in vec(select(TOKENS), 1..3),
    ) {
        let line = format!(r#"{{"text": "{}" ,"x":{}}}"#, string.concat(), other.concat());
        let expected = serde_json::from_str::<Value>(&line);
        // We mend half an emoji.
        prop_assume!(!expected.as_ref().is_err_and(|error| error.to_string().contains("surrogate")));
        let expected = expected.ok();
        let expected = expected.map(|object| vec![object["text"].as_str().unwrap().to_owned()]);
        let read = try_read("a.jsonl", &line, &[], LabelNeed::Ignored);
        prop_assert_eq!(read.ok().map(|read| read.texts()), expected, "{}", line);
    }

    #[test]
    fn every_line_of_an_unquoted_tsv_is_one_row(posts in vec(text(6), 1..8)) {
        let posts: Vec<_> = posts.iter().map(|post| post.replace(['\t', '\n', '\r'], "")).collect();
        let lines: String = posts.iter().map(|post| format!("7\t{post}\t1\n")).collect();
        prop_assert_eq!(read("a.tsv", format!("id\ttext\tlabel\n{lines}")).rows().len(), posts.len());
    }

    #[test]
    fn no_bytes_cause_a_panic(start in text(40), noise in vec(any::<u8>(), 0..6), end in text(20)) {
        let content = [start.as_bytes(), &noise, end.as_bytes()].concat();
        for name in ["a.txt", "a.csv", "a.json"] {
            if let Err(error) = try_read(name, &content, &["--skip-bad-rows"], LabelNeed::IfPresent) {
                prop_assert!(error.to_string().contains(name));
            }
        }
    }
}
