//! Lists the platforms through the C functions alone. It builds and starts without OpenCL.
//!
//! `cargo run -p ferrocl-sys --example raw_platforms`

use std::error::Error;
use std::ffi::CStr;
use std::process::ExitCode;
use std::ptr::null_mut;

use ferrocl_sys::constants::{PlatformInfo, decode_error};
use ferrocl_sys::{CL_SUCCESS, cl_int};

fn main() -> ExitCode {
    let Err(error) = list_platforms() else { return ExitCode::SUCCESS };
    eprintln!("{error}");
    ExitCode::FAILURE
}

fn list_platforms() -> Result<(), Box<dyn Error>> {
    let api = ferrocl_sys::api()?;
    let (get_ids, get_info) = (api.clGetPlatformIDs.get()?, api.clGetPlatformInfo.get()?);
    let (mut platforms, mut count) = ([null_mut(); 32], 0);
    // SAFETY: the array has room for the length given.
    check(unsafe { get_ids(platforms.len() as u32, platforms.as_mut_ptr(), &mut count) })?;
    for &platform in platforms.iter().take(count as usize) {
        for query in [PlatformInfo::Name, PlatformInfo::Version] {
            let mut text = [0u8; 1024];
            // SAFETY: the library listed the platform, and the array has room for the size given.
            check(unsafe {
                get_info(platform, query.code(), text.len(), text.as_mut_ptr().cast(), null_mut())
            })?;
            println!("{query}: {}", CStr::from_bytes_until_nul(&text)?.to_string_lossy());
        }
    }
    Ok(())
}

fn check(status: cl_int) -> Result<(), &'static str> {
    if status == CL_SUCCESS { Ok(()) } else { Err(decode_error(status)) }
}
