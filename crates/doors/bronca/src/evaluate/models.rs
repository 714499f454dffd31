//! Models that were trained beforehand.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use bronca_artifact::Split;
use bronca_member::Trained;
use bronca_report::{Gathering, System};
use bronca_stage::Console;
use bronca_task::{AGGRESSIVE, Labels, Task};

use super::protocol::Protocol;

pub struct TrainedModel {
    pub name: String,
    trained: Trained,
}

impl TrainedModel {
    /// Each is called by as few of its folders as tell it from the others, since reports are shared.
    pub fn open_all(paths: &[PathBuf]) -> Result<Vec<Self>> {
        let ending = |path: &Path, parts: usize| {
            PathBuf::from_iter(path.iter().skip(path.iter().count().saturating_sub(parts)))
        };
        let open = |path: &PathBuf| {
            let others = || paths.iter().filter(|&other| other != path);
            let is_own =
                |&parts: &usize| others().all(|it| ending(it, parts) != ending(path, parts));
            let parts = (1..=path.iter().count()).find(is_own).unwrap_or(usize::MAX);
            let name = ending(path, parts).display().to_string();
            Ok(Self { name, trained: bronca_model::open_trained(path)? })
        };
        paths.iter().map(open).collect()
    }

    pub fn task(&self) -> &Task {
        self.trained.calibration.task()
    }

    pub fn test(self, protocols: &[Protocol], task: &Task) -> Result<System> {
        let (Self { name, trained }, materials) = (self, &protocols[0].materials);
        let tested = Vec::from_iter(protocols.iter().flat_map(|it| &it.tested.rows).copied());
        let is_own_corpus =
            trained.origin.inputs.get("posts") == materials.origin.inputs.get("posts");
        let splits = &materials.corpus.roles.splits;
        ensure!(
            !is_own_corpus || tested.iter().all(|&row| splits[row] != Split::Train),
            "{name} learned from these very posts: test it on others, or cross-validate its --recipe"
        );

        // Several seeds may test a post.
        let mut distinct = tested.clone();
        distinct.sort_unstable();
        distinct.dedup();
        let (mut gathering, console) = (Gathering::default(), Console::default());
        let model = gathering.add(trained, None, materials.device, &console)?;
        let scores = model.score_observed(&materials.corpus.texts_of(&distinct), &console)?;
        let places = tested.iter().map(|row| distinct.partition_point(|other| other < row));
        Ok(gathering.into_system(&name, scores.select(&Vec::from_iter(places)))?.for_task(task)?)
    }
}

/// Where a model has several labels and the corpus only `aggressive`, that is the whole task.
pub fn narrowed(labels: Labels) -> Labels {
    let counts = labels.counts(0..labels.len());
    let labelled = Vec::from_iter((0..counts.len()).filter(|&head| counts[head] != [0, 0]));
    let Some(head) = labels.task().label_meaning(AGGRESSIVE).filter(|&head| labelled == [head])
    else {
        return labels;
    };
    let mut alone = Labels::new(&Task::default());
    (0..labels.len()).for_each(|row| alone.push(&labels.row(row)[head..=head]));
    alone
}
