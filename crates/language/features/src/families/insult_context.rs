//! Each offensive token's role, with the role and the word on either side of it. The size is their
//! distance, and 0 gives the role alone. Past 1, all distances share their terms.
//!
//! So `eres un pendejo` gives `insult <<you`, `intellect <un` and `insult <"un`, among others.

use bronca_text::Document;

use super::{Family, Offence, Reads, Sink, offences};

pub(super) static FAMILY: Family = Family {
    name: "insult-context",
    sizes: 0..=9,
    sizes_share_terms: true,
    reads: Reads::Roles(read),
};

fn read(post: &Document, distance: usize, sink: &mut Sink) {
    let spans = post.token_spans();
    // The kind and the word at one of the role list's places. The post's ends have no other word.
    let at = |place: usize| {
        let kind = (place <= spans.len() + 1).then(|| post.roles().run(place, place))?;
        let token = spans.get(place.wrapping_sub(1));
        Some((kind, token.map_or(kind, |span| &post.text()[span.clone()])))
    };
    let [before, after] = if distance == 1 { [" <", " >"] } else { [" <<", " >>"] };
    for Offence { position, role, number, .. } in offences(post) {
        if distance == 0 {
            sink.glued([role.kind, number]);
            sink.glued([role.kind, ":", role.detail]);
            continue;
        }
        let earlier = (position + 1).checked_sub(distance).and_then(at);
        for (side, neighbour) in [(before, earlier), (after, at(position + 1 + distance))] {
            let Some((kind, word)) = neighbour else { continue };
            sink.glued([role.kind, number, side, kind]);
            sink.glued([role.kind, side, "\"", word]);
            if !role.detail.is_empty() {
                sink.glued([role.detail, side, kind]);
            }
        }
    }
}
