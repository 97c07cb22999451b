//! Sharing with OpenGL, and imported memory and semaphores, against a played graphics API.

use std::os::fd::BorrowedFd;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::{null_mut, without_provenance_mut};

use ferrocl::prelude::*;
use ferrocl::sharing::{ExternalHandle, GlContext};
use ferrocl::{Error, Result};
use ferrocl_fault_driver::play;
use ferrocl_fault_driver::roles::graphics::{
    self, GL_CONTEXT, WIDTH, graphics, sharing_with_graphics,
};

use crate::{message, new_queue, on_fault_driver};

const GL_TEXTURE_2D: u32 = 0x0de1;
const ADD: &str = "kernel void add(global uchar* x, uchar n) { x[get_global_id(0)] += n; }";

fn with_graphics(test: impl FnOnce() -> Result<()>) {
    on_fault_driver(|| {
        play(&[sharing_with_graphics()]);
        test().unwrap();
    });
}

fn gl_context(address: usize) -> Result<Context> {
    let gl = GlContext::Egl { display: null_mut(), context: without_provenance_mut(address) };
    // SAFETY: the played driver only compares the handle.
    unsafe { Context::sharing_with_gl(gl) }
}

fn is_open(fd: u32) -> bool {
    // SAFETY: the descriptor is only duplicated, which fails if it is closed.
    unsafe { BorrowedFd::borrow_raw(fd as i32) }.try_clone_to_owned().is_ok()
}

#[test]
fn opengls_objects_are_lent_to_a_closure_and_are_back_when_it_returns() {
    with_graphics(|| {
        let context = gl_context(GL_CONTEXT)?;
        assert_eq!(context.devices(), &context.platform().devices()?[1..]);
        let queue = context.default_queue()?;
        let other =
            Queue::new(&context, queue.device(), QueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE)?;
        let add = Program::source(ADD).build_in(&context)?.kernel("add")?;
        (1..=3).for_each(|name| graphics().create(name, &[name as u8; 4 * WIDTH]));
        // SAFETY: the objects exist, and are touched only between the closures.
        let (mut buffer, mut texture, mut target) = unsafe {
            (
                queue.import_gl_buffer::<u8>(1, MemFlags::READ_WRITE)?,
                queue.import_gl_texture::<[u8; 4]>(GL_TEXTURE_2D, 0, 2, MemFlags::READ_ONLY)?,
                queue.import_gl_renderbuffer::<[u8; 4]>(3, MemFlags::WRITE_ONLY)?,
            )
        };
        assert_eq!((buffer.len(), texture.shape()), (4 * WIDTH, Shape::D2([WIDTH, 1])));
        for frame in [10, 20] {
            graphics().bytes(2).fill(frame);
            queue.with_acquired(
                (&mut buffer, vec![&mut texture, &mut target]),
                |(buffer, mut images)| {
                    other.copy_image_to_buffer(images[0], .., buffer)?;
                    // SAFETY: each work-item changes its own element.
                    unsafe { other.launch(&add, buffer.len(), (&mut *buffer, 1u8))? };
                    other.copy_buffer_to_image(buffer, images[1], ..).map(|()| images.clear())
                },
            )?;
            assert_eq!(graphics().bytes(1), [frame + 1; 4 * WIDTH]);
            assert_eq!(graphics().bytes(3), [frame + 1; 4 * WIDTH]);
        }
        Ok(())
    });
}

#[test]
fn objects_are_released_after_an_error_or_a_panic_and_cannot_be_used_then() {
    with_graphics(|| {
        let queue = gl_context(GL_CONTEXT)?.default_queue()?;
        let add = Program::source(ADD).build_in(queue.context())?.kernel("add")?;
        graphics().create(1, &[0; 4]);
        // SAFETY: the object exists, and is touched only between the closures.
        let mut shared = unsafe { queue.import_gl_buffer::<u8>(1, MemFlags::READ_WRITE)? };
        let failed =
            queue.with_acquired(&mut shared, |bytes| queue.fill(bytes, 1).and(bytes.get(4)));
        assert!(failed.is_err() && graphics().bytes(1) == [1; 4]);
        let panics =
            || queue.with_acquired(&mut shared, |bytes| queue.fill(bytes, 2).map(|()| panic!()));
        assert!(catch_unwind(AssertUnwindSafe(panics)).is_err() && graphics().bytes(1) == [2; 4]);

        let bound = queue.with_acquired(&mut shared, |bytes| add.bind((bytes, 1u8)))?;
        // SAFETY: each work-item changes its own element.
        let launch = || unsafe { bound.launch_on(&queue, 4) };
        assert!(message(launch()).contains("with_acquired"));
        queue.with_acquired(&mut shared, |_| launch())?;
        assert_eq!(graphics().bytes(1), [3; 4]);
        assert!(
            message(new_queue()?.with_acquired(&mut shared, |_| Ok(())))
                .contains("another context")
        );
        Ok(())
    });
}

#[test]
fn a_wrong_opengl_context_object_type_or_flag_is_named() {
    with_graphics(|| {
        assert!(message(gl_context(1)).contains("runs that OpenGL context"));
        let queue = gl_context(GL_CONTEXT)?.default_queue()?;
        graphics().create(1, &[0; 4 * WIDTH]);
        // SAFETY: each import is refused.
        unsafe {
            let missing = queue.import_gl_buffer::<u8>(9, MemFlags::READ_WRITE);
            assert!(message(missing).contains("share OpenGL's buffer 9"));
            let flags = queue.import_gl_buffer::<u8>(1, MemFlags::ALLOC_HOST_PTR);
            assert!(message(flags).contains("takes READ_ONLY"));
            assert!(queue.import_gl_renderbuffer::<f32>(1, MemFlags::READ_ONLY).is_err());
        }
        Ok(())
    });
}

#[test]
fn semaphores_order_imported_memory_with_the_other_api_on_any_queue() {
    with_graphics(|| {
        for properties in [QueueProperties::empty(), QueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE]
        {
            let first = new_queue()?;
            let queue = Queue::new(first.context(), first.device(), properties)?;
            let add = Program::source(ADD).build_in(queue.context())?.kernel("add")?;
            let [(memory, bytes), (pixels, picture), (ready, is_ready), (done, is_done)] =
                [0; 4].map(|_| graphics().export(&[0; 4 * WIDTH]));
            let (fd, flags) = (ExternalHandle::OpaqueFd, MemFlags::READ_WRITE);
            // SAFETY: the other API touches the memory only before its signal and after its wait.
            let (mut buffer, mut image, ready, done) = unsafe {
                (
                    queue.import_buffer::<u8>(fd(memory), 4 * WIDTH, flags)?,
                    queue.import_image(fd(pixels), Shape::D2([WIDTH, 1]), Format::RGBA8, flags)?,
                    queue.import_semaphore(fd(ready))?,
                    queue.import_semaphore(fd(done))?,
                )
            };
            assert!(
                [bytes, picture, is_ready, is_done].map(is_open) == [true; 4],
                "the driver owns them"
            );
            for frame in [10, 20] {
                queue.wait_semaphores(&[&ready])?;
                queue.with_acquired((&mut buffer, &mut image), |(buffer, image)| {
                    // SAFETY: each work-item changes its own element.
                    unsafe { queue.launch(&add, buffer.len(), (&mut *buffer, 1u8))? };
                    queue.copy_buffer_to_image(buffer, image, ..)
                })?;
                queue.signal_semaphores(&[&done])?;
                graphics().bytes(bytes).fill(frame);
                graphics::signal(is_ready);
                graphics::wait(is_done);
                assert_eq!(graphics().bytes(picture), [frame + 1; 4 * WIDTH]);
            }
            assert!(message(new_queue()?.wait_semaphores(&[&ready])).contains("another context"));
            queue.finish()?;
        }
        assert_eq!(graphics().live_semaphores(), 0);
        Ok(())
    });
}

#[test]
fn a_driver_without_the_extensions_is_named_and_the_descriptor_is_closed() {
    on_fault_driver(|| {
        assert!(message(gl_context(GL_CONTEXT)).contains("no device has cl_khr_gl_sharing"));
        let (queue, flags) = (new_queue().unwrap(), MemFlags::READ_WRITE);
        let [(memory, first), (semaphore, second)] = [0; 2].map(|_| graphics().export(&[]));
        // SAFETY: each import is refused.
        let errors = unsafe {
            [
                queue.import_gl_buffer::<u8>(1, flags).unwrap_err(),
                queue.import_buffer::<u8>(ExternalHandle::OpaqueFd(memory), 1, flags).unwrap_err(),
                queue.import_semaphore(ExternalHandle::OpaqueFd(semaphore)).unwrap_err(),
            ]
        };
        assert!(
            errors.iter().all(|error| matches!(error, Error::Unsupported { .. })),
            "{errors:?}"
        );
        assert!(!is_open(first) && !is_open(second));
    });
}
