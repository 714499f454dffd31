use bronca_metrics::{Confusion, Confusions};
use bronca_task::{Labels, Scores, Task};

/// What has been scored so far, in constant memory.
pub struct Tally {
    task: Task,
    posts: usize,
    /// For each head, the posts of which it holds.
    flagged: Vec<usize>,
    confusions: Confusions,
}

impl Tally {
    pub fn new(task: &Task) -> Self {
        let (flagged, confusions) = (vec![0; task.width()], Confusions::new(task.width()));
        Self { task: task.clone(), posts: 0, flagged, confusions }
    }

    pub fn add(&mut self, labels: &Labels, scores: &Scores) {
        self.posts += scores.len();
        for (flagged, verdicts) in self.flagged.iter_mut().zip(scores.verdicts.columns()) {
            *flagged += verdicts.iter().filter(|&&holds| holds).count();
        }
        self.confusions.add(labels, |row, head| scores.verdicts[(row, head)]);
    }

    /// A line for each head. Classes have no thresholds.
    pub fn counts(&self, thresholds: &[f64]) -> String {
        let line = |(head, name): (usize, &String)| {
            let threshold = thresholds.get(head).filter(|_| !self.task.is_classes());
            let rule = threshold.map_or(String::new(), |it| format!(", at a threshold of {it:.3}"));
            format!("{} of {} {name}{rule}", self.flagged[head], self.posts)
        };
        Vec::from_iter(self.task.heads().iter().enumerate().map(line)).join("\n")
    }

    /// Those of each head that any post had a label for and, of several, their macro F1.
    pub fn metrics(&self) -> Option<String> {
        let heads = self.task.heads().iter().zip(&self.confusions.0);
        let (names, labelled): (Vec<_>, Vec<Confusion>) =
            heads.filter(|(_, it)| it.rows() > 0).unzip();
        let width = names.iter().map(|name| name.chars().count()).max()?;
        if self.task.width() == 1 {
            return Some(measures(&labelled[0]));
        }
        let line = |(name, confusion)| format!("{name:width$}  {}", measures(confusion));
        let mut lines = Vec::from_iter(names.iter().zip(&labelled).map(line));
        if labelled.len() > 1 {
            lines.push(format!("macro F1 {:.4}", Confusions(labelled).mean_f1()));
        }
        Some(lines.join("\n"))
    }
}

fn measures(confusion: &Confusion) -> String {
    let (precision, recall, f1) = (confusion.precision(), confusion.recall(), confusion.f1());
    let labelled = confusion.rows();
    format!("precision {precision:.4}  recall {recall:.4}  F1 {f1:.4}  ({labelled} labelled posts)")
}
