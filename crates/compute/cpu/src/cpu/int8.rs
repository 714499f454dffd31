//! Rounding to int8.
//!
//! Each row of the left operand and each column of the right has its own scale, so one text's
//! rounding never depends on another. Left values are offset by 128, as x86's instructions want.

use super::footer::Footer;
use super::line::{LANES, Line};
use super::pack::ROUNDER;

/// Keeps the reciprocal of a scale finite.
const SMALLEST_PEAK: f32 = 1e-20;

/// How much of a byte's range the weights take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Levels {
    Full,
    /// As much as lets AVX2 add four products in 16 bits, whatever the left values are. That costs
    /// the weights one bit or less.
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    Narrow,
}

impl Levels {
    /// The smallest step between levels at which a column's two words fit.
    #[inline(always)]
    fn step(self, weights: [f32; 8]) -> f32 {
        match self {
            Self::Full => weights.iter().fold(0.0, |peak, weight| weight.abs().max(peak)) / 127.0,
            // A sum takes the same half of both words. Its weights of one sign may total 128, as
            // 128 × 255 < 2¹⁵, and rounding adds up to 2 to that total.
            Self::Narrow => {
                let [a, b, c, d, e, f, g, h] = weights;
                heavier_sign([a, b, e, f]).max(heavier_sign([c, d, g, h])) / 126.0
            }
        }
    }
}

/// The size of the positive weights together or of the negative ones, whichever is larger.
#[inline(always)]
fn heavier_sign([a, b, c, d]: [f32; 4]) -> f32 {
    (a.abs() + b.abs() + c.abs() + d.abs() + (a + b + c + d).abs()) / 2.0
}

/// Packs the strip whose `depth` rows `row` gives.
#[inline(always)]
pub fn pack_strip(levels: Levels, depth: usize, row: impl Fn(usize) -> Line, strip: &mut [Line]) {
    let mut scales = [SMALLEST_PEAK / 127.0; LANES];
    for first in (0..depth).step_by(8) {
        let rows: [Line; 8] =
            std::array::from_fn(|at| if first + at < depth { row(first + at) } else { Line::ZERO });
        for (lane, scale) in scales.iter_mut().enumerate() {
            *scale = levels.step(std::array::from_fn(|at| rows[at].0[lane])).max(*scale);
        }
    }
    let reciprocals = scales.map(f32::recip);
    let mut offsets = [0_i32; LANES];
    let (lines, footer) = Footer::split(strip);
    lines.fill(Line::ZERO);
    for index in 0..depth {
        let words: &mut [u32; LANES] = bytemuck::cast_mut(&mut lines[index / 4]);
        let values = row(index).0;
        for lane in 0..LANES {
            let level = (values[lane] * reciprocals[lane] + ROUNDER).to_bits() & 0xff;
            words[lane] |= level << (index % 4 * 8);
            offsets[lane] += 128 * i32::from(level as i8);
        }
    }
    *footer = Footer { offsets, scales };
}

/// Returns the row's scale.
#[inline(always)]
pub fn pack_row(values: &[f32], packed: &mut [Line]) -> f32 {
    // Magnitudes order as their bits do, and an integer maximum vectorises.
    let mut peak = SMALLEST_PEAK.to_bits();
    for value in values {
        peak = peak.max(value.abs().to_bits());
    }
    let scale = f32::from_bits(peak) / 127.0;
    let reciprocal = scale.recip();
    for (level, &value) in bytemuck::cast_slice_mut(packed).iter_mut().zip(values) {
        *level = (value * reciprocal + (ROUNDER + 128.0)).to_bits() as u8;
    }
    scale
}
