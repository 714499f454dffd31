//! The kinds of term that a post can be cut into. A new family is one file, listed in `FAMILIES`.

mod characters;
mod insult_company;
mod insult_context;
mod insults;
mod pairs;
mod punctuation;
mod roles;
mod stop_words;
mod triples;
mod word_characters;
mod words;

use std::ops::{Range, RangeInclusive};

use bronca_text::{Document, Place, Role};

use crate::Lexicon;

pub(crate) static FAMILIES: &[&Family] = &[
    &words::FAMILY,
    &pairs::FAMILY,
    &triples::FAMILY,
    &characters::FAMILY,
    &word_characters::FAMILY,
    &insults::FAMILY,
    &stop_words::FAMILY,
    &punctuation::FAMILY,
    &roles::FAMILY,
    &insult_context::FAMILY,
    &insult_company::FAMILY,
];

#[derive(Debug)]
pub(crate) struct Family {
    pub name: &'static str,
    /// The sizes that a recipe may ask for.
    pub sizes: RangeInclusive<usize>,
    /// Whether two sizes can give the same term, which is then one feature.
    pub sizes_share_terms: bool,
    pub reads: Reads,
}

/// What a family's terms depend on. That decides what may be cached, and what is refitted.
#[derive(Debug)]
pub(crate) enum Reads {
    /// One token at a time, so a token's terms are worked out once.
    Token(fn(token: &str, size: usize, &mut Sink)),
    Post(fn(&Document, size: usize, &mut Sink)),
    /// The post, whose tokens must have been given roles.
    Roles(fn(&Document, size: usize, &mut Sink)),
    /// The post and the word lists, which are partly mined from the training rows.
    Lexicon(fn(&Document, &Lexicon, size: usize, &mut Sink)),
}

/// Takes a family's terms one by one, each with its place in the post or the token.
pub(crate) struct Sink<'a> {
    /// Terms are put together here, so that none needs memory of its own.
    buffer: &'a mut String,
    take: &'a mut dyn FnMut(&str, Place),
}

impl<'a> Sink<'a> {
    pub fn new(buffer: &'a mut String, take: &'a mut dyn FnMut(&str, Place)) -> Self {
        Self { buffer, take }
    }

    /// Every run of `size` characters of `text`, with `padding` on both sides.
    fn character_runs(
        &mut self,
        text: &str,
        padding: &str,
        size: usize,
        place: fn(Range<usize>) -> Place,
    ) {
        self.buffer.clear();
        self.buffer.extend([padding, text, padding]);
        let padded = self.buffer.as_str();
        let unpadded = |at: usize| at.saturating_sub(padding.len()).min(text.len());
        let take = |(start, end): (usize, usize)| {
            (self.take)(&padded[start..end], place(unpadded(start)..unpadded(end)));
        };
        if padded.is_ascii() {
            (0..).zip(size..padded.len() + 1).for_each(take);
        } else {
            let starts = padded.char_indices().map(|(at, _)| at);
            starts.clone().zip(starts.chain([padded.len()]).skip(size)).for_each(take);
        }
    }

    /// The term made of these words, one space apart.
    fn joined<'w>(&mut self, words: impl Iterator<Item = &'w str>, span: Range<usize>) {
        self.buffer.clear();
        for word in words {
            self.buffer.push_str(word);
            self.buffer.push(' ');
        }
        self.buffer.pop();
        (self.take)(self.buffer, Place::Text(span));
    }

    #[inline]
    fn whole(&mut self, term: &str, span: Range<usize>) {
        (self.take)(term, Place::Text(span));
    }

    /// The term made of these parts, with nothing between them.
    #[inline]
    fn glued<const PARTS: usize>(&mut self, parts: [&str; PARTS], span: Range<usize>) {
        self.buffer.clear();
        self.buffer.extend(parts);
        (self.take)(self.buffer, Place::Text(span));
    }

    /// Every run of `size` tokens, with `gap` tokens skipped between each two.
    fn token_runs(&mut self, post: &Document, size: usize, gap: usize) {
        let text = post.text();
        if size == 1 {
            let spans = post.token_spans().iter();
            return spans.for_each(|span| self.whole(&text[span.clone()], span.clone()));
        }
        let one_space_apart = |pair: &[Range<usize>]| {
            pair[0].end + 1 == pair[1].start && text.as_bytes()[pair[0].end] == b' '
        };
        for window in post.token_spans().windows((size - 1) * (gap + 1) + 1) {
            let span = window[0].start..window[window.len() - 1].end;
            if gap == 0 && window.windows(2).all(one_space_apart) {
                self.whole(&text[span.clone()], span);
            } else {
                self.joined(window.iter().step_by(gap + 1).map(|token| &text[token.clone()]), span);
            }
        }
    }

    /// Runs over just those tokens that `entry` finds in a list, as the list spells them.
    fn listed_runs<'l>(
        &mut self,
        post: &Document,
        entry: impl Fn(&str) -> Option<&'l str>,
        size: usize,
    ) {
        let tokens = post.tokens().zip(post.token_spans());
        let listed: Vec<_> =
            tokens.filter_map(|(token, span)| Some((entry(token)?, span.clone()))).collect();
        for window in listed.windows(size) {
            let span = window[0].1.start..window[size - 1].1.end;
            self.joined(window.iter().map(|(word, _)| *word), span);
        }
    }
}

/// An offensive token, as the families that describe its surroundings see it.
struct Offence<'a> {
    position: usize,
    token: &'a str,
    span: Range<usize>,
    role: Role<'a>,
    /// `s` for a plural, which tells `pendejos` at others from `pendejo` at oneself.
    number: &'static str,
}

fn offences(post: &Document) -> impl Iterator<Item = Offence<'_>> {
    post.roles().offensive().iter().map(|&position| {
        let role = post.roles().get(position);
        let span = post.token_spans()[position].clone();
        let token = &post.text()[span.clone()];
        let number = if token.ends_with(['s', 'S']) { "s" } else { "" };
        Offence { position, token, span, role, number }
    })
}
