//! Which labels a caller wants, and which of a file's columns hold them.

use bronca_task::{AGGRESSIVE, Labels, Task};

use crate::columns::Chooser;
use crate::error::Problem;
use crate::label_column::{LabelCells, LabelColumn};
use crate::label_file::LabelFile;
use crate::labels::LabelParser;
use crate::names;
use crate::options::{LabelNeed, ReadOptions};

#[derive(Clone)]
pub struct LabelRequest {
    pub task: Task,
    pub need: LabelNeed,
    /// Whether the values of one column are to be gathered as classes, whatever `task` is.
    pub finds_classes: bool,
}

/// The entries of `--label-column`: one, if a column has that whole name, commas and all.
pub fn listed(typed: &str, is_column: impl Fn(&str) -> bool) -> Vec<&str> {
    if is_column(typed) { vec![typed] } else { typed.split(',').map(str::trim).collect() }
}

/// `A|B` is one label that files call by either name, and that we call by the first.
fn head_name(entry: &str) -> &str {
    entry.split('|').next().unwrap_or(entry).trim()
}

/// The labels that `--label-column` names.
pub fn task_named(
    options: &ReadOptions,
    is_column: impl Fn(&str) -> bool,
) -> Result<Task, Problem> {
    if let Some(task) = &options.task {
        return Ok(task.clone());
    }
    if options.ready_labels {
        return Ok(Task::ready());
    }
    let Some(typed) = &options.label_column else { return Ok(Task::default()) };
    Task::labels(listed(typed, is_column).into_iter().map(head_name)).map_err(Problem::Task)
}

impl LabelRequest {
    /// Whether unclear labels stop the run.
    pub fn matters(&self, options: &ReadOptions) -> bool {
        let is_asked = options.labels.is_some()
            || options.label_column.is_some()
            || !options.positive.is_empty();
        is_asked || self.need != LabelNeed::IfPresent
    }

    pub fn columns(
        &self,
        chooser: &Chooser,
        text: usize,
        options: &ReadOptions,
    ) -> Result<Vec<LabelColumn>, Problem> {
        if self.need == LabelNeed::Ignored {
            return Ok(Vec::new());
        }
        if self.task.is_classes() && !options.positive.is_empty() {
            return Err(Problem::PositiveClasses);
        }
        if let Some(path) = &options.labels {
            let head = self.usual_head().ok_or_else(|| self.mismatch("--labels", 1))?;
            let file = LabelFile::open(path)?;
            let name = file.name.clone();
            return Ok(vec![LabelColumn::new(
                head,
                &name,
                LabelCells::File(file),
                self.parser(options),
            )]);
        }
        let mut columns = Vec::new();
        for (head, typed) in self.heads(chooser, options)? {
            let name = typed.map_or(self.task.heads()[head].as_str(), head_name);
            let is_listed = typed.is_some() || !self.has_one_column();
            let list = chooser.list_holding(name).filter(|_| is_listed);
            let found = match list {
                Some(_) => list,
                None => self.find(chooser, text, head, typed, options)?,
            };
            let Some(index) = found else { continue };
            let verdict = if self.task.is_classes() { "class" } else { &self.task.heads()[head] };
            let cells = LabelCells::Column(chooser.label_place(index, verdict));
            let mut column =
                LabelColumn::new(head, chooser.name(index), cells, self.parser(options));
            column.lists.member = list.map(|_| name.to_owned());
            columns.push(column);
        }
        let needs_positive = !options.positive.is_empty() && !options.is_one_of_several;
        if columns.is_empty() && (self.need == LabelNeed::Required || needs_positive) {
            return Err(chooser.no_label(text));
        }
        Ok(columns)
    }

    pub fn parser(&self, options: &ReadOptions) -> LabelParser {
        if self.finds_classes || self.task.is_classes() {
            return LabelParser::of_classes((!self.finds_classes).then(|| self.task.heads()));
        }
        LabelParser::of_label(
            &options.positive,
            self.has_one_column() && !options.is_one_of_several,
        )
    }

    fn has_one_column(&self) -> bool {
        self.task.is_classes() || self.task.width() == 1
    }

    /// The head that a column with a usual name, such as `label`, is about.
    fn usual_head(&self) -> Option<usize> {
        if self.has_one_column() { Some(0) } else { self.task.label_meaning(AGGRESSIVE) }
    }

    /// The heads to look for, each with the name that the user gave its column.
    fn heads<'a>(
        &self,
        chooser: &Chooser,
        options: &'a ReadOptions,
    ) -> Result<Vec<(usize, Option<&'a str>)>, Problem> {
        let heads = self.task.heads();
        let Some(typed) = options.label_column.as_deref() else {
            let count = if self.has_one_column() { 1 } else { heads.len() };
            return Ok((0..count).map(|head| (head, None)).collect());
        };
        let entries = listed(typed, |name| chooser.has(name));
        // Among several files, commas can only part the names of the one column.
        if self.has_one_column() && (entries.len() == 1 || options.is_one_of_several) {
            return Ok(vec![(0, Some(typed))]);
        }
        let place = |entry: &&str| {
            let name = head_name(entry);
            let exact = heads.iter().position(|head| head == name);
            exact.or_else(|| heads.iter().position(|head| names::same(head, name)))
        };
        let places = match entries.iter().map(place).collect::<Option<Vec<usize>>>() {
            _ if self.has_one_column() => None,
            Some(by_name) => Some(by_name),
            None if entries.len() == heads.len() => Some((0..heads.len()).collect()),
            None => self.usual_head().filter(|_| entries.len() == 1).map(|head| vec![head]),
        };
        let places = places.ok_or_else(|| self.mismatch("--label-column", entries.len()))?;
        let named = places.into_iter().zip(entries).filter(|(_, entry)| !entry.is_empty());
        Ok(named.map(|(head, entry)| (head, Some(entry))).collect())
    }

    fn find(
        &self,
        chooser: &Chooser,
        text: usize,
        head: usize,
        typed: Option<&str>,
        options: &ReadOptions,
    ) -> Result<Option<usize>, Problem> {
        // The page's download keeps the user's earlier labels beside those given there.
        let is_ours = typed.is_none_or(|typed| names::same(&self.task.heads()[head], typed));
        let reviewed = chooser.reviewed(&Labels::column_names(&self.task)[head]);
        if is_ours && reviewed.is_some() {
            return Ok(reviewed);
        }
        let named = match typed {
            Some(typed) => chooser.label_typed(typed)?,
            None if self.has_one_column() => None,
            None => chooser.label_called(&self.task.heads()[head])?,
        };
        let may_be_usual =
            self.has_one_column() || (typed.is_none() && self.usual_head() == Some(head));
        match named {
            None if may_be_usual => chooser.usual_label(text, || self.parser(options)),
            named => Ok(named),
        }
    }

    fn mismatch(&self, flag: &'static str, given: usize) -> Problem {
        let wanted = match self.task.heads() {
            _ if self.finds_classes || self.task.is_classes() => "one column of classes".to_owned(),
            [_] => "one label".to_owned(),
            heads => format!("the labels {}", heads.join(",")),
        };
        Problem::LabelsDoNotMatch { flag, given, wanted }
    }
}
