//! Choosing where the networks run.

use std::fmt;
use std::str::FromStr;

use bronca_compute::{Backend, Cpu};
use bronca_cuda::Cuda;

use crate::{NetworkError, self_check};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DeviceChoice {
    /// A card if there is one that passes its check, and otherwise the CPU.
    #[default]
    Auto,
    Cpu,
    Cuda,
}

impl DeviceChoice {
    /// With no network to run, `auto` spends no time on waking a card.
    pub fn given(self, runs_network: bool) -> Self {
        if self == Self::Auto && !runs_network { Self::Cpu } else { self }
    }
}

impl FromStr for DeviceChoice {
    type Err = NetworkError;

    fn from_str(name: &str) -> Result<Self, NetworkError> {
        let named = [Self::Auto, Self::Cpu, Self::Cuda]
            .into_iter()
            .find(|choice| choice.to_string() == name);
        named.ok_or_else(|| NetworkError::UnknownDevice(name.to_owned()))
    }
}

impl fmt::Display for DeviceChoice {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Auto => "auto",
            Self::Cpu => "cpu",
            Self::Cuda => "cuda",
        })
    }
}

#[derive(Clone)]
pub enum Processor {
    Cpu(Cpu),
    Cuda(Cuda),
}

#[derive(Clone)]
pub struct Device {
    processor: Processor,
    remark: Option<String>,
}

impl Device {
    /// A card is trusted only after a small training step on it agrees with the CPU.
    pub fn select(choice: DeviceChoice) -> Result<Self, NetworkError> {
        let cpu = Processor::Cpu(Cpu::from_environment()?);
        if choice == DeviceChoice::Cpu {
            return Ok(Self { processor: cpu, remark: None });
        }
        let card = match Cuda::open() {
            Err(error) if choice == DeviceChoice::Auto && !error.card_present() => {
                return Ok(Self { processor: cpu, remark: None });
            }
            opened => opened.map_err(NetworkError::from),
        };
        match card.and_then(|cuda| self_check::check(&cuda).map(|_| cuda)) {
            Ok(cuda) => Ok(Self { processor: Processor::Cuda(cuda), remark: None }),
            Err(error) if choice == DeviceChoice::Auto => {
                Ok(Self { processor: cpu, remark: Some(format!("the card is not used: {error}")) })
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

    /// Why a card that is present was not used, and how to mend that.
    pub fn remark(&self) -> Option<&str> {
        self.remark.as_deref()
    }

    pub(crate) fn processor(&self) -> &Processor {
        &self.processor
    }
}

/// A line for the CPU and one for CUDA, each checked against the CPU's f32 path.
pub fn survey() -> Vec<String> {
    let cpu = Cpu::from_environment().map_err(NetworkError::from);
    vec![verdict("cpu", cpu), verdict("cuda", Cuda::open().map_err(NetworkError::from))]
}

fn verdict<B: Backend + Clone>(name: &str, backend: Result<B, NetworkError>) -> String {
    match backend.and_then(|backend| Ok((self_check::check(&backend)?, backend))) {
        Ok((error, backend)) => {
            format!(
                "{name}: {}; agrees with the CPU's f32 path within {error:.1e}",
                backend.describe()
            )
        }
        Err(error) => format!("{name}: not usable: {error}"),
    }
}
