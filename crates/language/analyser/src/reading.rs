use std::ops::Range;

use crate::Upos;
use crate::tags::{Tag, Tags};

/// One way to understand a token, out of context.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    pub lemma: Box<str>,
    /// The words of a contraction, or a verb and its clitics. Empty for a single word.
    pub parts: Box<[Part]>,
    /// Higher is likelier.
    pub score: i32,
    pub tag: Tag,
    pub upos: Upos,
}

#[derive(Clone, Debug)]
pub(crate) struct Part {
    /// Which of the token's letters write this word.
    pub letters: Range<usize>,
    /// The word as it is spelled when it stands alone.
    pub form: Box<str>,
    pub lemma: Box<str>,
    pub upos: Upos,
}

impl Reading {
    /// A single word, scored at its tag's prior plus `score`.
    pub fn new(tags: &Tags, tag: Tag, lemma: impl Into<Box<str>>, score: i32) -> Self {
        let score = score + tags.prior(tag);
        Self { lemma: lemma.into(), parts: Box::default(), score, tag, upos: tags.upos(tag) }
    }

    pub fn rescored(self, change: i32) -> Self {
        Self { score: self.score + change, ..self }
    }
}
