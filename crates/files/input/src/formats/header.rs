//! Finds the header among the first rows of a CSV file or a sheet, and holds rows to it.

use std::collections::HashSet;

use crate::error::{Place, RowFault};
use crate::names;
use crate::notes::Note;
use crate::options::ReadOptions;
use crate::rows::RowsBuilder;

/// How many rows the layout is judged by.
pub const SAMPLE_ROWS: usize = 100;
/// The header is among this many first rows that are not empty.
const TITLE_ROWS: usize = 20;
/// Fewer above a lone column, where only its name tells the header from a post.
const LONE_COLUMN_TITLE_ROWS: usize = 5;

pub struct Header {
    pub names: Vec<String>,
    /// How many rows that are not empty come before the data.
    pub rows_above_data: usize,
    pub title_rows: usize,
    /// Whether a cell names the posts' column.
    pub names_text: bool,
    /// How many cells are usual or chosen names.
    pub known_names: usize,
}

impl Header {
    /// `rows` are the first that are not empty.
    pub fn find(rows: &[Vec<String>], options: &ReadOptions) -> Self {
        let widest = rows.iter().map(|row| filled_width(row)).max().unwrap_or(0).max(1);
        if options.no_header || rows.is_empty() {
            let width = commonest(rows.iter().map(Vec::len)).unwrap_or(1).min(widest);
            return Self::absent(width.max(1));
        }
        let position = named_row(rows, options).unwrap_or_else(|| first_full_row(rows));
        let (cells, data) = (&rows[position], &rows[position + 1..]);
        let text = cells.iter().position(|cell| is_text_name(cell, options));
        let known_names = known_names(cells, options);
        if widest == 1 && known_names == 0 {
            // A lone column with an unknown first cell: losing a post is worse than scoring a name.
            return Self::absent(1);
        }
        let mut names: Vec<&str> = cells.iter().map(|cell| cell.trim()).collect();
        if has_row_names(cells.len(), text, data) {
            names.insert(0, "");
        }
        // Unnamed columns at the end count only if they hold something.
        let used = data.iter().map(|row| filled_width(row)).max().unwrap_or(0);
        while names.len() > used.max(1) && names.last() == Some(&"") {
            names.pop();
        }
        Self {
            names: distinct(&names),
            rows_above_data: position + 1,
            title_rows: position,
            names_text: text.is_some(),
            known_names,
        }
    }

    fn absent(width: usize) -> Self {
        let names = distinct(&vec![""; width]);
        Self { names, rows_above_data: 0, title_rows: 0, names_text: false, known_names: 0 }
    }

    /// Adds unnamed columns until there are `width`.
    pub fn widen(&mut self, width: usize) {
        let mut names: Vec<&str> = self.names.iter().map(String::as_str).collect();
        names.resize(width.max(names.len()), "");
        self.names = distinct(&names);
    }

    /// Whether a row has a cell for each column, and nothing beyond.
    pub fn fits(&self, row: &[String]) -> bool {
        (filled_width(row)..=row.len()).contains(&self.names.len())
    }
}

/// The rows of a table under its header.
pub struct Body {
    pub rows: RowsBuilder,
    header: Header,
    rows_above_data: usize,
    empty_rows: usize,
}

impl Body {
    pub fn new(header: Header) -> Self {
        let rows = RowsBuilder::new(&header.names);
        Self { rows, rows_above_data: header.rows_above_data, header, empty_rows: 0 }
    }

    /// False for the header, and for the titles and empty rows around it. With one column, an
    /// empty row is an empty post.
    pub fn is_data(&mut self, is_empty: bool) -> bool {
        if self.rows_above_data > 0 {
            self.rows_above_data -= usize::from(!is_empty);
            return false;
        }
        let passed_over = is_empty && self.rows.width() > 1;
        self.empty_rows += usize::from(passed_over);
        !passed_over
    }

    pub fn add<'a>(
        &mut self,
        place: Place,
        cells: impl ExactSizeIterator<Item = &'a str> + Clone,
        content: impl FnOnce() -> Vec<u8>,
    ) {
        let (found, width) = (cells.len(), self.rows.width());
        if found == width || (found > width && is_empty(cells.clone().skip(width))) {
            self.rows.push(place, cells.map(Some));
        } else {
            self.rows.reject(place, RowFault::Width { expected: width, found }, &content());
        }
    }

    pub fn notes(&self) -> Vec<Note> {
        let titles = Note::counting(Note::TitleRows, self.header.title_rows);
        titles.into_iter().chain(Note::counting(Note::EmptyRows, self.empty_rows)).collect()
    }
}

pub fn is_empty<'a>(mut cells: impl Iterator<Item = &'a str>) -> bool {
    cells.all(|cell| cell.trim_start().is_empty())
}

/// The row that names the posts' column, and the most others. The rows above it will be passed
/// over, so they must be narrower or the names beyond doubt: a post can be the word "texto".
fn named_row(rows: &[Vec<String>], options: &ReadOptions) -> Option<usize> {
    let is_lone_column = rows.iter().all(|row| filled(row) <= 1);
    let rank = |(position, row): (usize, &Vec<String>)| {
        row.iter().find(|cell| is_text_name(cell, options))?;
        let known = known_names(row, options);
        let under_titles = rows[..position].iter().all(|title| filled(title) < filled(row));
        let heads_lone_column = is_lone_column && position <= LONE_COLUMN_TITLE_ROWS;
        (under_titles || heads_lone_column || known > 1).then_some((
            known,
            filled(row),
            std::cmp::Reverse(position),
        ))
    };
    let best = rows.iter().take(TITLE_ROWS).enumerate().filter_map(rank).max();
    best.map(|(_, _, position)| position.0)
}

/// Without known names, the header is the first row that is more than a title's one cell.
fn first_full_row(rows: &[Vec<String>]) -> usize {
    rows.iter().take(TITLE_ROWS).position(|row| filled(row) > 1).unwrap_or(0)
}

/// R's `write.table` starts each row with its name and gives that column no header cell. An
/// unquoted separator in each post would look much the same, hence the care.
fn has_row_names(header_cells: usize, text: Option<usize>, data: &[Vec<String>]) -> bool {
    let longer: Vec<_> = data.iter().filter(|row| row.len() == header_cells + 1).collect();
    let first_cells: HashSet<&str> = longer.iter().map(|row| row[0].as_str()).collect();
    let is_name = |cell: &&str| !cell.contains(' ') && cell.contains(|c: char| c.is_ascii_digit());
    let letters = |column: usize| -> usize {
        longer.iter().map(|row| row[column].matches(char::is_alphabetic).count()).sum()
    };
    let cut_at_commas = longer.iter().all(|row| row.iter().any(|cell| cell.starts_with(' ')));
    2 * longer.len() > data.len()
        && longer.iter().any(|row| !row[header_cells].is_empty())
        && first_cells.len() == longer.len()
        && first_cells.iter().all(is_name)
        && !cut_at_commas
        && text.is_none_or(|text| letters(text + 1) > letters(text))
}

fn is_text_name(cell: &str, options: &ReadOptions) -> bool {
    cell.len() < 200 && options.may_be_text(cell.trim())
}

fn known_names(row: &[String], options: &ReadOptions) -> usize {
    let is_chosen = |cell: &str| {
        let mut chosen = options.label_column.iter().chain(&options.id_column);
        chosen.any(|typed| names::is_among(cell, typed))
    };
    // `agresivo` is far more often a label than the labels' name.
    let is_label = |cell: &str| names::is_label(cell) && !crate::labels::is_usual(cell);
    let is_known = |cell: &&String| {
        is_text_name(cell, options)
            || is_label(cell)
            || names::id_rank(cell).is_some()
            || is_chosen(cell)
    };
    row.iter().filter(|cell| cell.len() < 200).filter(is_known).count()
}

fn filled(row: &[String]) -> usize {
    row.iter().filter(|cell| !cell.trim().is_empty()).count()
}

pub fn filled_width(row: &[String]) -> usize {
    row.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1)
}

fn commonest(values: impl Iterator<Item = usize> + Clone) -> Option<usize> {
    values
        .clone()
        .max_by_key(|value| (values.clone().filter(|other| other == value).count(), *value))
}

/// Names the unnamed by their position, and numbers repeats: `text`, `text_2`.
fn distinct(names: &[&str]) -> Vec<String> {
    let mut taken = HashSet::new();
    let rename = |(index, name): (usize, &&str)| {
        let position = index + 1;
        let mut name = if name.is_empty() { format!("column_{position}") } else { (*name).into() };
        while !taken.insert(name.clone()) {
            name = format!("{name}_{position}");
        }
        name
    };
    names.iter().enumerate().map(rename).collect()
}
