use std::collections::BTreeSet;
use std::sync::OnceLock;

use arrow_array::RecordBatch;
use bronca_member::Scorer;
use bronca_table::TableError;
use bronca_task::{Failure, Margins};
use bronca_text::Normalizer;

use crate::Preparation;

#[derive(Debug, thiserror::Error)]
#[error(
    "this model learned from your own {}, which bronca cannot make from a post. It scores only \
     tables prepared the same way, with `bronca score`",
    Vec::from_iter(.0.iter().map(|column| format!("`{column}`"))).join(", ")
)]
pub struct NeedsTable(pub BTreeSet<String>);

pub struct PreparedScorer {
    preparation: Preparation,
    scorer: Box<dyn Scorer>,
    /// Set once a table's first rows have passed. A later stretch may be unusual by chance.
    is_alike: OnceLock<()>,
}

impl PreparedScorer {
    pub fn new(preparation: Preparation, scorer: Box<dyn Scorer>) -> Self {
        Self { preparation, scorer, is_alike: OnceLock::new() }
    }

    fn needs_table(&self) -> NeedsTable {
        NeedsTable(self.preparation.needs().map(str::to_owned).collect())
    }

    fn own_texts(&self, texts: &[&str], rows: &RecordBatch) -> Result<Vec<String>, TableError> {
        let Some(own_tokens) = &self.preparation.own_tokens else {
            return Ok(texts.iter().map(|&text| text.to_owned()).collect());
        };
        let own = own_tokens.texts(rows)?;
        if self.is_alike.get().is_none() && !texts.is_empty() {
            own_tokens.require_alike(texts, &own)?;
            self.is_alike.get_or_init(|| ());
        }
        Ok(own)
    }
}

impl Scorer for PreparedScorer {
    fn normalizer(&self) -> &Normalizer {
        self.scorer.normalizer()
    }

    fn margins(&self, _: &[&str]) -> Result<Margins, Failure> {
        Err(self.needs_table().into())
    }

    fn margins_of_rows(&self, texts: &[&str], rows: &RecordBatch) -> Result<Margins, Failure> {
        let refusal = |reason| format!("{}. This input will not do: {reason}", self.needs_table());
        let own = self.own_texts(texts, rows).map_err(refusal)?;
        let mut margins = self.scorer.margins(&Vec::from_iter(own.iter().map(String::as_str)))?;
        self.preparation.further.add_to(&mut margins, rows).map_err(refusal)?;
        Ok(margins)
    }
}
