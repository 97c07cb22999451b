//! The strict driver refuses each undefined sequence of raw calls, and takes its nearest right one.

use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::sync::{Arc, mpsc};
use std::thread;

use ferrocl::constants::{BufferCreateType, MapFlags};
use ferrocl::info::{call, create};
use ferrocl::prelude::*;
use ferrocl::sys::*;
use ferrocl::{Platform, Result};
use ferrocl_fault_driver::{Role, ledger, play, strict};
use ferrocl_tests::PATIENCE;

use crate::on_fault_driver;

const HALF: usize = 1024;
const SOURCE: &str =
    "kernel void look(global const int* x) {} kernel void change(global int* x) {}";

/// Raw calls on a buffer of two halves. They only ever give the driver live objects, and ranges
/// within them, except where the strict driver is to refuse the call. Errors show as violations.
struct Raw {
    platform: Platform,
    context: Context,
    buffer: cl_mem,
    queues: [cl_command_queue; 2],
}

/// Makes the call, and drops its status.
macro_rules! raw {
    ($raw:expr, $function:ident $arguments:tt) => {
        // SAFETY: see `Raw`.
        drop(unsafe { call!($raw.platform, $function $arguments) })
    };
}

/// Makes an object, or null.
macro_rules! new {
    ($raw:expr, $function:ident $arguments:tt) => {
        // SAFETY: see `Raw`.
        unsafe { create!($raw.platform, $function $arguments) }.unwrap_or(null_mut())
    };
}

impl Raw {
    fn new() -> Result<Self> {
        let context = Context::new(&[ferrocl::info::default_device()?])?;
        let mut raw = Self {
            platform: context.platform(),
            context,
            buffer: null_mut(),
            queues: [null_mut(); 2],
        };
        raw.buffer = new!(raw, clCreateBuffer(raw.context.as_raw(), 0, 2 * HALF, null_mut()));
        raw.queues = [(); 2].map(|()| raw.queue(QueueProperties::empty()));
        Ok(raw)
    }

    fn queue(&self, properties: QueueProperties) -> cl_command_queue {
        let device = self.context.devices()[0].as_raw();
        new!(self, clCreateCommandQueue(self.context.as_raw(), device, properties.bits()))
    }

    fn half(&self, index: usize) -> cl_mem {
        let (region, kind) = ([index * HALF, HALF], BufferCreateType::Region.code());
        new!(self, clCreateSubBuffer(self.buffer, 0, kind, region.as_ptr().cast()))
    }

    fn user_event(&self) -> cl_event {
        new!(self, clCreateUserEvent(self.context.as_raw()))
    }

    /// Fills the first half of `memory` after `waits`, and flushes.
    fn fill(&self, queue: cl_command_queue, memory: cl_mem, waits: &[cl_event]) -> cl_event {
        let event = self.fill_only(queue, memory, waits);
        raw!(self, clFlush(queue));
        event
    }

    fn fill_only(&self, queue: cl_command_queue, memory: cl_mem, waits: &[cl_event]) -> cl_event {
        let (mut event, zero) = (null_mut(), [0u8].as_ptr().cast());
        let (count, list) =
            (waits.len() as u32, if waits.is_empty() { null() } else { waits.as_ptr() });
        raw!(self, clEnqueueFillBuffer(queue, memory, zero, 1, 0, HALF, count, list, &mut event));
        event
    }

    fn map(&self, flags: MapFlags, offset: usize) -> *mut c_void {
        let (queue, flags) = (self.queues[0], flags.bits());
        new!(
            self,
            clEnqueueMapBuffer(queue, self.buffer, 1, flags, offset, HALF, 0, null(), null_mut())
        )
    }

    fn unmap(&self, pointer: *mut c_void) -> cl_event {
        let mut event = null_mut();
        raw!(
            self,
            clEnqueueUnmapMemObject(self.queues[0], self.buffer, pointer, 0, null(), &mut event)
        );
        event
    }

    fn wait(&self, event: cl_event) {
        raw!(self, clWaitForEvents(1, &event));
    }

    fn kernel(&self, name: &str, memory: cl_mem) -> Kernel {
        let kernel = Program::source(SOURCE).build_in(&self.context).unwrap().kernel(name).unwrap();
        raw!(self, clSetKernelArg(kernel.as_raw(), 0, 8, (&raw const memory).cast()));
        kernel
    }

    fn launch(&self, kernel: &Kernel) {
        let (queue, kernel) = (self.queues[0], kernel.as_raw());
        raw!(
            self,
            clEnqueueNDRangeKernel(queue, kernel, 1, null(), &1, null(), 0, null(), null_mut())
        );
        raw!(self, clFinish(queue));
    }
}

/// Runs `calls` with `is_wrong` false, which must pass, and then true, which must break `rule`.
#[track_caller]
fn breaks(rule: &str, calls: impl Fn(&Raw, bool)) {
    breaks_with(&[], rule, calls);
}

#[track_caller]
fn breaks_with(later_roles: &[Role], rule: &str, calls: impl Fn(&Raw, bool)) {
    on_fault_driver(|| {
        play(&[&[strict()], later_roles].concat());
        calls(&Raw::new().unwrap(), false);
        assert_eq!(ledger().take_violations(), [""; 0]);
        calls(&Raw::new().unwrap(), true);
        let violations = ledger().take_violations();
        assert!(matches!(&violations[..], [only] if only.contains(rule)), "{violations:?}");
    });
}

#[test]
fn a_command_on_the_unmapped_half_of_a_mapped_buffer() {
    breaks("uses memory that may be mapped", |raw, is_wrong| {
        let mapped = raw.map(MapFlags::WRITE, HALF);
        if !is_wrong {
            raw.unmap(mapped);
        }
        assert_eq!(raw.fill(raw.queues[0], raw.buffer, &[]).is_null(), is_wrong);
    });
}

#[test]
fn a_command_that_does_not_wait_for_the_unmap() {
    breaks("uses memory that may be mapped", |raw, is_wrong| {
        let unmapped = raw.unmap(raw.map(MapFlags::WRITE, 0));
        if !is_wrong {
            raw.wait(unmapped);
        }
        raw.fill(raw.queues[1], raw.half(1), &[]);
    });
}

#[test]
fn a_map_that_does_not_wait_for_a_command() {
    breaks("maps memory that may be in use", |raw, is_wrong| {
        raw.fill(raw.queues[usize::from(is_wrong)], raw.buffer, &[]);
        raw.map(MapFlags::READ, HALF);
    });
}

#[test]
fn a_kernel_that_can_write_under_a_map_for_reading() {
    breaks("uses memory that may be mapped", |raw, is_wrong| {
        raw.map(MapFlags::READ, 0);
        raw.launch(&raw.kernel(if is_wrong { "change" } else { "look" }, raw.buffer));
    });
}

#[test]
fn overlapping_maps_for_writing() {
    breaks("overlaps another mapping", |raw, is_wrong| {
        raw.map(MapFlags::WRITE, 0);
        raw.map(MapFlags::WRITE, HALF - usize::from(is_wrong));
    });
}

#[test]
fn an_unmap_of_memory_that_a_transfer_still_reads() {
    breaks("races for the host memory", |raw, is_wrong| {
        let target = new!(raw, clCreateBuffer(raw.context.as_raw(), 0, HALF, null_mut()));
        let (mapped, queue) = (raw.map(MapFlags::WRITE, 0), raw.queues[usize::from(is_wrong)]);
        raw!(raw, clEnqueueWriteBuffer(queue, target, 0, 0, HALF, mapped, 0, null(), null_mut()));
        raw.unmap(mapped);
    });
}

#[test]
fn a_second_unmap() {
    breaks("ends a mapping that is not there", |raw, is_wrong| {
        let mapped = raw.map(MapFlags::READ, 0);
        (0..=u8::from(is_wrong)).for_each(|_| _ = raw.unmap(mapped));
    });
}

#[test]
fn a_command_that_a_user_event_lets_go_before_the_unmap() {
    breaks("uses memory that may be mapped", |raw, is_wrong| {
        let (mapped, go) = (raw.map(MapFlags::WRITE, HALF), raw.user_event());
        raw.fill(raw.queues[1], raw.buffer, &[go]);
        if !is_wrong {
            raw.wait(raw.unmap(mapped));
        }
        raw!(raw, clSetUserEventStatus(go, 0));
    });
}

#[test]
fn a_parent_beside_its_sub_buffer() {
    breaks("a buffer and its sub-buffer at once", |raw, is_wrong| {
        let back = raw.fill(raw.queues[0], raw.half(1), &[]);
        raw.fill(raw.queues[1], raw.half(0), &[]);
        raw.fill(raw.queues[1], raw.buffer, &[back][usize::from(is_wrong)..]);
    });
}

#[test]
fn one_buffer_on_two_queues_with_no_finish_between() {
    breaks("while another queue does", |raw, is_wrong| {
        raw.fill(raw.queues[0], raw.buffer, &[]);
        raw!(raw, clFinish(raw.queues[usize::from(is_wrong)]));
        raw.fill(raw.queues[1], raw.buffer, &[]);
    });
}

#[test]
fn a_marker_where_an_out_of_order_queue_needs_a_barrier() {
    breaks("races with a command of its queue", |raw, is_wrong| {
        let queue = raw.queue(QueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE);
        raw.fill(queue, raw.buffer, &[]);
        match is_wrong {
            true => raw!(raw, clEnqueueMarkerWithWaitList(queue, 0, null(), &mut null_mut())),
            false => raw!(raw, clEnqueueBarrierWithWaitList(queue, 0, null(), null_mut())),
        }
        raw.fill(queue, raw.buffer, &[]);
    });
}

#[test]
fn a_wait_for_a_queue_that_was_not_flushed() {
    breaks("was not flushed", |raw, is_wrong| {
        let fill = if is_wrong { Raw::fill_only } else { Raw::fill };
        raw.fill(raw.queues[1], raw.buffer, &[fill(raw, raw.queues[0], raw.buffer, &[])]);
    });
}

#[test]
fn a_wait_for_an_event_whose_queue_is_gone() {
    breaks("an event whose queue is gone", |raw, is_wrong| {
        let filled = raw.fill(raw.queues[1], raw.buffer, &[]);
        raw.wait(filled);
        raw!(raw, clReleaseCommandQueue(raw.queues[usize::from(is_wrong)]));
        raw.wait(filled);
    });
}

#[test]
fn a_release_of_memory_behind_an_unset_user_event() {
    breaks("behind an unset user event", |raw, is_wrong| {
        let go = raw.user_event();
        raw.fill(raw.queues[0], raw.half(1), &[go]);
        raw.fill(raw.queues[0], raw.buffer, &[]);
        if !is_wrong {
            raw!(raw, clSetUserEventStatus(go, 0));
        }
        raw!(raw, clReleaseMemObject(raw.buffer));
    });
}

#[test]
fn a_release_of_an_unset_user_event() {
    breaks("lets go of an unset user event", |raw, is_wrong| {
        let go = raw.user_event();
        raw.fill(raw.queues[0], raw.buffer, &[go][usize::from(!is_wrong)..]);
        raw!(raw, clReleaseEvent(go));
    });
}

#[test]
fn a_launch_whose_argument_was_released() {
    breaks("uses memory after its last release", |raw, is_wrong| {
        let halves = [raw.half(0), raw.half(1)];
        let kernel = raw.kernel("look", halves[1]);
        raw!(raw, clReleaseMemObject(halves[usize::from(is_wrong)]));
        raw.launch(&kernel);
    });
}

#[test]
fn shared_memory_that_is_freed_under_a_command_or_a_buffer() {
    for rule in ["may still use", "a buffer that is not released"] {
        breaks(rule, |raw, is_wrong| {
            let (api, context) = (ferrocl::sys::api().unwrap(), raw.context.as_raw());
            // SAFETY: see `Raw`.
            let shared = unsafe { api.clSVMAlloc.get().unwrap()(context, 0, HALF, 0) };
            let over =
                new!(raw, clCreateBuffer(context, MemFlags::USE_HOST_PTR.bits(), HALF, shared));
            let filled = raw.fill(raw.queues[0], over, &[]);
            if !(is_wrong && rule == "may still use") {
                raw.wait(filled);
            }
            if !is_wrong {
                raw!(raw, clReleaseMemObject(over));
            }
            // SAFETY: see `Raw`.
            unsafe { api.clSVMFree.get().unwrap()(context, shared) };
        });
    }
}

#[test]
fn a_second_replay_beside_the_first() {
    breaks("races with a command of its queue", |raw, is_wrong| {
        let api = raw.platform.extension::<CommandBufferApi>();
        let queue = raw.queue(QueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE);
        let kernel = raw.kernel("look", raw.buffer);
        // SAFETY: see `Raw`.
        unsafe {
            let commands =
                create!(raw.platform, api.clCreateCommandBufferKHR(1, &queue, null())).unwrap();
            let (kernel, none) = (kernel.as_raw(), null_mut());
            call!(
                raw.platform,
                api.clCommandNDRangeKernelKHR(
                    commands,
                    none,
                    null(),
                    kernel,
                    1,
                    null(),
                    &1,
                    &1,
                    0,
                    null(),
                    null_mut(),
                    null_mut()
                )
            )
            .unwrap();
            call!(raw.platform, api.clFinalizeCommandBufferKHR(commands)).unwrap();
            for _ in 0..2 {
                _ = call!(
                    raw.platform,
                    api.clEnqueueCommandBufferKHR(0, null_mut(), commands, 0, null(), null_mut())
                );
                if !is_wrong {
                    call!(raw.platform, clFinish(queue)).unwrap();
                }
            }
        }
        raw!(raw, clFinish(queue));
    });
}

#[test]
fn a_blocking_call_in_a_callback() {
    type Work<'a> = Box<dyn FnOnce() + 'a>;
    unsafe extern "system" fn run(_: cl_event, _: i32, work: *mut c_void) {
        // SAFETY: this is the box from below, whose borrows the test keeps until it has run.
        unsafe { Box::from_raw(work.cast::<Work>())() }
    }
    breaks("in an event's callback", |raw, is_wrong| {
        let (done, is_done) = mpsc::channel();
        let work: Work = Box::new(move || {
            match is_wrong {
                true => raw!(raw, clFinish(raw.queues[1])),
                false => raw!(raw, clFlush(raw.queues[1])),
            }
            done.send(()).unwrap();
        });
        let filled = raw.fill(raw.queues[0], raw.buffer, &[]);
        raw!(raw, clSetEventCallback(filled, 0, Some(run), Box::into_raw(Box::new(work)).cast()));
        is_done.recv_timeout(PATIENCE).unwrap();
        // The callback has shown that the fill is over.
        raw.fill(raw.queues[1], raw.buffer, &[]);
    });
}

#[test]
fn an_argument_that_is_set_during_a_launch() {
    // Sets one from another thread, in the middle of each launch, of the kernel that it is sent.
    let (kernels, sent) = mpsc::channel::<(Platform, usize)>();
    let sent = std::sync::Mutex::new(sent);
    let meddling: Role = Arc::new(move |call| {
        if call.name == "clEnqueueNDRangeKernel" {
            let (platform, kernel) = sent.lock().unwrap().recv().unwrap();
            let set = move || {
                // SAFETY: the kernel is alive, and a buffer parameter takes null.
                _ = unsafe { call!(platform, clSetKernelArg(kernel as _, 0, 8, null())) };
            };
            thread::spawn(set).join().unwrap();
        }
        None
    });
    breaks_with(&[meddling], "while another thread does", |raw, is_wrong| {
        let both = ["change", "look"].map(|name| raw.kernel(name, raw.buffer));
        kernels.send((raw.platform, both[usize::from(is_wrong)].as_raw() as usize)).unwrap();
        raw.launch(&both[1]);
    });
}
