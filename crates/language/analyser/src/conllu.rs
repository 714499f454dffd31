//! CoNLL-U, the file format of Universal Dependencies. Both functions give one sentence,
//! ending in the blank line that closes it.

use std::borrow::Cow;

use crate::{Analyser, Word};

const COLUMNS: usize = 10;
const ID: usize = 0;
const FORM: usize = 1;
const LEMMA: usize = 2;
const UPOS: usize = 3;

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("a CoNLL-U word line needs 10 columns with tabs between them, and this one has {columns}")]
pub struct ConlluError {
    /// Counted from 1, within the sentence.
    pub line: usize,
    pub columns: usize,
}

/// Fills LEMMA and UPOS for one sentence's words, and keeps everything else.
pub fn relemmatize(analyser: &Analyser, sentence: &str) -> Result<String, ConlluError> {
    let mut rows = Vec::new();
    for (index, line) in sentence.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
        let cells: Vec<_> = line.split('\t').collect();
        if cells.len() != COLUMNS && !line.starts_with('#') {
            return Err(ConlluError { line: index + 1, columns: cells.len() });
        }
        rows.push(cells);
    }
    // Comments, multiword ranges (1-2) and empty nodes (1.1) are not words.
    let is_word = |cells: &[&str]| cells[ID].parse::<usize>().is_ok();
    let forms: Vec<_> =
        rows.iter().filter(|cells| is_word(cells)).map(|cells| cells[FORM]).collect();
    let words = analyser.analyse_words(&forms);
    for (cells, word) in rows.iter_mut().filter(|cells| is_word(cells)).zip(&words) {
        cells[LEMMA] = &word.lemma;
        cells[UPOS] = word.upos.as_str();
    }
    Ok(rows.iter().map(|cells| cells.join("\t") + "\n").collect::<String>() + "\n")
}

/// Appends the words that [`Analyser::analyse`] gave for `tokens`, which hold no white space.
pub fn write(out: &mut String, id: &str, text: &str, tokens: &[&str], words: &[Word]) {
    for (key, value) in [("# sent_id = ", id), ("# text = ", text)] {
        out.push_str(key);
        out.push_str(&one_line(value));
        out.push('\n');
    }
    let mut number = 1;
    for joined in words.chunk_by(|left, right| left.token == right.token) {
        if joined.len() > 1 {
            write_number(out, number);
            out.push('-');
            write_row(out, number + joined.len() - 1, [tokens[joined[0].token], "_", "_"]);
        }
        for word in joined {
            write_row(out, number, [&word.form, &word.lemma, word.upos.as_str()]);
            number += 1;
        }
    }
    out.push('\n');
}

#[inline(always)]
fn write_row(out: &mut String, number: usize, cells: [&str; 3]) {
    write_number(out, number);
    for cell in cells {
        out.push('\t');
        out.push_str(cell);
    }
    out.push_str("\t_\t_\t_\t_\t_\t_\n");
}

/// `write!` would take as long as analysing the word.
fn write_number(out: &mut String, number: usize) {
    if number >= 10 {
        write_number(out, number / 10);
    }
    out.push(char::from(b'0' + (number % 10) as u8));
}

fn one_line(text: &str) -> Cow<'_, str> {
    // Without an early exit, the bytes are read as vectors.
    let has_control = text.bytes().fold(false, |found, byte| found | (byte < b' '));
    if has_control { text.replace(['\t', '\n', '\r'], " ").into() } else { text.into() }
}
