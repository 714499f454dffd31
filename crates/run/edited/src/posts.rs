//! The columns that every table of posts has.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::sync::Arc;

use arrow_array::{RecordBatch, StringArray};
use bronca_artifact::{
    Artifact, ArtifactError, CORPUS, Cells, Given, Origin, OwnColumns, Roles, Split,
};
use bronca_table::{Table, TableError};
use bronca_task::{Labels, Observer, Task};
use bronca_text::Document;

use crate::with_rows;

const LABEL: &str = "label";
const COMMON: [&str; 4] = ["id", "text", "group", "split"];

pub fn corpus(path: &Path, observer: &dyn Observer) -> Result<Artifact, ArtifactError> {
    let edited = match Given::open(path, CORPUS)? {
        Given::Artifact(artifact) => return Ok(*artifact),
        Given::Edited(edited) => edited,
    };
    let Posts { table, origin } =
        edited.check(|rows| Posts::read(rows, CORPUS, &Document::COLUMNS, observer))?;
    let table = edited.check(|rows| OwnColumns::default().add_to(table, rows))?;
    Artifact::of_edited(path, CORPUS, &origin, &table)
}

/// An edited table's posts, with the columns and the origin that ingest would give them.
pub struct Posts {
    pub table: Table,
    pub origin: Origin,
}

impl Posts {
    /// `known` are the further columns that a table of this kind has.
    pub fn read(
        rows: &RecordBatch,
        kind: &str,
        known: &[&str],
        observer: &dyn Observer,
    ) -> Result<Self, TableError> {
        let texts = Cells::of(rows, "text")?.texts()?;
        if rows.num_rows() == 0 {
            return Err(TableError::Invalid("it has no rows".to_owned()));
        }
        let (task, label_columns) = task_of(rows)?;
        let roles = roles(rows, labels(&task, &label_columns)?, &texts)?;
        let table = Table::new().with_array("id", Arc::new(ids(rows)?));
        let table =
            roles.add_columns(table.with_array("text", Arc::new(texts)), 0..rows.num_rows());

        let label_names = Vec::from_iter(label_columns.iter().map(|cells| cells.name));
        note_unread(rows, &[&COMMON, known, &label_names].concat(), observer);
        let unlabelled = roles.unlabelled().count();
        let mut origin = Origin { task, unlabelled, ..Origin::new("edit") };
        origin.edits.tables.insert(kind.to_owned());
        Ok(Self { origin: with_rows(origin, &roles, &table.column("id")?), table })
    }
}

fn ids(rows: &RecordBatch) -> Result<StringArray, TableError> {
    let numbered = || StringArray::from_iter_values((1..=rows.num_rows()).map(|it| it.to_string()));
    Cells::find(rows, "id").map_or_else(|| Ok(numbered()), Cells::texts)
}

/// The task that ingest writes such columns for, and those columns in the order of its heads.
fn task_of(rows: &RecordBatch) -> Result<(Task, Vec<Cells<'_>>), TableError> {
    let invalid = |error| TableError::Invalid(format!("its labels will not do: {error}"));
    let ready = Labels::column_names(&Task::ready());
    if let Some(columns) = ready.iter().map(|name| Cells::find(rows, name)).collect() {
        return Ok((Task::ready(), columns));
    }
    let named = Cells::all(rows).filter_map(|it| Some((it.name.strip_prefix("label_")?, it)));
    let (names, columns): (Vec<_>, Vec<_>) = named.unzip();
    if Cells::find(rows, LABEL).is_none() && !names.is_empty() {
        return Ok((Task::labels(names).map_err(invalid)?, columns));
    }
    let column = Cells::of(rows, LABEL)?;
    if !column.is_text() {
        return Ok((Task::default(), vec![column]));
    }
    let classes = column.optional_texts()?;
    let task = Task::classes(BTreeSet::from_iter(classes.iter().flatten())).map_err(invalid)?;
    Ok((task, vec![column]))
}

fn labels(task: &Task, columns: &[Cells]) -> Result<Labels, TableError> {
    let mut table = Table::new();
    for (name, cells) in Labels::column_names(task).iter().zip(columns) {
        table = match task.is_classes() {
            true => table.with_array(name, Arc::new(cells.optional_texts()?)),
            false => table.with_column(name, shares(*cells)?),
        };
    }
    Labels::from_columns(task, &table)
}

fn shares(cells: Cells) -> Result<Vec<Option<f32>>, TableError> {
    let share = |(row, number): (usize, Option<f64>)| match number {
        Some(number) if !(0.0..=1.0).contains(&number) => {
            Err(cells.fault(row, format!("is {number}: give 0 to 1, or the names of classes")))
        }
        _ => Ok(number.map(|number| number as f32)),
    };
    cells.optional_numbers()?.into_iter().enumerate().map(share).collect()
}

fn roles(rows: &RecordBatch, labels: Labels, texts: &StringArray) -> Result<Roles, TableError> {
    let duplicates = bronca_split::groups(&Vec::from_iter(texts.iter().flatten()));
    let groups = Cells::find(rows, "group").map(Cells::whole_numbers).transpose()?;
    let groups = groups.unwrap_or_else(|| duplicates.clone());
    let mut splits = match Cells::find(rows, "split") {
        Some(cells) => splits(cells)?,
        None => vec![Split::Train; rows.num_rows()],
    };
    // An edit may have put a post on both sides.
    exclude_beside_test_rows(&mut splits, &groups);
    exclude_beside_test_rows(&mut splits, &duplicates);
    Ok(Roles { labels, groups, splits })
}

fn splits(cells: Cells) -> Result<Vec<Split>, TableError> {
    let split = |(row, name): (usize, &str)| {
        let unknown = |_| cells.fault(row, format!("is `{name}`: give train, test or excluded"));
        Split::named(name).map_err(unknown)
    };
    cells.texts()?.iter().flatten().enumerate().map(split).collect()
}

fn exclude_beside_test_rows(splits: &mut [Split], groups: &[u32]) {
    let tested = splits.iter().zip(groups).filter(|(split, _)| **split == Split::Test);
    let tested: HashSet<u32> = tested.map(|(_, &group)| group).collect();
    for (split, group) in splits.iter_mut().zip(groups) {
        if *split == Split::Train && tested.contains(group) {
            *split = Split::Excluded;
        }
    }
}

fn note_unread(rows: &RecordBatch, read: &[&str], observer: &dyn Observer) {
    let is_pandas_index = |name: &str| name.starts_with("__index_level_");
    let is_unread =
        |name: &&str| !(read.contains(name) || OwnColumns::keeps(name) || is_pandas_index(name));
    let unread = Vec::from_iter(Cells::all(rows).map(|cells| cells.name).filter(is_unread));
    if let Some(first) = unread.first() {
        let names = unread.join(", ");
        observer.note(&format!(
            "leaving out the columns {names}: to learn from one, name it as in feature_{first}"
        ));
    }
}
