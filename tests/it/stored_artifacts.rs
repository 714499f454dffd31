//! Today's stages go on from the files that the stages of format 1 wrote.

use bronca_search::TrialLog;

use crate::scratch::{Scratch, rnn, root};

fn format_1() -> Scratch {
    let scratch = Scratch::new();
    scratch.run(&format!("cp -r '{}'/* .", root().join("tests/artifacts/format-1").display()));
    scratch
}

#[test]
fn stored_features_train_the_svm_that_they_trained() {
    let scratch = format_1();
    scratch.run(
        "train-svm svm/features.parquet --synthetic svm/synthetic.parquet --recipe fast \
         --set train-svm.primer=0 --set train-svm.counterexamples=0 --force --out model",
    );
    let expected: Vec<f32> =
        serde_json::from_str(&scratch.text("svm/held-out-margins.json")).unwrap();
    let found = scratch.artifact("model/calibration.parquet").column::<f32>("margin").unwrap();
    assert_eq!(found.len(), expected.len());
    assert!(found.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-4), "{found:?}");
}

#[test]
fn every_other_stored_artifact_serves_its_next_stage() {
    let scratch = format_1();
    scratch.run("normalize corpus.parquet --recipe fast --out normalized.parquet");
    scratch.run("featurize svm/normalized.parquet --recipe fast --out features.parquet");
    scratch.run(&format!(
        "train-rnn rnn/normalized.parquet --vectors rnn/vectors.parquet \
         --synthetic rnn/synthetic.parquet {} --force --out model",
        rnn()
    ));
    assert_eq!(scratch.scores("model", "corpus.parquet --split test").len(), 8);
    let log: TrialLog = scratch.artifact("search/trials.parquet").load().unwrap();
    assert!(log.winner().is_some() && !log.out_of_time());
}
