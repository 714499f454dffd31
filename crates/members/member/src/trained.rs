use bronca_artifact::{ArtifactError, CARD_FILE, ModelWriter, Origin, Owner};
use bronca_calibration::Calibration;
use bronca_task::{Failure, Labels, Observer};
use bronca_text::OwnWords;
use ndarray::Array2;

use crate::{Evidence, Fitted, Member, NoBetterThanChance, Shortcut, card, chance};

/// A whole model's fitted state, ready to be saved, stacked or made to score.
pub struct Trained {
    pub members: Vec<Box<dyn Member>>,
    /// A row for each member and a column for each head.
    pub weights: Array2<f32>,
    pub shortcut: Option<Shortcut>,
    pub calibration: Calibration,
    pub origin: Origin,
}

#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    #[error("{0}. Nothing was written; --force writes it all the same")]
    Useless(NoBetterThanChance),
    #[error(transparent)]
    Artifact(#[from] ArtifactError),
}

impl Trained {
    /// A model of one member.
    pub fn of(Fitted { member, calibration }: Fitted, labels: &Labels, origin: Origin) -> Self {
        let weights = Array2::ones((1, labels.task().width()));
        let origin = origin.with_labels(labels);
        Self { members: vec![member], weights, shortcut: None, calibration, origin }
    }

    /// Gives every member a community's own words, and returns all that they then have.
    pub fn add_words(&mut self, words: &OwnWords) -> Result<OwnWords, Failure> {
        let mut all = OwnWords::default();
        for member in &mut self.members {
            let kind = member.kind();
            match member.normalizer_mut() {
                Some(normalizer) => {
                    normalizer.add_words(words)?;
                    all.add(&normalizer.settings().words);
                }
                None if words.is_empty() => {}
                None => return Err(format!("a trained {kind} cannot take --words").into()),
            }
        }
        Ok(all)
    }

    pub fn require_skill(&self) -> Result<(), NoBetterThanChance> {
        chance::require_skill(&self.calibration)
    }

    /// Tells how it did on held-out posts, and saves it unless that is no better than chance.
    pub fn save_if_useful(
        &self,
        model: ModelWriter,
        force: bool,
        observer: &dyn Observer,
    ) -> Result<(), SaveError> {
        observer.note(&card::summary(self));
        match self.require_skill() {
            Err(useless) if force => observer.note(&format!("warning: {useless}")),
            checked => checked.map_err(SaveError::Useless)?,
        }
        Ok(self.save(model)?)
    }

    pub fn save(&self, mut model: ModelWriter) -> Result<(), ArtifactError> {
        for (member, weights) in self.members.iter().zip(self.weights.rows()) {
            let owner = model.add_member(member.kind(), weights.to_vec());
            member.save(&mut model, owner)?;
        }
        self.shortcut.iter().try_for_each(|shortcut| model.add(Owner::Model, shortcut))?;
        model.add(Owner::Model, &self.calibration)?;
        model.add_text(CARD_FILE, &card::card(self))?;
        model.commit(&self.origin)
    }

    pub fn evidence(&self) -> Evidence {
        let mut evidence = Evidence::default();
        // Last to first, so that of each kind the first member's stays.
        self.members.iter().rev().for_each(|member| member.add_evidence(&mut evidence));
        evidence
    }
}
