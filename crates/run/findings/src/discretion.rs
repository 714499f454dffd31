//! What a public report may spell out. Every name and term passes through here before it reaches
//! the page or a table.

use foldhash::HashSet;
use xxhash_rust::xxh3::xxh3_64;

use crate::ScoredPosts;

/// An account with fewer attacks is most likely a private person.
const LEAST_NAMED_ATTACKS: usize = 3;
/// A shorter name may lie inside a hashtag by chance.
const LEAST_EMBEDDED_NAME: usize = 6;

pub struct Discretion {
    /// In a public report, the [`letters`] of each author's name, hashed.
    authors: Option<HashSet<u64>>,
}

impl Discretion {
    pub fn new(is_public: bool, posts: &ScoredPosts) -> Self {
        let names = posts.author_names.all();
        Self { authors: is_public.then(|| names.map(|name| key(&letters(name))).collect()) }
    }

    /// Whether posts may be quoted, and their authors named.
    pub fn may_quote(&self) -> bool {
        self.authors.is_none()
    }

    pub fn may_name_target(&self, handle: &str, attacks: usize) -> bool {
        let Some(authors) = &self.authors else { return true };
        attacks >= LEAST_NAMED_ATTACKS && !authors.contains(&key(&letters(handle)))
    }

    pub fn may_show_term(&self, term: &str) -> bool {
        let Some(authors) = &self.authors else { return true };
        let letters = letters(term);
        let lengths = (LEAST_EMBEDDED_NAME..letters.len()).filter(|_| term.starts_with('#'));
        let mut parts = lengths.flat_map(|length| letters.windows(length)).chain([&letters[..]]);
        !parts.any(|part| authors.contains(&key(part)))
    }
}

/// What `Ana López`, `@ana_lopez` and `#AnaLopez` have in common.
fn letters(name: &str) -> Vec<u8> {
    bronca_text::fold(name).replace(|letter: char| !letter.is_alphanumeric(), "").into_bytes()
}

fn key(letters: &[u8]) -> u64 {
    xxh3_64(letters)
}
