//! The default device is the best of all platforms.

use ferrocl::constants::ErrorCode;
use ferrocl::prelude::*;
use ferrocl_fault_driver::play;
use ferrocl_fault_driver::roles::{empty_then_cpu_then_gpu, failing, no_compiler};

use crate::{message, on_fault_driver, on_fault_driver_with, programs};

fn platform_in_scope() -> ferrocl::Result<String> {
    Ok(Queue::current()?.device().platform().name()?)
}

#[test]
fn a_gpu_behind_an_empty_platform_and_a_cpu_is_chosen_and_works() {
    on_fault_driver(|| {
        play(&[empty_then_cpu_then_gpu()]);
        assert_eq!(with_default(platform_in_scope).unwrap(), "Graphics");
        with_default(|| programs::saxpy(&Queue::current()?)).unwrap();
    });
}

#[test]
fn an_empty_platform_is_listed_and_cannot_be_entered() {
    on_fault_driver(|| {
        play(&[empty_then_cpu_then_gpu()]);
        let platforms = ferrocl::info::platforms().unwrap();
        let counts: Vec<_> = platforms.iter().map(|each| each.devices().unwrap().len()).collect();
        assert_eq!(counts, [0, 1, 1]);
        let refusal = message(with_platform(&platforms[0], platform_in_scope));
        assert!(refusal.contains("Empty has no device"), "{refusal}");
        assert_eq!(with_platform(&platforms[1], platform_in_scope).unwrap(), "Processors");
    });
}

#[test]
fn the_environment_chooses_by_type_index_or_name() {
    for choice in ["cpu", "0", "process"] {
        on_fault_driver_with(&[("FERROCL_DEVICE", choice)], || {
            play(&[empty_then_cpu_then_gpu()]);
            assert_eq!(with_default(platform_in_scope).unwrap(), "Processors");
        });
    }
}

#[test]
fn a_platform_that_cannot_list_its_devices_is_named() {
    on_fault_driver(|| {
        play(&[failing("clGetDeviceIDs", ErrorCode::OutOfHostMemory.code())]);
        let refusal = message(with_default(platform_in_scope));
        assert!(refusal.contains("Portable Computing Language cannot list"), "{refusal}");
        assert!(refusal.contains("CL_OUT_OF_HOST_MEMORY"), "{refusal}");
    });
}

#[test]
fn a_device_with_no_compiler_moves_data_and_says_why_it_cannot_build() {
    on_fault_driver(|| {
        play(&[no_compiler()]);
        let queue = crate::new_queue().unwrap();
        programs::buffers(&queue).unwrap();
        for program in [programs::saxpy, programs::toolbox] {
            let refusal = message(program(&queue));
            assert!(refusal.contains("compiler"), "{refusal}");
        }
    });
}
