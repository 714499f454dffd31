//! A language, and its names.

use std::fmt;

use bronca_task::Task;
use whatlang::Lang;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Language(pub(crate) Lang);

impl Language {
    pub const SPANISH: Self = Self(Lang::Spa);
    pub const ENGLISH: Self = Self(Lang::Eng);

    /// The ready models learned English too. No other model records its posts' language, which is
    /// taken to be that of bronca's analyser and word lists.
    pub fn known_to(task: &Task) -> &'static [Self] {
        if *task == Task::ready() { &[Self::SPANISH, Self::ENGLISH] } else { &[Self::SPANISH] }
    }

    /// As BCP 47 has it: two letters, for a language that has them.
    pub fn code(self) -> &'static str {
        // ISO 639-1 has only the families of Mandarin and of Iranian Persian.
        let long = match self.0 {
            Lang::Cmn => "zho",
            Lang::Pes => "fas",
            language => language.code(),
        };
        isolang::Language::from_639_3(long).and_then(|known| known.to_639_1()).unwrap_or(long)
    }

    /// Whether a tag such as `es`, `es-MX`, `es_419` or `spa` names it.
    pub fn has_tag(self, tag: &str) -> bool {
        let named = tag.trim().split(['-', '_']).next().unwrap_or_default();
        [self.code(), self.0.code()].iter().any(|code| code.eq_ignore_ascii_case(named))
    }
}

/// Its name in English.
impl fmt::Display for Language {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.0.eng_name())
    }
}
