//! Choosing where the networks run.

use bronca_compute::{Backend, Cpu};
use bronca_cuda::Cuda;
use bronca_device::DeviceChoice;
use bronca_task::{Observer, Unobserved};

use crate::{NetworkError, self_check};

#[derive(Clone)]
pub enum Processor {
    Cpu(Cpu),
    Cuda(Cuda),
}

#[derive(Clone)]
pub struct Device {
    processor: Processor,
}

impl Device {
    /// A card is trusted only after two small training steps on it agree with the CPU.
    pub fn select(choice: DeviceChoice) -> Result<Self, NetworkError> {
        Self::select_for(choice, &Unobserved)
    }

    /// Also tells why a card that is present is not used, and how to mend that.
    pub fn select_for(choice: DeviceChoice, observer: &dyn Observer) -> Result<Self, NetworkError> {
        let cpu = Self { processor: Processor::Cpu(Cpu::from_environment()?) };
        if choice == DeviceChoice::Cpu {
            return Ok(cpu);
        }
        let card = match Cuda::open() {
            Err(error) if choice == DeviceChoice::Auto && !error.card_present() => return Ok(cpu),
            opened => opened.map_err(NetworkError::from),
        };
        match card.and_then(|cuda| self_check::check_card(&cuda).map(|_| cuda)) {
            Ok(cuda) => Ok(Self { processor: Processor::Cuda(cuda) }),
            Err(error) if choice == DeviceChoice::Auto => {
                observer.note(&format!("the card is not used: {error}"));
                Ok(cpu)
            }
            Err(error) => Err(error),
        }
    }

    pub fn describe(&self) -> String {
        match &self.processor {
            Processor::Cpu(cpu) => cpu.describe(),
            Processor::Cuda(cuda) => cuda.describe(),
        }
    }

    pub(crate) fn processor(&self) -> &Processor {
        &self.processor
    }
}

/// A line for the CPU and one for CUDA, each checked against the CPU's f32 path.
pub fn survey() -> Vec<String> {
    let cpu = Cpu::from_environment().map_err(NetworkError::from);
    let cuda = Cuda::open().map_err(NetworkError::from);
    vec![verdict("cpu", cpu, self_check::check), verdict("cuda", cuda, self_check::check_card)]
}

fn verdict<B: Backend>(
    name: &str,
    backend: Result<B, NetworkError>,
    check: fn(&B) -> Result<f64, NetworkError>,
) -> String {
    match backend.and_then(|backend| Ok((check(&backend)?, backend))) {
        Ok((error, backend)) => {
            format!(
                "{name}: {}; agrees with the CPU's f32 path within {error:.1e}",
                backend.describe()
            )
        }
        Err(error) => format!("{name}: not usable: {error}"),
    }
}
