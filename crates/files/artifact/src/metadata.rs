//! What an artifact says about itself, in its Parquet key-value metadata.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::Path;

use bronca_task::{Labels, Task};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use crate::ArtifactError;

/// Raise this, with a step in `migration` and stored models to test it, when a table's meaning changes.
pub const FORMAT_VERSION: u32 = 2;

pub(crate) const CREATOR: &str = "bronca";
pub(crate) const FORMAT_KEY: &str = "bronca.format";
pub(crate) const DESCRIPTION_KEY: &str = "bronca";
pub(crate) const CHECKSUM_KEY: &str = "bronca.checksum";

/// Stands where the footer's own checksum goes, while that is computed.
pub(crate) const BLANK_CHECKSUM: &str = "00000000000000000000000000000000";

/// How an artifact came to be. A stage adds to the origin of its input.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub stage: String,
    /// The settings of this stage and those before it, by recipe section.
    pub settings: BTreeMap<String, serde_json::Value>,
    /// The checksums of everything upstream, by kind.
    pub inputs: BTreeMap<String, String>,
    pub seed: Option<u64>,
    /// Whether the rows are the built-in sample, whose scores mean little.
    pub sample: bool,
    /// What the rows' labels are.
    pub task: Task,
    /// How many rows of the corpus might be trained on, but have no label.
    pub unlabelled: usize,
    /// What a model learned from, where that is known.
    pub learned: Option<LabelCounts>,
    /// Markdown for the card of a model and of all that is made from it, such as credits.
    pub about: Option<String>,
    #[serde(default, skip_serializing_if = "Edits::is_empty")]
    pub edits: Edits,
}

/// What a user did between the stages.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Edits {
    /// The kinds of the tables that another program saved.
    pub tables: BTreeSet<String>,
    /// If the tokens are not those that bronca makes of the text, how they differ.
    pub own_tokens: Option<serde_json::Value>,
    /// The columns that a model needs besides the text. With any, it scores no raw text.
    pub needs: BTreeSet<String>,
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LabelCounts {
    pub posts: usize,
    /// For each head, the posts of which it does not hold, and those of which it does.
    pub heads: Vec<[u32; 2]>,
}

impl Origin {
    pub fn new(stage: &str) -> Self {
        Self { stage: stage.to_owned(), ..Self::default() }
    }

    pub fn with_settings(mut self, section: &str, settings: &impl Serialize) -> Self {
        let settings = serde_json::to_value(settings).expect("settings are plain data");
        self.settings.insert(section.to_owned(), settings);
        self
    }

    pub fn settings_of<T: DeserializeOwned>(&self, section: &str) -> Option<T> {
        T::deserialize(self.settings.get(section)?).ok()
    }

    pub fn with_input(mut self, kind: &str, checksum: &str) -> Self {
        self.inputs.insert(kind.to_owned(), checksum.to_owned());
        self
    }

    /// For a model that learned from posts with these labels.
    pub fn with_labels(self, labels: &Labels) -> Self {
        let learned = LabelCounts { posts: labels.len(), heads: labels.counts(0..labels.len()) };
        Self { task: labels.task().clone(), learned: Some(learned), ..self }
    }

    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Description<O = Origin> {
    pub kind: String,
    pub origin: O,
    pub header: serde_json::Value,
    pub chunks: Vec<Chunk>,
}

/// One row group: the bytes from the previous chunk's end to `end`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Chunk {
    pub end: u64,
    pub checksum: String,
}

/// XXH3-128 in hexadecimal. It detects accidents and edits; it is no signature.
pub fn checksum(bytes: &[u8]) -> String {
    format!("{:032x}", xxh3_128(bytes))
}

/// The [`checksum`] of a file of any kind and size.
pub fn checksum_file(path: &Path) -> Result<String, ArtifactError> {
    let mut hasher = Xxh3::new();
    let hashed = File::open(path).and_then(|mut file| std::io::copy(&mut file, &mut hasher));
    hashed.map_err(ArtifactError::read(path))?;
    Ok(format!("{:032x}", hasher.digest128()))
}

/// Overwrites the checksum in a footer. Its key is written last, so it is the last match.
pub(crate) fn replace_checksum(footer: &mut [u8], old: &str, new: &str) -> Option<()> {
    let start = footer.windows(new.len()).rposition(|window| window == old.as_bytes())?;
    footer[start..start + new.len()].copy_from_slice(new.as_bytes());
    Some(())
}
