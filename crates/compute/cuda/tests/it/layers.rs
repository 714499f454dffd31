//! Every output and gradient agrees with the CPU's f32 path, at sizes that span several tiles and
//! fill none. (crates/members/rnn checks both against PyTorch.)

use bronca_compute::{Capacity, Cell, Heads, Mode, Role};
use bronca_cuda::Cuda;

use crate::chain::{Chain, ONE_LABEL, assert_close, f32_cpu, ragged, ragged_for};
use crate::stand_in::{self, F16, Machine, PER_STEP, PERSISTENT};

/// Batches that shrink and grow again show any reliance on what an earlier one left behind.
fn agrees_with_the_cpu(chain: &Chain, machine: Machine) {
    let capacity = Capacity { texts: 67, length: 4, targets: chain.heads().logits() };
    let batches = [(67, 4), (3, 2), (1, 0), (18, 3)]
        .map(|(texts, longest)| ragged_for(chain.heads(), texts, longest));
    let tolerance = if machine.capability >= 80 { 2e-2 } else { 3e-3 };
    let cuda = Cuda::open().unwrap();
    for (mode, batches) in [(Mode::Training, &batches[..]), (Mode::Scoring, &batches[2..])] {
        let expected = chain.run(&f32_cpu(), mode, capacity, batches);
        assert_close(&chain.run(&cuda, mode, capacity, batches), &expected, tolerance);
    }
}

#[test]
fn lstm_agrees_with_the_cpu() {
    stand_in::on(&[PERSISTENT, PER_STEP, F16], |machine| {
        agrees_with_the_cpu(&Chain::new(11).recurrence(Cell::Lstm, 35).classify_means(), machine);
    });
}

#[test]
fn gru_agrees_with_the_cpu() {
    stand_in::on(&[PERSISTENT, PER_STEP, F16], |machine| {
        agrees_with_the_cpu(&Chain::new(11).recurrence(Cell::Gru, 35).classify_means(), machine);
    });
}

#[test]
fn convolution_and_pooling_agree_with_the_cpu() {
    stand_in::on(&[PERSISTENT, F16], |machine| {
        agrees_with_the_cpu(
            &Chain::new(23).convolution(67, 3).pooling().classify(ONE_LABEL),
            machine,
        );
    });
}

#[test]
fn dense_batch_norm_and_dropout_agree_with_the_cpu() {
    stand_in::on(&[PERSISTENT, F16], |machine| {
        // The first dense layer's 262 inputs take two slices. Batch norm would cancel the gradient
        // of a bias just before it, and leave only rounding to compare, so it comes first.
        let pooled = Chain::new(131).pooling().batch_norm_and_dropout();
        agrees_with_the_cpu(&pooled.dense(70).classify(Heads::Classes(3)), machine);
    });
}

#[test]
fn batch_norm_passes_its_gradient_back() {
    stand_in::on(&[PERSISTENT], |machine| {
        let pooled = Chain::new(5).convolution(9, 2).pooling();
        agrees_with_the_cpu(&pooled.batch_norm_and_dropout().classify(ONE_LABEL), machine);
    });
}

#[test]
fn losses_of_several_heads_agree_with_the_cpu() {
    stand_in::on(&[F16], |machine| {
        for heads in [Heads::Labels(5), Heads::Classes(2), Heads::Classes(6)] {
            agrees_with_the_cpu(&Chain::new(7).pooling().classify(heads), machine);
        }
    });
}

#[test]
fn small_gradients_survive_f16() {
    stand_in::on(&[F16], |_| {
        let mut chain = Chain::new(11).recurrence(Cell::Lstm, 9).classify_means();
        // The gates' gradients become about 1e-7, and the smallest f16 is 6e-8.
        let head = chain.tensors.iter_mut().find(|tensor| tensor.role == Role::Weights).unwrap();
        head.values.iter_mut().for_each(|weight| *weight /= 1024.0);

        let (capacity, batches) = (Capacity { texts: 20, length: 4, targets: 2 }, [ragged(20, 4)]);
        let found = chain.run(&Cuda::open().unwrap(), Mode::Training, capacity, &batches);
        assert_close(&found, &chain.run(&f32_cpu(), Mode::Training, capacity, &batches), 3e-3);
    });
}
