//! Several files that make one corpus, each read by its own columns.

use std::cmp::Reverse;
use std::collections::HashMap;

use bronca_task::{Labels, Task};

use crate::error::{InputError, Problem};
use crate::label_column::LabelColumn;
use crate::labels::{Meaning, class_key, most_slips, require_positives};
use crate::names;
use crate::options::{LabelNeed, ReadOptions};
use crate::reader::{OpenTable, PostReader};
use crate::request::{LabelRequest, task_named};

/// A reader for each table. The first table's options name the labels. With `classes`, the posts
/// come unlabelled, and [`classes_found`] has their labels once all are read.
pub fn read_together(
    tables: Vec<(OpenTable, LabelNeed)>,
    classes: bool,
) -> Result<Vec<PostReader>, InputError> {
    let Some((first, _)) = tables.first() else { return Ok(Vec::new()) };
    let all = Vec::from_iter(tables.iter().map(|(table, _)| table));
    let task = match classes {
        true => Ok(Task::default()),
        false => {
            task_named(&first.options, |name| all.iter().any(|table| table.chooser().has(name)))
        }
    };
    let task = task.map_err(|problem| InputError::new(&first.name, problem))?;
    if all.len() > 1 {
        require_names(&all, "--text-column", |options| options.text_column.as_deref())?;
        require_names(&all, "--id-column", |options| options.id_column.as_deref())?;
        require_names(&all, "--label-column", |options| options.label_column.as_deref())?;
    }
    let reader = |(table, need): (OpenTable, _)| {
        table.into_reader(LabelRequest { task: task.clone(), need, finds_classes: classes })
    };
    tables.into_iter().map(reader).collect()
}

/// A file may lack a column that a flag names, so a misspelt name shows only in that all do.
fn require_names(
    tables: &[&OpenTable],
    flag: &'static str,
    given: fn(&ReadOptions) -> Option<&str>,
) -> Result<(), InputError> {
    for table in tables {
        let Some(typed) = given(&table.options) else { continue };
        let alike = tables.iter().filter(|other| given(&other.options) == Some(typed));
        let is_found = |name: &str| alike.clone().any(|other| other.chooser().has(name));
        let absent = names::alternatives(typed).skip(1).find(|name| !is_found(name));
        if let Some(name) = absent.filter(|_| !is_found(typed)) {
            let reason = format!("no column is called {name:?}, here or in the other files");
            return Err(InputError::new(&table.name, table.chooser().choose_any(&reason, flag)));
        }
    }
    Ok(())
}

/// Call this once all are read: the values of `--positive` need to occur in only one of them.
pub fn check_positives(readers: &[PostReader]) -> Result<(), InputError> {
    for given in readers.chunk_by(|one, next| one.options.positive == next.options.positive) {
        let columns = Vec::from_iter(given.iter().flat_map(columns_of));
        if columns.is_empty() && !given[0].options.positive.is_empty() {
            return Err(InputError::new(&given[0].name, Problem::NoLabels));
        }
        let parsers = Vec::from_iter(columns.iter().map(|(_, column)| &column.parser));
        require_positives(&parsers).map_err(|(blamed, problem)| {
            let (reader, column) = columns[blamed];
            InputError::new(&reader.name, column.blame(problem))
        })?;
    }
    Ok(())
}

fn columns_of(reader: &PostReader) -> impl Iterator<Item = (&PostReader, &LabelColumn)> {
    reader.labels.iter().map(move |column| (reader, column))
}

/// The class of every row that these have read. Each class goes by its commonest spelling.
pub fn classes_found(readers: &[PostReader]) -> Result<Labels, InputError> {
    let mut spellings: HashMap<String, HashMap<&str, u64>> = HashMap::new();
    for (_, column) in readers.iter().flat_map(columns_of) {
        for key in column.parser.class_keys() {
            spellings.entry(key.clone()).or_default().entry(key).or_default();
        }
        let classes = column.parser.values().filter(|value| matches!(value.1, Meaning::Class(_)));
        for (value, _, rows) in classes {
            *spellings.entry(class_key(value)).or_default().entry(value.trim()).or_default() +=
                rows;
        }
    }
    let commonest = |rows: &HashMap<&str, u64>| {
        rows.iter()
            .max_by_key(|&(name, rows)| (rows, Reverse(name)))
            .map(|(name, _)| name.to_string())
    };
    let mut names = Vec::from_iter(spellings.values().filter_map(commonest));
    names.sort();
    let keys = Vec::from_iter(names.iter().map(|name| class_key(name)));
    let task = Task::classes(names);
    let task = task.map_err(|error| InputError::new(&readers[0].name, Problem::Task(error)))?;

    let mut labels = Labels::new(&task);
    for reader in readers {
        let own_keys = reader.labels.iter().flat_map(|column| column.parser.class_keys());
        let heads = Vec::from_iter(own_keys.map(|own| keys.iter().position(|key| key == own)));
        for class in &reader.classes {
            labels.push_class(class.and_then(|class| heads[usize::from(class)]));
        }
    }
    stray_class(&labels)
        .map_or(Ok(labels), |problem| Err(InputError::new(&readers[0].name, problem)))
}

/// A slip in a column of two labels must not become a third class.
fn stray_class(labels: &Labels) -> Option<Problem> {
    const ROWS_PER_SLIP: u64 = 20;
    let rows = labels.counts(0..labels.len()).into_iter().map(|[_, rows]| u64::from(rows));
    let mut classes = Vec::from_iter(rows.zip(labels.task().heads()));
    classes.sort_by_key(|&(rows, _)| Reverse(rows));
    let [(first, _), (second, _), (rows, class), ..] = classes[..] else { return None };
    let most = most_slips(first + second);
    let is_slip = rows <= most && first + second >= ROWS_PER_SLIP * rows;
    is_slip.then(|| Problem::StrayClass { class: class.clone(), rows, minimum: most + 1 })
}
