use ferrocl_info::constants::{DeviceInfo, DeviceType, PartitionProperty};
use ferrocl_info::sys::{CommandBufferApi, Extension, GlSharingApi, RecordApi};
use ferrocl_info::*;

use crate::fixture::{Fixture, assert_answered, skip};

#[test]
fn a_device_is_described_in_real_types() {
    let device = default_device().unwrap();
    assert!(device.platform().devices().unwrap().contains(&device));
    assert!(format!("{device:?}").contains(&device.name().unwrap()));
    assert!(device.version().unwrap() >= device.api_version().unwrap());
    assert!(device.newest_c_version().unwrap() >= Version::V1_2);
    assert_eq!(
        device.max_work_item_sizes().unwrap().len(),
        device.max_work_item_dimensions().unwrap() as usize
    );
    assert!(
        device.has_extension("cl_khr_byte_addressable_store")
            && !device.has_extension("cl_khr_byte")
    );
    assert_eq!((device.parent_device(), device.partition_type()), (Ok(None), Ok(None)));
    assert_eq!(device.platform().devices_of(DeviceType::empty()), Ok(Vec::new()));
    assert_eq!(decent_platform(), Ok(device.platform()));
}

#[test]
fn a_report_has_each_core_query_once_under_its_c_name() {
    let device = default_device().unwrap();
    assert_answered(&device.platform().report(), &[]);
    let report = device.report();
    let is_core = |query: &DeviceInfo| query.code() < 0x1080 && *query != DeviceInfo::HalfFpConfig;
    for query in DeviceInfo::iter().filter(is_core) {
        assert_eq!(
            report.fields().iter().filter(|field| field.name == query.c_name()).count(),
            1,
            "{query}"
        );
    }
    assert_eq!(report.to_string().lines().count(), report.fields().len());
}

#[test]
fn a_platform_is_found_from_raw_handles() {
    let Fixture { platform, device, context } = Fixture::new();
    assert_eq!(Platform::from_raw(platform.as_raw()), Ok(platform));
    assert!(Platform::from_raw(std::ptr::null_mut()).is_err());
    // SAFETY: both objects are live.
    let found =
        unsafe { [Platform::of_device(device.as_raw()), Platform::of_context(context.as_raw())] };
    assert_eq!(found, [Ok(platform), Ok(platform)]);
}

#[test]
fn timers_advance_or_say_that_they_are_missing() {
    let device = default_device().unwrap();
    if device.platform().host_timer_resolution().is_ok_and(|tick| !tick.is_zero()) {
        let first = device.device_and_host_timer().unwrap();
        assert!(!first.host.is_zero() && device.host_timer().unwrap() >= first.host);
    } else {
        assert!(matches!(
            device.host_timer(),
            Err(Error::TooOld { .. } | Error::Unsupported { .. })
        ));
    }
}

#[test]
fn a_sub_device_knows_its_origin_and_lives_as_long_as_its_queue() {
    let device = default_device().unwrap();
    if !device.partition_properties().unwrap().contains(&PartitionProperty::ByCounts) {
        return skip("sub-devices");
    }
    let (platform, partition) = (device.platform(), Partition::ByCounts(vec![1]));
    let (properties, mut raw) = (partition.to_properties(), std::ptr::null_mut());
    // SAFETY: the device can be split this way, into one part, whose reference the handle adopts.
    let part = unsafe {
        call!(
            platform,
            clCreateSubDevices(device.as_raw(), properties.as_ptr(), 1, &mut raw, &mut 0)
        )
        .unwrap();
        Device::from_raw(platform, raw)
    };
    assert_eq!(
        (part.parent_device(), part.partition_type()),
        (Ok(Some(device)), Ok(Some(partition)))
    );
    let before = part.reference_count().unwrap();
    let copy = part.clone();
    assert_eq!(part.reference_count(), Ok(before + 1));

    let queue = Fixture::on(copy).queue();
    drop(part);
    // Intel refuses a new reference once all are gone; no driver may hand out a freed device.
    match queue.device() {
        Ok(part) => assert_eq!(part.max_compute_units(), Ok(1)),
        Err(error) => assert_eq!(error.code(), Some(constants::ErrorCode::InvalidDevice)),
    }
}

#[test]
fn command_buffer_functions_resolve_where_the_device_has_them() {
    let fixture = Fixture::new();
    let table: CommandBufferApi = fixture.platform.extension();
    if !fixture.device.has_extension(CommandBufferApi::NAME) {
        return skip("command buffers");
    }
    assert!(fixture.device.extension_version(CommandBufferApi::NAME).unwrap().is_some());
    assert!(fixture.platform.extension::<RecordApi>().clCommandCopyBufferKHR.is_present());
    let (platform, queue) = (fixture.platform, fixture.queue());
    // SAFETY: the device has the extension, the queue is live, and the buffer is released once.
    unsafe {
        let commands =
            create!(platform, table.clCreateCommandBufferKHR(1, &queue.as_raw(), std::ptr::null()))
                .unwrap();
        assert_eq!(call!(platform, table.clFinalizeCommandBufferKHR(commands)), Ok(()));
        assert_eq!(call!(platform, table.clReleaseCommandBufferKHR(commands)), Ok(()));
    }
}

#[test]
fn the_opengl_sharing_functions_resolve() {
    let sharing = default_device().unwrap().platform().extension::<GlSharingApi>();
    // A loader need not export the two with a suffix, and only a platform that shares has them.
    let mut missing = sharing.symbols().into_iter().filter(|symbol| !symbol.is_present());
    assert_eq!(missing.find(|symbol| !symbol.name().ends_with("KHR")).map(|s| s.name()), None);
}
