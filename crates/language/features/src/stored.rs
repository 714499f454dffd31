//! A featurizer as a table: a row for each column of the features.

use bronca_table::{Stored, Table, TableError};
use serde::{Deserialize, Serialize};

use crate::terms::Terms;
use crate::vocabulary::Vocabulary;
use crate::{Featurizer, Lexicon, Settings};

#[derive(Serialize, Deserialize)]
struct Header {
    settings: Settings,
    lexicon: Lexicon,
}

impl Stored for Featurizer {
    const KIND: &'static str = "vocabulary";

    fn to_table(&self) -> Table {
        let described = || (0..self.width()).map(|column| self.describe(column));
        Table::new()
            .with_header(&Header { settings: self.settings.clone(), lexicon: self.lexicon.clone() })
            .with_texts("family", described().map(|(family, _)| family))
            .with_texts("term", described().map(|(_, term)| term))
            .with_column("document_frequency", self.frequencies.iter().copied())
            .with_column("weight", self.weights.iter().copied())
    }

    fn from_table(table: &Table) -> Result<Self, TableError> {
        let Header { settings, lexicon } = table.header()?;
        let selections = settings.selections();
        let selections = selections.map_err(|error| TableError::Invalid(error.to_string()))?;
        let (families, texts) = (table.texts("family")?, table.texts("term")?);
        let fault = |row: usize, fault| TableError::Invalid(format!("row {} {fault}", row + 1));

        let mut vocabularies = Vec::new();
        let mut first_column = 0;
        for selection in selections {
            let is_own = |&row: &usize| families.value(row) == selection.name();
            let size = (first_column..table.rows()).take_while(is_own).count();
            let mut terms = Terms::with_capacity(size);
            for number in 0..size {
                if terms.insert(texts.value(first_column + number)) as usize != number {
                    return Err(fault(first_column + number, "repeats a term"));
                }
            }
            vocabularies.push(Vocabulary { selection, terms, first_column });
            first_column += size;
        }
        if first_column < table.rows() {
            return Err(fault(first_column, "has a family that is not selected, or out of order"));
        }
        let weights = table.column::<f32>("weight")?;
        if let Some(row) = weights.iter().position(|weight| !weight.is_finite()) {
            return Err(fault(row, "has a weight that is not finite"));
        }
        let frequencies = table.column("document_frequency")?;
        Ok(Self { settings, lexicon, vocabularies: vocabularies.into(), frequencies, weights })
    }
}
