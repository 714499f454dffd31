//! The page's download: scores as `bronca score` writes them, each label and who gave it, and then
//! the file's own columns.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use arrow_array::{RecordBatch, StringArray};
use arrow_schema::{ArrowError, Schema};
use axum::body::Body;
use axum::http::{Uri, header};
use axum::response::IntoResponse;
use bronca_input::Posts;
use bronca_output::{OutputError, ScoreWriter};
use bronca_table::Table;
use bronca_task::{Labels, Scores};
use serde::Deserialize;

use super::judgement::{Review, Source, source_column, with_review};
use super::problems;
use super::upload::{ReadFile, query};
use crate::refusal::Refusal;
use crate::service::Shared;

/// A spreadsheet may have rounded the probabilities that it saved by this much.
const ROUNDING: f64 = 1e-9;

#[derive(Deserialize)]
struct Wanted {
    #[serde(rename = "as", default)]
    kind: TableKind,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum TableKind {
    #[default]
    Csv,
    Xlsx,
}

pub async fn export(service: Shared, uri: Uri, body: Body) -> Result<impl IntoResponse, Refusal> {
    let (name, media_type) = match query::<Wanted>(&uri)?.kind {
        TableKind::Csv => ("labelled.csv", "text/csv; charset=utf-8"),
        TableKind::Xlsx => {
            ("labelled.xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")
        }
    };
    let table = with_review(&service, &uri, body, move |review, folder, _| {
        write_table(&review, &folder.join(name))?;
        fs::read(folder.join(name)).map_err(Refusal::internal)
    });
    Ok(([(header::CONTENT_TYPE, media_type)], table.await?))
}

/// The format follows the path's extension.
pub fn write_table(Review { file, judgement, .. }: &Review, path: &Path) -> Result<(), Refusal> {
    let task = file.posts.labels.task();
    let (scores, labels) = (judgement.scores(task), judgement.labels(task, |_| true));
    let mut ours = labels.add_columns(Table::new(), 0..labels.len());
    for (name, sources) in Labels::column_names(task).iter().zip(&judgement.sources) {
        ours = ours.with_texts(&source_column(name), sources.iter().map(|source| source.name()));
    }
    let others = side_by_side(&ours.to_batch(), &file.posts.others, &superseded(file, &scores));
    let posts = Posts { others: others.map_err(Refusal::internal)?, ..file.posts.clone() };

    let write = || {
        let mut writer = ScoreWriter::create(Some(path), &posts, task)?;
        writer.write(&posts, &scores)?;
        writer.finish()
    };
    write().map_err(|error| match error {
        OutputError::DoesNotFit { reason, .. } => problems::of_kind("notForExcel", reason),
        error => Refusal::internal(error),
    })
}

/// The file's columns that ours only bring up to date. Kept, they would pile up at each download.
fn superseded(file: &ReadFile, scores: &Scores) -> Vec<String> {
    let (task, mut names) = (&scores.task, Vec::new());
    let mut is_download = false;
    for labels in Labels::column_names(task) {
        let Some(cells) = file.other_called(&labels) else { continue };
        let sources = source_column(&labels);
        let has_sources =
            file.other_called(&sources).is_some_and(|it| Source::all_in(&it).is_some());
        let is_blank = cells.iter().flatten().all(|cell| cell.trim().is_empty());
        if is_blank || (has_sources && file.reader.label_names().contains(&labels)) {
            is_download |= has_sources;
            names.extend(has_sources.then_some(sources).into_iter().chain([labels]));
        }
    }
    let has_same_scores = |cells: StringArray| {
        let is_same = |(cell, ours): (&str, &f64)| {
            cell.parse::<f64>().is_ok_and(|theirs| (theirs - ours).abs() <= ROUNDING)
        };
        cells.iter().flatten().zip(scores.probabilities.column(0)).all(is_same)
    };
    let probabilities = file.other_called(&task.column("probability", 0));
    if probabilities.is_some_and(|cells| is_download || has_same_scores(cells)) {
        names.extend(task.score_columns().into_iter().map(|(name, _)| name));
    }
    names
}

/// The writer renames those of `theirs` whose names are taken.
fn side_by_side(
    ours: &RecordBatch,
    theirs: &RecordBatch,
    left_out: &[String],
) -> Result<RecordBatch, ArrowError> {
    let columns_of = |table: &RecordBatch| {
        Vec::from_iter(table.schema_ref().fields().iter().cloned().zip(table.columns().to_vec()))
    };
    let kept = columns_of(theirs).into_iter().filter(|(field, _)| !left_out.contains(field.name()));
    let (fields, columns): (Vec<_>, _) = columns_of(ours).into_iter().chain(kept).unzip();
    RecordBatch::try_new(Arc::new(Schema::new(fields)), columns)
}
