//! A term's value is `local(count) * global(posts that hold it) * scale(the whole row)`.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Weighting {
    /// microTC's: the count, scaled so that the row sums to 1.
    Tf,
    /// microTC's: the count times `log2(N / df)`, scaled to unit length.
    TfIdf,
    /// microTC's: 1 less the entropy of the classes among the term's posts, unscaled.
    Entropy,
    /// scikit-learn's: `1 + ln(count)` times `1 + ln((1 + N) / (1 + df))`, scaled to unit length.
    SublinearTfIdf,
    /// Ours: scikit-learn's value times the root of the term's log-odds ratio between the classes,
    /// divided by the root of the row's length.
    Contrast,
}

/// microTC adds this many posts of each class to every term before it takes the entropy.
const ENTROPY_SMOOTHING: f64 = 3.0;

/// Brings a tweet's rows near unit length, so that `train-svm.c` means what it does elsewhere.
const CONTRAST_SCALE: f32 = 0.2;

/// The local factor of a weighting, looked up for the small counts that nearly all terms have.
#[derive(Clone, Copy)]
pub(crate) struct Local {
    weighting: Weighting,
    small: &'static [f32; 32],
}

impl Local {
    #[inline]
    pub fn of(self, count: u32) -> f32 {
        match self.small.get(count as usize) {
            Some(&factor) => factor,
            None => self.weighting.local_factor(count),
        }
    }
}

impl Weighting {
    pub(crate) fn local(self) -> Local {
        static SMALL: LazyLock<[[f32; 32]; 5]> = LazyLock::new(|| {
            use Weighting::{Contrast, Entropy, SublinearTfIdf, Tf, TfIdf};
            let table =
                |one: Weighting| std::array::from_fn(|count| one.local_factor(count as u32));
            [Tf, TfIdf, Entropy, SublinearTfIdf, Contrast].map(table)
        });
        Local { weighting: self, small: &SMALL[self as usize] }
    }

    #[cold]
    fn local_factor(self, count: u32) -> f32 {
        match self {
            _ if count == 0 => 0.0,
            Self::Tf | Self::TfIdf => count as f32,
            Self::Entropy => 1.0,
            Self::SublinearTfIdf | Self::Contrast => 1.0 + (count as f32).ln(),
        }
    }

    /// The weight of a term found in so many of the training posts on each side of a head, of
    /// which there are `classes`.
    pub(crate) fn global(self, [others, members]: [u32; 2], classes: [u32; 2]) -> f32 {
        let (holders, posts) = (f64::from(others + members), f64::from(classes[0] + classes[1]));
        let smooth_idf = || 1.0 + ((1.0 + posts) / (1.0 + holders)).ln();
        let weight = match self {
            Self::Tf => 1.0,
            Self::TfIdf => (posts / holders).log2(),
            Self::SublinearTfIdf => smooth_idf(),
            Self::Contrast => {
                // One more post holds the term, and the classes share it as they share the corpus.
                let share = |class: usize| (f64::from(classes[class]) + 1.0) / (posts + 2.0);
                let rate = |held: u32, class: usize| f64::from(held) / share(class) + 1.0;
                smooth_idf() * (rate(members, 1) / rate(others, 0)).ln().abs().sqrt()
            }
            Self::Entropy => {
                let smoothed = holders + 2.0 * ENTROPY_SMOOTHING;
                let share = |class: u32| (f64::from(class) + ENTROPY_SMOOTHING) / smoothed;
                1.0 + [others, members].map(|n| share(n) * share(n).log2()).iter().sum::<f64>()
            }
        };
        weight as f32
    }

    /// What a value adds to the mass of its row.
    #[inline]
    pub(crate) fn mass(self, value: f32) -> f32 {
        if self == Self::Tf { value } else { value * value }
    }

    /// Scales values that share a scale, and returns it. Values not given bring `other_mass`.
    #[inline]
    pub(crate) fn scale_group(self, values: &mut [f32], other_mass: f32) -> f32 {
        // Several sums, so that no addition waits for the one before it.
        let (mut masses, (chunks, rest)) = ([0.0; 8], values.as_chunks::<8>());
        for chunk in chunks {
            masses = std::array::from_fn(|lane| masses[lane] + self.mass(chunk[lane]));
        }
        let rest = rest.iter().map(|&value| self.mass(value));
        let scale = self.scale(other_mass + masses.into_iter().chain(rest).sum::<f32>());
        values.iter_mut().for_each(|value| *value *= scale);
        scale
    }

    /// The factor for all values of a row of this mass.
    pub(crate) fn scale(self, mass: f32) -> f32 {
        match self {
            Self::Entropy => 1.0,
            _ if mass <= 0.0 => 0.0,
            Self::Tf => mass.recip(),
            Self::TfIdf | Self::SublinearTfIdf => mass.sqrt().recip(),
            // Unit length would let the rest of a long post drown its one insult.
            Self::Contrast => CONTRAST_SCALE / mass.sqrt().sqrt(),
        }
    }
}
