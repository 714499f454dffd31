//! Lays out a legend in centred rows. All lengths are in pixels as shown.

use crate::Colour;

pub const ROW_HEIGHT: u32 = 20;
/// From the left of an entry to its name.
pub const KEY_WIDTH: u32 = 15;
const GAP: u32 = 16;
/// A generous mean for the charts' font, since the reader's own fonts cannot be measured.
const LETTER_WIDTH: f64 = 7.2;

pub struct Entry {
    pub name: String,
    pub colour: Colour,
    pub left: u32,
}

pub fn text_width(text: &str) -> u32 {
    (text.chars().count() as f64 * LETTER_WIDTH).ceil() as u32
}

pub fn rows(series: &[(String, Colour)], width: u32) -> Vec<Vec<Entry>> {
    let mut rows: Vec<(Vec<Entry>, u32)> = Vec::new();
    for (name, colour) in series {
        let name = shortened(name, width - KEY_WIDTH);
        let own = KEY_WIDTH + text_width(&name);
        let entry = |left| Entry { name, colour: *colour, left };
        match rows.last_mut() {
            Some((row, used)) if *used + GAP + own <= width => {
                row.push(entry(*used + GAP));
                *used += GAP + own;
            }
            _ => rows.push((vec![entry(0)], own)),
        }
    }
    let centre = |(mut row, used): (Vec<Entry>, u32)| {
        row.iter_mut().for_each(|entry| entry.left += width.saturating_sub(used) / 2);
        row
    };
    rows.into_iter().map(centre).collect()
}

/// Keeps both ends, since names that share a start often differ at the end.
fn shortened(name: &str, width: u32) -> String {
    if text_width(name) <= width {
        return name.to_owned();
    }
    let letters = Vec::from_iter(name.chars());
    let end = (f64::from(width) / LETTER_WIDTH - 1.0) as usize / 2;
    letters[..end].iter().chain(&['…']).chain(&letters[letters.len() - end..]).collect()
}
