//! All that a compressed encoder stores.

use std::ops::Range;

use bronca_table::{Stored, Table, TableError};
use bronca_task::Task;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::difference::Difference;
use crate::emoji::EmojiNames;
use crate::encoder::EncoderHeader;

/// Pretrained word vectors are read and checked this many at a time.
pub const WORDS_A_BLOCK: usize = 64;

#[derive(Serialize, Deserialize)]
pub struct DifferencesHeader {
    #[serde(flatten)]
    pub encoder: EncoderHeader,
    /// A name on the hub, with its commit, or else a folder.
    pub pretrained: String,
    pub commit: Option<String>,
    pub tokenizer_checksum: String,
    #[serde(flatten)]
    pub emoji: EmojiNames,
}

pub struct Differences {
    pub header: DifferencesHeader,
    /// In the order of the encoder's tensors.
    pub tensors: Vec<Patch>,
    pub words: Patch,
}

/// How to make one tuned tensor.
#[derive(Default)]
pub struct Patch {
    pub name: String,
    /// Of the pretrained tensor, if there is one. Word vectors have one for each block.
    pub checksums: Vec<i64>,
    /// For word vectors, the token of each row of the difference, in rising order.
    pub words: Vec<u32>,
    pub difference: Difference,
}

pub fn checksum_of(values: &[f32]) -> i64 {
    xxh3_64(bytemuck::cast_slice(values)).cast_signed()
}

impl EncoderHeader {
    pub(super) fn blocks(&self) -> usize {
        self.architecture.vocab_size.div_ceil(WORDS_A_BLOCK)
    }

    pub(super) fn words_in(&self, block: usize) -> Range<usize> {
        block * WORDS_A_BLOCK..self.architecture.vocab_size.min((block + 1) * WORDS_A_BLOCK)
    }
}

impl Differences {
    /// That every part has the size that the header and the task ask for.
    pub fn check(&self, task: &Task) -> Result<(), String> {
        let encoder = self.header.encoder;
        encoder.architecture.check()?;
        let specs = encoder.shape(task).tensors();
        for (place, spec) in specs.iter().enumerate() {
            let (name, rows, columns) = (&spec.name, spec.rows, spec.columns);
            let patch = self.tensors.get(place).filter(|patch| patch.name == *name);
            if !patch.is_some_and(|patch| patch.difference.fits(rows, columns)) {
                return Err(format!("it has no `{name}` of {rows} by {columns}"));
            }
        }
        let Patch { checksums, words, difference, .. } = &self.words;
        let fits = checksums.len() == encoder.blocks()
            && words.iter().all(|&word| (word as usize) < encoder.architecture.vocab_size)
            && difference.sizes.len() == words.len()
            && difference.fits(words.len(), encoder.architecture.hidden_size);
        fits.then_some(()).ok_or_else(|| "its word vectors do not fit its header".to_owned())
    }
}

/// A row for each tensor, and a last one for the word vectors.
impl Stored for Differences {
    const KIND: &'static str = "differences";

    fn to_table(&self) -> Table {
        let patches = || self.tensors.iter().chain([&self.words]);
        let differences = || patches().map(|patch| &patch.difference);
        Table::new()
            .with_header(&self.header)
            .with_texts("name", patches().map(|it| it.name.as_str()))
            .with_number_lists("checksums", patches().map(|it| &it.checksums[..]))
            .with_number_lists("words", patches().map(|it| &it.words[..]))
            .with_number_lists("exact", differences().map(|it| &it.exact[..]))
            .with_number_lists("strengths", differences().map(|it| &it.strengths[..]))
            .with_number_lists("directions", differences().map(|it| &it.directions[..]))
            .with_number_lists("sizes", differences().map(|it| &it.sizes[..]))
            .with_number_lists("signs", differences().map(|it| &it.signs[..]))
    }

    fn from_table(table: &Table) -> Result<Self, TableError> {
        let names = table.column("name")?.into_iter();
        let mut patches = Vec::from_iter(names.map(|name| Patch { name, ..Patch::default() }));
        fill(&mut patches, table, "checksums", |it| &mut it.checksums)?;
        fill(&mut patches, table, "words", |it| &mut it.words)?;
        fill(&mut patches, table, "exact", |it| &mut it.difference.exact)?;
        fill(&mut patches, table, "strengths", |it| &mut it.difference.strengths)?;
        fill(&mut patches, table, "directions", |it| &mut it.difference.directions)?;
        fill(&mut patches, table, "sizes", |it| &mut it.difference.sizes)?;
        fill(&mut patches, table, "signs", |it| &mut it.difference.signs)?;
        let words = patches.pop().unwrap_or_default();
        Ok(Self { header: table.header()?, tensors: patches, words })
    }
}

fn fill<T: bronca_table::Number>(
    patches: &mut [Patch],
    table: &Table,
    column: &str,
    field: fn(&mut Patch) -> &mut Vec<T>,
) -> Result<(), TableError> {
    let lists = patches.iter_mut().zip(table.number_lists(column)?);
    lists.for_each(|(patch, list)| *field(patch) = list.to_vec());
    Ok(())
}
