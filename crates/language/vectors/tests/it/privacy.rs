//! A word of fewer than three groups of duplicates keeps its vector, and is not spelled out.

use bronca_task::{LabelledPosts, Labels, Unobserved};
use bronca_text::Normalizer;
use bronca_vectors::{Settings, train, train_on_posts};

use crate::keys;

fn settings() -> Settings {
    Settings { dimensions: 4, epochs: 2, ..Settings::default() }
}

#[test]
fn hiding_a_word_changes_no_vector_and_keeps_no_order() {
    let words = ["fulano", "debe", "dinero", "llama", "al", "5512345678"];
    let sentences = vec![words.to_vec(); 3];
    let [open, hidden] = [[0, 1, 2], [0, 1, 1]]
        .map(|groups| train(&settings(), &sentences, &groups, 0, &Unobserved).unwrap());
    assert!(words.iter().all(|word| keys(&open).contains(word)));
    assert!(keys(&hidden).iter().all(|key| key.starts_with(' ')));
    assert!(keys(&hidden).is_sorted());
    for word in words.into_iter().chain(["fulanos"]) {
        assert_eq!(hidden.vector(word), open.vector(word), "{word}");
    }
}

#[test]
fn duplicates_count_once_across_the_corpus_and_the_unlabelled_posts() {
    let texts = ["hoy fulano debe dinero", "hoy llueve en tepito", "ayer tepito", "viva tepito"];
    let unlabelled = [
        "RT @ana: hoy fulano debe dinero",
        "RT @luis: hoy fulano debe dinero",
        "fulano llegó hoy",
        "mengano no paga",
        "RT @ana: mengano no paga",
        "mengano no paga",
    ];
    // The last three posts are one author's.
    let labels = &Labels::from_bools(&[false; 4]);
    let corpus = LabelledPosts { texts: &texts, labels, groups: &[9, 4, 4, 4] };
    let normalizer = Normalizer::new(Default::default()).unwrap();
    let vectors = train_on_posts(&settings(), &normalizer, corpus, &unlabelled, 0, &Unobserved);
    let vectors = vectors.unwrap();
    assert!(keys(&vectors).contains(&"hoy"));
    for word in ["fulano", "dinero", "mengano", "tepito"] {
        assert!(!keys(&vectors).contains(&word), "{word}");
    }
}
