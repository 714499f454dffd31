//! Turns a corpus and fitted state into the plain data that a report shows.

use anyhow::Result;
use bronca_artifact::{Labelled, Origin, Roles, Split};
use bronca_fairness::Probe;
use bronca_features::Featurizer;
use bronca_model::Model;
use bronca_report::{Epoch, Feature, Input, Rate, Row, Run};
use bronca_rnn::EpochLog;
use bronca_search::TrialLog;
use bronca_stage_ingest::Corpus;
use bronca_svm::Svm;

pub fn rows(corpus: &Corpus, tested: &Labelled) -> Vec<Row> {
    let row = |(index, &row): (usize, &usize)| Row {
        id: corpus.ids[row].clone(),
        text: corpus.texts[row].clone(),
        label: tested.labels[index],
        group: tested.groups[index],
        fold: None,
    };
    tested.rows.iter().enumerate().map(row).collect()
}

pub fn held_out(roles: &Roles) -> String {
    format!("held out from training on {} others", roles.labelled(Split::Train).rows.len())
}

pub fn run(origin: &Origin, split: String) -> Run {
    let input = |(name, hash): (&String, &String)| Input { name: name.clone(), hash: hash.clone() };
    Run {
        seed: origin.seed.unwrap_or_default(),
        split,
        inputs: origin.inputs.iter().map(input).collect(),
        version: env!("CARGO_PKG_VERSION").to_owned(),
        is_sample: origin.sample,
    }
}

/// Every setting that `origin` records, as a recipe.
pub fn recipe(origin: &Origin) -> Result<String> {
    Ok(toml::to_string(&origin.settings)?)
}

pub fn features(featurizer: &Featurizer, svm: &Svm) -> Vec<Feature> {
    let feature = |(column, &weight): (usize, &f32)| {
        let (family, term) = featurizer.describe(column);
        Feature { term: term.to_owned(), family: family.to_owned(), weight }
    };
    (0..featurizer.width()).zip(&svm.weights).map(feature).collect()
}

pub fn epochs(log: &EpochLog) -> Vec<Epoch> {
    let losses = log.epochs.iter().map(|epoch| (epoch.loss, epoch.validation_loss));
    losses.map(|(loss, validation_loss)| Epoch { loss, validation_loss }).collect()
}

pub fn trials(log: &TrialLog) -> Vec<Option<f64>> {
    log.trials().iter().map(|trial| trial.score.as_ref().ok().copied()).collect()
}

/// Gathers the decisions of one system's models on the built-in sentences about groups.
pub struct Fairness {
    probe: Probe,
    decisions: Vec<Vec<bool>>,
}

impl Default for Fairness {
    fn default() -> Self {
        Self { probe: Probe::built_in(), decisions: Vec::new() }
    }
}

impl Fairness {
    pub fn ask(&mut self, model: &Model) -> Result<()> {
        let probabilities = model.probabilities(&self.probe.texts())?;
        self.decisions.push(probabilities.iter().map(|&each| each >= model.threshold()).collect());
        Ok(())
    }

    pub fn rates(&self) -> Vec<Rate> {
        let rate = |bronca_fairness::Rate { measure, sentences, flagged }| Rate {
            column: measure.column,
            heading: measure.heading,
            sentences,
            flagged,
        };
        self.probe.rates(&self.decisions).into_iter().map(rate).collect()
    }
}
