//! Hides what would point to a person in the text that the page quotes. Names in prose stay.

use std::sync::LazyLock;

use regex::{Captures, Regex};

/// In the order in which they are tried at each place.
static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?xi)
          (?<web> (?: https?:// | \bwww\. ) \S+ )
        | (?<mail> [\w.+%-]+ [@＠] [\w-]+ (?: \.[\w-]+ )+ )
        | (?<site> (?: [\w-]+\. )+ (?: [a-z]{2,}/\S* | (?: com|org|net|edu|info|io|mx )\b ) )
        | (?<inclusive> \w@s\b )
        | [@＠] \w+ (?: \.\w+ )*";
    Regex::new(pattern).expect("the pattern is valid")
});

/// A telephone's or a card's groups of digits are one number, so that not even its shape shows.
static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\d(?:[ .,:/()-]{0,2}\d)*").expect("the pattern is valid"));

/// Masks handles, e-mail and web addresses, and numbers.
pub fn mask(text: &str) -> String {
    NUMBER.replace_all(&mask_addresses(text), "<NUM>").into_owned()
}

pub fn mask_addresses(text: &str) -> String {
    let masked = |found: &Captures| {
        let is = |kind| found.name(kind).is_some();
        if is("web") || is("site") {
            "<URL>".to_owned()
        } else if is("mail") {
            "<EMAIL>".to_owned()
        } else if is("inclusive") {
            // The spelling `amig@s` names nobody.
            found[0].to_owned()
        } else {
            "@USUARIO".to_owned()
        }
    };
    ADDRESS.replace_all(text, masked).into_owned()
}
