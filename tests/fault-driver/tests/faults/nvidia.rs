//! The remedies for NVIDIA's driver, on a platform that gives its name.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use ferrocl::constants::PlatformInfo;
use ferrocl::info::{MemHandle, create};
use ferrocl::prelude::*;
use ferrocl::{MemOptions, Result};
use ferrocl_fault_driver::roles::{
    Refusal, answering, failing, limited_memory, no_early_sub_buffers,
};
use ferrocl_fault_driver::{Role, play};

use crate::{new_queue, on_fault_driver, programs};

pub fn name() -> Role {
    answering("clGetPlatformInfo", PlatformInfo::Name.code(), b"NVIDIA CUDA\0")
}

fn play_nvidia() {
    play(&[name(), limited_memory(1 << 20, Refusal::AtFirstUse), no_early_sub_buffers()]);
}

fn foreign(queue: &Queue) -> Result<Buffer<i32>> {
    let (platform, context) = (queue.platform(), queue.context().as_raw());
    // SAFETY: nothing else has the buffer, and only what a launch has written is read.
    unsafe {
        let raw = create!(platform, clCreateBuffer(context, 0, 2048, std::ptr::null_mut()))?;
        Buffer::from_raw(queue, MemHandle::from_raw(platform, raw).as_raw())
    }
}

#[test]
fn every_new_buffer_has_memory_before_its_first_sub_buffer() {
    on_fault_driver(|| {
        play_nvidia();
        let run = || -> Result<()> {
            let queue = new_queue()?;
            let source = "kernel void set(global int* part) { part[get_global_id(0)] = 7; }";
            let set = Program::source(source).build_in(queue.context())?.kernel("set")?;
            // A block whose first write is refused must not come back from the pool unprepared.
            let failed = UserEvent::new(queue.context())?;
            let refusing = queue.after(&[&failed]);
            failed.fail(-1)?;
            assert!(refusing.zeros::<i32>(512).is_err());
            let buffers = [
                // SAFETY: only the half that the launch writes is read.
                unsafe { queue.uninit(512)? },
                queue.adopt(vec![0; 512])?,
                queue.upload_with(&[0; 512], &MemOptions::default())?,
                queue.zeros(512)?,
                foreign(&queue)?,
            ];
            for mut buffer in buffers {
                let mut half = buffer.slice_mut(256..)?;
                // SAFETY: each work-item writes its own element.
                unsafe { queue.launch(&set, 256, (&mut *half,))? };
                assert_eq!(queue.to_vec(&half)?, [7; 256]);
            }
            programs::buffers(&queue)
        };
        run().unwrap();
    });
}

#[test]
fn shared_memory_is_filled_through_a_buffer() {
    on_fault_driver(|| {
        play(&[name(), failing("clEnqueueSVMMemFill", -12345)]);
        programs::shared_memory(&new_queue().unwrap()).unwrap();
    });
}

#[test]
fn shared_memory_is_not_made_while_some_is_being_freed() {
    on_fault_driver(|| {
        let (queue, freeing) = (new_queue().unwrap(), AtomicUsize::new(0));
        play(&[Arc::new(move |call| match call.name {
            "clSVMAlloc" if freeing.load(Ordering::SeqCst) > 0 => Some(0),
            "clSVMFree" => {
                freeing.fetch_add(1, Ordering::SeqCst);
                thread::sleep(Duration::from_millis(2));
                freeing.fetch_sub(1, Ordering::SeqCst);
                None
            }
            _ => None,
        })]);
        let churn = || (0..30).for_each(|_| drop(queue.svm::<u32>(4, Svm::Coarse).unwrap()));
        thread::scope(|scope| (0..3).for_each(|_| _ = scope.spawn(churn)));
    });
}

#[test]
fn a_buffer_that_cannot_be_given_memory_is_refused_when_it_is_made() {
    on_fault_driver(|| {
        play_nvidia();
        let queue = new_queue().unwrap();
        let error = queue.adopt(vec![0u8; 2 << 20]).unwrap_err().to_string();
        assert!(error.contains("CL_MEM_OBJECT_ALLOCATION_FAILURE"), "{error}");
        programs::buffers(&queue).unwrap();
    });
}

#[test]
fn a_command_on_an_out_of_order_queue_counts_as_held_behind_earlier_ones() {
    on_fault_driver(|| {
        play_nvidia();
        let run = || -> Result<()> {
            let queue = new_queue()?;
            let unordered = QueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE;
            let unordered = Queue::new(queue.context(), queue.device(), unordered)?;
            let (mut held, mut free) = (queue.zeros::<u8>(4)?, queue.zeros::<u8>(4)?);
            let gate = UserEvent::new(queue.context())?;
            unordered.after(&[&gate]).fill(&mut held, 1)?;
            unordered.fill(&mut free, 2)?;
            let copy = queue.duplicate(&free)?;
            // A write would wait behind the copy, so the data goes in when the buffer is made.
            play(&[failing("clEnqueueWriteBuffer", -12345)]);
            let uploaded = queue.upload(&vec![3u8; 8 << 20])?;
            gate.complete()?;
            assert_eq!((queue.to_vec(&copy)?, queue.get(&uploaded, 5)?), (vec![2; 4], 3));
            Ok(())
        };
        run().unwrap();
    });
}
