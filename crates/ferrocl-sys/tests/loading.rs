//! Finding the library. Each case runs in a process of its own, since the outcome stands for one.

use std::process::Command;
use std::ptr::null_mut;

/// Whether this is the process that runs the calling test with `FERROCL_LIBRARY` as given. The
/// first process starts that one and checks that it passes.
fn runs_with_library(library: &str) -> bool {
    if std::env::var_os(ferrocl_sys::LIBRARY_VARIABLE).is_some_and(|set| set == library) {
        return true;
    }
    let mut child = Command::new(std::env::current_exe().unwrap());
    child.args(["--exact", std::thread::current().name().unwrap(), "--test-threads=2"]);
    let output = child.env(ferrocl_sys::LIBRARY_VARIABLE, library).output().unwrap();
    let log = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && log.contains("1 passed"), "{log}");
    false
}

#[test]
fn the_table_reaches_the_driver() {
    let api = ferrocl_sys::api().unwrap();
    let mut count = 0;
    // SAFETY: no list is asked for, and `count` can be written.
    let status = unsafe { api.clGetPlatformIDs.get().unwrap()(0, null_mut(), &mut count) };
    assert!(status == ferrocl_sys::CL_SUCCESS && count > 0, "no OpenCL platform: status {status}");
    let mut old = api
        .symbols()
        .into_iter()
        .filter(|symbol| symbol.since() <= ferrocl_sys::constants::Version::V1_2);
    assert_eq!(old.find(|symbol| !symbol.is_present()).map(|symbol| symbol.name()), None);
}

#[test]
#[cfg(feature = "linked")]
fn a_linked_build_uses_the_linkers_addresses_whatever_the_variable_says() {
    if runs_with_library("libNoSuchOpenCL.so") {
        assert_eq!(ferrocl_sys::origin().unwrap().name, None);
        let ours = ferrocl_sys::api().unwrap().clFinish.get().unwrap();
        assert_eq!(ours as *const (), cl_sys::clFinish as *const ());
    }
}

#[cfg(not(feature = "linked"))]
mod searching {
    use super::runs_with_library;

    #[test]
    #[cfg(target_os = "linux")]
    fn the_program_starts_without_opencl_and_tries_the_versioned_name_first() {
        if runs_with_library("") {
            let is_mapped =
                || std::fs::read_to_string("/proc/self/maps").unwrap().contains("libOpenCL");
            assert!(!is_mapped());
            let origin = ferrocl_sys::origin().unwrap();
            assert_eq!((origin.name.as_deref(), origin.failed.len()), (Some("libOpenCL.so.1"), 0));
            assert!(is_mapped());
        }
    }

    #[test]
    fn a_missing_library_is_the_only_one_tried_and_the_error_says_what_to_do() {
        if runs_with_library("libNoSuchOpenCL.so") {
            let error = ferrocl_sys::api().unwrap_err();
            assert!(matches!(&error.attempts[..], [only] if only.name == "libNoSuchOpenCL.so"));
            let message = error.to_string();
            assert!(
                message.contains("unset it") && message.contains(ferrocl_sys::INSTALL_ADVICE),
                "{message}"
            );
        }
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_library_that_is_not_opencl_is_refused() {
        if runs_with_library("libm.so.6") {
            assert!(
                ferrocl_sys::api()
                    .unwrap_err()
                    .to_string()
                    .contains("libm.so.6: not an OpenCL loader")
            );
        }
    }
}
