//! Labels as Prodigy, doccano and Label Studio save them.

use serde_json::{Value, json};

use crate::support::*;

fn lines(rows: &[Value]) -> String {
    let line = |row: &Value| format!("{{\"text\":\"hola\",{}\n", &row.to_string()[1..]);
    rows.iter().map(line).collect()
}

#[test]
fn prodigys_answer_decides() {
    let cases = [
        ("AGRESIVO", "accept", Some(true)),
        ("AGRESIVO", "Reject ", Some(false)),
        ("AGRESIVO", "ignore", None),
        ("NO_AGRESIVO", "reject", Some(true)),
    ];
    let rows = cases.map(|(label, answer, _)| json!({"label": label, "answer": answer}));
    assert_eq!(read("a.jsonl", lines(&rows)).labels(), cases.map(|case| case.2));

    let rows = ["ODIO", "BURLA"].map(|label| json!({"label": label, "answer": "reject"}));
    assert_eq!(
        read_with("a.jsonl", lines(&rows), &["--positive", "ODIO"]).labels(),
        [Some(false), None]
    );

    let choices =
        [(json!(["AGRESIVO"]), "accept"), (json!([]), "accept"), (json!(["AGRESIVO"]), "reject")];
    let rows = choices.map(|(chosen, answer)| json!({"accept": chosen, "answer": answer}));
    assert_eq!(read("a.jsonl", lines(&rows)).labels(), [Some(true), Some(false), None]);
}

#[test]
fn an_empty_list_is_a_no_unless_there_is_another() {
    let labels = |lists: &[Value]| {
        let rows = Vec::from_iter(lists.iter().map(|list| json!({"label": list})));
        read("a.jsonl", lines(&rows)).labels()
    };
    assert_eq!(labels(&[json!(["odio", "agresivo"]), json!([])]), [Some(true), Some(false)]);
    let lists = [json!(["no agresivo"]), json!([]), json!(["sí", "no"]), json!(["sí", "no", "sí"])];
    assert_eq!(labels(&lists), [Some(false), None, None, Some(true)]);
    assert_refused("a.jsonl", lines(&[json!({"label": [0, 1]})]), &[], &["cannot tell"]);
}

#[test]
fn lists_hold_several_labels_in_any_format() {
    let table = "text,labels\nhola,\"['odio', 'burla']\"\nhola,['burla']\nhola,\n";
    let read = read_with("a.csv", table, &["--label-column", "odio,burla"]);
    assert_eq!(read.degrees(), [[Some(1.0), Some(1.0)], [Some(0.0), Some(1.0)], [None, None]]);
}

#[test]
fn the_pages_labels_win_and_a_mended_verdict_counts() {
    let download = "text,probability,aggressive,label,source,etiqueta\n\
        uno,0.9,true,0,person,1\ndos,0.9,true,1,model,1\ntres,0.9,true,0,model,1\nfin,0.9,true,,,1\n";
    assert_eq!(read("a.csv", download).labels(), [Some(false), None, Some(false), None]);
}
