//! One network's epochs on one split, told to the observer and resumable after each.

use std::time::Instant;

use bronca_compute::Backend;
use bronca_resample::Synthetic;
use bronca_split::Fold;
use bronca_task::{Labels, Margins, Observer};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::device::Processor;
use crate::snapshot::{Midway, Snapshot};
use crate::{
    Device, EncodedPosts, Epoch, EpochLog, Example, Network, NetworkError, NetworkScorer, Settings,
    Trainer,
};

/// The random stream of the first epoch's order, past those of the initial values.
const FIRST_ORDER_STREAM: u64 = 1 << 32;

/// What all the networks of one fit share.
#[derive(Clone, Copy)]
pub struct Curriculum<'a> {
    pub settings: &'a Settings,
    pub posts: EncodedPosts<'a>,
    pub device: &'a Device,
    pub seed: u64,
    pub observer: &'a dyn Observer,
    pub run: u64,
}

impl Curriculum<'_> {
    /// Trains on one side of a split, and also returns the margins of the other. Synthetic rows
    /// with a parent among those are left out.
    pub fn teach(
        self,
        split: &Fold,
        fold_name: Option<&str>,
        finished_folds: &[Vec<f32>],
        midway: Option<Midway>,
    ) -> Result<(Network, EpochLog, Margins), NetworkError> {
        let EncodedPosts { sequences, labels, synthetic, .. } = self.posts;
        let texts = &sequences.texts;
        let synthetic = Synthetic::within(synthetic, &split.train);
        let mixed_labels = Synthetic::labels(&synthetic, labels)?;
        let real = split.train.iter().map(|&row| Example::real(&texts[row], labels.row(row)));
        let mixed = synthetic.iter().enumerate().map(|(at, row)| {
            Example::mixed(&texts[row.first], &texts[row.second], row.weight, mixed_labels.row(at))
        });
        let epochs = Epochs {
            curriculum: self,
            fold_name,
            finished_folds,
            examples: real.chain(mixed).collect(),
            held_texts: split.test.iter().map(|&row| texts[row].as_slice()).collect(),
            held_labels: labels.select(&split.test),
        };
        let (network, log) = match self.device.processor() {
            Processor::Cpu(cpu) => epochs.run(cpu, midway)?,
            Processor::Cuda(cuda) => epochs.run(cuda, midway)?,
        };
        // A scorer may round its products more than training does, so calibrate what it will give.
        let scorer = NetworkScorer::new(&network, self.device)?;
        Ok((network, log, scorer.margins_of(sequences, &epochs.held_texts)?))
    }
}

struct Epochs<'a> {
    curriculum: Curriculum<'a>,
    fold_name: Option<&'a str>,
    finished_folds: &'a [Vec<f32>],
    examples: Vec<Example<'a>>,
    held_texts: Vec<&'a [u32]>,
    held_labels: Labels,
}

impl Epochs<'_> {
    fn run<B: Backend + Clone>(
        &self,
        backend: &B,
        midway: Option<Midway>,
    ) -> Result<(Network, EpochLog), NetworkError> {
        let Curriculum { settings, observer, run, .. } = self.curriculum;
        let (mut trainer, mut log) = self.start(backend, midway)?;
        while log.epochs.len() < settings.epochs {
            let (number, began) = (log.epochs.len() + 1, Instant::now());
            let loss = self.epoch(&mut trainer, number)?;
            let margins = trainer.margins(&self.held_texts)?;
            if margins.iter().any(|margin| !margin.is_finite()) {
                return Err(NetworkError::Diverged { step: trainer.steps() });
            }
            let epoch = Epoch::new(number, loss, &margins, &self.held_labels);
            let fold = self.fold_name.map_or(String::new(), |name| format!("{name}, "));
            let line = format!("{fold}{epoch}, {:.1} s", began.elapsed().as_secs_f64());
            log.epochs.push(epoch);

            let snapshot = || {
                let (network, moments) = (trainer.network()?, trainer.moments()?);
                let midway = Midway { network, moments, log: log.clone() };
                Ok(Snapshot { run, folds: self.finished_folds.to_vec(), midway })
            };
            observer.checkpoint(snapshot).map_err(NetworkError::Stopped)?;
            observer.note(&line);
        }
        Ok((trainer.network()?, log))
    }

    fn start<B: Backend + Clone>(
        &self,
        backend: &B,
        midway: Option<Midway>,
    ) -> Result<(Trainer<B>, EpochLog), NetworkError> {
        let Curriculum { settings, posts, seed, .. } = self.curriculum;
        let architecture = settings.architecture(posts.sequences.dimensions, posts.labels.task());
        let start_from = |network| Trainer::new(backend, settings, &network, posts.sequences, seed);
        match midway.filter(|midway| midway.network.architecture() == architecture) {
            None => Ok((start_from(Network::initial(architecture, seed)?)?, EpochLog::default())),
            Some(Midway { network, moments, log }) => {
                let mut trainer = start_from(network)?;
                trainer.restore(&moments, (log.epochs.len() * self.batches()) as u64)?;
                Ok((trainer, log))
            }
        }
    }

    fn batches(&self) -> usize {
        self.examples.len().div_ceil(self.curriculum.settings.batch_size)
    }

    /// Returns the mean loss.
    fn epoch<B: Backend + Clone>(
        &self,
        trainer: &mut Trainer<B>,
        number: usize,
    ) -> Result<f64, NetworkError> {
        let Curriculum { settings, seed, observer, .. } = self.curriculum;
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(FIRST_ORDER_STREAM + number as u64);
        let mut examples = self.examples.clone();
        examples.shuffle(&mut random);

        // Batches are as even as can be: a tiny last one would give batch norm wild statistics.
        let (rows, batches) = (examples.len(), self.batches());
        let (work, steps) = (self.fold_name.unwrap_or("training"), batches * settings.epochs);
        let mut total = 0.0;
        for index in 0..batches {
            let batch = &examples[index * rows / batches..(index + 1) * rows / batches];
            total += trainer.step(batch)? * batch.len() as f64;
            let heard = observer.progress(work, trainer.steps(), Some(steps as u64));
            heard.map_err(NetworkError::Stopped)?;
        }
        Ok(total / rows as f64)
    }
}
