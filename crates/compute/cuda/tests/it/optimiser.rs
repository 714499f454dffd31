//! Clipping and Adam agree with the CPU's, over more weights than the grid has threads.

use bronca_compute::{Adam, Backend, Capacity, Mode, Role, Slot};
use bronca_cuda::Cuda;

use crate::chain::{Chain, Findings, assert_close, f32_cpu, ragged};
use crate::stand_in::{self, PERSISTENT};

/// The first step is clipped, and the second is not.
fn two_steps(backend: &impl Backend) -> Findings {
    let mut chain = Chain::new(1);
    let trained = [chain.tensor(Role::Weights, 130, 141), chain.tensor(Role::Vector, 1, 33)];
    let statistic = chain.tensor(Role::Statistic, 1, 5);
    let mut parameters = backend.parameters(&chain.tensors, Mode::Training).unwrap();
    let mut batch = backend.batch(Capacity { texts: 1, length: 1, targets: 2 }).unwrap();
    backend.upload(&ragged(1, 1), &mut batch).unwrap();

    let adam = Adam { beta1: 0.9, beta2: 0.999, epsilon: 1e-4, clip_norm: 1.0 };
    for largest in [1.0, 0.005] {
        for tensor in trained {
            let gradient = chain.numbers(chain.tensors[tensor].values.len(), largest);
            backend.write_tensor(&mut parameters, tensor, Slot::Gradient, &gradient).unwrap();
        }
        backend.optimise(&adam, &batch, &mut parameters).unwrap();
    }

    let slots = [Slot::Value, Slot::Gradient, Slot::FirstMoment, Slot::SecondMoment];
    let wanted = trained.into_iter().flat_map(|tensor| slots.map(|slot| (tensor, slot)));
    let read = |(tensor, slot)| {
        let values = backend.read_tensor(&parameters, tensor, slot).unwrap();
        (format!("{slot:?} of tensor {tensor}"), values)
    };
    wanted.chain([(statistic, Slot::Value)]).map(read).collect()
}

#[test]
fn adam_agrees_with_the_cpu() {
    stand_in::on(&[PERSISTENT], |_| {
        assert_close(&two_steps(&Cuda::open().unwrap()), &two_steps(&f32_cpu()), 1e-5);
    });
}
