//! The word lists that come with bronca.

/// NLTK's Spanish stop words.
pub fn stop_words() -> &'static [&'static str] {
    stop_words::get("es")
}

/// A list for Mexican Spanish, and what `wider_lists` adds to it.
pub(crate) struct List([&'static str; 2]);

/// Slang and abbreviations, each with the words that it stands for.
pub(crate) const SLANG: List =
    List([include_str!("../data/slang.tsv"), include_str!("../data/more-slang.tsv")]);
pub(crate) const INSULTS: List =
    List([include_str!("../data/insults.tsv"), include_str!("../data/more-insults.tsv")]);
pub(crate) const ROLES: List =
    List([include_str!("../data/roles.tsv"), include_str!("../data/more-roles.tsv")]);

impl List {
    pub fn rows(&self, wider: bool) -> impl Iterator<Item = (String, String)> + use<> {
        self.0.into_iter().take(1 + usize::from(wider)).flat_map(owned)
    }
}

/// The insults that have a harmless sense, each with its class.
pub(crate) fn senses() -> impl Iterator<Item = (String, String)> {
    owned(include_str!("../data/senses.tsv"))
}

fn owned(file: &str) -> impl Iterator<Item = (String, String)> {
    pairs(file).map(|(word, entry)| (word.to_owned(), entry.to_owned()))
}

/// The rows of a list file: two fields with a tab between them, under `#` comments.
pub fn pairs(file: &str) -> impl Iterator<Item = (&str, &str)> {
    file.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once('\t'))
}
