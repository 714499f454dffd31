//! A file's posts, scored, with what the page shows about each.

use std::collections::BTreeMap;

use arrow_array::StringArray;
use axum::Json;
use axum::body::Body;
use axum::http::Uri;
use axum::response::{IntoResponse, Response};
use bronca_detect::Sample;
use bronca_findings::SAMPLE_COLUMN;
use bronca_input::{Note, PostColumn, TimeColumn, Times};
use bronca_task::{Labels, Task};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::judgement::{Source, source_column};
use super::problems;
use super::upload::{FILE_BYTES, ReadFile, Upload};
use crate::blocking::{blocking, in_private_folder};
use crate::refusal::Refusal;
use crate::scored::ScoredPost;
use crate::service::Shared;

/// How the cells of [`SAMPLE_COLUMN`] start in a random sample.
const RANDOM: &str = "random-";

#[derive(Serialize)]
struct ScoredFile<'a> {
    notes: Vec<String>,
    id: Vec<&'a str>,
    text: Vec<&'a str>,
    #[serde(flatten)]
    labels: LabelColumns<'a>,
    #[serde(flatten)]
    scores: ScoreColumns<'a>,
    about: About,
}

#[derive(Serialize)]
struct About {
    /// Of the file's bytes. The browser keeps corrections under it.
    fingerprint: String,
    columns: Vec<String>,
    /// The columns that were used, by the option that would choose others.
    chosen: BTreeMap<&'static str, Vec<String>>,
    remarks: Vec<Value>,
    author: Option<Vec<String>>,
    time: Option<Vec<String>>,
    /// For each column of labels in an earlier download, which of them a person gave.
    by_person: BTreeMap<String, Vec<bool>>,
    is_sample: bool,
}

pub async fn score(service: Shared, uri: Uri, body: Body) -> Result<Response, Refusal> {
    let upload = Upload::named_in(&uri)?;
    let bytes = service.read_body(body, FILE_BYTES).await?;
    let task = service.model.task().clone();
    let (posts, notes, about) = in_private_folder(move |folder, is_awaited| {
        let file = upload.read(&bytes, &task, folder, is_awaited)?;
        let notes = [file.reader.describe()].into_iter().chain(file.reader.remarks());
        let notes = Vec::from_iter(notes.map(|note| upload.in_own_name(&note, file.reader.name())));
        let about = About::of(&file, &upload, &bytes)?;
        Ok((file.posts, notes, about))
    })
    .await?;
    let scores = service.score(&Vec::from_iter(posts.texts.iter().flatten())).await?;
    blocking(move |_| {
        let file = ScoredFile {
            notes,
            id: posts.ids.iter().flatten().collect(),
            text: posts.texts.iter().flatten().collect(),
            labels: LabelColumns(&posts.labels),
            scores: ScoreColumns(posts.labels.task(), &scores),
            about,
        };
        Ok(Json(file).into_response())
    })
    .await
}

impl About {
    fn of(file: &ReadFile, upload: &Upload, bytes: &[u8]) -> Result<Self, Refusal> {
        let reader = &file.reader;
        let owned = |cells: StringArray| Vec::from_iter(cells.iter().flatten().map(str::to_owned));
        let author = reader.author().map(|column| file.cells(column).map(owned)).transpose()?;
        let mut time = reader.time().map(|column| file.cells(column).map(owned)).transpose()?;
        let mut notes = reader.notes();
        notes.extend(time.iter_mut().flat_map(|cells| make_legible(cells, upload)));

        let own_name = |text: &str| upload.in_own_name(text, reader.name());
        let remarks = notes.iter().filter_map(|note| problems::remark(note, &own_name));
        let samples = file.other_called(SAMPLE_COLUMN);
        let is_random = |cell: &str| cell.starts_with(RANDOM);
        Ok(Self {
            fingerprint: bronca_artifact::checksum(bytes),
            columns: reader.columns().into_iter().map(|(name, _)| name).collect(),
            chosen: chosen(file),
            remarks: remarks.chain(foreign_language(file)).collect(),
            author,
            time,
            by_person: by_person(file),
            is_sample: samples.is_some_and(|cells| cells.iter().flatten().any(is_random)),
        })
    }
}

fn chosen(file: &ReadFile) -> BTreeMap<&'static str, Vec<String>> {
    let name = |column: Option<_>| Vec::from_iter(column.and_then(|it| file.name_of(it)));
    let mut chosen = BTreeMap::from([
        ("text_column", name(Some(PostColumn::Text))),
        ("id_column", name(Some(PostColumn::Id))),
        ("author_column", name(file.reader.author())),
        ("time_column", name(file.reader.time())),
        ("label_column", file.reader.label_names()),
    ]);
    chosen.retain(|_, names| !names.is_empty());
    chosen
}

fn foreign_language(file: &ReadFile) -> Option<Value> {
    let mut sample = Sample::default();
    sample.extend(file.posts.texts.iter().flatten());
    let foreign = sample.foreign_to(file.posts.labels.task())?;
    Some(json!({"kind": "language", "code": foreign.language.code()}))
}

/// Writes every time in one way. A cell that is no time stays as it was.
fn make_legible(cells: &mut [String], upload: &Upload) -> Vec<Note> {
    let mut column = TimeColumn::new(upload.options.date_order);
    column.extend(cells.iter().map(String::as_str));
    let Times { moments, zoned, notes, .. } = column.finish();
    for ((cell, moment), is_zoned) in cells.iter_mut().zip(moments).zip(zoned) {
        if let Some(moment) = moment {
            let zone = if is_zoned { " UTC" } else { "" };
            *cell = format!("{}{zone}", moment.format("%F %R"));
        }
    }
    notes
}

fn by_person(file: &ReadFile) -> BTreeMap<String, Vec<bool>> {
    // The reader takes a label of the model's only if someone has changed it since.
    let is_persons = |source: &Source| matches!(source, Source::Person | Source::Model);
    let given = |labels: String| {
        let sources = Source::all_in(&file.other_called(&source_column(&labels))?)?;
        Some((labels, sources.iter().map(is_persons).collect()))
    };
    file.reader.label_names().into_iter().filter_map(given).collect()
}

struct LabelColumns<'a>(&'a Labels);

impl Serialize for LabelColumns<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (labels, task) = (self.0, self.0.task());
        let mut columns = serializer.serialize_map(None)?;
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
        columns.end()
    }
}

/// A list for each of the task's columns of scores.
pub struct ScoreColumns<'a>(pub &'a Task, pub &'a [ScoredPost]);

impl Serialize for ScoreColumns<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let cells = |column| Vec::from_iter(self.1.iter().map(|post| post.cell(column)));
        let columns = self.0.score_columns().into_iter();
        serializer.collect_map(columns.map(|(name, column)| (name, cells(column))))
    }
}
