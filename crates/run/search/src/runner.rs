//! Runs batches of trials on all cores, and logs them in their given order.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use bronca_svm::Sections;
use bronca_task::{Failure, Observer};

use crate::candidate::candidate;
use crate::prepared::Prepared;
use crate::scoring::CrossValidation;
use crate::space::{Point, Space};
use crate::{Phase, SearchError, Trial, TrialLog};

/// How many text settings keep their counts between trials. This bounds the memory.
const MOST_SHARED: usize = 4;
/// The most work that a kill loses. Saving after every trial would slow the search.
const SAVE_EVERY: Duration = Duration::from_secs(1);

pub(crate) struct Runner<'a> {
    pub space: &'a Space,
    pub validation: CrossValidation<'a>,
    pub observer: &'a dyn Observer,
    pub deadline: Option<Instant>,
    /// The trials of an earlier run of the same search.
    pub previous: &'a [Trial],
    pub progress: Progress,
}

pub(crate) struct Progress {
    pub log: TrialLog,
    /// The point of each logged trial.
    pub points: Vec<Point>,
    pub resumed: usize,
    saved: Instant,
    shared: Vec<Prepared>,
}

impl Progress {
    pub fn new(log: TrialLog) -> Self {
        Self { log, points: Vec::new(), resumed: 0, saved: Instant::now(), shared: Vec::new() }
    }
}

/// Puts trials that end in any order back in theirs.
struct Recorder<'a> {
    log: &'a mut TrialLog,
    saved: &'a mut Instant,
    observer: &'a dyn Observer,
    early: BTreeMap<usize, Trial>,
    error: Option<Failure>,
}

impl Recorder<'_> {
    /// Returns whether the search may go on.
    fn record(&mut self, position: usize, trial: Trial) -> bool {
        self.early.insert(position, trial);
        while self.error.is_none()
            && let Some(next) = self.early.remove(&self.log.trials.len())
        {
            self.log.trials.push(next);
            self.error = self.report().err();
        }
        self.error.is_none()
    }

    fn report(&mut self) -> Result<(), Failure> {
        let best = self.log.best_position().map_or(0.0, |(_, score)| score);
        let work = format!("trials, with a best F1 of {best:.4}");
        let reported = self.observer.progress(&work, self.log.trials.len() as u64, None);
        if reported.is_err() || self.saved.elapsed() >= SAVE_EVERY {
            self.observer.checkpoint(|| Ok(self.log.clone()))?;
            *self.saved = Instant::now();
        }
        reported
    }
}

impl Runner<'_> {
    /// Logs a trial for each point, or for as many of the first as there is time for.
    pub fn run(&mut self, phase: Phase, points: &[Point]) -> Result<(), SearchError> {
        let replayed = points.iter().take_while(|point| self.replay(phase, point)).count();
        let points = &points[replayed..];
        let candidates = points.iter().map(|point| candidate(&self.space.recipe(point)));
        let candidates = candidates.collect::<Result<Vec<_>, _>>()?;
        self.share_texts(&candidates);

        let Self { space, validation, observer, deadline, progress, .. } = self;
        let (logged, shared) = (progress.points.len(), &progress.shared);
        let (log, saved, early) = (&mut progress.log, &mut progress.saved, BTreeMap::new());
        let recorder = Mutex::new(Recorder { log, saved, observer: *observer, early, error: None });
        let (taken, stopped) = (AtomicUsize::new(0), AtomicBool::new(false));
        // Even with no time left, a search needs one trial to have a winner.
        let has_time = || {
            let is_first = logged + taken.load(Relaxed) == 0 || phase == Phase::Static;
            is_first || deadline.is_none_or(|deadline| Instant::now() < deadline)
        };
        // One loop to a thread. The observer may wait for rayon under the recorder's lock, and its
        // thread must not take up a second loop meanwhile.
        rayon::broadcast(|_| {
            while !stopped.load(Relaxed) && has_time() {
                let next = taken.fetch_add(1, Relaxed);
                let Some(candidate) = candidates.get(next) else { return };
                let score = score(validation, shared, candidate);
                let trial = Trial { phase, values: space.values(&points[next]), score };
                let mut recorder = recorder.lock().expect("the observer did not panic");
                stopped.fetch_or(!recorder.record(logged + next, trial), Relaxed);
            }
        });
        if let Some(error) = recorder.into_inner().expect("the observer did not panic").error {
            return Err(SearchError::Stopped(error));
        }
        let finished = progress.log.trials.len() - logged;
        progress.points.extend_from_slice(&points[..finished]);
        progress.log.out_of_time |= finished < points.len();
        Ok(())
    }

    /// Takes the next trial from the earlier run, if that tried this very point.
    fn replay(&mut self, phase: Phase, point: &Point) -> bool {
        let Some(trial) = self.previous.get(self.progress.points.len()) else { return false };
        if trial.phase != phase || trial.values != self.space.values(point) {
            self.previous = &[];
            return false;
        }
        self.progress.log.trials.push(trial.clone());
        self.progress.points.push(point.clone());
        self.progress.resumed += 1;
        true
    }

    /// Keeps ready the text settings that most of the candidates have in common.
    fn share_texts(&mut self, candidates: &[Sections]) {
        let mut users: Vec<(&bronca_text::Settings, usize)> = Vec::new();
        for Sections { normalize: text, .. } in candidates {
            match users.iter_mut().find(|(known, _)| *known == text) {
                Some((_, count)) => *count += 1,
                None => users.push((text, 1)),
            }
        }
        users.retain(|&(_, count)| count > 1);
        users.sort_by_key(|&(_, count)| Reverse(count));
        let mut old = std::mem::take(&mut self.progress.shared);
        for (text, _) in users.into_iter().take(MOST_SHARED) {
            let kept = old.extract_if(.., |prepared| prepared.settings() == text).next();
            self.progress.shared.extend(kept.or_else(|| Prepared::new(text).ok()));
        }
    }
}

fn score(
    validation: &CrossValidation,
    shared: &[Prepared],
    candidate: &Sections,
) -> Result<f64, String> {
    let score = match shared.iter().find(|prepared| *prepared.settings() == candidate.normalize) {
        Some(prepared) => validation.score(candidate, prepared),
        None => {
            let prepared =
                Prepared::new(&candidate.normalize).map_err(|error| error.to_string())?;
            validation.score(candidate, &prepared)
        }
    };
    score.map_err(|error| error.to_string())
}
