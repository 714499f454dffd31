//! Models of every format version still open, and still give the scores that they gave.

use bronca_artifact::FORMAT_VERSION;

use crate::scratch::{Scratch, root};

#[test]
fn stored_models_keep_their_scores() {
    let scratch = Scratch::new();
    for version in 1..=FORMAT_VERSION {
        // Processors with and without bf16 round a network's products differently.
        let linear = ["svm", "fast", "stack"].map(|kind| (kind, 1e-5));
        let neural = ["gru", "cnn", "encoder"].map(|kind| (kind, 0.02));
        for (kind, tolerance) in [linear, neural].concat() {
            let stored = root().join(format!("tests/models/format-{version}/{kind}"));
            let expected = std::fs::read_to_string(stored.with_extension("jsonl")).unwrap();
            let expected: Vec<serde_json::Value> =
                expected.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
            let texts: Vec<_> = expected.iter().map(|row| row["text"].as_str().unwrap()).collect();
            let scores = scratch.probabilities(&format!("'{}'", stored.display()), &texts);
            assert!(scores.len() >= 10);
            for (score, row) in scores.iter().zip(&expected) {
                let rise = score - row["probability"].as_f64().unwrap();
                // Format 1 scored only the whole post, which is now one of its passages.
                let has_passages = row["text"].as_str().unwrap().contains(['.', ',']);
                let drift = if version == 1 && has_passages { -rise } else { rise.abs() };
                assert!(drift <= tolerance, "{kind}, format {version}: {score} for {row}");
            }
        }
    }
}
