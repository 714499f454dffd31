use bronca_compute::{Adam, Backend, Mode, Role, Slot, StepScalars};
use bronca_task::Margins;

use crate::blueprint::DropoutRates;
use crate::example::check_sequences;
use crate::pass::Pass;
use crate::snapshot::Moments;
use crate::{Architecture, Example, Network, NetworkError, Sequences, Settings};

// Keras's defaults, which the paper leaves alone.
const BETA1: f64 = 0.9;
const BETA2: f64 = 0.999;
const BATCH_NORM_MOMENTUM: f64 = 0.99;

/// A network being trained on one back end, a step at a time.
pub struct Trainer<B: Backend> {
    backend: B,
    architecture: Architecture,
    roles: Vec<Role>,
    parameters: B::Parameters,
    training: Pass<B>,
    scoring: Pass<B>,
    adam: Adam,
    learning_rate: f64,
    seed: u64,
    steps: u64,
}

impl<B: Backend + Clone> Trainer<B> {
    /// Starts from `network`. Later calls name words by their index in `sequences`.
    pub fn new(
        backend: &B,
        settings: &Settings,
        network: &Network,
        sequences: &Sequences,
        seed: u64,
    ) -> Result<Self, NetworkError> {
        settings.check()?;
        let architecture = network.architecture();
        check_sequences(sequences, architecture.dimensions)?;
        let rates = DropoutRates {
            spatial: settings.spatial_dropout as f32,
            hidden: settings.dropout as f32,
        };
        let mut training = Pass::for_training(backend, &architecture, rates, settings.batch_size)?;
        let mut scoring = Pass::for_scoring(backend, &architecture)?;
        training.load(sequences)?;
        scoring.load(sequences)?;
        Ok(Self {
            backend: backend.clone(),
            architecture,
            roles: network.tensors().iter().map(|tensor| tensor.role).collect(),
            parameters: backend.parameters(network.tensors(), Mode::Training)?,
            training,
            scoring,
            adam: Adam {
                beta1: BETA1 as f32,
                beta2: BETA2 as f32,
                epsilon: settings.epsilon as f32,
                clip_norm: settings.clip_norm as f32,
            },
            learning_rate: settings.learning_rate,
            seed,
            steps: 0,
        })
    }

    /// Learns from one to `batch_size` examples, and returns their mean loss before it did.
    pub fn step(&mut self, examples: &[Example]) -> Result<f64, NetworkError> {
        self.steps += 1;
        let step = self.schedule();
        let losses = self.training.train(&mut self.parameters, &self.adam, examples, step)?;
        let loss = losses.iter().copied().map(f64::from).sum::<f64>() / losses.len() as f64;
        if loss.is_finite() { Ok(loss) } else { Err(NetworkError::Diverged { step: self.steps }) }
    }

    /// Scores texts with the weights as they are now.
    pub fn margins(&mut self, texts: &[&[u32]]) -> Result<Margins, NetworkError> {
        Ok(self.scoring.margins(&self.parameters, texts)?)
    }

    pub fn network(&self) -> Result<Network, NetworkError> {
        let values = self.read(Slot::Value)?;
        // Batch norm's statistics can overflow while the loss is still finite.
        if !values.iter().flatten().all(|value| value.is_finite()) {
            return Err(NetworkError::Diverged { step: self.steps });
        }
        Network::with_values(self.architecture, values)
    }

    /// One slot of every tensor. A running statistic has only its value, and is otherwise empty.
    pub fn read(&self, slot: Slot) -> Result<Vec<Vec<f32>>, NetworkError> {
        let read = |(tensor, &role)| match (role, slot) {
            (Role::Statistic, slot) if slot != Slot::Value => Ok(Vec::new()),
            _ => Ok(self.backend.read_tensor(&self.parameters, tensor, slot)?),
        };
        self.roles.iter().enumerate().map(read).collect()
    }

    pub(crate) fn steps(&self) -> u64 {
        self.steps
    }

    pub(crate) fn moments(&self) -> Result<Moments, NetworkError> {
        let (first, second) = (self.read(Slot::FirstMoment)?, self.read(Slot::SecondMoment)?);
        Ok(Moments { first, second })
    }

    /// Puts the optimiser where it was after so many steps.
    pub(crate) fn restore(&mut self, moments: &Moments, steps: u64) -> Result<(), NetworkError> {
        self.steps = steps;
        let slots = [(Slot::FirstMoment, &moments.first), (Slot::SecondMoment, &moments.second)];
        for (slot, tensors) in slots {
            for (tensor, values) in
                tensors.iter().enumerate().filter(|(_, values)| !values.is_empty())
            {
                self.backend.write_tensor(&mut self.parameters, tensor, slot, values)?;
            }
        }
        Ok(())
    }

    fn schedule(&self) -> StepScalars {
        let filled = |decay: f64| 1.0 - decay.powf(self.steps as f64);
        // The multiplication sets the step counters of neighbouring seeds far apart.
        let origin = self.seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        StepScalars {
            noise: (origin + self.steps) as u32,
            step_size: (self.learning_rate / filled(BETA1)) as f32,
            variance_correction: filled(BETA2).sqrt().recip() as f32,
            statistics_rate: ((1.0 - BATCH_NORM_MOMENTUM) / filled(BATCH_NORM_MOMENTUM)) as f32,
        }
    }
}
