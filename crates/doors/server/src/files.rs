//! The page's uploads, through the same reader as `bronca score`.

use std::fs;
use std::path::Path;

use axum::Json;
use axum::body::Body;
use axum::extract::Query;
use axum::http::Uri;
use axum::response::{IntoResponse, Response};
use bronca_input::{Format, PostReader, Posts, Problem, ReadOptions, UnpackLimit};
use bronca_task::{Labels, Task};
use clap::ValueEnum;
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

use crate::blocking::{IsAwaited, blocking, in_private_folder};
use crate::refusal::Refusal;
use crate::scored::ScoredPost;
use crate::service::Shared;

/// A file as it is sent, again without its gzip, and again its posts.
pub const FILE_BYTES: usize = 32 << 20;
const FILE_POSTS: usize = 100_000;

/// The reader's flags, but for those that name another file.
#[derive(Deserialize)]
struct Upload {
    name: String,
    text_column: Option<String>,
    label_column: Option<String>,
    id_column: Option<String>,
    positive: Option<String>,
    encoding: Option<String>,
    sheet: Option<String>,
    format: Option<String>,
    #[serde(default)]
    no_header: bool,
}

impl Upload {
    fn into_options(self) -> Result<(String, ReadOptions), Refusal> {
        let format = self.format.map(|name| Format::from_str(&name, true));
        let positive = self.positive.iter().flat_map(|labels| labels.split(','));
        let options = ReadOptions {
            text_column: self.text_column,
            label_column: self.label_column,
            id_column: self.id_column,
            positive: positive.map(str::to_owned).collect(),
            encoding: self.encoding,
            sheet: self.sheet,
            format: format.transpose().map_err(Refusal::invalid)?,
            no_header: self.no_header,
            unpack_limit: UnpackLimit(Some(FILE_BYTES as u64)),
            ..ReadOptions::default()
        };
        Ok((self.name, options))
    }
}

/// Goes out as columns, with an entry for each post.
#[derive(Default)]
struct ScoredFile {
    notes: Vec<String>,
    id: Vec<String>,
    text: Vec<String>,
    labels: Labels,
    scores: Vec<ScoredPost>,
}

impl Serialize for ScoredFile {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { labels, scores, .. } = self;
        let task = labels.task();
        let mut columns = serializer.serialize_map(None)?;
        for (name, cells) in [("notes", &self.notes), ("id", &self.id), ("text", &self.text)] {
            columns.serialize_entry(name, cells)?;
        }
        for (head, name) in Labels::column_names(task).iter().enumerate() {
            let rows = 0..labels.len();
            if task.is_classes() {
                let class = |row| labels.class(row).map(|class| &task.heads()[class]);
                columns.serialize_entry(name, &Vec::from_iter(rows.map(class)))?;
            } else {
                let holds = |row| labels.holds(row, head);
                columns.serialize_entry(name, &Vec::from_iter(rows.map(holds)))?;
            }
        }
        for (name, column) in task.score_columns() {
            let cells = scores.iter().map(|post| post.cell(column));
            columns.serialize_entry(&name, &Vec::from_iter(cells))?;
        }
        columns.end()
    }
}

pub async fn score(service: Shared, uri: Uri, body: Body) -> Result<Response, Refusal> {
    let Query(upload) = Query::<Upload>::try_from_uri(&uri).map_err(Refusal::invalid)?;
    let (name, options) = upload.into_options()?;
    let bytes = service.read_body(body, FILE_BYTES).await?;
    let task = service.model.task().clone();
    let mut file = in_private_folder(move |folder, is_awaited| {
        let path = folder.join(plain_name(&name));
        fs::write(&path, bytes).map_err(Refusal::internal)?;
        read(&path, &name, &options, &task, is_awaited)
    })
    .await?;
    file.scores = service.score(&file.text).await?;
    blocking(move |_| Ok(Json(file).into_response())).await
}

/// The reader goes by a name's extensions. Nothing else of it reaches the file system.
fn plain_name(name: &str) -> String {
    let is_plain = |character: &char| character.is_ascii_alphanumeric() || *character == '.';
    let ending: Vec<char> = name.chars().rev().take_while(is_plain).take(32).collect();
    "upload".chars().chain(ending.into_iter().rev()).collect()
}

fn read(
    path: &Path,
    name: &str,
    options: &ReadOptions,
    task: &Task,
    is_awaited: IsAwaited,
) -> Result<ScoredFile, Refusal> {
    let as_named = |message: String| message.replace(&path.display().to_string(), name);
    let unreadable = |error: bronca_input::InputError| match error.problem {
        Problem::Overgrown(_) => {
            Refusal::too_large(as_named(format!("{error}: use `bronca score`")))
        }
        _ => Refusal::invalid(as_named(error.to_string())),
    };

    let mut reader = PostReader::open_for(path, options, task).map_err(unreadable)?;
    let mut file = ScoredFile { labels: Labels::new(task), ..ScoredFile::default() };
    let (mut bytes, mut other_bytes) = (0, 0);
    for posts in reader.by_ref().take_while(|_| is_awaited()) {
        let Posts { ids, texts, labels, others } = posts.map_err(unreadable)?;
        bytes += ids.iter().chain(&texts).flatten().map(str::len).sum::<usize>();
        // A dictionary can repeat one long cell in every row.
        other_bytes += others.get_array_memory_size() as u64;
        if bytes > FILE_BYTES
            || other_bytes > options.unpack_limit.table_bytes()
            || file.text.len() + labels.len() > FILE_POSTS
        {
            return Err(Refusal::too_large(format!(
                "{name} has over {FILE_POSTS} posts or {} MiB of text: use `bronca score`",
                FILE_BYTES >> 20
            )));
        }
        file.id.extend(ids.iter().flatten().map(str::to_owned));
        file.text.extend(texts.iter().flatten().map(str::to_owned));
        file.labels.append(&labels);
    }
    if !reader.has_labels() {
        file.labels = Labels::unlabelled(task, file.text.len());
    }
    file.notes = [reader.describe()].into_iter().chain(reader.remarks()).map(as_named).collect();
    Ok(file)
}
