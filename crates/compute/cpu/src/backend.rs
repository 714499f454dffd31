//! What a back end implements.

use crate::{Adam, Capacity, ComputeError, LayerSpec, MatrixSpec, Mode, PackedBatch, Slot, Tensor};

/// A device that runs whole layers.
///
/// Everything is allocated up front for a [`Capacity`]. After that a step is one [`upload`], then
/// one [`replay`] of the layers and the optimiser, then one [`read`]. Whatever changes from step
/// to step travels in the batch, so the replayed part can be a recorded graph.
///
/// The same calls give the same bytes. In [`Mode::Scoring`] a text's rows do not depend, in any
/// bit, on the other texts, on its place among them or on the capacity.
///
/// Shapes that do not fit each other are a bug in the caller, and may panic.
///
/// [`upload`]: Backend::upload
/// [`replay`]: Backend::replay
/// [`read`]: Backend::read
pub trait Backend: Sized + Send + Sync + 'static {
    /// The device's copy of a [`PackedBatch`].
    type Batch: Send + Sync;
    /// Values, and their gradient if the [`MatrixSpec`] asks for one, in any layout or precision.
    type Matrix: Send + Sync;
    /// A network's tensors in f32, with whatever packed copies the products read.
    type Parameters: Send + Sync;
    /// What [`Backend::replay`] remembers.
    type Recording: Default + Send;

    /// Names the device and its arithmetic, in one line.
    fn describe(&self) -> String;

    fn batch(&self, capacity: Capacity) -> Result<Self::Batch, ComputeError>;

    fn upload(&self, packed: &PackedBatch, batch: &mut Self::Batch) -> Result<(), ComputeError>;

    fn matrix(&self, spec: MatrixSpec) -> Result<Self::Matrix, ComputeError>;

    /// Sets the leading rows from row-major values.
    fn write(&self, values: &[f32], matrix: &mut Self::Matrix) -> Result<(), ComputeError>;

    /// The leading `rows` rows, row-major, once all earlier work has finished.
    fn read(&self, matrix: &Self::Matrix, rows: usize) -> Result<Vec<f32>, ComputeError>;

    /// Layers name a tensor by its index in `tensors`. With [`Mode::Training`] every trained tensor
    /// also gets a gradient and Adam's two moments, all zero.
    fn parameters(&self, tensors: &[Tensor], mode: Mode) -> Result<Self::Parameters, ComputeError>;

    /// One slot of one tensor, row-major. This and `write_tensor` are only called on parameters
    /// made for training, and never for a slot that the tensor lacks.
    fn read_tensor(
        &self,
        parameters: &Self::Parameters,
        tensor: usize,
        slot: Slot,
    ) -> Result<Vec<f32>, ComputeError>;

    /// Replaces one slot of one tensor. Packed copies follow a change of [`Slot::Value`].
    fn write_tensor(
        &self,
        parameters: &mut Self::Parameters,
        tensor: usize,
        slot: Slot,
        values: &[f32],
    ) -> Result<(), ComputeError>;

    /// A layer with its own workspace. Layers of either mode run on parameters made for training;
    /// layers made for scoring never go backward, and need keep nothing for it.
    fn layer(
        &self,
        spec: &LayerSpec,
        capacity: Capacity,
        mode: Mode,
    ) -> Result<Box<dyn Layer<Self>>, ComputeError>;

    /// Clips, takes one step of [`Adam`] on every trained tensor, and refreshes the packed copies.
    fn optimise(
        &self,
        adam: &Adam,
        batch: &Self::Batch,
        parameters: &mut Self::Parameters,
    ) -> Result<(), ComputeError>;

    /// Has the effect of calling `work`, which only runs layers and the optimiser. With one
    /// recording, `work` always makes the same calls on the same objects, so a back end may record
    /// them once and replay that instead.
    fn replay(
        &self,
        recording: &mut Self::Recording,
        work: impl FnOnce() -> Result<(), ComputeError> + Send,
    ) -> Result<(), ComputeError>;
}

/// One [`LayerSpec`] on one back end. It touches only the rows that the batch fills.
pub trait Layer<B: Backend>: Send {
    /// Sets `output`'s values from `input`'s.
    fn forward(
        &mut self,
        batch: &B::Batch,
        parameters: &B::Parameters,
        input: &B::Matrix,
        output: &mut B::Matrix,
    ) -> Result<(), ComputeError>;

    /// Follows `forward` on the same batch and matrices. From `output`'s gradient it overwrites
    /// (never adds to) the gradients of the layer's tensors, and `input`'s where the [`LayerSpec`]
    /// says that it has one.
    fn backward(
        &mut self,
        batch: &B::Batch,
        parameters: &mut B::Parameters,
        input: &mut B::Matrix,
        output: &B::Matrix,
    ) -> Result<(), ComputeError>;
}
