//! What every kind of classifier has in common, and a trained model made of them.
//!
//! A kind of classifier is one crate that exports a [`Kind`]. It owns its fit, its files, its
//! scoring and its evidence. This crate knows none of them.

mod card;
mod chance;
mod evidence;
mod scorer;
mod shared_work;
mod shortcut;
mod trained;
mod training;

use bronca_artifact::{ArtifactError, ModelFolder, ModelWriter, Origin, Owner};
use bronca_calibration::Calibration;
use bronca_device::DeviceChoice;
use bronca_recipe::Recipe;
use bronca_task::{Failure, Observer};
use bronca_text::Normalizer;

pub use card::SAMPLE_CAVEAT;
pub use chance::NoBetterThanChance;
pub use evidence::{EpochLosses, Evidence, WeighedTerm};
pub use scorer::{Coverage, Scorer};
pub use shared_work::SharedWork;
pub use shortcut::{NothingPlain, Shortcut};
pub use trained::{SaveError, Trained};
pub use training::{SharedFile, Training};

pub struct Kind {
    /// As models name it. A recipe asks for it with the section `[train-NAME]`.
    pub name: &'static str,
    /// Checks a recipe's sections, and records them in an origin with their defaults filled in.
    pub record_settings: fn(&Recipe, Origin) -> Result<Origin, Failure>,
    /// Runs all of its stages in memory.
    pub fit: fn(&Recipe, Training) -> Result<Fitted, Failure>,
    /// Reads what [`Member::save`] wrote, and checks that it has as many heads as the model's task.
    pub open: Open,
}

type Open = fn(&ModelFolder, Owner) -> Result<Box<dyn Member>, Failure>;

pub struct Fitted {
    pub member: Box<dyn Member>,
    /// Fitted on margins of posts that the classifier had not learned from.
    pub calibration: Calibration,
}

/// One classifier's fitted state, fresh from a fit or read from a model.
pub trait Member: Send {
    /// The name of its [`Kind`].
    fn kind(&self) -> &'static str;

    fn save(&self, model: &mut ModelWriter, owner: Owner) -> Result<(), ArtifactError>;

    /// For a community's own words to be added after training, if it can take them.
    fn normalizer_mut(&mut self) -> Option<&mut Normalizer> {
        None
    }

    /// Fills in what it can show of itself.
    fn add_evidence(&self, _evidence: &mut Evidence) {}

    fn into_scorer(
        self: Box<Self>,
        device: DeviceChoice,
        observer: &dyn Observer,
    ) -> Result<Box<dyn Scorer>, Failure>;
}
