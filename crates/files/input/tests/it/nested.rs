//! JSON of no known export: every post is a row, wherever it lies.

use serde_json::json;

use crate::support::*;

#[test]
fn replies_are_rows_under_any_key() {
    let shapes = [
        json!({"comments": [{"text": "hola", "replies": [{"text": "vete"}]}]}),
        json!({"text": "hola", "comments": {"count": 1, "data": [{"text": "vete"}]}}),
        json!([{"body": "hola", "hijos": [{"comment": "vete"}]}]),
        json!({"edges": [{"node": {"text": "hola"}}, {"node": {"text": "vete"}}]}),
        json!({"0": {"texto": "hola"}, "1": {"texto": "vete"}}),
        json!({"post": "hola", "replies": ["vete"]}),
        json!({"text": "hola", "reply": {"text": "vete"}}),
        json!({"actor": {"name": {"text": "Ana"}}, "a": {"text": "hola"}, "b": {"text": "vete"}}),
        json!([{"text": "hola"}, {"text": ["ve", {"type": "bold", "text": "te"}]}]),
    ];
    for shape in shapes {
        assert_eq!(read("a.json", shape.to_string()).texts(), ["hola", "vete"], "{shape}");
    }
}

#[test]
fn parts_of_a_post_are_not_posts() {
    let post = json!({
        "text": "hola #tema",
        "user": {"text": "mi biografía"},
        "entities": {"hashtags": [{"text": "tema"}]},
        "palabras": [{"text": "hola", "start": 0}],
    });
    assert_eq!(read("a.jsonl", post.to_string()).texts(), ["hola #tema"]);
    let scored = json!({"text": "a", "probability": 0.1, "aggressive": false, "replies": [post]});
    assert_eq!(read("a.jsonl", scored.to_string()).texts(), ["a"]);
}

#[test]
fn a_second_text_that_some_rows_lack_displaces_no_post() {
    let rows =
        "{\"caption\":\"foto\"}\n{\"caption\":\"foto\",\"text\":\"uno\"}\n{\"text\":\"dos\"}";
    assert_eq!(read("a.jsonl", rows).texts(), ["", "uno", "dos"]);
}

#[test]
fn a_post_keeps_what_its_wrapping_says() {
    let read = read("a.jsonl", r#"{"id":"7","label":1,"message":{"text":"vete"}}"#);
    assert_eq!(read.rows(), [row("7", "vete", true)]);
}

#[test]
fn a_flag_names_any_field_and_the_error_offers_it() {
    let content = json!({"hits": [{"k": {"n": 7, "y": [1]}, "doc": {"dicho": "vete ya"}}]});
    assert_refused("a.json", content.to_string(), &[], &["hits.doc.dicho, such as \"vete ya\""]);
    for field in ["hits.doc.dicho", "doc.dicho", "$.hits[*].doc.dicho"] {
        let flags = ["--text-column", field, "--id-column", "k.n", "--label-column", "hits.k.y"];
        assert_eq!(
            read_with("a.json", content.to_string(), &flags).rows(),
            [row("7", "vete ya", true)]
        );
    }
    let misspelt = ["--text-column", "doc.dijo"];
    assert_refused("a.json", content.to_string(), &misspelt, &["\"doc.dijo\"", "hits.doc.dicho"]);
}

#[test]
fn accents_that_were_escaped_byte_by_byte_are_mended_and_no_others() {
    let content = r#"["est\u00c3\u00a1s", "S\u00cd\u00a1", "S\u00c3O"]"#;
    assert_eq!(read("a.json", content).texts(), ["estás", "SÍ¡", "SÃO"]);
}

#[test]
fn half_an_emoji_loses_no_post() {
    let post = r#"{"text":"vete \ud83d","nota":"\udd95 \\ud83d \ud83d\udd95"}"#;
    for content in [post.to_owned(), format!("[{post}]")] {
        let read = read("a.txt", content);
        assert_eq!(read.texts(), ["vete \u{fffd}"]);
        assert_eq!(read.other("nota"), ["\u{fffd} \\ud83d 🖕"]);
    }
}

#[test]
fn a_bad_post_deep_in_a_file_is_named_by_its_own_line() {
    let content = "{\"data\": [\n{\"text\": \"a\"},\n{\"text\": {\"x\": 1}}\n]}";
    assert_refused("a.json", content, &[], &["line 3", "holds a list or an object"]);
}
