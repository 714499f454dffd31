use std::path::PathBuf;

use bronca_device::DeviceFlag;
use bronca_task::Observer;

use crate::{Adjustments, Model, ModelError};

// A model and how to apply it, for every command that scores.
#[derive(clap::Args)]
pub struct ModelFlags {
    /// A model folder
    pub model: PathBuf,

    #[command(flatten)]
    adjustments: Adjustments,

    #[command(flatten)]
    device: DeviceFlag,
}

impl ModelFlags {
    pub fn load(&self, observer: &dyn Observer) -> Result<Model, ModelError> {
        let model = Model::open(&self.model, self.device.choice, observer)?;
        model.caveat().into_iter().for_each(|caveat| observer.note(caveat));
        model.adjusted(&self.adjustments)
    }
}
