//! Tasks other than one label.

use bronca_encoder::{BuiltInPosts, Settings};
use bronca_metrics::Confusions;
use bronca_task::{Labels, Task};
use bronca_text::Normalizer;

use crate::cases::{Exercise, margins, quick_settings};

const CUES: [&str; 3] = ["eres", "tu", "ya"];

fn assert_learns_each_head(train: &Exercise, test: &Exercise) {
    let fitted = train.fit(&Settings { epochs: 8, ..quick_settings() }).unwrap();
    let margins = margins(&fitted.encoder, &test.texts());
    let Confusions(heads) = Confusions::at_boundary(&test.labels, &margins);
    assert!(heads.iter().all(|head| head.f1() > 0.9), "{heads:?}");
    assert!(fitted.log.folds.iter().all(|fold| fold.validation_f1 > 0.85), "{:?}", fitted.log);
    assert_eq!(fitted.calibration.task(), train.task());
}

pub fn of_classes(count: usize, seed: u64) -> Exercise {
    let mut labels = Labels::new(&Task::classes(["a", "b", "c"]).unwrap());
    (0..count).for_each(|row| labels.push_class(Some(row % 3)));
    Exercise::with_cues(labels, &CUES, seed)
}

#[test]
fn each_class_is_learnt() {
    assert_learns_each_head(&of_classes(300, 0), &of_classes(90, 1));
}

#[test]
fn each_label_is_learnt_from_the_rows_that_have_it() {
    let task = Task::labels(["a", "b"]).unwrap();
    let [mut train, test] = [(400, 0), (90, 1)].map(|(count, seed)| {
        let mut labels = Labels::new(&task);
        (0..count).for_each(|row| labels.push(&[2, 3].map(|n| Some(f32::from(row % n == 0)))));
        Exercise::with_cues(labels, &CUES[..2], seed)
    });
    // Were a missing label read as 0, the second would seem not to hold of most rows with its cue.
    let whole = std::mem::replace(&mut train.labels, Labels::new(&task));
    for row in 0..whole.len() {
        train.labels.push(&[whole.row(row)[0], whole.row(row)[1].filter(|_| row % 5 < 2)]);
    }
    assert_learns_each_head(&train, &test);
}

#[test]
fn the_built_in_posts_teach_only_labels_that_they_know_by_name() {
    let normalizer = Normalizer::new(Default::default()).unwrap();
    let posts = |task: Result<Task, _>| {
        let built_in = BuiltInPosts::new(&task.unwrap(), &normalizer);
        [built_in.primer.labels, built_in.counterexamples.labels]
    };
    assert!(posts(Task::labels(["irony", "spam"])).iter().all(Labels::is_empty));
    assert!(posts(Task::classes(["aggressive", "calm"])).iter().all(Labels::is_empty));
    for labels in posts(Task::labels(["irony", "aggressive"])) {
        assert!(labels.of_head(0).0.is_empty() && !labels.of_head(1).0.is_empty());
    }
}
