use bronca_features::{Featurizer, LinearScorer, Posts, Settings};
use bronca_task::Labels;

use crate::{
    assert_close, borrowed, fit, fit_posts, normalizer, sample, settings, three_labels,
    varied_settings,
};

const BIAS: f32 = -0.25;

fn trained(settings: &Settings, heads: usize) -> (Featurizer, Vec<Vec<f32>>, LinearScorer) {
    let (texts, labels) = sample(100);
    let (featurizer, _) = fit(settings, &texts, &labels);
    let plane = |head| (0..featurizer.width()).map(|at| ((at + head) as f32).sin()).collect();
    let weights: Vec<Vec<f32>> = (0..heads).map(plane).collect();
    let heads = Vec::from_iter(weights.iter().map(|weights| (weights.as_slice(), BIAS)));
    let scorer = LinearScorer::new(normalizer(), &featurizer, &heads);
    (featurizer, weights, scorer)
}

#[test]
fn margins_are_those_of_the_feature_rows_for_any_number_of_heads() {
    let repeated = "pendejo ".repeat(200);
    let texts = [sample(200).0, vec!["", "😂", "uno\ndos", &repeated]].concat();
    let documents = normalizer().normalize_all(&texts);
    for (settings, heads) in varied_settings().iter().zip([1, 2, 7, 9].into_iter().cycle()) {
        let (featurizer, weights, scorer) = trained(settings, heads);
        let features = featurizer.weigh(&featurizer.count(&borrowed(&documents)));
        for ((text, head), &margin) in scorer.margins(&texts).indexed_iter() {
            let products =
                features.row(text).iter().map(|(at, it)| weights[head][at as usize] * it);
            assert_close(margin, products.sum::<f32>() + BIAS);
        }
    }
}

#[test]
fn fitting_counts_as_counting_does() {
    let (texts, labels) = sample(100);
    for settings in varied_settings() {
        let (featurizer, counts) = fit(&settings, &texts, &labels);
        assert_eq!(counts, featurizer.count(&borrowed(&normalizer().normalize_all(&texts))));
    }
}

#[test]
fn texts_are_fitted_as_their_documents_are() {
    let ((texts, labels), normalizer) = (sample(300), normalizer());
    let (known, groups) = (normalizer.normalize_all(&texts[..10]), Vec::from_iter(0..300));
    for families in [&["words:1-2", "roles:2"], &["words:1", "insults:1"]] {
        let posts = Posts::from(&borrowed(&known)).and_texts(&normalizer, &texts[10..]);
        let settings = settings(families);
        let fitted = Featurizer::fit(&settings, posts, &Labels::from_bools(&labels), &groups);
        assert!(fitted.unwrap() == fit(&settings, &texts, &labels));
    }
}

#[test]
fn a_corpus_that_threads_share_out_is_fitted_as_by_one() {
    let (halves, labels) = sample(95);
    let texts = halves.iter().flat_map(|a| halves.iter().map(move |b| format!("{a} {b}")));
    let (documents, labels) =
        (normalizer().normalize_all(&Vec::from_iter(texts)), three_labels(&labels.repeat(95)));
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let settings = settings(&["words:1-2", "word-characters:4"]);
        pool.install(|| fit_posts(&settings, &borrowed(&documents), &labels).unwrap())
    });
    assert!(one == three);
    assert!(three.1 == three.0.count(&borrowed(&documents)));
}

#[test]
fn a_margin_depends_on_no_batch_thread_or_cache() {
    let (texts, _) = sample(300);
    let fresh = || trained(&settings(&["words:1-2", "word-characters:1-5"]), 1).2;
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let together = pool(8).install(|| fresh().margins(&texts));

    let scorer = fresh();
    let mut alone: Vec<f32> =
        texts.iter().rev().map(|text| scorer.margins(&[text])[(0, 0)]).collect();
    alone.reverse();
    assert_eq!(alone, together.as_slice().unwrap());

    // Enough terms to make the cache start afresh.
    scorer.margins(&[&"ja".repeat(2_200_000)]);
    assert_eq!(pool(1).install(|| scorer.margins(&texts)), together);
}

#[test]
fn terms_that_differ_in_one_byte_or_in_length_stay_apart() {
    let variants = |length: usize| {
        let with_b_at = move |odd| (0..length).map(move |at| if at == odd { 'b' } else { 'a' });
        (0..=length).map(move |odd| String::from_iter(with_b_at(odd)))
    };
    let words: Vec<String> = (1..=20).flat_map(variants).collect();
    let (featurizer, _) = fit(&settings(&["words:1"]), &[&words.join(" ")], &[true]);
    assert_eq!(featurizer.width(), words.len());
}
