//! Loads a trained model, scores posts with it and explains the scores. Every door calls this.

mod explanation;
mod member;

use std::path::Path;

use bronca_artifact::{ArtifactError, MemberKind, ModelFolder, Owner};
use bronca_calibration::{Calibration, CalibrationError};
use bronca_rnn::{Device, NetworkError};

pub use bronca_rnn::DeviceChoice;
pub use explanation::Span;
pub use member::{Member, Vectors};

#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error(transparent)]
    Artifact(#[from] ArtifactError),
    #[error(transparent)]
    Network(#[from] NetworkError),
    #[error(transparent)]
    Encoder(#[from] bronca_encoder::EncoderError),
    #[error(transparent)]
    Adjustment(#[from] CalibrationError),
    #[error("give a threshold or a precision, not both")]
    TwoThresholds,
}

/// What a user may change about a trained model.
#[derive(Clone, Copy, Debug, Default)]
pub struct Adjustments {
    pub threshold: Option<f64>,
    /// Picks the threshold that had this precision on the model's held-out posts.
    pub precision: Option<f64>,
    /// The share of aggressive posts among those to be scored.
    pub prevalence: Option<f64>,
}

/// Members that each give a text a margin, the weights of their sum, and its calibration.
pub struct Model {
    members: Vec<(Member, f32)>,
    calibration: Calibration,
    caveat: Option<&'static str>,
    remark: Option<String>,
}

impl Model {
    pub fn of(members: Vec<(Member, f32)>, calibration: Calibration) -> Self {
        Self { members, calibration, caveat: None, remark: None }
    }

    pub fn open(path: &Path, device: DeviceChoice) -> Result<Self, ModelError> {
        let folder = ModelFolder::open(path)?;
        let device = Device::select(device.given(folder.members().contains(&MemberKind::Rnn)))?;
        let members = folder.members().iter().zip(folder.weights()).enumerate();
        let members = members.map(|(index, (&kind, &weight))| {
            Ok((Member::load(&folder, index, kind, &device)?, weight))
        });
        Ok(Self {
            members: members.collect::<Result<_, ModelError>>()?,
            calibration: folder.load(Owner::Model)?,
            caveat: folder.origin().sample.then_some(bronca_card::SAMPLE_CAVEAT),
            remark: device.remark().map(str::to_owned),
        })
    }

    pub fn adjusted(mut self, adjustments: Adjustments) -> Result<Self, ModelError> {
        if let Some(prevalence) = adjustments.prevalence {
            self.calibration = self.calibration.with_prevalence(prevalence)?;
        }
        self.calibration = match (adjustments.threshold, adjustments.precision) {
            (Some(_), Some(_)) => return Err(ModelError::TwoThresholds),
            (Some(threshold), None) => self.calibration.with_threshold(threshold)?,
            (None, Some(precision)) => self.calibration.with_precision(precision)?,
            (None, None) => self.calibration,
        };
        Ok(self)
    }

    /// How likely each text is to be aggressive. No text's value depends on the others.
    pub fn probabilities(&self, texts: &[&str]) -> Result<Vec<f64>, ModelError> {
        let margins = self.margins(texts)?.into_iter();
        Ok(margins.map(|margin| self.calibration.probability(margin)).collect())
    }

    fn margins(&self, texts: &[&str]) -> Result<Vec<f32>, ModelError> {
        let mut sums = vec![0.0; texts.len()];
        for (member, weight) in &self.members {
            for (sum, margin) in sums.iter_mut().zip(member.margins(texts)?) {
                *sum += weight * margin;
            }
        }
        Ok(sums)
    }

    /// The probability from which a post counts as aggressive.
    pub fn threshold(&self) -> f64 {
        self.calibration.threshold()
    }

    /// Whether texts cost less in a batch than one by one.
    pub fn is_neural(&self) -> bool {
        self.members.iter().any(|(member, _)| !matches!(member, Member::Svm(_)))
    }

    /// What to tell whoever reads this model's scores.
    pub fn caveat(&self) -> Option<&'static str> {
        self.caveat
    }

    /// Why a card that is present is not used.
    pub fn remark(&self) -> Option<&str> {
        self.remark.as_deref()
    }
}
