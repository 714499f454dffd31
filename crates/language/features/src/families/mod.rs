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

use bronca_text::{Document, Role};

use crate::Lexicon;
use crate::terms::Batch;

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

/// Takes a family's terms one by one.
#[derive(Default)]
pub(crate) struct Sink {
    /// Terms are put together here, so that none needs memory of its own.
    buffer: String,
    pub batch: Batch,
}

impl Sink {
    /// Every run of `size` characters of `text`, with `padding` on both sides.
    fn character_runs(&mut self, text: &str, padding: &str, size: usize) {
        self.buffer.clear();
        self.buffer.extend([padding, text, padding]);
        let padded = self.buffer.as_str();
        let take = |(start, end): (usize, usize)| self.batch.add(&padded[start..end]);
        if padded.is_ascii() {
            (0..).zip(size..padded.len() + 1).for_each(take);
        } else {
            let starts = padded.char_indices().map(|(at, _)| at);
            starts.clone().zip(starts.chain([padded.len()]).skip(size)).for_each(take);
        }
    }

    /// The term made of these words, one space apart.
    fn joined<'w>(&mut self, words: impl Iterator<Item = &'w str>) {
        self.buffer.clear();
        for word in words {
            self.buffer.push_str(word);
            self.buffer.push(' ');
        }
        self.buffer.pop();
        self.batch.add(&self.buffer);
    }

    #[inline(always)]
    fn whole(&mut self, term: &str) {
        self.batch.add(term);
    }

    /// The term made of these parts, with nothing between them.
    #[inline]
    fn glued<const PARTS: usize>(&mut self, parts: [&str; PARTS]) {
        self.buffer.clear();
        self.buffer.extend(parts);
        self.batch.add(&self.buffer);
    }

    /// Every run of `size` tokens, with `gap` tokens skipped between each two.
    fn token_runs(&mut self, post: &Document, size: usize, gap: usize) {
        if size == 1 {
            return post.tokens().for_each(|token| self.whole(token));
        }
        let text = post.text();
        let one_space_apart = |pair: &[Range<usize>]| {
            pair[0].end + 1 == pair[1].start && text.as_bytes()[pair[0].end] == b' '
        };
        for window in post.token_spans().windows((size - 1) * (gap + 1) + 1) {
            if gap == 0 && window.windows(2).all(one_space_apart) {
                self.whole(&text[window[0].start..window[window.len() - 1].end]);
            } else {
                self.joined(window.iter().step_by(gap + 1).map(|token| &text[token.clone()]));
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
        let listed: Vec<_> = post.tokens().filter_map(entry).collect();
        listed.windows(size).for_each(|window| self.joined(window.iter().copied()));
    }
}

/// An offensive token, as the families that describe its surroundings see it.
struct Offence<'a> {
    position: usize,
    token: &'a str,
    role: Role<'a>,
    /// `s` for a plural, which tells `pendejos` at others from `pendejo` at oneself.
    number: &'static str,
}

fn offences(post: &Document) -> impl Iterator<Item = Offence<'_>> {
    post.roles().offensive().iter().map(|&position| {
        let role = post.roles().get(position);
        let token = &post.text()[post.token_spans()[position].clone()];
        let number = if token.ends_with(['s', 'S']) { "s" } else { "" };
        Offence { position, token, role, number }
    })
}
