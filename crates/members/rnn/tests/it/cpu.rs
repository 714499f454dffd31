//! The proofs, on each kind of product that this processor has.

use bronca_compute::{Cpu, Limit};

use crate::proofs::{self, Tolerance};

fn each_kind(proof: impl Fn(&Cpu, Tolerance)) {
    proof(&Cpu::new(Limit::Avx2), Tolerance::F32);
    proof(&Cpu::new(Limit::Avx2Int8), Tolerance::HALF);
    proof(&Cpu::new(Limit::F32), Tolerance::F32);
    proof(&Cpu::new(Limit::Bf16), Tolerance::HALF);
    proof(&Cpu::new(Limit::Int8), Tolerance::HALF);
}

#[test]
fn agrees_with_pytorch() {
    each_kind(proofs::agrees_with_pytorch);
}

#[test]
fn agrees_with_finite_differences() {
    each_kind(proofs::agrees_with_finite_differences);
}

#[test]
fn every_kind_of_product_agrees_with_f32() {
    each_kind(proofs::agrees_with_the_f32_cpu);
}

#[test]
fn a_score_ignores_its_batch() {
    each_kind(|cpu, _| proofs::a_score_ignores_its_batch(cpu, 230));
}

#[test]
fn steps_repeat_exactly() {
    each_kind(|cpu, _| proofs::steps_repeat_exactly(cpu));
}

#[test]
fn survives_empty_and_lone_texts() {
    each_kind(|cpu, _| proofs::survives_empty_and_lone_texts(cpu));
}

#[test]
fn the_survey_passes_the_cpu() {
    let lines = bronca_rnn::survey();
    assert!(lines[0].starts_with("cpu: CPU") && lines[0].contains("agrees"), "{lines:?}");
}
