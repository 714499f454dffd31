//! A normaliser as a table: a row for each word of its lists, then the analyser's rows.

use arrow_array::{ArrayRef, RecordBatch, new_null_array};
use arrow_select::concat::concat;
use bronca_analyser::Analyser;
use bronca_table::{Stored, Table, TableError};
use serde::{Deserialize, Serialize};

use crate::own_words::Phrases;
use crate::roles::Roles;
use crate::{Insults, Normalizer, Settings};

const SLANG: &str = "slang";
const STOP_WORDS: &str = "stop-words";
const INSULTS: &str = "insults";
const ROLES: &str = "roles";
const SENSES: &str = "senses";
const ANALYSER_PREFIX: &str = "analyser_";

#[derive(Serialize, Deserialize)]
struct Header {
    settings: Settings,
    /// How many rows come before the analyser's.
    listed: usize,
    /// The header of the analyser's own table.
    analyser: serde_json::Value,
}

impl Stored for Normalizer {
    const KIND: &'static str = "normalizer";

    fn to_table(&self) -> Table {
        let slang =
            self.slang.meanings().iter().map(|(form, meaning)| (SLANG, form, Some(meaning)));
        let stop_words = self.stop_words.iter().map(|word| (STOP_WORDS, word, None));
        let insults = self.insults.listed.iter().map(|(word, class)| (INSULTS, word, Some(class)));
        let roles = self.roles.listed.iter().map(|(word, role)| (ROLES, word, Some(role)));
        let senses = self.senses.0.iter().map(|(word, class)| (SENSES, word, Some(class)));
        let mut rows: Vec<_> =
            slang.chain(stop_words).chain(insults).chain(roles).chain(senses).collect();
        rows.sort_unstable();
        let lists = Table::new()
            .with_column("list", rows.iter().map(|row| row.0.to_owned()))
            .with_column("word", rows.iter().map(|row| row.1.clone()))
            .with_column("expansion", rows.iter().map(|row| row.2.cloned()));
        let analyser = self.analyser.as_ref().map(Analyser::to_table).unwrap_or_default();
        stack(&lists, &analyser).with_header(&Header {
            settings: self.settings.clone(),
            listed: rows.len(),
            analyser: analyser.raw_header().clone(),
        })
    }

    fn from_table(table: &Table) -> Result<Self, TableError> {
        let Header { settings, listed, analyser } = table.header()?;
        settings.check().map_err(|error| TableError::Invalid(error.to_string()))?;
        let batch = table.to_batch();
        let Some(rest) = batch.num_rows().checked_sub(listed) else {
            return Err(TableError::Invalid(format!(
                "it has fewer than its {listed} listed words"
            )));
        };
        let analyser = match settings.needs_analyser() {
            true => Some(read_analyser(analyser, &batch.slice(listed, rest))?),
            false => None,
        };
        let (slang, stop_words, insults, roles, senses, indexes) = Default::default();
        let own = Phrases::new(&settings.words);
        let mut normalizer = Normalizer {
            settings,
            slang,
            stop_words,
            insults,
            roles,
            senses,
            own,
            analyser,
            indexes,
        };
        normalizer.read_lists(&Table::from_batch(Default::default(), &batch.slice(0, listed)))?;
        Ok(normalizer)
    }
}

impl Normalizer {
    fn read_lists(&mut self, table: &Table) -> Result<(), TableError> {
        let words = table.column::<String>("word")?;
        let expansions = table.column::<Option<String>>("expansion")?;
        let lists = table.column::<String>("list")?;
        let (mut insults, mut roles) = (Vec::new(), Vec::new());
        for ((list, word), expansion) in lists.iter().zip(words).zip(expansions) {
            match (list.as_str(), expansion) {
                (SLANG, Some(expansion)) => self.slang.insert(word, expansion),
                (STOP_WORDS, None) => drop(self.stop_words.insert(word)),
                (INSULTS, Some(class)) => insults.push((word, class)),
                (ROLES, Some(role)) => roles.push((word, role)),
                (SENSES, Some(class)) => drop(self.senses.0.insert(word, class)),
                _ => return Err(TableError::Invalid(format!("`{word}` fits no list as `{list}`"))),
            }
        }
        self.insults = Insults::new(insults);
        if self.settings.tag_roles {
            let too_many = || TableError::Invalid("it has too many different roles".to_owned());
            self.roles = Roles::new(roles, &self.insults).ok_or_else(too_many)?;
        }
        Ok(())
    }
}

/// The analyser's rows under the lists' rows, each side's columns empty in the other's rows.
fn stack(lists: &Table, analyser: &Table) -> Table {
    let padded = |array: &ArrayRef, above, below| {
        let empty = |rows| new_null_array(array.data_type(), rows);
        concat(&[&empty(above), array, &empty(below)]).expect("the parts have one type")
    };
    let mut stacked = Table::new();
    for (name, array) in columns(&lists.to_batch()) {
        stacked = stacked.with_array(&name, padded(&array, 0, analyser.rows()));
    }
    for (name, array) in columns(&analyser.to_batch()) {
        let name = format!("{ANALYSER_PREFIX}{name}");
        stacked = stacked.with_array(&name, padded(&array, lists.rows(), 0));
    }
    stacked
}

fn read_analyser(header: serde_json::Value, rows: &RecordBatch) -> Result<Analyser, TableError> {
    let own = |(name, array): (String, _)| {
        name.strip_prefix(ANALYSER_PREFIX).map(|name| (name.to_owned(), array))
    };
    let batch = RecordBatch::try_from_iter(columns(rows).into_iter().filter_map(own))
        .map_err(|_| TableError::Invalid("it needs an analyser, but holds none".to_owned()))?;
    Analyser::from_table(&Table::from_batch(header, &batch))
}

fn columns(batch: &RecordBatch) -> Vec<(String, ArrayRef)> {
    let names = batch.schema_ref().fields().iter().map(|field| field.name().clone());
    names.zip(batch.columns().iter().cloned()).collect()
}
