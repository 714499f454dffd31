use bytemuck::{Pod, Zeroable};

use super::line::{LANES, Line};

/// The end of a strip of integers, which tells what its sums stand for.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Footer {
    /// What the left values' offset adds to each sum.
    pub offsets: [i32; LANES],
    pub scales: [f32; LANES],
}

impl Footer {
    pub const LINES: usize = size_of::<Self>() / size_of::<Line>();

    #[inline(always)]
    pub fn of(strip: &[Line]) -> &Self {
        bytemuck::from_bytes(bytemuck::cast_slice(&strip[strip.len() - Self::LINES..]))
    }

    /// A strip's words, and its footer.
    #[inline(always)]
    pub fn split(strip: &mut [Line]) -> (&mut [Line], &mut Self) {
        let (words, footer) = strip.split_at_mut(strip.len() - Self::LINES);
        (words, bytemuck::from_bytes_mut(bytemuck::cast_slice_mut(footer)))
    }

    /// Turns one row's sums of levels into numbers.
    #[inline(always)]
    pub fn scaled(&self, sums: [i32; LANES], row_scale: f32) -> Line {
        let mut line = Line::ZERO;
        for (lane, value) in line.0.iter_mut().enumerate() {
            *value = (sums[lane] - self.offsets[lane]) as f32 * (self.scales[lane] * row_scale);
        }
        line
    }
}
