//! The steps that work on whole tokens: the length filter, lemmas and stop words.

use std::borrow::Cow;
use std::mem::take;
use std::ops::Range;

use bronca_analyser::Analyser;

use crate::alignment::{Alignment, cover};
use crate::composed::compose;
use crate::normalizer::lowercase;
use crate::scanner::PLACEHOLDERS;
use crate::writer::{Provenance, Writer};
use crate::{Document, Normalizer};

/// A word to write, and the bytes of the cleaned text that it stands for.
type Located<'a> = (Cow<'a, str>, Range<usize>);

impl Normalizer {
    /// Rewrites the document as the words that these steps leave, one space apart.
    pub(crate) fn revise_words(&self, document: &mut Document, alignment: Option<&mut Alignment>) {
        let settings = &self.settings;
        let analyser = self.analyser.as_ref().filter(|_| settings.lemmatize);
        if settings.min_token_length <= 1 && analyser.is_none() && self.stop_words.is_empty() {
            return;
        }
        let text = take(&mut document.text);
        let mut spans = take(&mut document.tokens);
        spans.retain(|span| text[span.clone()].chars().count() >= settings.min_token_length);
        // The analyser reads composed accents, which the microTC tokenizer has taken apart.
        let tokens: Vec<_> = spans.iter().map(|span| compose(&text[span.clone()])).collect();
        let tokens: Vec<&str> = tokens.iter().map(AsRef::as_ref).collect();
        let words = match analyser {
            Some(analyser) => lemmas(analyser, &tokens, &spans),
            None => tokens.iter().map(|&token| Cow::from(token)).zip(spans).collect(),
        };
        self.write_words(&words, document, alignment);
    }

    fn write_words(
        &self,
        words: &[Located],
        document: &mut Document,
        mut alignment: Option<&mut Alignment>,
    ) {
        let cleaned = alignment.as_deref_mut().map(take).unwrap_or_default();
        let mut spelled = Document::default();
        for (word, span) in words {
            // Lemmas come with their accents and capitals, so they are spelled anew.
            spelled.clear();
            let mut writer = Writer::new(&self.settings, &mut spelled, None);
            if holds_placeholder(word) {
                writer.placeholder(word, 0..0);
            } else {
                writer.token(word, Provenance::Copied(0));
            }
            let word = spelled.text.as_str();
            if word.is_empty() || self.stop_words.contains(lowercase(word).as_ref()) {
                continue;
            }
            if !document.text.is_empty() {
                document.text.push(' ');
            }
            let start = document.text.len();
            document.text.push_str(word);
            document.tokens.push(start..document.text.len());
            if let Some(alignment) = &mut alignment {
                alignment.resize(document.text.len(), cover(&cleaned, span.clone()));
            }
        }
    }
}

fn lemmas<'a>(
    analyser: &'a Analyser,
    tokens: &'a [&'a str],
    spans: &[Range<usize>],
) -> Vec<Located<'a>> {
    let mut lemmas = Vec::with_capacity(tokens.len());
    for word in analyser.analyse(tokens) {
        let (token, whole) = (tokens[word.token], &spans[word.token]);
        let part = whole.start + word.span.start..whole.start + word.span.end;
        let fits = token.len() == whole.len() && !part.is_empty();
        let lemma = if holds_placeholder(&word.form) { word.form } else { word.lemma };
        lemmas.push((lemma, if fits { part } else { whole.clone() }));
    }
    lemmas
}

fn holds_placeholder(word: &str) -> bool {
    word.contains('_') && PLACEHOLDERS.iter().any(|(placeholder, _)| word.contains(placeholder))
}
