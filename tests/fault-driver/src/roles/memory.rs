//! A device with little memory.

use std::sync::Arc;

use ferrocl_sys::constants::ErrorCode;

use crate::ledger::counted_arguments;
use crate::{Call, Ledger, Role, ledger};

/// When a device says that its memory is full.
#[derive(Clone, Copy, Debug)]
pub enum Refusal {
    /// When the buffer is made.
    AtCreation,
    /// At the first command that uses the buffer, as NVIDIA's driver does.
    AtFirstUse,
}

/// A device whose buffers can total `capacity` bytes.
pub fn limited_memory(capacity: u64, refusal: Refusal) -> Role {
    Arc::new(move |call| {
        let fits = match refusal {
            Refusal::AtCreation if call.name.starts_with("clCreateBuffer") => {
                let taken: u64 = ledger().objects().values().map(|object| object.bytes).sum();
                taken + call.word("size") <= capacity
            }
            Refusal::AtFirstUse if call.name.starts_with("clEnqueue") => {
                commit(&mut ledger(), call, capacity)
            }
            _ => true,
        };
        (!fits).then(|| call.fail(ErrorCode::MemObjectAllocationFailure.code()))
    })
}

/// Beside [`Refusal::AtFirstUse`], refuses a sub-buffer of a buffer that has no memory yet.
pub fn no_early_sub_buffers() -> Role {
    Arc::new(|call| {
        let is_early =
            call.name == "clCreateSubBuffer" && !ledger().objects()[&call.word("buffer")].used;
        is_early.then(|| call.fail(ErrorCode::InvalidMemObject.code()))
    })
}

/// Gives memory to the buffers that the command reaches, if all of them fit.
fn commit(ledger: &mut Ledger, call: &Call, capacity: u64) -> bool {
    let objects = ledger.objects();
    let mut reached: Vec<u64> = counted_arguments(call).map(|(_, handle)| handle).collect();
    reached.extend(call.load::<u64>("mem_objects", call.get("num_mem_objects").unwrap_or(0)));
    // From a kernel to its arguments, and from those to their parents.
    for _ in 0..2 {
        let known = reached.iter().filter_map(|handle| objects.get(handle));
        let further: Vec<u64> = known.flat_map(|object| object.reaches.values().copied()).collect();
        reached.extend(further);
    }
    let needed = objects.iter().filter(|(handle, object)| object.used || reached.contains(handle));
    let fits = needed.map(|(_, object)| object.bytes).sum::<u64>() <= capacity;
    for (handle, object) in objects {
        object.used |= fits && reached.contains(handle);
    }
    fits
}
