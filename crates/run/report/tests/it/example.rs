use bronca_report::{Evaluation, Question, Row, Run, System};
use bronca_task::{Labels, Scores, Task};

pub fn answering(name: &str, scores: Scores) -> System {
    System { recipe: format!("# the recipe of {name}"), ..System::answering(name, scores) }
}

/// A system that is wrong on its first `mistakes` rows, the earliest most confidently. It takes
/// a missing label for a yes, and a class for the next.
pub fn system(name: &str, labels: &Labels, mistakes: usize) -> System {
    let task = labels.task();
    let mut scores = Scores::blank(task, labels.len());
    for ((row, head), verdict) in scores.verdicts.indexed_iter_mut() {
        let is_wrong = row < mistakes;
        *verdict = match labels.class(row).filter(|_| task.is_classes()) {
            Some(class) => (class + usize::from(is_wrong)) % task.width() == head,
            None => labels.holds(row, head).is_none_or(|label| label != is_wrong),
        };
        let doubt = row as f64 / (2 * labels.len()) as f64;
        scores.probabilities[(row, head)] = if *verdict { 1.0 - doubt } else { doubt };
    }
    answering(name, scores)
}

/// A row's text, with its number in letters, which no mask touches.
pub fn text(row: usize) -> String {
    let letters = row.to_string().into_bytes().into_iter().map(|digit| digit - b'0' + b'a');
    format!("mensaje {}.", String::from_iter(letters.map(char::from)))
}

/// `unam-2019` gets 40 rows wrong, and `strong` 4.
pub fn evaluation_of(labels: Labels) -> Evaluation {
    let row = |at: usize| Row {
        id: format!("id-{at}"),
        text: text(at),
        group: at as u32,
        fold: Some(at as u32 % 5),
        seed: 8_675,
        cells: Vec::new(),
    };
    let run = Run {
        source: "posts.csv, label HS".into(),
        seed: 8_675,
        split: "5-fold cross-validation".into(),
        inputs: [("posts".into(), "c0ffee".into())].into(),
        version: "9.8.7".into(),
        is_sample: false,
    };
    let systems = vec![system("unam-2019", &labels, 40), system("strong", &labels, 4)];
    Evaluation {
        rows: (0..labels.len()).map(row).collect(),
        labels,
        systems,
        run,
        question: Question::default(),
    }
}

/// 100 rows, every fourth aggressive.
pub fn evaluation() -> Evaluation {
    evaluation_of(Labels::from_bools(&Vec::from_iter((0..100).map(|row| row % 4 == 0))))
}

/// 100 rows. `hate` holds of every fourth, and `group` of every second.
/// `threat` holds of every fifth, and is missing in the first 20.
pub fn three_labels() -> Evaluation {
    let mut labels = Labels::new(&Task::labels(["hate", "group", "threat"]).unwrap());
    for row in 0..100 {
        let holds = [Some(row % 4 == 0), Some(row % 2 == 0), (row >= 20).then_some(row % 5 == 0)];
        labels.push(&holds.map(|holds| holds.map(f32::from)));
    }
    evaluation_of(labels)
}

/// 100 rows: 50 `low`, 25 `middle` and 25 `high` in turn, and none `absent`.
pub fn classes() -> Evaluation {
    let mut labels = Labels::new(&Task::classes(["absent", "low", "middle", "high"]).unwrap());
    (0..100).for_each(|row| labels.push_class(Some([1, 1, 2, 3][row % 4])));
    evaluation_of(labels)
}
