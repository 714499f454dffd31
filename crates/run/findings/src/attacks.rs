//! Which posts the report counts as attacks, and which of them are copies of one another.

use std::collections::HashSet;

use bronca_task::AGGRESSIVE;
use bronca_text::fold;
use polars_core::prelude::PolarsResult;

use crate::grouping::group_by;
use crate::{FindingsError, ScoredPosts};

const THREAT_NAMES: [&str; 4] = ["threat", "threats", "amenaza", "amenazas"];
/// A class is calm if its name starts with one of these words.
#[rustfmt::skip]
const CALM_WORDS: [&str; 17] = [
    "0", "calm", "clean", "false", "nada", "neither", "neutral", "neutra", "neutro", "ninguna",
    "ninguno", "no", "non", "none", "normal", "not", "sin",
];

pub struct Attacks<'a> {
    pub posts: &'a ScoredPosts,
    /// A post is an attack if any of these holds of it.
    pub heads: Vec<usize>,
    pub is_attack: Vec<bool>,
    /// For each post, the first of its copies and retweets.
    copy_groups: Vec<u32>,
}

impl<'a> Attacks<'a> {
    /// With no `names`, the heads are chosen by their usual meanings.
    pub fn find(posts: &'a ScoredPosts, names: &[String]) -> Result<Self, FindingsError> {
        let named = names.iter().map(|name| posts.task.head_named(name.trim()));
        let heads =
            if names.is_empty() { usual_heads(posts) } else { named.collect::<Result<_, _>>()? };
        let is_attack = |row: usize| heads.iter().any(|&head| posts.heads[head].holds[row]);
        let is_attack = (0..posts.len()).map(is_attack).collect();
        Ok(Self { posts, heads, is_attack, copy_groups: posts.copy_groups() })
    }

    pub fn rows(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.posts.len()).filter(|&row| self.is_attack[row])
    }

    pub fn threat_head(&self) -> Option<usize> {
        self.posts.task.heads().iter().position(|name| THREAT_NAMES.contains(&&*fold(name)))
    }

    /// The first row of each text, so that a thousand retweets count as one.
    pub fn distinct(&self, rows: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut seen = HashSet::<u32, foldhash::fast::RandomState>::default();
        rows.filter(|&row| seen.insert(self.copy_groups[row])).collect()
    }

    /// The rows of each text.
    pub fn copies(&self, rows: impl Iterator<Item = usize>) -> PolarsResult<Vec<Vec<usize>>> {
        group_by(rows.map(|row| (self.copy_groups[row], row)), |group| group.rows().collect())
    }
}

fn usual_heads(posts: &ScoredPosts) -> Vec<usize> {
    let (task, all) = (&posts.task, 0..posts.task.width());
    if !task.is_classes() {
        return task.label_meaning(AGGRESSIVE).map_or(all.collect(), |head| vec![head]);
    }
    let is_calm = |&head: &usize| {
        let name = fold(&task.heads()[head]);
        name.split([' ', '_', '-']).next().is_some_and(|word| CALM_WORDS.contains(&word))
    };
    let size = |&head: &usize| posts.heads[head].holds.iter().filter(|&&holds| holds).count();
    let mut calm = Vec::from_iter(all.clone().filter(is_calm));
    if calm.is_empty() || calm.len() == task.width() {
        calm = all.clone().max_by_key(size).into_iter().collect();
    }
    all.filter(|head| !calm.contains(head)).collect()
}
