//! A whole training in one call, for doors that show no progress.

use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use bronca_artifact::{ModelWriter, Origin, fingerprint};
use bronca_hub::Hub;
use bronca_recipe::{Recipe, Setting};
use bronca_rnn::{Device, DeviceChoice, Stop};
use bronca_table::Table;

use crate::{Observers, PipelineError, Trained, Training, Watch, fit, plans};

pub struct Request<'a> {
    pub recipe: &'a str,
    pub settings: &'a [Setting],
    pub texts: &'a [&'a str],
    /// One for each text.
    pub labels: &'a [bool],
    pub unlabelled: &'a [&'a str],
    pub seed: u64,
    pub device: DeviceChoice,
    /// Once set, the training fails at its next trial or step.
    pub cancel: &'a AtomicBool,
    /// The model folder to write.
    pub out: &'a Path,
}

pub fn train(request: Request) -> Result<(), PipelineError> {
    let Request { texts, labels, unlabelled, seed, .. } = request;
    if texts.len() != labels.len() {
        return Err(PipelineError::Lengths { texts: texts.len(), labels: labels.len() });
    }
    let plan = plans(&[request.recipe.to_owned()], request.settings)?.remove(0);
    let model = ModelWriter::create(request.out)?;
    let device = &Device::select(request.device.given(plan.runs_network()))?;
    let groups = &bronca_split::groups(texts);
    let training = Training { texts, labels, groups, unlabelled, vectors: None, device, seed };
    let cancel = Cancel(request.cancel);
    let trained = fit(&plan, training, &cancel)?;
    cancel.check()?;

    let posts = Table::new()
        .with_texts("text", texts.iter().copied())
        .with_column("label", labels.iter().copied());
    let origin = Origin::new("train").with_input("posts", &fingerprint(&posts)).with_seed(seed);
    Ok(trained.save(model, origin)?)
}

#[derive(Clone, Copy)]
struct Cancel<'a>(&'a AtomicBool);

impl Cancel<'_> {
    fn check(self) -> Result<(), PipelineError> {
        if self.0.load(Ordering::Relaxed) { Err(PipelineError::Cancelled) } else { Ok(()) }
    }
}

impl Watch for Cancel<'_> {
    fn teaching(&self, _: u64, _: u64) -> Result<(), PipelineError> {
        self.check()
    }

    fn over(
        &self,
        _: &Recipe,
        fit: impl FnOnce(Observers) -> Result<Trained, PipelineError>,
    ) -> Result<Trained, PipelineError> {
        fit(Observers {
            earlier_trials: None,
            trials: &mut |_| Ok(self.check()?),
            vectors: &|_, _| {},
            checkpoint: None,
            epochs: &mut { *self },
            fetch: &|encoder| {
                let plan = Hub::from_environment().plan(encoder)?;
                if plan.bytes() > 0 {
                    let _ = writeln!(io::stderr(), "{plan}");
                }
                plan.fetch(&mut |_| self.check().is_ok())
            },
            earlier_folds: None,
            folds: &mut { *self },
        })
    }
}

impl bronca_rnn::Observer for Cancel<'_> {
    fn step(&mut self, _: u64, _: u64) -> Result<(), Stop> {
        Ok(self.check()?)
    }
}

impl bronca_encoder::Observer for Cancel<'_> {
    fn step(&mut self, _: u64, _: u64) -> Result<(), Stop> {
        Ok(self.check()?)
    }
}
