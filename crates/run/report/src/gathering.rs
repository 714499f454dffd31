//! Turns a system's fitted models into the plain data that a report shows.

use bronca_device::DeviceChoice;
use bronca_fairness::{Behaviour, Probe};
use bronca_member::{Evidence, Trained};
use bronca_model::Model;
use bronca_search::{Trial, TrialLog};
use bronca_task::{AGGRESSIVE, Observer, Scores};
use serde_json::{Value, json};

use crate::{ReportError, SearchRecord, System};

/// What is kept of one system's models: one, or one for each fold.
#[derive(Default)]
pub struct Gathering {
    evidence: Option<Evidence>,
    /// Those that all the models share. Each fold's search may choose others.
    settings: Option<Value>,
    searches: Vec<SearchRecord>,
    /// Each model's verdicts on the probe's sentences.
    probed: Vec<Vec<bool>>,
    /// And on the suite of behaviours.
    behaved: Vec<Vec<bool>>,
}

impl Gathering {
    /// Takes what a report shows from one fit, and returns its model, ready to score.
    pub fn add(
        &mut self,
        trained: Trained,
        search: Option<&TrialLog>,
        device: DeviceChoice,
        observer: &dyn Observer,
    ) -> Result<Model, ReportError> {
        self.evidence.get_or_insert_with(|| trained.evidence());
        let settings = json!(trained.origin.settings);
        keep_shared(self.settings.get_or_insert_with(|| settings.clone()), &settings);
        self.searches.extend(search.map(record));

        let model = Model::for_tables(trained, device, observer)?;
        let head = model.task().label_meaning(AGGRESSIVE).filter(|_| model.reads_raw_text());
        if let Some(head) = head {
            let scores = model.score(&Probe::built_in().texts())?;
            self.probed.push(scores.verdicts.column(head).to_vec());
            let scores = model.score(&Behaviour::texts())?;
            self.behaved.push(scores.verdicts.column(head).to_vec());
        }
        Ok(model)
    }

    pub fn into_system(self, name: &str, scores: Scores) -> Result<System, ReportError> {
        let was_probed = !self.probed.is_empty();
        Ok(System {
            recipe: toml::to_string(&self.settings)?,
            evidence: self.evidence.unwrap_or_default(),
            searches: self.searches,
            fairness: if was_probed { Probe::built_in().rates(&self.probed) } else { Vec::new() },
            behaviours: if was_probed { Behaviour::rates(&self.behaved) } else { Vec::new() },
            ..System::answering(name, scores)
        })
    }
}

fn record(log: &TrialLog) -> SearchRecord {
    let score = |trial: &Trial| trial.score.as_ref().ok().copied();
    let values = log.winner().into_iter().flat_map(|winner| &winner.values);
    SearchRecord {
        trials: log.trials().iter().map(score).collect(),
        winner: log.keys().iter().cloned().zip(values.map(ToString::to_string)).collect(),
        winning_score: log.winner().and_then(score),
        out_of_time: log.out_of_time(),
    }
}

/// Drops each key of `own` that has another value in `other`, and says whether `own` may stay.
fn keep_shared(own: &mut Value, other: &Value) -> bool {
    match own {
        Value::Object(keys) => {
            keys.retain(|key, value| keep_shared(value, &other[key]));
            true
        }
        Value::Array(items) => other.as_array().is_some_and(|others| {
            items.len() == others.len()
                && items.iter_mut().zip(others).all(|(own, other)| keep_shared(own, other))
        }),
        _ => own == other,
    }
}
