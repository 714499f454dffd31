//! Adapts a copy of the served model to a file's labels, as `bronca train --from` does.

use std::fs::{self, File};
use std::io::{self, Cursor};
use std::path::Path;

use axum::body::Body;
use axum::http::{Uri, header};
use axum::response::IntoResponse;
use bronca_artifact::{ModelWriter, Origin, checksum};
use bronca_device::DeviceChoice;
use bronca_member::Training;
use bronca_model::{Explanation, Model};
use bronca_pipeline::{Adapted, HeadChange, PipelineError, Start};
use bronca_task::{Failure, LabelledPosts, Observer, Scores};
use serde::Serialize;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::judgement::{Review, Source, with_review};
use super::problems;
use super::score::ScoreColumns;
use crate::api::EXPLAINED_BYTES;
use crate::blocking::IsAwaited;
use crate::refusal::Refusal;
use crate::scored::ScoredPost;
use crate::service::Shared;

/// The command's default, so that both make one model.
const SEED: u64 = 0;
/// Between batches of so many posts, the work may be stopped.
const BATCH_POSTS: usize = 1024;
const MOST_EXPLAINED: usize = 200;
/// The folder that the archive unpacks to.
const MODEL_FOLDER: &str = "model";

#[derive(Serialize)]
struct Lesson<'a> {
    scores: ScoreColumns<'a>,
    thresholds: Vec<Option<f64>>,
    changes: Vec<Change>,
    explained: Vec<Explained>,
}

/// F1 on the labelled posts.
#[derive(Serialize)]
struct Change {
    head: String,
    posts: usize,
    before: f64,
    after: f64,
}

#[derive(Serialize)]
struct Explained {
    row: usize,
    spans: Explanation,
}

/// Stops the work once nobody waits for it.
struct Awaited<'a>(IsAwaited<'a>);

impl Observer for Awaited<'_> {
    fn progress(&self, _: &str, _: u64, _: Option<u64>) -> Result<(), Failure> {
        if self.0() { Ok(()) } else { Err("nobody waits for the answer".into()) }
    }
}

/// Answers with a line of JSON and then the model's folder, zipped.
pub async fn learn(service: Shared, uri: Uri, body: Body) -> Result<impl IntoResponse, Refusal> {
    let (start, device) = (service.source.path().to_owned(), service.source.device());
    let answer = with_review(&service, &uri, body, move |review, folder, is_awaited| {
        let observer = Awaited(is_awaited);
        let adapted = adapt(&start, &review, device, &observer).map_err(|error| match error {
            PipelineError::TooFewToAdapt(_) => problems::of_kind("fewLabels", error),
            error => Refusal::internal(error),
        })?;
        adapted.trained.require_skill().map_err(|error| problems::of_kind("noSkill", error))?;
        answer(adapted, &review, &folder.join(MODEL_FOLDER), device, &observer)
            .map_err(Refusal::internal)
    });
    Ok(([(header::CONTENT_TYPE, "application/octet-stream")], answer.await?))
}

fn adapt(
    start: &Path,
    Review { file, judgement, .. }: &Review,
    device: DeviceChoice,
    observer: &dyn Observer,
) -> Result<Adapted, PipelineError> {
    // A model that learned from its own labels would only grow surer of its mistakes.
    let labels = judgement.labels(file.posts.labels.task(), |it| it != Source::Model);
    let texts = file.texts();
    let groups = bronca_split::groups(&texts);
    let rows = Vec::from_iter((0..texts.len()).filter(|&row| labels.is_labelled(row)));
    let posts = LabelledPosts {
        texts: &Vec::from_iter(rows.iter().map(|&row| texts[row])),
        labels: &labels.select(&rows),
        groups: &Vec::from_iter(rows.iter().map(|&row| groups[row])),
    };
    let learned = [posts.texts.join("\0").into_bytes(), posts.labels.to_bytes()].concat();
    let origin = Origin::new("train").with_input("posts", &checksum(&learned)).with_seed(SEED);
    let plan = bronca_pipeline::plans(&[bronca_recipe::ADAPTING.to_owned()], &[])?.remove(0);
    let training = Training {
        posts,
        unlabelled: &[],
        vectors: None,
        shared: None,
        device,
        seed: SEED,
        observer,
    };
    Start::open(start)?.adapt(&plan, training, &origin)
}

fn answer(
    Adapted { trained, changes }: Adapted,
    Review { file, judgement, .. }: &Review,
    folder: &Path,
    device: DeviceChoice,
    observer: &dyn Observer,
) -> Result<Vec<u8>, Failure> {
    trained.save(ModelWriter::create(folder)?)?;
    let model = Model::open(folder, device, observer)?;
    let (task, texts) = (model.task(), file.texts());
    let mut scores = Scores::blank(task, texts.len());
    for (first, batch) in (0..).step_by(BATCH_POSTS).zip(texts.chunks(BATCH_POSTS)) {
        observer.progress("scoring", first as u64, Some(texts.len() as u64))?;
        scores.set_rows(first..first + batch.len(), &model.score_observed(batch, observer)?);
    }

    let explained = explain_risen(&model, &texts, &judgement.scores(task), &scores)?;
    let threshold = |threshold| Some(threshold).filter(|_| !task.is_classes());
    let lesson = Lesson {
        scores: ScoreColumns(task, &ScoredPost::each_of(scores)),
        thresholds: model.thresholds().into_iter().map(threshold).collect(),
        changes: changes.into_iter().map(Change::of).collect(),
        explained,
    };
    Ok([serde_json::to_vec(&lesson)?, vec![b'\n'], zipped(folder)?].concat())
}

impl Change {
    fn of(HeadChange { head, posts, before, after }: HeadChange) -> Self {
        Self { head, posts, before: before.confusion.f1(), after: after.confusion.f1() }
    }
}

/// The model does not stay here to be asked. So it explains now the flagged posts whose scores
/// rose most, which are those that the served model can say least about.
fn explain_risen(
    model: &Model,
    texts: &[&str],
    before: &Scores,
    after: &Scores,
) -> Result<Vec<Explained>, Failure> {
    let rises = (&after.probabilities - &before.probabilities) * after.verdicts.mapv(f64::from);
    let rises = Vec::from_iter(rises.rows().into_iter().map(|row| row.fold(0.0, |a, &b| b.max(a))));
    let is_worth_it = |&row: &usize| rises[row] > 0.0 && texts[row].len() <= EXPLAINED_BYTES;
    let mut rows = Vec::from_iter((0..texts.len()).filter(is_worth_it));
    rows.sort_by(|&left, &right| rises[right].total_cmp(&rises[left]));
    rows.truncate(MOST_EXPLAINED);
    let spans = model.explain(&Vec::from_iter(rows.iter().map(|&row| texts[row])))?;
    Ok(rows.into_iter().zip(spans).map(|(row, spans)| Explained { row, spans }).collect())
}

/// Parquet is compressed already, so the files are only stored.
fn zipped(folder: &Path) -> io::Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        archive.start_file(format!("{MODEL_FOLDER}/{}", entry.file_name().display()), stored)?;
        io::copy(&mut File::open(entry.path())?, &mut archive)?;
    }
    Ok(archive.finish()?.into_inner())
}
