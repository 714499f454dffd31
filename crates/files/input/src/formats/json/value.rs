//! JSON that is parsed one level at a time. Values stay as the file spells them, so that a 19-digit
//! id never passes through a float.

use std::borrow::Cow;

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType};
use memchr::memchr;

/// The text of one valid value.
#[derive(Clone, Copy)]
pub struct Value<'a>(pub &'a str);

pub type Member<'a> = (Cow<'a, str>, Value<'a>);

#[derive(Default)]
pub struct Object<'a> {
    pub json: &'a str,
    pub members: Vec<Member<'a>>,
}

impl<'a> Object<'a> {
    pub fn parse(json: &'a str) -> Result<Self, JiterError> {
        let (mut parser, mut members) = (Jiter::new(json.as_bytes()), Vec::with_capacity(8));
        let mut next = parser.next_object()?.map(|key| within(json, key));
        while let Some(key) = next {
            members.push((key, next_value(json, &mut parser)?));
            next = parser.next_key()?.map(|key| within(json, key));
        }
        parser.finish().map(|()| Self { json, members })
    }

    pub fn get(&self, key: &str) -> Option<Value<'a>> {
        self.members.iter().find(|(name, _)| name == key).map(|(_, value)| *value)
    }
}

impl<'a> Value<'a> {
    pub const NULL: Self = Self("null");

    pub fn parse(json: &'a str) -> Result<Self, JiterError> {
        let mut parser = Jiter::new(json.as_bytes());
        let value = next_value(json, &mut parser)?;
        parser.finish().map(|()| value)
    }

    pub fn is_nested(self) -> bool {
        matches!(self.0.as_bytes().first(), Some(b'{' | b'['))
    }

    pub fn is_list(self) -> bool {
        self.0.starts_with('[')
    }

    pub fn is_string(self) -> bool {
        self.0.starts_with('"')
    }

    pub fn is_null(self) -> bool {
        self.0 == "null"
    }

    pub fn object(self) -> Option<Object<'a>> {
        self.0.starts_with('{').then(|| Object::parse(self.0).ok())?
    }

    /// None, unless this is a list.
    pub fn items(self) -> impl Iterator<Item = Self> {
        let mut parser = Jiter::new(self.0.as_bytes());
        let mut has_more = parser.next_array().is_ok_and(|first| first.is_some());
        std::iter::from_fn(move || {
            let item = has_more.then(|| next_value(self.0, &mut parser).ok())?;
            has_more = parser.array_step().is_ok_and(|next| next.is_some());
            item
        })
    }

    /// A string's content, or any other value's JSON.
    pub fn text(self) -> Cow<'a, str> {
        if !self.is_string() {
            return Cow::Borrowed(self.0);
        }
        if memchr(b'\\', self.0.as_bytes()).is_none() {
            return Cow::Borrowed(&self.0[1..self.0.len() - 1]);
        }
        let text = Jiter::new(self.0.as_bytes()).next_str().unwrap_or_default().to_owned();
        let mended = self.0.is_ascii().then(|| spelt_in_bytes(&text)).flatten();
        Cow::Owned(mended.unwrap_or(text))
    }

    /// A string, or the list of pieces in which Telegram writes one that has links or styles.
    pub fn post(self) -> Option<Cow<'a, str>> {
        if self.is_string() {
            return Some(self.text());
        }
        let inner = |piece: Self| piece.object().map_or(Some(piece), |it| it.get("text"));
        let text = |piece: Self| inner(piece).filter(|it| it.is_string()).map(Self::text);
        let is_styled = self.items().any(|piece| piece.is_nested());
        is_styled.then(|| self.items().map(text).collect::<Option<String>>().map(Cow::Owned))?
    }
}

/// The JSON of a string.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// The length of the value with which `bytes` begin.
pub fn first_length(bytes: &[u8]) -> Result<usize, JiterError> {
    let mut parser = Jiter::new(bytes);
    parser.next_skip().map(|()| parser.current_index())
}

pub fn is_too_deep(error: &JiterError) -> bool {
    error.error_type == JiterErrorType::JsonError(JsonErrorType::RecursionLimitExceeded)
}

pub fn syntax_reason(error: &JiterError) -> String {
    match &error.error_type {
        JiterErrorType::JsonError(JsonErrorType::ExpectedSomeValue) => {
            "it is not valid JSON (which has no NaN, Infinity, None or comments)".into()
        }
        cause => format!("it is not valid JSON ({cause})"),
    }
}

/// Platforms cut texts in the middle of an emoji, and the parser refuses the half that is left.
/// Turns each into U+FFFD, and says whether there was one.
pub fn mend_half_emoji(json: &mut [u8], is_whole: bool) -> bool {
    let unit = |json: &[u8], at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let (mut at, mut mended) = (0, false);
    while let Some(further) = json.get(at..).and_then(|rest| memchr(b'\\', rest)) {
        at += further;
        match unit(json, at) {
            Some(0xd800..0xdc00) if matches!(unit(json, at + 6), Some(0xdc00..0xe000)) => at += 6,
            Some(0xd800..0xe000) if is_whole || at + 12 <= json.len() => {
                json[at + 2..at + 6].copy_from_slice(b"fffd");
                mended = true;
            }
            _ => {}
        }
        at += 2;
    }
    mended
}

fn next_value<'a>(json: &'a str, parser: &mut Jiter) -> Result<Value<'a>, JiterError> {
    let first = parser.peek()?;
    let start = parser.current_index();
    parser.known_skip(first)?;
    Ok(Value(&json[start..parser.current_index()]))
}

/// The parser lends a key only until its next step, though one without escapes lies in `json`.
fn within<'a>(json: &'a str, key: &str) -> Cow<'a, str> {
    let start = key.as_bytes().first().and_then(|first| json.as_bytes().element_offset(first));
    start.map_or_else(|| key.to_owned().into(), |start| json[start..start + key.len()].into())
}

/// Meta escapes each byte of UTF-8 as if it were a character. This gives what such a text meant.
pub fn spelt_in_bytes(text: &str) -> Option<String> {
    // A Spanish letter before `¡` or `»` may be valid UTF-8 by chance.
    let is_first_byte = |it: char| ('Â'..='ô').contains(&it) && !"ÉÍÑÓÚÜáéíñó".contains(it);
    if !text.contains(is_first_byte) {
        return None;
    }
    let bytes = text.chars().map(|character| u8::try_from(character).ok());
    String::from_utf8(bytes.collect::<Option<_>>()?).ok()
}
