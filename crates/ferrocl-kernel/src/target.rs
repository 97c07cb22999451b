//! What generated code must know of a device.

use ferrocl_core::{Device, Error, Result};
use ferrocl_ir::{Module, Target};

/// An empty program for `device`.
pub fn module_for(device: &Device) -> Module {
    let mut target = Target::default();
    target.cuts_loops_off = device.is_llvmpipe();
    target.has_ptx = device.has_extension("cl_nv_compiler_options");
    Module::new(target)
}

/// The program's text. What the device cannot run is refused, in words that its compiler would not give.
pub fn finish(module: Module, device: &Device) -> Result<String> {
    // llvmpipe rounds such a field's address down.
    if module.needs().unaligned_fields && device.is_llvmpipe() {
        return Err(Error::unsupported("packed structs", device));
    }
    let missing =
        module.needs().extensions().find(|(extension, _)| !device.has_extension(extension));
    match missing {
        Some((extension, what)) => Err(Error::unsupported(format!("{what} ({extension})"), device)),
        None => Ok(module.finish()),
    }
}
