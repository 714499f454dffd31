//! The apostrophe that stops a spreadsheet from running any part of our CSV as a formula.
//!
//! Quotes hold a cell together only for a spreadsheet that splits on the file's own separator.
//! One that splits on another starts a cell after each of those, and after each line break.

use std::borrow::Cow;

const GUARD: char = '\'';
const SIGNS: [char; 4] = ['=', '+', '-', '@'];

/// `cell` as it is written between `separator`s, which are commas or tabs.
pub fn guard(cell: &str, separator: u8) -> Cow<'_, str> {
    rewrite(cell, separator, |written, piece| {
        written.push(GUARD);
        written.push_str(piece);
    })
}

/// Gives back the original, since what only looks guarded is guarded too.
pub fn unguard(cell: &str, separator: u8) -> Cow<'_, str> {
    rewrite(cell, separator, |read, piece| {
        read.push_str(piece.strip_prefix(GUARD).unwrap_or(piece))
    })
}

/// Has `change` copy each piece of the cell that starts where a formula could.
fn rewrite(cell: &str, separator: u8, change: impl Fn(&mut String, &str)) -> Cow<'_, str> {
    let rival = if separator == b'\t' { b',' } else { b'\t' };
    let breaks = memchr::memchr3_iter(b';', b'\n', b'\r', cell.as_bytes());
    let breaks = breaks.chain(memchr::memchr_iter(rival, cell.as_bytes()));
    let mut starts =
        Vec::from_iter(breaks.filter(|&at| is_formula_after(cell, at)).map(|at| at + 1));
    if starts_as_formula(cell) {
        starts.push(0);
    }
    starts.sort_unstable();
    let Some(&first) = starts.first() else { return Cow::Borrowed(cell) };
    let mut changed = cell[..first].to_owned();
    starts.push(cell.len());
    starts.windows(2).for_each(|piece| change(&mut changed, &cell[piece[0]..piece[1]]));
    Cow::Owned(changed)
}

fn starts_as_formula(cell: &str) -> bool {
    let bare = cell.trim_start_matches(GUARD);
    bare.starts_with(['\t', '\r']) || is_formula(bare)
}

fn is_formula_after(cell: &str, at: usize) -> bool {
    let (mark, rest) = (char::from(cell.as_bytes()[at]), &cell[at + 1..]);
    // A spreadsheet drops the quotes with which it thinks that a cell opens.
    let bare = rest.trim_start_matches([GUARD, '"']);
    let is_wink = bare.starts_with("-)");
    bare.starts_with(SIGNS) && !is_wink && bare.split(mark).next().is_some_and(is_formula)
}

fn is_formula(cell: &str) -> bool {
    let is_negative_number = || cell.starts_with('-') && cell.parse().is_ok_and(f64::is_finite);
    cell.starts_with(SIGNS) && !is_negative_number()
}
