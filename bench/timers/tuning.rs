//! Runs and times a search: `RECIPE CORPUS LABELS [MOST_TRIALS]`, one post a line.
//!
//! Prints the seconds, the peak memory, each trial and each row's fold, so that a peer can repeat them.

mod allocator;

use std::error::Error;
use std::fs::read_to_string;
use std::sync::Mutex;
use std::time::Instant;

use bronca_search::{Search, SearchError, Settings, Trial, TrialLog};
use bronca_table::{Stored, Table};
use bronca_task::{Failure, LabelledPosts, Labels, Observer};
use serde_json::json;

const SEED: u64 = 0;

/// Stops the search after so many trials, and keeps its log.
struct TrialLimit {
    most_trials: u64,
    log: Mutex<Table>,
}

impl Observer for TrialLimit {
    fn progress(&self, _: &str, done: u64, _: Option<u64>) -> Result<(), Failure> {
        if done < self.most_trials { Ok(()) } else { Err("enough".into()) }
    }

    fn save(
        &self,
        _: &'static str,
        log: &dyn Fn() -> Result<Table, Failure>,
    ) -> Result<(), Failure> {
        log().map(|log| *self.log.lock().expect("no holder panics") = log)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|given| given != "--bench").collect();
    let [recipe, corpus, labels, rest @ ..] = arguments.as_slice() else {
        return Err("give RECIPE CORPUS LABELS [MOST_TRIALS]".into());
    };
    let most_trials = rest.first().map_or(Ok(u64::MAX), |most| most.parse())?;
    let recipe: toml::Table = read_to_string(recipe)?.parse()?;
    let corpus = read_to_string(corpus)?;
    let texts: Vec<&str> = corpus.lines().collect();
    let labels: Vec<bool> = read_to_string(labels)?.lines().map(|label| label == "1").collect();
    let groups = bronca_split::groups(&texts);

    let start = Instant::now();
    let search = Search::new(&recipe)?.ok_or("the recipe has no search")?;
    let labels = Labels::from_bools(&labels);
    let limit = TrialLimit { most_trials, log: Mutex::default() };
    let posts = LabelledPosts { texts: &texts, labels: &labels, groups: &groups };
    let log = match search.run(posts, SEED, &limit) {
        Err(SearchError::Stopped(_)) => TrialLog::from_table(&limit.log.into_inner()?)?,
        outcome => outcome?.log,
    };
    let seconds = start.elapsed().as_secs_f64();
    let describe = |trial: &Trial| {
        let values: toml::Table = log.keys().iter().cloned().zip(trial.values.clone()).collect();
        json!({"score": trial.score.as_ref().ok(), "values": values})
    };
    let trials = Vec::from_iter(log.trials().iter().map(describe));

    let settings: Settings = recipe["search"].clone().try_into()?;
    let folds = bronca_split::folds(&labels, &groups, settings.folds, SEED)?;
    let test_rows: Vec<_> = folds.iter().map(|fold| &fold.test).collect();
    let megabytes = peak_megabytes().ok_or("/proc does not tell the peak memory")?;
    let report = json!({"seconds": seconds, "megabytes": megabytes, "trials": trials, "test_rows": test_rows});
    println!("{report}");
    Ok(())
}

fn peak_megabytes() -> Option<f64> {
    let status = read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
    Some(kilobytes.parse::<f64>().ok()? / 1000.0)
}
