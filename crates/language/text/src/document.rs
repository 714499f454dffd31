use std::ops::Range;

use bronca_table::{Table, TableError};

use crate::RoleList;

/// A normalised post.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    pub(crate) text: String,
    pub(crate) tokens: Vec<Range<usize>>,
    pub(crate) punctuation: String,
    pub(crate) roles: RoleList,
}

impl Document {
    pub const COLUMNS: [&str; 4] = ["tokens", "normalized", "punctuation", "roles"];

    /// The whole post, with a space wherever white space was typed.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn tokens(&self) -> impl ExactSizeIterator<Item = &str> {
        self.tokens.iter().map(|span| &self.text[span.clone()])
    }

    /// Each token's bytes in [`Document::text`].
    pub fn token_spans(&self) -> &[Range<usize>] {
        &self.tokens
    }

    /// The post's punctuation marks in order, read before any was dropped.
    pub fn punctuation(&self) -> &str {
        &self.punctuation
    }

    /// A role for each token, or none at all if the normaliser did not tag them.
    pub fn roles(&self) -> &RoleList {
        &self.roles
    }

    /// Adds the [`COLUMNS`](Self::COLUMNS).
    pub fn add_columns(table: Table, documents: &[Document]) -> Table {
        table
            .with_text_lists("tokens", documents.iter().map(Document::tokens))
            .with_texts("normalized", documents.iter().map(Document::text))
            .with_texts("punctuation", documents.iter().map(Document::punctuation))
            .with_column("roles", documents.iter().map(|document| document.roles.written()))
    }

    pub fn from_columns(table: &Table) -> Result<Vec<Document>, TableError> {
        let (texts, punctuation) = (table.texts("normalized")?, table.texts("punctuation")?);
        let mut documents = Vec::with_capacity(table.rows());
        for (tokens, roles) in table.text_lists("tokens")?.zip(table.text_lists("roles")?) {
            let row = documents.len();
            let (text, punctuation) = (texts.value(row).into(), punctuation.value(row).into());
            let fault = |fault| Err(TableError::Invalid(format!("row {} has {fault}", row + 1)));
            let Some(tokens) = locate(tokens, texts.value(row)) else {
                return fault("`tokens` that are not in its `normalized` text");
            };
            if ![0, tokens.len()].contains(&roles.len()) {
                return fault("more or fewer `roles` than `tokens`");
            }
            documents.push(Document { text, tokens, punctuation, roles: RoleList::read(roles) });
        }
        Ok(documents)
    }

    pub(crate) fn clear(&mut self) {
        self.text.clear();
        self.tokens.clear();
        self.punctuation.clear();
        self.roles.clear();
    }
}

fn locate<'a>(
    tokens: impl ExactSizeIterator<Item = &'a str>,
    text: &str,
) -> Option<Vec<Range<usize>>> {
    let (mut spans, mut end) = (Vec::with_capacity(tokens.len()), 0);
    for token in tokens {
        // A token starts a byte or two on, sooner than `str::find` is ready to search.
        let first = token.as_bytes().first()?;
        let mut rest = text.bytes().enumerate().skip(end);
        let (start, _) = rest.find(|(at, byte)| byte == first && text[*at..].starts_with(token))?;
        end = start + token.len();
        spans.push(start..end);
    }
    Some(spans)
}
