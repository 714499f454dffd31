use std::hint::black_box;

use super::{Left, Panel, Sums, multiply};
use crate::cpu::Cpu;
use crate::cpu::line::{LANES, Line, flat};
use crate::{Mode, Role};

impl Cpu {
    /// Repeats a training product that fits the first cache, and returns its count of
    /// floating-point operations. Timed, that gives the peak to which benchmarks compare a step.
    pub fn multiply_cached(self, repeats: u64) -> u64 {
        let (rows, strips, depth) = (6, 4, 128);
        let format = self.format(Role::Weights, Mode::Training);
        let stride = depth + format.footer_lines();
        let lines = vec![Line([1.0; LANES]); strips * stride];
        let words = flat(&lines);
        let left = Left { words, rows, row_stride: depth, depth_stride: 1, scales: words };
        let panel = Panel { format, lines: &lines, strips, stride, depth };
        let mut sums = vec![Line::ZERO; strips * rows];
        for _ in 0..repeats {
            let sums = Sums { lines: black_box(&mut sums), stride: rows, add: false };
            multiply(self, left, panel, sums);
        }
        let numbers_deep = depth * LANES / format.words(LANES);
        repeats * (2 * rows * strips * LANES * numbers_deep) as u64
    }
}
