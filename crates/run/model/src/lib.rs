//! Loads a trained model, scores posts with it and explains the scores. Every door calls this.
//!
//! ```
//! use bronca_device::DeviceChoice;
//! use bronca_model::Model;
//! use bronca_task::Unobserved;
//!
//! let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../tests/models/format-1/fast");
//! let model = Model::open(folder.as_ref(), DeviceChoice::Cpu, &Unobserved)?;
//! let scores = model.score(&["eres un idiota", "buenos días"])?;
//!
//! assert_eq!(scores.verdicts.column(0).to_vec(), [true, false]);
//! # Ok::<(), bronca_model::ModelError>(())
//! ```

mod adjustments;
mod explanation;
mod flags;
mod kinds;
mod passages;
mod severity;
mod tables;
mod worst;

use std::path::Path;

use bronca_artifact::ArtifactError;
use bronca_calibration::{Calibration, CalibrationError, Curve};
use bronca_device::DeviceChoice;
use bronca_member::{SAMPLE_CAVEAT, Scorer, Shortcut, Trained};
use bronca_prepared::NeedsTable;
use bronca_task::{Failure, Margins, Observer, Scores, Task, TaskError, Unobserved};
use bronca_text::is_blank;
use ndarray::{Array2, Axis};

use severity::{SMALL_TALK, Severity};

pub use adjustments::{Adjustments, ForHeads};
pub use bronca_place::ModelPlace;
pub use explanation::{Explanation, Span};
pub use flags::{ModelArgument, ModelFlags};
pub use kinds::{KINDS, open_trained, read_trained, require_device};

#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error(transparent)]
    Artifact(#[from] ArtifactError),
    #[error(transparent)]
    Member(#[from] Failure),
    #[error(transparent)]
    Adjustment(#[from] CalibrationError),
    #[error(transparent)]
    Label(#[from] TaskError),
    #[error(transparent)]
    Place(#[from] bronca_place::PlaceError),
    #[error(transparent)]
    NeedsTable(#[from] NeedsTable),
    #[error("give `{0}` a threshold or a precision, not both")]
    TwoThresholds(String),
    #[error("`{head}` is given a {what} twice: give it one")]
    SetTwice { head: String, what: &'static str },
    #[error(
        "a model of classes picks one for each post, and takes no threshold, precision or prevalence"
    )]
    AdjustedClasses,
}

/// Members that each give a text its margins, the weights of their sum, and its calibration.
pub struct Model {
    members: Vec<Box<dyn Scorer>>,
    /// A row for each member and a column for each head.
    weights: Array2<f32>,
    shortcut: Option<Shortcut>,
    calibration: Calibration,
    severity: Severity,
    caveat: Option<&'static str>,
    reads_raw_text: bool,
}

impl Model {
    /// `path` is a folder, or the name of a ready model.
    pub fn open(
        path: &Path,
        device: DeviceChoice,
        observer: &dyn Observer,
    ) -> Result<Self, ModelError> {
        Self::open_at(&ModelPlace::of(path), device, observer)
    }

    pub fn open_at(
        place: &ModelPlace,
        device: DeviceChoice,
        observer: &dyn Observer,
    ) -> Result<Self, ModelError> {
        require_device(device)?;
        Self::of(read_trained(&place.open()?)?, device, observer)
    }

    pub fn of(
        trained: Trained,
        device: DeviceChoice,
        observer: &dyn Observer,
    ) -> Result<Self, ModelError> {
        if !trained.origin.edits.needs.is_empty() {
            return Err(NeedsTable(trained.origin.edits.needs).into());
        }
        Self::for_tables(trained, device, observer)
    }

    /// It may be one that scores only through [`score_rows`](Self::score_rows).
    pub fn for_tables(
        trained: Trained,
        device: DeviceChoice,
        observer: &dyn Observer,
    ) -> Result<Self, ModelError> {
        let Trained { members, weights, shortcut, calibration, origin, .. } = trained;
        let members = members.into_iter().map(|member| member.into_scorer(device, observer));
        let caveat = origin.sample.then_some(SAMPLE_CAVEAT);
        let (members, severity) = (members.collect::<Result<_, _>>()?, Severity::new(&calibration));
        let reads_raw_text = origin.edits.needs.is_empty();
        let mut model =
            Self { reads_raw_text, members, weights, shortcut, calibration, severity, caveat };
        if model.task().is_classes() && reads_raw_text {
            model.severity.calm_class = model.class_of_small_talk()?;
        }
        Ok(model)
    }

    fn class_of_small_talk(&self) -> Result<Option<usize>, ModelError> {
        let scores = self.calibration.scores(&self.margins(&SMALL_TALK)?);
        let totals = scores.probabilities.sum_axis(Axis(0));
        Ok((0..totals.len()).max_by(|&a, &b| totals[a].total_cmp(&totals[b])))
    }

    pub fn task(&self) -> &Task {
        self.calibration.task()
    }

    /// Each post has the scores of its worst passage. No post's scores depend on the others.
    pub fn score(&self, texts: &[&str]) -> Result<Scores, ModelError> {
        self.score_observed(texts, &Unobserved)
    }

    /// The observer hears how far long posts have been read, and may stop the work there.
    pub fn score_observed(
        &self,
        texts: &[&str],
        observer: &dyn Observer,
    ) -> Result<Scores, ModelError> {
        let mut scores = self.calibration.scores(&self.post_margins(texts, observer)?);
        // What a classifier makes of nothing is an accident of its training.
        for post in (0..texts.len()).filter(|&post| is_blank(texts[post])) {
            for head in 0..self.task().width() {
                let holds = self.severity.calm_class == Some(head);
                scores.probabilities[(post, head)] = f64::from(holds);
                scores.verdicts[(post, head)] = holds;
            }
        }
        Ok(scores)
    }

    /// The margins behind [`score`](Self::score), for another calibration to be fitted on.
    pub fn post_margins(
        &self,
        texts: &[&str],
        observer: &dyn Observer,
    ) -> Result<Margins, ModelError> {
        Ok(self.find_worst(texts, observer)?.margins)
    }

    /// Of each text as a whole, as far as the members read in one pass.
    fn margins(&self, texts: &[&str]) -> Result<Margins, ModelError> {
        let mut by_member = match &self.shortcut {
            Some(shortcut) => shortcut.margins(&self.members, texts)?,
            None => Vec::new(),
        };
        for member in &self.members[by_member.len()..] {
            by_member.push(member.margins(texts)?);
        }
        let mut sums = Margins::zeros((texts.len(), self.task().width()));
        for (margins, weights) in by_member.into_iter().zip(self.weights.rows()) {
            sums += &(margins * weights);
        }
        Ok(sums)
    }

    /// For each label, the probability from which it holds. For showing: [`Scores`] has the verdicts.
    pub fn thresholds(&self) -> Vec<f64> {
        self.calibration.curves().iter().map(Curve::threshold).collect()
    }

    /// What to tell whoever reads this model's scores.
    pub fn caveat(&self) -> Option<&'static str> {
        self.caveat
    }
}
