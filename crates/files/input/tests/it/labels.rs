//! Which class is the aggressive one is never guessed.

use bronca_input::LabelNeed;

use crate::support::*;

fn labelled(labels: &[&str]) -> String {
    labels.iter().fold("text;label\n".to_owned(), |rows, label| format!("{rows}hola;{label}\n"))
}

#[test]
fn usual_spellings_need_no_flag() {
    let pairs = [
        ["0", "1"],
        ["0.0", "1.0"],
        ["0,00", " 1,00 "],
        ["False", "TRUE"],
        ["FALSO", "VERDADERO"],
        ["no", "Sí"],
        ["No agresivo", "Agresivo"],
        ["non-aggressive", "aggressive"],
        ["NO_OFENSIVO", "ofensivo"],
    ];
    for [no, yes] in pairs {
        let read = read("posts.csv", labelled(&[no, yes, "", "NA", "#N/A"]));
        assert_eq!(read.labels(), [Some(false), Some(true), None, None, None], "{no}/{yes}");
    }
}

#[test]
fn other_values_are_listed_with_their_counts() {
    let cases: [(&[&str], &str); 4] = [
        (&["1", "2", "2"], "\"2\" (2), \"1\" (1)"),
        (&["1", "-1", "-1"], "\"-1\" (2), \"1\" (1)"),
        (&["NO", "OFP", "NO", "OFG"], "\"NO\" (2), \"OFG\" (1), \"OFP\" (1)"),
        (&["0", "positive"], "\"0\" (1), \"positive\" (1)"),
    ];
    for (labels, counts) in cases {
        assert_refused("posts.csv", labelled(labels), &[], &["line 3", counts, "--positive"]);
    }
}

#[test]
fn the_counts_cover_the_whole_file() {
    let content = format!("text,label\nhola,2\n{}", "hola,1\n".repeat(40_000));
    assert_refused("posts.csv", content, &[], &["line 2", "\"1\" (40000), \"2\" (1)"]);
}

#[test]
fn positive_names_the_aggressive_values() {
    let cases = [
        (["NO", "OFP", "ofg", ""], "OFP,OFG"),
        (["1", "-1", "-1.0", ""], "-1"),
        (["1", "0", "0", "NA"], "0"),
        (["A-", "A+", "a+", ""], "A+"),
    ];
    for (labels, positive) in cases {
        let read = read_with("posts.csv", labelled(&labels), &["--positive", positive]);
        assert_eq!(read.labels(), [Some(false), Some(true), Some(true), None], "{positive}");
    }
}

#[test]
fn a_positive_value_that_never_occurs_is_an_error() {
    let content = labelled(&["NO", "OFP"]);
    assert_refused("posts.csv", content, &["--positive", "OFP,OGF"], &["\"OGF\"", "\"OFP\" (1)"]);
    assert_refused("posts.txt", "hola\n", &["--positive", "1"], &["no labels"]);
}

#[test]
fn unclear_labels_that_nobody_asked_for_do_not_stop_scoring() {
    for clear in [0, 40_000] {
        let content = format!("text,category\n{}gol,deportes\n", "hola,1\n".repeat(clear));
        let read = try_read("posts.csv", &content, &[], LabelNeed::IfPresent).unwrap();
        assert_eq!(read.other("category").len(), clear + 1);
        assert!(!read.has_labels && read.remarks.contains("--positive"));
        let asked = ["--label-column", "category"];
        assert_says(try_read("posts.csv", content, &asked, LabelNeed::IfPresent), &["deportes"]);
    }
}

#[test]
fn each_policy_on_missing_and_unwanted_labels() {
    assert_says(try_read("posts.txt", "hola\n", &[], LabelNeed::Required), &["--labels FILE"]);
    assert!(!try_read("posts.txt", "hola\n", &[], LabelNeed::Optional).unwrap().has_labels);
    let ignored = try_read("posts.csv", labelled(&["1", "7"]), &[], LabelNeed::Ignored).unwrap();
    assert_eq!(ignored.labels(), [None, None]);
}
