//! Bad settings, rows and tables get an error that says what is wrong.

use bronca_device::DeviceChoice;
use bronca_resample::Synthetic;
use bronca_rnn::{
    EpochLog, FittedNetwork, Network, NetworkScorer, SecondBranch, Sequences, Settings,
};
use bronca_table::{Stored, Table};
use bronca_task::Labels;

use crate::training::Job;

fn job() -> Job {
    Job::new(SecondBranch::Cnn, 80, 2)
}

#[track_caller]
fn assert_refused(change: impl FnOnce(&mut Job), words: &str) {
    let mut job = job();
    change(&mut job);
    let message = job.run().map(drop).unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn a_setting_out_of_range_is_named() {
    assert_refused(|job| job.settings.units = 0, "train-rnn.units is 0");
    assert_refused(|job| job.settings.filters = usize::MAX, "train-rnn.filters");
    assert_refused(|job| job.settings.batch_size = 1, "train-rnn.batch_size is 1");
    assert_refused(|job| job.settings.dropout = 1.0, "train-rnn.dropout is 1");
    assert_refused(|job| job.settings.learning_rate = f64::NAN, "train-rnn.learning_rate is NaN");
    assert_refused(|job| job.settings.validation_share = 0.0, "train-rnn.validation_share");
    assert!(serde_json::from_str::<Settings>(r#"{"unit": 3}"#).is_err());
    assert!("gpu".parse::<DeviceChoice>().unwrap_err().to_string().contains("`gpu`"));
}

#[test]
fn rows_that_do_not_fit_are_named() {
    assert_refused(|job| job.labels = Labels::from_bools(&[true; 79]), "80 texts, 79 labels");
    assert_refused(
        |job| (job.labels, job.synthetic) = (Labels::from_bools(&[false; 80]), vec![]),
        "aggressive",
    );
    assert_refused(|job| job.sequences.texts[4].push(50), "text 4 names word 50");
    assert_refused(|job| job.sequences.dimensions = 0, "0 dimensions");
    let stray = Synthetic { first: 0, second: 80, weight: 0.5, head: 0 };
    assert_refused(|job| job.synthetic.insert(2, stray), "synthetic row 2");
}

#[test]
fn a_loss_that_is_not_finite_names_its_step() {
    assert_refused(|job| job.sequences.vectors[0] = f32::NAN, "finite at step 1:");
    assert_refused(|job| job.sequences.vectors.fill(f32::MAX), "finite at step 1:");
}

#[test]
fn a_huge_learning_rate_gives_finite_scores_or_an_error() {
    let mut job = job();
    job.settings.learning_rate = 1000.0;
    match job.run() {
        Ok(FittedNetwork { network, calibration, .. }) => {
            let margins =
                NetworkScorer::new(&network, &job.device).unwrap().margins(&job.sequences).unwrap();
            assert!(
                calibration.scores(&margins).probabilities.iter().all(|p| (0.0..=1.0).contains(p))
            );
        }
        Err(error) => assert!(error.to_string().contains("at step"), "{error}"),
    }
}

#[test]
fn a_scorer_refuses_other_vectors() {
    let mut job = job();
    let scorer = job.scorer();
    let narrow = Sequences { dimensions: 3, ..job.sequences.clone() };
    assert!(scorer.margins(&narrow).unwrap_err().to_string().contains("3 dimensions"));
    job.sequences.vectors.fill(f32::NAN);
    assert!(scorer.margins(&job.sequences).unwrap_err().to_string().contains("text 1 "));
}

#[test]
fn tables_round_trip_and_edited_ones_are_refused() {
    let FittedNetwork { network, log, .. } = job().run().unwrap();
    let table = network.to_table();
    assert!(Network::from_table(&table).unwrap() == network);
    assert_eq!(EpochLog::from_table(&log.to_table()).unwrap(), log);

    let refusal = |table: &Table| Network::from_table(table).map(drop).unwrap_err().to_string();
    let with_units = |units| {
        table.clone().with_header(&bronca_rnn::Architecture { units, ..network.architecture() })
    };
    assert!(refusal(&with_units(36)).contains("lstm.forward.input_weights"));
    assert!(refusal(&with_units(usize::MAX)).contains("units"));

    let mut values: Vec<Vec<f32>> = table.column("values").unwrap();
    values[1][0] = f32::INFINITY;
    let labelled = Table::new().with_header(&network.architecture());
    let labelled = labelled.with_columns_of(&table, &["name", "shape"]).unwrap();
    assert!(refusal(&labelled.with_column("values", values)).contains("not finite"));
}
