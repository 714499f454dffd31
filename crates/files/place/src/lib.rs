//! A model is a folder, or one of those inside the program.

use std::path::{Path, PathBuf};

use bronca_artifact::{ArtifactError, CompiledFiles, ModelFolder};
use bronca_ready::MODELS;

#[derive(Debug, thiserror::Error)]
pub enum PlaceError {
    #[error(
        "{0} is not a model folder (it does not exist), nor `ready` or `ready-large`: check its \
         spelling, or make one with `bronca train`"
    )]
    NoSuchModel(PathBuf),
    #[error("this bronca was built without models/{0}: name a model folder")]
    NotBuiltIn(&'static str),
    #[error(transparent)]
    Artifact(#[from] ArtifactError),
}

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

    pub fn open(&self) -> Result<ModelFolder, PlaceError> {
        match self {
            Self::Ready { name, files: [] } => Err(PlaceError::NotBuiltIn(name)),
            Self::Ready { name, files } => Ok(ModelFolder::compiled_in(name.as_ref(), files)?),
            Self::Folder(path) if !path.exists() => Err(PlaceError::NoSuchModel(path.clone())),
            Self::Folder(path) => Ok(ModelFolder::open(path)?),
        }
    }
}
