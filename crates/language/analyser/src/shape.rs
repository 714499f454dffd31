//! What a token's characters alone say: its case, or that it is a number, a mark or a link.

use std::borrow::Cow;

#[derive(Clone, Copy)]
pub(crate) enum Case {
    Lower,
    /// A capital first, and some small letter after it.
    Title,
    Upper,
}

impl Case {
    pub fn of(token: &str) -> Self {
        let mut characters = token.chars();
        if !characters.next().is_some_and(char::is_uppercase) {
            Self::Lower
        } else if characters.any(char::is_lowercase) {
            Self::Title
        } else {
            Self::Upper
        }
    }
}

/// The kinds of token that are not a run of Spanish letters.
#[derive(Clone, Copy)]
pub(crate) enum Shape {
    Stop,
    Comma,
    Quote,
    Dash,
    Symbol,
    Number,
    Name,
    Foreign,
    Other,
}

/// Each shape's tag, in the order of the variants.
pub(crate) const SHAPE_TAGS: [&str; 9] =
    ["stop", "comma", "quote", "dash", "symbol", "number", "name", "noun.sg", "other"];

impl Shape {
    pub fn of(token: &str) -> Self {
        let only = |marks: &str| token.chars().all(|character| marks.contains(character));
        let Some(first) = token.chars().next() else { return Self::Other };
        if only(".!?¡¿…:") {
            Self::Stop
        } else if only(",;") {
            Self::Comma
        } else if only("\"'`«»“”‘’") {
            Self::Quote
        } else if token.chars().count() <= 2 && only("-–—()[]{}/") {
            Self::Dash
        } else if !token.chars().any(char::is_alphanumeric) || token.ends_with('%') {
            Self::Symbol
        } else if first.is_ascii_digit() {
            Self::Number
        } else if first == '@' || first.is_uppercase() {
            Self::Name
        } else if first.is_alphabetic() && !token.contains(['/', ':']) {
            Self::Foreign
        } else {
            Self::Other
        }
    }

    pub fn lemma(self, token: &str) -> Cow<'_, str> {
        match self {
            Self::Number => plain_number(token).map_or(token.into(), Cow::Owned),
            Self::Symbol => {
                let percent = token.strip_suffix('%').and_then(plain_number);
                percent.map_or(token.into(), |number| format!("{number}/100").into())
            }
            _ => token.into(),
        }
    }
}

/// AnCora's lemma for a number: `1.200,5` is `1200.5`. Dates and times are not such numbers.
fn plain_number(token: &str) -> Option<String> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let (whole, decimals) = token.split_once(',').map_or((token, None), |(a, b)| (a, Some(b)));
    let mut groups = whole.split('.');
    let in_thousands = groups.next().is_some_and(is_digits)
        && groups.all(|group| group.len() == 3 && is_digits(group));
    let whole = in_thousands.then(|| whole.replace('.', ""))?;
    match decimals {
        None => Some(whole),
        // In Mexico a comma before three digits marks thousands, so that case is left alone.
        Some(decimals) => {
            (is_digits(decimals) && decimals.len() != 3).then(|| format!("{whole}.{decimals}"))
        }
    }
}
