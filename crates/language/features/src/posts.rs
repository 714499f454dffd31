use std::borrow::Cow;

use bronca_table::Counts;
use bronca_text::{Document, Normalizer};
use rayon::prelude::*;

/// The posts that a fit reads. A document takes ten times the memory of its text, so texts are
/// normalised a few at a time, and forgotten once they are counted.
#[derive(Default)]
pub struct Posts<'a>(pub(crate) Vec<Post<'a>>);

#[derive(Clone, Copy)]
pub(crate) enum Post<'a> {
    Normalised(&'a Document),
    Raw(&'a Normalizer, &'a str),
}

impl<'a> Posts<'a> {
    /// These posts, and then the texts.
    pub fn and_texts(mut self, normalizer: &'a Normalizer, texts: &'a [impl AsRef<str>]) -> Self {
        self.0.extend(texts.iter().map(|text| Post::Raw(normalizer, text.as_ref())));
        self
    }

    pub(crate) fn have_roles(&self) -> bool {
        self.0.iter().all(|post| match post {
            Post::Normalised(document) => document.roles().len() >= document.tokens().len(),
            Post::Raw(normalizer, _) => normalizer.settings().tag_roles,
        })
    }

    pub(crate) fn documents(&self) -> Vec<Cow<'a, Document>> {
        let document = |&post| match post {
            Post::Normalised(document) => Cow::Borrowed(document),
            Post::Raw(normalizer, text) => Cow::Owned(normalizer.normalize(text)),
        };
        self.0.par_iter().map(document).collect()
    }
}

impl<'a, T: AsRef<[&'a Document]> + ?Sized> From<&T> for Posts<'a> {
    fn from(documents: &T) -> Self {
        Self(documents.as_ref().iter().copied().map(Post::Normalised).collect())
    }
}

/// Hands `visit` the posts' documents in order, a few at a time.
pub(crate) fn in_chunks(posts: &[Post], mut visit: impl FnMut(&[&Document])) {
    let mut room = vec![Document::default(); Counts::SHARD_ROWS];
    for posts in posts.chunks(room.len()) {
        let documents = posts.iter().zip(&mut room).map(|(&post, room)| match post {
            Post::Normalised(document) => document,
            Post::Raw(normalizer, text) => {
                normalizer.normalize_into(text, room);
                &*room
            }
        });
        visit(&Vec::from_iter(documents));
    }
}
