//! The page's download: scores as `bronca score` writes them, with each label and who gave it.

use std::fs;
use std::path::Path;

use arrow_array::StringArray;
use axum::body::Body;
use axum::http::header;
use axum::response::IntoResponse;
use bronca_input::Posts;
use bronca_output::ScoreWriter;
use bronca_table::Table;
use bronca_task::{Labels, Scores, Task};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::blocking::in_private_folder;
use crate::files::FILE_BYTES;
use crate::refusal::Refusal;
use crate::service::Shared;

/// Room for an uploaded file's posts as JSON.
const EXPORT_BYTES: usize = 3 * FILE_BYTES;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Review {
    /// Where the reviewer left each label's slider.
    #[serde(default, deserialize_with = "one_or_many")]
    threshold: Vec<f64>,
    posts: Vec<Reviewed>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Reviewed {
    id: String,
    text: String,
    #[serde(deserialize_with = "one_or_many")]
    probability: Vec<f64>,
    /// The model's choice among classes.
    class: Option<String>,
    #[serde(deserialize_with = "one_or_many")]
    label: Vec<bool>,
    /// One for each column of labels.
    #[serde(deserialize_with = "one_or_many")]
    source: Vec<String>,
}

fn one_or_many<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    from: D,
) -> Result<Vec<T>, D::Error> {
    let json = <&RawValue>::deserialize(from)?.get();
    let one = || serde_json::from_str(json).map(|one| vec![one]);
    if json.starts_with('[') { serde_json::from_str(json) } else { one() }.map_err(D::Error::custom)
}

pub async fn export(service: Shared, body: Body) -> Result<impl IntoResponse, Refusal> {
    let body = service.read_body(body, EXPORT_BYTES).await?;
    let table = in_private_folder(move |folder, _| {
        let review: Review = serde_json::from_slice(&body).map_err(Refusal::invalid)?;
        let task = service.model.task();
        review.check(task)?;
        let (posts, scores) = (review.to_posts(task), review.to_scores(task));
        write(&posts, &scores, &folder.join("labelled.csv")).map_err(Refusal::internal)
    });
    Ok(([(header::CONTENT_TYPE, "text/csv; charset=utf-8")], table.await?))
}

impl Review {
    fn check(&self, task: &Task) -> Result<(), Refusal> {
        let (width, heads) = (task.width(), task.heads().join(", "));
        let fits = |post: &Reviewed| {
            let is_one_class = || {
                post.class.as_ref().is_some_and(|class| task.heads().contains(class))
                    && post.label.iter().filter(|&&holds| holds).count() == 1
            };
            [post.probability.len(), post.label.len()] == [width; 2]
                && match task.is_classes() {
                    true => post.source.len() == 1 && is_one_class(),
                    false => post.source.len() == width,
                }
        };
        if (task.is_classes() || self.threshold.len() == width) && self.posts.iter().all(fits) {
            return Ok(());
        }
        Err(Refusal::invalid(format!(
            "the review does not fit a model of {heads}: see /openapi.json"
        )))
    }

    fn to_posts(&self, task: &Task) -> Posts {
        let (rows, mut labels) = (&self.posts, Labels::new(task));
        for row in rows {
            labels.push(&Vec::from_iter(row.label.iter().map(|&holds| Some(f32::from(holds)))));
        }
        let mut others = labels.add_columns(Table::new(), 0..rows.len());
        for (column, name) in Labels::column_names(task).iter().enumerate() {
            let sources = rows.iter().map(|row| row.source[column].as_str());
            others = others.with_texts(&name.replacen("label", "source", 1), sources);
        }
        Posts {
            ids: StringArray::from_iter_values(rows.iter().map(|row| &row.id)),
            texts: StringArray::from_iter_values(rows.iter().map(|row| &row.text)),
            labels,
            others: others.to_batch(),
        }
    }

    /// The verdicts are those that the reviewer saw.
    fn to_scores(&self, task: &Task) -> Scores {
        let mut scores = Scores::blank(task, self.posts.len());
        for (row, post) in self.posts.iter().enumerate() {
            for (head, (name, &probability)) in
                task.heads().iter().zip(&post.probability).enumerate()
            {
                scores.probabilities[(row, head)] = probability;
                scores.verdicts[(row, head)] = match task.is_classes() {
                    true => post.class.as_ref() == Some(name),
                    false => probability >= self.threshold[head],
                };
            }
        }
        scores
    }
}

fn write(posts: &Posts, scores: &Scores, path: &Path) -> anyhow::Result<Vec<u8>> {
    let mut writer = ScoreWriter::create(Some(path), posts, &scores.task)?;
    writer.write(posts, scores)?;
    writer.finish()?;
    Ok(fs::read(path)?)
}
