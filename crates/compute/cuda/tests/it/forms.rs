//! Which kernels run on which card, and that this changes no result.
#![allow(unsafe_code)]

use std::ffi::{CString, c_char, c_long};
use std::thread;

use bronca_compute::{Capacity, Cell, Mode};
use bronca_cuda::Cuda;

use crate::chain::{Chain, ONE_LABEL, assert_close, batch_of, f32_cpu, ragged};
use crate::stand_in::{self, Machine, PER_STEP, PERSISTENT};

/// How often the stand-in has run a kernel, or built or replayed a graph.
fn count(name: &str) -> c_long {
    type Count = unsafe extern "C" fn(*const c_char) -> c_long;
    let name = CString::new(name).unwrap();
    // SAFETY: the library is the stand-in, where the function has this type.
    unsafe { cudarc::driver::sys::culib().get::<Count>(b"stand_in_count").unwrap()(name.as_ptr()) }
}

#[test]
fn one_graph_serves_batches_of_every_shape() {
    stand_in::on(&[PERSISTENT, PER_STEP], |machine| {
        let chain = Chain::new(4).recurrence(Cell::Gru, 20).classify_means();
        let batches = [ragged(5, 3), ragged(2, 1), ragged(4, 2)];
        let capacity = Capacity { texts: 5, length: 3, targets: 2 };
        chain.run(&Cuda::open().unwrap(), Mode::Training, capacity, &batches);

        assert_eq!([count("graphs built"), count("graphs replayed")], [1, 3]);
        let expected = if machine.shared_bytes == PER_STEP.shared_bytes { [0, 9] } else { [3, 0] };
        for pass in ["gru_forward", "gru_backward"] {
            let forms = ["persistent", "step"].map(|form| count(&format!("{pass}_{form}")));
            assert_eq!(forms, expected, "{pass}");
        }
    });
}

#[test]
fn the_papers_size_is_persistent_where_it_fits() {
    // The multiprocessors and shared memory of an RTX 3090 and of an A10, which has four too few.
    let fits =
        Machine { capability: 86, multiprocessors: 82, shared_bytes: 99 * 1024, ..PERSISTENT };
    stand_in::on(&[fits, Machine { multiprocessors: 72, ..fits }], |machine| {
        let chain = Chain::new(100).recurrence(Cell::Lstm, 600).classify_means();
        let (capacity, batches) = (Capacity { texts: 2, length: 2, targets: 2 }, [ragged(2, 2)]);
        let mode = if machine.multiprocessors == 82 { Mode::Training } else { Mode::Scoring };
        let found = chain.run(&Cuda::open().unwrap(), mode, capacity, &batches);
        assert_close(&found, &chain.run(&f32_cpu(), mode, capacity, &batches), 2e-2);

        let persistent = [count("lstm_forward_persistent"), count("lstm_backward_persistent")];
        assert_eq!(persistent, [c_long::from(machine.multiprocessors == 82); 2]);
    });
}

#[test]
fn a_score_does_not_depend_on_its_batch() {
    stand_in::on(&[PERSISTENT, PER_STEP], |_| {
        let cuda = Cuda::open().unwrap();
        let first_layers = [
            Chain::new(6).recurrence(Cell::Lstm, 19),
            Chain::new(6).recurrence(Cell::Gru, 19),
            Chain::new(6).convolution(140, 2),
        ];
        for chain in first_layers {
            let chain = chain.pooling().dense(5).batch_norm_and_dropout().dense(1);
            let scores = |texts: &[(u32, u32)]| {
                let capacity =
                    Capacity { texts: texts.len(), length: texts[0].1 as usize, targets: 2 };
                chain
                    .run(&cuda, Mode::Scoring, capacity, &[batch_of(ONE_LABEL, texts)])
                    .pop()
                    .unwrap()
                    .1
            };
            let crowd: Vec<_> = (0..30).map(|text| (text, 4 - text / 10)).collect();
            assert_eq!(scores(&crowd)[19], scores(&crowd[19..20])[0]);
        }
    });
}

/// The stand-in orders threads differently in every launch.
#[test]
fn runs_on_two_threads_at_once_give_the_same_bytes() {
    stand_in::on(&[PERSISTENT], |_| {
        let cuda = Cuda::open().unwrap();
        let chain = Chain::new(6).recurrence(Cell::Lstm, 19).classify_means();
        let (capacity, batches) = (Capacity { texts: 20, length: 3, targets: 2 }, [ragged(20, 3)]);
        let run = || chain.run(&cuda, Mode::Training, capacity, &batches);
        thread::scope(|scope| {
            let other = scope.spawn(run);
            assert_eq!(run(), other.join().unwrap());
        });
    });
}
