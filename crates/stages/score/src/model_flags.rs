use std::path::PathBuf;

use anyhow::Result;
use bronca_model::{Adjustments, Model};
use bronca_stage::note;
use bronca_stage_train_rnn::DeviceFlag;

// A model and how to apply it, for every command that scores.
#[derive(clap::Args)]
pub struct ModelFlags {
    /// A model folder
    pub model: PathBuf,

    /// The probability from which a post is aggressive [default: the model's own]
    #[arg(long, value_name = "P", value_parser = share)]
    threshold: Option<f64>,

    /// Picks the threshold that had this precision on the model's held-out posts
    #[arg(long, value_name = "P", value_parser = share, conflicts_with = "threshold")]
    precision: Option<f64>,

    /// The share of your posts that are aggressive, such as 0.03 [default: the training corpus's]
    #[arg(long, value_name = "SHARE", value_parser = share)]
    prevalence: Option<f64>,

    #[command(flatten)]
    device: DeviceFlag,
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|p| (0.0..=1.0).contains(p)).ok_or("give a number from 0 to 1")
}

impl ModelFlags {
    pub fn load(&self) -> Result<Model> {
        let Self { threshold, precision, prevalence, .. } = *self;
        let model = Model::open(&self.model, self.device.device)?;
        model.remark().into_iter().chain(model.caveat()).for_each(note);
        Ok(model.adjusted(Adjustments { threshold, precision, prevalence })?)
    }
}
