use std::path::PathBuf;

use bronca_device::{DeviceChoice, DeviceFlag};
use bronca_task::Observer;

use crate::{Adjustments, Model, ModelError, ModelPlace, read_trained, require_device};

#[derive(clap::Args)]
pub struct ModelArgument {
    /// A model folder, ready or ready-large, which downloads XLM-R once [default: ready]
    pub model: Option<PathBuf>,
}

impl ModelArgument {
    pub fn place(&self) -> ModelPlace {
        self.model.as_deref().map(ModelPlace::of).unwrap_or_default()
    }
}

// How to apply a model, for every command that scores.
#[derive(clap::Args)]
pub struct ModelFlags {
    #[command(flatten)]
    adjustments: Adjustments,

    #[command(flatten)]
    device: DeviceFlag,
}

impl ModelFlags {
    pub fn device(&self) -> DeviceChoice {
        self.device.choice
    }

    pub fn load(&self, place: &ModelPlace, observer: &dyn Observer) -> Result<Model, ModelError> {
        self.finish(Model::open_at(place, self.device.choice, observer)?, observer)
    }

    /// As [`Model::for_tables`].
    pub fn load_for_tables(
        &self,
        place: &ModelPlace,
        observer: &dyn Observer,
    ) -> Result<Model, ModelError> {
        let device = self.device.choice;
        require_device(device)?;
        self.finish(Model::for_tables(read_trained(&place.open()?)?, device, observer)?, observer)
    }

    fn finish(&self, model: Model, observer: &dyn Observer) -> Result<Model, ModelError> {
        model.caveat().into_iter().for_each(|caveat| observer.note(caveat));
        model.adjusted(&self.adjustments)
    }
}
