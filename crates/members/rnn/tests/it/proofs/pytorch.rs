//! The fixtures come from scripts/fixtures/network.py.

use std::collections::BTreeMap;

use bronca_compute::{Backend, Role, Slot};
use bronca_rnn::{Example, Network, NetworkScorer, SecondBranch, Sequences, Settings, Trainer};
use bronca_task::Task;
use serde::Deserialize;

use super::{Tolerance, assert_close};

#[derive(Deserialize)]
struct Case {
    settings: Settings,
    seed: u64,
    dimensions: usize,
    vectors: Vec<f32>,
    texts: Vec<Vec<u32>>,
    variants: BTreeMap<String, Variant>,
    batches: Vec<Vec<(usize, usize, f32)>>,
}

#[derive(Deserialize)]
struct Variant {
    branch: SecondBranch,
    steps: usize,
    task: Task,
    labels: Vec<Vec<Option<f32>>>,
}

struct Numbers(&'static [u8]);

impl Numbers {
    fn take(&mut self, count: usize) -> Vec<f32> {
        let bytes = self.0.split_off(..4 * count).expect("the fixture is long enough");
        bytes.as_chunks().0.iter().map(|&number| f32::from_le_bytes(number)).collect()
    }
}

/// Margins, losses, gradients and optimiser steps, with dropout, SMOTE's mixing and clipping.
/// The last two variants have soft and missing labels.
pub fn agrees_with_pytorch<B: Backend + Clone>(backend: &B, tolerance: Tolerance) {
    let variants: [(&str, &[u8]); 4] = [
        ("gru", include_bytes!("../../fixtures/gru.f32")),
        ("cnn", include_bytes!("../../fixtures/cnn.f32")),
        ("labels", include_bytes!("../../fixtures/labels.f32")),
        ("classes", include_bytes!("../../fixtures/classes.f32")),
    ];
    for (variant, numbers) in variants {
        compare(backend, tolerance, variant, Numbers(numbers));
    }
}

fn compare<B: Backend + Clone>(
    backend: &B,
    tolerance: Tolerance,
    variant: &str,
    mut expected: Numbers,
) {
    let case: Case = serde_json::from_str(include_str!("../../fixtures/network.json")).unwrap();
    let Case { settings, seed, dimensions, vectors, texts, variants, batches } = case;
    let Variant { branch: second_branch, steps, ref task, ref labels } = variants[variant];
    let settings = Settings { second_branch, ..settings };
    let sequences = Sequences { dimensions, vectors, texts };
    let texts: Vec<_> = sequences.texts.iter().map(Vec::as_slice).collect();
    let architecture = settings.architecture(dimensions, task);
    let shapes = Network::initial(architecture, 0).unwrap();
    let values = shapes.tensors().iter().map(|tensor| expected.take(tensor.values.len())).collect();
    let network = Network::with_values(architecture, values).unwrap();
    let named = || network.names().into_iter().zip(network.tensors());

    let margins = NetworkScorer::on(backend, &network).unwrap().margins(&sequences).unwrap();
    assert_close("margins", &margins, &expected.take(margins.len()), tolerance.outputs);

    let mut trainer = Trainer::new(backend, &settings, &network, &sequences, seed).unwrap();
    let (mut losses, mut gradients) = (Vec::new(), Vec::new());
    for batch in &batches[..steps] {
        let example = |&(first, second, weight): &(usize, usize, f32)| {
            Example::mixed(texts[first], texts[second], weight, &labels[first])
        };
        losses.push(trainer.step(&batch.iter().map(example).collect::<Vec<_>>()).unwrap() as f32);
        gradients.push(trainer.read(Slot::Gradient).unwrap());
    }
    assert_close("losses", &losses, &expected.take(steps), tolerance.outputs);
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
    assert_close("trained margins", &margins, &expected.take(margins.len()), tolerance.trained);
    assert!(expected.0.is_empty());
}
