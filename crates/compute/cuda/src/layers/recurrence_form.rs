//! Chooses between the persistent and the per-step form of kernels/recurrence.cuh.

use bronca_compute::{Capacity, Cell, Recurrence};

use crate::batch::BatchView;
use crate::card::Card;
use crate::launch::{Argument, Grid, THREADS};
use crate::matrix::{Half, View, padded};
use crate::memory::{Buffer, Pointer};
use crate::{Batch, Cuda, CudaError};

// As in the kernels.
const TILE_TEXTS: usize = 16;
const TILE_UNITS: usize = 16;
const PARTIAL_SUM_BYTES: usize = 18432;
const BARRIER_SPACING: usize = 32;

#[derive(Clone, Copy)]
pub(super) enum Pass {
    Forward,
    Backward,
}

/// The kernels' `Direction`.
#[derive(Default)]
#[repr(C)]
pub(super) struct DirectionView {
    pub weights: View<Half>,
    pub state_bias: Pointer<f32>,
    pub gates: View<f32>,
    pub states: View<Half>,
    pub outputs: View<f32>,
    pub memory: View<f32>,
    pub d_outputs: View<f32>,
    pub carry: View<f32>,
    pub da: View<Half>,
    pub du: View<Half>,
}

/// The kernels' `Recurrence`.
#[repr(C)]
struct RecurrenceView {
    batch: BatchView,
    directions: [DirectionView; 2],
    barriers: Pointer<u32>,
    resident_stride: i32,
    training: bool,
}

impl Argument for RecurrenceView {}

/// How one pass of one layer runs on this card.
pub(super) struct Form {
    kernel: String,
    grid: Grid,
    capacity: Capacity,
    /// Absent in the per-step form.
    persistent: Option<Persistent>,
}

struct Persistent {
    barriers: Buffer<u32>,
    resident_stride: usize,
}

impl Form {
    /// Persistent if the card can hold both directions' weights in shared memory at once. The
    /// choice does not depend on the capacity, so neither do scores.
    pub fn choose(
        Cuda { card, may_persist }: &Cuda,
        spec: &Recurrence,
        pass: Pass,
        capacity: Capacity,
    ) -> Result<Self, CudaError> {
        let cell = match spec.cell {
            Cell::Lstm => "lstm",
            Cell::Gru => "gru",
        };
        let (pass, resident_rows, depth) = match pass {
            Pass::Forward => ("forward", spec.cell.gates() * TILE_UNITS, spec.units),
            Pass::Backward => ("backward", TILE_UNITS, spec.cell.gates() * spec.units),
        };
        // With an odd number of 64-byte halves of the banks, two rows read together never clash.
        let resident_stride = padded(depth) | 32;
        let shared_bytes = PARTIAL_SUM_BYTES + resident_rows * resident_stride * size_of::<Half>();

        let unit_tiles = spec.units.div_ceil(TILE_UNITS);
        let text_tiles = capacity.texts.div_ceil(TILE_TEXTS);
        let grid = |groups| Grid::new([unit_tiles, 2, groups], THREADS);
        let kernel = format!("{cell}_{pass}_persistent");
        let room = if *may_persist { card.resident_blocks(&kernel, shared_bytes)? } else { 0 };
        let groups = text_tiles.min(room / (2 * unit_tiles));
        if groups == 0 {
            let kernel = format!("{cell}_{pass}_step");
            let grid = Grid { shared_bytes: PARTIAL_SUM_BYTES, ..grid(text_tiles) };
            return Ok(Self { kernel, grid, capacity, persistent: None });
        }

        let barriers = Buffer::zeroed(card, 2 * groups * BARRIER_SPACING)?;
        let grid = Grid { shared_bytes, cooperative: true, ..grid(groups) };
        Ok(Self {
            kernel,
            grid,
            capacity,
            persistent: Some(Persistent { barriers, resident_stride }),
        })
    }

    /// # Safety
    ///
    /// `directions` must have the shapes that the kernels give, for the layer and the capacity that
    /// this form was chosen for.
    pub unsafe fn run(
        &self,
        card: &Card,
        batch: &Batch,
        directions: [DirectionView; 2],
        training: bool,
    ) -> Result<(), CudaError> {
        assert_eq!(batch.capacity(), self.capacity, "the batch and the layer differ in capacity");
        let (barriers, resident_stride) = match &self.persistent {
            Some(persistent) => (persistent.barriers.pointer(), persistent.resident_stride as i32),
            None => Default::default(),
        };
        let batch = batch.view();
        let recurrence = RecurrenceView { batch, directions, barriers, resident_stride, training };
        if self.persistent.is_some() {
            // SAFETY: the caller vouches for the directions; `choose` sized the rest for this grid.
            return unsafe { card.launch(&self.kernel, self.grid, &[&recurrence]) };
        }
        // A graph has a fixed length, so steps past the longest text are launched, and end at once.
        for step in 0..self.capacity.length as i32 {
            // SAFETY: as above.
            unsafe { card.launch(&self.kernel, self.grid, &[&recurrence, &step]) }?;
        }
        Ok(())
    }
}
