use std::borrow::Cow;
use std::ops::Range;

use bronca_analyser::Analyser;
use foldhash::HashSet;
use rayon::prelude::*;

use crate::alignment::{Alignment, cover};
use crate::characters::is_microtc_punctuation;
use crate::composed::{self, compose};
use crate::disguises::{self, Dictionary, Indexes};
use crate::excuses::Senses;
use crate::own_words::{OwnWords, Phrases};
use crate::roles::Roles;
use crate::scanner::{self, Kind, scan};
use crate::slang::Slang;
use crate::writer::{Provenance, Writer};
use crate::{AddressTreatment, Document, Settings, SettingsError};
use crate::{Insults, Tokenizer, Treatment, lists};

/// Turns posts into documents. It holds the word lists that its settings need, and no others.
pub struct Normalizer {
    pub(crate) settings: Settings,
    pub(crate) slang: Slang,
    /// Spelled as the settings spell tokens.
    pub(crate) stop_words: HashSet<String>,
    pub(crate) insults: Insults,
    pub(crate) roles: Roles,
    pub(crate) senses: Senses,
    pub(crate) own: Phrases,
    pub(crate) analyser: Option<Analyser>,
    pub(crate) indexes: Indexes,
}

impl Normalizer {
    /// A normaliser with the built-in lists.
    pub fn new(settings: Settings) -> Result<Self, SettingsError> {
        settings.check()?;
        let wider = settings.wider_lists;
        let mut slang = Slang::default();
        for (form, meaning) in lists::SLANG.rows(wider).filter(|_| settings.expand_slang) {
            slang.insert(form, meaning);
        }
        let stop_words = lists::stop_words().iter().filter(|_| settings.drop_stop_words);
        let insults = lists::INSULTS.rows(wider).filter(|_| settings.needs_insults());
        let insults = Insults::new(insults.collect());
        Ok(Self {
            slang,
            stop_words: stop_words.map(|word| spell(&settings, word)).collect(),
            roles: if settings.tag_roles {
                Roles::built_in(&insults, wider)
            } else {
                Roles::default()
            },
            senses: Senses(lists::senses().filter(|_| settings.excuse_insults).collect()),
            insults,
            own: Phrases::new(&settings.words),
            analyser: settings.needs_analyser().then(Analyser::built_in),
            indexes: Indexes::default(),
            settings,
        })
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Adds to its own words, and keeps the other lists that it was made with.
    pub fn add_words(&mut self, words: &OwnWords) -> Result<(), SettingsError> {
        words.check()?;
        self.settings.words.add(words);
        (self.own, self.indexes) = (Phrases::new(&self.settings.words), Indexes::default());
        Ok(())
    }

    pub fn normalize(&self, text: &str) -> Document {
        let mut document = Document::default();
        document.text.reserve(text.len());
        document.tokens.reserve(text.len() / 4);
        self.normalize_into(text, &mut document);
        document
    }

    /// Overwrites `document`, reusing its memory.
    pub fn normalize_into(&self, text: &str, document: &mut Document) {
        self.write(&self.undisguised(compose(text), None), document, None);
    }

    pub fn normalize_all(&self, texts: &[impl AsRef<str> + Sync]) -> Vec<Document> {
        texts.par_iter().map(|text| self.normalize(text.as_ref())).collect()
    }

    /// The document, and each of its tokens' bytes in `text`.
    pub fn align(&self, text: &str) -> (Document, Vec<Range<usize>>) {
        let (mut document, mut alignment) = (Document::default(), Alignment::default());
        let composed = compose(text);
        let mut trail = Vec::new();
        if let Cow::Owned(_) = composed {
            trail.push(composed::origins(text));
        }
        let plain = self.undisguised(composed, Some(&mut trail));
        self.write(&plain, &mut document, Some(&mut alignment));
        for earlier in trail.iter().rev() {
            alignment.iter_mut().for_each(|origin| *origin = cover(earlier, origin.clone()));
        }
        let spans = document.tokens.iter().map(|token| cover(&alignment, token.clone())).collect();
        (document, spans)
    }

    /// Each token's bytes in `text`.
    pub fn spans(&self, text: &str) -> Vec<Range<usize>> {
        self.align(text).1
    }

    /// The text with no disguises, and with own words as what they mean.
    fn undisguised<'t>(
        &self,
        mut text: Cow<'t, str>,
        mut trail: Option<&mut Vec<Vec<Range<usize>>>>,
    ) -> Cow<'t, str> {
        let Self { settings, analyser, insults, slang, own, indexes, .. } = self;
        if let Some(analyser) = analyser {
            let dictionary =
                Dictionary { analyser, insults, slang: slang.meanings(), own, indexes };
            text = disguises::undo(text, settings, dictionary, trail.as_deref_mut());
        }
        let edits = own.edits(&text);
        disguises::edited(text, &edits, trail)
    }

    fn write(&self, text: &str, document: &mut Document, mut alignment: Option<&mut Alignment>) {
        document.clear();
        let copies_runs = alignment.is_none() && self.settings.max_repeats == 0;
        let mut writer = Writer::new(&self.settings, document, alignment.as_deref_mut());
        match self.settings.tokenizer {
            Tokenizer::Spaces => write_between_spaces(&mut writer, text),
            _ => self.write_pieces(&mut writer, text, copies_runs),
        }
        if self.settings.tokenizer == Tokenizer::Microtc {
            split_as_microtc(document);
        }
        self.revise_words(document, alignment.as_deref_mut());
        if let Some(analyser) = self.analyser.as_ref().filter(|_| self.settings.tag_roles) {
            self.roles.tag(analyser, document);
        }
        if self.settings.excuse_insults {
            self.senses.excuse(&self.insults, text, document, alignment);
        }
    }

    #[inline]
    fn write_pieces(&self, writer: &mut Writer, text: &str, copies_runs: bool) {
        let indent = text.len() - text.trim_start().len();
        // Plain words and the spaces between them wait here, to be copied in one go.
        let mut run = indent..indent;
        for (kind, span) in scan(text.trim()) {
            let span = indent + span.start..indent + span.end;
            if copies_runs
                && kind == Kind::PlainWord
                && !self.slang.holds_plain(&text[span.clone()])
            {
                writer.announce_word(span.start - run.start..span.end - run.start);
            } else if !(copies_runs && text.as_bytes()[span.start] == b' ') {
                writer.plain_run(&text[run]);
                self.write_piece(writer, kind, &text[span.clone()], span.clone());
                run = span.end..span.end;
            }
            run.end = span.end;
        }
        writer.plain_run(&text[run]);
    }

    #[inline]
    fn write_piece(&self, writer: &mut Writer, kind: Kind, piece: &str, span: Range<usize>) {
        let settings = &self.settings;
        if matches!(kind, Kind::Punctuation | Kind::Emoticon) {
            writer.note_punctuation(piece);
        }
        let treat = |treatment, placeholder| Fate::of(treatment, placeholder, piece);
        let address = |treatment, placeholder, mask| match treatment {
            AddressTreatment::Keep => treat(Treatment::Keep, placeholder),
            AddressTreatment::Mask => Fate::Reworded(mask),
            AddressTreatment::Group => Fate::Grouped(placeholder),
            AddressTreatment::Delete => Fate::Deleted,
        };
        let fate = match kind {
            Kind::Space => return writer.space(span),
            Kind::Word | Kind::PlainWord => {
                self.slang.meaning(piece).map_or(Fate::Kept, Fate::Reworded)
            }
            Kind::Mention => address(settings.users, scanner::USER, scanner::MASKED_USER),
            Kind::Url => address(settings.urls, scanner::URL, scanner::MASKED_URL),
            Kind::Hashtag => treat(settings.hashtags, scanner::HASHTAG),
            Kind::Emoji | Kind::Emoticon => treat(settings.emoji, scanner::EMOJI),
            Kind::MaskedNumber => treat(settings.numbers, scanner::NUMBER),
            Kind::Punctuation | Kind::Other => Fate::Kept,
        };
        match fate {
            Fate::Kept => writer.token(piece, Provenance::Copied(span.start)),
            Fate::Grouped(placeholder) => writer.placeholder(placeholder, span),
            Fate::Deleted => {}
            Fate::Reworded(words) => {
                for (position, word) in words.split(' ').enumerate() {
                    if position > 0 {
                        writer.space(span.clone());
                    }
                    writer.token(word, Provenance::Replaces(span.clone()));
                }
            }
        }
    }
}

/// What becomes of one piece of a post.
enum Fate<'a> {
    Kept,
    Grouped(&'a str),
    Reworded(&'a str),
    Deleted,
}

impl<'a> Fate<'a> {
    fn of(treatment: Treatment, placeholder: &'a str, piece: &str) -> Self {
        match treatment {
            // A corpus's own placeholder must not lose its underscore and pass for a word.
            Treatment::Keep if piece != placeholder => Fate::Kept,
            Treatment::Keep | Treatment::Group => Fate::Grouped(placeholder),
            Treatment::Delete => Fate::Deleted,
        }
    }
}

pub(crate) fn lowercase(word: &str) -> Cow<'_, str> {
    if word.contains(char::is_uppercase) { word.to_lowercase().into() } else { word.into() }
}

fn spell(settings: &Settings, word: &str) -> String {
    let mut document = Document::default();
    Writer::new(settings, &mut document, None).token(word, Provenance::Copied(0));
    document.text
}

fn write_between_spaces(writer: &mut Writer, text: &str) {
    for (position, word) in text.split_whitespace().enumerate() {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        if position > 0 {
            writer.space(start..start);
        }
        if !word.contains(char::is_alphanumeric) {
            writer.note_punctuation(word);
        }
        writer.token(word, Provenance::Copied(start));
    }
}

fn split_as_microtc(document: &mut Document) {
    let Document { text, tokens, .. } = document;
    tokens.clear();
    let mut start = 0;
    let separators = text.match_indices(|mark| mark == ' ' || is_microtc_punctuation(mark));
    for (end, separator) in separators.chain([(text.len(), "")]) {
        if end > start {
            tokens.push(start..end);
        }
        start = end + separator.len();
    }
}
