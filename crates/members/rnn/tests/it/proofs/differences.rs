use bronca_compute::{Backend, Cpu, Limit, Role, Slot};
use bronca_rnn::{Network, NetworkScorer, Settings, Trainer};
use bronca_task::Task;

use super::cases::examples;
use super::{BRANCHES, Tolerance, assert_close, corpus, small_settings};

/// One step on a full ragged batch: its loss and gradients.
fn step<B: Backend + Clone>(
    backend: &B,
    settings: &Settings,
    network: &Network,
) -> (f64, Vec<Vec<f32>>) {
    let (sequences, labels) = corpus(settings.batch_size);
    let mut trainer = Trainer::new(backend, settings, network, &sequences, 3).unwrap();
    let loss = trainer.step(&examples(&sequences, &labels)).unwrap();
    (loss, trainer.read(Slot::Gradient).unwrap())
}

/// Initial values with the biases moved off zero, where an empty text sits on ReLU's corner.
fn network(settings: &Settings) -> Network {
    let architecture = settings.architecture(corpus(0).0.dimensions, &Task::default());
    let initial = Network::initial(architecture, 2).unwrap();
    let values = initial.tensors().iter().map(|tensor| {
        let reach = if tensor.role == Role::Vector { 0.1 } else { 0.0 };
        (1..).zip(&tensor.values).map(|(at, value)| value + reach * (at as f32).sin()).collect()
    });
    Network::with_values(architecture, values.collect()).unwrap()
}

/// Moving a tensor along the back end's gradient changes the loss by as much as that says. The
/// losses come from the CPU in f32, since 16-bit products would drown so small a change.
pub fn agrees_with_finite_differences<B: Backend + Clone>(backend: &B, tolerance: Tolerance) {
    const DISTANCE: f64 = 1e-3;
    /// A central difference in f32, across the corners of ReLU and the maximum, is no better.
    const OWN_ERROR: f64 = 0.02;
    for settings in BRANCHES.map(small_settings) {
        let network = network(&settings);
        let (_, gradients) = step(backend, &settings, &network);
        for (tensor, (name, gradient)) in network.names().iter().zip(&gradients).enumerate() {
            if gradient.is_empty() {
                continue;
            }
            let slope = gradient.iter().map(|&part| f64::from(part).powi(2)).sum::<f64>().sqrt();
            let loss_at = |distance: f64| {
                let mut values: Vec<_> =
                    network.tensors().iter().map(|t| t.values.clone()).collect();
                for (value, part) in values[tensor].iter_mut().zip(gradient) {
                    *value += part * (distance / slope) as f32;
                }
                let moved = Network::with_values(network.architecture(), values).unwrap();
                step(&Cpu::new(Limit::F32), &settings, &moved).0
            };
            let measured = (loss_at(DISTANCE) - loss_at(-DISTANCE)) / (2.0 * DISTANCE);
            let allowed = OWN_ERROR + tolerance.gradients;
            assert_close(&format!("slope of {name}"), &[slope as f32], &[measured as f32], allowed);
        }
    }
}

/// On a case large enough for every kind of tile, run and pass.
pub fn agrees_with_the_f32_cpu<B: Backend + Clone>(backend: &B, tolerance: Tolerance) {
    let reference = Cpu::new(Limit::Avx2);
    for settings in BRANCHES.map(small_settings) {
        let (network, (sequences, _)) = (network(&settings), corpus(settings.batch_size));
        let found = NetworkScorer::on(backend, &network).unwrap().margins(&sequences).unwrap();
        let expected =
            NetworkScorer::on(&reference, &network).unwrap().margins(&sequences).unwrap();
        assert_close("margins", &found, &expected, tolerance.outputs);

        let (_, found) = step(backend, &settings, &network);
        let (_, expected) = step(&reference, &settings, &network);
        for ((name, found), expected) in network.names().iter().zip(found).zip(expected) {
            assert_close(&format!("gradient of {name}"), &found, &expected, tolerance.gradients);
        }
    }
}
