//! Initial values follow Keras's formulas.

use bronca_rnn::{Network, SecondBranch, Settings};
use bronca_task::Task;

use crate::proofs::small_settings;

fn values(network: &Network, name: &str) -> Vec<f32> {
    let index = network.names().iter().position(|other| other == name).unwrap();
    network.tensors()[index].values.clone()
}

fn small(branch: SecondBranch) -> Network {
    Network::initial(small_settings(branch).architecture(21, &Task::default()), 0).unwrap()
}

#[test]
fn the_paper_s_networks_have_their_sizes() {
    let count = |second_branch| -> usize {
        let architecture =
            Settings { second_branch, ..Settings::default() }.architecture(100, &Task::default());
        let network = Network::initial(architecture, 0).unwrap();
        network.tensors().iter().map(|tensor| tensor.values.len()).sum()
    };
    let gate = 2 * 600 * (100 + 600 + 2);
    let head = |pooled: usize| (pooled + 1) * 144 + 4 * 144 + (144 + 1) * 2;
    assert_eq!(count(SecondBranch::Gru), 7 * gate + head(4800));
    assert_eq!(count(SecondBranch::Cnn), 4 * gate + 332 * (2 * 100 + 1) + head(2400 + 2 * 332));
}

#[test]
fn state_weights_have_orthonormal_columns_and_differ_by_direction() {
    let network = small(SecondBranch::Gru);
    let weights = values(&network, "gru.forward.state_weights");
    assert_ne!(weights, values(&network, "gru.backward.state_weights"));
    for first in 0..35 {
        for second in 0..35 {
            let overlap: f32 = weights.chunks(35).map(|row| row[first] * row[second]).sum();
            assert!((overlap - f32::from(first == second)).abs() < 1e-5);
        }
    }
}

#[test]
fn other_weights_fill_glorot_s_range() {
    let network = small(SecondBranch::Cnn);
    for (name, fans) in
        [("lstm.forward.input_weights", 21 + 4 * 35), ("convolution.weights", 2 * (21 + 37))]
    {
        let limit = (6.0 / fans as f32).sqrt();
        let weights = values(&network, name);
        assert!(weights.iter().all(|weight| weight.abs() <= limit));
        assert!(weights.iter().any(|&weight| weight > 0.98 * limit));
        assert!(weights.iter().any(|&weight| weight < -0.98 * limit));
    }
}

#[test]
fn only_the_forget_gate_starts_with_a_bias() {
    let network = small(SecondBranch::Gru);
    let expected = [[0.0; 35], [1.0; 35], [0.0; 35], [0.0; 35]].concat();
    assert_eq!(values(&network, "lstm.forward.state_bias"), expected);
    assert_eq!(values(&network, "lstm.forward.input_bias"), [0.0; 4 * 35]);
    assert_eq!(values(&network, "gru.forward.state_bias"), [0.0; 3 * 35]);
}
