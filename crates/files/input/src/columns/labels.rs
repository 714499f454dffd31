//! Finds the columns of labels, and tells them from a model's verdicts.

use super::{Chooser, prefer};
use crate::error::Problem;
use crate::label_column::{CHOICES, LabelPlace, are_page_sources};
use crate::label_lists::{Answer, holds, lists};
use crate::labels::{LabelParser, Meaning, require_positives};
use crate::names;
use crate::options::flags;

impl Chooser<'_> {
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
        self.called("answer")
            .filter(|it| self.values(*it).is_some_and(|cells| Answer::fills(&cells)))
    }

    /// The column of the page's download that says who gave each of these labels.
    fn source_of(&self, label: usize) -> Option<usize> {
        let suffix = self.names[label].strip_prefix("label")?;
        let source = self.called(&format!("source{suffix}")).or_else(|| self.called("source"))?;
        let is_download = names::are_scores(&self.names) || are_page_sources(self.table, source);
        self.single_values(source, "").ok().filter(|_| is_download)
    }

    /// Whether a column has this name, or holds the label of this name.
    pub fn has(&self, typed: &str) -> bool {
        self.has_column(typed) || self.list_holding(typed).is_some()
    }

    fn has_column(&self, typed: &str) -> bool {
        self.names.iter().any(|name| names::same(name, typed))
            || self.label_called(typed).is_ok_and(|found| found.is_some())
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
}
