//! A finished model learns from a few more labels, without the corpus that it was trained on.
//!
//! Its members stay as they are. An SVM of the new labels joins them, and each head that has such
//! labels gets new weights, probabilities and a threshold.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use bronca_artifact::{LabelCounts, Origin, fingerprint};
use bronca_calibration::Newcomer;
use bronca_member::{Trained, Training};
use bronca_metrics::{HeadResults, Measures};
use bronca_model::{Model, open_trained};
use bronca_recipe::Branch;
use bronca_svm::Sections;
use bronca_table::Stored;
use bronca_task::{LabelledPosts, Labels, Task};
use ndarray::Array1;

use crate::{PipelineError, Plan};

/// Fewer labelled posts than this tell too little even of how common a label is.
const LEAST_POSTS: u32 = 20;
/// One distinct post of each side to learn from, and one to test on.
const LEAST_OF_EACH: usize = 2;
/// Where an adapted model's origin keeps the settings of the model that it started from.
const START_SECTION: &str = "from";

/// A model to adapt.
pub struct Start {
    /// Its folder, or the name of a ready model.
    path: PathBuf,
    trained: Trained,
}

pub struct Adapted {
    pub trained: Trained,
    /// One for each head that was adapted.
    pub changes: Vec<HeadChange>,
}

/// How one head does on the new posts: the starting model, and then cross-validated.
pub struct HeadChange {
    pub head: String,
    pub posts: usize,
    pub before: Measures,
    pub after: Measures,
}

impl Display for HeadChange {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [before, after] = [&self.before, &self.after].map(|measures| {
            let auc = measures.auc.expect("an adapted head has both sides");
            format!("F1 {:.3}  AUC {auc:.3}", measures.confusion.f1())
        });
        let Self { head, posts, .. } = self;
        write!(out, "{head}, on {posts} held-out posts: before {before}, after {after}")
    }
}

impl Start {
    pub fn open(path: &Path) -> Result<Self, PipelineError> {
        Ok(Self { path: path.to_owned(), trained: open_trained(path)? })
    }

    pub fn task(&self) -> &Task {
        self.trained.calibration.task()
    }

    /// `plan` is the new SVM's. The labels have to be of the model's [`task`](Self::task).
    pub fn adapt(
        mut self,
        plan: &Plan,
        training: Training,
        origin: &Origin,
    ) -> Result<Adapted, PipelineError> {
        let Training { posts, device, seed, observer, .. } = training;
        let LabelledPosts { texts, labels, groups } = posts;
        if plan.recipe.branch() != Branch::Sparse || plan.searches() {
            return Err(PipelineError::Addition(plan.recipe.name().to_owned()));
        }
        if labels.task() != self.task() {
            return Err(PipelineError::OtherHeads(self.task().heads().join(", ")));
        }
        let heads = heads_to_adapt(training)?;
        let mut sections = Sections::of(&plan.recipe)?;
        // The old members and the new one must agree on what is an insult, or a mere name.
        let mut scoring = open_trained(&self.path)?;
        scoring.add_words(&sections.normalize.words)?;
        sections.normalize.words = self.trained.add_words(&sections.normalize.words)?;
        let Trained { mut members, weights, shortcut, calibration, origin: old } = self.trained;
        let has_same_posts =
            old.inputs.get("posts").is_some_and(|it| Some(it) == origin.inputs.get("posts"));
        if has_same_posts || old.settings.contains_key(START_SECTION) {
            observer.note(
                "warning: if the starting model has learned from some of these posts, it is trusted \
                 too much and both scores are too high: adapt the first model on all of your labels",
            );
        }

        let old_margins = Model::of(scoring, device, observer)?.post_margins(texts, observer)?;
        let before = HeadResults::of(labels, &calibration.scores(&old_margins));
        let (threshold, origin) = (sections.train.threshold, sections.record(origin.clone()));
        let addition = sections.fit_addition(training, &heads)?;
        let newcomer = |(at, &head): (usize, &usize)| {
            let margins = addition.margins.column(at).to_vec();
            Newcomer { head, margins, experience: addition.experience[at] }
        };
        let newcomers = Vec::from_iter(heads.iter().enumerate().map(newcomer));
        let blended =
            calibration.blend((old_margins, labels, groups), &newcomers, threshold, seed)?;

        let after = HeadResults::of(labels, &blended.calibration.scores(&blended.margins));
        let change = |&head: &usize| HeadChange {
            head: labels.task().heads()[head].clone(),
            posts: after[head].rows.len(),
            before: before[head].measures(),
            after: after[head].measures(),
        };
        let changes = Vec::from_iter(heads.iter().map(change));

        let [kept, added] =
            [0, 1].map(|at| Array1::from_iter(blended.weights.iter().map(|it| it[at])));
        let mut weights = weights * kept;
        weights.push_row(added.view()).expect("a weight for each head");
        members.push(addition.member);
        let origin = Origin {
            sample: origin.sample || old.sample,
            task: old.task,
            learned: old.learned.map(|counts| with_posts(counts, labels, &heads)),
            about: Some(history(old.about, &self.path, &changes)),
            ..origin
        };
        let origin = origin
            .with_settings(START_SECTION, &old.settings)
            .with_input("starting model", &fingerprint(&calibration.to_table()));
        let calibration = blended.calibration;
        Ok(Adapted {
            trained: Trained { members, weights, shortcut, calibration, origin },
            changes,
        })
    }
}

/// Those with enough labels. The observer hears of any that have some, but too few.
fn heads_to_adapt(Training { posts, observer, .. }: Training) -> Result<Vec<usize>, PipelineError> {
    let (task, counts) = (posts.labels.task(), posts.labels.counts(0..posts.labels.len()));
    let (mut heads, mut shortages) = (Vec::new(), Vec::new());
    for (head, [others, members]) in counts.into_iter().enumerate() {
        let (rows, holds) = posts.labels.of_head(head);
        let groups = Vec::from_iter(rows.iter().map(|&row| posts.groups[row]));
        let distinct = bronca_split::most_folds(&Labels::from_bools(&holds), &groups)?;
        if others + members >= LEAST_POSTS && distinct >= LEAST_OF_EACH {
            heads.push(head);
        } else if !rows.is_empty() {
            let name = &task.heads()[head];
            shortages.push(format!("`{name}` holds of {members} of {} labelled posts", rows.len()));
        }
    }
    let need = format!(
        "adapting needs {LEAST_POSTS} labelled posts, with {LEAST_OF_EACH} of each kind, counting \
         duplicates and each group once"
    );
    if heads.is_empty() {
        shortages.push(need);
        return Err(PipelineError::TooFewToAdapt(shortages.join("; ")));
    }
    shortages.iter().for_each(|it| observer.note(&format!("{it}, so it stays as it was: {need}")));
    Ok(heads)
}

fn with_posts(mut counts: LabelCounts, labels: &Labels, heads: &[usize]) -> LabelCounts {
    let added = labels.counts(0..labels.len());
    for &head in heads {
        counts.heads[head] = [0, 1].map(|side| counts.heads[head][side] + added[head][side]);
    }
    LabelCounts { posts: counts.posts + labels.len(), ..counts }
}

/// For the card: what the starting model's said, such as credits, and then this step.
fn history(about: Option<String>, start: &Path, changes: &[HeadChange]) -> String {
    // Models are shared, and the folders above one are nobody else's business.
    let name = start.file_name().unwrap_or(start.as_os_str()).display();
    let about = about.map_or(String::new(), |about| format!("{}\n\n", about.trim_end()));
    let changes = String::from_iter(changes.iter().map(|change| format!("\n- {change}")));
    format!(
        "{about}## Adapted from `{name}`\n\n\
         It started from the model `{name}`, and learned from more labels for what is listed here. \
         Any scores above are from before that.\n{changes}"
    )
}
