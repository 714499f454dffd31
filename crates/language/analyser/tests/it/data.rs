use std::path::Path;

use bronca_analyser::Analyser;
use bronca_table::{Stored, Table};

use crate::ANALYSER;

/// The built-in data, as the file and text of each line.
pub fn rows() -> Vec<(String, String)> {
    let table = ANALYSER.to_table();
    let column = |name| table.column::<String>(name).unwrap();
    column("file").into_iter().zip(column("line")).collect()
}

pub fn table(rows: Vec<(String, String)>) -> Table {
    let (files, lines): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
    Table::new().with_column("file", files).with_column("line", lines)
}

fn with_first_line(file: &str, line: &str) -> Table {
    table([vec![(file.to_owned(), line.to_owned())], rows()].concat())
}

#[test]
fn files_are_sorted_without_repeats() {
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("data").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let text = std::fs::read_to_string(&path).unwrap();
        let mut previous = "";
        for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.starts_with('#')) {
            let place = format!("{}, line {}", path.display(), index + 1);
            assert!(previous < line, "{place}: out of order or repeated; use LC_ALL=C sort -u");
            previous = line;
        }
    }
}

#[test]
fn every_lemma_is_a_form_of_itself() {
    let lexicons = ["adjectives.tsv", "adverbs.tsv", "names.tsv", "nouns.tsv", "verbs.tsv"];
    for (file, line) in rows() {
        if lexicons.contains(&&*file) && !line.starts_with('#') {
            assert!(ANALYSER.knows(line.split('\t').next().unwrap()), "{file}: {line}");
        }
    }
}

#[test]
fn a_bad_line_is_named() {
    let cases = [
        ("verbs.tsv", "mesa", "no paradigm for `mesa`"),
        ("verbs.tsv", "cantar\tlike=pensar", "cannot turn `e` into `ie`"),
        ("verbs.tsv", "cantar\trole=sing", "`/sing`"),
        ("nouns.tsv", "mesa\tscore=high", "`high`"),
        ("nouns.tsv", "mesa\tscore=1\tmore", "a column too many"),
        ("nouns.tsv", "dos palabras", "Spanish letters"),
        ("tags.tsv", "thing\tTHING", "`THING` is not a UPOS"),
        ("context.tsv", "@noun\t@nothing\t1", "no tag `@nothing`"),
        ("paradigms.tsv", "noun\tnew\t\tnone", "no set `none`"),
        ("contractions.tsv", "d+el\tof\tde/de/ADP", "one word for each piece"),
        ("clitics.tsv", "0\tyo\t1", "empty or repeated"),
    ];
    for (file, line, problem) in cases {
        let message = Analyser::from_table(&with_first_line(file, line)).unwrap_err().to_string();
        assert!(message.contains(&format!("{file}, line 1: ")), "{message}");
        assert!(message.contains(problem), "{message}");
    }
}

#[test]
fn a_missing_file_is_named() {
    let rest = rows().into_iter().filter(|(file, _)| file != "verbs.tsv").collect();
    let message = Analyser::from_table(&table(rest)).unwrap_err().to_string();
    assert!(message.contains("verbs.tsv is missing"), "{message}");
}

#[test]
fn a_stored_analyser_uses_its_own_lists() {
    let edited =
        Analyser::from_table(&with_first_line("verbs.tsv", "zorpar\tlike=contar")).unwrap();
    assert_eq!(edited.analyse(&["zuerpo"])[0].lemma, "zorpar");
    assert_eq!(ANALYSER.analyse(&["zuerpo"])[0].lemma, "zuerpo");
}
