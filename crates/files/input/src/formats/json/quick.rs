//! The usual row, without serde's cost for each byte and each value, which was most of the time
//! spent on JSON Lines. Whatever is unusual or wrong gives `None`, and serde then has the last word.

use memchr::memchr;
use serde_json::value::RawValue;

/// Passes on each key of an object with the JSON of its value. Only [`unescape`] checks a string.
pub fn members<'a>(json: &'a str, mut visit: impl FnMut(&'a str, &'a str)) -> Option<()> {
    let mut rest = json.strip_prefix('{')?;
    loop {
        let quoted = rest.trim_ascii_start().strip_prefix('"')?;
        // Keys are too short to repay a vector search.
        let end = quoted.bytes().position(|byte| matches!(byte, b'"' | b'\\'))?;
        let (key, after) = quoted.split_at(end);
        let after = after.strip_prefix('"')?.trim_ascii_start().strip_prefix(':')?;
        let after = after.trim_ascii_start();
        let (value, after) = after.split_at(value_length(after)?);
        visit(key, value);
        match after.trim_ascii_start() {
            "}" => return Some(()),
            more => rest = more.strip_prefix(',')?,
        }
    }
}

fn value_length(json: &str) -> Option<usize> {
    let bytes = json.as_bytes();
    if bytes.first() == Some(&b'"') {
        return string_length(bytes);
    }
    let digits = bytes.iter().position(|byte| !byte.is_ascii_digit())?;
    if (digits == 1 || (digits > 1 && bytes[0] != b'0')) && matches!(bytes[digits], b',' | b'}') {
        return Some(digits);
    }
    let mut values = serde_json::Deserializer::from_str(json).into_iter::<&RawValue>();
    values.next()?.ok()?;
    Some(values.byte_offset())
}

fn string_length(bytes: &[u8]) -> Option<usize> {
    let mut quote = 0;
    loop {
        quote += 1 + memchr(b'"', &bytes[quote + 1..])?;
        let backslashes = bytes[..quote].iter().rev().take_while(|byte| **byte == b'\\').count();
        if backslashes % 2 == 0 {
            return Some(quote + 1);
        }
    }
}

/// Appends what stands between a string's quotes.
pub fn unescape(mut rest: &str, text: &mut String) -> Option<()> {
    while let Some(backslash) = memchr(b'\\', rest.as_bytes()) {
        text.push_str(&rest[..backslash]);
        let (character, length) = escaped(&rest.as_bytes()[backslash..])?;
        text.push(character);
        rest = &rest[backslash + length..];
    }
    text.push_str(rest);
    Some(())
}

/// The character that an escape stands for, and the escape's length.
fn escaped(escape: &[u8]) -> Option<(char, usize)> {
    let character = match *escape.get(1)? {
        itself @ (b'"' | b'\\' | b'/') => char::from(itself),
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        b'b' => '\u{8}',
        b'f' => '\u{c}',
        _ => {
            let first = code_unit(escape)?;
            if let Some(character) = char::from_u32(first.into()) {
                return Some((character, 6));
            }
            let pair = [first, code_unit(&escape[6..])?];
            return Some((char::decode_utf16(pair).next()?.ok()?, 12));
        }
    };
    Some((character, 2))
}

fn code_unit(escape: &[u8]) -> Option<u16> {
    let digits = escape.strip_prefix(b"\\u")?.get(..4)?;
    let add = |unit: u16, digit: &u8| Some(unit << 4 | char::from(*digit).to_digit(16)? as u16);
    digits.iter().try_fold(0, add)
}
