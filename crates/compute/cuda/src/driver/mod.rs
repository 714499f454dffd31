//! Asks whether there is a usable driver, since cudarc panics on a missing library or function.

mod alias;

use std::sync::LazyLock;

use bronca_platform::nvidia::DRIVER;
use cudarc::driver::sys::{self, CUresult};
use cudarc::driver::{DriverError, result};
use libloading::Library;

use crate::CudaError;

/// Enough to tell the driver's version, and whether it sees a card.
const FIRST_FUNCTIONS: [&str; 3] = ["cuInit", "cuDriverGetVersion", "cuGetErrorString"];

/// Every other function that this crate reaches. Drivers for CUDA 12 and 13 both have them.
const OTHER_FUNCTIONS: [&str; 28] = [
    "cuCtxGetCurrent",
    "cuCtxSetCurrent",
    "cuDeviceGet",
    "cuDeviceGetAttribute",
    "cuDeviceGetName",
    "cuDevicePrimaryCtxRelease_v2",
    "cuDevicePrimaryCtxRetain",
    "cuFuncSetAttribute",
    "cuGraphDestroy",
    "cuGraphExecDestroy",
    "cuGraphInstantiateWithFlags",
    "cuGraphLaunch",
    "cuLaunchCooperativeKernel",
    "cuLaunchKernel",
    "cuMemAlloc_v2",
    "cuMemFree_v2",
    "cuMemcpyDtoHAsync_v2",
    "cuMemcpyHtoDAsync_v2",
    "cuMemsetD8Async",
    "cuModuleGetFunction",
    "cuModuleLoadData",
    "cuModuleUnload",
    "cuOccupancyMaxActiveBlocksPerMultiprocessor",
    "cuStreamBeginCapture_v2",
    "cuStreamCreate",
    "cuStreamDestroy_v2",
    "cuStreamEndCapture",
    "cuStreamSynchronize",
];

/// Loaded by its own name before cudarc looks for it, and kept.
static LIBRARY: LazyLock<Option<Library>> = LazyLock::new(|| {
    // SAFETY: loading NVIDIA's driver runs nothing but its own initialisers.
    unsafe { Library::new(DRIVER) }.ok().inspect(alias::lead_to)
});

/// Starts the driver, and returns the major version of CUDA that it supports.
pub(crate) fn start() -> Result<i32, CudaError> {
    let is_installed = LIBRARY.is_some();
    // SAFETY: loading NVIDIA's driver runs nothing but its own initialisers.
    if !unsafe { sys::is_culib_present() } || !has_all(&FIRST_FUNCTIONS) {
        return Err(CudaError::NoDriver);
    }
    result::init().map_err(|error| match error {
        DriverError(CUresult::CUDA_ERROR_NO_DEVICE) => CudaError::NoCard,
        // The toolkit ships an empty libcuda to link against.
        DriverError(CUresult::CUDA_ERROR_STUB_LIBRARY) if is_installed => CudaError::Stub,
        DriverError(CUresult::CUDA_ERROR_STUB_LIBRARY) => CudaError::NoDriver,
        other => other.into(),
    })?;

    let mut version = 0;
    // SAFETY: the function writes one integer.
    unsafe { sys::cuDriverGetVersion(&mut version) }.result()?;
    let (major, minor) = (version / 1000, version % 1000 / 10);
    if major < 12 || !has_all(&OTHER_FUNCTIONS) {
        return Err(CudaError::OldDriver { major, minor });
    }
    Ok(major)
}

fn has_all(functions: &[&str]) -> bool {
    // SAFETY: the library is present, and the symbols are looked up but not called.
    functions.iter().all(|name| unsafe { sys::culib().get::<*const ()>(name.as_bytes()) }.is_ok())
}
