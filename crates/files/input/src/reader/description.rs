//! What a reader tells of its file: the columns that it chose, and what it noticed on the way.

use super::PostReader;
use crate::columns::Chooser;
use crate::error::InputError;
use crate::label_column::LabelColumn;
use crate::notes::Note;
use crate::posts::{PostColumn, Posts};
use crate::skipped::SkippedRows;

impl PostReader {
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The file that the last batch came from.
    pub fn current_file(&self) -> String {
        self.source.current_file().unwrap_or_else(|| self.name.clone())
    }

    /// One line: the file, its format and the columns that were picked.
    pub fn describe(&self) -> String {
        let column = |index: usize| format!("{:?}", self.shape.schema_ref().field(index).name());
        let ids = self.id.map_or("row numbers".to_owned(), column);
        let labels = match &Vec::from_iter(self.labels.iter().map(LabelColumn::describe))[..] {
            [] => "no labels".to_owned(),
            names => format!("labels from {}", names.join(", ")),
        };
        let (name, format, text) = (&self.name, self.source.describe(), column(self.text));
        format!("{name}: {format}; text from {text}, ids from {ids}, {labels}")
    }

    /// What the user should be told once all is read: lines passed over, empty posts, labels left
    /// unused and where skipped rows went.
    pub fn notes(&self) -> Vec<Note> {
        let mut notes = self.source.notes();
        notes.extend(self.blank_posts.map(|(count, first)| Note::EmptyPosts { count, first }));
        notes.extend(self.notes.clone());
        notes.extend(self.labels.iter().flat_map(LabelColumn::notes));
        notes.extend(self.skipped.as_ref().and_then(SkippedRows::note));
        notes
    }

    /// The notes in English, each after the file's name.
    pub fn remarks(&self) -> Vec<String> {
        let worded = |note: &Note| match note {
            Note::InFile { .. } => note.to_string(),
            _ => format!("{}: {note}", self.name),
        };
        self.notes().iter().map(worded).collect()
    }

    pub fn author(&self) -> Option<PostColumn> {
        self.author.map(|index| self.post_column(index))
    }

    /// A [`TimeColumn`](crate::TimeColumn) reads its cells.
    pub fn time(&self) -> Option<PostColumn> {
        self.time.map(|index| self.post_column(index))
    }

    /// Every column of the file, in its order.
    pub fn columns(&self) -> Vec<(String, PostColumn)> {
        let fields = self.shape.schema_ref().fields().iter().enumerate();
        fields.map(|(index, field)| (field.name().clone(), self.post_column(index))).collect()
    }

    fn post_column(&self, index: usize) -> PostColumn {
        match self.other_columns().iter().position(|other| *other == index) {
            Some(other) => PostColumn::Other(other),
            None if index == self.text => PostColumn::Text,
            None => PostColumn::Id,
        }
    }

    /// Under [`LabelNeed::IfPresent`] this turns false if a later label is unclear, and the labels
    /// already given should then be disregarded: ask again after the last batch.
    pub fn has_labels(&self) -> bool {
        !self.labels.is_empty()
    }

    /// The names of the columns, or of the file without its folder, that the labels come from.
    pub fn label_names(&self) -> Vec<String> {
        self.labels.iter().map(LabelColumn::short_name).collect()
    }

    /// False if the ids are the rows' numbers.
    pub fn has_ids(&self) -> bool {
        self.id.is_some()
    }

    /// The first of these comma-separated names that the file has, as a column of its batches.
    pub fn column(
        &self,
        typed: &str,
        flag: &'static str,
    ) -> Result<Option<PostColumn>, InputError> {
        let found = Chooser::new(&self.shape, &self.options).first_named(typed, flag);
        let found = found.map_err(|problem| InputError::new(&self.name, problem))?;
        Ok(found.map(|index| self.post_column(index)))
    }

    /// The error for a flag that names a column which the file lacks.
    pub fn no_column(&self, typed: &str, flag: &'static str) -> InputError {
        InputError::new(&self.name, Chooser::new(&self.shape, &self.options).absent(typed, flag))
    }

    /// No posts, with the columns of every batch.
    pub fn empty_batch(&self) -> Posts {
        self.empty.clone()
    }
}
