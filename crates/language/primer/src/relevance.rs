//! A lone label is called `aggressive` whatever it means, so its posts have to tell what it means.

use bronca_task::{Labels, Observer};
use foldhash::HashMap;

/// Corpora of aggression have 0.7 or more, and those of an unrelated label about 0.5.
const RELATED_AUC: f64 = 0.62;
/// A small corpus gets the benefit of this many standard errors.
const DOUBT: f64 = 2.0;
/// More rows would not change the answer.
const MOST_ROWS: usize = 2000;

/// Posts as the numbers of their terms, whatever a member takes for terms.
pub struct Numbered<'a> {
    pub terms: &'a dyn Fn(usize) -> &'a [u32],
    pub labels: &'a Labels,
}

/// Whether the built-in posts may teach the corpus's label. They may not if the terms that mark
/// aggression among them clearly say little of that label. The observer is then told why.
pub fn is_relevant(primer: Numbered, corpus: Numbered, observer: &dyn Observer) -> bool {
    if corpus.labels.task().width() > 1 {
        return true;
    }
    let weights = log_odds_of_terms(&primer);
    let (rows, labels) = corpus.labels.of_head(0);
    let step = rows.len().div_ceil(MOST_ROWS).max(1);
    let score = |&row: &usize| {
        let known = (corpus.terms)(row).iter().filter_map(|term| weights.get(term));
        known.sum::<f64>() / ((corpus.terms)(row).len().max(1) as f64).sqrt()
    };
    let scores = Vec::from_iter(rows.iter().step_by(step).map(score));
    let labels = Vec::from_iter(labels.into_iter().step_by(step));
    let Some(auc) = bronca_metrics::auc(&labels, &scores) else { return true };

    let is_relevant = auc + DOUBT * bronca_metrics::chance_auc_error(&labels) >= RELATED_AUC;
    if !is_relevant {
        observer.note("this label does not go with aggression, so the built-in posts are left out");
    }
    is_relevant
}

/// As naive Bayes weighs them, with one more occurrence on either side.
fn log_odds_of_terms(posts: &Numbered) -> HashMap<u32, f64> {
    let (mut counts, mut totals) = (HashMap::<u32, [f64; 2]>::default(), [0.0; 2]);
    let (rows, labels) = posts.labels.of_head(0);
    for (row, side) in rows.into_iter().zip(labels.into_iter().map(usize::from)) {
        for &term in (posts.terms)(row) {
            counts.entry(term).or_default()[side] += 1.0;
            totals[side] += 1.0;
        }
    }
    let all = totals[0] + totals[1];
    let rate = |count: [f64; 2], side: usize| count[side] * all / (2.0 * totals[side]) + 1.0;
    counts.into_iter().map(|(term, count)| (term, (rate(count, 1) / rate(count, 0)).ln())).collect()
}
