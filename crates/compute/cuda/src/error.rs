//! Why a card cannot be used, and what to do about it.

use bronca_compute::ComputeError;
use bronca_platform::nvidia::DRIVER;
use cudarc::driver::DriverError;

#[derive(Debug, thiserror::Error)]
pub enum CudaError {
    #[error("no NVIDIA driver was found ({DRIVER}): install one, or use --device cpu")]
    NoDriver,
    #[error(
        "the CUDA toolkit's stub was loaded in place of the NVIDIA driver: take its folder, which \
         is usually called stubs, off LD_LIBRARY_PATH"
    )]
    Stub,
    #[error(
        "the NVIDIA driver sees no card: check nvidia-smi and CUDA_VISIBLE_DEVICES, \
         or use --device cpu"
    )]
    NoCard,
    #[error(
        "the NVIDIA driver supports CUDA {major}.{minor}, but all of CUDA 12.0 is needed: \
         update it to release 525 or later"
    )]
    OldDriver { major: i32, minor: i32 },
    #[error(
        "{name} is an sm_{capability} card, but the kernels need the tensor cores of sm_75 (a T4) \
         or later: use --device cpu"
    )]
    OldCard { name: String, capability: i32 },
    #[error(
        "no NVRTC, which compiles the kernels, was found for this CUDA {driver_major} driver: \
         run `pip install {}`, install the CUDA {driver_major} toolkit, \
         or set BRONCA_NVRTC to its library's path",
        nvrtc_wheel(*driver_major)
    )]
    NoNvrtc { driver_major: i32 },
    #[error(
        "{nvrtc} could not compile the kernels for sm_{capability}: if the card is newer than that \
         NVRTC, install a newer one. It said: {log}"
    )]
    Compilation { nvrtc: String, capability: i32, log: String },
    #[error(
        "the card has no room for a buffer of {bytes} bytes: \
         lower batch_size or max_tokens, or use --device cpu"
    )]
    OutOfMemory { bytes: usize },
    #[error("the NVIDIA driver failed with {}: check nvidia-smi, or use --device cpu", explain(.0))]
    Driver(#[from] DriverError),
}

impl CudaError {
    /// False on a machine that simply has no NVIDIA card, where the CPU needs no excuse.
    pub fn card_present(&self) -> bool {
        !matches!(self, Self::NoDriver | Self::NoCard)
    }
}

impl From<CudaError> for ComputeError {
    fn from(error: CudaError) -> Self {
        Self(Box::new(error))
    }
}

fn nvrtc_wheel(driver_major: i32) -> &'static str {
    if driver_major == 12 { "nvidia-cuda-nvrtc-cu12" } else { "'nvidia-cuda-nvrtc==13.*'" }
}

fn explain(error: &DriverError) -> String {
    match error.error_string() {
        Ok(text) => format!("{:?} ({})", error.0, text.to_string_lossy()),
        Err(_) => format!("{:?}", error.0),
    }
}
