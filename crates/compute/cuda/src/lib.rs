//! The CUDA back end of the neural core: it launches the kernels in kernels/.
//!
//! The driver and NVRTC are loaded at run time, so the build needs no toolkit and the binary runs
//! without a card. docs/contributing.md says what has and has not been checked.
#![allow(unsafe_code)]

mod batch;
mod card;
mod compiler;
mod driver;
mod error;
mod launch;
mod layers;
mod matrix;
mod memory;
mod parameters;
mod products;

use std::sync::Arc;

use bronca_compute::{
    Adam, Backend, Capacity, ComputeError, Layer, LayerSpec, MatrixSpec, Mode, PackedBatch, Slot,
    Tensor,
};

use batch::Batch;
use card::Card;
pub use compiler::set_python_prefix;
pub use error::CudaError;
use launch::Graph;
use matrix::Matrix;
use parameters::Parameters;

/// The first card that the driver shows.
#[derive(Clone)]
pub struct Cuda {
    card: Arc<Card>,
    /// Whether a recurrence takes the persistent form where that fits.
    may_persist: bool,
}

impl Cuda {
    /// Compiles the kernels for the card, unless they are cached, and loads them.
    pub fn open() -> Result<Self, CudaError> {
        let card = Arc::new(Card::open()?);
        let may_persist = card.cooperative && std::env::var_os("BRONCA_CUDA_PER_STEP").is_none();
        Ok(Self { card, may_persist })
    }

    /// The same card, with every recurrence in the per-step form. `None` if that is so already.
    pub fn only_per_step(&self) -> Option<Self> {
        self.may_persist.then(|| Self { may_persist: false, ..self.clone() })
    }
}

impl Backend for Cuda {
    type Batch = Batch;
    type Matrix = Matrix;
    type Parameters = Parameters;
    type Recording = Option<Graph>;

    fn describe(&self) -> String {
        let Card { name, capability, .. } = &*self.card;
        let half = if self.card.has_bf16() { "bf16" } else { "f16" };
        format!("CUDA, {name} (sm_{capability}), {half} products")
    }

    fn batch(&self, capacity: Capacity) -> Result<Batch, ComputeError> {
        Ok(Batch::new(&self.card, capacity)?)
    }

    fn upload(&self, packed: &PackedBatch, batch: &mut Batch) -> Result<(), ComputeError> {
        Ok(batch.upload(packed)?)
    }

    fn matrix(&self, spec: MatrixSpec) -> Result<Matrix, ComputeError> {
        Ok(Matrix::new(&self.card, spec)?)
    }

    fn write(&self, values: &[f32], matrix: &mut Matrix) -> Result<(), ComputeError> {
        Ok(matrix.write(values)?)
    }

    fn read(&self, matrix: &Matrix, rows: usize) -> Result<Vec<f32>, ComputeError> {
        Ok(matrix.read(rows)?)
    }

    fn parameters(&self, tensors: &[Tensor], mode: Mode) -> Result<Parameters, ComputeError> {
        Ok(Parameters::new(&self.card, tensors, mode)?)
    }

    fn read_tensor(
        &self,
        parameters: &Parameters,
        tensor: usize,
        slot: Slot,
    ) -> Result<Vec<f32>, ComputeError> {
        Ok(parameters.read(tensor, slot)?)
    }

    fn write_tensor(
        &self,
        parameters: &mut Parameters,
        tensor: usize,
        slot: Slot,
        values: &[f32],
    ) -> Result<(), ComputeError> {
        Ok(parameters.write(tensor, slot, values)?)
    }

    fn layer(
        &self,
        spec: &LayerSpec,
        capacity: Capacity,
        mode: Mode,
    ) -> Result<Box<dyn Layer<Self>>, ComputeError> {
        Ok(layers::build(self, spec, capacity, mode)?)
    }

    fn optimise(
        &self,
        adam: &Adam,
        batch: &Batch,
        parameters: &mut Parameters,
    ) -> Result<(), ComputeError> {
        Ok(parameters.optimise(adam, batch)?)
    }

    fn replay(
        &self,
        recording: &mut Option<Graph>,
        work: impl FnOnce() -> Result<(), ComputeError> + Send,
    ) -> Result<(), ComputeError> {
        let graph = match recording {
            Some(graph) => graph,
            None => recording.insert(Graph::record(&self.card, work)?),
        };
        Ok(graph.launch(&self.card)?)
    }
}
