//! The user's choice of where networks run. It names no back end, so any crate may pass it on.

use std::str::FromStr;

use clap::ValueEnum;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum DeviceChoice {
    /// A card if there is one that passes its check, and otherwise the CPU
    #[default]
    Auto,
    Cpu,
    Cuda,
}

#[derive(Debug, thiserror::Error)]
#[error("there is no device `{0}`: choose auto, cpu or cuda")]
pub struct UnknownDevice(String);

impl FromStr for DeviceChoice {
    type Err = UnknownDevice;

    fn from_str(name: &str) -> Result<Self, UnknownDevice> {
        <Self as ValueEnum>::from_str(name, false).map_err(|_| UnknownDevice(name.to_owned()))
    }
}

#[derive(clap::Args, Clone, Copy)]
pub struct DeviceFlag {
    /// Where networks run; auto takes a card that passes a check against the CPU
    #[arg(long = "device", id = "device", value_name = "DEVICE", default_value = "auto")]
    pub choice: DeviceChoice,
}
