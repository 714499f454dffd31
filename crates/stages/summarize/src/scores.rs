//! Reads a system's scores, and checks that its model gave them.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use bronca_artifact::Split;
use bronca_input::{LabelNeed, PostReader, Posts, ReadOptions};
use bronca_model::Model;
use bronca_stage::Corpus;
use bronca_table::Table;
use bronca_task::Scores;

/// How a model's scores are checked. A file does not say which device scored it.
#[derive(Clone, Copy)]
pub struct Check {
    /// No more rows than this are scored again, evenly spread.
    rows: usize,
    largest_gap: f64,
    mean_gap: f64,
}

impl Check {
    /// It is fast, and devices differ only in the order of its sums.
    pub const LINEAR: Self = Self { rows: usize::MAX, largest_gap: 1e-4, mean_gap: 1e-4 };
    /// Devices multiply in 8, 16 or 32 bits.
    pub const NEURAL: Self = Self { rows: 500, largest_gap: 0.05, mean_gap: 0.01 };
}

/// The scores of the corpus's labelled test rows.
pub fn read(path: &Path, corpus: &Corpus) -> Result<Scores> {
    let remedy = || {
        format!("{} does not hold the test rows' scores: run score --split test", path.display())
    };
    let labels = &corpus.roles.labels;
    let rows = Vec::from_iter(corpus.roles.rows(Split::Test));
    let expected = corpus.texts_of(&rows);
    let mut scores = Scores::blank(labels.task(), rows.len());
    let mut start = 0;
    for posts in PostReader::open(path, &ReadOptions::default(), LabelNeed::Ignored)? {
        let posts = posts?;
        let texts = Vec::from_iter(posts.texts.iter().flatten());
        ensure!(expected[start..].starts_with(&texts), remedy());
        let table = Table::from_batch(Default::default(), &posts.others);
        let batch = Scores::from_table(labels.task(), &table).with_context(remedy)?;
        scores.set_rows(start..start + posts.len(), &batch);
        start += posts.len();
    }
    ensure!(start == rows.len(), remedy());
    Ok(scores.select(&Vec::from_iter((0..rows.len()).filter(|&at| labels.is_labelled(rows[at])))))
}

/// Scores the file's posts again, and names the first thing that another device would not explain.
pub fn require_from(model: &Model, path: &Path, check: Check) -> Result<()> {
    let reader = PostReader::open(path, &ReadOptions::default(), LabelNeed::Ignored)?;
    let batches = reader.collect::<Result<Vec<_>, _>>()?;
    let step = batches.iter().map(Posts::len).sum::<usize>().div_ceil(check.rows).max(1);
    batches.iter().try_for_each(|posts| {
        let is_checked = Vec::from_iter((0..posts.len()).map(|row| row % step == 0));
        require_batch_from(model, &posts.filter(&is_checked), check)
    })
}

fn require_batch_from(model: &Model, posts: &Posts, check: Check) -> Result<()> {
    let fresh = model.score_rows(&Vec::from_iter(posts.texts.iter().flatten()), &posts.others)?;
    let table = Table::from_batch(Default::default(), &posts.others);
    let stored = Scores::from_table(model.task(), &table)?;

    let gaps = (&fresh.probabilities - &stored.probabilities).abs();
    let largest = gaps.iter().copied().fold(0.0, f64::max);
    if largest > check.largest_gap || gaps.mean().is_some_and(|mean| mean > check.mean_gap) {
        bail!("its probabilities differ from the model's by up to {largest:.4}");
    }

    // Rounding turns a label's verdict only by crossing its threshold.
    let thresholds = model.thresholds();
    let may_turn = |cell @ (row, head): (usize, usize)| match model.task().is_classes() {
        true => gaps.row(row).sum() > 0.0,
        false => (fresh.probabilities[cell] - thresholds[head]).abs() <= gaps[cell],
    };
    let mut verdicts = fresh.verdicts.indexed_iter();
    ensure!(
        verdicts.all(|(cell, &verdict)| verdict == stored.verdicts[cell] || may_turn(cell)),
        "its verdicts differ from the model's, as they would under another threshold"
    );
    Ok(())
}
