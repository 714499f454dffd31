//! A JSON object one level deep. Its values stay as the file spells them, so that a 19-digit id
//! never passes through a float.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::quick;
use crate::limits;

pub enum Fault {
    Malformed(String),
    TooDeep,
}

impl From<serde_json::Error> for Fault {
    fn from(error: serde_json::Error) -> Self {
        Self::Malformed(syntax_reason(&error))
    }
}

/// Without serde's position, which counts from the value's start and not the file's.
pub fn syntax_reason(error: &serde_json::Error) -> String {
    let message = error.to_string();
    match message.split(" at line ").next().unwrap_or_default() {
        "expected value" => {
            "it is not valid JSON (which has no NaN, Infinity, None or comments)".into()
        }
        cause => format!("it is not valid JSON ({cause})"),
    }
}

/// The JSON text of one value.
#[derive(Clone)]
pub struct Value<'a>(pub Cow<'a, str>);

impl Value<'_> {
    pub fn string(text: &str) -> Self {
        Self(Cow::Owned(serde_json::Value::from(text).to_string()))
    }

    pub fn is_nested(&self) -> bool {
        matches!(self.0.as_bytes().first(), Some(b'{' | b'['))
    }

    pub fn is_null(&self) -> bool {
        self.0 == "null"
    }

    /// Appends a string's content, or any other value's JSON.
    pub fn write_text(&self, text: &mut String) -> Result<(), Fault> {
        match self.0.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(escaped) => quick::unescape(escaped, text).ok_or_else(|| {
                Fault::Malformed("a string has a broken escape, such as half an emoji".to_owned())
            }),
            None => {
                text.push_str(&self.0);
                Ok(())
            }
        }
    }

    /// Appends the value as valid JSON.
    pub fn write_json(&self, json: &mut String) -> Result<(), Fault> {
        if self.0.starts_with('"') {
            serde_json::from_str::<&RawValue>(&self.0)?;
        }
        json.push_str(&self.0);
        Ok(())
    }

    fn is_too_deep(&self) -> bool {
        let openings = || memchr::memchr2_iter(b'{', b'[', self.0.as_bytes()).count();
        if !self.is_nested() || openings() <= limits::JSON_DEPTH {
            return false;
        }
        let (mut depth, mut in_string, mut bytes) = (0, false, self.0.bytes());
        while let Some(byte) = bytes.next().filter(|_| depth <= limits::JSON_DEPTH) {
            match byte {
                b'"' => in_string = !in_string,
                b'\\' => _ = bytes.next(),
                b'{' | b'[' if !in_string => depth += 1,
                b'}' | b']' if !in_string => depth -= 1,
                _ => {}
            }
        }
        depth > limits::JSON_DEPTH
    }
}

#[derive(Default)]
pub struct Object<'a>(Vec<(Cow<'a, str>, Value<'a>)>);

impl<'a> Object<'a> {
    pub fn parse(json: &'a str) -> Result<Self, Fault> {
        if !json.starts_with('{') {
            let value = Value(Cow::Borrowed(serde_json::from_str::<&RawValue>(json)?.get()));
            return match value.0.starts_with('"') {
                true => Ok(Self(vec![("text".into(), value)])),
                false if value.is_too_deep() => Err(Fault::TooDeep),
                false => Err(Fault::Malformed("it is not an object or a string".to_owned())),
            };
        }
        let mut object = Self(Vec::with_capacity(8));
        let add = |key: &'a str, value: &'a str| object.0.push((key.into(), Value(value.into())));
        if quick::members(json, add).is_none() {
            object = serde_json::from_str(json)?;
        }
        if object.0.iter().any(|(_, value)| value.is_too_deep()) {
            return Err(Fault::TooDeep);
        }
        Ok(object)
    }

    pub fn members(&self) -> &[(Cow<'a, str>, Value<'a>)] {
        &self.0
    }

    pub fn get(&self, key: &str) -> Option<&Value<'a>> {
        self.0.iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    pub fn remove(&mut self, key: &str) {
        self.0.retain(|(name, _)| name != key);
    }

    pub fn put_first(&mut self, key: &'a str, value: Value<'a>) {
        self.remove(key);
        self.0.insert(0, (key.into(), value));
    }
}

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Object<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut map: M) -> Result<Self, M::Error> {
        #[derive(Deserialize)]
        struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

        while let Some((Key(key), value)) = map.next_entry::<Key, &RawValue>()? {
            self.0.push((key, Value(Cow::Borrowed(value.get()))));
        }
        Ok(self)
    }
}
