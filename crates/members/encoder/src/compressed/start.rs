//! A model with a compressed encoder, such as `ready-large`, as the start of a further tuning.

use std::sync::Arc;

use bronca_artifact::{ModelFolder, Owner};
use bronca_place::ModelPlace;
use bronca_task::Observer;
use rayon::prelude::*;

use super::{CompressedEncoder, Restored};
use crate::encoder::Tuned;
use crate::{EncoderError, Pretrained};

pub struct TunedStart {
    encoder: CompressedEncoder,
    checksum: String,
}

impl TunedStart {
    /// Nothing, if `name` is no model of bronca's.
    pub fn named(name: &str) -> Result<Option<Self>, EncoderError> {
        let place = ModelPlace::of(name.as_ref());
        place.holds_a_model().then(|| Self::of(&place.open()?, name)).transpose()
    }

    fn of(folder: &ModelFolder, name: &str) -> Result<Self, EncoderError> {
        let mut owners = (0..folder.members().len()).map(Owner::Member);
        let owner = owners.find(|&owner| CompressedEncoder::is_in(folder, owner));
        let owner = owner.ok_or_else(|| EncoderError::NoStart(name.to_owned()))?;
        let checksum = folder.manifest().checksum().to_owned();
        Ok(Self { encoder: CompressedEncoder::open(folder, owner)?, checksum })
    }

    /// The name or folder of the published encoder that it was tuned from.
    pub fn published(self) -> String {
        self.encoder.differences.header.pretrained
    }

    pub fn restore(self, observer: &dyn Observer) -> Result<Pretrained, EncoderError> {
        let Self { encoder: CompressedEncoder { differences, task, .. }, checksum } = self;
        let restored = Restored::fetch(differences, observer)?;
        let (architecture, specs) =
            (restored.header().architecture, restored.header().shape(&task).tensors());
        let tensors =
            specs.par_iter().enumerate().map(|(place, spec)| restored.tensor(place, spec));
        let tensors = tensors.collect::<Vec<_>>().into_iter().collect::<Result<_, _>>()?;
        let (published, words) = restored.all_words()?;
        Ok(Pretrained {
            architecture,
            tokenizer: Arc::new(restored.tokenizer()?),
            words: Arc::new(published),
            weights: Tuned { tensors, words },
            task,
            checksum,
        })
    }
}
