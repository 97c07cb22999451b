//! One cause has one variant, and no cause is hidden.

use std::num::ParseIntError;
use std::{fs, io};

use anyhow::Context as _;
use ferrocl::constants::ErrorCode;
use ferrocl::prelude::*;
use ferrocl::{Error, Version, info};

fn failure_of<T>(body: impl FnOnce() -> ferrocl::Result<T>) -> Error {
    body().err().expect("the call should fail")
}

#[test]
fn a_query_that_does_not_suit_its_object_is_a_misuse() {
    let error = failure_of(|| with_default(|| Ok(info::Platform::from_raw(std::ptr::null_mut())?)));
    assert!(matches!(error, Error::Misuse { code: ErrorCode::InvalidPlatform, .. }), "{error}");
}

#[test]
fn what_a_driver_lacks_is_unsupported_whichever_layer_notices() {
    let device = info::default_device().unwrap();
    // No device has both vendors' queries.
    let error = failure_of(|| Ok((device.warp_size_nv()?, device.simd_width_amd()?)));
    assert!(matches!(&error, Error::Unsupported { feature, .. } if feature.contains("needs cl_")));

    let (needed, found) = (Version::V2_0, Version::V1_2);
    let error = Error::from(info::Error::TooOld { function: "clSVMAlloc", needed, found });
    assert!(matches!(error, Error::Unsupported { .. }));
    assert!(error.to_string().contains("clSVMAlloc needs OpenCL 2.0"), "{error}");
}

#[test]
fn a_drivers_refusal_is_a_driver_error_and_its_source() {
    let refusal = info::Error::call("clFlush", ErrorCode::OutOfResources.code());
    let error = Error::from(refusal.clone());
    assert!(matches!(error, Error::Driver { .. }));
    assert_eq!(error.downcast_ref(), Some(&refusal));
    assert_eq!(format!("{error:?}"), error.to_string());
}

#[test]
fn an_io_error_is_io_with_or_without_a_path() {
    let bare = failure_of(|| Ok(fs::read("no/such/file")?));
    let named = failure_of(|| with_default(|| Program::file("no/such/file.cl").build()));
    assert!(named.to_string().starts_with("no/such/file.cl: "), "{named}");
    assert_eq!(bare.to_string(), fs::read("no/such/file").unwrap_err().to_string());
    for error in [bare, named] {
        assert!(matches!(error, Error::Io { .. }), "{error}");
        assert_eq!(error.downcast_ref::<io::Error>().unwrap().kind(), io::ErrorKind::NotFound);
    }
}

#[test]
fn a_host_without_memory_has_its_own_variant() {
    let error = Error::from(info::Error::HostMemory { bytes: 1 << 30 });
    assert!(matches!(error, Error::HostMemory { len: 0x4000_0000, element_size: 1, .. }));
    assert_eq!(error.code(), Some(ErrorCode::OutOfHostMemory));
}

#[test]
fn the_callers_own_error_is_in_the_chain() {
    let error = anyhow::Error::from(failure_of(|| "x".parse::<u32>().map_err(Error::other)));
    assert!(error.chain().any(|cause| cause.is::<ParseIntError>()));
    assert!(error.downcast_ref::<Error>().unwrap().downcast_ref::<ParseIntError>().is_some());
}

#[test]
fn an_error_returned_from_main_reads_whole() {
    let parsed = "x".parse::<u32>().context("the size is no number").context("bad arguments");
    let error = Error::other(parsed.unwrap_err());
    assert!(error.downcast_ref::<ParseIntError>().is_some());
    assert_eq!(
        format!("{error:?}"),
        "bad arguments\ncaused by: the size is no number\ncaused by: invalid digit found in string"
    );
}
