use std::ops::Range;

/// For each byte of a normalised post, the bytes of the post as typed that gave it.
pub(crate) type Alignment = Vec<Range<usize>>;

/// From the start of the first byte's origin to the end of the last one's.
pub(crate) fn cover(origins: &[Range<usize>], bytes: Range<usize>) -> Range<usize> {
    match origins.get(bytes).unwrap_or_default() {
        [] => 0..0,
        [only] => only.clone(),
        [first, .., last] => first.start..last.end,
    }
}
