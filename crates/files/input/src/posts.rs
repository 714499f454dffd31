//! A batch of posts, whatever file they came from.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::builder::StringBuilder;
use arrow_array::cast::AsArray;
use arrow_array::{Array, BooleanArray, RecordBatch, RecordBatchOptions, StringArray};
use arrow_schema::{DataType, Field, Schema};
use arrow_select::filter::{filter, filter_record_batch};
use bronca_task::{Labels, Task};

use crate::columns::strings;
use crate::error::Problem;

/// Arrow's own mark for a column of strings that are JSON.
const JSON_MARK: (&str, &str) = ("ARROW:extension:name", "arrow.json");

/// Whether the column holds lists or objects of a JSON file, as their text.
pub fn holds_json(field: &Field) -> bool {
    field.extension_type_name() == Some(JSON_MARK.1)
}

pub(crate) fn json_field(name: &str) -> Field {
    let mark = [(JSON_MARK.0.to_owned(), JSON_MARK.1.to_owned())];
    Field::new(name, DataType::Utf8, true).with_metadata(HashMap::from(mark))
}

#[derive(Clone, Debug, PartialEq)]
pub struct Posts {
    /// Without nulls.
    pub ids: StringArray,
    /// Without nulls.
    pub texts: StringArray,
    pub labels: Labels,
    /// Every other column of the input, the label's too, as read.
    pub others: RecordBatch,
}

/// One column of a file, in each of its batches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PostColumn {
    Id,
    Text,
    Other(usize),
}

impl Posts {
    /// As text, without nulls.
    pub fn cells(&self, column: PostColumn) -> Result<StringArray, Problem> {
        match column {
            PostColumn::Id => Ok(self.ids.clone()),
            PostColumn::Text => Ok(self.texts.clone()),
            PostColumn::Other(index) => strings(self.others.column(index)),
        }
    }

    /// Unlabelled posts, numbered from 1.
    pub fn from_texts(texts: Vec<String>) -> Self {
        let rows = texts.len();
        let options = RecordBatchOptions::new().with_row_count(Some(rows));
        let others = RecordBatch::try_new_with_options(Arc::new(Schema::empty()), vec![], &options)
            .expect("a table without columns can have any length");
        let ids = numbers_as_ids(1..=rows as u64);
        Self {
            ids,
            texts: StringArray::from(texts),
            labels: Labels::unlabelled(&Task::default(), rows),
            others,
        }
    }

    pub fn len(&self) -> usize {
        self.texts.len()
    }

    pub fn is_empty(&self) -> bool {
        self.texts.is_empty()
    }

    /// Puts a column of JSON values, one for each post, before the other columns.
    pub fn with_json_column(self, name: &str, values: Vec<String>) -> Self {
        let field = json_field(name).with_nullable(false);
        let (schema, mut columns, _) = self.others.into_parts();
        let fields = [&[Arc::new(field)], &schema.fields()[..]].concat();
        columns.insert(0, Arc::new(StringArray::from(values)));
        let others = RecordBatch::try_new(Arc::new(Schema::new(fields)), columns);
        Self { others: others.expect("one value for each post"), ..self }
    }

    /// The posts whose flag is true.
    ///
    /// # Panics
    /// If `keep` does not have one flag for each post.
    pub fn filter(&self, keep: &[bool]) -> Self {
        const FITS: &str = "one flag for each post";
        assert_eq!(keep.len(), self.len(), "{FITS}");
        let mask = BooleanArray::from(keep.to_vec());
        let strings = |column| filter(column, &mask).expect(FITS).as_string::<i32>().clone();
        let rows = Vec::from_iter((0..keep.len()).filter(|&row| keep[row]));
        Self {
            ids: strings(&self.ids),
            texts: strings(&self.texts),
            labels: self.labels.select(&rows),
            others: filter_record_batch(&self.others, &mask).expect(FITS),
        }
    }
}

pub(crate) fn numbers_as_ids(numbers: impl Iterator<Item = u64>) -> StringArray {
    let rows = numbers.size_hint().0;
    let mut ids = StringBuilder::with_capacity(rows, rows * 8);
    let mut digits = itoa::Buffer::new();
    for number in numbers {
        ids.append_value(digits.format(number));
    }
    ids.finish()
}
