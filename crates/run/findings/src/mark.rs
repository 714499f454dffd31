//! The cell that ties a picked post to its file. Spreadsheets round long ids, and may rewrite a
//! text, but leave this alone.

use std::fmt;

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::ScoredPosts;

/// The column of a picked sheet that says how each post was drawn, and from which file.
pub const SAMPLE_COLUMN: &str = "sample";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Drawing {
    Random,
    /// Those of which the model is least sure.
    Doubtful,
}

impl Drawing {
    fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Doubtful => "doubtful",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SampleMark {
    pub drawing: Drawing,
    /// From 1, in the order drawn.
    pub place: usize,
    pub post: u64,
    pub file: u32,
}

impl SampleMark {
    pub fn parse(cell: &str) -> Option<Self> {
        let [drawing, place, post, file] = Vec::from_iter(cell.trim().split('-'))[..] else {
            return None;
        };
        Some(Self {
            drawing: [Drawing::Random, Drawing::Doubtful]
                .into_iter()
                .find(|it| it.name() == drawing)?,
            place: place.parse().ok()?,
            post: u64::from_str_radix(post, 16).ok()?,
            file: u32::from_str_radix(file, 16).ok()?,
        })
    }
}

/// The place is padded, so that sorting by this cell restores the order.
impl fmt::Display for SampleMark {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { drawing, place, post, file } = self;
        write!(formatter, "{}-{place:04}-{post:012x}-{file:08x}", drawing.name())
    }
}

/// Hashes of the texts alone, so that a sample still fits once its file is sorted, saved in
/// another format or scored by another model. Posts with one text have one score.
pub struct PostKeys {
    pub posts: Vec<u64>,
    pub file: u32,
}

impl PostKeys {
    pub fn of(posts: &ScoredPosts) -> Self {
        let key = |kept: &mut Vec<u8>, row| {
            // Saving a table again may change its line breaks, and the guards of its formulas.
            let is_lasting = |byte: &u8| *byte > b' ' && *byte != b'\'';
            kept.clear();
            kept.extend(posts.text(row).bytes().filter(is_lasting));
            xxh3_64(kept) >> 16
        };
        let posts: Vec<u64> = (0..posts.len()).into_par_iter().map_init(Vec::new, key).collect();
        let file = posts.iter().fold(0_u32, |sum, &key| sum.wrapping_add(key as u32));
        Self { posts, file }
    }
}
