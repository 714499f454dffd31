use std::ops::Not;

use serde::{Deserialize, Serialize};

use crate::OwnWords;
use crate::own_words::LONGEST_PHRASE;

/// The `[normalize]` section of a recipe. The defaults change nothing but mentions and URLs.
///
/// Artifacts record a fingerprint of these. So a setting that is added later is not stored while it
/// is off, and older artifacts still match.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Read `p3nd3j0`, `p.u.t.o`, `idiotaaaa` and look-alike letters as the words that they hide.
    pub undo_disguises: bool,
    /// Read enclosed, mathematical and small-capital letters, and spelling with flags, as letters.
    #[serde(skip_serializing_if = "Not::not")]
    pub plain_letters: bool,
    /// Read `#EresUnPendejo` and `#eresunpendejo` as their words apart, with no `#`.
    #[serde(skip_serializing_if = "Not::not")]
    pub split_hashtags: bool,
    /// Know the insults of other countries, of English and of emoji, besides Mexico's.
    #[serde(skip_serializing_if = "Not::not")]
    pub wider_lists: bool,
    /// Where tokens end, and what counts as punctuation.
    pub tokenizer: Tokenizer,
    /// What becomes of `@ana`, `@USUARIO` and `_usr`.
    pub users: AddressTreatment,
    /// What becomes of a URL, `<URL>` and `_url`.
    pub urls: AddressTreatment,
    /// What becomes of digits, inside words too.
    pub numbers: Treatment,
    /// What becomes of emoji, emoticons and `_emo`.
    pub emoji: Treatment,
    /// What becomes of hashtags.
    pub hashtags: Treatment,
    /// Spell out slang and abbreviations, such as `xq`.
    pub expand_slang: bool,
    /// Turn capitals into lower case.
    pub lowercase: bool,
    /// Remove accents, diaereses and tildes, so that `ñ` becomes `n`.
    pub strip_accents: bool,
    /// Spare `ñ` when accents are stripped, so that `año` and `ano` stay apart.
    pub keep_enye: bool,
    /// Decompose for compatibility (NFKD) and drop whatever is not ASCII.
    pub ascii_only: bool,
    /// Cut a run of one character to this length; 0 leaves runs alone.
    pub max_repeats: usize,
    /// Remove punctuation.
    pub drop_punctuation: bool,
    /// Drop tokens with fewer characters than this.
    pub min_token_length: usize,
    /// Expand `del`, `al` and clitics, tag the words, and keep their lemmas.
    pub lemmatize: bool,
    /// Drop NLTK's Spanish stop words.
    pub drop_stop_words: bool,
    /// Give each token a role, such as `insult` or `you`, for the families that read roles.
    pub tag_roles: bool,
    /// Do not count an insult that is denied, is part of a name, or is an animal aimed at nobody.
    #[serde(skip_serializing_if = "Not::not")]
    pub excuse_insults: bool,
    /// Score a post of up to this many characters only as a whole, and not by its worst passage.
    #[serde(skip_serializing_if = "is_zero")]
    pub whole_up_to: usize,
    /// A community's own insults, slang and harmless names.
    #[serde(skip_serializing_if = "OwnWords::is_empty")]
    pub words: OwnWords,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tokenizer {
    /// Words, numbers, mentions, URLs, hashtags, emoji, emoticons and punctuation are tokens.
    #[default]
    Social,
    /// As microTC: accents are characters of their own, and a token is whatever lies between
    /// spaces and a fixed set of punctuation marks.
    Microtc,
    /// A token is whatever lies between spaces: for text that is cut into tokens already.
    Spaces,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Treatment {
    #[default]
    Keep,
    /// One placeholder stands for all of the kind.
    Group,
    Delete,
}

/// Corpora mask mentions and URLs, users' files do not. Only `Keep` lets a model tell them apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AddressTreatment {
    Keep,
    /// Written as MEX-A3T writes it, `@USUARIO` or `<URL>`, then treated as ordinary text.
    Mask,
    /// Replaced by `_usr` or `_url`.
    #[default]
    Group,
    Delete,
}

#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    #[error(
        "normalize.min_token_length = {0} would drop every word; choose {LONGEST_MINIMUM} or less"
    )]
    MinTokenLength(usize),
    #[error("normalize.excuse_insults reads the tokens' roles; set normalize.tag_roles = true")]
    ExcusesNeedRoles,
    #[error("your list of words holds {0:?}, but an entry has from 1 to {LONGEST_PHRASE} words")]
    PhraseLength(String),
    #[error("your list of words holds {0:?} twice, with different kinds or meanings: keep one")]
    ListedTwice(String),
}

fn is_zero(limit: &usize) -> bool {
    *limit == 0
}

const LONGEST_MINIMUM: usize = 20;

impl Settings {
    pub(crate) fn needs_insults(&self) -> bool {
        self.undo_disguises || self.plain_letters || self.split_hashtags || self.tag_roles
    }

    pub(crate) fn needs_analyser(&self) -> bool {
        self.lemmatize || self.needs_insults()
    }

    pub(crate) fn check(&self) -> Result<(), SettingsError> {
        if self.min_token_length > LONGEST_MINIMUM {
            return Err(SettingsError::MinTokenLength(self.min_token_length));
        }
        if self.excuse_insults && !self.tag_roles {
            return Err(SettingsError::ExcusesNeedRoles);
        }
        self.words.check()
    }
}
