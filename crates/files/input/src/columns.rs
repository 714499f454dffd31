//! Finds the text, the id and the labels among a table's columns.

use arrow_array::builder::StringBuilder;
use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, RecordBatch, StringArray};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::DataType;

use crate::error::{Candidate, Problem, excerpt};
use crate::label_column::{CHOICES, LabelPlace, are_page_sources};
use crate::label_lists::{are_answers, holds, lists};
use crate::labels::{LabelParser, Meaning, is_missing, require_positives};
use crate::names;
use crate::options::{ReadOptions, flags};
use crate::posts::holds_json;
use crate::times::WrittenTime;

const NO_NAMES_HINT: &str = "\nIf the first row is data, add --no-header. If each line is one \
                             post, pass --format lines.";

/// How many of a column's values show what kind it holds.
const SAMPLE_VALUES: usize = 200;

/// Chooses by the names and the values of a file's first batch.
pub struct Chooser<'a> {
    table: &'a RecordBatch,
    names: Vec<&'a str>,
    options: &'a ReadOptions,
    /// The column of posts, where the format settles that.
    known_text: Option<&'a str>,
}

impl<'a> Chooser<'a> {
    pub fn new(table: &'a RecordBatch, options: &'a ReadOptions) -> Self {
        let names = table.schema_ref().fields().iter().map(|field| field.name().as_str());
        Self { table, names: names.collect(), options, known_text: None }
    }

    pub fn with_text(self, known_text: Option<&'a str>) -> Self {
        Self { known_text, ..self }
    }

    pub fn text(&self) -> Result<usize, Problem> {
        if let Some(column) = self.chosen(&self.options.text_column, flags::TEXT)? {
            return Ok(column);
        }
        let scored = names::are_scores(&self.names).then_some("text");
        if let Some(column) = self.known_text.or(scored).and_then(|name| self.called(name)) {
            return self.single_values(column, flags::TEXT);
        }
        let mut found = self.matching(names::mentions_text);
        if matches!(self.names[..], [name] if !names::is_label_or_id(name)) {
            found = vec![0];
        }
        let named = found.len();
        found.retain(|column| !self.holds_figures(*column));
        found = prefer(found, |column| self.holds_words(column));
        let folded = |column: usize| names::fold(self.names[column]);
        found = prefer(found, |it| {
            names::FULLER_TEXT.contains(&folded(it).trim_start_matches("snippet_"))
        });
        found = prefer(found, |column| folded(column) != names::LESSER_TEXT);
        found = prefer(found, |column| names::is_text(self.names[column]));
        found.dedup_by(|one, other| self.table.column(*one) == self.table.column(*other));
        match found[..] {
            [column] => self.single_values(column, flags::TEXT),
            [] if named > 0 => {
                let reason = "the column with a usual name for posts holds numbers or dates";
                Err(self.which(reason, flags::TEXT, &self.matching(|_| true), ""))
            }
            [] => {
                let reason = "no column has a usual name for posts, such as text or texto";
                Err(self.which(reason, flags::TEXT, &self.matching(|_| true), NO_NAMES_HINT))
            }
            _ => Err(self.which("several columns could hold the posts", flags::TEXT, &found, "")),
        }
    }

    pub fn id(&self, text: usize) -> Result<Option<usize>, Problem> {
        if let Some(column) = self.chosen(&self.options.id_column, flags::ID)? {
            return Ok(Some(column));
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

    pub fn author(&self) -> Result<Option<usize>, Problem> {
        let typed = self.chosen(&self.options.author_column, flags::AUTHOR)?;
        Ok(typed.or_else(|| self.best(names::author_rank, |_| true)))
    }

    /// A column `time` may hold only the hour, or how long a task took.
    pub fn time(&self) -> Result<Option<usize>, Problem> {
        let typed = self.chosen(&self.options.time_column, flags::TIME)?;
        Ok(typed.or_else(|| self.best(names::time_rank, |cell| WrittenTime::parse(cell).is_some())))
    }

    /// The column with the best name among those with a fitting value.
    fn best(&self, rank: fn(&str) -> Option<usize>, fits: fn(&str) -> bool) -> Option<usize> {
        let ranked = |column: usize| Some((rank(self.names[column])?, column));
        let ranked = (0..self.names.len()).filter_map(ranked);
        let fitting = ranked.filter(|(_, column)| self.sample(*column).iter().any(|it| fits(it)));
        fitting.min().map(|(_, column)| column)
    }

    /// The column of a label that the user named. It is a model's verdict only if the true label
    /// is not beside it.
    pub fn label_typed(&self, typed: &str) -> Result<Option<usize>, Problem> {
        for name in names::alternatives(typed) {
            let (literal, true_label) = (self.named(name, flags::LABEL)?, self.label_called(name)?);
            let found = true_label.or(literal);
            if found.is_some() {
                return Ok(found);
            }
        }
        self.lacking(typed, flags::LABEL)
    }

    /// A label under its own name, as a corpus spells it, or as scores keep it. Never a verdict.
    pub fn label_called(&self, name: &str) -> Result<Option<usize>, Problem> {
        for prefix in ["", "label_", "input_"] {
            let found = self.named(&format!("{prefix}{name}"), flags::LABEL)?;
            let is_rescored = prefix == "input_" && self.is_rescored();
            if !is_rescored
                && found.is_some_and(|column| !names::is_verdict(self.names[column], &self.names))
            {
                return Ok(found);
            }
        }
        Ok(None)
    }

    pub fn usual_label(
        &self,
        text: usize,
        parser: impl Fn() -> LabelParser,
    ) -> Result<Option<usize>, Problem> {
        let is_verdict = |name: &str| names::is_verdict(name, &self.names);
        let mut found = self.matching(|name| names::is_label(name) && !is_verdict(name));
        found.retain(|column| *column != text);
        // Scores keep a true `class` as `input_class`.
        if found.is_empty() && !self.is_rescored() {
            let is_displaced =
                |name: &str| names::is_label(name) && is_verdict(&name.to_lowercase());
            found = self.matching(|name| name.strip_prefix("input_").is_some_and(is_displaced));
        }
        if found.is_empty() && self.answers().is_some() {
            found = self.matching(|name| name == CHOICES);
        }
        found = prefer(found, |column| self.holds_labels(column, parser()));
        match found[..] {
            [] => Ok(None),
            [column] => self.single_values(column, flags::LABEL).map(Some),
            _ => Err(self.which("several columns could hold the labels", flags::LABEL, &found, "")),
        }
    }

    /// The error for a table that needs labels and has none by a usual name.
    pub fn no_label(&self, text: usize) -> Problem {
        let others: Vec<usize> = (0..self.names.len()).filter(|column| *column != text).collect();
        if others.is_empty() {
            return Problem::NoLabels;
        }
        let reason = match &self.options.label_column {
            Some(typed) => &format!("it has none of the labels {typed}"),
            None => "no column has a usual name for labels, such as label or etiqueta",
        };
        self.which(reason, flags::LABEL, &others, "\nOr pass --labels FILE, with one label a line.")
    }

    /// In scores of scores, the input's columns hold an earlier model's verdicts.
    fn is_rescored(&self) -> bool {
        self.names.iter().any(|name| name.starts_with("input_probability"))
    }

    /// A column of lists that names this label, where no column has its name.
    pub fn list_holding(&self, label: &str) -> Option<usize> {
        let columns = self.matching(|name| names::is_label(name) || name == CHOICES);
        let has_it = |column: &usize| {
            let lists = lists(self.table.column(*column)).ok().flatten().unwrap_or_default();
            lists.iter().flatten().any(|list| holds(list, label))
        };
        columns.into_iter().find(has_it).filter(|_| !self.has_column(label))
    }

    /// The column of this name, if the page wrote it.
    pub fn reviewed(&self, name: &str) -> Option<usize> {
        self.called(name).filter(|column| self.source_of(*column).is_some())
    }

    pub fn label_place(&self, index: usize, verdict: &str) -> LabelPlace {
        let verdict = self.called(verdict).filter(|_| names::is_verdict(verdict, &self.names));
        let is_prodigys = ["label", CHOICES].contains(&self.names[index]);
        let answer = self.answers().filter(|_| is_prodigys);
        LabelPlace { index, source: self.source_of(index), verdict, answer }
    }

    fn answers(&self) -> Option<usize> {
        self.called("answer").filter(|it| self.values(*it).is_some_and(|cells| are_answers(&cells)))
    }

    fn called(&self, wanted: &str) -> Option<usize> {
        self.names.iter().position(|name| *name == wanted)
    }

    /// The column of the page's download that says who gave each of these labels.
    fn source_of(&self, label: usize) -> Option<usize> {
        let suffix = self.names[label].strip_prefix("label")?;
        let source = self.called(&format!("source{suffix}")).or_else(|| self.called("source"))?;
        let is_download = names::are_scores(&self.names) || are_page_sources(self.table, source);
        self.single_values(source, "").ok().filter(|_| is_download)
    }

    pub fn name(&self, column: usize) -> &str {
        self.names[column]
    }

    /// Whether a column has this name, or holds the label of this name.
    pub fn has(&self, typed: &str) -> bool {
        self.has_column(typed) || self.list_holding(typed).is_some()
    }

    fn has_column(&self, typed: &str) -> bool {
        self.names.iter().any(|name| names::same(name, typed))
            || self.label_called(typed).is_ok_and(|found| found.is_some())
    }

    fn chosen(&self, typed: &Option<String>, flag: &'static str) -> Result<Option<usize>, Problem> {
        let Some(typed) = typed else { return Ok(None) };
        self.first_named(typed, flag)?.map_or_else(|| self.lacking(typed, flag), |it| Ok(Some(it)))
    }

    pub fn first_named(&self, typed: &str, flag: &'static str) -> Result<Option<usize>, Problem> {
        names::alternatives(typed).find_map(|name| self.named(name, flag).transpose()).transpose()
    }

    /// One file of several may lack a column that the user named.
    fn lacking(&self, typed: &str, flag: &'static str) -> Result<Option<usize>, Problem> {
        if self.options.is_one_of_several { Ok(None) } else { Err(self.absent(typed, flag)) }
    }

    pub fn absent(&self, typed: &str, flag: &'static str) -> Problem {
        self.choose_any(&format!("no column is called {typed:?}"), flag)
    }

    pub fn choose_any(&self, reason: &str, flag: &'static str) -> Problem {
        self.which(reason, flag, &self.matching(|_| true), "")
    }

    fn named(&self, typed: &str, flag: &'static str) -> Result<Option<usize>, Problem> {
        let found = self.matching(|name| names::same(name, typed));
        let found = prefer(found, |column| self.names[column] == typed);
        match found[..] {
            [] => Ok(None),
            [column] => self.single_values(column, flag).map(Some),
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
        let is_nested = field.data_type().is_nested() || holds_json(field);
        let lists_labels = || matches!(lists(self.table.column(column)), Ok(Some(_)));
        if is_nested && !(flag == flags::LABEL && (lists_labels() || holds_json(field))) {
            return Err(Problem::NestedColumn { column: field.name().clone(), flag });
        }
        Ok(column)
    }

    fn values(&self, column: usize) -> Option<StringArray> {
        strings(self.table.column(self.single_values(column, "").ok()?)).ok()
    }

    /// The first values that are not blank.
    fn sample(&self, column: usize) -> Vec<String> {
        let values = self.values(column).unwrap_or_else(|| StringArray::new_null(0));
        let filled = values.iter().flatten().filter(|value| !value.trim().is_empty());
        filled.take(SAMPLE_VALUES).map(str::to_owned).collect()
    }

    /// A few numbers under the very name `text`, with no words elsewhere, are only short posts.
    fn holds_figures(&self, column: usize) -> bool {
        const FEW: usize = 10;
        let sample = self.sample(column);
        let filled = Vec::from_iter(sample.iter().filter(|cell| !is_missing(cell)));
        let is_alone = || (0..self.names.len()).all(|it| it == column || !self.holds_phrases(it));
        !filled.is_empty()
            && 10 * filled.iter().filter(|cell| is_figure(cell)).count() >= 9 * filled.len()
            && !(self.names[column] == "text" && filled.len() < FEW && is_alone())
    }

    fn holds_phrases(&self, column: usize) -> bool {
        self.sample(column).iter().any(|cell| cell.contains(' ') && !is_figure(cell))
    }

    fn holds_words(&self, column: usize) -> bool {
        let has_letters = |value: &str| value.contains(char::is_alphabetic);
        self.values(column).is_some_and(|values| values.iter().flatten().any(has_letters))
    }

    fn holds_labels(&self, column: usize, mut parser: LabelParser) -> bool {
        let Some(values) = self.values(column) else { return false };
        let meanings = parser.parse(&values).unwrap_or_default();
        let is_filled = meanings.iter().any(|meaning| *meaning != Meaning::Unlabelled);
        // Among several files, each may have only some values of `--positive`, or need none.
        let fits_in_part = parser.ignores_positive() || parser.has_a_positive();
        let fits_in_part = fits_in_part && self.options.is_one_of_several;
        is_filled && (fits_in_part || require_positives(&[&parser]).is_ok())
    }

    fn which(
        &self,
        reason: &str,
        flag: &'static str,
        columns: &[usize],
        hint: &'static str,
    ) -> Problem {
        let candidate = |column: &usize| Candidate {
            name: self.names[*column].to_owned(),
            sample: self.sample(*column).first().map(|value| excerpt(value)),
        };
        let candidates = columns.iter().map(candidate).collect();
        Problem::WhichColumn { reason: reason.to_owned(), flag, candidates, hint }
    }
}

/// A number, a count such as `1.2K`, an hour or a date.
fn is_figure(cell: &str) -> bool {
    let bare = cell.trim().trim_end_matches(" mil").trim_end_matches(['k', 'K', 'M']);
    let is_part = |it: char| it.is_ascii_digit() || " .,:/+-%$eE".contains(it);
    (bare.contains(|it: char| it.is_ascii_digit()) && bare.chars().all(is_part))
        || (cell.len() < 64 && WrittenTime::parse(cell).is_some())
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
