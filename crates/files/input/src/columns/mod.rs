//! Finds the text, the id, the author and the time among a table's columns, by their names.

mod labels;
mod values;

use arrow_array::RecordBatch;

pub use values::strings;

use crate::error::{Candidate, Problem, excerpt};
use crate::label_lists::lists;
use crate::markup::Markup;
use crate::names;
use crate::options::{ReadOptions, flags};
use crate::posts::holds_json;
use crate::times::WrittenTime;

const NO_NAMES_HINT: &str = "\nIf the first row is data, add --no-header. If each line is one \
                             post, pass --format lines.";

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
        found = prefer(found, |column| self.holds_words(column) && self.figures(column).0 <= 0.5);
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

    /// What the posts still hold of their platform's. A format that knows its posts has undone it.
    pub fn markup(&self, text: usize) -> Option<Markup> {
        // Before snscrape had `rawContent`, only the twin showed whose `content` it was.
        let twin = self.called("renderedContent").filter(|_| self.names[text] == "content");
        Markup::of_column(self.names[twin.unwrap_or(text)]).filter(|_| self.known_text.is_none())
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

    fn called(&self, wanted: &str) -> Option<usize> {
        self.names.iter().position(|name| *name == wanted)
    }

    pub fn name(&self, column: usize) -> &str {
        self.names[column]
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

/// Those that pass the test, or all if none does.
fn prefer(columns: Vec<usize>, test: impl Fn(usize) -> bool) -> Vec<usize> {
    if columns.len() < 2 {
        return columns;
    }
    let passed: Vec<usize> = columns.iter().copied().filter(|column| test(*column)).collect();
    if passed.is_empty() { columns } else { passed }
}
