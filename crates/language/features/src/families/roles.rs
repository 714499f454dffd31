//! Runs of consecutive roles, the post's two ends among them. Size 1 gives their details too.

use bronca_text::Document;

use super::{Family, Reads, Sink};

pub(super) static FAMILY: Family =
    Family { name: "roles", sizes: 1..=9, sizes_share_terms: false, reads: Reads::Roles(read) };

fn read(post: &Document, size: usize, sink: &mut Sink) {
    let roles = post.roles();
    if size == 1 {
        for role in roles.iter() {
            sink.whole(role.kind);
            if !role.detail.is_empty() {
                sink.whole(role.detail);
            }
        }
    } else if !roles.is_empty() {
        for (first, last) in (0..).zip(size - 1..roles.len() + 2) {
            sink.whole(roles.run(first, last));
        }
    }
}
