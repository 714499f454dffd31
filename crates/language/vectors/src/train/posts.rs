//! Training on posts as people wrote them.

use bronca_task::{LabelledPosts, Observer};
use bronca_text::Normalizer;

use super::{Settings, TrainError, train};
use crate::WordVectors;

/// Trains on the tokens of a corpus's training posts and of any others. It reads no label.
pub fn train_on_posts(
    settings: &Settings,
    normalizer: &Normalizer,
    corpus: LabelledPosts,
    unlabelled: &[&str],
    seed: u64,
    observer: &dyn Observer,
) -> Result<WordVectors, TrainError> {
    let texts = [corpus.texts, unlabelled].concat();
    let documents = normalizer.normalize_all(&texts);
    let sentences = Vec::from_iter(documents.iter().map(|post| post.tokens().collect()));
    train(settings, &sentences, &groups(&texts, corpus.groups), seed, observer)
}

/// A duplicate of one of the corpus's posts, which come first, joins that post's group.
fn groups(texts: &[&str], of_corpus: &[u32]) -> Vec<u32> {
    let (numbers, count) = bronca_split::renumber(of_corpus);
    let group = |first_duplicate: u32| match numbers.get(first_duplicate as usize) {
        Some(&number) => number as u32,
        None => count as u32 + first_duplicate,
    };
    bronca_split::groups(texts).into_iter().map(group).collect()
}
