//! The page's files, through the same reader and writer as `bronca score`.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, StringArray, UInt8Array};
use axum::Json;
use axum::body::Body;
use axum::extract::Query;
use axum::http::{Uri, header};
use axum::response::{IntoResponse, Response};
use bronca_input::{Format, Labels, PostReader, Posts, Problem, ReadOptions, UnpackLimit};
use bronca_output::ScoreWriter;
use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;

use crate::refusal::Refusal;
use crate::service::Shared;

/// A file as it is sent, again without its gzip, and again its posts.
pub const FILE_BYTES: usize = 32 << 20;
const FILE_POSTS: usize = 100_000;
/// Room for such a file's posts as JSON.
const EXPORT_BYTES: usize = 3 * FILE_BYTES;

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

/// Columns, with an entry for each post.
#[derive(Default, Serialize)]
struct ScoredFile {
    notes: Vec<String>,
    id: Vec<String>,
    text: Vec<String>,
    label: Vec<Option<bool>>,
    probability: Vec<f64>,
}

pub async fn score(service: Shared, uri: Uri, body: Body) -> Result<Response, Refusal> {
    let Query(upload) = Query::<Upload>::try_from_uri(&uri).map_err(Refusal::invalid)?;
    let (name, options) = upload.into_options()?;
    let bytes = service.read_body(body, FILE_BYTES).await?;
    let mut file = in_private_folder(move |folder, is_awaited| {
        let path = folder.join(plain_name(&name));
        fs::write(&path, bytes).map_err(Refusal::internal)?;
        read(&path, &name, &options, is_awaited)
    })
    .await?;
    file.probability = service.score(&file.text).await?;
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
    is_awaited: IsAwaited,
) -> Result<ScoredFile, Refusal> {
    let as_named = |message: String| message.replace(&path.display().to_string(), name);
    let unreadable = |error: bronca_input::InputError| match error.problem {
        Problem::Overgrown(_) => {
            Refusal::too_large(as_named(format!("{error}: use `bronca score`")))
        }
        _ => Refusal::invalid(as_named(error.to_string())),
    };

    let mut reader = PostReader::open(path, options, Labels::IfPresent).map_err(unreadable)?;
    let (mut file, mut bytes, mut other_bytes) = (ScoredFile::default(), 0, 0);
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
        file.label.extend(labels);
    }
    if !reader.has_labels() {
        file.label.fill(None);
    }
    file.notes = [reader.describe()].into_iter().chain(reader.remarks()).map(as_named).collect();
    Ok(file)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Review {
    threshold: f64,
    posts: Vec<Reviewed>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Reviewed {
    id: String,
    text: String,
    probability: f64,
    label: bool,
    source: String,
}

pub async fn export(service: Shared, body: Body) -> Result<impl IntoResponse, Refusal> {
    let body = service.read_body(body, EXPORT_BYTES).await?;
    let table = in_private_folder(move |folder, _| {
        let review = serde_json::from_slice(&body).map_err(Refusal::invalid)?;
        write(&review, &folder.join("labelled.csv")).map_err(Refusal::internal)
    });
    Ok(([(header::CONTENT_TYPE, "text/csv; charset=utf-8")], table.await?))
}

fn write(Review { threshold, posts: rows }: &Review, path: &Path) -> anyhow::Result<Vec<u8>> {
    let strings =
        |cell: fn(&Reviewed) -> &str| StringArray::from_iter_values(rows.iter().map(cell));
    let labels = UInt8Array::from_iter_values(rows.iter().map(|row| u8::from(row.label)));
    let others: [(_, ArrayRef); 2] =
        [("label", Arc::new(labels)), ("source", Arc::new(strings(|row| &row.source)))];
    let posts = Posts {
        ids: strings(|row| &row.id),
        texts: strings(|row| &row.text),
        labels: rows.iter().map(|row| Some(row.label)).collect(),
        others: RecordBatch::try_from_iter(others)?,
    };
    let probabilities: Vec<f64> = rows.iter().map(|row| row.probability).collect();
    let aggressive: Vec<bool> = probabilities.iter().map(|p| p >= threshold).collect();

    let mut writer = ScoreWriter::create(Some(path), &posts)?;
    writer.write(&posts, &probabilities, &aggressive)?;
    writer.finish()?;
    Ok(fs::read(path)?)
}

/// False once the request has timed out, or its client has left.
type IsAwaited<'a> = &'a dyn Fn() -> bool;

/// Keeps long work off the threads that answer requests.
async fn blocking<T: Send + 'static>(
    work: impl FnOnce(IsAwaited) -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    let (reply, replied) = oneshot::channel();
    tokio::task::spawn_blocking(move || {
        let outcome = work(&|| !reply.is_closed());
        let _ = reply.send(outcome);
    });
    replied.await.map_err(|_| Refusal::internal("the file met a bug: see the server's log"))?
}

/// Runs blocking work in a folder that other users cannot read, and removes the folder.
async fn in_private_folder<T: Send + 'static>(
    work: impl FnOnce(&Path, IsAwaited) -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    blocking(|is_awaited| {
        let folder = tempfile::Builder::new().permissions(Permissions::from_mode(0o700)).tempdir();
        work(folder.map_err(Refusal::internal)?.path(), is_awaited)
    })
    .await
}
