//! Reads an upload with the reader of `bronca score`.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, RecordBatch, StringArray};
use arrow_schema::ArrowError;
use arrow_select::concat::{concat, concat_batches};
use axum::extract::Query;
use axum::http::Uri;
use bronca_input::{PostColumn, PostReader, Posts, ReadOptions, UnpackLimit};
use bronca_task::{Labels, Task};
use clap::ValueEnum;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::problems;
use crate::blocking::IsAwaited;
use crate::refusal::Refusal;

/// A file as it is sent, again once unpacked, and again its posts. A download of [`FILE_POSTS`]
/// tweets takes some 40 MB as CSV, and must open again.
pub const FILE_BYTES: usize = 64 << 20;
const FILE_POSTS: usize = 100_000;
/// The column in which the reader names each row's file within a zip.
const MEMBER_COLUMN: &str = "file";

/// The reader's flags, but for those that name another file.
#[derive(Deserialize)]
struct Flags {
    name: String,
    text_column: Option<String>,
    label_column: Option<String>,
    id_column: Option<String>,
    author_column: Option<String>,
    time_column: Option<String>,
    date_order: Option<String>,
    positive: Option<String>,
    encoding: Option<String>,
    sheet: Option<String>,
    format: Option<String>,
    #[serde(default)]
    no_header: bool,
    #[serde(default)]
    skip_bad_rows: bool,
}

pub fn query<T: DeserializeOwned>(uri: &Uri) -> Result<T, Refusal> {
    Ok(Query::try_from_uri(uri).map_err(Refusal::invalid)?.0)
}

fn choice<T: ValueEnum>(name: Option<String>) -> Result<Option<T>, Refusal> {
    name.map(|name| T::from_str(&name, true)).transpose().map_err(Refusal::invalid)
}

/// A file's name and how to read it.
pub struct Upload {
    pub name: String,
    pub options: ReadOptions,
}

/// A whole file, and the reader that knows its columns.
pub struct ReadFile {
    pub posts: Posts,
    pub reader: PostReader,
}

impl Upload {
    pub fn named_in(uri: &Uri) -> Result<Self, Refusal> {
        let flags: Flags = query(uri)?;
        let positive = flags.positive.iter().flat_map(|labels| labels.split(','));
        let options = ReadOptions {
            text_column: flags.text_column,
            label_column: flags.label_column,
            id_column: flags.id_column,
            author_column: flags.author_column,
            time_column: flags.time_column,
            date_order: choice(flags.date_order)?,
            positive: positive.map(str::to_owned).collect(),
            encoding: flags.encoding,
            sheet: flags.sheet,
            format: choice(flags.format)?,
            no_header: flags.no_header,
            skip_bad_rows: flags.skip_bad_rows,
            unpack_limit: UnpackLimit(Some(FILE_BYTES as u64)),
            ..ReadOptions::default()
        };
        Ok(Self { name: flags.name, options })
    }

    /// Puts the user's name for the file in the place of ours.
    pub fn in_own_name(&self, message: &str, read_as: &str) -> String {
        message.replace(read_as, &self.name)
    }

    pub fn read(
        &self,
        bytes: &[u8],
        task: &Task,
        folder: &Path,
        is_awaited: IsAwaited,
    ) -> Result<ReadFile, Refusal> {
        let path = folder.join(plain_name(&self.name));
        fs::write(&path, bytes).map_err(Refusal::internal)?;
        let read_as = path.display().to_string();
        let own_name = |text: &str| self.in_own_name(text, &read_as);
        let unreadable = |error| problems::refusal(&error, own_name);

        let mut reader = PostReader::open_for(&path, &self.options, task).map_err(unreadable)?;
        let mut batches = vec![reader.empty_batch()];
        let (mut rows, mut text_bytes, mut other_bytes) = (0, 0, 0);
        for posts in reader.by_ref().take_while(|_| is_awaited()) {
            let posts = posts.map_err(unreadable)?;
            rows += posts.len();
            text_bytes +=
                posts.ids.iter().chain(&posts.texts).flatten().map(str::len).sum::<usize>();
            // A dictionary can repeat one long cell in every row.
            other_bytes += posts.others.get_array_memory_size() as u64;
            let has_wide_columns = other_bytes > self.options.unpack_limit.table_bytes();
            if rows > FILE_POSTS || text_bytes > FILE_BYTES || has_wide_columns {
                let (name, limit) = (&self.name, FILE_BYTES >> 20);
                let message = format!("{name} has over {FILE_POSTS} posts or {limit} MiB of text");
                return Err(problems::large_file(&message));
            }
            batches.push(posts);
        }
        let mut posts = joined(&batches).map_err(Refusal::internal)?;
        if !reader.has_labels() {
            posts.labels = Labels::unlabelled(task, rows);
        }
        posts.others = with_members_named(posts.others, own_name).map_err(Refusal::internal)?;
        Ok(ReadFile { posts, reader })
    }
}

fn with_members_named(
    table: RecordBatch,
    own_name: impl Fn(&str) -> String,
) -> Result<RecordBatch, ArrowError> {
    let Ok(place) = table.schema_ref().index_of(MEMBER_COLUMN) else { return Ok(table) };
    let (schema, mut columns, _) = table.into_parts();
    if let Some(members) = columns[place].as_string_opt::<i32>() {
        columns[place] =
            Arc::new(StringArray::from_iter(members.iter().map(|it| it.map(&own_name))));
    }
    RecordBatch::try_new(schema, columns)
}

/// The reader goes by a name's extensions. Nothing else of it reaches the file system.
fn plain_name(name: &str) -> String {
    let is_plain = |character: &char| character.is_ascii_alphanumeric() || *character == '.';
    let ending: Vec<char> = name.chars().rev().take_while(is_plain).take(32).collect();
    "upload".chars().chain(ending.into_iter().rev()).collect()
}

fn joined(batches: &[Posts]) -> Result<Posts, ArrowError> {
    let strings = |column: fn(&Posts) -> &dyn Array| -> Result<StringArray, ArrowError> {
        Ok(concat(&Vec::from_iter(batches.iter().map(column)))?.as_string().clone())
    };
    let mut labels = Labels::new(batches[0].labels.task());
    batches.iter().for_each(|posts| labels.append(&posts.labels));
    let others = batches.iter().map(|posts| &posts.others);
    Ok(Posts {
        ids: strings(|posts| &posts.ids)?,
        texts: strings(|posts| &posts.texts)?,
        labels,
        others: concat_batches(batches[0].others.schema_ref(), others)?,
    })
}

impl ReadFile {
    pub fn cells(&self, column: PostColumn) -> Result<StringArray, Refusal> {
        self.posts.cells(column).map_err(Refusal::invalid)
    }

    /// One of the columns besides the id and the text, if its values can be shown as text.
    pub fn other_called(&self, name: &str) -> Option<StringArray> {
        let place = self.posts.others.schema_ref().index_of(name).ok()?;
        self.cells(PostColumn::Other(place)).ok()
    }

    pub fn name_of(&self, column: PostColumn) -> Option<String> {
        self.reader.columns().into_iter().find(|(_, known)| *known == column).map(|(name, _)| name)
    }

    pub fn texts(&self) -> Vec<&str> {
        self.posts.texts.iter().flatten().collect()
    }
}
