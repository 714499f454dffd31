//! Where the served model comes from, and how it is applied.

use std::path::Path;

use bronca_device::DeviceChoice;
use bronca_model::{Model, ModelError, ModelFlags, ModelPlace};
use bronca_stage::Console;

pub struct Source {
    pub place: ModelPlace,
    pub flags: ModelFlags,
}

impl Source {
    pub fn load(&self) -> Result<Model, ModelError> {
        self.flags.load(&self.place, &Console::default())
    }

    /// A folder, or the name of a ready model.
    pub fn path(&self) -> &Path {
        match &self.place {
            ModelPlace::Ready { name, .. } => name.as_ref(),
            ModelPlace::Folder(path) => path,
        }
    }

    /// What clients are told, who need not learn where the folder is.
    pub fn name(&self) -> String {
        self.path().file_name().unwrap_or("model".as_ref()).to_string_lossy().into_owned()
    }

    pub fn device(&self) -> DeviceChoice {
        self.flags.device()
    }
}
