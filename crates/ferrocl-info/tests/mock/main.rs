//! Platforms and faults that no installed driver has, played by `library.c`.
#![cfg(all(unix, not(feature = "linked")))]

use std::cell::Cell;
use std::process::Command;
use std::ptr::null_mut;
use std::sync::Once;

use ferrocl_info::constants::*;
use ferrocl_info::sys::{CommandBufferApi, GlSharingApi};
use ferrocl_info::*;

const DRIVERS: &str = "first.so:second.so:third.so";

/// The mock's first platforms: empty, broken, OpenCL 1.1 and OpenCL 3.0. Every test starts here.
fn mock() -> [Platform; 4] {
    static LOAD: Once = Once::new();
    LOAD.call_once(|| {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let library = folder.path().join("libmock.so");
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/mock/library.c");
        let built =
            Command::new("cc").args(["-shared", "-fPIC", source, "-o"]).arg(&library).status();
        assert!(built.expect("a C compiler").success());
        // SAFETY: every other test waits at this `Once`, so none reads the environment.
        unsafe {
            std::env::set_var(sys::LIBRARY_VARIABLE, &library);
            std::env::remove_var(DEVICE_VARIABLE);
            std::env::set_var("OCL_ICD_FILENAMES", DRIVERS);
        }
        platforms().unwrap();
    });
    platforms().unwrap()[..4].try_into().unwrap()
}

fn chosen(choice: &str) -> String {
    select_device(choice).unwrap().name().unwrap()
}

#[test]
fn the_default_is_the_best_usable_gpu_behind_empty_and_broken_platforms() {
    let [empty, broken, old, new] = mock();
    assert_eq!(default_device().unwrap().name().unwrap(), "Discrete GPU 4090");
    assert_eq!((decent_platform(), devices().unwrap().len()), (Ok(new), 9));
    assert_eq!(old.best_device().unwrap().name().unwrap(), "Old CPU");
    assert_eq!(empty.devices(), Ok(Vec::new()));
    assert!(
        empty.best_device().unwrap_err().to_string().contains("the platform Empty has no device; ")
    );
    let failure = broken.devices().unwrap_err();
    assert_eq!((failure.raw_code(), failure.code()), (Some(-9999), None));
}

#[test]
fn a_device_is_chosen_by_type_index_or_part_of_a_name() {
    mock();
    assert_eq!([chosen("CPU"), chosen(" 0 "), chosen("old")], ["Old CPU"; 3]);
    assert_eq!([chosen("gpu"), chosen("4090"), chosen("new")], ["Discrete GPU 4090"; 3]);
    assert_eq!([chosen("2"), chosen("integRATED")], ["Integrated GPU"; 2]);
    for choice in ["custom", "19", "abacus", "busy"] {
        let message = select_device(choice).unwrap_err().to_string();
        assert!(
            message.contains(choice)
                && message.contains("\n  3: Busy GPU (gpu, New, not available)"),
            "{message}"
        );
    }
}

#[test]
fn a_cpu_ranks_above_an_accelerator_and_an_emulator_last() {
    mock();
    let best_first = ["4090", "integrated", "old", "llvmpipe", "signal", "fpga"];
    let devices = best_first.map(|choice| select_device(choice).unwrap());
    for pair in devices.windows(2) {
        assert_eq!(best_of(&[pair[1].clone(), pair[0].clone()]).as_ref(), Some(&pair[0]));
    }
    assert_eq!(devices[5].platform().driver(), Driver::IntelFpgaEmulator);
    assert_eq!(chosen("accelerator"), "Signal processor");
}

#[test]
fn a_child_process_gets_the_whole_driver_list_that_the_loader_cut() {
    mock();
    let child = Command::new("printenv").arg("OCL_ICD_FILENAMES").output().unwrap();
    assert_eq!(String::from_utf8(child.stdout).unwrap().trim(), DRIVERS);
}

#[test]
fn devices_sort_newest_first() {
    let [_, _, old, new] = mock();
    let mut devices = devices().unwrap();
    sort_by_version(&mut devices);
    let newest_first = [new, platforms().unwrap()[4], old];
    assert_eq!(devices, newest_first.map(|platform| platform.devices().unwrap()).concat());
    assert!(old.is_legacy() && !new.is_legacy());
}

#[test]
fn an_old_platform_gets_no_newer_call_or_query() {
    let [_, broken, old, _] = mock();
    let device = old.best_device().unwrap();
    // SAFETY: the platform is valid.
    let refused = unsafe { call!(old, clUnloadPlatformCompiler(old.as_raw())) }.unwrap_err();
    assert_eq!(
        refused.to_string(),
        "clUnloadPlatformCompiler needs OpenCL 1.2, but the platform has 1.1"
    );
    assert!(matches!(device.svm_capabilities(), Err(Error::TooOld { needed: Version::V2_0, .. })));
    assert!(matches!(device.host_timer(), Err(Error::TooOld { needed: Version::V2_1, .. })));
    assert!(matches!(
        device.report().get("CL_DEVICE_PIPE_SUPPORT"),
        Some(Err(Error::TooOld { .. }))
    ));
    assert_eq!(broken.api_version(), Version::V1_0);
}

#[test]
fn a_vendors_query_needs_its_extension() {
    let [_, _, old, new] = mock();
    let (without, with) = (old.best_device().unwrap(), new.best_device().unwrap());
    assert_eq!(with.warp_size_nv(), Ok(32));
    assert!(
        without
            .warp_size_nv()
            .unwrap_err()
            .to_string()
            .contains("needs cl_nv_device_attribute_query")
    );
    assert_eq!(without.report().get("CL_DEVICE_WARP_SIZE_NV"), None);
}

#[test]
fn a_missing_symbol_is_an_error() {
    let [.., new] = mock();
    // SAFETY: the library has no such function, so there is no call.
    let missing = unsafe { call!(new, clFlush(null_mut())) };
    assert!(matches!(missing, Err(Error::MissingSymbol(symbol)) if symbol.name == "clFlush"));
}

#[test]
fn extension_functions_come_from_their_platform_and_not_from_the_exports() {
    let [empty, _, old, new] = mock();
    let finalize = |platform: Platform| {
        let table: CommandBufferApi = platform.extension();
        // SAFETY: the mock ignores the argument.
        unsafe { invoke!(platform, table.clFinalizeCommandBufferKHR(null_mut())) }
    };
    assert_eq!((finalize(new), finalize(old)), (Ok(-1), Ok(-2)));
    assert!(matches!(finalize(empty), Err(Error::MissingSymbol(_))));
    assert!(new.extension::<GlSharingApi>().clGetGLObjectInfo.is_present());
}

#[test]
fn odd_answers_are_kept_and_affect_no_other_field() {
    let [.., new] = mock();
    let device = new.best_device().unwrap();
    assert_eq!(device.vendor().unwrap(), "Caf\u{FFFD}\u{FFFD}Inc");
    assert_eq!(
        device.extensions().unwrap().iter().collect::<Vec<_>>(),
        ["cl_a", "cl_nv_device_attribute_query"]
    );
    assert_eq!(device.local_mem_type(), Ok(LocalMemType::Unknown(0x7777)));
    assert_eq!(device.single_fp_config().unwrap().bits(), FpConfig::FMA.bits() | 1 << 40);

    let report = device.report().to_string();
    let line = |name: &str| report.lines().find_map(|line| line.strip_prefix(name)).unwrap().trim();
    assert_eq!(line("CL_DEVICE_NAME "), "Discrete GPU 4090");
    assert_eq!(line("CL_DEVICE_SINGLE_FP_CONFIG "), "CL_FP_FMA, 1099511627776");
    assert!(line("CL_DEVICE_VENDOR_ID ").contains("CL_INVALID_VALUE"));
    assert!(line("CL_DEVICE_PROFILE ").contains("more than memory can hold"));

    // SAFETY: the mock never looks at a context.
    let context = unsafe { ContextHandle::from_raw(new, null_mut()) };
    let formats =
        context.supported_image_formats(MemFlags::READ_ONLY, MemObjectType::Image2d).unwrap();
    assert_eq!(
        formats.iter().map(|format| format.order).collect::<Vec<_>>(),
        [ChannelOrder::Unknown(0x4076), ChannelOrder::R]
    );
}

#[test]
fn a_clone_whose_retain_fails_keeps_the_object_alive_and_releases_it_once() {
    let [.., new] = mock();
    let object = [Cell::new(1), Cell::new(1)];
    let [references, retain_fails] = &object;
    // SAFETY: this is the mock's memory object, with one reference, and it outlives the handles.
    let first = unsafe { MemHandle::from_raw(new, object.as_ptr().cast_mut().cast()) };
    let second = first.clone();
    retain_fails.set(0);
    let third = second.clone();
    for handle in [first, third, second] {
        assert!(references.get() > 0i32);
        drop(handle);
    }
    assert_eq!(references.get(), 0);
}
