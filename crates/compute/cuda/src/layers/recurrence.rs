//! Launches kernels/lstm.cu or kernels/gru.cu, and the products before and after their loop.

use std::sync::Arc;

use bronca_compute::{self as spec, Capacity, Cell, ComputeError, Layer, Mode, Slot};

use super::ONLY_TRAINING;
use super::recurrence_form::{DirectionView, Form, Pass};
use crate::card::Card;
use crate::matrix::{Array, Half};
use crate::products::{Affine, narrow};
use crate::{Batch, Cuda, CudaError, Matrix, Parameters};

pub(super) struct Recurrence {
    card: Arc<Card>,
    /// `[N, I]`: the input, kept from forward to backward.
    x: Array<Half>,
    directions: [Direction; 2],
    forward: Form,
    backward: Option<Form>,
}

/// The arrays are those of `Direction` in kernels/recurrence.cuh.
struct Direction {
    from_input: Affine,
    from_state: Affine,
    /// Where its units begin in the layer's output.
    first_column: usize,
    gates: Array<f32>,
    states: Array<Half>,
    memory: Array<f32>,
    gradients: Option<Gradients>,
}

/// Used within backward.
struct Gradients {
    transposed_weights: Array<Half>,
    carry: Array<f32>,
    du: Array<Half>,
    /// Absent for the LSTM, where it equals `du`.
    da: Option<Array<Half>>,
}

impl Recurrence {
    pub fn new(
        cuda: &Cuda,
        spec: &spec::Recurrence,
        capacity: Capacity,
        mode: Mode,
    ) -> Result<Self, CudaError> {
        let card = &cuda.card;
        let direction = |side| Direction::new(card, spec, side, capacity, mode);
        let form = |pass| Form::choose(cuda, spec, pass, capacity);
        Ok(Self {
            card: card.clone(),
            x: Array::operand(card, capacity.tokens(), spec.inputs)?,
            directions: [direction(0)?, direction(1)?],
            forward: form(Pass::Forward)?,
            backward: (mode == Mode::Training).then(|| form(Pass::Backward)).transpose()?,
        })
    }
}

impl Layer<Cuda> for Recurrence {
    fn forward(
        &mut self,
        batch: &Batch,
        parameters: &Parameters,
        input: &Matrix,
        output: &mut Matrix,
    ) -> Result<(), ComputeError> {
        let (card, tokens) = (&self.card, batch.tokens());
        narrow(card, tokens, &input.values, &self.x)?;
        for direction in &self.directions {
            direction.from_input.forward(card, parameters, tokens, &self.x, &direction.gates, 1)?;
        }
        let views = self.directions.each_ref().map(|side| side.forward_view(parameters, output));
        // SAFETY: the workspace was made with the form, and the views check every other shape.
        Ok(unsafe { self.forward.run(card, batch, views, self.backward.is_some()) }?)
    }

    fn backward(
        &mut self,
        batch: &Batch,
        parameters: &mut Parameters,
        _: &mut Matrix,
        output: &Matrix,
    ) -> Result<(), ComputeError> {
        let (card, tokens) = (&self.card, batch.tokens());
        for direction in &self.directions {
            let transposed = &direction.gradients().transposed_weights;
            direction.from_state.transpose_weights(card, parameters, transposed)?;
        }
        let views = self.directions.each_ref().map(|side| side.backward_view(parameters, output));
        // SAFETY: the workspace was made with the form, and the views check every other shape.
        unsafe { self.backward.as_ref().expect(ONLY_TRAINING).run(card, batch, views, true) }?;

        for direction in &self.directions {
            let (da, du) = (direction.gradients().da(), &direction.gradients().du);
            direction.from_input.weight_gradient(card, parameters, tokens, da, &self.x)?;
            direction.from_state.weight_gradient(
                card,
                parameters,
                tokens,
                du,
                &direction.states,
            )?;
        }
        Ok(())
    }
}

impl Direction {
    fn new(
        card: &Arc<Card>,
        spec: &spec::Recurrence,
        side: usize,
        capacity: Capacity,
        mode: Mode,
    ) -> Result<Self, CudaError> {
        let (tokens, units, outputs) =
            (capacity.tokens(), spec.units, spec.cell.gates() * spec.units);
        let tensors = spec.directions[side];
        let affine = |inputs, weights, bias| Affine { inputs, outputs, weights, bias };
        let gradients = (mode == Mode::Training).then(|| Gradients::new(card, spec, capacity));
        Ok(Self {
            from_input: affine(spec.inputs, tensors.input_weights, tensors.input_bias),
            from_state: affine(units, tensors.state_weights, tensors.state_bias),
            first_column: side * units,
            gates: Array::new(card, tokens, outputs)?,
            states: Array::operand(card, tokens, units)?,
            memory: Array::new(card, tokens, units)?,
            gradients: gradients.transpose()?,
        })
    }

    fn gradients(&self) -> &Gradients {
        self.gradients.as_ref().expect(ONLY_TRAINING)
    }

    fn forward_view(&self, parameters: &Parameters, output: &Matrix) -> DirectionView {
        let Affine { inputs: units, outputs, weights, bias } = self.from_state;
        DirectionView {
            weights: parameters.operand(weights, outputs, units),
            state_bias: parameters.vector(bias, Slot::Value, outputs),
            gates: self.gates.whole(),
            states: self.states.whole(),
            outputs: output.values.part(self.memory.rows, self.first_column, units),
            memory: self.memory.whole(),
            ..DirectionView::default()
        }
    }

    fn backward_view(&self, parameters: &Parameters, output: &Matrix) -> DirectionView {
        let (gradients, tokens, units) = (self.gradients(), self.memory.rows, self.memory.columns);
        DirectionView {
            weights: gradients.transposed_weights.whole(),
            d_outputs: output.gradient().part(tokens, self.first_column, units),
            carry: gradients.carry.whole(),
            da: gradients.da().whole(),
            du: gradients.du.whole(),
            ..self.forward_view(parameters, output)
        }
    }
}

impl Gradients {
    fn new(
        card: &Arc<Card>,
        spec: &spec::Recurrence,
        capacity: Capacity,
    ) -> Result<Self, CudaError> {
        let outputs = spec.cell.gates() * spec.units;
        let for_gates = || Array::operand(card, capacity.tokens(), outputs);
        Ok(Self {
            transposed_weights: Array::operand(card, spec.units, outputs)?,
            carry: Array::new(card, capacity.texts, spec.units)?,
            du: for_gates()?,
            da: (spec.cell == Cell::Gru).then(for_gates).transpose()?,
        })
    }

    fn da(&self) -> &Array<Half> {
        self.da.as_ref().unwrap_or(&self.du)
    }
}
