//! All that changes from one step to the next.

/// A position in a text: `(1 - weight)` of one word's vector and `weight` of another's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Token {
    pub first: u32,
    pub second: u32,
    pub weight: f32,
}

impl Token {
    pub fn word(word: u32) -> Self {
        Self { first: word, second: word, weight: 0.0 }
    }
}

/// The numbers that depend on the step counter `t`, which starts at 1. Scoring reads none of them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct StepScalars {
    /// Seeds this step's dropout masks.
    pub noise: u32,
    /// `learning_rate / (1 - beta1^t)`.
    pub step_size: f32,
    /// `1 / sqrt(1 - beta2^t)`.
    pub variance_correction: f32,
    /// `(1 - momentum) / (1 - momentum^t)`, which keeps running statistics free of their start.
    pub statistics_rate: f32,
}

/// One or more texts with no padding, longest first, their tokens in order of position.
///
/// Token `t` of text `b` is row `starts[t] + b`. So the texts longer than `t` are the first
/// `starts[t + 1] - starts[t]`, and their rows for that position are adjacent. Texts may be empty,
/// even all of them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PackedBatch {
    lengths: Vec<u32>,
    targets: Vec<f32>,
    starts: Vec<u32>,
    tokens: Vec<Token>,
    step: StepScalars,
}

impl PackedBatch {
    /// `token(b, t)` gives token `t` of text `b`. Panics unless `lengths` never rises.
    pub fn new(
        lengths: Vec<u32>,
        targets: Vec<f32>,
        step: StepScalars,
        mut token: impl FnMut(usize, usize) -> Token,
    ) -> Self {
        assert!(lengths.is_sorted_by(|a, b| a >= b), "texts must come longest first");
        assert!(targets.len().is_multiple_of(lengths.len()), "each text needs as many targets");
        let mut starts = vec![0];
        let mut tokens = Vec::new();
        for position in 0..lengths[0] {
            let texts = lengths.partition_point(|&length| length > position);
            tokens.extend((0..texts).map(|text| token(text, position as usize)));
            starts.push(tokens.len() as u32);
        }
        Self { lengths, targets, starts, tokens, step }
    }

    /// One for each text.
    pub fn lengths(&self) -> &[u32] {
        &self.lengths
    }

    /// Text by text, one for each logit. Only the loss reads them, so scoring needs none.
    pub fn targets(&self) -> &[f32] {
        &self.targets
    }

    pub fn targets_of(&self, text: usize) -> &[f32] {
        let each = self.targets.len() / self.texts();
        &self.targets[text * each..][..each]
    }

    /// One more than the longest text has tokens. The last is the number of tokens.
    pub fn starts(&self) -> &[u32] {
        &self.starts
    }

    pub fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    pub fn step(&self) -> StepScalars {
        self.step
    }

    pub fn texts(&self) -> usize {
        self.lengths.len()
    }

    /// The length of the longest text.
    pub fn positions(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    /// The rows at `position`, one for each text that reaches it.
    pub fn rows_at(&self, position: usize) -> std::ops::Range<usize> {
        self.starts[position] as usize..self.starts[position + 1] as usize
    }

    /// The position and the text of a row.
    pub fn place(&self, row: usize) -> (usize, usize) {
        let position = self.starts.partition_point(|&start| start as usize <= row) - 1;
        (position, row - self.starts[position] as usize)
    }

    /// The rows of one text, from its first token to its last.
    pub fn rows_of(&self, text: usize) -> impl Iterator<Item = usize> {
        self.starts[..self.lengths[text] as usize].iter().map(move |&start| start as usize + text)
    }
}
