//! Bounds far above real use, so that a damaged file or a slip in a setting fails at once.

pub(crate) const MAX_DIMENSIONS: usize = 4096;
/// Words and subword buckets together.
pub(crate) const MAX_ROWS: usize = 100_000_000;
pub(crate) const MAX_SUBWORD_LENGTH: u8 = 32;
/// A line of a .vec file, or a word of a .bin file.
pub(crate) const MAX_LINE_BYTES: usize = 1 << 20;
pub(crate) const MAX_MAGNITUDE: f32 = 1e6;

/// Whether a value is finite, and small enough for sums and products of such values to stay so.
pub(crate) fn is_usable(value: f32) -> bool {
    value.abs() <= MAX_MAGNITUDE
}
