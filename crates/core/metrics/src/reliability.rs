/// The rows whose probabilities fall in one range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bin {
    pub rows: usize,
    pub mean_probability: f64,
    pub positive_share: f64,
}

/// The calibration curve over `bins` equal ranges of probability, without the empty ones.
pub fn reliability(labels: &[bool], probabilities: &[f64], bins: usize) -> Vec<Bin> {
    assert_eq!(labels.len(), probabilities.len(), "one probability for each label");
    let mut sums = vec![(0, 0.0, 0); bins];
    for (&label, &probability) in labels.iter().zip(probabilities) {
        let bin = ((probability * bins as f64).ceil() as usize).clamp(1, bins) - 1;
        let (rows, probabilities, positive) = &mut sums[bin];
        *rows += 1;
        *probabilities += probability;
        *positive += usize::from(label);
    }
    let mean = |(rows, probabilities, positive): (usize, f64, usize)| Bin {
        rows,
        mean_probability: probabilities / rows as f64,
        positive_share: positive as f64 / rows as f64,
    };
    sums.into_iter().filter(|&(rows, ..)| rows > 0).map(mean).collect()
}

/// The expected calibration error: how far the share of positive rows lies from the probability
/// given to them, averaged over ten equal ranges by their rows.
pub fn calibration_error(labels: &[bool], probabilities: &[f64]) -> f64 {
    let gap = |bin: Bin| bin.rows as f64 * (bin.mean_probability - bin.positive_share).abs();
    reliability(labels, probabilities, 10).into_iter().map(gap).sum::<f64>()
        / labels.len().max(1) as f64
}
