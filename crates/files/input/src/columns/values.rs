//! What a column holds, which settles what its name leaves open.

use arrow_array::builder::StringBuilder;
use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, StringArray};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::DataType;

use super::Chooser;
use crate::error::Problem;
use crate::labels::is_missing;
use crate::times::WrittenTime;

/// How many of a column's values show what kind it holds.
const SAMPLE_VALUES: usize = 200;

impl Chooser<'_> {
    pub(super) fn values(&self, column: usize) -> Option<StringArray> {
        strings(self.table.column(self.single_values(column, "").ok()?)).ok()
    }

    /// The first values that are not blank.
    pub(super) fn sample(&self, column: usize) -> Vec<String> {
        let values = self.values(column).unwrap_or_else(|| StringArray::new_null(0));
        let filled = values.iter().flatten().filter(|value| !value.trim().is_empty());
        filled.take(SAMPLE_VALUES).map(str::to_owned).collect()
    }

    /// A few numbers under the very name `text`, with no words elsewhere, are only short posts.
    pub(super) fn holds_figures(&self, column: usize) -> bool {
        const FEW: usize = 10;
        let (share, values) = self.figures(column);
        let is_alone = || (0..self.names.len()).all(|it| it == column || !self.holds_phrases(it));
        share >= 0.9 && !(self.names[column] == "text" && values < FEW && is_alone())
    }

    /// The share of numbers and dates among its first values, and how many values those are.
    pub(super) fn figures(&self, column: usize) -> (f64, usize) {
        let mut sample = self.sample(column);
        sample.retain(|cell| !is_missing(cell));
        let figures = sample.iter().filter(|cell| is_figure(cell)).count();
        (figures as f64 / sample.len().max(1) as f64, sample.len())
    }

    fn holds_phrases(&self, column: usize) -> bool {
        self.sample(column).iter().any(|cell| cell.contains(' ') && !is_figure(cell))
    }

    pub(super) fn holds_words(&self, column: usize) -> bool {
        let has_letters = |value: &str| value.contains(char::is_alphabetic);
        self.values(column).is_some_and(|values| values.iter().flatten().any(has_letters))
    }
}

/// A number, a count such as `1.2K`, an hour or a date.
fn is_figure(cell: &str) -> bool {
    let bare = cell.trim().trim_end_matches(" mil").trim_end_matches(['k', 'K', 'M']);
    let is_part = |it: char| it.is_ascii_digit() || " .,:/+-%$eE".contains(it);
    (bare.contains(|it: char| it.is_ascii_digit()) && bare.chars().all(is_part))
        || (cell.len() < 64 && WrittenTime::parse(cell).is_some())
}

/// A column of any plain type as text, with nulls as empty strings.
pub fn strings(column: &ArrayRef) -> Result<StringArray, Problem> {
    let strict = CastOptions { safe: false, ..CastOptions::default() };
    let column = match column.data_type() {
        // The same instants, with no need of a table of zones.
        DataType::Timestamp(unit, Some(_)) => {
            &cast_with_options(column, &DataType::Timestamp(*unit, Some("+00:00".into())), &strict)?
        }
        _ => column,
    };
    let column = cast_with_options(column, &DataType::Utf8, &strict)?;
    let column = column.as_string::<i32>();
    if column.null_count() == 0 {
        return Ok(column.clone());
    }
    let mut filled = StringBuilder::with_capacity(column.len(), column.value_data().len());
    column.iter().for_each(|value| filled.append_value(value.unwrap_or_default()));
    Ok(filled.finish())
}
