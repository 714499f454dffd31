//! The word lists that come with bronca.

/// NLTK's Spanish stop words.
pub fn stop_words() -> &'static [&'static str] {
    stop_words::get("es")
}

/// Slang and abbreviations, each with the words that it stands for.
pub(crate) fn slang() -> impl Iterator<Item = (String, String)> {
    owned(include_str!("../data/slang.tsv"))
}

pub(crate) fn owned(file: &str) -> impl Iterator<Item = (String, String)> {
    pairs(file).map(|(word, entry)| (word.to_owned(), entry.to_owned()))
}

/// The rows of a list file: two fields with a tab between them, under `#` comments.
pub fn pairs(file: &str) -> impl Iterator<Item = (&str, &str)> {
    file.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once('\t'))
}
