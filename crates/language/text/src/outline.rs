//! A post's words as typed, and the signs between them that one thought ends and another starts.
//!
//! A mention or a link counts the same whether it is masked or not.

use std::ops::Range;

use crate::characters::is_letter;
use crate::disguises::is_invisible;
use crate::scanner::{Kind, scan};

/// Text with no break in it is cut into words of this many pieces, or of this many letters.
const MOST_PIECES: usize = 32;
const MOST_LETTERS: usize = 24;
/// No thought ends with one of these, so a capital after it starts a name.
const LEAD_ON: [&str; 20] = [
    "a", "al", "con", "de", "del", "e", "el", "en", "la", "las", "los", "o", "para", "por", "que",
    "sin", "su", "un", "una", "y",
];

/// What lies before a word, from the surest boundary to none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    /// A line break, or the start of the post.
    Line,
    Sentence,
    /// An emoji, a link or a hashtag, and then what may open a sentence.
    Likely,
    /// Either of those two.
    Possible,
    Comma,
    Plain,
}

/// A word with the punctuation that clings to it.
#[derive(Clone, Debug, PartialEq)]
pub struct TypedWord {
    pub bytes: Range<usize>,
    pub gap: Gap,
}

/// Whether a reader would see nothing.
pub fn is_blank(text: &str) -> bool {
    text.chars().all(|it| it.is_whitespace() || it.is_control() || is_invisible(it))
}

/// The characters that Twitter would count, leaving out mentions and links.
pub fn tweet_length(text: &str) -> usize {
    let counted = scan(text.trim()).filter(|(kind, _)| !matches!(kind, Kind::Mention | Kind::Url));
    counted.map(|(_, bytes)| text.trim()[bytes].chars().count()).sum()
}

/// Together, the words hold all of the text but its white space.
pub fn outline(text: &str) -> Vec<TypedWord> {
    let mut words: Vec<TypedWord> = Vec::new();
    let (mut behind, mut pieces) = (Behind::default(), 0);
    for (kind, bytes) in scan(text).flat_map(|piece| in_parts(text, piece)) {
        let piece = &text[bytes.clone()];
        if kind == Kind::Space {
            behind.space = true;
            behind.line |= piece.starts_with(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}']);
            continue;
        }
        match words.last_mut() {
            Some(word) if pieces < MOST_PIECES && behind.holds_on_to(kind, piece) => {
                word.bytes.end = bytes.end;
                pieces += 1;
            }
            last => {
                let gap = if last.is_some() { behind.gap_to(kind, piece) } else { Gap::Line };
                words.push(TypedWord { bytes, gap });
                pieces = 1;
                behind.letters = 0;
            }
        }
        behind.pass(kind, piece);
    }
    words
}

fn in_parts(
    text: &str,
    (kind, mut rest): (Kind, Range<usize>),
) -> impl Iterator<Item = (Kind, Range<usize>)> {
    std::iter::from_fn(move || {
        let may_be_long = rest.len() > MOST_LETTERS && is_word(kind);
        let too_far = may_be_long.then(|| text[rest.clone()].char_indices().nth(MOST_LETTERS));
        let length = too_far.flatten().map_or(rest.len(), |(at, _)| at);
        rest.start += length;
        (length > 0).then(|| (kind, rest.start - length..rest.start))
    })
}

fn is_word(kind: Kind) -> bool {
    matches!(kind, Kind::Word | Kind::PlainWord)
}

/// What posts tend to end with.
fn is_trailer(kind: Kind) -> bool {
    matches!(kind, Kind::Emoji | Kind::Emoticon | Kind::Url | Kind::Hashtag)
}

fn letters(kind: Kind, piece: &str) -> usize {
    match kind {
        Kind::PlainWord => piece.len(),
        Kind::Word => piece.chars().filter(|&it| is_letter(it)).count(),
        _ => 0,
    }
}

fn is_shouted(piece: &str) -> bool {
    !piece.contains(char::is_lowercase) && piece.contains(char::is_uppercase)
}

/// What has been seen since the last letters or mention, and what those were like.
#[derive(Default)]
struct Behind {
    space: bool,
    line: bool,
    full_stop: bool,
    comma: bool,
    trailer: bool,
    /// A mention, or a word that needs another after it.
    leads_on: bool,
    shouted: bool,
    /// Of the last run of letters in the current word.
    letters: usize,
}

impl Behind {
    /// Letters that a disguise has parted stay one word; words that lack a space come apart.
    fn holds_on_to(&self, kind: Kind, piece: &str) -> bool {
        let next = letters(kind, piece);
        match self.space {
            true => !self.line && !self.full_stop && self.letters == 1 && next == 1,
            false => self.letters < 2 || next < 2,
        }
    }

    fn gap_to(&self, kind: Kind, piece: &str) -> Gap {
        let is_capital = piece.starts_with(char::is_uppercase);
        let opens = kind == Kind::Mention
            || piece.starts_with(['¿', '¡', '“', '«'])
            || (is_capital && (self.trailer || !(self.shouted && is_shouted(piece))));
        if self.line {
            Gap::Line
        } else if is_trailer(kind) && kind != Kind::Hashtag {
            Gap::Plain
        } else if self.full_stop && (self.space || is_capital) {
            Gap::Sentence
        } else if self.trailer && opens {
            Gap::Likely
        } else if (self.trailer && !is_trailer(kind)) || (opens && !self.leads_on) {
            Gap::Possible
        } else if self.comma || self.full_stop {
            Gap::Comma
        } else {
            Gap::Plain
        }
    }

    fn pass(&mut self, kind: Kind, piece: &str) {
        (self.space, self.line) = (false, false);
        if is_trailer(kind) {
            self.trailer = true;
            self.full_stop &= kind != Kind::Hashtag;
        } else if matches!(kind, Kind::Punctuation | Kind::Other) {
            self.full_stop |= piece.starts_with(['.', '!', '?', '…']);
            self.comma |= piece.starts_with([',', ';', ':']);
        } else {
            *self = Self {
                leads_on: kind == Kind::Mention
                    || LEAD_ON.iter().any(|it| it.eq_ignore_ascii_case(piece)),
                shouted: is_word(kind) && is_shouted(piece),
                letters: letters(kind, piece),
                ..Self::default()
            };
        }
    }
}
