//! What trials with the same text settings share.

use std::sync::{Arc, Mutex, OnceLock};

use bronca_features::{Block, Lexicon, Selection};
use bronca_task::Labels;
use bronca_text::{Document, Normalizer, Settings, SettingsError};

/// The corpus under one `[normalize]`. Each part is worked out by the first trial that needs it.
///
/// Other trials wait for that, so the work must not go through rayon: a thread that waits for a
/// rayon job takes up others meanwhile, and could come to wait for itself.
pub(crate) struct Prepared {
    pub normalizer: Normalizer,
    documents: OnceLock<Vec<Document>>,
    blocks: Mutex<Vec<(Selection, SharedBlock)>>,
}

type SharedBlock = Arc<OnceLock<Arc<Block>>>;

impl Prepared {
    pub fn new(settings: &Settings) -> Result<Self, SettingsError> {
        let normalizer = Normalizer::new(settings.clone())?;
        Ok(Self { normalizer, documents: OnceLock::new(), blocks: Mutex::default() })
    }

    pub fn settings(&self) -> &Settings {
        self.normalizer.settings()
    }

    pub fn documents(&self, texts: &[&str]) -> Vec<&Document> {
        let normalize = || texts.iter().map(|text| self.normalizer.normalize(text)).collect();
        self.documents.get_or_init(normalize).iter().collect()
    }

    /// The counts of a part that reads no lexicon, and so is the same in every fold.
    pub fn block(&self, part: &Selection, posts: &[&Document], labels: &Labels) -> Arc<Block> {
        let count = || Arc::new(Block::count(part, posts, labels, &Lexicon::default()));
        self.slot(part).get_or_init(count).clone()
    }

    fn slot(&self, part: &Selection) -> SharedBlock {
        let mut blocks = self.blocks.lock().expect("no code can panic under this lock");
        let known = blocks.iter().position(|(selection, _)| selection == part);
        let position = known.unwrap_or_else(|| {
            blocks.push((part.clone(), SharedBlock::default()));
            blocks.len() - 1
        });
        blocks[position].1.clone()
    }
}
