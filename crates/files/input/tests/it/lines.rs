//! One post a line, label files and fastText.

use bronca_input::{LabelNeed, PostReader};

use crate::support::*;

#[test]
fn commas_tabs_quotes_and_brackets_do_not_make_a_table() {
    let files: [&[&str]; 7] = [
        &["hola, Ana", "vete, Luis", "sí, claro"],
        &["hola\t0", "vete\t1"],
        &["\"abre", "cierra\""],
        &["texto, foto y video", "sin comas", "nada"],
        &["texto", "hola"],
        &["[\"risas\"] qué bárbaro", "{no es JSON}"],
        &["PAR1 es mi salón"],
    ];
    for posts in files {
        assert_eq!(read("posts.txt", posts.join("\n")).texts(), posts);
    }
}

#[test]
fn a_blank_line_is_a_row_with_any_line_ending() {
    for ending in ["\n", "\r\n", "\r", "\r\r\n"] {
        for last in ["", ending] {
            let read = read("posts.txt", ["uno", "", "🖕"].join(ending) + last);
            assert_eq!(read.texts(), ["uno", "", "🖕"], "{ending:?}");
            assert_eq!(read.ids(), ["1", "2", "3"]);
        }
    }
}

#[test]
fn other_breaks_inside_a_post_do_not_split_it() {
    let posts = ["uno\rdos", "tres\u{2028}cuatro\u{85}", "cinco"];
    assert_eq!(read("posts.txt", posts.join("\n")).texts(), posts);
}

#[test]
fn the_format_flag_overrules_the_name() {
    assert_eq!(read_with("a.csv", "id,text\n", &["--format", "lines"]).texts(), ["id,text"]);
}

fn with_labels(
    posts: &str,
    labels: &str,
    flags: &[&str],
) -> Result<Read, bronca_input::InputError> {
    let folder = Folder::new();
    let labels = folder.write("labels.txt", labels);
    let flags = [&["--labels", labels.to_str().unwrap()], flags].concat();
    read_path(&folder.write("posts.txt", posts), &flags, LabelNeed::Required)
}

#[test]
fn a_label_file_runs_beside_the_posts() {
    for labels in ["0\n\n1\n", "\u{feff}0\r\n\r\n1", "label\n0\n\n1\n\n\n", "no\n\nagresivo\n"] {
        let read = with_labels("hola\nquizá\nvete\n", labels, &[]).unwrap();
        assert_eq!(read.labels(), [Some(false), None, Some(true)], "{labels:?}");
    }
    let read = with_labels("vete\n", "agresivo\n", &[]).unwrap();
    assert_eq!(read.other("label"), ["agresivo"]);
}

#[test]
fn different_lengths_are_an_error_with_both_counts() {
    for (posts, labels) in [(3, 2), (2, 3), (40_000, 7), (7, 40_000), (0, 1), (1, 0)] {
        let result = with_labels(&"hola\n".repeat(posts), &"0\n".repeat(labels), &[]);
        let counts = [format!("has {posts} posts"), format!("has {labels} labels")];
        assert_says(result, &["posts.txt", "labels.txt", &counts[0], &counts[1]]);
    }
}

#[test]
fn an_unclear_label_is_blamed_on_the_label_file() {
    assert_says(with_labels("a\nb\n", "label\n1\n2\n", &[]), &["labels.txt: line 3", "--positive"]);
}

#[test]
fn a_skipped_post_takes_its_label_with_it() {
    let content = "{\"text\":\"uno\"}\n{\"text\":\n{\"text\":\"tres\"}\n";
    let read = with_labels(content, "0\n0\n1\n", &["--skip-bad-rows"]).unwrap();
    assert_eq!(read.rows(), [row("1", "uno", false), row("3", "tres", true)]);
}

#[test]
fn fasttext_marks_at_either_end() {
    let read = read("train.txt", "__label__0 hola, Ana\nvete ya\t__label__1\nsin marca\n");
    assert_eq!(read.texts(), ["hola, Ana", "vete ya", "sin marca"]);
    assert_eq!(read.labels(), [Some(false), Some(true), None]);
    assert_refused("train.txt", "__label__0 __label__1 hola\n", &[], &["line 1", "more than one"]);
}

#[test]
fn a_no_break_space_ends_a_fasttext_label() {
    assert_eq!(read("train.txt", "__label__1\u{a0}vete\n").rows(), [row("1", "vete", true)]);
}

#[test]
fn empty_posts_are_counted() {
    let remarks = read("posts.csv", "id,text\n1,hola\n2, \nTotal,\n").remarks;
    assert!(remarks.ends_with("empty posts: 2, the first at line 3"), "{remarks}");
}

#[test]
fn bytes_in_memory_read_like_a_file() {
    let bytes = b"{\"text\":\"vete\",\"klass\":1}\n{\"text\":\"hola\",\"klass\":0}";
    let mut reader =
        PostReader::from_bytes("sample", bytes, &options(&[]), LabelNeed::Required).unwrap();
    let posts = reader.next().unwrap().unwrap().filter(&[false, true]);
    assert_eq!((posts.ids.value(0), posts.texts.value(0)), ("2", "hola"));
    assert_eq!((posts.labels.row(0), posts.others.num_rows()), (&[Some(0.0)][..], 1));
}
