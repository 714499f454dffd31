use std::sync::{Mutex, MutexGuard, PoisonError};

use bronca_compute::{Backend, ComputeError, Mode};
use bronca_task::Margins;

use crate::device::Processor;
use crate::example::check_sequences;
use crate::pass::Pass;
use crate::{Architecture, Device, Network, NetworkError, Sequences};

/// A trained network, packed for one device. Threads may share it.
pub struct NetworkScorer {
    dimensions: usize,
    loaded: Box<dyn OnBackend>,
    /// A card has one stream, so its callers take turns.
    turn: Option<Mutex<()>>,
}

impl NetworkScorer {
    pub fn new(network: &Network, device: &Device) -> Result<Self, NetworkError> {
        match device.processor() {
            Processor::Cpu(cpu) => Self::on(cpu, network),
            Processor::Cuda(cuda) => {
                Ok(Self { turn: Some(Mutex::default()), ..Self::on(cuda, network)? })
            }
        }
    }

    /// A scorer on a back end of your choice.
    pub fn on<B: Backend + Clone>(backend: &B, network: &Network) -> Result<Self, NetworkError> {
        let loaded = Loaded {
            backend: backend.clone(),
            architecture: network.architecture(),
            parameters: backend.parameters(network.tensors(), Mode::Scoring)?,
            idle: Mutex::default(),
        };
        Ok(Self {
            dimensions: network.architecture().dimensions,
            loaded: Box::new(loaded),
            turn: None,
        })
    }

    /// No bit of a text's margins depends on the other texts or on the thread count.
    pub fn margins(&self, sequences: &Sequences) -> Result<Margins, NetworkError> {
        check_sequences(sequences, self.dimensions)?;
        let texts: Vec<_> = sequences.texts.iter().map(Vec::as_slice).collect();
        self.margins_of(sequences, &texts)
    }

    pub(crate) fn margins_of(
        &self,
        sequences: &Sequences,
        texts: &[&[u32]],
    ) -> Result<Margins, NetworkError> {
        let _turn = self.turn.as_ref().map(lock);
        let margins = self.loaded.margins(sequences, texts)?;
        match margins.iter().position(|margin| !margin.is_finite()) {
            Some(cell) => Err(NetworkError::Score(cell / margins.ncols())),
            None => Ok(margins),
        }
    }
}

trait OnBackend: Send + Sync {
    fn margins(&self, sequences: &Sequences, texts: &[&[u32]]) -> Result<Margins, ComputeError>;
}

struct Loaded<B: Backend> {
    backend: B,
    architecture: Architecture,
    parameters: B::Parameters,
    /// A call takes a workspace out rather than locking one: a rayon thread that waits inside one
    /// call may start another, and would then wait for itself.
    idle: Mutex<Vec<Pass<B>>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<B: Backend + Clone> OnBackend for Loaded<B> {
    fn margins(&self, sequences: &Sequences, texts: &[&[u32]]) -> Result<Margins, ComputeError> {
        let idle = lock(&self.idle).pop();
        let mut pass = match idle {
            Some(pass) => pass,
            None => Pass::for_scoring(&self.backend, &self.architecture)?,
        };
        pass.load(sequences)?;
        let margins = pass.margins(&self.parameters, texts)?;
        lock(&self.idle).push(pass);
        Ok(margins)
    }
}
