//! An SVM that joins a finished model, for some of its heads.

use bronca_features::Posts;
use bronca_member::{Member, Training};
use bronca_primer::ExtraPosts;
use bronca_task::{Failure, LabelledPosts, Labels, Margins, Task};
use bronca_text::Normalizer;

use crate::{Plane, Sections, Svm};

pub struct Addition {
    /// It has all heads of the task, and a margin of 0 for those that it did not learn.
    pub member: Box<dyn Member>,
    /// Out of fold, with a column for each head that it learned.
    pub margins: Margins,
    /// For each of those, what it learned from on the rarer side, counted in posts of the corpus.
    pub experience: Vec<f64>,
}

impl Sections {
    /// A few posts hold too few terms, so here the built-in posts bring their own.
    pub fn fit_addition(
        mut self,
        training: Training,
        heads: &[usize],
    ) -> Result<Addition, Failure> {
        let Training { posts: LabelledPosts { texts, labels, groups }, seed, observer, .. } =
            training;
        let task = labels.task();
        self.train.check()?;
        let all_built_in = self.train.built_in_posts(task);
        (self.train.primer, self.train.counterexamples) = (0.0, 0.0);
        let labels = narrowed(labels, heads)?;
        let built_in = narrowed_posts(all_built_in, heads, texts)?;

        let normalizer = Normalizer::new(self.normalize.clone())?;
        let rows = (Posts::default().and_texts(&normalizer, texts), &labels, groups);
        let (mut classifier, calibration) =
            self.fit(&normalizer, rows, &built_in, seed, observer)?;

        let silent = Plane { weights: vec![0.0; classifier.featurizer.width()], bias: 0.0 };
        let mut planes = vec![silent; task.width()];
        for (&head, plane) in heads.iter().zip(classifier.svm.planes) {
            planes[head] = plane;
        }
        classifier.svm = Svm { task: task.clone(), planes };
        Ok(Addition {
            margins: calibration.margins().clone(),
            experience: experience(&labels, &built_in),
            member: classifier.into_fitted(normalizer, calibration).member,
        })
    }
}

/// Only these heads, each as a label: classes are learned one against the rest in any case.
fn narrowed(labels: &Labels, heads: &[usize]) -> Result<Labels, Failure> {
    let task = labels.task();
    let prefix = if task.is_classes() { "class " } else { "" };
    let names = heads.iter().map(|&head| format!("{prefix}{}", task.heads()[head]));
    let mut narrowed = Labels::new(&Task::labels(names)?);
    for row in 0..labels.len() {
        narrowed.push(&Vec::from_iter(heads.iter().map(|&head| labels.row(row)[head])));
    }
    Ok(narrowed)
}

/// Those with a label for one of the heads. A duplicate of `texts` would tell a fold its label.
fn narrowed_posts(all: ExtraPosts, heads: &[usize], texts: &[&str]) -> Result<ExtraPosts, Failure> {
    let labels = narrowed(&all.labels, heads)?;
    let rows = all.texts.iter().map(String::as_str).enumerate();
    let rows = Vec::from_iter(rows.filter(|&(row, _)| labels.is_labelled(row)));
    let kept = bronca_split::unlike(rows, |(_, text)| text, texts).into_iter();
    let (rows, texts): (Vec<_>, _) = kept.map(|(row, text)| (row, text.to_owned())).unzip();
    let weights = rows.iter().map(|&row| all.weights[row]).collect();
    Ok(ExtraPosts { texts, labels: labels.select(&rows), weights })
}

fn experience(labels: &Labels, built_in: &ExtraPosts) -> Vec<f64> {
    let of_head = |(head, counts): (usize, [u32; 2])| {
        let mut sides = counts.map(f64::from);
        let (rows, holds) = built_in.labels.of_head(head);
        for (row, holds) in rows.into_iter().zip(holds) {
            sides[usize::from(holds)] += built_in.weights[row];
        }
        sides[0].min(sides[1])
    };
    labels.counts(0..labels.len()).into_iter().enumerate().map(of_head).collect()
}
