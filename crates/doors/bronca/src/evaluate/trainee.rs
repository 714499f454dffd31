//! Trains and tests each recipe in every round.

use std::path::Path;

use anyhow::{Context, Result};
use bronca_artifact::{Labelled, Split};
use bronca_member::{SharedWork, Trained};
use bronca_model::Model;
use bronca_pipeline::Plan;
use bronca_report::{Gathering, LearningPoint, System, file_name};
use bronca_search::Outcome;
use bronca_stage::{Console, note};
use bronca_task::Scores;

use super::protocol::{Protocol, Round};
use crate::fitting::FitRows;

/// The shares of the training rows at which a learning curve is measured.
const CURVE: [f64; 5] = [0.0625, 0.125, 0.25, 0.5, 1.0];

/// A recipe at one point of a grid.
pub struct Trainee {
    pub name: String,
    pub varied: Vec<(String, String)>,
    pub plan: Plan,
}

/// What one trainee has done so far.
struct Record {
    gathering: Gathering,
    /// One for each share of the training rows.
    scores: Vec<Scores>,
}

pub fn try_out(
    trainees: &[Trainee],
    protocols: &[Protocol],
    has_curve: bool,
    out: &Path,
) -> Result<Vec<System>> {
    let shares = if has_curve { &CURVE[..] } else { &[1.0] };
    let tested = protocols.iter().map(|it| it.tested.rows.len()).sum();
    let scores = vec![Scores::blank(protocols[0].tested.labels.task(), tested); shares.len()];
    let blank = |_| Record { gathering: Gathering::default(), scores: scores.clone() };
    let mut records = Vec::from_iter(trainees.iter().map(blank));

    let rounds: usize = protocols.iter().map(|it| it.rounds.len()).sum();
    let (mut number, mut first_row, mut trained_on) = (0, 0, vec![0; shares.len()]);
    for protocol @ Protocol { materials, tested, .. } in protocols {
        let own_tests = Vec::from_iter(materials.corpus.roles.rows(Split::Test));
        for (round, (point, &share)) in protocol
            .rounds
            .iter()
            .flat_map(|round| shares.iter().enumerate().map(move |share| (round, share)))
        {
            number += 1;
            let rows = &share_of(round, share, materials.seed)?;
            trained_on[point] += rows.rows.len();
            let texts = materials.corpus.texts_of(&tested.subset(&round.test).rows);
            let tests = &[&texts[..], &materials.corpus.texts_of(&own_tests)].concat();
            let shared = (trainees.len() > 1).then(|| SharedWork::new(out));
            for (Trainee { name, plan, .. }, record) in trainees.iter().zip(&mut records) {
                note(format!("{name}: fit {number} of {}", rounds * shares.len()));
                let in_progress = out.join(format!("{}.fold-{number}", file_name(name)));
                let fitted = FitRows { rows, tests, shared: shared.as_ref() };
                let answers =
                    materials.fit(plan, fitted, &in_progress, |trained, search, console| {
                        let model = match share < 1.0 {
                            true => Model::of(trained, materials.device, console)?,
                            false => {
                                record.gather(plan, (trained, search), materials.device, console)?
                            }
                        };
                        Ok(model.score(&texts)?)
                    })?;
                record.scores[point].set_rows(round.test.iter().map(|at| first_row + at), &answers);
            }
        }
        first_row += tested.rows.len();
    }

    let system = |(trainee, Record { gathering, scores }): (&Trainee, Record)| {
        let system = gathering.into_system(&trainee.name, scores[shares.len() - 1].clone())?;
        let points = scores.into_iter().zip(&trained_on).filter(|_| has_curve);
        let learning =
            points.map(|(scores, posts)| LearningPoint { training_posts: posts / rounds, scores });
        Ok(System { varied: trainee.varied.clone(), learning: learning.collect(), ..system })
    };
    trainees.iter().zip(records).map(system).collect()
}

/// Stratified, and in whole groups.
fn share_of(Round { train, .. }: &Round, share: f64, seed: u64) -> Result<Labelled> {
    if share == 1.0 {
        return Ok(train.clone());
    }
    let part = bronca_split::hold_out(&train.labels, &train.groups, share, seed);
    Ok(train.subset(&part.context("the corpus is too small for a --learning-curve")?.test))
}

impl Record {
    fn gather(
        &mut self,
        plan: &Plan,
        (mut trained, search): (Trained, Option<Outcome>),
        device: bronca_device::DeviceChoice,
        console: &Console,
    ) -> Result<Model> {
        // A model records only the winner, and the page has to say how to repeat the run.
        if let Some(section) = plan.recipe.sections().get("search") {
            trained.origin = trained.origin.with_settings("search", section);
        }
        let log = search.map(|outcome| outcome.log);
        Ok(self.gathering.add(trained, log.as_ref(), device, console)?)
    }
}
