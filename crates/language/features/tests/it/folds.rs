//! The two short cuts to a fold's features must equal a fit on its training rows alone.

use std::sync::Arc;

use bronca_features::{Block, Lexicon, Selection, Settings, fold_features};
use bronca_table::{RowSource, SparseRows};
use bronca_task::Labels;
use bronca_text::Document;

use crate::{assert_close, borrowed, fit_posts, normalizer, sample, three_labels, varied_settings};

const POSTS: usize = 90;
const TRAINING: usize = 60;

/// Each row's inner product with each training row, which is all that a linear model sees.
fn products(features: &SparseRows) -> Vec<f32> {
    let mut products = Vec::new();
    for row in features.iter() {
        let mut dense = vec![0.0; features.width()];
        row.iter().for_each(|(column, value)| dense[column as usize] = value);
        for other in features.iter().take(TRAINING) {
            products.push(other.iter().map(|(column, value)| dense[column as usize] * value).sum());
        }
    }
    products
}

fn check(short_cut: impl Fn(&Settings, &[&Document], &Labels) -> SparseRows) {
    let (texts, labels) = sample(POSTS);
    let documents = normalizer().normalize_all(&texts);
    let posts = borrowed(&documents);
    for labels in [Labels::from_bools(&labels), three_labels(&labels)] {
        let training = labels.select(&Vec::from_iter(0..TRAINING));
        for settings in varied_settings() {
            let (plain, _) = fit_posts(&settings, &posts[..TRAINING], &training).unwrap();
            let expected = products(&plain.weigh(&plain.count(&posts)));
            let found = products(&short_cut(&settings, &posts, &labels));
            assert_eq!(found.len(), expected.len());
            found.into_iter().zip(expected).for_each(|(found, right)| assert_close(found, right));
        }
    }
}

#[test]
fn reweighing_forgets_the_other_rows() {
    check(|settings, posts, labels| {
        let (featurizer, counts) = fit_posts(settings, posts, labels).unwrap();
        featurizer.reweigh(&counts, labels, &Vec::from_iter(0..TRAINING)).to_rows()
    });
}

#[test]
fn blocks_forget_the_test_rows() {
    check(|settings, posts, labels| {
        let selections = settings.selections().unwrap();
        let training = labels.select(&Vec::from_iter(0..TRAINING));
        let groups = Vec::from_iter(0..TRAINING as u32);
        let lexicon = Lexicon::fit(settings, &selections, &posts[..TRAINING], &training, &groups);
        let block = |part: &Selection| Arc::new(Block::count(part, posts, labels, &lexicon));
        let blocks = |family: &Selection| family.parts().iter().map(block).collect();
        let families: Vec<_> = selections.iter().map(blocks).collect();
        fold_features(settings, &families, labels, &Vec::from_iter(TRAINING..POSTS)).unwrap()
    });
}
