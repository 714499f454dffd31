//! The accounts that posts name.

use crate::ScoredPosts;
use crate::names::Names;

/// What corpora write in place of every handle.
const MASKS: [&str; 4] = ["@usuario", "@user", "@username", "@usr"];

#[derive(Default)]
pub struct Mentions {
    pub names: Names,
    /// An account and a row that speaks to it or of it, once for each pair, in the rows' order.
    pub addressed: Vec<(u32, usize)>,
}

impl Mentions {
    pub fn find(posts: &ScoredPosts) -> Self {
        let (mut all, mut own) = (Self::default(), Vec::new());
        for row in 0..posts.len() {
            for (before, handle) in handles(posts.text(row)) {
                let is_own = posts.author_name(row).is_some_and(|author| is_same(author, handle));
                if !is_own && !is_retweet_mark(before) {
                    own.push(all.names.number(handle));
                }
            }
            own.sort_unstable();
            own.dedup();
            all.addressed.extend(own.drain(..).map(|account| (account, row)));
        }
        all
    }
}

/// The stretches of a text between its handles.
pub fn without_handles(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    handles(text).chain([(text, "")]).map(move |(before, handle)| {
        &before[std::mem::replace(&mut start, before.len() + handle.len())..]
    })
}

/// Each handle with its `@`, and the text before it.
fn handles(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.match_indices('@').filter_map(|(at, _)| {
        let (before, from) = text.split_at(at);
        let (handle, after) = from.split_at(1 + name_length(&from[1..]));
        // As in an e-mail address, a link or `amig@s`.
        let is_inside = before.ends_with(|last: char| last.is_alphanumeric() || last == '/');
        let is_mask = MASKS.iter().any(|mask| mask.eq_ignore_ascii_case(handle));
        let is_cut_short = after.trim_end() == "…";
        (handle.len() > 1 && !is_inside && !is_mask && !is_cut_short).then_some((before, handle))
    })
}

/// Outside Twitter a name may hold dots and dashes, but before a capital they end a sentence.
fn name_length(text: &str) -> usize {
    let goes_on = |next: char| next.is_lowercase() || next.is_ascii_digit() || next == '_';
    let ends = |&(at, letter): &(usize, char)| match letter {
        '.' | '-' => at == 0 || !text[at + 1..].starts_with(goes_on),
        _ => !letter.is_alphanumeric() && letter != '_',
    };
    text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)
}

fn is_retweet_mark(before: &str) -> bool {
    before.split_whitespace().next_back().is_some_and(|word| word.eq_ignore_ascii_case("rt"))
}

fn is_same(author: &str, handle: &str) -> bool {
    author.trim_start_matches('@').eq_ignore_ascii_case(&handle[1..])
}

pub fn is_retweet(text: &str) -> bool {
    handles(text).next().is_some_and(|(before, _)| is_retweet_mark(before))
}
