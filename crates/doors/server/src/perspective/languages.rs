//! The languages that a request states, and the one that its comment seems to be in.

use bronca_detect::{Detection, Language, detect};

use super::errors::unsupported_languages;
use crate::refusal::Refusal;

/// The first is assumed in a doubt.
const SUPPORTED: [Language; 2] = [Language::SPANISH, Language::ENGLISH];
/// BCP 47's tag for a text, such as a lone emoji, that shows no language.
const UNDETERMINED: &str = "und";

pub struct Languages {
    stated: Vec<String>,
    detected: Option<Detection>,
}

impl Languages {
    pub fn of(text: &str, stated: Vec<String>) -> Self {
        Self { stated, detected: detect(text) }
    }

    /// What is stated overrules what is detected. A mere guess refuses nothing, since a bot lets a
    /// refused comment pass.
    pub fn require_support(&self, attribute: &str) -> Result<(), Refusal> {
        let is_supported = |tag: &str| SUPPORTED.iter().any(|language| language.has_tag(tag));
        let stated = self.stated.iter().map(String::as_str);
        let others = Vec::from_iter(stated.filter(|tag| !is_supported(tag)));
        if !others.is_empty() {
            return Err(unsupported_languages(attribute, "requestedLanguages", &others));
        }
        if self.stated.is_empty() && self.detected.is_some_and(|found| found.is_surely_foreign) {
            return Err(unsupported_languages(attribute, "detectedLanguages", &[self.detected()]));
        }
        Ok(())
    }

    pub fn detected(&self) -> &'static str {
        self.detected.map_or(UNDETERMINED, |found| found.language.code())
    }

    /// Those that the comment is taken to be in.
    pub fn assumed(&self) -> Vec<&str> {
        if !self.stated.is_empty() {
            return self.stated.iter().map(String::as_str).collect();
        }
        let is_trusted =
            |found: &Detection| found.is_surely_foreign || SUPPORTED.contains(&found.language);
        let found = self.detected.filter(is_trusted);
        vec![found.map_or(SUPPORTED[0], |found| found.language).code()]
    }
}
