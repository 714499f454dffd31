//! The CPU back end.
//!
//! Work is cut into tasks by shape alone, each task owns what it writes, and sums run in a fixed
//! order. So the bytes do not depend on the thread count. Workspaces grow to the largest batch
//! seen, and are then reused.

#![allow(unsafe_code)]

mod adam;
mod footer;
mod gradient;
mod int16;
mod int8;
mod layers;
mod line;
mod matrix;
mod orthogonal;
mod pack;
mod parameter;
mod processor;
mod product;
mod projection;
mod strips;
pub mod transformer;

use rayon::prelude::*;

use crate::{
    Adam, Backend, Capacity, ComputeError, Layer, LayerSpec, MatrixSpec, Mode, PackedBatch, Slot,
    Tensor,
};
use matrix::Matrix;
use parameter::Parameter;
pub use processor::{Cpu, Limit};

type Outcome<T = ()> = Result<T, ComputeError>;

impl Backend for Cpu {
    type Batch = PackedBatch;
    type Matrix = Matrix;
    type Parameters = Vec<Parameter>;
    type Recording = ();

    fn describe(&self) -> String {
        format!("CPU ({})", self.summary())
    }

    fn batch(&self, _: Capacity) -> Outcome<PackedBatch> {
        Ok(PackedBatch::default())
    }

    fn upload(&self, packed: &PackedBatch, batch: &mut PackedBatch) -> Outcome {
        batch.clone_from(packed);
        Ok(())
    }

    fn matrix(&self, spec: MatrixSpec) -> Outcome<Matrix> {
        Ok(Matrix::new(spec))
    }

    fn write(&self, values: &[f32], matrix: &mut Matrix) -> Outcome {
        let rows = values.chunks(matrix.values.columns());
        matrix
            .values
            .rows_mut(rows.len())
            .zip(rows)
            .for_each(|(to, from)| to.copy_from_slice(from));
        Ok(())
    }

    fn read(&self, matrix: &Matrix, rows: usize) -> Outcome<Vec<f32>> {
        Ok((0..rows).flat_map(|row| matrix.values.row(row)).copied().collect())
    }

    fn parameters(&self, tensors: &[Tensor], mode: Mode) -> Outcome<Vec<Parameter>> {
        Ok(tensors.par_iter().map(|tensor| Parameter::new(*self, tensor, mode)).collect())
    }

    fn read_tensor(&self, all: &Vec<Parameter>, tensor: usize, slot: Slot) -> Outcome<Vec<f32>> {
        Ok(all[tensor].read(slot))
    }

    fn write_tensor(
        &self,
        parameters: &mut Vec<Parameter>,
        tensor: usize,
        slot: Slot,
        values: &[f32],
    ) -> Outcome {
        parameters[tensor].write(*self, slot, values);
        Ok(())
    }

    fn layer(&self, spec: &LayerSpec, _: Capacity, mode: Mode) -> Outcome<Box<dyn Layer<Self>>> {
        Ok(layers::build(*self, spec.clone(), mode))
    }

    fn optimise(&self, adam: &Adam, batch: &PackedBatch, all: &mut Vec<Parameter>) -> Outcome {
        adam::optimise(*self, adam, batch.step(), all);
        Ok(())
    }

    fn replay(&self, _: &mut (), work: impl FnOnce() -> Outcome + Send) -> Outcome {
        // Enter the pool once, rather than wake it and wait for it in every layer.
        rayon::scope(|_| work())
    }
}
