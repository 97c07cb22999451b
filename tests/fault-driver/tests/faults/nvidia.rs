//! The remedies for NVIDIA's driver, on a platform that gives its name.

use ferrocl::constants::PlatformInfo;
use ferrocl::prelude::*;
use ferrocl::{MemOptions, Result};
use ferrocl_fault_driver::play;
use ferrocl_fault_driver::roles::{Refusal, answering, limited_memory, no_early_sub_buffers};

use crate::{new_queue, on_fault_driver, programs};

fn play_nvidia() {
    play(&[
        answering("clGetPlatformInfo", PlatformInfo::Name.code(), b"NVIDIA CUDA\0"),
        limited_memory(1 << 20, Refusal::AtFirstUse),
        no_early_sub_buffers(),
    ]);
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
fn a_buffer_that_cannot_be_given_memory_is_refused_when_it_is_made() {
    on_fault_driver(|| {
        play_nvidia();
        let queue = new_queue().unwrap();
        let error = queue.adopt(vec![0u8; 2 << 20]).unwrap_err().to_string();
        assert!(error.contains("CL_MEM_OBJECT_ALLOCATION_FAILURE"), "{error}");
        programs::buffers(&queue).unwrap();
    });
}
