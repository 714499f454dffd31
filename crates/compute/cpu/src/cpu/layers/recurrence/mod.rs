//! The bidirectional recurrence.
//!
//! The two directions run side by side. Within one, a task takes a *block* of sixteen units at one
//! position: it multiplies their panel of weights and applies the gates while the sums are still in
//! the first cache. On two cores each direction keeps to its own; more cores share out the blocks.

mod backward;
mod cell;
mod forward;
mod sweep;

use rayon::prelude::*;

use super::CpuLayer;
use crate::cpu::Cpu;
use crate::cpu::gradient::weight_gradient;
use crate::cpu::line::LANES;
use crate::cpu::matrix::Matrix;
use crate::cpu::pack::{PackedColumns, PackedRows};
use crate::cpu::parameter::Parameter;
use crate::{Mode, PackedBatch, Recurrence};
pub use cell::exp2;
use sweep::Sweep;

pub struct RecurrenceLayer {
    cpu: Cpu,
    spec: Recurrence,
    sweeps: [Sweep; 2],
    input_rows: PackedRows,
    input_columns: PackedColumns,
}

impl RecurrenceLayer {
    pub fn new(cpu: Cpu, spec: Recurrence, mode: Mode) -> Self {
        let sweeps = [0, 1].map(|direction| Sweep::new(cpu, &spec, direction, mode));
        let (input_rows, input_columns) = Default::default();
        Self { cpu, spec, sweeps, input_rows, input_columns }
    }
}

impl CpuLayer for RecurrenceLayer {
    fn forward(&mut self, batch: &PackedBatch, tensors: &[Parameter], x: &Matrix, y: &mut Matrix) {
        let (tokens, units) = (batch.tokens().len(), self.spec.units);
        let format = tensors[self.spec.directions[0].input_weights].format;
        self.input_rows.pack_matrix(self.cpu, format, tokens, &x.values);
        self.sweeps
            .par_iter_mut()
            .for_each(|sweep| sweep.forward(batch, tensors, &self.input_rows));

        y.values.par_rows_mut(tokens).enumerate().for_each(|(row, values)| {
            self.cpu.vectorised(
                #[inline(always)]
                || {
                    for (sweep, values) in self.sweeps.iter().zip(values.chunks_mut(units)) {
                        for (block, values) in values.chunks_mut(LANES).enumerate() {
                            sweep.store.state(block, row).store(values);
                        }
                    }
                },
            );
        });
    }

    fn backward(
        &mut self,
        batch: &PackedBatch,
        tensors: &mut [Parameter],
        x: &mut Matrix,
        y: &Matrix,
    ) {
        let format = tensors[self.spec.directions[0].input_weights].format;
        self.input_columns.pack_matrix(self.cpu, format, batch.tokens().len(), &x.values);
        let [first, second] = self.spec.directions.map(|direction| {
            [
                direction.input_weights,
                direction.state_weights,
                direction.input_bias,
                direction.state_bias,
            ]
        });
        let indices = std::array::from_fn::<_, 8, _>(|at| [first, second][at / 4][at % 4]);
        let mut tensors = tensors.get_disjoint_mut(indices).expect("directions share no tensor");
        let (tensors, _) = tensors.as_chunks_mut();

        let (cpu, gates, inputs) = (self.cpu, self.spec.cell.gates(), &self.input_columns);
        self.sweeps.par_iter_mut().zip(tensors).for_each(|(sweep, tensors)| {
            let [input_weights, state_weights, input_bias, state_bias] = tensors;
            sweep.backward(batch, state_weights, &y.gradient);
            sweep.bias_gradients(input_bias, state_bias);
            sweep.state_weight_gradient(batch, state_weights);
            let planes = sweep.store.kept_planes(gates, |gate| gate);
            weight_gradient(cpu, input_weights, gates, inputs, |row, strip| planes[strip][row]);
        });
    }
}
