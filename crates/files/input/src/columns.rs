//! Finds the text, the id and the label among a table's columns.

use arrow_array::builder::StringBuilder;
use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, RecordBatch, StringArray};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::DataType;

use crate::error::{Problem, excerpt};
use crate::labels::LabelParser;
use crate::names;
use crate::options::ReadOptions;
use crate::posts::holds_json;

const TEXT_FLAG: &str = "--text-column";
const LABEL_FLAG: &str = "--label-column";
const ID_FLAG: &str = "--id-column";
const NO_NAMES_HINT: &str = "\nIf the first row is data, add --no-header. If each line is one \
                             post, pass --format lines.";
const LISTED_COLUMNS: usize = 40;

/// Chooses by the names and the values of a file's first batch.
pub struct Chooser<'a> {
    table: &'a RecordBatch,
    names: Vec<&'a str>,
    options: &'a ReadOptions,
}

impl<'a> Chooser<'a> {
    pub fn new(table: &'a RecordBatch, options: &'a ReadOptions) -> Self {
        let names = table.schema_ref().fields().iter().map(|field| field.name().as_str());
        Self { table, names: names.collect(), options }
    }

    pub fn text(&self) -> Result<usize, Problem> {
        if let Some(typed) = &self.options.text_column {
            return self.named(typed, TEXT_FLAG);
        }
        let mut found = if names::are_scores(&self.names) {
            self.matching(|name| name == "text")
        } else {
            self.matching(names::mentions_text)
        };
        found = prefer(found, |column| self.holds_words(column));
        found = prefer(found, |column| names::is_text(self.names[column]));
        // Twitter's `text` is cut short when there is a `full_text`.
        found = prefer(found, |column| self.names[column] == "full_text");
        match found[..] {
            [column] => self.single_values(column, TEXT_FLAG),
            [] if matches!(self.names[..], [name] if !names::is_label_or_id(name)) => {
                self.single_values(0, TEXT_FLAG)
            }
            [] => {
                let reason = "no column has a usual name for posts, such as text or texto";
                Err(self.which(reason, TEXT_FLAG, &self.matching(|_| true), NO_NAMES_HINT))
            }
            _ => Err(self.which("several columns could hold the posts", TEXT_FLAG, &found, "")),
        }
    }

    pub fn id(&self, text: usize) -> Result<Option<usize>, Problem> {
        if let Some(typed) = &self.options.id_column {
            return self.named(typed, ID_FLAG).map(Some);
        }
        let usable = |column: &usize| *column != text && self.single_values(*column, "").is_ok();
        let ranked = |column: usize| Some((names::id_rank(self.names[column])?, column));
        let candidates = match names::are_scores(&self.names) {
            true => self.matching(|name| name == "id"),
            false => self.matching(|_| true),
        };
        let best = candidates.into_iter().filter(usable).filter_map(ranked).min();
        Ok(best.map(|(_, column)| column))
    }

    pub fn label(&self, text: usize) -> Result<Option<usize>, Problem> {
        if let Some(typed) = &self.options.label_column {
            return self.named(typed, LABEL_FLAG).map(Some);
        }
        // Beside `probability`, `aggressive` is a model's verdict and not a label.
        let scored = self.names.contains(&"probability");
        let mut found =
            self.matching(|name| names::is_label(name) && !(scored && name == "aggressive"));
        found.retain(|column| *column != text);
        found = prefer(found, |column| self.holds_labels(column));
        match found[..] {
            [] => Ok(None),
            [column] => self.single_values(column, LABEL_FLAG).map(Some),
            _ => Err(self.which("several columns could hold the labels", LABEL_FLAG, &found, "")),
        }
    }

    /// The error for a table that needs labels and has none by a usual name.
    pub fn no_label(&self, text: usize) -> Problem {
        let others: Vec<usize> = (0..self.names.len()).filter(|column| *column != text).collect();
        if others.is_empty() {
            return Problem::NoLabels;
        }
        let reason = "no column has a usual name for labels, such as label or etiqueta";
        self.which(reason, LABEL_FLAG, &others, "\nOr pass --labels FILE, with one label a line.")
    }

    fn named(&self, typed: &str, flag: &'static str) -> Result<usize, Problem> {
        let found = self.matching(|name| names::same(name, typed));
        let found = prefer(found, |column| self.names[column] == typed);
        match found[..] {
            [column] => self.single_values(column, flag),
            [] => {
                let reason = format!("no column is called {typed:?}");
                Err(self.which(&reason, flag, &self.matching(|_| true), ""))
            }
            _ => {
                let reason = format!("several columns are called {typed:?}");
                Err(self.which(&reason, flag, &found, "\nRename one if their names are the same."))
            }
        }
    }

    fn matching(&self, test: impl Fn(&str) -> bool) -> Vec<usize> {
        (0..self.names.len()).filter(|column| test(self.names[*column])).collect()
    }

    fn single_values(&self, column: usize, flag: &'static str) -> Result<usize, Problem> {
        let field = self.table.schema_ref().field(column);
        if field.data_type().is_nested() || holds_json(field) {
            return Err(Problem::NestedColumn { column: field.name().clone(), flag });
        }
        Ok(column)
    }

    fn values(&self, column: usize) -> Option<StringArray> {
        strings(self.table.column(self.single_values(column, "").ok()?)).ok()
    }

    fn holds_words(&self, column: usize) -> bool {
        let has_letters = |value: &str| value.contains(char::is_alphabetic);
        self.values(column).is_some_and(|values| values.iter().flatten().any(has_letters))
    }

    fn holds_labels(&self, column: usize) -> bool {
        let Some(values) = self.values(column) else { return false };
        let mut parser = LabelParser::new(&self.options.positive);
        let labels = parser.parse(&values).unwrap_or_default();
        labels.iter().any(Option::is_some) && parser.require_every_positive().is_ok()
    }

    fn which(
        &self,
        reason: &str,
        flag: &'static str,
        columns: &[usize],
        hint: &'static str,
    ) -> Problem {
        let line = |column: &usize| {
            let values = self.values(*column).unwrap_or_else(|| StringArray::new_null(0));
            let sample = values.iter().flatten().find(|value| !value.trim().is_empty());
            let name = excerpt(self.names[*column]);
            match sample {
                Some(sample) => format!("\n  {name}, such as {:?}", excerpt(sample)),
                None => format!("\n  {name}"),
            }
        };
        let candidates = columns.iter().take(LISTED_COLUMNS).map(line).collect();
        Problem::WhichColumn { reason: reason.to_owned(), flag, candidates, hint }
    }
}

/// Those that pass the test, or all if none does.
fn prefer(columns: Vec<usize>, test: impl Fn(usize) -> bool) -> Vec<usize> {
    if columns.len() < 2 {
        return columns;
    }
    let passed: Vec<usize> = columns.iter().copied().filter(|column| test(*column)).collect();
    if passed.is_empty() { columns } else { passed }
}

/// A column of any plain type as text, with nulls as empty strings.
pub fn strings(column: &ArrayRef) -> Result<StringArray, Problem> {
    let strict = CastOptions { safe: false, ..CastOptions::default() };
    let column = cast_with_options(column, &DataType::Utf8, &strict)?;
    let column = column.as_string::<i32>();
    if column.null_count() == 0 {
        return Ok(column.clone());
    }
    let mut filled = StringBuilder::with_capacity(column.len(), column.value_data().len());
    column.iter().for_each(|value| filled.append_value(value.unwrap_or_default()));
    Ok(filled.finish())
}
