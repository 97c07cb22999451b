//! Kernels that a device brings with it.
#![allow(unsafe_code)]

use ferrocl_info::create;

use super::target::{Target, c_string};
use super::{Built, Program};
use crate::{Context, Error, Result};

impl Program {
    /// A program of built-in kernels, for those devices of `context` that have them all.
    ///
    /// [`Device::built_in_kernels`](ferrocl_info::Device::built_in_kernels) lists their names.
    #[doc(alias = "clCreateProgramWithBuiltInKernels")]
    pub fn built_in(context: &Context, names: &[&str]) -> Result<Self> {
        if names.is_empty() {
            return Err(Error::invalid("name at least one built-in kernel"));
        }
        let mut devices = context.devices().to_vec();
        for name in names {
            devices.retain(|device| {
                device.built_in_kernels().is_ok_and(|all| all.iter().any(|k| k == name))
            });
            if devices.is_empty() {
                return Err(Error::unsupported(
                    format!("the built-in kernel `{name}`"),
                    &context.devices()[0],
                ));
            }
        }
        let target = Target::new(context, Some(&devices))?;
        let (devices, list) = (target.raw_devices(), c_string(&names.join(";"))?);
        // SAFETY: the lists outlive the call, and each device has each kernel.
        let handle = unsafe {
            let created = create!(
                target.platform(),
                clCreateProgramWithBuiltInKernels(
                    context.as_raw(),
                    devices.len() as u32,
                    devices.as_ptr(),
                    list.as_ptr()
                )
            );
            target.adopt(created, "built-in kernels")?
        };
        if target.workarounds().builds_built_ins {
            target.finish(&handle, "", "the built-in kernels")?;
        }
        Ok(Built::inspect(handle, target)?.share())
    }
}
