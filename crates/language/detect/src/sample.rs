//! The language of many posts, judged from some of them.

use std::collections::{BinaryHeap, HashMap, HashSet};
use std::fmt;

use bronca_task::Task;
use whatlang::{Info, Lang};
use xxhash_rust::xxh3::xxh3_64;

use crate::Language;
use crate::prose::Prose;

const KEPT_POSTS: usize = 400;
const KEPT_BYTES: usize = 500;
/// Of each group of posts: enough for whatlang to be as sure as it gets.
const READ_BYTES: usize = 8 << 10;

/// A bounded sample of all the posts that it is extended with. The same posts give the same sample.
#[derive(Default)]
pub struct Sample {
    /// Each post draws a lot by its place, and the lowest lots stay.
    kept: BinaryHeap<(u64, String)>,
    offered: u64,
}

impl<'a> Extend<&'a str> for Sample {
    fn extend<Posts: IntoIterator<Item = &'a str>>(&mut self, posts: Posts) {
        for post in posts {
            let lot = xxh3_64(&self.offered.to_le_bytes());
            self.offered += 1;
            if self.kept.len() == KEPT_POSTS {
                if self.kept.peek().is_some_and(|(highest, _)| *highest < lot) {
                    continue;
                }
                self.kept.pop();
            }
            self.kept.push((lot, post[..post.floor_char_boundary(KEPT_BYTES)].to_owned()));
        }
    }
}

impl Sample {
    /// How many posts it has been extended with.
    pub fn offered(&self) -> u64 {
        self.offered
    }

    /// What to tell the user, if most of the posts with a few words are in languages that a model
    /// of this task does not know.
    pub fn foreign_to(&self, task: &Task) -> Option<Foreign> {
        let known = Language::known_to(task);
        let groups = self.groups();
        let mut foreign: HashMap<Language, usize> = HashMap::new();
        for group in groups.values() {
            if let Some(language) = language_of(group).filter(|found| !known.contains(found)) {
                *foreign.entry(language).or_default() += group.len();
            }
        }

        let all_posts: usize = groups.values().map(Vec::len).sum();
        let share = foreign.values().sum::<usize>() as f64 / all_posts as f64;
        let commonest = foreign.iter().max_by_key(|&(language, posts)| (posts, language.code()));
        let (&language, _) = commonest?;
        (share >= 0.5).then_some(Foreign { language, share, known })
    }

    /// The posts, by whichlang's guess at each. Posts of one language come together even
    /// if the guess is wrong, and together they are long enough for whatlang to name it.
    fn groups(&self) -> HashMap<Lang, Vec<Prose>> {
        let mut groups: HashMap<_, Vec<_>> = HashMap::new();
        let posts = self.kept.iter().filter_map(|(_, post)| Prose::of(post));
        for prose in posts.filter(Prose::is_telling) {
            groups.entry(prose.first_guess()).or_default().push(prose);
        }
        groups
    }
}

fn language_of(posts: &[Prose]) -> Option<Language> {
    // Copies of a post add no evidence.
    let mut seen = HashSet::new();
    let distinct = posts.iter().map(Prose::as_str).filter(|post| seen.insert(*post));
    let text = Vec::from_iter(distinct).join(" ");
    let found = whatlang::detect(&text[..text.floor_char_boundary(READ_BYTES)]);
    found.filter(Info::is_reliable).map(|found| Language(found.lang()))
}

/// Posts that are largely in languages that a model does not know.
#[derive(Debug, PartialEq)]
pub struct Foreign {
    /// The commonest of those languages.
    pub language: Language,
    /// Of the posts in any of them.
    pub share: f64,
    known: &'static [Language],
}

impl fmt::Display for Foreign {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { language, share, known } = self;
        let percent = (share * 10.0).round() * 10.0;
        let known = Vec::from_iter(known.iter().map(Language::to_string)).join(" and ");
        write!(
            formatter,
            "about {percent}% of the posts seem to be in a language other than {known}, mostly \
             {language}: their scores mean little, unless the model was trained on such posts"
        )
    }
}
