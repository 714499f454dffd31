mod microtc_files;
mod parity;
mod plain;
mod refusals;
mod resuming;
mod searching;

use std::sync::{LazyLock, Mutex};

use bronca_search::{Outcome, Search, SearchError, TrialLog};
use bronca_table::Stored;
use bronca_task::{Failure, LabelledPosts, Labels, Observer};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Table;

const SEED: u64 = 7;
/// How many posts a test searches over.
const ROWS: usize = 240;

const SMALL_SEARCH: &str = r#"
    [search]
    sample = 6
    folds = 3
    added_families = ["insults:1", "punctuation:2"]
    [search.space]
    normalize.lowercase = [false, true]
    normalize.max_repeats = [0, 1]
    featurize.weighting = ["tf", "tf-idf", "entropy"]
    featurize.families = { subsets_of = ["words:1", "pairs:0", "pairs:1", "characters:3"], at_most = 3 }
    train-svm.c = [0.5, 2]
"#;

#[derive(Deserialize)]
struct Post {
    text: String,
    klass: u8,
}

static POSTS: LazyLock<Vec<Post>> = LazyLock::new(|| json(include_str!("../fixtures/posts.json")));

fn json<T: DeserializeOwned>(text: &str) -> T {
    serde_json::from_str(text).unwrap()
}

fn columns(posts: &[Post]) -> (Vec<&str>, Vec<bool>) {
    posts.iter().map(|post| (post.text.as_str(), post.klass == 1)).unzip()
}

fn section<T: DeserializeOwned + Default>(recipe: &Table, name: &str) -> T {
    recipe.get(name).map(|section| section.clone().try_into().unwrap()).unwrap_or_default()
}

fn with_posts<T>(work: impl FnOnce(LabelledPosts) -> T) -> T {
    let (texts, labels) = columns(&POSTS[..ROWS]);
    let (labels, groups) = (&Labels::from_bools(&labels), &bronca_split::groups(&texts));
    work(LabelledPosts { texts: &texts, labels, groups })
}

/// Keeps a checkpoint in memory, and may stop the search after so many trials.
#[derive(Default)]
struct Keeper {
    log: Mutex<Option<bronca_table::Table>>,
    stops_after: Option<u64>,
}

impl Observer for Keeper {
    fn progress(&self, _: &str, done: u64, _: Option<u64>) -> Result<(), Failure> {
        if self.stops_after == Some(done) { Err("stop".into()) } else { Ok(()) }
    }

    fn save(
        &self,
        _: &'static str,
        state: &dyn Fn() -> Result<bronca_table::Table, Failure>,
    ) -> Result<(), Failure> {
        state().map(|state| *self.log.lock().unwrap() = Some(state))
    }

    fn saved(&self, _: &'static str) -> Option<bronca_table::Table> {
        self.log.lock().unwrap().clone()
    }
}

fn checked(recipe: &str) -> Result<Search, SearchError> {
    Ok(Search::new(&recipe.parse().unwrap())?.expect("the recipe searches"))
}

fn resume(recipe: &str, previous: Option<&TrialLog>) -> Result<Outcome, SearchError> {
    let keeper = Keeper { log: previous.map(Stored::to_table).into(), stops_after: None };
    with_posts(|posts| checked(recipe)?.run(posts, SEED, &keeper))
}

fn search(recipe: &str) -> Outcome {
    resume(recipe, None).unwrap()
}

/// `SMALL_SEARCH` with one more line under `[search]`.
fn small_search_with(line: &str) -> String {
    SMALL_SEARCH.replace("[search]", &format!("[search]\n{line}"))
}
