use std::ops::Range;

/// A stretch of a [`Document`](crate::Document), in bytes.
#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    Text(Range<usize>),
    Punctuation(Range<usize>),
}

/// Leads from a normalised post back to the post as typed.
#[derive(Clone, Debug, Default)]
pub struct Alignment {
    /// The origin of each byte of the document's text.
    pub(crate) text: Vec<Range<usize>>,
    /// The origin of each byte of the document's punctuation.
    pub(crate) punctuation: Vec<Range<usize>>,
}

impl Alignment {
    /// The bytes of the original post that gave a place of its document.
    pub fn span(&self, place: &Place) -> Range<usize> {
        match place {
            Place::Text(bytes) => cover(&self.text, bytes.clone()),
            Place::Punctuation(bytes) => cover(&self.punctuation, bytes.clone()),
        }
    }

    /// Follows the alignment one step further back, given the origins of the text that it reaches.
    pub(crate) fn trace_through(&mut self, earlier: &[Range<usize>]) {
        for origin in self.text.iter_mut().chain(&mut self.punctuation) {
            *origin = cover(earlier, origin.clone());
        }
    }
}

/// From the start of the first byte's origin to the end of the last one's.
pub(crate) fn cover(origins: &[Range<usize>], bytes: Range<usize>) -> Range<usize> {
    match origins.get(bytes).unwrap_or_default() {
        [] => 0..0,
        [only] => only.clone(),
        [first, .., last] => first.start..last.end,
    }
}
