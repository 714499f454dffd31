//! Scores a batch in pieces that take about a second, so that progress shows with any model.

use std::time::Instant;

use anyhow::Result;
use bronca_input::Posts;
use bronca_model::Model;
use bronca_stage::Console;
use bronca_task::Scores;

const PIECE_SECONDS: f64 = 1.0;
/// Enough to keep every core busy.
const SMALLEST_PIECE: usize = 64;
/// A quick piece may have held only short posts.
const MOST_GROWTH: f64 = 8.0;

pub struct PacedScorer<'a> {
    model: &'a Model,
    console: &'a Console,
    explains: bool,
    piece: usize,
    done: u64,
}

impl<'a> PacedScorer<'a> {
    pub fn new(model: &'a Model, console: &'a Console, explains: bool) -> Self {
        Self { model, console, explains, piece: SMALLEST_PIECE, done: 0 }
    }

    /// The posts, with a column of explanations for each head if those are wanted, and their scores.
    pub fn score(&mut self, mut posts: Posts) -> Result<(Posts, Scores)> {
        let task = self.model.task();
        let texts = Vec::from_iter(posts.texts.iter().flatten());
        let mut scores = Scores::blank(task, texts.len());
        let mut explanations = vec![Vec::new(); if self.explains { task.width() } else { 0 }];
        let mut first = 0;
        while first < texts.len() {
            let rows = first..texts.len().min(first + self.piece);
            let (piece, started) = (&texts[rows.clone()], Instant::now());
            first = rows.end;
            let others = posts.others.slice(rows.start, rows.len());
            scores.set_rows(rows, &self.model.score_rows(piece, &others)?);
            if self.explains {
                for explanation in self.model.explain(piece)? {
                    for (cells, spans) in explanations.iter_mut().zip(explanation) {
                        cells.push(serde_json::to_string(&spans)?);
                    }
                }
            }
            self.advance(piece.len(), started);
        }
        for (head, cells) in explanations.into_iter().enumerate().rev() {
            posts = posts.with_json_column(&task.column("explanation", head), cells);
        }
        Ok((posts, scores))
    }

    fn advance(&mut self, posts: usize, started: Instant) {
        let fitting = posts as f64 * PIECE_SECONDS / started.elapsed().as_secs_f64();
        self.piece = (fitting.min(self.piece as f64 * MOST_GROWTH) as usize).max(SMALLEST_PIECE);
        self.done += posts as u64;
        // A trickle of posts shows its own progress.
        if posts >= SMALLEST_PIECE {
            self.console.show("scoring posts", self.done, None);
        }
    }
}
