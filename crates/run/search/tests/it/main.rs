mod microtc_files;
mod parity;
mod plain;
mod refusals;
mod resuming;
mod searching;

use std::sync::LazyLock;

use bronca_search::{Corpus, Outcome, Search, TrialLog, TuningError};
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

fn with_corpus<T>(work: impl FnOnce(&Corpus) -> T) -> T {
    let (texts, labels) = columns(&POSTS[..ROWS]);
    work(&Corpus { texts: &texts, labels: &labels, groups: &bronca_split::groups(&texts) })
}

fn checked(recipe: &str) -> Result<Search, TuningError> {
    Ok(Search::new(&recipe.parse().unwrap())?.expect("the recipe searches"))
}

fn resume(recipe: &str, previous: Option<&TrialLog>) -> Result<Outcome, TuningError> {
    with_corpus(|corpus| checked(recipe)?.run(corpus, SEED, previous, &mut |_| Ok(())))
}

fn search(recipe: &str) -> Outcome {
    resume(recipe, None).unwrap()
}

/// `SMALL_SEARCH` with one more line under `[search]`.
fn small_search_with(line: &str) -> String {
    SMALL_SEARCH.replace("[search]", &format!("[search]\n{line}"))
}
