use std::ptr::{null, null_mut};
use std::time::Duration;

use ferrocl_info::constants::*;
use ferrocl_info::sys::{CL_TRUE, cl_buffer_region, cl_image_desc};
use ferrocl_info::*;

use crate::fixture::{Fixture, assert_answered, make, skip};

#[test]
fn a_context_and_its_queue_name_each_other() {
    let fixture = Fixture::new();
    let (Fixture { platform, device, context }, queue) = (&fixture, fixture.queue());
    assert_eq!(context.devices().unwrap(), std::slice::from_ref(device));
    assert_eq!(
        context.properties().unwrap(),
        [(ContextProperty::Platform, platform.as_raw() as isize)]
    );
    assert_eq!((&queue.context().unwrap(), &queue.device().unwrap()), (context, device));
    assert_eq!(queue.properties(), Ok(QueueProperties::PROFILING_ENABLE));
    assert_answered(&context.report(), &[]);
    assert_answered(&queue.report(), &["CL_QUEUE_SIZE", "CL_QUEUE_DEVICE_DEFAULT"]);
}

#[test]
fn a_clone_holds_one_reference_and_outlives_the_original() {
    let buffer = Fixture::new().buffer(64);
    let copy = buffer.clone();
    assert_eq!((copy.reference_count(), &copy), (Ok(2), &buffer));
    drop(buffer);
    assert_eq!((copy.reference_count(), copy.size()), (Ok(1), Ok(64)));
}

#[test]
fn a_sub_buffer_knows_its_parent() {
    let fixture = Fixture::new();
    let parent = fixture.buffer(16384);
    let (region, kind) =
        (cl_buffer_region { origin: 4096, size: 8 }, BufferCreateType::Region.code());
    let part = make!(
        MemHandle,
        fixture.platform,
        clCreateSubBuffer(parent.as_raw(), 0, kind, (&raw const region).cast())
    );
    assert_eq!(
        (parent.mem_type(), parent.flags()),
        (Ok(MemObjectType::Buffer), Ok(MemFlags::READ_ONLY))
    );
    assert_eq!((parent.associated_memobject(), parent.host_ptr()), (Ok(None), Ok(None)));
    assert_eq!((part.offset(), part.size()), (Ok(4096), Ok(8)));
    assert_eq!(part.associated_memobject(), Ok(Some(parent.clone())));
    assert_answered(&part.report(), &[]);
}

#[test]
fn a_buffer_refuses_the_queries_of_images_and_pipes() {
    let buffer = Fixture::new().buffer(64);
    assert_eq!(
        buffer.width().unwrap_err().to_string(),
        "this query is for an image, not for a CL_MEM_OBJECT_BUFFER"
    );
    assert_eq!(buffer.packet_size().unwrap_err().code(), Some(ErrorCode::InvalidMemObject));
}

#[test]
fn an_image_and_a_sampler_tell_their_settings() {
    let Fixture { platform, device, context } = Fixture::new();
    if !device.image_support().unwrap() {
        return skip("images");
    }
    let (flags, kind) = (MemFlags::READ_ONLY, MemObjectType::Image2d);
    let format = ImageFormat { order: ChannelOrder::Rgba, channel_type: ChannelType::Float };
    assert!(context.supported_image_formats(flags, kind).unwrap().contains(&format));
    let shape = cl_image_desc {
        image_type: kind.code(),
        image_width: 5,
        image_height: 3,
        ..Default::default()
    };
    let image = make!(
        MemHandle,
        platform,
        clCreateImage(context.as_raw(), flags.bits(), &format.into(), &shape, null_mut())
    );
    assert_eq!((image.format(), image.element_size()), (Ok(format), Ok(16)));
    assert_eq!((image.width(), image.height(), image.buffer()), (Ok(5), Ok(3), Ok(None)));
    assert_answered(&image.report(), &[]);

    let (addressing, filter) = (AddressingMode::Repeat, FilterMode::Linear);
    let sampler = make!(
        SamplerHandle,
        platform,
        clCreateSampler(context.as_raw(), CL_TRUE, addressing.code(), filter.code())
    );
    assert_eq!((sampler.addressing_mode(), sampler.filter_mode()), (Ok(addressing), Ok(filter)));
    assert_eq!(sampler.normalized_coords(), Ok(true));
    // SAFETY: the context is alive.
    assert_eq!(unsafe { sampler.context() }.as_ref(), Ok(&context));
    assert_answered(&sampler.report(), &[]);
}

#[test]
fn a_pipe_tells_its_packets() {
    let Fixture { platform, device, context } = Fixture::new();
    if device.max_pipe_args().unwrap_or(0) == 0 {
        return skip("pipes");
    }
    let pipe = make!(MemHandle, platform, clCreatePipe(context.as_raw(), 0, 4, 16, null()));
    assert_eq!((pipe.packet_size(), pipe.max_packets()), (Ok(4), Ok(16)));
    assert_answered(&pipe.report(), &[]);
}

#[test]
fn a_finished_command_has_its_type_queue_and_durations() {
    let fixture = Fixture::new();
    let (platform, queue) = (fixture.platform, fixture.queue());
    let (from, to, mut raw) = (fixture.buffer(4096), fixture.buffer(4096), null_mut());
    // SAFETY: the objects are live, the copy is in bounds, and the handle adopts the new event.
    let (event, its_queue) = unsafe {
        let (from, to) = (from.as_raw(), to.as_raw());
        call!(
            platform,
            clEnqueueCopyBuffer(queue.as_raw(), from, to, 0, 0, 4096, 0, null(), &mut raw)
        )
        .unwrap();
        call!(platform, clWaitForEvents(1, &raw)).unwrap();
        let event = EventHandle::from_raw(platform, raw);
        (event.clone(), event.command_queue())
    };
    assert_eq!(
        (event.command_type(), its_queue),
        (Ok(CommandType::CopyBuffer), Ok(Some(queue.clone())))
    );
    assert_eq!(event.command_execution_status(), Ok(ExecutionStatus::Complete));
    assert_answered(&event.report(), &[]);
    if let (Driver::Rusticl, Err(error)) = (event.platform().driver(), event.durations()) {
        return assert!(matches!(error, Error::Unsupported { .. }), "{error}");
    }
    let (start, end) = (event.command_start().unwrap(), event.command_end().unwrap());
    assert_eq!(event.durations().unwrap().running, end - start);
    assert!(start > Duration::from_nanos(3));
    assert_answered(&event.profiling_report(), &[]);
}

#[test]
fn a_failed_user_event_keeps_its_code_and_has_no_times() {
    let Fixture { platform, context, .. } = Fixture::new();
    let event = make!(EventHandle, platform, clCreateUserEvent(context.as_raw()));
    // SAFETY: the event and its context are live, and it has no queue.
    unsafe {
        call!(platform, clSetUserEventStatus(event.as_raw(), -777)).unwrap();
        assert_eq!((event.command_queue(), event.context()), (Ok(None), Ok(context.clone())));
    }
    assert_eq!(event.command_execution_status(), Ok(ExecutionStatus::Failed(-777)));
    assert_eq!(event.durations().unwrap_err().code(), Some(ErrorCode::ProfilingInfoNotAvailable));
}
