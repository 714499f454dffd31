//! The two short cuts to a fold's features must equal a fit on its training rows alone.

use std::sync::Arc;

use bronca_features::{Block, Featurizer, Lexicon, Selection, Settings, fold_features};
use bronca_table::SparseRows;
use bronca_text::Document;

use crate::{assert_close, borrowed, normalizer, sample, varied_settings};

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

fn check(short_cut: impl Fn(&Settings, &[&Document], &[bool]) -> SparseRows) {
    let (texts, labels) = sample(POSTS);
    let documents = normalizer().normalize_all(&texts);
    let posts = borrowed(&documents);
    for settings in varied_settings() {
        let (plain, _) =
            Featurizer::fit(&settings, &posts[..TRAINING], &labels[..TRAINING]).unwrap();
        let expected = products(&plain.weigh(&plain.count(&posts)));
        let found = products(&short_cut(&settings, &posts, &labels));
        assert_eq!(found.len(), expected.len());
        found.into_iter().zip(expected).for_each(|(found, expected)| assert_close(found, expected));
    }
}

#[test]
fn reweighing_forgets_the_other_rows() {
    check(|settings, posts, labels| {
        let (featurizer, counts) = Featurizer::fit(settings, posts, labels).unwrap();
        featurizer.reweigh(&counts, labels, &Vec::from_iter(0..TRAINING))
    });
}

#[test]
fn blocks_forget_the_test_rows() {
    check(|settings, posts, labels| {
        let selections = settings.selections().unwrap();
        let lexicon = Lexicon::fit(settings, &selections, &posts[..TRAINING], &labels[..TRAINING]);
        let block = |part: &Selection| Arc::new(Block::count(part, posts, labels, &lexicon));
        let blocks = |family: &Selection| family.parts().iter().map(block).collect();
        let families: Vec<_> = selections.iter().map(blocks).collect();
        fold_features(settings, &families, labels, &Vec::from_iter(TRAINING..POSTS)).unwrap()
    });
}
