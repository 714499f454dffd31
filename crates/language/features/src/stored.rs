//! A featurizer as a table: a row for each column of the features, with its `term` or else its
//! `fingerprint`.

use std::sync::Arc;

use arrow_array::StringArray;
use arrow_array::cast::AsArray;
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
        let keys = self.vocabularies.iter().flat_map(|family| {
            (0..family.terms.len()).map(|number| family.terms.key(number).cast_signed())
        });
        let hidden = keys.zip(self.terms()).map(|(key, (_, term))| term.is_none().then_some(key));
        let terms: StringArray = self.terms().map(|(_, term)| term).collect();
        Table::new()
            .with_header(&Header { settings: self.settings.clone(), lexicon: self.lexicon.clone() })
            .with_texts("family", self.terms().map(|(family, _)| family))
            .with_array("term", Arc::new(terms))
            .with_column("fingerprint", hidden)
            .with_column("document_frequency", self.frequencies.iter().copied())
            .with_column("weight", self.weights.iter().copied())
    }

    fn from_table(table: &Table) -> Result<Self, TableError> {
        let Header { settings, lexicon } = table.header()?;
        let selections = settings.selections();
        let selections = selections.map_err(|error| TableError::Invalid(error.to_string()))?;
        let (families, keys) =
            (table.texts("family")?, table.column::<Option<i64>>("fingerprint")?);
        let texts: Option<&StringArray> = table.array("term")?.as_string_opt();
        let texts = texts.ok_or_else(|| TableError::WrongColumn("term".to_owned()))?;
        let fault = |row: usize, fault| TableError::Invalid(format!("row {} {fault}", row + 1));

        let mut vocabularies = Vec::new();
        let mut first_column = 0;
        for selection in selections {
            let is_own = |&row: &usize| families.value(row) == selection.name();
            let size = (first_column..table.rows()).take_while(is_own).count();
            let mut terms = Terms::with_capacity(size);
            for number in 0..size {
                let row = first_column + number;
                let inserted = match keys[row] {
                    Some(key) => terms.insert_as(key.cast_unsigned(), ""),
                    None => terms.insert(texts.value(row)),
                };
                if inserted as usize != number {
                    return Err(fault(row, "repeats a term"));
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
