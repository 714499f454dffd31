//! A whole training: the validation split, the epochs and the calibration.

use std::error::Error;

use bronca_calibration::Calibration;
use bronca_compute::Backend;
use bronca_resample::Synthetic;
use bronca_split::Fold;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::checkpoint::identify_run;
use crate::device::Processor;
use crate::example::check_sequences;
use crate::{
    Checkpoint, Device, Epoch, EpochLog, Example, Network, NetworkError, Scorer, Sequences,
    Settings, Trainer,
};

/// The random stream of the first epoch's order, past those of the initial values.
const FIRST_ORDER_STREAM: u64 = 1 << 32;

/// Why an observer ends a training.
pub type Stop = Box<dyn Error + Send + Sync>;

/// Watches a training. An error stops it.
pub trait Observer {
    /// After each step. Both counts span all the epochs, also those before a resumption.
    fn step(&mut self, _done: u64, _total: u64) -> Result<(), Stop> {
        Ok(())
    }

    /// After each epoch. `checkpoint` gives the state to resume from.
    fn epoch(
        &mut self,
        _epoch: &Epoch,
        _checkpoint: &dyn Fn() -> Result<Checkpoint, NetworkError>,
    ) -> Result<(), Stop> {
        Ok(())
    }
}

/// Watches nothing.
impl Observer for () {}

/// Trains a network, and calibrates it on real rows that it did not learn from.
///
/// Synthetic rows with a parent among those are left out.
#[allow(clippy::too_many_arguments)]
pub fn fit(
    settings: &Settings,
    sequences: &Sequences,
    labels: &[bool],
    groups: &[u32],
    synthetic: &[Synthetic],
    device: &Device,
    seed: u64,
    resume: Option<Checkpoint>,
    observer: &mut dyn Observer,
) -> Result<(Network, Calibration, EpochLog), NetworkError> {
    settings.check()?;
    settings.architecture(sequences.dimensions).check()?;
    check_sequences(sequences, sequences.dimensions)?;
    check_rows(sequences, labels, groups, synthetic)?;

    let id = identify_run(settings, sequences, labels, groups, synthetic, seed);
    let texts = &sequences.texts;
    let train = |split: &Fold, resume, observer: &mut dyn Observer| -> Result<_, NetworkError> {
        let real = split.train.iter().map(|&row| Example::real(&texts[row], labels[row]));
        let mixed = Synthetic::within(synthetic, &split.train).into_iter().map(|row| {
            Example::mixed(&texts[row.first], &texts[row.second], row.weight, labels[row.first])
        });
        let run = Run {
            id,
            settings,
            sequences,
            seed,
            examples: real.chain(mixed).collect(),
            held_texts: split.test.iter().map(|&row| texts[row].as_slice()).collect(),
            held_labels: split.test.iter().map(|&row| labels[row]).collect(),
        };
        let (network, log) = match device.processor() {
            Processor::Cpu(cpu) => run.train(cpu, resume, observer)?,
            Processor::Cuda(cuda) => run.train(cuda, resume, observer)?,
        };
        // A scorer may round its products more than training does, so calibrate what it will give.
        let margins = Scorer::of(&network, device)?.margins_of(sequences, &run.held_texts)?;
        Ok((network, log, margins, run.held_labels))
    };

    let folds = match settings.calibration_folds {
        0 | 1 => Vec::new(),
        count => bronca_split::folds(labels, groups, count, seed)?,
    };
    let split = bronca_split::hold_out(labels, groups, settings.validation_share, seed)?;
    let (network, log, mut margins, mut held_labels) = train(&split, resume, observer)?;
    if !folds.is_empty() {
        (margins, held_labels) = (vec![0.0; labels.len()], labels.to_vec());
    }
    for fold in &folds {
        let (_, _, tested, _) = train(fold, None, &mut ())?;
        fold.test.iter().zip(tested).for_each(|(&row, margin)| margins[row] = margin);
    }
    Ok((network, Calibration::fit(&margins, &held_labels, settings.threshold)?, log))
}

fn check_rows(
    sequences: &Sequences,
    labels: &[bool],
    groups: &[u32],
    synthetic: &[Synthetic],
) -> Result<(), NetworkError> {
    let texts = sequences.texts.len();
    if labels.len() != texts || groups.len() != texts {
        return Err(NetworkError::Lengths { texts, labels: labels.len(), groups: groups.len() });
    }
    let is_sound = |row: &Synthetic| {
        let parents_exist = row.first < texts && row.second < texts;
        parents_exist
            && labels[row.first] == labels[row.second]
            && (0.0..=1.0).contains(&row.weight)
    };
    match synthetic.iter().position(|row| !is_sound(row)) {
        Some(row) => Err(NetworkError::Synthetic(row)),
        None => Ok(()),
    }
}

struct Run<'a> {
    id: u64,
    settings: &'a Settings,
    sequences: &'a Sequences,
    seed: u64,
    examples: Vec<Example<'a>>,
    held_texts: Vec<&'a [u32]>,
    held_labels: Vec<bool>,
}

impl Run<'_> {
    fn train<B: Backend + Clone>(
        &self,
        backend: &B,
        resume: Option<Checkpoint>,
        observer: &mut dyn Observer,
    ) -> Result<(Network, EpochLog), NetworkError> {
        let (mut trainer, mut log) = self.start(backend, resume)?;
        while log.epochs.len() < self.settings.epochs {
            let number = log.epochs.len() + 1;
            let loss = self.epoch(&mut trainer, number, observer)?;
            let margins = trainer.margins(&self.held_texts)?;
            let epoch = Epoch::new(number, loss, &margins, &self.held_labels);
            if margins.iter().any(|margin| !margin.is_finite()) {
                return Err(NetworkError::Diverged { step: trainer.steps() });
            }
            log.epochs.push(epoch.clone());
            let checkpoint = || {
                let (network, moments) = (trainer.network()?, trainer.moments()?);
                Ok(Checkpoint { run: self.id, network, moments, log: log.clone() })
            };
            observer.epoch(&epoch, &checkpoint).map_err(NetworkError::Observer)?;
        }
        Ok((trainer.network()?, log))
    }

    fn start<B: Backend + Clone>(
        &self,
        backend: &B,
        resume: Option<Checkpoint>,
    ) -> Result<(Trainer<B>, EpochLog), NetworkError> {
        let architecture = self.settings.architecture(self.sequences.dimensions);
        let start_from =
            |network| Trainer::new(backend, self.settings, network, self.sequences, self.seed);
        let Some(Checkpoint { run, network, moments, log }) = resume else {
            return Ok((
                start_from(&Network::initial(architecture, self.seed)?)?,
                EpochLog::default(),
            ));
        };
        let fits = run == self.id && network.architecture() == architecture;
        if !fits || log.epochs.len() > self.settings.epochs {
            return Err(NetworkError::ForeignCheckpoint);
        }
        let mut trainer = start_from(&network)?;
        trainer.restore(&moments, (log.epochs.len() * self.batches()) as u64)?;
        Ok((trainer, log))
    }

    fn batches(&self) -> usize {
        self.examples.len().div_ceil(self.settings.batch_size)
    }

    /// Returns the mean loss.
    fn epoch<B: Backend + Clone>(
        &self,
        trainer: &mut Trainer<B>,
        number: usize,
        observer: &mut dyn Observer,
    ) -> Result<f64, NetworkError> {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random.set_stream(FIRST_ORDER_STREAM + number as u64);
        let mut examples = self.examples.clone();
        examples.shuffle(&mut random);

        // Batches are as even as can be: a tiny last one would give batch norm wild statistics.
        let (rows, batches) = (examples.len(), self.batches());
        let mut total = 0.0;
        for index in 0..batches {
            let batch = &examples[index * rows / batches..(index + 1) * rows / batches];
            total += trainer.step(batch)? * batch.len() as f64;
            let steps = (batches * self.settings.epochs) as u64;
            observer.step(trainer.steps(), steps).map_err(NetworkError::Observer)?;
        }
        Ok(total / rows as f64)
    }
}
