//! The fixtures come from scripts/fixtures/network.py.

use bronca_compute::{Backend, Role, Slot};
use bronca_rnn::{Example, Network, Scorer, SecondBranch, Sequences, Settings, Trainer};
use serde::Deserialize;

use super::{Tolerance, assert_close};

#[derive(Deserialize)]
struct Case {
    settings: Settings,
    seed: u64,
    dimensions: usize,
    vectors: Vec<f32>,
    texts: Vec<Vec<u32>>,
    labels: Vec<bool>,
    batches: Vec<Vec<(usize, usize, f32)>>,
}

struct Numbers(&'static [u8]);

impl Numbers {
    fn take(&mut self, count: usize) -> Vec<f32> {
        let bytes = self.0.split_off(..4 * count).expect("the fixture is long enough");
        bytes.as_chunks().0.iter().map(|&number| f32::from_le_bytes(number)).collect()
    }
}

/// Margins, losses, gradients and three optimiser steps, with dropout, SMOTE's mixing and clipping.
pub fn agrees_with_pytorch<B: Backend + Clone>(backend: &B, tolerance: Tolerance) {
    compare(
        backend,
        tolerance,
        SecondBranch::Gru,
        Numbers(include_bytes!("../../fixtures/gru.f32")),
    );
    compare(
        backend,
        tolerance,
        SecondBranch::Cnn,
        Numbers(include_bytes!("../../fixtures/cnn.f32")),
    );
}

fn compare<B: Backend + Clone>(
    backend: &B,
    tolerance: Tolerance,
    second_branch: SecondBranch,
    mut expected: Numbers,
) {
    let case: Case = serde_json::from_str(include_str!("../../fixtures/network.json")).unwrap();
    let Case { settings, seed, dimensions, vectors, texts, labels, batches } = case;
    let settings = Settings { second_branch, ..settings };
    let sequences = Sequences { dimensions, vectors, texts };
    let texts: Vec<_> = sequences.texts.iter().map(Vec::as_slice).collect();
    let architecture = settings.architecture(dimensions);
    let shapes = Network::initial(architecture, 0).unwrap();
    let values = shapes.tensors().iter().map(|tensor| expected.take(tensor.values.len())).collect();
    let network = Network::with_values(architecture, values).unwrap();
    let named = || network.names().into_iter().zip(network.tensors());

    let margins = Scorer::on(backend, &network).unwrap().margins(&sequences).unwrap();
    assert_close("margins", &margins, &expected.take(texts.len()), tolerance.outputs);

    let mut trainer = Trainer::new(backend, &settings, &network, &sequences, seed).unwrap();
    let (mut losses, mut gradients) = (Vec::new(), Vec::new());
    for batch in &batches {
        let example = |&(first, second, weight): &(usize, usize, f32)| {
            Example::mixed(texts[first], texts[second], weight, labels[first])
        };
        losses.push(trainer.step(&batch.iter().map(example).collect::<Vec<_>>()).unwrap() as f32);
        gradients.push(trainer.read(Slot::Gradient).unwrap());
    }
    assert_close("losses", &losses, &expected.take(batches.len()), tolerance.outputs);
    for ((name, tensor), found) in named().zip(&gradients[0]) {
        if tensor.role != Role::Statistic {
            let expected = expected.take(tensor.values.len());
            assert_close(&format!("gradient of {name}"), found, &expected, tolerance.gradients);
        }
    }

    for ((name, tensor), found) in named().zip(trainer.read(Slot::Value).unwrap()) {
        let change = |values: &[f32]| -> Vec<f32> {
            values.iter().zip(&tensor.values).map(|(after, before)| after - before).collect()
        };
        let expected = change(&expected.take(found.len()));
        assert_close(&format!("change of {name}"), &change(&found), &expected, tolerance.gradients);
    }
    let margins = trainer.margins(&texts).unwrap();
    assert_close("trained margins", &margins, &expected.take(texts.len()), tolerance.trained);
    assert!(expected.0.is_empty());
}
