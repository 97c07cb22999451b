//! Raw handles out and in, and sharing a queue with other OpenCL code.

use std::ptr::{null, null_mut};

use ferrocl::constants::{ErrorCode, ExecutionStatus};
use ferrocl::info::{MemHandle, call, create};
use ferrocl::prelude::*;
use ferrocl::sys::{cl_command_queue, cl_event, cl_mem};
use ferrocl::{DeviceQueue, Pipe, Result};
use ferrocl_tests::{Capability, device, in_child, queue, require, scoped};

/// `CLBlastSaxpy`: the count, alpha, then x and y, each with its offset and stride.
#[rustfmt::skip]
type Saxpy = unsafe extern "C" fn(
    usize, f32, cl_mem, usize, usize, cl_mem, usize, usize, *mut cl_command_queue, *mut cl_event,
) -> i32;

const CLBLAST: &str = "libclblast.so.1";

#[test]
fn clblast_computes_on_our_queue_and_buffers_in_program_order() {
    // Intel's runtime does not load after the system's libstdc++, which CLBlast brings in.
    device();
    require!(Capability::Library(CLBLAST));
    // CLBlast calls the driver directly, so it must not race other tests on Oclgrind.
    in_child(&[], || saxpy_through_clblast().unwrap());
}

fn saxpy_through_clblast() -> Result<()> {
    // SAFETY: CLBlast's initialisers are harmless, and the signatures are those of its header.
    let (saxpy, clear_cache) = unsafe {
        let library = Box::leak(Box::new(libloading::Library::new(CLBLAST).unwrap()));
        let clear_cache = library.get::<unsafe extern "C" fn() -> i32>("CLBlastClearCache");
        (library.get::<Saxpy>("CLBlastSaxpy").unwrap(), clear_cache.unwrap())
    };
    let lent = queue();
    let other = lent.sibling(QueueProperties::empty())?;
    let numbers: Vec<f32> = (0..1000u16).map(f32::from).collect();
    let (mut x, mut y) = (other.zeros::<f32>(1000)?, other.filled(1000, 0.5f32)?);
    other.write_async(&mut x, numbers.clone())?;

    let (raw_x, raw_y, mut raw_queue) = (x.as_raw()?, y.as_raw()?, lent.as_raw());
    // SAFETY: the handles are live, and both buffers have 1000 floats.
    let status = lent.external((&x, &mut y), || unsafe {
        saxpy(1000, 2.0, raw_x, 0, 1, raw_y, 0, 1, &mut raw_queue, null_mut())
    })?;
    assert_eq!(status, 0);

    // Neither may overtake CLBlast's kernel, although they are on another queue.
    other.fill(&mut x, -1.0)?;
    assert_eq!(other.to_vec(&y)?, numbers.iter().map(|x| 2.0 * x + 0.5).collect::<Vec<_>>());
    // SAFETY: no routine is running. Its programs would otherwise be released during the exit.
    assert_eq!(unsafe { clear_cache() }, 0);
    Ok(())
}

#[test]
fn a_platform_device_context_and_queue_outlive_the_values_that_they_came_from() -> Result<()> {
    let ours = queue();
    let platform = Platform::from_raw(ours.platform().as_raw())?;
    // SAFETY: `ours` keeps every object alive meanwhile.
    let (same_device, queue) = unsafe {
        assert_eq!(Platform::of_device(device().as_raw())?, platform);
        assert_eq!(Platform::of_context(ours.context().as_raw())?, platform);
        let context = Context::from_raw(platform, ours.context().as_raw())?;
        let device = Device::retain_raw(platform, ours.device().as_raw())?;
        (device, Queue::from_raw(&context, ours.as_raw())?)
    };
    assert_eq!((queue.as_raw(), queue.device()), (ours.as_raw(), &same_device));
    drop(ours);
    assert_eq!(queue.filled(3, 7u8)?.to_vec()?, [7; 3]);
    Ok(())
}

#[test]
fn a_foreign_buffer_and_event_work_with_ours() -> Result<()> {
    let (queue, mut numbers) = (queue(), [1u32, 2, 3]);
    let (platform, context) = (queue.platform(), queue.context().as_raw());
    let (flags, host) = (MemFlags::COPY_HOST_PTR.bits(), numbers.as_mut_ptr().cast());
    // SAFETY: the driver copies the 12 bytes, and each foreign reference is released once.
    let (buffer, event) = unsafe {
        let foreign = create!(platform, clCreateBuffer(context, flags, 12, host))?;
        let foreign = MemHandle::from_raw(platform, foreign);
        let mut marker = null_mut();
        call!(platform, clEnqueueMarkerWithWaitList(queue.as_raw(), 0, null(), &mut marker))?;
        queue.flush()?;
        let event = Event::from_raw(queue.context(), marker)?;
        assert_eq!(event.as_raw(), marker);
        call!(platform, clReleaseEvent(marker))?;
        let buffer = Buffer::<u32>::from_raw(&queue, foreign.as_raw())?;
        assert_eq!(buffer.as_raw()?, foreign.as_raw());
        (buffer, event)
    };
    assert_eq!(queue.after(&[&event]).to_vec(&buffer)?, numbers);
    assert_eq!(event.status()?, ExecutionStatus::Complete);
    Ok(())
}

#[test]
fn a_foreign_program_and_kernel_launch_with_checks() -> Result<()> {
    let queue = queue();
    let (platform, context) = (queue.platform(), queue.context());
    let mut source = c"kernel void seven(global int* x) { x[0] = 7; }".as_ptr();
    let (options, name) = (c"-cl-kernel-arg-info".as_ptr(), c"seven".as_ptr());
    let (mut ints, mut floats) = (queue.zeros::<i32>(1)?, queue.zeros::<f32>(1)?);
    // SAFETY: the strings end in NUL, each foreign reference is released once, and the kernel
    // writes one element.
    unsafe {
        let raw =
            create!(platform, clCreateProgramWithSource(context.as_raw(), 1, &mut source, null()))?;
        assert!(Program::from_raw(context, raw).is_err(), "it is not built yet");
        call!(platform, clBuildProgram(raw, 0, null(), options, None, null_mut()))?;
        let raw_kernel = create!(platform, clCreateKernel(raw, name))?;
        let kernel = Kernel::from_raw(&Program::from_raw(context, raw)?, raw_kernel)?;
        assert_eq!((kernel.program().as_raw(), kernel.as_raw()), (raw, raw_kernel));
        call!(platform, clReleaseKernel(raw_kernel))?;
        call!(platform, clReleaseProgram(raw))?;
        queue.launch(&kernel, 1, &mut ints)?;
        assert!(queue.launch(&kernel, 1, &mut floats).is_err());
    }
    assert_eq!(ints.get(0)?, 7);
    Ok(())
}

#[test]
fn an_image_and_a_sampler_come_back_in() {
    require!(Capability::Images);
    scoped(|| {
        let (queue, pixels) = (Queue::current()?, [[1, 2, 3, 4], [5, 6, 7, 8]]);
        let context = queue.context();
        let image = queue.upload_image(Shape::D2([1, 2]), Format::RGBA8, &pixels)?;
        let sampler = Sampler::new_in(context, true, AddressingMode::Repeat, FilterMode::Linear)?;
        queue.finish()?;
        // SAFETY: the handles are live, and the first image is gone before the second is made.
        let (image, same_sampler) = unsafe {
            let held = MemHandle::retain_raw(queue.platform(), image.as_raw()?)?;
            drop(image);
            assert!(Buffer::<u8>::from_raw(&queue, held.as_raw()).is_err());
            assert!(Image::<u8>::from_raw(&queue, held.as_raw()).is_err());
            let image = Image::<[u8; 4]>::from_raw(&queue, held.as_raw())?;
            (image, Sampler::from_raw(context, sampler.as_raw())?)
        };
        drop(sampler);
        assert_eq!((image.shape(), image.to_vec()?), (Shape::D2([1, 2]), pixels.to_vec()));
        assert_eq!(same_sampler.addressing_mode()?, AddressingMode::Repeat);
        Ok(())
    });
}

#[test]
fn a_pipe_comes_back_in() {
    require!(Capability::Pipes);
    scoped(|| {
        let queue = Queue::current()?;
        let pipe = queue.pipe::<u32>(16)?;
        // SAFETY: the handle is live, and the first pipe is gone before the second is made.
        let pipe = unsafe {
            let held = MemHandle::retain_raw(queue.platform(), pipe.as_raw()?)?;
            drop(pipe);
            assert!(Pipe::<u8>::from_raw(&queue, held.as_raw()).is_err());
            Pipe::<u32>::from_raw(&queue, held.as_raw())?
        };
        assert_eq!(pipe.info()?.max_packets()?, 16);
        Ok(())
    });
}

#[test]
fn a_device_queue_comes_back_in_as_nothing_else() {
    require!(Capability::DeviceQueues);
    scoped(|| {
        let queue = Queue::current()?;
        let context = queue.context();
        let first = DeviceQueue::new(context, queue.device(), None)?;
        let size = first.size()?;
        // SAFETY: both queues are live.
        let second = unsafe {
            assert!(Queue::from_raw(context, first.as_raw()).is_err());
            assert!(DeviceQueue::from_raw(context, queue.as_raw()).is_err());
            DeviceQueue::from_raw(context, first.as_raw())?
        };
        drop(first);
        assert_eq!(second.size()?, size);
        Ok(())
    });
}

#[test]
fn a_handle_of_another_context_is_refused() -> Result<()> {
    let (ours, theirs) = (queue(), queue());
    let (buffer, event) = (theirs.zeros::<u8>(4)?, theirs.marker()?);
    theirs.finish()?;
    // SAFETY: the handles are live objects of this platform.
    unsafe {
        let refused = Queue::from_raw(ours.context(), theirs.as_raw()).unwrap_err();
        assert_eq!(refused.code(), Some(ErrorCode::InvalidCommandQueue));
        assert!(Buffer::<u8>::from_raw(&ours, buffer.as_raw()?).is_err());
        assert!(Event::from_raw(ours.context(), event.as_raw()).is_err());
    }
    Ok(())
}
