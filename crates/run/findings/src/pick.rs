//! Draws posts for a person to label.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use bronca_input::{LabelNeed, PostReader, ReadOptions};
use bronca_output::TableWriter;
use bronca_table::Table;
use bronca_task::{AGGRESSIVE, Task};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::mark::{Drawing, PostKeys, SAMPLE_COLUMN, SampleMark};
use crate::{FindingsError, ScoredPosts};

/// Keeps the log-odds of 0 and 1 finite.
const LEAST_PROBABILITY: f32 = 1e-6;

/// Posts to label. It shows no scores, which would sway whoever labels it.
pub struct Sheet(Table);

impl Sheet {
    /// At most `count` posts, shuffled. With one seed, a larger random sample starts with the
    /// smaller one.
    pub fn pick(posts: &ScoredPosts, drawing: Drawing, count: usize, seed: u64) -> Self {
        let mut rows = match drawing {
            Drawing::Random => Vec::from_iter(0..posts.len()),
            Drawing::Doubtful => most_doubtful(posts, count),
        };
        rows.sort_by_cached_key(|&row| xxh3_64_with_seed(&(row as u64).to_le_bytes(), seed));
        rows.truncate(count);

        let mut table = Table::new()
            .with_texts("id", rows.iter().map(|&row| posts.id(row)))
            .with_texts("text", rows.iter().map(|&row| posts.text(row)));
        for name in label_columns(&posts.task) {
            table = match posts.task.is_classes() {
                true => table.with_column(&name, rows.iter().map(|_| None::<String>)),
                false => table.with_column(&name, rows.iter().map(|_| None::<i64>)),
            };
        }
        if posts.has_authors() {
            let author = |&row: &usize| posts.author_name(row).map(str::to_owned);
            table = table.with_column("author", rows.iter().map(author));
        }
        if posts.has_times() {
            table = table.with_column("time", rows.iter().map(|&row| posts.written_time(row)));
        }
        let keys = PostKeys::of(posts);
        let mark = |(place, &row): (usize, &usize)| {
            SampleMark { drawing, place, post: keys.posts[row], file: keys.file }.to_string()
        };
        Self(table.with_column(SAMPLE_COLUMN, (1..).zip(&rows).map(mark)))
    }

    pub fn rows(&self) -> usize {
        self.0.rows()
    }

    /// In the format that the extension names. A file there that has labels in it is someone's
    /// work, so it gets another name, which is returned.
    pub fn write(&self, path: &Path, task: &Task) -> Result<Option<PathBuf>, FindingsError> {
        let batch = self.0.to_batch();
        let mut writer = TableWriter::create(Some(path), batch.schema())?;
        writer.write(&batch)?;
        let kept = has_labels(path, task).then(|| set_aside(path)).transpose()?;
        writer.finish()?;
        Ok(kept)
    }
}

/// `label` for a class or for `aggressive`, and `label_L` for any other label.
pub fn label_columns(task: &Task) -> Vec<String> {
    let column = |head: &String| match head.as_str() {
        AGGRESSIVE => "label".to_owned(),
        other => format!("label_{other}"),
    };
    if task.is_classes() { vec!["label".into()] } else { task.heads().iter().map(column).collect() }
}

/// What to write in a sheet, to follow "fill in".
pub fn instructions(task: &Task) -> String {
    let columns = label_columns(task).join(", ");
    match task.is_classes() {
        true => format!("{columns} with one of {}", task.heads().join(", ")),
        false => format!("{columns} with 1 for yes and 0 for no"),
    }
}

/// A file that cannot be read as a sheet may hold labels too, such as those of another task.
fn has_labels(path: &Path, task: &Task) -> bool {
    let options = ReadOptions { task: Some(task.clone()), ..ReadOptions::default() };
    let is_unlabelled = |mut reader: PostReader| {
        reader.all(|posts| {
            posts.is_ok_and(|posts| (0..posts.len()).all(|row| !posts.labels.is_labelled(row)))
        })
    };
    let holds_anything = fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0);
    holds_anything
        && !PostReader::open(path, &options, LabelNeed::Required).is_ok_and(is_unlabelled)
}

fn set_aside(path: &Path) -> Result<PathBuf, FindingsError> {
    let extension = path.extension().unwrap_or_default().display();
    let mut names = (1..).map(|number| path.with_extension(format!("kept-{number}.{extension}")));
    let free = names.find(|name| !name.exists()).expect("the numbers do not end");
    let moved = fs::rename(path, &free);
    moved.map(|()| free).map_err(|source| FindingsError::SetAside { path: path.to_owned(), source })
}

/// One of each group of copies, since a second would teach nothing.
fn most_doubtful(posts: &ScoredPosts, count: usize) -> Vec<usize> {
    let (certainties, copies) = (certainties(posts), posts.copy_groups());
    let mut rows = Vec::from_iter(0..posts.len());
    rows.sort_by(|&a, &b| certainties[a].total_cmp(&certainties[b]));
    let mut seen = HashSet::new();
    let is_new = |&row: &usize| !bronca_text::is_blank(posts.text(row)) && seen.insert(copies[row]);
    rows.into_iter().filter(is_new).take(count).collect()
}

/// How far each post is from getting another verdict.
fn certainties(posts: &ScoredPosts) -> Vec<f32> {
    let rows = 0..posts.len();
    if posts.task.is_classes() {
        let lead = |row: usize| {
            let mut all = Vec::from_iter(posts.heads.iter().map(|head| head.probabilities[row]));
            all.sort_by(|a, b| b.total_cmp(a));
            all[0] - all[1]
        };
        return rows.map(lead).collect();
    }
    let mut certainties = vec![f32::INFINITY; posts.len()];
    let main = posts.task.label_meaning(AGGRESSIVE);
    for head in main.map_or(&posts.heads[..], |main| &posts.heads[main..=main]) {
        // Scores do not record their threshold, but the highest that was passed lies just under it.
        // The lowest that was flagged may lie anywhere, since another label can force a verdict.
        let passed = rows.clone().filter(|&row| !head.flagged[row]);
        let threshold = log_odds(passed.map(|row| head.probabilities[row]).fold(0.0, f32::max));
        for (certainty, &probability) in certainties.iter_mut().zip(&head.probabilities) {
            *certainty = certainty.min((log_odds(probability) - threshold).abs());
        }
    }
    certainties
}

fn log_odds(probability: f32) -> f32 {
    let probability = probability.clamp(LEAST_PROBABILITY, 1.0 - LEAST_PROBABILITY);
    (probability / (1.0 - probability)).ln()
}
