use crate::Confusion;

/// The area under the ROC curve, with ties counting half. `None` unless both classes occur.
pub fn auc(labels: &[bool], scores: &[f64]) -> Option<f64> {
    Ranking::new(labels, scores).auc(|_| 1)
}

/// The standard error of the AUC of scores that say nothing of these labels (Mann and Whitney).
pub fn chance_auc_error(labels: &[bool]) -> f64 {
    let (rows, positives) = (labels.len() as f64, labels.iter().filter(|&&it| it).count() as f64);
    ((rows + 1.0) / (12.0 * positives * (rows - positives))).sqrt()
}

/// What follows from calling every score at or above `threshold` positive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cut {
    pub threshold: f64,
    pub confusion: Confusion,
}

/// A cut at each distinct score, highest first: the points of the precision-recall curve.
pub fn cuts(labels: &[bool], scores: &[f64]) -> Vec<Cut> {
    let mut confusion = Confusion::of(labels, &vec![false; labels.len()]);
    let cut = |tie: &[Ranked]| {
        for ranked in tie {
            *confusion.cell(ranked.label, false) -= 1;
            confusion.add(ranked.label, true);
        }
        Cut { threshold: tie[0].score, confusion }
    };
    Ranking::new(labels, scores).ties().map(cut).collect()
}

struct Ranked {
    row: usize,
    label: bool,
    score: f64,
}

/// Rows by descending score, sorted once for all resamples.
pub(crate) struct Ranking(Vec<Ranked>);

impl Ranking {
    pub fn new(labels: &[bool], scores: &[f64]) -> Self {
        assert_eq!(labels.len(), scores.len(), "one score for each label");
        let ranked = |row| Ranked { row, label: labels[row], score: scores[row] };
        let mut rows: Vec<_> = (0..labels.len()).map(ranked).collect();
        rows.sort_unstable_by(|a, b| b.score.total_cmp(&a.score));
        Self(rows)
    }

    fn ties(&self) -> impl Iterator<Item = &[Ranked]> {
        self.0.chunk_by(|a, b| a.score == b.score)
    }

    /// Counts each row `copies(row)` times.
    pub fn auc(&self, copies: impl Fn(usize) -> u64) -> Option<f64> {
        let (mut positives, mut negatives, mut half_wins) = (0, 0, 0);
        for tie in self.ties() {
            let mut tied = [0; 2];
            for ranked in tie {
                tied[usize::from(ranked.label)] += copies(ranked.row);
            }
            half_wins += tied[0] * (2 * positives + tied[1]);
            negatives += tied[0];
            positives += tied[1];
        }
        let pairs = positives * negatives;
        (pairs > 0).then(|| half_wins as f64 / (2 * pairs) as f64)
    }
}
