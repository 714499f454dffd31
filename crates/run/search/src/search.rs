use std::time::{Duration, Instant};

use bronca_task::{LabelledPosts, Observer};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use toml::Table;
use xxhash_rust::xxh3::Xxh3;

use crate::candidate::section;
use crate::climb::Climb;
use crate::runner::{Progress, Runner};
use crate::scoring::CrossValidation;
use crate::space::Space;
use crate::{Added, Outcome, Phase, SearchError, Settings, TrialLog};

/// A checked `[search]`.
pub struct Search {
    settings: Settings,
    space: Space,
    /// All of the recipe that bears on the trials, in words.
    identity: String,
}

impl Search {
    /// `None` if the recipe has no `[search]`, or turns it off.
    pub fn new(recipe: &Table) -> Result<Option<Self>, SearchError> {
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

    /// The observer's checkpoint spares its trials; one from another search is ignored.
    pub fn run(
        &self,
        posts: LabelledPosts,
        seed: u64,
        observer: &dyn Observer,
    ) -> Result<Outcome, SearchError> {
        let (texts, labels) = (posts.texts.len(), posts.labels.len());
        if texts != labels {
            return Err(SearchError::LabelCount { texts, labels });
        }
        let Self { settings, space, .. } = self;
        let folds = bronca_split::folds(posts.labels, posts.groups, settings.folds, seed)
            .map_err(|reason| SearchError::Folds { folds: settings.folds, reason })?;
        let fingerprint = self.fingerprint(posts, seed);
        let previous = observer.resume::<TrialLog>().filter(|log| log.fingerprint == fingerprint);
        let budget = Duration::try_from_secs_f64(settings.seconds).ok().filter(|s| !s.is_zero());
        let log =
            TrialLog { fingerprint, keys: space.keys(), trials: Vec::new(), out_of_time: false };
        let mut runner = Runner {
            space,
            validation: CrossValidation { posts, folds, seed },
            observer,
            deadline: budget.and_then(|budget| Instant::now().checked_add(budget)),
            previous: previous.as_ref().map_or(&[], TrialLog::trials),
            progress: Progress::new(log),
        };
        Climb { settings, runner: &mut runner, generator: ChaCha8Rng::seed_from_u64(seed) }
            .search()?;

        let mut winner = runner.progress.log.best_position().map(|(position, _)| position);
        if let Some(best) = winner.filter(|_| settings.added == Added::Static) {
            runner.run(Phase::Static, &[space.with_all_added(&runner.progress.points[best])])?;
            winner = None;
        }
        // Failing any other, the last trial is the static one, or one that tells why all failed.
        let Progress { log, points, resumed, .. } = runner.progress;
        let winner = winner.unwrap_or(points.len() - 1);
        let score = log.trials[winner].score.clone();
        let score =
            score.map_err(|reason| SearchError::NoWinner { trials: points.len(), reason })?;
        let outcome = Outcome { recipe: space.recipe(&points[winner]), score, log, resumed };
        observer.note(&outcome.to_string());
        Ok(outcome)
    }

    fn fingerprint(&self, posts: LabelledPosts, seed: u64) -> String {
        let mut hasher = Xxh3::with_seed(seed);
        hasher.update(format!("{} {:?}", self.identity, posts.labels.task()).as_bytes());
        hasher.update(&posts.labels.to_bytes());
        for (text, group) in posts.texts.iter().zip(posts.groups) {
            hasher.update(text.as_bytes());
            // No UTF-8 text holds this byte, so it marks where the text ends.
            hasher.update(&[0xff]);
            hasher.update(&group.to_le_bytes());
        }
        format!("{:032x}", hasher.digest128())
    }
}
