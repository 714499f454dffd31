//! A model is a folder, or one of those inside the program.

use std::path::{Path, PathBuf};

use bronca_artifact::{CompiledFiles, ModelFolder};
use bronca_ready::MODELS;

use crate::ModelError;

pub enum ModelPlace {
    Ready { name: &'static str, files: CompiledFiles },
    Folder(PathBuf),
}

/// `ready`, whatever folders there are: whoever names no model does not mean one of those.
impl Default for ModelPlace {
    fn default() -> Self {
        let (name, files) = MODELS[0];
        Self::Ready { name, files }
    }
}

impl ModelPlace {
    /// A model's folder wins over the ready model of the same name.
    pub fn of(argument: &Path) -> Self {
        let ready = argument.to_str().and_then(Self::ready);
        ready.filter(|_| !ModelFolder::is_at(argument)).unwrap_or(Self::Folder(argument.into()))
    }

    pub fn ready(name: &str) -> Option<Self> {
        let &(name, files) = MODELS.iter().find(|model| model.0 == name)?;
        Some(Self::Ready { name, files })
    }

    pub fn folder(&self) -> Option<&PathBuf> {
        match self {
            Self::Ready { .. } => None,
            Self::Folder(path) => Some(path),
        }
    }

    pub fn holds_a_model(&self) -> bool {
        self.folder().is_none_or(|path| ModelFolder::is_at(path))
    }

    pub fn open(&self) -> Result<ModelFolder, ModelError> {
        match self {
            Self::Ready { name, files: [] } => Err(ModelError::NotBuiltIn(name)),
            Self::Ready { name, files } => Ok(ModelFolder::compiled_in(name.as_ref(), files)?),
            Self::Folder(path) if !path.exists() => Err(ModelError::NoSuchModel(path.clone())),
            Self::Folder(path) => Ok(ModelFolder::open(path)?),
        }
    }
}
