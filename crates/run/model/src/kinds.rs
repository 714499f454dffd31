use std::path::Path;

use bronca_artifact::{ModelFolder, Owner};
use bronca_calibration::Calibration;
use bronca_device::DeviceChoice;
use bronca_member::{Kind, Shortcut, Trained};
use bronca_prepared::Preparation;
use bronca_table::Stored;
use bronca_task::Failure;
use ndarray::Array2;

use crate::{ModelError, ModelPlace};

/// Every kind of classifier.
pub const KINDS: &[Kind] = &[bronca_svm::KIND, bronca_rnn::KIND, bronca_encoder::KIND];

/// Reads a model's folder, or the ready model of that name.
pub fn open_trained(path: &Path) -> Result<Trained, ModelError> {
    read_trained(&ModelPlace::of(path).open()?)
}

pub fn read_trained(folder: &ModelFolder) -> Result<Trained, ModelError> {
    let damaged = |reason: &str| folder.manifest().damaged(reason);
    let calibration: Calibration = folder.load(Owner::Model)?;
    let shape = (folder.members().len(), calibration.task().width());
    let weights = Array2::from_shape_vec(shape, folder.weights().concat()).ok();
    let weights = weights
        .filter(|_| *calibration.task() == folder.origin().task)
        .ok_or_else(|| damaged("its heads differ from its calibration's"))?;

    let has_shortcut = folder.has(Owner::Model, Shortcut::KIND);
    let shortcut: Option<Shortcut> = has_shortcut.then(|| folder.load(Owner::Model)).transpose()?;
    if shortcut.as_ref().is_some_and(|shortcut| !shortcut.fits(shape)) {
        return Err(damaged("its shortcut is for other members").into());
    }

    let mut members = Vec::new();
    for (index, name) in folder.members().iter().enumerate() {
        let owner = Owner::Member(index);
        let is_prepared = name == bronca_prepared::KIND;
        let preparation: Option<Preparation> =
            is_prepared.then(|| folder.load(owner)).transpose()?;
        let name = preparation.as_ref().map_or(name, |preparation| &preparation.kind);
        let kind = KINDS.iter().find(|kind| kind.name == name);
        let kind = kind.ok_or_else(|| damaged("it has a member of an unknown kind"))?;
        let member = (kind.open)(folder, owner)?;
        members.push(match preparation {
            Some(preparation) => preparation.around(member),
            None => member,
        });
    }
    Ok(Trained { members, weights, shortcut, calibration, origin: folder.origin().clone() })
}

/// A card that was asked for has to be there, even if no member would use it.
pub fn require_device(choice: DeviceChoice) -> Result<(), Failure> {
    if choice == DeviceChoice::Cuda {
        bronca_rnn::Device::select(choice)?;
    }
    Ok(())
}
