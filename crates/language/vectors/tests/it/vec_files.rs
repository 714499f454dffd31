use std::fmt::Write;
use std::io::{self, BufReader};

use bronca_vectors::{LineProblem, ReadError};

use crate::{keys, read};

const CLEAN: &str = "2 3\nsol 1 -0.5 2.5e-3\naño 0 4 -6\n";

fn bad_line(bytes: impl AsRef<[u8]>) -> (usize, LineProblem) {
    match read(bytes) {
        Err(ReadError::Line { line, problem }) => (line, problem),
        other => panic!("expected a bad line, got {other:?}"),
    }
}

#[test]
fn values_are_read_and_rows_sorted() {
    let vectors = read(CLEAN).unwrap();
    let rows: Vec<_> = vectors.rows().collect();
    assert_eq!(rows, [("año", &[0.0, 4.0, -6.0][..]), ("sol", &[1.0, -0.5, 0.0025])]);
    assert_eq!(vectors.vector("luna"), [0.0; 3]);
}

#[test]
fn every_dialect_equals_its_clean_twin() {
    for plain in [CLEAN, CLEAN.strip_prefix("2 3\n").unwrap()] {
        for dialect in [
            plain.to_owned(),
            format!("\u{feff}{plain}"),
            plain.replace('\n', "\r\n"),
            plain.replace('\n', " \n"),
            plain.replace('\n', " \r\n\r\n"),
            plain.replace(' ', "\t"),
        ] {
            assert_eq!(read(&dialect).unwrap(), read(CLEAN).unwrap(), "{dialect:?}");
        }
    }
}

#[test]
fn only_ascii_spaces_end_a_word() {
    let vectors = read("a\u{a0}b 1 2\n\u{a0} 3 4\n\u{2028} 5 6\n2020 7 8\n").unwrap();
    assert_eq!(keys(&vectors), ["2020", "a\u{a0}b", "\u{a0}", "\u{2028}"]);
    assert_eq!(vectors.vector("\u{a0}"), [3.0, 4.0]);
}

#[test]
fn a_repeated_word_keeps_its_first_vector() {
    let vectors = read("3 1\nsol 2\nmar 3\nsol 1\n").unwrap();
    assert_eq!(keys(&vectors), ["mar", "sol"]);
    assert_eq!(vectors.vector("sol"), [2.0]);
}

#[test]
fn a_bad_line_is_named() {
    let count = |found| LineProblem::ValueCount { expected: 2, found };
    assert_eq!(bad_line("2 2\na 1 2\n\nb 1\n"), (4, count(1)));
    assert_eq!(bad_line("a 1 2\nb 1 2 3\n"), (2, count(3)));
    assert_eq!(bad_line(b"a 1 2\nni\xf1o 1 2\n"), (2, LineProblem::NotText));
    assert_eq!(bad_line(b"\x1f\x8b\x08"), (1, LineProblem::NotText));
    assert_eq!(bad_line("hola\n"), (1, LineProblem::Dimensions(0)));
    for value in ["nan", "inf", "-inf", "1e39", "3e38", "0,5", "1-2", "uno"] {
        let problem = LineProblem::BadValue(value.into());
        assert_eq!(bad_line(format!("a 1 2\nb {value} 2\nc x\n")), (2, problem));
    }
    assert!(read("a 1\nb x\n").unwrap_err().to_string().starts_with("line 2: \"x\" is not"));
}

#[test]
fn rows_and_line_numbers_carry_across_batches() {
    let mut text = String::new();
    for row in 0..600 {
        writeln!(text, "w{row}{}", format!(" {row}").repeat(4096)).unwrap();
    }
    let vectors = read(&text).unwrap();
    assert!((0..600).all(|row| vectors.vector(&format!("w{row}")) == [row as f32; 4096]));
    assert_eq!(bad_line(text + "last 1\n").0, 601);
}

#[test]
fn a_file_with_a_header_cut_anywhere_is_refused() {
    for length in 0..CLEAN.len() {
        assert!(read(&CLEAN.as_bytes()[..length]).is_err(), "{length}");
    }
    assert_eq!(bad_line("a 0.25\nb 0.2"), (2, LineProblem::Unfinished));
}

#[test]
fn a_header_is_checked_and_never_trusted() {
    assert!(matches!(read("1 1\na 1\nb 2\n"), Err(ReadError::WordCount { declared: 1, found: 2 })));
    assert!(matches!(read("99000000 4096\n"), Err(ReadError::WordCount { found: 0, .. })));
    for header in ["999999999999 100", "1 999999999999", "1 0", "-1 3"] {
        assert!(matches!(read(format!("{header}\na 1\n")), Err(ReadError::DeclaredSize { .. })));
    }
    for empty in ["", "\n\n", "\u{feff}", "0 100\n"] {
        assert!(matches!(read(empty), Err(ReadError::Empty)));
    }
}

#[test]
fn an_endless_line_is_refused() {
    let error = bronca_vectors::read(BufReader::new(io::repeat(b'a'))).unwrap_err();
    assert!(matches!(error, ReadError::Line { line: 1, problem: LineProblem::TooLong }));
}

#[test]
fn a_users_file_serves_unaccented_words_and_is_named_when_it_is_bad() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.vec");
    std::fs::write(&path, "estúpido 1 2\n").unwrap();
    assert_eq!(bronca_vectors::read_file(&path).unwrap().vector("estupido"), [1.0, 2.0]);
    std::fs::write(&path, "sol 1 2\nmar 1\n").unwrap();
    let error = bronca_vectors::read_file(&path).unwrap_err().to_string();
    assert!(error.contains("mine.vec: line 2"), "{error}");
}
