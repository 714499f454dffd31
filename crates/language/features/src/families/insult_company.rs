//! Each offensive token, with each role that occurs anywhere in the post.
//! Size 1 names the token by its role, and size 2 by its first letters, which its forms share.

use bronca_text::Document;

use super::{Family, Offence, Reads, Sink, offences};

pub(super) static FAMILY: Family = Family {
    name: "insult-company",
    sizes: 1..=2,
    sizes_share_terms: false,
    reads: Reads::Roles(read),
};

const STEM_LETTERS: usize = 5;
/// Bounds the terms of a huge post at a few times its tokens.
const MOST_OFFENCES: usize = 32;

fn read(post: &Document, size: usize, sink: &mut Sink) {
    let mut company = Vec::new();
    for Offence { token, role, number, .. } in offences(post).take(MOST_OFFENCES) {
        if company.is_empty() {
            company = distinct_roles(post);
        }
        let stem = token.char_indices().nth(STEM_LETTERS).map_or(token, |(end, _)| &token[..end]);
        let name = if size == 1 { [role.kind, number] } else { [stem, "-"] };
        for other in &company {
            sink.glued([name[0], name[1], " ", other]);
        }
    }
}

fn distinct_roles(post: &Document) -> Vec<&str> {
    let mut names = Vec::with_capacity(post.roles().len());
    for name in post.roles().iter().flat_map(|role| [role.kind, role.detail]) {
        if !name.is_empty() && !names.contains(&name) {
            names.push(name);
        }
    }
    names
}
