//! On an old platform a call has an older equivalent, or is refused with the version that it needs.
//!
//! The role notes each newer call as a violation, which fails the test.

use ferrocl::Version;
use ferrocl::info::default_device;
use ferrocl::prelude::*;
use ferrocl_fault_driver::roles::old_platform;
use ferrocl_fault_driver::{ledger, play};

use crate::{message, new_queue, on_fault_driver, programs};

fn on_each_old_platform(test: impl Fn(Version, &Queue)) {
    for version in [Version::V1_1, Version::V1_2] {
        on_fault_driver(|| {
            play(&[old_platform(version)]);
            test(version, &new_queue().unwrap());
        });
    }
}

#[test]
fn ordinary_programs_run_on_the_older_calls() {
    on_each_old_platform(|version, queue| {
        programs::saxpy(queue).unwrap();
        programs::buffers(queue).unwrap();
        programs::images(queue).unwrap();
        programs::two_queues(queue).unwrap();
        programs::staging(queue).unwrap();
        programs::toolbox(queue).unwrap();
        for function in ["clCreateImage2D", "clEnqueueMarker", "clEnqueueBarrier"] {
            assert_eq!(ledger().calls_of(function) > 0, version == Version::V1_1, "{function}");
        }
    });
}

#[test]
fn a_feature_of_a_later_version_is_refused_by_name() {
    on_each_old_platform(|_, queue| {
        let (context, device) = (queue.context(), queue.device());
        let refusals = [
            (message(programs::shared_memory(queue)), "shared virtual memory (OpenCL 2.0"),
            (message(ferrocl::DeviceQueue::new(context, device, None)), "queues (OpenCL 2.0"),
            (message(queue.pipe::<u32>(4)), "pipes (OpenCL 2.0"),
            (message(device.host_timer()), "2.1"),
            (message(device.svm_capabilities()), "2.0"),
        ];
        for (refusal, cause) in refusals {
            assert!(refusal.contains(cause), "{refusal}");
        }
    });
}

#[test]
fn on_1_1_the_features_of_1_2_are_refused_and_arguments_are_still_counted() {
    on_fault_driver(|| {
        play(&[old_platform(Version::V1_1)]);
        let queue = new_queue().unwrap();
        let mut image = queue.image_zeros(Shape::D2([1, 1]), Format::RGBA8).unwrap();
        let refusals = [
            message(queue.device().partition(Partition::Equally(1))),
            message(Program::source(programs::SAXPY).compile_in(queue.context())),
            message(image.fill(.., [0.0f32; 4])),
            message(queue.image_zeros(Shape::D1(4), Format::RGBA8)),
        ];
        for refusal in refusals {
            assert!(refusal.contains("1.2"), "{refusal}");
        }

        let program = Program::source(programs::SAXPY).build_in(queue.context()).unwrap();
        let (saxpy, x) = (program.kernel("saxpy").unwrap(), queue.zeros::<f32>(1).unwrap());
        // SAFETY: the launch is refused.
        let refusal = message(unsafe { queue.launch(&saxpy, 1, (2.0f32, &x)) });
        assert!(refusal.contains("saxpy") && refusal.contains('3'), "{refusal}");
    });
}

#[test]
fn a_report_keeps_the_old_fields_and_gives_the_version_for_the_new() {
    on_each_old_platform(|version, _| {
        let device = default_device().unwrap();
        assert_eq!(device.api_version().unwrap(), version);
        let report = device.report();
        assert!(report.get("CL_DEVICE_MAX_COMPUTE_UNITS").unwrap().is_ok());
        let newer = message(report.get("CL_DEVICE_MAX_NUM_SUB_GROUPS").unwrap().clone());
        assert!(newer.contains("2.1"), "{newer}");
    });
}
