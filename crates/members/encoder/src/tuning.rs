//! One tuning: epochs of shuffled batches, under one rise and fall of the rates.

use std::ops::Range;

use bronca_compute::Cpu;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{Encoder, EncoderError, Observer, Pretrained, Settings};

/// All the tunings of a training.
pub struct Course<'a> {
    pub settings: &'a Settings,
    pub pretrained: &'a Pretrained,
    pub cpu: Cpu,
    pub tokens: Vec<Vec<u32>>,
    pub labels: &'a [bool],
    pub lessons: Vec<Lesson<'a>>,
    pub seed: u64,
}

/// What one tuning learns.
pub struct Lesson<'a> {
    pub rows: Vec<usize>,
    pub epochs: usize,
    /// Each epoch draws the share `counterexamples` of these rows.
    pub extra: &'a [usize],
}

impl Course<'_> {
    fn extra_an_epoch(&self, lesson: &Lesson) -> usize {
        (self.settings.counterexamples * lesson.extra.len() as f64) as usize
    }

    fn batches(&self, lesson: &Lesson) -> usize {
        (lesson.rows.len() + self.extra_an_epoch(lesson)).div_ceil(self.settings.batch_size)
    }

    pub fn steps(&self, lessons: Range<usize>) -> u64 {
        let steps = |lesson: &Lesson| (self.batches(lesson) * lesson.epochs) as u64;
        self.lessons[lessons].iter().map(steps).sum()
    }

    /// Starts from `start`, or else from the pretrained weights. Also returns each epoch's mean loss.
    pub fn tune(
        &self,
        number: usize,
        start: Option<&Encoder>,
        observer: &mut dyn Observer,
    ) -> Result<(Encoder, Vec<f64>), EncoderError> {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random.set_stream(1 + number as u64);
        let (lesson, mut rows) = (&self.lessons[number], Vec::new());
        let (batches, extra) = (self.batches(lesson), self.extra_an_epoch(lesson));
        let (count, steps) = (lesson.rows.len() + extra, lesson.epochs * batches);
        let (mut done, total) = (self.steps(0..number), self.steps(0..self.lessons.len()));
        let mut trainer = match start {
            Some(encoder) => encoder.trainer(self.settings, self.cpu),
            None => self.pretrained.trainer(self.settings, self.cpu),
        };
        let mut losses = vec![0.0; lesson.epochs];
        for step in 0..steps {
            let (epoch, index) = (step / batches, step % batches);
            if index == 0 {
                let extra = lesson.extra.choose_multiple(&mut random, extra);
                rows = lesson.rows.iter().chain(extra).copied().collect();
                rows.shuffle(&mut random);
            }
            let batch = &rows[index * count / batches..(index + 1) * count / batches];
            let (texts, labels): (Vec<_>, Vec<_>) =
                batch.iter().map(|&row| (self.tokens[row].as_slice(), self.labels[row])).unzip();
            let loss = trainer.differentiate(&texts, &labels, random.next_u32());
            done += 1;
            if !loss.is_finite() {
                return Err(EncoderError::Diverged { step: done });
            }
            trainer.optimise(self.settings.schedule(step, steps));
            losses[epoch] += loss * batch.len() as f64 / count as f64;
            observer.step(done, total).map_err(EncoderError::Observer)?;
        }
        Ok((self.pretrained.tuned(self.settings, trainer), losses))
    }
}
