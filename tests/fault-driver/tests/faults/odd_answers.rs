//! One odd answer spoils its own field, and nothing else.

use std::sync::Arc;

use ferrocl::constants::{
    ChannelOrder, ChannelType, DeviceInfo, ErrorCode, MemObjectType, PlatformInfo,
};
use ferrocl::info::{Report, Version, default_device};
use ferrocl::prelude::*;
use ferrocl_fault_driver::roles::{answering, failing, refusing};
use ferrocl_fault_driver::{Role, play};

use crate::{new_queue, on_fault_driver, programs};

fn device_answer(query: DeviceInfo, value: &[u8]) -> Role {
    answering("clGetDeviceInfo", query.code(), value)
}

/// The names of the fields in which the two differ.
fn differences(plain: &Report, odd: &Report) -> Vec<&'static str> {
    assert_eq!(plain.fields().len(), odd.fields().len());
    let pairs = plain.fields().iter().zip(odd.fields());
    pairs.filter(|(plain, odd)| plain != odd).map(|(plain, _)| plain.name).collect()
}

#[test]
fn a_failed_query_spoils_only_its_field_of_the_report() {
    on_fault_driver(|| {
        let device = default_device().unwrap();
        let plain = device.report();
        let query = DeviceInfo::MaxClockFrequency;
        play(&[refusing("clGetDeviceInfo", query.code(), ErrorCode::InvalidValue.code())]);
        let odd = device.report();
        assert_eq!(differences(&plain, &odd), [query.c_name()]);
        let text = odd.to_string();
        let line = text.lines().find(|line| line.starts_with(query.c_name())).unwrap();
        assert!(line.contains("CL_INVALID_VALUE"), "{line}");
        programs::saxpy(&new_queue().unwrap()).unwrap();
    });
}

#[test]
fn odd_bytes_in_a_string_spoil_nothing_else() {
    on_fault_driver(|| {
        let device = default_device().unwrap();
        let plain = device.report();
        let cases: [(&[u8], &str); 5] = [
            (b"Caf\xe9 GPU\0", "Caf\u{fffd} GPU"),
            (b"short\0junk\0", "short\u{fffd}junk"),
            (b"padded\0\0\0\0", "padded"),
            (b"unterminated", "unterminated"),
            (b"", ""),
        ];
        for (bytes, text) in cases {
            play(&[device_answer(DeviceInfo::Name, bytes)]);
            assert_eq!(device.name().unwrap(), text);
            assert_eq!(differences(&plain, &device.report()), ["CL_DEVICE_NAME"]);
            programs::saxpy(&new_queue().unwrap()).unwrap();
        }
    });
}

#[test]
fn an_answer_too_large_for_its_type_is_an_error_of_that_field() {
    on_fault_driver(|| {
        let device = default_device().unwrap();
        let plain = device.report();
        play(&[device_answer(DeviceInfo::GlobalMemCacheSize, &[1; 64])]);
        assert!(device.global_mem_cache_size().is_err());
        assert_eq!(differences(&plain, &device.report()), ["CL_DEVICE_GLOBAL_MEM_CACHE_SIZE"]);
    });
}

#[test]
fn unknown_codes_and_bits_are_kept() {
    on_fault_driver(|| {
        let kind = DeviceType::CPU.bits() | 1 << 20;
        play(&[
            device_answer(DeviceInfo::Type, &kind.to_ne_bytes()),
            device_answer(DeviceInfo::LocalMemType, &77u32.to_ne_bytes()),
        ]);
        let device = default_device().unwrap();
        assert_eq!(device.device_type().unwrap().bits(), kind);
        assert_eq!(device.local_mem_type().unwrap().code(), 77);
        programs::saxpy(&new_queue().unwrap()).unwrap();
    });
}

#[test]
fn an_unknown_error_code_reaches_the_user() {
    on_fault_driver(|| {
        play(&[failing("clEnqueueNDRangeKernel", -12345)]);
        let error = programs::saxpy(&new_queue().unwrap()).unwrap_err();
        assert_eq!((error.raw_code(), error.code()), (Some(-12345), None));
        let text = error.to_string();
        assert!(text.contains("saxpy") && text.contains("-12345"), "{text}");
    });
}

#[test]
fn an_unknown_image_format_is_listed_beside_the_known_ones() {
    on_fault_driver(|| {
        let (rgba, bytes) = (ChannelOrder::Rgba.code(), ChannelType::UnormInt8.code());
        let formats = [[0x7777, bytes], [rgba, 0x7778], [rgba, bytes]];
        play(&[Arc::new(move |call| {
            let lists_formats = call.name == "clGetSupportedImageFormats";
            lists_formats.then(|| call.list("image_formats", "num_image_formats", &formats))
        })]);
        let queue = new_queue().unwrap();
        let listed =
            queue.context().supported_image_formats(MemFlags::READ_WRITE, MemObjectType::Image2d);
        let codes =
            |format: &ferrocl::info::ImageFormat| [format.order.code(), format.channel_type.code()];
        assert_eq!(listed.unwrap().iter().map(codes).collect::<Vec<_>>(), formats);
        programs::images(&queue).unwrap();
    });
}

#[test]
fn a_platform_with_a_garbled_version_gets_only_the_oldest_calls() {
    on_fault_driver(|| {
        play(&[answering("clGetPlatformInfo", PlatformInfo::Version.code(), b"Open\xffCL ?\0")]);
        assert_eq!(default_device().unwrap().platform().api_version(), Version::V1_0);
        programs::saxpy(&new_queue().unwrap()).unwrap();
    });
}
