//! Turns the embedded sources into machine code for the card at hand.

mod cache;
mod nvrtc;
mod search;
mod sources;

use crate::CudaError;
use nvrtc::Nvrtc;
pub use search::set_python_prefix;

pub(crate) fn kernel_names() -> impl Iterator<Item = &'static str> {
    sources::SOURCES.iter().flat_map(|source| source.kernels).copied()
}

/// A cubin with every kernel, from the cache if it is there.
pub(crate) fn cubin(capability: i32, driver_major: i32) -> Result<Vec<u8>, CudaError> {
    let options = sources::options(capability);
    let entry = cache::Entry::new(&options, driver_major);
    if let Some(cubin) = entry.as_ref().and_then(cache::Entry::read) {
        return Ok(cubin);
    }

    let mut failure = CudaError::NoNvrtc { driver_major };
    for path in search::candidates() {
        // A driver cannot load what the NVRTC of a later major version makes.
        let suits = |nvrtc: &Nvrtc| (12..=driver_major).contains(&nvrtc.major_version());
        let Some(nvrtc) = Nvrtc::load(&path).filter(suits) else { continue };
        match nvrtc.compile(&options) {
            Ok(cubin) => {
                if let Some(entry) = entry {
                    // A cache that cannot be written only costs the next run a compilation.
                    entry.write(&cubin).ok();
                }
                return Ok(cubin);
            }
            // The next candidate may be new enough to know this card.
            Err(log) => {
                let nvrtc = path.display().to_string();
                failure = CudaError::Compilation { nvrtc, capability, log };
            }
        }
    }
    Err(failure)
}
