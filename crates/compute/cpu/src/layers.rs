//! What each layer computes.
//!
//! Letters: `B` texts, `N` tokens in the packed order of [`PackedBatch`](crate::PackedBatch),
//! `I` inputs, `H` units, `G` gates. Tensors are named by index, and laid out as in PyTorch.
//!
//! A back end may round the operands of products to 16 bits, and in scoring to 8. It sums in 32.

use crate::Heads;

/// A layer, which reads one matrix and writes another.
#[derive(Clone, Debug, PartialEq)]
pub enum LayerSpec {
    Embedding(Embedding),
    Recurrence(Recurrence),
    Convolution(Convolution),
    Pooling(Pooling),
    Dense(Dense),
    BatchNorm(BatchNorm),
    /// `[B, columns]` to the same: `y[b, c] = x[b, c] * dropout.factor(noise, b * columns + c)` in
    /// training, a copy in scoring. Backward sets the input's gradient.
    Dropout {
        columns: usize,
        dropout: Dropout,
    },
    /// Logits `[B, heads.logits()]` to each text's [`Heads::loss`] against its targets, `[B, 1]`.
    ///
    /// Backward starts the chain, so the output has no gradient. It sets the input's to that of
    /// the mean loss, as [`Heads::gradient`] does.
    SoftmaxLoss(Heads),
}

/// Frozen word vectors `[words, dimensions]` to `[N, dimensions]`. Backward does nothing.
///
/// `y[n] = (1 - weight) * x[first] + weight * x[second]` for the batch's token `n`. In training,
/// column `c` of every token of text `b` is then multiplied by
/// `dropout.factor(noise, b * dimensions + c)`.
#[derive(Clone, Debug, PartialEq)]
pub struct Embedding {
    pub dimensions: usize,
    pub dropout: Dropout,
}

/// A bidirectional recurrence, `[N, I]` to `[N, 2H]`. The input has no gradient.
///
/// `directions[0]` reads each text from its first token and fills columns `0..H`; `directions[1]`
/// reads it from its own last token and fills `H..2H`. Both start from a state of zeros, and write
/// `h'` in the row of the token just read.
#[derive(Clone, Debug, PartialEq)]
pub struct Recurrence {
    pub cell: Cell,
    pub inputs: usize,
    pub units: usize,
    pub directions: [Direction; 2],
}

/// With `a = W x + b` from the input and `u = U h + d` from the state, each cut into `G` gates:
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    /// Gates `i, f, g, o = σ(a0 + u0), σ(a1 + u1), tanh(a2 + u2), σ(a3 + u3)`.
    /// Then `c' = f c + i g` and `h' = o tanh(c')`.
    Lstm,
    /// Gates `r, z, n = σ(a0 + u0), σ(a1 + u1), tanh(a2 + r u2)`. Then `h' = (1 - z) n + z h`.
    Gru,
}

impl Cell {
    pub const fn gates(self) -> usize {
        match self {
            Self::Lstm => 4,
            Self::Gru => 3,
        }
    }
}

/// The tensors of one direction. Gate `g` of unit `j` is row `g * H + j`, or that bias column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Direction {
    /// `W`, `[G * H, I]`, with [`Role::InputGates`](crate::Role::InputGates).
    pub input_weights: usize,
    /// `U`, `[G * H, H]`, with [`Role::StateGates`](crate::Role::StateGates).
    pub state_weights: usize,
    /// `b`, `[1, G * H]`.
    pub input_bias: usize,
    /// `d`, `[1, G * H]`.
    pub state_bias: usize,
}

/// A convolution along each text with ReLU, `[N, I]` to `[N, filters]`. The input has no gradient.
///
/// `y[t] = max(0, bias + Σ_k weights[:, k * I..(k + 1) * I] x[t + k])` for `k` in `0..width`, where
/// `x` is zero past the text's end.
#[derive(Clone, Debug, PartialEq)]
pub struct Convolution {
    pub inputs: usize,
    pub filters: usize,
    pub width: usize,
    /// `[filters, width * I]`, with [`Role::Weights`](crate::Role::Weights).
    pub weights: usize,
    /// `[1, filters]`.
    pub bias: usize,
}

/// Each text's mean and maximum over its tokens, `[N, columns]` to part of a wider `[B, _]`.
///
/// Means go to the output's columns `offset..offset + columns`, and maxima to the next `columns`.
/// Both are zero for an empty text. Backward sets the input's gradient; among equal maxima the
/// earliest token takes it.
#[derive(Clone, Debug, PartialEq)]
pub struct Pooling {
    pub columns: usize,
    pub offset: usize,
}

/// `[B, I]` to `[B, outputs]`: `y = weights x + bias`, then `max(0, y)` if `relu`.
/// Backward sets the input's gradient.
#[derive(Clone, Debug, PartialEq)]
pub struct Dense {
    pub inputs: usize,
    pub outputs: usize,
    pub relu: bool,
    /// `[outputs, I]`, with [`Role::Weights`](crate::Role::Weights).
    pub weights: usize,
    /// `[1, outputs]`.
    pub bias: usize,
}

/// `[B, columns]` to the same: `y = scale (x - mean) / sqrt(variance + epsilon) + shift`.
///
/// Training uses the batch's mean and variance (divided by `B`), and scoring the running ones.
/// Backward sets the input's gradient, and also moves each running statistic towards the batch's:
/// `running += statistics_rate * (batch's - running)`, with the same variance, divided by `B`.
/// All four tensors are `[1, columns]`.
#[derive(Clone, Debug, PartialEq)]
pub struct BatchNorm {
    pub columns: usize,
    pub epsilon: f32,
    pub scale: usize,
    pub shift: usize,
    pub running_mean: usize,
    pub running_variance: usize,
}

/// A mask drawn from a counter hash, so that every back end and thread count draws the same one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dropout {
    /// The share dropped, in `0..1`.
    pub rate: f32,
    /// Keeps the masks of a network's layers apart.
    pub stream: u32,
}

impl Dropout {
    /// Zero for a dropped element and `1 / (1 - rate)` for a kept one. `noise` is the step's.
    #[inline(always)]
    pub fn factor(self, noise: u32, element: u32) -> f32 {
        let key = scramble(noise.wrapping_add(self.stream.wrapping_mul(0x9e37_79b9)));
        let uniform = (scramble(key ^ element) >> 8) as f32 / (1 << 24) as f32;
        if uniform < self.rate { 0.0 } else { 1.0 / (1.0 - self.rate) }
    }
}

/// MurmurHash3's 32-bit finaliser.
#[inline(always)]
fn scramble(mut bits: u32) -> u32 {
    bits = (bits ^ (bits >> 16)).wrapping_mul(0x85eb_ca6b);
    bits = (bits ^ (bits >> 13)).wrapping_mul(0xc2b2_ae35);
    bits ^ (bits >> 16)
}
