//! The proofs, on the CUDA kernels in each of their forms, through the stand-in driver.

use bronca_cuda::Cuda;
use bronca_device::DeviceChoice;
use bronca_rnn::{Device, NetworkError, SecondBranch};

use crate::proofs::{self, Tolerance};
use crate::resuming::Recorder;
use crate::stand_in::{self, F16, Machine, PER_STEP, PERSISTENT};
use crate::training::Job;

fn each_form(proof: impl FnOnce(&Cuda)) {
    stand_in::on(&[PERSISTENT, PER_STEP, F16], |_| proof(&Cuda::open().unwrap()));
}

#[test]
fn agrees_with_pytorch() {
    each_form(|cuda| proofs::agrees_with_pytorch(cuda, Tolerance::HALF));
}

#[test]
fn agrees_with_finite_differences() {
    each_form(|cuda| proofs::agrees_with_finite_differences(cuda, Tolerance::HALF));
}

#[test]
fn a_score_ignores_its_batch() {
    each_form(|cuda| proofs::a_score_ignores_its_batch(cuda, 5));
}

#[test]
fn steps_repeat_exactly() {
    stand_in::on(&[PERSISTENT], |_| proofs::steps_repeat_exactly(&Cuda::open().unwrap()));
}

#[test]
fn survives_empty_and_lone_texts() {
    each_form(proofs::survives_empty_and_lone_texts);
}

#[test]
fn auto_takes_a_card_that_passes_its_check_and_says_why_it_leaves_another() {
    let (absent, too_old) = (Machine { cards: 0, ..F16 }, Machine { capability: 60, ..F16 });
    stand_in::on(&[PERSISTENT, F16, absent, too_old], |machine| {
        let heard = Recorder::default();
        let device = Device::select_for(DeviceChoice::Auto, &heard).unwrap();
        let is_usable = machine.cards > 0 && machine.capability >= F16.capability;
        assert_eq!(device.describe().starts_with("CPU"), !is_usable);
        assert_eq!(
            heard.notes.lock().unwrap().len(),
            usize::from(machine.capability == too_old.capability)
        );
    });
}

#[test]
fn a_card_is_refused_for_a_fault_in_anything_that_training_may_run() {
    // None of these shows in the first gradients of a network that is small enough to be persistent.
    let faults = ["gru_forward_step", "lstm_backward_step", "adam_step", "replays"];
    stand_in::on(&faults.map(|broken| Machine { broken, ..PERSISTENT }), |_| {
        let error = Device::select(DeviceChoice::Cuda).err().expect("the card should be refused");
        assert!(matches!(error, NetworkError::SelfCheck { .. }), "{error}");
    });
}

#[test]
fn a_card_ignores_the_cpus_checkpoint() {
    stand_in::on(&[PERSISTENT], |_| {
        let (mut job, on_cpu) = (Job::new(SecondBranch::Cnn, 20, 1), Recorder::default());
        job.watch(&on_cpu).unwrap();
        job.device = Device::select(DeviceChoice::Cuda).unwrap();
        let earlier = on_cpu.checkpoints.into_inner().unwrap().pop();
        let on_card = Recorder { earlier, ..Recorder::default() };
        job.watch(&on_card).unwrap();
        assert_eq!(on_card.reports.into_inner().unwrap(), on_cpu.reports.into_inner().unwrap());
    });
}
