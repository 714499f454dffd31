//! A network's tensors on the card, and their optimiser.

use std::sync::Arc;

use bronca_compute::{Adam, Mode, Slot, Tensor};
use half::{bf16, f16};

use crate::CudaError;
use crate::batch::Batch;
use crate::card::Card;
use crate::launch::{Argument, Grid};
use crate::matrix::{Half, View, padded};
use crate::memory::{Buffer, Pointer};

/// Each slot is one array of all the tensors, their rows padded as products read them. So an
/// element has the same index in every slot, and in the 16-bit copy.
pub struct Parameters {
    card: Arc<Card>,
    places: Vec<Place>,
    length: usize,
    values: Buffer<f32>,
    halves: Buffer<Half>,
    training: Option<Training>,
}

#[derive(Clone, Copy)]
struct Place {
    start: usize,
    rows: usize,
    columns: usize,
}

impl Place {
    fn length(self) -> usize {
        self.rows * padded(self.columns)
    }
}

struct Training {
    gradients: Buffer<f32>,
    first_moments: Buffer<f32>,
    second_moments: Buffer<f32>,
    grid: Grid,
    /// Each block's part of the squared norm.
    squares: Buffer<f32>,
}

/// adam.cu's `Parameters`.
#[repr(C)]
struct ParametersView {
    slots: [Pointer<f32>; 4],
    halves: Pointer<Half>,
    groups_of_four: i32,
}

impl Argument for ParametersView {}
/// adam.cu's `Adam`.
impl Argument for [f32; 4] {}

const FOR_SCORING: &str = "parameters made for scoring have only values";

impl Parameters {
    pub(crate) fn new(card: &Arc<Card>, tensors: &[Tensor], mode: Mode) -> Result<Self, CudaError> {
        let mut places = Vec::new();
        let mut length = 0;
        for tensor in tensors {
            let place = Place { start: length, rows: tensor.rows, columns: tensor.columns };
            length += place.length();
            places.push(place);
        }
        let mut parameters = Self {
            card: card.clone(),
            places,
            length,
            values: Buffer::uninitialised(card, length)?,
            halves: Buffer::uninitialised(card, length)?,
            training: (mode == Mode::Training).then(|| Training::new(card, length)).transpose()?,
        };
        for (index, tensor) in tensors.iter().enumerate() {
            parameters.write(index, Slot::Value, &tensor.values)?;
        }
        Ok(parameters)
    }

    pub(crate) fn read(&self, tensor: usize, slot: Slot) -> Result<Vec<f32>, CudaError> {
        let place = self.places[tensor];
        let values = self.slot(slot).read(place.start, place.length())?;
        let rows = values.chunks(padded(place.columns));
        Ok(rows.flat_map(|row| &row[..place.columns]).copied().collect())
    }

    pub(crate) fn write(
        &mut self,
        tensor: usize,
        slot: Slot,
        values: &[f32],
    ) -> Result<(), CudaError> {
        let place = self.places[tensor];
        assert_eq!(values.len(), place.rows * place.columns, "the values do not fill the tensor");
        let mut laid_out = vec![0.0; place.length()];
        let rows = laid_out.chunks_mut(padded(place.columns));
        for (to, from) in rows.zip(values.chunks(place.columns)) {
            to[..from.len()].copy_from_slice(from);
        }

        if slot == Slot::Value {
            let narrow = |&value: &f32| match self.card.has_bf16() {
                true => bf16::from_f32(value).to_bits(),
                false => f16::from_f32(value).to_bits(),
            };
            let halves: Vec<_> = laid_out.iter().map(narrow).collect();
            self.halves.write(place.start, &halves)?;
        }
        self.slot_mut(slot).write(place.start, &laid_out)
    }

    /// The 16-bit copy of a matrix. Like the two below, it panics if the tensor has another shape.
    pub(crate) fn operand(&self, tensor: usize, rows: usize, columns: usize) -> View<Half> {
        let place = self.place(tensor, rows, columns);
        View::new(self.halves.at(place.start, place.length()), columns, padded(columns))
    }

    pub(crate) fn gradient(&self, tensor: usize, rows: usize, columns: usize) -> View<f32> {
        let place = self.place(tensor, rows, columns);
        let data = self.slot(Slot::Gradient).at(place.start, place.length());
        View::new(data, columns, padded(columns))
    }

    pub(crate) fn vector(&self, tensor: usize, slot: Slot, columns: usize) -> Pointer<f32> {
        self.slot(slot).at(self.place(tensor, 1, columns).start, columns)
    }

    pub(crate) fn optimise(&mut self, adam: &Adam, batch: &Batch) -> Result<(), CudaError> {
        let training = self.training.as_ref().expect(FOR_SCORING);
        let slots = [Slot::Value, Slot::Gradient, Slot::FirstMoment, Slot::SecondMoment];
        let all = ParametersView {
            slots: slots.map(|slot| self.slot(slot).pointer()),
            halves: self.halves.pointer(),
            groups_of_four: (self.length / 4) as i32,
        };
        let adam = [adam.beta1, adam.beta2, adam.epsilon, adam.clip_norm];
        let (grid, squares) = (training.grid, training.squares.pointer());
        // SAFETY: every array has `length` elements, and `squares` one for each block.
        unsafe {
            self.card.launch("gradient_squares", grid, &[&all, &squares])?;
            self.card.launch("adam_step", grid, &[&batch.view(), &adam, &squares, &all])
        }
    }

    fn place(&self, tensor: usize, rows: usize, columns: usize) -> Place {
        let place = self.places[tensor];
        assert_eq!((place.rows, place.columns), (rows, columns), "the shape of tensor {tensor}");
        place
    }

    fn slot(&self, slot: Slot) -> &Buffer<f32> {
        let training = || self.training.as_ref().expect(FOR_SCORING);
        match slot {
            Slot::Value => &self.values,
            Slot::Gradient => &training().gradients,
            Slot::FirstMoment => &training().first_moments,
            Slot::SecondMoment => &training().second_moments,
        }
    }

    fn slot_mut(&mut self, slot: Slot) -> &mut Buffer<f32> {
        let training = self.training.as_mut();
        match slot {
            Slot::Value => &mut self.values,
            Slot::Gradient => &mut training.expect(FOR_SCORING).gradients,
            Slot::FirstMoment => &mut training.expect(FOR_SCORING).first_moments,
            Slot::SecondMoment => &mut training.expect(FOR_SCORING).second_moments,
        }
    }
}

impl Training {
    fn new(card: &Arc<Card>, length: usize) -> Result<Self, CudaError> {
        let grid = card.striding(length / 4);
        Ok(Self {
            gradients: Buffer::zeroed(card, length)?,
            first_moments: Buffer::zeroed(card, length)?,
            second_moments: Buffer::zeroed(card, length)?,
            grid,
            squares: Buffer::uninitialised(card, grid.blocks[0])?,
        })
    }
}
