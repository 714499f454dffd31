use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use toml::Table;
use xxhash_rust::xxh3::Xxh3;

use crate::candidate::section;
use crate::climb::Climb;
use crate::runner::{Progress, Runner};
use crate::scoring::CrossValidation;
use crate::space::Space;
use crate::{Added, ObserverError, Phase, Settings, TrialLog, TuningError};

/// Sees the log after each new trial, in order, on any thread. An error stops the search.
pub type Observer<'a> = dyn FnMut(&TrialLog) -> Result<(), ObserverError> + Send + 'a;

/// The training rows. Those of one group stay on one side of every fold.
pub struct Corpus<'a> {
    pub texts: &'a [&'a str],
    pub labels: &'a [bool],
    pub groups: &'a [u32],
}

#[derive(Debug)]
pub struct Outcome {
    /// The given recipe, with the winner's values and without `[search]`.
    pub recipe: Table,
    /// The winner's F1. It is optimistic, since the winner was chosen for it.
    pub score: f64,
    pub log: TrialLog,
    /// How many trials came from the previous log.
    pub resumed: usize,
    /// Whether the time budget cut the search short.
    pub out_of_time: bool,
}

/// A checked `[search]`.
pub struct Search {
    settings: Settings,
    space: Space,
    /// All of the recipe that bears on the trials, in words.
    identity: String,
}

impl Search {
    /// `None` if the recipe has no `[search]`, or turns it off.
    pub fn new(recipe: &Table) -> Result<Option<Self>, TuningError> {
        let settings: Settings = section(recipe, "search")?;
        let mut base = recipe.clone();
        if base.remove("search").is_none() || !settings.enabled {
            return Ok(None);
        }
        settings.check()?;
        let timeless = Settings { seconds: 0.0, ..settings.clone() };
        let identity = format!("{} {base} {timeless:?}", env!("CARGO_PKG_VERSION"));
        Ok(Some(Self { space: Space::new(base, &settings)?, settings, identity }))
    }

    /// Searches. A `previous` log spares its trials; one from another search is ignored.
    pub fn run(
        &self,
        corpus: &Corpus,
        seed: u64,
        previous: Option<&TrialLog>,
        observer: &mut Observer,
    ) -> Result<Outcome, TuningError> {
        let (texts, labels) = (corpus.texts.len(), corpus.labels.len());
        if texts != labels {
            return Err(TuningError::LabelCount { texts, labels });
        }
        let Self { settings, space, .. } = self;
        let folds = bronca_split::folds(corpus.labels, corpus.groups, settings.folds, seed)
            .map_err(|reason| TuningError::Folds { folds: settings.folds, reason })?;
        let fingerprint = self.fingerprint(corpus, seed);
        let previous = previous.filter(|log| log.fingerprint == fingerprint);
        let budget = Duration::try_from_secs_f64(settings.seconds).ok().filter(|s| !s.is_zero());
        let mut runner = Runner {
            space,
            validation: CrossValidation { corpus, folds, seed },
            observer,
            deadline: budget.and_then(|budget| Instant::now().checked_add(budget)),
            previous: previous.map_or(&[], TrialLog::trials),
            progress: Progress::new(TrialLog {
                fingerprint,
                keys: space.keys(),
                trials: Vec::new(),
            }),
        };
        Climb { settings, runner: &mut runner, generator: ChaCha8Rng::seed_from_u64(seed) }
            .search()?;

        let mut winner = runner.progress.log.best_position().map(|(position, _)| position);
        if let Some(best) = winner.filter(|_| settings.added == Added::Static) {
            runner.run(Phase::Static, &[space.with_all_added(&runner.progress.points[best])])?;
            winner = None;
        }
        // Failing any other, the last trial is the static one, or one that tells why all failed.
        let Progress { log, points, resumed, out_of_time, .. } = runner.progress;
        let winner = winner.unwrap_or(points.len() - 1);
        let score = log.trials[winner].score.clone();
        let score =
            score.map_err(|reason| TuningError::NoWinner { trials: points.len(), reason })?;
        Ok(Outcome { recipe: space.recipe(&points[winner]), score, log, resumed, out_of_time })
    }

    fn fingerprint(&self, corpus: &Corpus, seed: u64) -> String {
        let mut hasher = Xxh3::with_seed(seed);
        hasher.update(self.identity.as_bytes());
        for ((text, &label), group) in corpus.texts.iter().zip(corpus.labels).zip(corpus.groups) {
            hasher.update(text.as_bytes());
            // No UTF-8 text holds these two bytes, so they also mark where it ends.
            hasher.update(&[0xfe + u8::from(label)]);
            hasher.update(&group.to_le_bytes());
        }
        format!("{:032x}", hasher.digest128())
    }
}
