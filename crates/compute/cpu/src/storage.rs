//! Descriptions of what a back end holds, and of the optimiser that changes it.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Training,
    Scoring,
}

/// The largest batch: so many texts, each of up to so many tokens and targets. None is zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capacity {
    pub texts: usize,
    pub length: usize,
    pub targets: usize,
}

impl Capacity {
    pub fn tokens(self) -> usize {
        self.texts * self.length
    }
}

/// A matrix between layers. `rows` is the most that it will hold, and is not zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MatrixSpec {
    pub rows: usize,
    pub columns: usize,
    pub gradient: bool,
}

/// A row-major parameter.
#[derive(Clone, Debug, PartialEq)]
pub struct Tensor {
    pub role: Role,
    pub rows: usize,
    pub columns: usize,
    pub values: Vec<f32>,
}

/// What reads a tensor, which tells a back end how to pack it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A recurrence's input weights, of this many gates.
    InputGates(usize),
    /// A recurrence's state weights, of this many gates.
    StateGates(usize),
    /// The weights of a dense layer or a convolution.
    Weights,
    /// A bias, scale or shift.
    Vector,
    /// A running statistic: the only role that is not trained, and has only [`Slot::Value`].
    Statistic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Value,
    /// As the last backward pass left it, before clipping.
    Gradient,
    FirstMoment,
    SecondMoment,
}

/// Adam as in PyTorch, after clipping by the norm of all trained tensors' gradients together:
///
/// ```text
/// g = gradient * min(1, clip_norm / (norm + 1e-6))
/// m = beta1 m + (1 - beta1) g
/// v = beta2 v + (1 - beta2) g g
/// w = w - step_size m / (sqrt(v) * variance_correction + epsilon)
/// ```
///
/// `step_size` and `variance_correction` come from the batch's [`StepScalars`](crate::StepScalars).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Adam {
    pub beta1: f32,
    pub beta2: f32,
    pub epsilon: f32,
    pub clip_norm: f32,
}
