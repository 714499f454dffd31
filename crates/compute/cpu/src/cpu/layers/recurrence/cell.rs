//! The gates of LSTM and GRU and their derivatives, for sixteen units of a run of texts.
//!
//! Each cell has one *memory* that passes between positions outside the product: the LSTM's `c`
//! and the GRU's `h`. The loops are flat and in place, so that the compiler vectorises them.

use crate::Cell;
use crate::cpu::line::{LANES, Line};
use crate::cpu::pack::ROUNDER;

/// The most texts in a run.
pub const RUN: usize = 48;

/// Planes that training keeps of each token: the four of [`Tile::gates`], and the memory before.
pub const KEPT: usize = 5;

type Plane = [f32; RUN * LANES];

/// A task's workspace. Each plane has a line for each text.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Tile {
    /// Forward: `a` in; `i, f, g, o` or `r, z, n, u2` out.
    /// Backward: those in; the gradients of `a` out, and in a GRU's fourth that of `u2`.
    pub gates: [Line; 4 * RUN],
    /// Forward: `u` in. Backward gathers the gradients of `h'` here, a plane a block.
    pub from_state: [Line; 4 * RUN],
    /// The memory before this position.
    pub before: [Line; RUN],
    /// Forward: the memory after it, out. Backward: that one's gradient in, and `before`'s out.
    pub memory: [Line; RUN],
    /// Forward: `h'` out. Backward: its gradient in.
    pub state: [Line; RUN],
}

/// [`Tile`] as plain numbers.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Numbers {
    gates: [Plane; 4],
    from_state: [Plane; 4],
    before: Plane,
    memory: Plane,
    state: Plane,
}

/// The plane of [`Tile::gates`] in which backward leaves the gradient of a gate of `u`.
#[inline(always)]
pub fn state_plane(cell: Cell, gate: usize) -> usize {
    if cell == Cell::Gru && gate == 2 { 3 } else { gate }
}

impl Tile {
    /// Lends this thread's tile to `work`. A task that the thread takes up meanwhile gets another.
    pub fn with(work: impl FnOnce(&mut Self)) {
        thread_local! {
            static TILE: std::cell::Cell<Option<Box<Tile>>> = const { std::cell::Cell::new(None) };
        }
        let mut tile = TILE.take().unwrap_or_else(bytemuck::zeroed_box);
        work(&mut tile);
        TILE.set(Some(tile));
    }

    #[inline(always)]
    pub fn forward(&mut self, cell: Cell, texts: usize) {
        let numbers: &mut Numbers = bytemuck::cast_mut(self);
        match cell {
            Cell::Lstm => numbers.lstm_forward(texts.min(RUN) * LANES),
            Cell::Gru => numbers.gru_forward(texts.min(RUN) * LANES),
        }
    }

    #[inline(always)]
    pub fn backward(&mut self, cell: Cell, texts: usize) {
        let numbers: &mut Numbers = bytemuck::cast_mut(self);
        match cell {
            Cell::Lstm => numbers.lstm_backward(texts.min(RUN) * LANES),
            Cell::Gru => numbers.gru_backward(texts.min(RUN) * LANES),
        }
    }
}

impl Numbers {
    #[inline(always)]
    fn gates_at(&self, at: usize) -> [f32; 4] {
        [self.gates[0][at], self.gates[1][at], self.gates[2][at], self.gates[3][at]]
    }

    #[inline(always)]
    fn set_gates(&mut self, at: usize, gates: [f32; 4]) {
        [self.gates[0][at], self.gates[1][at], self.gates[2][at], self.gates[3][at]] = gates;
    }

    #[inline(always)]
    fn lstm_forward(&mut self, count: usize) {
        for at in 0..count {
            let (a, u) = (self.gates_at(at), &self.from_state);
            let i = sigmoid(a[0] + u[0][at]);
            let f = sigmoid(a[1] + u[1][at]);
            let g = tanh(a[2] + u[2][at]);
            let o = sigmoid(a[3] + u[3][at]);
            self.set_gates(at, [i, f, g, o]);
            self.memory[at] = f * self.before[at] + i * g;
        }
        // A loop of its own shortens the chain of dependent instructions.
        for at in 0..count {
            self.state[at] = self.gates[3][at] * tanh(self.memory[at]);
        }
    }

    #[inline(always)]
    fn lstm_backward(&mut self, count: usize) {
        for at in 0..count {
            let ([i, f, g, o], before, dh) = (self.gates_at(at), self.before[at], self.state[at]);
            let squashed = tanh(f * before + i * g);
            let dc = self.memory[at] + dh * o * (1.0 - squashed * squashed);
            let slopes = [
                dc * g * i * (1.0 - i),
                dc * before * f * (1.0 - f),
                dc * i * (1.0 - g * g),
                dh * squashed * o * (1.0 - o),
            ];
            self.set_gates(at, slopes);
            self.memory[at] = dc * f;
        }
    }

    #[inline(always)]
    fn gru_forward(&mut self, count: usize) {
        for at in 0..count {
            self.gates[0][at] = sigmoid(self.gates[0][at] + self.from_state[0][at]);
            self.gates[1][at] = sigmoid(self.gates[1][at] + self.from_state[1][at]);
        }
        for at in 0..count {
            let ([r, z, a2, _], u2) = (self.gates_at(at), self.from_state[2][at]);
            let n = tanh(a2 + r * u2);
            self.set_gates(at, [r, z, n, u2]);
            self.state[at] = (1.0 - z) * n + z * self.before[at];
            self.memory[at] = self.state[at];
        }
    }

    #[inline(always)]
    fn gru_backward(&mut self, count: usize) {
        for at in 0..count {
            let [r, z, n, u2] = self.gates_at(at);
            let dh = self.state[at] + self.memory[at];
            let dn = dh * (1.0 - z) * (1.0 - n * n);
            let dz = dh * (self.before[at] - n) * z * (1.0 - z);
            self.set_gates(at, [dn * u2 * r * (1.0 - r), dz, dn, dn * r]);
            self.memory[at] = dh * z;
        }
    }
}

#[inline(always)]
fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + exp2(x * -std::f32::consts::LOG2_E))
}

#[inline(always)]
fn tanh(x: f32) -> f32 {
    2.0 * sigmoid(2.0 * x) - 1.0
}

/// `2^x`, saturating far from zero. The standard library's is a call, which stops vectorisation.
#[inline(always)]
pub fn exp2(x: f32) -> f32 {
    let x = x.clamp(-40.0, 40.0);
    let rounded = x + (ROUNDER + 127.0);
    let whole_power = f32::from_bits(rounded.to_bits() << 23);
    let rest = (x - (rounded - (ROUNDER + 127.0))) * std::f32::consts::LN_2;
    // Taylor's series for e^rest, within 2e-7 since |rest| < 0.35.
    let mut series: f32 = 1.0 / 720.0;
    for coefficient in [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        series = series.mul_add(rest, coefficient);
    }
    series * whole_power
}
