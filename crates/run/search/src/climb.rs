//! The order of trials: a random sample, then hill climbing. It depends on the seed and the scores.

use std::collections::BTreeSet;

use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::dimension::{Dimension, Kind};
use crate::runner::Runner;
use crate::space::Point;
use crate::{Added, Phase, SearchError, Settings};

pub(crate) struct Climb<'r, 'a> {
    pub settings: &'r Settings,
    pub runner: &'r mut Runner<'a>,
    pub generator: ChaCha8Rng,
}

impl Climb<'_, '_> {
    pub fn search(&mut self) -> Result<(), SearchError> {
        let draw = |_| self.runner.space.sample(&mut self.generator);
        let sample = (0..self.settings.sample).map(draw).collect();
        self.try_new(Phase::Sample, sample)?;
        loop {
            self.climb(Phase::Sets)?;
            // Other text settings or weights may call for other families.
            if !self.climb(Phase::Settings)? {
                return Ok(());
            }
        }
    }

    /// Steps to the best neighbour until that gains too little. Returns whether any step gained.
    fn climb(&mut self, phase: Phase) -> Result<bool, SearchError> {
        let mut gained = false;
        while let Some((best, before)) = self.runner.progress.log.best_position()
            && !self.runner.progress.log.out_of_time
        {
            let neighbours = self.neighbours(phase, &self.runner.progress.points[best].clone());
            self.try_new(phase, neighbours)?;
            let after = self.runner.progress.log.best_position().map_or(before, |best| best.1);
            if after == before || after - before < self.settings.min_gain {
                break;
            }
            gained = true;
        }
        Ok(gained)
    }

    /// In random order, but with additions and removals before the far more numerous swaps.
    fn neighbours(&mut self, phase: Phase, point: &Point) -> Vec<Point> {
        let kinds = |kind| match kind {
            Kind::One => phase == Phase::Settings,
            Kind::Subset { .. } => phase == Phase::Sets,
            Kind::Extras => phase == Phase::Sets && self.settings.added == Added::Optimised,
        };
        let shuffled = |moves| {
            let mut neighbours = self.runner.space.neighbours(point, kinds, moves);
            neighbours.shuffle(&mut self.generator);
            neighbours
        };
        [Dimension::toggles, Dimension::swaps].map(shuffled).concat()
    }

    fn try_new(&mut self, phase: Phase, mut points: Vec<Point>) -> Result<(), SearchError> {
        let mut seen: BTreeSet<Point> = self.runner.progress.points.iter().cloned().collect();
        points.retain(|point| seen.insert(point.clone()));
        points.truncate(self.settings.sample);
        self.runner.run(phase, &points)
    }
}
