//! Arrays on the card.

use std::marker::PhantomData;
use std::sync::Arc;

use cudarc::driver::sys::{CUdeviceptr, CUresult};
use cudarc::driver::{DriverError, ValidAsZeroBits, result};

use crate::CudaError;
use crate::card::Card;
use crate::launch::Argument;

/// Kernels index with `int`, and a striding loop overshoots its end before it stops.
const MOST_ELEMENTS: usize = 2_000_000_000;

/// A kernel's `T*`. The default is null.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub(crate) struct Pointer<T>(CUdeviceptr, PhantomData<T>);

impl<T> Argument for Pointer<T> {}

impl<T> Pointer<T> {
    pub fn offset(self, elements: usize) -> Self {
        Self(self.0 + (elements * size_of::<T>()) as CUdeviceptr, PhantomData)
    }
}

/// `T` is a plain number, for which any bits are valid.
pub(crate) struct Buffer<T> {
    card: Arc<Card>,
    start: Pointer<T>,
    length: usize,
}

impl<T: Copy + Default + ValidAsZeroBits> Buffer<T> {
    pub fn uninitialised(card: &Arc<Card>, length: usize) -> Result<Self, CudaError> {
        let bytes = length.max(1).saturating_mul(size_of::<T>());
        if length > MOST_ELEMENTS {
            return Err(CudaError::OutOfMemory { bytes });
        }
        card.context.bind_to_thread()?;
        // SAFETY: the memory is never taken for anything but numbers.
        let address = unsafe { result::malloc_sync(bytes) }.map_err(|error| match error {
            DriverError(CUresult::CUDA_ERROR_OUT_OF_MEMORY) => CudaError::OutOfMemory { bytes },
            other => other.into(),
        })?;
        Ok(Self { card: card.clone(), start: Pointer(address, PhantomData), length })
    }

    pub fn zeroed(card: &Arc<Card>, length: usize) -> Result<Self, CudaError> {
        let buffer = Self::uninitialised(card, length)?;
        let bytes = length * size_of::<T>();
        // SAFETY: these are the bytes just allocated.
        unsafe { result::memset_d8_async(buffer.start.0, 0, bytes, card.stream.cu_stream()) }?;
        Ok(buffer)
    }

    /// Points at `start`, where `length` elements must fit.
    pub fn at(&self, start: usize, length: usize) -> Pointer<T> {
        assert!(start + length <= self.length, "{start} + {length} is past {}", self.length);
        self.start.offset(start)
    }

    pub fn pointer(&self) -> Pointer<T> {
        self.start
    }

    pub fn write(&mut self, start: usize, values: &[T]) -> Result<(), CudaError> {
        if values.is_empty() {
            return Ok(());
        }
        let (to, stream) = (self.at(start, values.len()), &self.card.stream);
        self.card.context.bind_to_thread()?;
        // SAFETY: the range is inside the buffer, and `values` outlives the copy.
        unsafe { result::memcpy_htod_async(to.0, values, stream.cu_stream()) }?;
        Ok(stream.synchronize()?)
    }

    /// Waits for all earlier work.
    pub fn read(&self, start: usize, length: usize) -> Result<Vec<T>, CudaError> {
        let (from, stream) = (self.at(start, length), &self.card.stream);
        let mut values = vec![T::default(); length];
        if length > 0 {
            self.card.context.bind_to_thread()?;
            // SAFETY: the range is inside the buffer, and `values` outlives the copy.
            unsafe { result::memcpy_dtoh_async(&mut values, from.0, stream.cu_stream()) }?;
        }
        stream.synchronize()?;
        Ok(values)
    }
}

impl<T> Drop for Buffer<T> {
    fn drop(&mut self) {
        // After a failure the context is lost, and its memory with it.
        if self.card.stream.synchronize().is_ok() {
            // SAFETY: the context is bound, and no work that uses the buffer is pending.
            unsafe { result::free_sync(self.start.0) }.ok();
        }
    }
}
