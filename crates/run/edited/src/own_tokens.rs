//! Tokens that bronca cannot make from the text.
//!
//! Joined by spaces, they stand for the post, and a normaliser that changes nothing reads them.
//! So every kind of member learns from them and scores them as it would any text.

use std::collections::BTreeSet;

use arrow_array::RecordBatch;
use bronca_artifact::{Cells, Origin, TOKENS};
use bronca_table::TableError;
use bronca_text::{AddressTreatment, Document, Normalizer, Settings, Tokenizer};
use serde::{Deserialize, Serialize};

/// Where they may be. The first that differs from bronca's counts.
pub(crate) const OWN_COLUMNS: [&str; 2] = [TOKENS, "normalized"];

/// Other posts, prepared the same way, may agree with bronca's tokens by this much more or less.
const DRIFT: f64 = 0.15;
const STANDARD_ERRORS: f64 = 4.0;
const UNLIKELY: f64 = 1e-3;

/// Where they are, and how they stood to bronca's tokens in the table that a model learned from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OwnTokens {
    /// `tokens`, or `normalized` if only that text was edited.
    pub column: String,
    /// The recipe's `[normalize]`, which they replace.
    pub usual: Settings,
    likeness: Likeness,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Likeness {
    posts: usize,
    changed: usize,
    /// Of the share of its words that a post has in common with bronca's version.
    words: Spread,
    /// The same for pairs of letters, which tell apart two edits that both leave few words whole.
    letters: Spread,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Spread {
    mean: f64,
    deviation: f64,
}

impl OwnTokens {
    /// `None` if the columns that `rows` has are just what `usual` makes of its texts.
    pub(crate) fn find(
        rows: &RecordBatch,
        usual: &Settings,
        documents: &[Document],
    ) -> Result<Option<Self>, TableError> {
        for cells in OWN_COLUMNS.iter().filter_map(|name| Cells::find(rows, name)) {
            let own = texts(cells)?;
            if own.iter().zip(documents).any(|(own, usual)| *own != usual_text(cells.name, usual)) {
                let likeness = Likeness::of(cells.name, &own, documents);
                let (column, usual) = (cells.name.to_owned(), usual.clone());
                return Ok(Some(Self { column, usual, likeness }));
            }
        }
        Ok(None)
    }

    pub fn of(origin: &Origin) -> Option<Self> {
        Self::deserialize(origin.edits.own_tokens.as_ref()?).ok()
    }

    /// What stands for each post.
    pub fn texts(&self, rows: &RecordBatch) -> Result<Vec<String>, TableError> {
        texts(Cells::of(rows, &self.column)?)
    }

    /// Those of the normaliser that reads [`texts`](Self::texts). It only adds roles.
    pub(crate) fn settings(&self) -> Settings {
        let Settings { tag_roles, excuse_insults, wider_lists, .. } = self.usual;
        Settings {
            tokenizer: if self.column == TOKENS { Tokenizer::Spaces } else { Tokenizer::Social },
            users: AddressTreatment::Keep,
            urls: AddressTreatment::Keep,
            tag_roles,
            excuse_insults,
            wider_lists,
            ..Settings::default()
        }
    }

    pub(crate) fn describe(&self) -> String {
        let Self { column, likeness: Likeness { posts, changed, .. }, .. } = self;
        format!(
            "in {changed} of {posts} rows, `{column}` is not what the recipe's [normalize] makes of \
             `text`. It is taken as your own, so a model will score only tables that have it"
        )
    }

    /// Refuses `own` texts of `posts` that were plainly not prepared as the model's were.
    pub fn require_alike(&self, posts: &[&str], own: &[String]) -> Result<(), TableError> {
        let invalid = |error: bronca_text::SettingsError| TableError::Invalid(error.to_string());
        let usual = Normalizer::new(self.usual.clone()).map_err(invalid)?.normalize_all(posts);
        let (column, then, now) =
            (&self.column, self.likeness, Likeness::of(&self.column, own, &usual));
        let unchanged_share = 1.0 - then.changed as f64 / then.posts as f64;
        let count = now.posts as f64;
        if now.changed == 0 && unchanged_share.powf(count) < UNLIKELY {
            return Err(TableError::Invalid(format!("its `{column}` is bronca's, unedited")));
        }
        for (what, now, then) in
            [("words", now.words, then.words), ("letters", now.letters, then.letters)]
        {
            let margin = DRIFT + STANDARD_ERRORS * then.deviation / count.sqrt();
            if (now.mean - then.mean).abs() > margin {
                let [now, then] = [now.mean, then.mean].map(|share| 100.0 * share);
                return Err(TableError::Invalid(format!(
                    "its `{column}` has {now:.0}% of its {what} in common with bronca's, \
                     and the model's had {then:.0}%"
                )));
            }
        }
        Ok(())
    }
}

fn texts(cells: Cells) -> Result<Vec<String>, TableError> {
    Ok(match cells.name {
        TOKENS => cells.words()?.iter().map(|it| joined(it.iter().map(String::as_str))).collect(),
        _ => cells.optional_texts()?.iter().map(|it| it.unwrap_or_default().to_owned()).collect(),
    })
}

fn usual_text(column: &str, document: &Document) -> String {
    if column == TOKENS { joined(document.tokens()) } else { document.text().to_owned() }
}

/// A token of several words stays one token.
fn joined<'a>(tokens: impl Iterator<Item = &'a str>) -> String {
    let glued = tokens.map(|token| Vec::from_iter(token.split_whitespace()).join("_"));
    Vec::from_iter(glued.filter(|token| !token.is_empty())).join(" ")
}

impl Likeness {
    fn of(column: &str, own: &[String], usual: &[Document]) -> Self {
        let (mut words, mut letters, mut changed) = (Vec::new(), Vec::new(), 0);
        for (own, usual) in own.iter().zip(usual) {
            let usual = usual_text(column, usual);
            if own.is_empty() && usual.is_empty() {
                continue;
            }
            changed += usize::from(*own != usual);
            let both = [own, &usual];
            words.push(share_in_common(both.map(|text| text.split_whitespace())));
            letters.push(share_in_common(both.map(|text| text.chars().zip(text.chars().skip(1)))));
        }
        Self {
            posts: words.len(),
            changed,
            words: Spread::of(&words),
            letters: Spread::of(&letters),
        }
    }
}

impl Spread {
    fn of(values: &[f64]) -> Self {
        let average = |sum: f64| sum / values.len().max(1) as f64;
        let mean = average(values.iter().sum());
        let variance = average(values.iter().map(|value| (value - mean).powi(2)).sum());
        Self { mean, deviation: variance.sqrt() }
    }
}

/// Dice's coefficient.
fn share_in_common<T: Ord>(both: [impl Iterator<Item = T>; 2]) -> f64 {
    let [one, other] = both.map(BTreeSet::from_iter);
    2.0 * one.intersection(&other).count() as f64 / (one.len() + other.len()).max(1) as f64
}
