//! Row-major matrices on the card.

use std::sync::Arc;

use bronca_compute::MatrixSpec;
use cudarc::driver::ValidAsZeroBits;

use crate::CudaError;
use crate::card::Card;
use crate::launch::Argument;
use crate::memory::{Buffer, Pointer};

/// The bits of a bf16 or, below sm_80, of an f16.
pub(crate) type Half = u16;

/// The stride of an operand of products, which sum 32 terms at a time.
pub(crate) fn padded(columns: usize) -> usize {
    columns.next_multiple_of(32)
}

/// A kernel's `Matrix<T>`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct View<T> {
    data: Pointer<T>,
    columns: i32,
    stride: i32,
}

impl<T> Argument for View<T> {}

impl<T> View<T> {
    pub fn new(data: Pointer<T>, columns: usize, stride: usize) -> Self {
        Self { data, columns: columns as i32, stride: stride as i32 }
    }
}

pub(crate) struct Array<T> {
    buffer: Buffer<T>,
    pub rows: usize,
    pub columns: usize,
    stride: usize,
}

impl<T: Copy + Default + ValidAsZeroBits> Array<T> {
    pub fn new(card: &Arc<Card>, rows: usize, columns: usize) -> Result<Self, CudaError> {
        let buffer = Buffer::uninitialised(card, rows.saturating_mul(columns))?;
        Ok(Self { buffer, rows, columns, stride: columns })
    }

    pub fn whole(&self) -> View<T> {
        View::new(self.buffer.pointer(), self.columns, self.stride)
    }

    /// Panics unless the array has just these columns, and at least these rows.
    pub fn view(&self, rows: usize, columns: usize) -> View<T> {
        assert_eq!(columns, self.columns, "a matrix is not as wide as its layer");
        self.part(rows, 0, columns)
    }

    /// Panics unless the array has these columns, and at least these rows.
    pub fn part(&self, rows: usize, first_column: usize, columns: usize) -> View<T> {
        let fits = rows <= self.rows && first_column + columns <= self.columns;
        assert!(fits, "a matrix is too small for its layer");
        View::new(self.buffer.pointer().offset(first_column), columns, self.stride)
    }
}

impl Array<Half> {
    /// Its padding is zero, and kernels leave it so.
    pub fn operand(card: &Arc<Card>, rows: usize, columns: usize) -> Result<Self, CudaError> {
        let stride = padded(columns);
        let buffer = Buffer::zeroed(card, rows.saturating_mul(stride))?;
        Ok(Self { buffer, rows, columns, stride })
    }
}

/// What passes between layers. It stays in f32, so that pooling compares unrounded values; a layer
/// with a product keeps a 16-bit copy.
pub struct Matrix {
    pub(crate) values: Array<f32>,
    gradient: Option<Array<f32>>,
}

impl Matrix {
    pub(crate) fn new(card: &Arc<Card>, spec: MatrixSpec) -> Result<Self, CudaError> {
        let array = || Array::new(card, spec.rows, spec.columns);
        Ok(Self { values: array()?, gradient: spec.gradient.then(array).transpose()? })
    }

    pub(crate) fn gradient(&self) -> &Array<f32> {
        self.gradient.as_ref().expect("this layer needs a matrix with a gradient")
    }

    pub(crate) fn write(&mut self, values: &[f32]) -> Result<(), CudaError> {
        self.values.buffer.write(0, values)
    }

    pub(crate) fn read(&self, rows: usize) -> Result<Vec<f32>, CudaError> {
        self.values.buffer.read(0, rows * self.values.columns)
    }
}
