//! Shares with 95% intervals: of a plain count, and of a file of which a sample was labelled.

use serde::Serialize;

/// The normal quantile that leaves 2.5% on each side.
const Z: f64 = 1.959_963_984_540_054;
/// For a count of 1, 2 and 3, the Poisson mean that reaches it 5% of the time. Wilson's bound is
/// too high for these (Brown, Cai and DasGupta, 2001).
const POISSON_BOUNDS: [f64; 3] = [0.0513, 0.3554, 0.8177];
/// The model's gain is judged on the same labels that it corrects, so only this power of it is
/// claimed.
const CLAIMED_GAIN: f64 = 0.85;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub share: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// Wilson's interval. There must be a post.
    pub fn of_count(count: usize, posts: usize) -> Self {
        Self::wilson(count as f64 / posts as f64, 1.0 / posts as f64)
    }

    /// The share of a file's posts of which a label holds, from every post's probability and from
    /// a random sample of probabilities with their true labels, which must not be empty.
    ///
    /// This is prediction-powered inference with a tuned weight (Angelopoulos et al., 2023): the
    /// sample's share, moved by how far the sample's probabilities fall short of the file's.
    pub fn corrected(all: &[f32], sample: &[(f32, bool)]) -> Self {
        let (posts, checked) = (all.len() as f64, sample.len() as f64);
        let file = Moments::of(all.iter().map(|&probability| probability.into()));
        let model = Moments::of(sample.iter().map(|&(probability, _)| probability.into()));
        let truth = Moments::of(sample.iter().map(|&(_, label)| label.into()));
        let positives = Vec::from_iter(sample.iter().filter(|(_, label)| *label));
        let products: f64 = positives.iter().map(|(probability, _)| f64::from(*probability)).sum();
        let covariance = products / checked - model.mean * truth.mean;

        // A sample that missed a rare label's high scores has too little spread to divide by.
        let spread = model.variance.max(file.variance);
        let weight = if spread > 0.0 { covariance.max(0.0) / spread } else { 0.0 };
        let share = truth.mean + weight * (file.mean - model.mean);
        let residual = truth.variance - 2.0 * weight * covariance + weight.powi(2) * model.variance;

        // A good model's mistakes are rare enough for a sample to hold none, so a few are added.
        let padded = |variance: f64| checked * variance + Z * Z;
        let left_by_model = (padded(residual) / padded(truth.variance)).powf(CLAIMED_GAIN);
        let left_unchecked = (1.0 - checked / posts).max(0.0);
        let mut estimate =
            Self::wilson(share.clamp(0.0, 1.0), left_by_model * left_unchecked / checked);

        let (yes, no) = (positives.len(), sample.len() - positives.len());
        let poisson = |count: usize| Some(POISSON_BOUNDS.get(count.checked_sub(1)?)? / checked);
        estimate.low = estimate.low.min(poisson(yes).unwrap_or(1.0));
        estimate.high = estimate.high.max(1.0 - poisson(no).unwrap_or(1.0));
        // The checked posts themselves are certain.
        let known = posts.max(checked);
        estimate.within(yes as f64 / known, (known - no as f64) / known)
    }

    /// For an estimate whose variance is `scale` times that of one post's label.
    fn wilson(share: f64, scale: f64) -> Self {
        let pull = Z * Z * scale;
        let centre = (share + pull / 2.0) / (1.0 + pull);
        let reach = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt() / (1.0 + pull);
        let (low, high) = ((centre - reach).min(share), (centre + reach).max(share));
        Self { share, low, high }.within(0.0, 1.0)
    }

    fn within(self, least: f64, most: f64) -> Self {
        let [share, low, high] = [self.share, self.low, self.high].map(|it| it.clamp(least, most));
        Self { share, low, high }
    }
}

struct Moments {
    mean: f64,
    variance: f64,
}

impl Moments {
    fn of(values: impl ExactSizeIterator<Item = f64> + Clone) -> Self {
        let count = values.len() as f64;
        let mean = values.clone().sum::<f64>() / count;
        Self { mean, variance: values.map(|value| (value - mean).powi(2)).sum::<f64>() / count }
    }
}
