//! Lays out the table of scores, or the bare verdicts that shared tasks ask for.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, StringArray};
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use bronca_input::Posts;
use bronca_task::{AGGRESSIVE, Scores, Task};

use crate::error::OutputError;
use crate::writer::TableWriter;

/// Dropped without [`finish`](Self::finish), it leaves no file and any earlier one untouched.
pub struct ScoreWriter {
    writer: TableWriter,
    /// Nothing for a file of verdicts.
    schema: Option<SchemaRef>,
}

impl ScoreWriter {
    /// The format follows the extension. `None` or `-` is CSV on standard output. Every batch
    /// must have the columns of `like`.
    pub fn create(out: Option<&Path>, like: &Posts, task: &Task) -> Result<Self, OutputError> {
        if let Some(path) = out.filter(|path| Self::writes_verdicts(path)) {
            return Ok(Self { writer: TableWriter::lines(path)?, schema: None });
        }
        let schema = score_schema(task, like.others.schema_ref());
        Ok(Self { writer: TableWriter::create(out, schema.clone())?, schema: Some(schema) })
    }

    /// Whether this file gets one verdict a line, and nothing else.
    pub fn writes_verdicts(out: &Path) -> bool {
        out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("txt"))
    }

    pub fn write(&mut self, posts: &Posts, scores: &Scores) -> Result<(), OutputError> {
        const FITS: &str = "every batch has the same columns";
        if scores.len() != posts.len() {
            return Err(OutputError::Lengths { posts: posts.len(), scores: scores.len() });
        }
        let Some(schema) = self.schema.clone() else {
            let table = RecordBatch::try_from_iter([("verdict", verdicts(scores))]);
            return self.writer.write(&table.expect(FITS));
        };
        let mut columns: Vec<ArrayRef> =
            vec![Arc::new(posts.ids.clone()), Arc::new(posts.texts.clone())];
        columns.extend_from_slice(scores.to_table().to_batch().columns());
        columns.extend_from_slice(posts.others.columns());
        self.writer.write(&RecordBatch::try_new(schema, columns).expect(FITS))
    }

    pub fn finish(self) -> Result<(), OutputError> {
        self.writer.finish()
    }
}

/// The class, or 0 or 1. Of several labels `aggressive` is the verdict, and failing that, all are.
fn verdicts(scores: &Scores) -> ArrayRef {
    let (task, heads) = (&scores.task, scores.task.heads());
    let shown = task.label_meaning(AGGRESSIVE).map_or(0..heads.len(), |head| head..head + 1);
    let line = |row: usize| {
        let holds = |head: &usize| scores.verdicts[(row, *head)];
        if task.is_classes() {
            return (0..heads.len())
                .find(holds)
                .map_or_else(String::new, |head| heads[head].clone());
        }
        Vec::from_iter(shown.clone().map(|head| if holds(&head) { "1" } else { "0" })).join("\t")
    };
    Arc::new(StringArray::from_iter_values((0..scores.len()).map(line)))
}

/// Ours first. An input column whose name is taken, in any case since SQL engines ignore it,
/// gets `input_` in front.
fn score_schema(task: &Task, others: &Schema) -> SchemaRef {
    let mut fields = ["id", "text"].map(|name| Field::new(name, DataType::Utf8, false)).to_vec();
    let scores = Scores::blank(task, 0).to_table().to_batch().schema();
    fields.extend(scores.fields().iter().map(|field| field.as_ref().clone().with_nullable(false)));
    let lower_name = |field: &Field| field.name().to_lowercase();
    let inputs: HashSet<String> = others.fields().iter().map(|field| lower_name(field)).collect();
    let mut taken: HashSet<String> = fields.iter().map(lower_name).collect();
    for field in others.fields() {
        let mut name = field.name().clone();
        let belongs_to_another =
            |name: &String| name != field.name() && inputs.contains(&name.to_lowercase());
        while belongs_to_another(&name) || !taken.insert(name.to_lowercase()) {
            name = format!("input_{name}");
        }
        fields.push(field.as_ref().clone().with_name(name));
    }
    Arc::new(Schema::new(fields))
}
