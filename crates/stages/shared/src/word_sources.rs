//! Where word vectors come from: a file of them, or more text to train them on.

use std::path::{Path, PathBuf};

use anyhow::Result;
use bronca_artifact::{Origin, checksum_file};
use bronca_input::{LabelNeed, PostReader, ReadOptions};

const GIVEN_VECTORS: &str = "given-vectors";
const UNLABELLED: &str = "unlabelled";

#[derive(clap::Args)]
pub struct WordSources {
    /// Posts without labels, for word vectors to train on or a teacher to score; may be repeated
    #[arg(long, value_name = "FILE")]
    unlabelled: Vec<PathBuf>,

    /// Word vectors in fastText's .vec or .bin format, instead of training any; embed also takes Parquet
    #[arg(long, value_name = "FILE", conflicts_with = "unlabelled")]
    pub vectors: Option<PathBuf>,
}

impl WordSources {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.unlabelled.iter().chain(&self.vectors).map(PathBuf::as_path)
    }

    /// Records each file's checksum. A pipe cannot be read twice, so it gets none.
    pub fn add_to(&self, mut origin: Origin) -> Result<Origin> {
        let kind = if self.vectors.is_some() { GIVEN_VECTORS } else { UNLABELLED };
        for (index, path) in self.paths().enumerate().filter(|(_, path)| path.is_file()) {
            origin = origin.with_input(&format!("{kind}-{}", index + 1), &checksum_file(path)?);
        }
        Ok(origin)
    }

    /// Whether an input of an origin is one that [`add_to`](Self::add_to) recorded.
    pub fn names(input: &str) -> bool {
        input.starts_with(GIVEN_VECTORS) || input.starts_with(UNLABELLED)
    }

    pub fn read_unlabelled(&self) -> Result<Vec<String>> {
        let mut texts = Vec::new();
        for path in &self.unlabelled {
            let reader = PostReader::open(path, &ReadOptions::default(), LabelNeed::Ignored)?;
            crate::read_batches(reader, |posts| {
                texts.extend(posts.texts.iter().flatten().map(str::to_owned));
                Ok(())
            })?;
        }
        Ok(texts)
    }
}
