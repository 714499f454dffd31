//! Takes out of a post the markup that its platform put in.

use arrow_array::StringArray;
use html_escape::decode_html_entities;

use crate::names;

#[derive(Clone, Copy, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Markup {
    /// `&amp;`, `&lt;` and their kin.
    Entities,
    Html,
}

impl Markup {
    /// Of the fields that have markup in any table that holds them: YouTube's and snscrape's.
    pub fn of_column(name: &str) -> Option<Self> {
        match names::fold(name).rsplit('_').next()? {
            "textdisplay" => Some(Self::Html),
            "rawcontent" | "renderedcontent" => Some(Self::Entities),
            _ => None,
        }
    }

    pub fn undo_each(self, texts: &StringArray) -> StringArray {
        texts.iter().map(|text| text.map(|text| self.undo(text))).collect()
    }

    pub fn undo(self, text: &str) -> String {
        match self {
            Self::Entities => decode_html_entities(text).into_owned(),
            Self::Html => decode_html_entities(without_tags(text).trim_end()).into_owned(),
        }
    }
}

/// Platforms write a few simple tags, and escape every `<` that was typed. A bare `<3` stays.
fn without_tags(html: &str) -> String {
    let mut pieces = html.split('<');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let is_tag = piece.trim_start_matches('/').starts_with(|it: char| it.is_ascii_alphabetic());
        match piece.split_once('>').filter(|_| is_tag) {
            Some((tag, after)) => text.extend([gap_for(tag), after]),
            None => text.extend(["<", piece]),
        }
    }
    text
}

fn gap_for(tag: &str) -> &'static str {
    match tag.trim_end_matches(['/', ' ']) {
        "br" | "/li" => "\n",
        "/p" | "/blockquote" | "/div" => "\n\n",
        _ => "",
    }
}
