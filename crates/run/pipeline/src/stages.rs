use bronca_artifact::Origin;
use bronca_recipe::{Branch, Recipe};
use bronca_search::Search;

use crate::PipelineError;

/// The settings of one classifier's stages.
pub struct Stages {
    pub search: Option<Search>,
    pub normalize: bronca_text::Settings,
    pub balance: bronca_resample::Settings,
    pub steps: Steps,
}

pub enum Steps {
    Sparse { featurize: bronca_features::Settings, train: bronca_svm::Settings },
    Sequence { embed: bronca_vectors::Settings, train: bronca_rnn::Settings },
    Encoder { train: bronca_encoder::Settings },
}

impl Stages {
    pub fn of(recipe: &Recipe) -> Result<Self, PipelineError> {
        let steps = match recipe.branch() {
            Branch::Sequence => Steps::Sequence {
                embed: recipe.section("embed")?,
                train: recipe.section("train-rnn")?,
            },
            Branch::Encoder => Steps::Encoder { train: recipe.section("train-encoder")? },
            _ => Steps::Sparse {
                featurize: recipe.section("featurize")?,
                train: recipe.section("train-svm")?,
            },
        };
        Ok(Self {
            normalize: recipe.section("normalize")?,
            balance: match steps {
                Steps::Encoder { .. } => Default::default(),
                _ => recipe.section("balance")?,
            },
            search: Search::new(recipe.sections())?,
            steps,
        })
    }

    pub fn add_to(&self, origin: Origin) -> Origin {
        let origin = origin.with_settings("normalize", &self.normalize);
        let balanced = origin.clone().with_settings("balance", &self.balance);
        match &self.steps {
            Steps::Encoder { train } => origin.with_settings("train-encoder", train),
            Steps::Sparse { featurize, train } => {
                balanced.with_settings("featurize", featurize).with_settings("train-svm", train)
            }
            Steps::Sequence { embed, train } => {
                balanced.with_settings("embed", embed).with_settings("train-rnn", train)
            }
        }
    }
}
