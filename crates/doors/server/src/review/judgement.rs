//! What a reviewer made of a file: the scores on show, and each label with who gave it.

use std::path::Path;

use arrow_array::StringArray;
use axum::body::Body;
use axum::http::Uri;
use bronca_task::{Labels, Scores, Task};
use serde::Deserialize;

use super::problems;
use super::upload::{FILE_BYTES, ReadFile, Upload};
use crate::blocking::{IsAwaited, in_private_folder};
use crate::refusal::Refusal;
use crate::service::Service;

/// Room for a file, and for its judgement as JSON.
const REVIEW_BYTES: usize = 2 * FILE_BYTES;

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Person,
    File,
    Model,
    #[serde(rename = "")]
    Nobody,
}

impl Source {
    pub fn name(self) -> &'static str {
        match self {
            Self::Person => "person",
            Self::File => "file",
            Self::Model => "model",
            Self::Nobody => "",
        }
    }

    /// Nothing if the column holds anything else, as Twitter's `source` does.
    pub fn all_in(cells: &StringArray) -> Option<Vec<Self>> {
        let all = [Self::Person, Self::File, Self::Model, Self::Nobody];
        let named = |cell: &str| all.into_iter().find(|it| it.name().eq_ignore_ascii_case(cell));
        cells.iter().flatten().map(str::trim).map(named).collect()
    }
}

/// The column that says who gave the labels of this one.
pub fn source_column(labels: &str) -> String {
    labels.replacen("label", "source", 1)
}

/// Each field has a list for each head, with a value for each post.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Judgement {
    probabilities: Vec<Vec<f64>>,
    verdicts: Vec<Vec<bool>>,
    labels: Vec<Vec<Option<bool>>>,
    pub sources: Vec<Vec<Source>>,
}

pub struct Review {
    pub upload: Upload,
    pub file: ReadFile,
    pub judgement: Judgement,
}

/// Reads a body that is a line of JSON and then a file, and hands it to `work` in a private folder.
pub async fn with_review<T: Send + 'static>(
    service: &Service,
    uri: &Uri,
    body: Body,
    work: impl FnOnce(Review, &Path, IsAwaited) -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    let body = service.read_body(body, REVIEW_BYTES).await?;
    let (upload, task) = (Upload::named_in(uri)?, service.model.task().clone());
    in_private_folder(move |folder, is_awaited| {
        let mut parts = body.splitn(2, |&byte| byte == b'\n');
        let [line, bytes] = [(); 2].map(|()| parts.next().unwrap_or_default());
        let judgement: Judgement = serde_json::from_slice(line).map_err(|error| {
            Refusal::invalid(format!("{error}: send a line of JSON and then the file"))
        })?;
        let file = upload.read(bytes, &task, folder, is_awaited)?;
        drop(body);
        judgement.check(&task, file.posts.len())?;
        work(Review { upload, file, judgement }, folder, is_awaited)
    })
    .await
}

impl Judgement {
    fn check(&self, task: &Task, posts: usize) -> Result<(), Refusal> {
        fn has_shape<T>(lists: &[Vec<T>], (heads, posts): (usize, usize)) -> bool {
            lists.len() == heads && lists.iter().all(|list| list.len() == posts)
        }
        let shape = (task.width(), posts);
        if has_shape(&self.probabilities, shape)
            && has_shape(&self.verdicts, shape)
            && has_shape(&self.labels, shape)
            && has_shape(&self.sources, shape)
        {
            return Ok(());
        }
        let heads = task.heads().join(", ");
        let message = format!("the review does not fit {posts} posts and a model of {heads}");
        Err(problems::of_kind("stale", message))
    }

    fn posts(&self) -> usize {
        self.verdicts[0].len()
    }

    pub fn scores(&self, task: &Task) -> Scores {
        let mut scores = Scores::blank(task, self.posts());
        for ((row, head), probability) in scores.probabilities.indexed_iter_mut() {
            *probability = self.probabilities[head][row];
            scores.verdicts[(row, head)] = self.verdicts[head][row];
        }
        scores
    }

    /// Labels from a source that does not `count` are missing.
    pub fn labels(&self, task: &Task, counts: impl Fn(Source) -> bool) -> Labels {
        let mut labels = Labels::new(task);
        for row in 0..self.posts() {
            let holds =
                |head: usize| self.labels[head][row].filter(|_| counts(self.sources[head][row]));
            let mut heads = (0..task.width()).map(holds);
            match task.is_classes() {
                true => labels.push_class(heads.position(|holds| holds == Some(true))),
                false => labels.push(&Vec::from_iter(heads.map(|holds| holds.map(f32::from)))),
            }
        }
        labels
    }
}
