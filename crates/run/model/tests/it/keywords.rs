//! A member whose margins follow a formula, and which counts what it is given to read.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use bronca_artifact::{ArtifactError, ModelWriter, Origin, Owner};
use bronca_calibration::{Calibration, Threshold};
use bronca_device::DeviceChoice;
use bronca_member::{Coverage, Fitted, Member, Scorer, Trained};
use bronca_model::Model;
use bronca_task::{Failure, Labels, Margins, Observer, Task, Unobserved};
use bronca_text::{Normalizer, Settings};

/// A head holds of a short text with its word, and other words dilute it. A head with no word
/// holds where no other does.
pub struct Keywords {
    pub words: Vec<&'static str>,
    /// The characters that it reads.
    pub window: usize,
    pub bytes_read: Arc<AtomicUsize>,
    pub normalizer: Normalizer,
}

impl Keywords {
    pub fn new(words: &[&'static str]) -> Self {
        let normalizer = Normalizer::new(Settings::default()).unwrap();
        Self { words: words.to_vec(), window: usize::MAX, bytes_read: Arc::default(), normalizer }
    }

    /// Calibrated on margins of 1 and -1 that are right nine times in ten.
    pub fn model(self, task: &Task) -> Model {
        let (mut labels, classes) = (Labels::new(task), task.width().max(2));
        let mut margins = Margins::from_elem((100 * classes, task.width()), -1.0);
        for row in 0..margins.nrows() {
            let class = row / 100;
            labels.push_class(Some(class));
            let guess = if row % 10 == 0 { (class + 1) % classes } else { class };
            margins.get_mut((row, guess)).into_iter().for_each(|margin| *margin = 1.0);
        }
        let calibration = Calibration::fit(margins, labels.clone(), Threshold::Boundary).unwrap();
        let fitted = Fitted { member: Box::new(self), calibration };
        let trained = Trained::of(fitted, &labels, Origin::default());
        Model::of(trained, DeviceChoice::Cpu, &Unobserved).unwrap()
    }

    fn margin(&self, text: &str, head: usize) -> f32 {
        let read: String = text.chars().take(self.window).collect();
        let own = |word: &str| match read.contains(word) {
            true => (3.0 - 0.2 * read.split_whitespace().count() as f32).max(-0.2),
            false => -2.0,
        };
        let named = self.words.iter().filter(|word| !word.is_empty());
        match self.words[head] {
            "" => -named.map(|word| own(word)).fold(f32::MIN, f32::max),
            word => own(word),
        }
    }
}

impl Member for Keywords {
    fn kind(&self) -> &'static str {
        "keywords"
    }

    fn save(&self, _: &mut ModelWriter, _: Owner) -> Result<(), ArtifactError> {
        Ok(())
    }

    fn into_scorer(
        self: Box<Self>,
        _: DeviceChoice,
        _: &dyn Observer,
    ) -> Result<Box<dyn Scorer>, Failure> {
        Ok(self)
    }
}

impl Scorer for Keywords {
    fn normalizer(&self) -> &Normalizer {
        &self.normalizer
    }

    fn margins(&self, texts: &[&str]) -> Result<Margins, Failure> {
        self.bytes_read.fetch_add(texts.iter().map(|text| text.len()).sum(), Ordering::Relaxed);
        let shape = (texts.len(), self.words.len());
        Ok(Margins::from_shape_fn(shape, |(text, head)| self.margin(texts[text], head)))
    }

    fn coverage(&self, text: &str) -> Coverage {
        if text.chars().count() > self.window { Coverage::Start } else { Coverage::All }
    }
}
