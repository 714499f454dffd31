//! An open card, with its kernels loaded.

use std::collections::HashMap;
use std::ffi::CString;
use std::sync::Arc;

use cudarc::driver::sys::{CUdevice_attribute as Attribute, CUfunction, CUmodule};
use cudarc::driver::{CudaContext, CudaStream, result};

use crate::{CudaError, compiler, driver};

pub(crate) struct Card {
    pub context: Arc<CudaContext>,
    /// All work runs on this one stream, and so in order.
    pub stream: Arc<CudaStream>,
    pub name: String,
    /// 90 for sm_90.
    pub capability: i32,
    pub multiprocessors: usize,
    /// The most shared memory that a block can ask for.
    pub shared_bytes: usize,
    /// Whether a kernel's blocks can wait for each other, as the persistent form needs.
    pub cooperative: bool,
    module: CUmodule,
    functions: HashMap<&'static str, CUfunction>,
}

// SAFETY: the driver lets any thread use a module's handles once it has bound the context.
unsafe impl Send for Card {}
// SAFETY: as above, and they never change after `open`.
unsafe impl Sync for Card {}

impl Card {
    pub fn open() -> Result<Self, CudaError> {
        let driver_major = driver::start()?;
        let context = CudaContext::new(0)?;
        // SAFETY: the events only order cudarc's own buffers across streams, and there are none.
        unsafe { context.disable_event_tracking() };

        let name = context.name()?;
        let (major, minor) = context.compute_capability()?;
        let capability = major * 10 + minor;
        if capability < 75 {
            return Err(CudaError::OldCard { name, capability });
        }
        let number = |attribute| context.attribute(attribute).map(|value| value as usize);
        let multiprocessors = number(Attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?;
        let shared_bytes =
            number(Attribute::CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)?;
        let cooperative = number(Attribute::CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH)? != 0;
        let stream = context.new_stream()?;

        let cubin = compiler::cubin(capability, driver_major)?;
        // SAFETY: the image is whole: it comes from NVRTC, or from the cache under a checksum.
        let module = unsafe { result::module::load_data(cubin.as_ptr().cast()) }?;
        let mut card = Self {
            context,
            stream,
            name,
            capability,
            multiprocessors,
            shared_bytes,
            cooperative,
            module,
            functions: HashMap::new(),
        };
        // Drivers load a kernel when it is first asked for. That must not fall inside a recording.
        for kernel in compiler::kernel_names() {
            let symbol = CString::new(kernel).expect("kernels' names hold no NUL");
            // SAFETY: the module is loaded.
            let function = unsafe { result::module::get_function(module, symbol) }?;
            card.functions.insert(kernel, function);
        }
        Ok(card)
    }

    pub fn function(&self, kernel: &str) -> CUfunction {
        self.functions[kernel]
    }

    /// Otherwise the kernels' 16-bit values are f16.
    pub fn has_bf16(&self) -> bool {
        self.capability >= 80
    }
}

impl Drop for Card {
    fn drop(&mut self) {
        if self.stream.synchronize().is_ok() {
            // SAFETY: the context is bound, and no kernel is running or can be launched again.
            unsafe { result::module::unload(self.module) }.ok();
        }
    }
}
