//! Starts kernels, at once or into a recorded graph.

use std::cell::RefCell;
use std::ffi::c_void;
use std::sync::Arc;

use bronca_compute::ComputeError;
use cudarc::driver::sys::{
    CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
    CUgraphInstantiate_flags, CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_THREAD_LOCAL,
};
use cudarc::driver::{CudaGraph, CudaStream, result};

use crate::CudaError;
use crate::card::Card;

/// As in kernels/common.cuh.
pub(crate) const THREADS: usize = 256;

/// A value that has the layout of the kernel parameter of the same type.
pub(crate) trait Argument {}

impl Argument for bool {}
impl Argument for i32 {}
impl Argument for f32 {}

#[derive(Clone, Copy)]
pub(crate) struct Grid {
    pub blocks: [usize; 3],
    pub threads: usize,
    pub shared_bytes: usize,
    /// All blocks are on the card at once, so they may wait for each other.
    pub cooperative: bool,
}

impl Grid {
    pub fn new(blocks: [usize; 3], threads: usize) -> Self {
        Self { blocks, threads, shared_bytes: 0, cooperative: false }
    }
}

thread_local! {
    /// Where this thread's launches go while it records. A stream of its own keeps other threads'
    /// work out of the graph.
    static RECORDING_STREAM: RefCell<Option<Arc<CudaStream>>> = const { RefCell::new(None) };
}

impl Card {
    /// For a kernel whose threads stride over up to `items`: no more blocks than fill the card.
    pub fn striding(&self, items: usize) -> Grid {
        Grid::new([items.div_ceil(THREADS).clamp(1, 4 * self.multiprocessors), 1, 1], THREADS)
    }

    /// How many blocks of `kernel` the card holds at once, with this dynamic shared memory each.
    pub fn resident_blocks(&self, kernel: &str, shared_bytes: usize) -> Result<usize, CudaError> {
        if shared_bytes > self.shared_bytes {
            return Ok(0);
        }
        self.context.bind_to_thread()?;
        let function = self.function(kernel);
        // SAFETY: the function is loaded. Its limit is raised to the card's, not to this need,
        // because layers of other sizes share it.
        let on_each = unsafe {
            let limit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
            result::function::set_function_attribute(function, limit, self.shared_bytes as i32)?;
            let threads = THREADS as i32;
            result::occupancy::max_active_block_per_multiprocessor(function, threads, shared_bytes)?
        };
        Ok(on_each as usize * self.multiprocessors)
    }

    /// # Safety
    ///
    /// `arguments` must be the kernel's parameters, in order, and point at buffers of the shapes
    /// that its header gives.
    pub unsafe fn launch(
        &self,
        kernel: &str,
        grid: Grid,
        arguments: &[&dyn Argument],
    ) -> Result<(), CudaError> {
        self.context.bind_to_thread()?;
        let stream = RECORDING_STREAM
            .with_borrow(|recording| recording.as_ref().unwrap_or(&self.stream).cu_stream());
        let address = |argument: &&dyn Argument| std::ptr::from_ref(*argument) as *mut c_void;
        let mut addresses: Vec<_> = arguments.iter().map(address).collect();
        let blocks = grid.blocks.map(|count| count as u32).into();
        let (threads, shared) = ((grid.threads as u32, 1, 1), grid.shared_bytes as u32);
        let start = if grid.cooperative {
            result::launch_cooperative_kernel
        } else {
            result::launch_kernel
        };
        // SAFETY: the caller vouches for the arguments, which the driver copies before it returns.
        Ok(unsafe {
            start(self.function(kernel), blocks, threads, shared, stream, &mut addresses)
        }?)
    }
}

/// The launches of one step, as a CUDA graph.
pub struct Graph(CudaGraph);

// SAFETY: a graph may move between threads. It must not be shared, and `Graph` is not `Sync`.
unsafe impl Send for Graph {}

impl Graph {
    /// Records the launches that `work` makes, without running them.
    pub(crate) fn record(
        card: &Card,
        work: impl FnOnce() -> Result<(), ComputeError>,
    ) -> Result<Self, ComputeError> {
        let capture = Capture::begin(card)?;
        work()?;
        Ok(capture.end()?)
    }

    pub(crate) fn launch(&self, card: &Card) -> Result<(), CudaError> {
        card.context.bind_to_thread()?;
        // SAFETY: the graph is alive, and `Backend::replay` requires that its buffers are too.
        Ok(unsafe { result::graph::launch(self.0.cu_graph_exec(), card.stream.cu_stream()) }?)
    }
}

/// Ends the recording even if its work fails or panics.
struct Capture;

impl Capture {
    fn begin(card: &Card) -> Result<Self, CudaError> {
        let stream = card.context.new_stream()?;
        stream.begin_capture(CU_STREAM_CAPTURE_MODE_THREAD_LOCAL)?;
        RECORDING_STREAM.set(Some(stream));
        Ok(Self)
    }

    fn end(self) -> Result<Graph, CudaError> {
        let graph = Self::stop()?;
        Ok(Graph(graph.expect("a capture that ends well gives a graph")))
    }

    fn stop() -> Result<Option<CudaGraph>, CudaError> {
        let Some(stream) = RECORDING_STREAM.take() else { return Ok(None) };
        Ok(stream.end_capture(CUgraphInstantiate_flags(0))?)
    }
}

impl Drop for Capture {
    fn drop(&mut self) {
        Self::stop().ok();
    }
}
