//! JSON arrays and JSON Lines.

use arrow_schema::DataType;
use serde_json::{Value, json};

use crate::support::*;

fn objects() -> Vec<Value> {
    let object = |(id, text, label): Row| json!({"id": id.parse::<u64>().unwrap(), "text": text, "klass": label.map(u8::from)});
    clean_rows().into_iter().map(object).collect()
}

#[test]
fn each_framing_under_any_name() {
    let each = |write: fn(&Value) -> serde_json::Result<String>, gap: &str| {
        objects().iter().map(|object| write(object).unwrap()).collect::<Vec<_>>().join(gap)
    };
    let forms = [
        each(serde_json::to_string, "\n"),
        each(serde_json::to_string, "\r\n\r\n"),
        each(serde_json::to_string_pretty, "\n"),
        format!("\u{feff}{}", json!(objects())),
        format!("{:#}\n", json!(objects())),
        format!("{:#}", json!({"total": 6, "data": objects()})),
    ];
    for content in forms {
        for name in ["posts.json", "posts.txt"] {
            assert_eq!(read(name, &content).rows(), clean_rows(), "{content}");
        }
        assert_eq!(read("posts.json.gz", gzip(&content)).rows(), clean_rows());
        assert_eq!(read_piped(content.into()).rows(), clean_rows());
    }
}

#[test]
fn an_array_of_strings_is_posts() {
    assert_eq!(read("posts.json", r#"["hola", "", "a\u00f1o"]"#).texts(), ["hola", "", "año"]);
}

#[test]
fn a_key_that_first_appears_late_is_kept() {
    let content =
        "{\"text\":\"hola\"}\n".repeat(40_000) + "{\"label\":1,\"text\":\"vete\",\"nota\":\"sí\"}";
    for read in [read("posts.jsonl", &content), read_piped(content.into())] {
        assert_eq!(read.labels()[39_999..], [None, Some(true)]);
        assert_eq!(read.other("nota")[39_999..], ["", "sí"]);
    }
}

#[test]
fn other_keys_keep_their_types_and_their_digits() {
    let content = r#"{"text":null,"likes":3,"peso":1,"visto":true,"autor":12345678901234567891,"x":[1]}
                     {"text":"b","likes":null,"peso":0.5,"visto":false,"autor":1,"x":"dos"}"#;
    let read = read("posts.jsonl", content);
    let schema = read.batches[0].others.schema();
    let types: Vec<_> = schema.fields().iter().map(|field| field.data_type().clone()).collect();
    assert_eq!(types[..3], [DataType::Int64, DataType::Float64, DataType::Boolean]);
    assert_eq!(read.other("autor"), ["12345678901234567891", "1"]);
    assert_eq!(read.other("x"), ["[1]", "\"dos\""]);
    assert_eq!(read.texts(), ["", "b"]);
}

#[test]
fn a_table_by_columns_is_not_taken_for_one_post() {
    let content = r#"{"text":{"0":"hola","1":"vete"},"label":{"0":0,"1":1}}"#;
    assert_refused("posts.json", content, &[], &["one record a post"]);
}

#[test]
fn a_long_array_is_read_across_windows() {
    let object =
        |number: u32| json!({"n": -f64::from(number) - 0.5, "text": format!("año {number}")});
    let read = read("posts.json", Value::from_iter((0..60_000).map(object)).to_string());
    assert!(read.texts().into_iter().eq((0..60_000).map(|number| format!("año {number}"))));
}
