//! The `--device` option.

use ferrocl_info::{Device, Result, default_device, select_device};

#[derive(clap::Args)]
pub struct DeviceChoice {
    /// A type, a number from `ferrocl info`, or part of a name; otherwise the default device
    #[arg(long)]
    device: Option<String>,
}

impl DeviceChoice {
    pub fn find(&self) -> Result<Device> {
        self.device.as_deref().map_or_else(default_device, select_device)
    }
}
