//! Steps that several fits on the same posts have in common are done once.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use serde::Serialize;

use crate::Training;

/// A step is known by the type of its result and by its settings.
type Results = HashMap<(TypeId, String), Arc<dyn Any + Send + Sync>>;

pub struct SharedWork {
    folder: PathBuf,
    results: Mutex<Results>,
}

impl SharedWork {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), results: Mutex::default() }
    }

    /// Where a step may keep temporary files.
    pub fn folder(&self) -> &Path {
        &self.folder
    }
}

impl Training<'_> {
    /// The result of `step`, or of an earlier fit's. `settings` are all that it depends on, apart
    /// from this training's posts and seed.
    pub fn once<T: Any + Send + Sync, E>(
        &self,
        settings: &impl Serialize,
        step: impl FnOnce() -> Result<T, E>,
    ) -> Result<Arc<T>, E> {
        let Some(shared) = self.shared else { return step().map(Arc::new) };
        let key = (TypeId::of::<T>(), serde_json::to_string(settings).expect("settings are data"));
        // Not held during the step, which waits for other threads and may have steps of its own.
        let results = || shared.results.lock().unwrap_or_else(PoisonError::into_inner);
        let known = results().get(&key).cloned();
        if let Some(Ok(known)) = known.map(Arc::downcast) {
            return Ok(known);
        }
        let result = Arc::new(step()?);
        results().insert(key, result.clone());
        Ok(result)
    }
}
