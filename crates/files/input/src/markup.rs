//! Takes out of a post the markup that its platform put in.

use arrow_array::StringArray;
use html_escape::decode_html_entities;
use serde_json::Value;

use crate::names;

#[derive(Clone, Copy, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Markup {
    /// `&amp;`, `&lt;` and their kin.
    Entities,
    Html,
    /// Google Takeout writes a comment on YouTube as pieces of JSON.
    Pieces,
}

impl Markup {
    /// Of the fields that have markup in any table that holds them: YouTube's and snscrape's.
    pub fn of_column(name: &str) -> Option<Self> {
        let name = names::fold(name);
        match name.rsplit('_').next()? {
            _ if ["comment_text", "texto_del_comentario"].contains(&&*name) => Some(Self::Pieces),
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
            Self::Pieces => joined(text).unwrap_or_else(|| text.to_owned()),
        }
    }
}

/// Nothing for a cell that is plain text, as other tables have under the same name.
fn joined(cell: &str) -> Option<String> {
    let list = cell.starts_with("{\"").then(|| format!("[{cell}]"))?;
    let list: Value = serde_json::from_str(&list).ok()?;
    let pieces = list[0].get("takeoutSegments").unwrap_or(&list).as_array()?;
    pieces.iter().map(|piece| piece["text"].as_str()).collect()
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
