use std::path::Path;

use bronca_input::{LabelNeed, PostReader, Posts, ReadOptions};
use bronca_output::{OutputError, ScoreWriter};
use bronca_task::{Scores, Task};

pub const EXTENSIONS: [&str; 5] = ["csv", "tsv", "jsonl", "parquet", "xlsx"];

/// Calls every post aggressive, with a probability of 0.75.
pub fn write(path: &Path, posts: &Posts) -> Result<(), OutputError> {
    write_for(&Task::default(), path, posts)
}

pub fn write_for(task: &Task, path: &Path, posts: &Posts) -> Result<(), OutputError> {
    let mut writer = ScoreWriter::create(Some(path), posts, task)?;
    writer.write(posts, &scores(task, posts.len(), 0.75))?;
    writer.finish()
}

/// The first head holds of every row.
pub fn scores(task: &Task, rows: usize, probability: f64) -> Scores {
    let mut scores = Scores::blank(task, rows);
    scores.probabilities.column_mut(0).fill(probability);
    scores.verdicts.column_mut(0).fill(true);
    scores
}

/// The first batch.
pub fn read(path: &Path) -> Posts {
    let mut reader = PostReader::open(path, &ReadOptions::default(), LabelNeed::IfPresent).unwrap();
    reader.next().transpose().unwrap().unwrap_or_else(|| reader.empty_batch())
}

pub fn posts(name: &str, content: &'static str) -> Posts {
    let options = ReadOptions::default();
    let reader = PostReader::from_bytes(name, content.as_bytes(), &options, LabelNeed::IfPresent);
    reader.unwrap().next().unwrap().unwrap()
}

pub fn written(name: &str, posts: &Posts) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    write(&folder.path().join(name), posts).unwrap();
    std::fs::read(folder.path().join(name)).unwrap()
}

pub fn written_text(name: &str, posts: &Posts) -> String {
    String::from_utf8(written(name, posts)).unwrap()
}
