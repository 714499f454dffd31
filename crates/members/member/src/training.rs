use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use bronca_device::DeviceChoice;
use bronca_task::{Failure, LabelledPosts, Observer};

use crate::SharedWork;

/// All that a fit may see.
#[derive(Clone, Copy)]
pub struct Training<'a> {
    pub posts: LabelledPosts<'a>,
    /// More text for word vectors to learn from, or for a teacher to score.
    pub unlabelled: &'a [&'a str],
    /// Word vectors to use instead of training any.
    pub vectors: Option<&'a SharedFile>,
    /// Given where other fits have the same posts and seed.
    pub shared: Option<&'a SharedWork>,
    pub device: DeviceChoice,
    pub seed: u64,
    pub observer: &'a dyn Observer,
}

/// A user's file that the first fit reads for all folds: it may be large, or a pipe.
pub struct SharedFile {
    path: PathBuf,
    content: OnceLock<Arc<dyn Any + Send + Sync>>,
}

impl SharedFile {
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), content: OnceLock::new() }
    }

    pub fn read<T: Any + Send + Sync>(
        &self,
        read: impl FnOnce(&Path) -> Result<T, Failure>,
    ) -> Result<Arc<T>, Failure> {
        if let Some(Ok(known)) = self.content.get().cloned().map(Arc::downcast) {
            return Ok(known);
        }
        let content = Arc::new(read(&self.path)?);
        self.content.get_or_init(|| content.clone());
        Ok(content)
    }
}
