//! What generated code must know of a device.

use ferrocl_core::constants::FpConfig;
use ferrocl_core::{Device, Error, Result, Workarounds};
use ferrocl_ir::{Module, Target};
pub use ferrocl_ir::{NO_IMPLICIT_BARRIERS, REPORT_PARAMS};

/// The build options of generated code. It refuses a device that can run none.
pub fn options(device: &Device) -> Result<Vec<&'static str>> {
    if device.profile()?.trim() == "EMBEDDED_PROFILE" && !device.has_extension("cles_khr_int64") {
        let feature = "64-bit integers (cles_khr_int64), which lengths and indices are";
        return Err(Error::unsupported(feature, device));
    }
    // Some drivers print a count of warnings, about code that the user never wrote.
    let mut options = vec!["-w"];
    if device.single_fp_config()?.contains(FpConfig::CORRECTLY_ROUNDED_DIVIDE_SQRT) {
        options.push("-cl-fp32-correctly-rounded-divide-sqrt");
    }
    if Workarounds::of(device)?.fails_on_optimised_code {
        options.extend(["-cl-opt-disable", "-Dalways_inline=unused"]);
    }
    Ok(options)
}

/// An empty program for `device`.
pub fn module_for(device: &Device) -> Result<Module> {
    let mut target = Target::default();
    let workarounds = Workarounds::of(device)?;
    target.cuts_loops_off = workarounds.cuts_loops_off;
    target.miscompares_widened_integers = workarounds.miscompares_widened_integers;
    target.crashes_on_widened_bytes = workarounds.crashes_on_widened_bytes;
    target.misvectorises_loops = workarounds.misvectorises_loops;
    target.miscompiles_barriers = workarounds.miscompiles_barriers;
    target.has_ptx = device.has_extension("cl_nv_compiler_options");
    Ok(Module::new(target))
}

/// The `k`-th number of a failed launch's report.
pub fn reported(words: &[u32; 8], k: usize) -> u64 {
    u64::from(words[2 * k + 1]) | u64::from(words[2 * k + 2]) << 32
}

/// The program's text. What the device cannot run is refused, in words that its compiler would not give.
pub fn finish(module: Module, device: &Device) -> Result<String> {
    if module.needs().unaligned_fields && Workarounds::of(device)?.misaligns_packed_fields {
        return Err(Error::unsupported("packed structs", device));
    }
    let missing =
        module.needs().extensions().find(|(extension, _)| !device.has_extension(extension));
    match missing {
        Some((extension, what)) => Err(Error::unsupported(format!("{what} ({extension})"), device)),
        None => Ok(module.finish()),
    }
}
