//! Reduces a post to a few hashes that its duplicates and retweets share.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::decompose_canonical;
use xxhash_rust::xxh3::xxh3_64;

/// The bytes of content at which a post's opening is hashed. Below the first, a closing ellipsis
/// is more likely the author's than a cut.
const OPENINGS: [usize; 4] = [32, 56, 80, 104];

/// In [`FOLDED`], a space, and a byte that needs a closer look.
const SPACE: u8 = b' ';
const SPECIAL: u8 = 0xff;

/// Each byte in lower case, unless it is not ASCII or may start a mention, a link or their masks.
const FOLDED: [u8; 256] = {
    let mut folded = [SPECIAL; 256];
    let mut byte = 0_u8;
    while byte.is_ascii() {
        folded[byte as usize] = match byte.to_ascii_lowercase() {
            b'@' | b'_' | b'<' | b'h' | b'w' => SPECIAL,
            b'\t'..=b'\r' => SPACE,
            plain => plain,
        };
        byte += 1;
    }
    folded
};

/// What [`fold`] makes of `À` to `ÿ`, whose first byte is 0xC3, and its length.
static ACCENTED: LazyLock<[([u8; 4], usize); 64]> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        let mut folded = [0; 4];
        let length = fold(char::from(0xc0 + index as u8), &mut folded);
        (folded, length)
    })
});

pub struct Fingerprint {
    pub whole: u64,
    /// A hash for each length in `OPENINGS`, or 0 where the content is shorter.
    pub openings: [u64; OPENINGS.len()],
    /// For a truncated post, the longest opening that the cut left intact.
    pub intact_opening: Option<u64>,
}

impl Fingerprint {
    pub fn of(text: &str) -> Self {
        let body = without_retweet_marks(text);
        let mut content = content_of(body);
        let before_ellipsis = content.strip_suffix("…".as_bytes()).unwrap_or(&content);
        if before_ellipsis.iter().all(u8::is_ascii_punctuation) {
            // Only their mentions and links tell such posts apart.
            let whole = body.nfd().collect::<String>().to_lowercase();
            content = whole.split_whitespace().flat_map(str::bytes).collect();
        }
        let openings = OPENINGS.map(|length| content.get(..length).map_or(0, xxh3_64));
        let intact = before_cut(body).map(|intact| content_of(intact).len());
        let longest = intact.and_then(|intact| OPENINGS.iter().rposition(|&end| end <= intact));
        Self { whole: xxh3_64(&content), openings, intact_opening: longest.map(|at| openings[at]) }
    }
}

fn without_retweet_marks(text: &str) -> &str {
    let mut text = text.trim_start();
    while starts_with(text, "rt")
        && let rest = text[2..].trim_start()
        && let Some(length) = mention_length(rest)
    {
        text = rest[length..].trim_start().trim_start_matches(':').trim_start();
    }
    text
}

/// The text in lower case and with its accents decomposed, less its spaces, mentions and links.
fn content_of(text: &str) -> Vec<u8> {
    // No character grows to more than three times its length.
    let mut content = vec![0; 3 * text.len()];
    let (mut read, mut written, accented) = (0, 0, &*ACCENTED);
    while let Some(&byte) = text.as_bytes().get(read) {
        let folded = FOLDED[usize::from(byte)];
        if folded != SPECIAL {
            // A space is written over. A branch here would be mispredicted at every word.
            content[written] = folded;
            written += usize::from(folded != SPACE);
            read += 1;
            continue;
        }
        let rest = &text[read..];
        if let [0xc3, second, ..] = rest.as_bytes() {
            let (folded, length) = accented[usize::from(second & 0x3f)];
            content[written..written + folded.len()].copy_from_slice(&folded);
            (read, written) = (read + 2, written + length);
        } else if let Some(character) = rest.chars().next().filter(|first| !first.is_ascii()) {
            written += fold(character, &mut content[written..]);
            read += character.len_utf8();
        } else if let Some(length) = link_length(rest).or_else(|| mention_length(rest)) {
            read += length;
        } else {
            content[written] = byte.to_ascii_lowercase();
            (read, written) = (read + 1, written + 1);
        }
    }
    content.truncate(written);
    content
}

/// Writes a character as [`content_of`] wants it, and returns how many bytes that took.
fn fold(character: char, content: &mut [u8]) -> usize {
    // Emoji have neither parts nor a case, and the tables are slow to say so.
    if matches!(character, '\u{2600}'..='\u{27bf}' | '\u{fe0f}' | '\u{1f000}'..='\u{1faff}') {
        return character.encode_utf8(content).len();
    }
    let mut written = 0;
    let mut write = |part: char| written += part.encode_utf8(&mut content[written..]).len();
    decompose_canonical(character, |part| {
        // Asking is far quicker than looking a lower case up.
        if part.is_uppercase() {
            part.to_lowercase().for_each(&mut write);
        } else if !part.is_whitespace() {
            write(part);
        }
    });
    written
}

/// What precedes the truncated word, if there is one. Only links and mentions may follow it.
fn before_cut(text: &str) -> Option<&str> {
    static ELLIPSIS: LazyLock<Finder> = LazyLock::new(|| Finder::new("…"));
    ELLIPSIS.find(text.as_bytes())?;
    let mut rest = text;
    loop {
        let (before, word) = rest.rsplit_once(char::is_whitespace)?;
        if word.ends_with('…') {
            return Some(before);
        }
        if !content_of(word).is_empty() {
            return None;
        }
        rest = before;
    }
}

fn mention_length(text: &str) -> Option<usize> {
    let Some(name) = text.strip_prefix('@') else {
        return starts_with(text, "_usr").then_some(4);
    };
    let in_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    Some(1 + name.bytes().take_while(in_name).count()).filter(|&length| length > 1)
}

/// A link runs to the end of its word; a corpus's mask for one has a fixed length.
fn link_length(text: &str) -> Option<usize> {
    if ["http://", "https://", "www."].iter().any(|scheme| starts_with(text, scheme)) {
        return Some(text.find(char::is_whitespace).unwrap_or(text.len()));
    }
    ["<url>", "_url"].into_iter().find(|mask| starts_with(text, mask)).map(str::len)
}

/// In any case.
#[inline(always)]
fn starts_with(text: &str, prefix: &str) -> bool {
    let start = text.as_bytes().get(..prefix.len());
    start.is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
}
