use anyhow::Result;
use bronca_rnn::{Device, DeviceChoice};
use bronca_stage::note;

#[derive(clap::Args)]
pub struct DeviceFlag {
    /// Where networks run; auto takes a card that passes a check against the CPU
    #[arg(long, value_name = "auto|cpu|cuda", default_value_t = DeviceChoice::Auto)]
    pub device: DeviceChoice,
}

impl DeviceFlag {
    pub fn select(&self, runs_network: bool) -> Result<Device> {
        let device = Device::select(self.device.given(runs_network))?;
        device.remark().into_iter().for_each(note);
        Ok(device)
    }
}
