//! What every back end must pass, as functions of the back end.

mod cases;
mod differences;
mod edges;
mod pytorch;

pub use cases::{BRANCHES, corpus, small_settings};
pub use differences::{agrees_with_finite_differences, agrees_with_the_f32_cpu};
pub use edges::{a_score_ignores_its_batch, steps_repeat_exactly, survives_empty_and_lone_texts};
pub use pytorch::agrees_with_pytorch;

/// How far a back end may stray, as relative errors.
#[derive(Clone, Copy)]
pub struct Tolerance {
    /// Of margins and losses.
    pub outputs: f64,
    /// Of each tensor's gradient, and of its change over some steps.
    pub gradients: f64,
    /// Of margins after those steps, which inherit some of the gradients' error.
    pub trained: f64,
}

impl Tolerance {
    pub const F32: Self = Self { outputs: 5e-5, gradients: 1e-3, trained: 5e-5 };
    /// For 16-bit products. Rounding can hand a maximum to another token, and its gradient with it.
    pub const HALF: Self = Self { outputs: 0.02, gradients: 0.2, trained: 0.06 };
}

#[track_caller]
fn assert_close<'a>(
    what: &str,
    found: impl IntoIterator<Item = &'a f32>,
    expected: impl IntoIterator<Item = &'a f32>,
    tolerance: f64,
) {
    let found = Vec::from_iter(found.into_iter().copied());
    let error = bronca_rnn::relative_error(&found, &Vec::from_iter(expected.into_iter().copied()));
    assert!(error <= tolerance, "{what} is off by {error:.1e}, and {tolerance:.0e} is allowed");
}
