//! The line with which a message begins, and what WhatsApp writes into messages by itself.
//!
//! Android writes `1/2/25, 9:06 p. m. - Beto: hola`, and iOS `[1/2/25, 21:06:30] Beto: hola`.

use crate::times::WrittenTime;

/// iOS puts this before whatever a person did not type.
const LEFT_TO_RIGHT: char = '\u{200e}';
const LONGEST_STAMP: usize = 48;

/// What stands in place of a message, in lower case and without its brackets or full stop.
#[rustfmt::skip]
const STAND_INS: [&str; 15] = [
    "null", "se eliminó este mensaje", "eliminaste este mensaje", "este mensaje fue eliminado",
    "this message was deleted", "you deleted this message", "llamada perdida",
    "llamada de voz perdida", "videollamada perdida", "missed voice call", "missed video call",
    "esperando este mensaje", "waiting for this message", "ubicación en tiempo real compartida",
    "live location shared",
];
#[rustfmt::skip]
const MEDIA: [&str; 13] = [
    "multimedia", "media", "imagen", "image", "video", "vídeo", "audio", "sticker", "gif",
    "documento", "document", "tarjeta de contacto", "contact card",
];
const OMITTED: [&str; 3] = [" omitido", " omitida", " omitted"];
const ATTACHED: [&str; 2] = [" (archivo adjunto)", " (file attached)"];
const ATTACHMENT: [&str; 2] = ["<adjunto: ", "<attached: "];
const ENCRYPTED: [&str; 2] = [
    "los mensajes y las llamadas están cifrados de",
    "messages and calls are end-to-end encrypted",
];
const EDITED: [&str; 3] =
    ["<Se editó este mensaje.>", "<Se editó este mensaje>", "<This message was edited>"];

pub struct Opening<'a> {
    pub stamp: &'a str,
    pub time: WrittenTime,
    pub is_ios: bool,
    /// Who wrote what. A system notice has neither.
    pub signed: Option<(&'a str, &'a str)>,
}

impl<'a> Opening<'a> {
    pub fn of(line: &'a str) -> Option<Self> {
        let line = line.trim_start_matches([LEFT_TO_RIGHT, '\u{feff}']);
        let is_ios = line.starts_with('[');
        let (stamp, rest) = match is_ios {
            true => line[1..].split_once(']')?,
            false => split_before_space(line, &['-', '–'])?,
        };
        let stamp = stamp.trim_end();
        let is_stamp = stamp.starts_with(|it: char| it.is_ascii_digit()) && stamp.contains(':');
        let time = time_of((is_stamp && stamp.len() <= LONGEST_STAMP).then_some(stamp)?)?;
        let signed = split_before_space(rest, &[':']);
        // A notice may quote a group's new name, colon and all.
        let is_name =
            |name: &str| name.matches(['"', '“', '”', '«', '»']).count().is_multiple_of(2);
        let signed = signed.filter(|(name, text)| {
            is_name(name) && !(is_ios && text.starts_with(LEFT_TO_RIGHT) && !is_stand_in(text))
        });
        let is_padding = |it: char| it.is_whitespace() || it == '~' || is_direction_mark(it);
        let signed = signed.map(|(name, text)| (name.trim_matches(is_padding), text));
        Some(Self { stamp, time, is_ios, signed })
    }
}

/// Messages that were copied from a phone have no year, and so give no moment.
fn time_of(stamp: &str) -> Option<WrittenTime> {
    let in_a_leap_year = || WrittenTime::parse(&format!("{stamp} 2000"));
    let is_copied = || stamp.contains('/') && in_a_leap_year().is_some();
    WrittenTime::parse(stamp).or_else(|| is_copied().then(WrittenTime::default))
}

/// At the first of these marks that ends the line or comes before a space of any kind.
fn split_before_space<'a>(line: &'a str, marks: &[char]) -> Option<(&'a str, &'a str)> {
    line.match_indices(marks).find_map(|(at, mark)| {
        let after = &line[at + mark.len()..];
        let after = after.strip_prefix(char::is_whitespace).or(after.is_empty().then_some(""))?;
        Some((&line[..at], after))
    })
}

/// A message less what WhatsApp added. A picture's caption stays.
pub fn typed_part(message: &str) -> String {
    let kept = |line| without_additions(line).filter(|line| !is_stand_in(line));
    let mut typed = Vec::from_iter(message.split('\n').filter_map(kept)).join("\n");
    typed.retain(|character| !is_direction_mark(character));
    typed.trim().to_owned()
}

fn without_additions(line: &str) -> Option<&str> {
    let line = EDITED.iter().find_map(|mark| line.trim_end().strip_suffix(mark)).unwrap_or(line);
    match line.rsplit_once(LEFT_TO_RIGHT) {
        Some((before, added)) if is_stand_in(added) => Some(before).filter(|it| !it.is_empty()),
        _ => Some(line),
    }
}

fn is_stand_in(line: &str) -> bool {
    let line = line.trim_matches(|it: char| it.is_whitespace() || it == LEFT_TO_RIGHT);
    let lower = line.to_lowercase();
    let bare = lower.trim_matches(['<', '>', '.']);
    let is_media = |kind: &str| MEDIA.contains(&kind) || line.starts_with('<');
    let is_file = |name: &str| name.contains('.');
    STAND_INS.contains(&bare)
        || OMITTED.iter().filter_map(|end| bare.strip_suffix(end)).any(is_media)
        || ATTACHED.iter().filter_map(|end| bare.strip_suffix(end)).any(is_file)
        || (ATTACHMENT.iter().any(|start| lower.starts_with(start)) && line.ends_with('>'))
        || ENCRYPTED.iter().any(|start| bare.starts_with(start))
}

fn is_direction_mark(character: char) -> bool {
    matches!(character, '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Most chats begin with this notice.
pub fn tells_of_encryption(line: &str) -> bool {
    ENCRYPTED.iter().any(|notice| line.to_lowercase().contains(notice))
}
