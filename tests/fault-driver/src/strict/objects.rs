//! The memory objects that the program has made, and which of them each call uses.
#![allow(unsafe_code)]

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::ptr::null_mut;
use std::sync::Arc;

use ferrocl_sys::cl_image_desc;
use ferrocl_sys::constants::{
    AccessQualifier, AddressQualifier, KernelArgInfo, KernelExecInfo, MapFlags, MemFlags,
    TypeQualifier,
};

use super::memory::{Object, Use};
use crate::Call;
use crate::exports::real;

/// Stands for the index of the shared memory that a kernel reaches beside its arguments.
const INDIRECT: u64 = u64::MAX;

#[derive(Default)]
pub struct Objects {
    by_handle: HashMap<u64, Arc<Object>>,
    /// Shared virtual memory by its address. Its `bytes` are addresses too.
    shared: BTreeMap<u64, Arc<Object>>,
    /// The host memory of mapped buffers, likewise. Transfers may go through it.
    mapped: BTreeMap<u64, Arc<Object>>,
    /// Each kernel's uses, by argument index.
    arguments: HashMap<u64, HashMap<u64, Vec<Use>>>,
    /// Each command buffer's queue and uses.
    recordings: HashMap<u64, (u64, Vec<Use>)>,
    count: u64,
}

impl Objects {
    /// Takes note of a call that has succeeded with `result`.
    pub fn record(&mut self, call: &Call, result: u64) {
        match call.name {
            _ if call.result_type == "cl_mem" => {
                let object = self.describe(call);
                self.by_handle.insert(result, Arc::new(object));
            }
            "clSVMAlloc" => {
                let is_fine_grained =
                    call.word("flags") & MemFlags::SVM_FINE_GRAIN_BUFFER.bits() != 0;
                let object = self.new_object(result..result + call.word("size"));
                self.shared.insert(result, Arc::new(Object { is_fine_grained, ..object }));
            }
            "clSetKernelArg" | "clSetKernelArgSVMPointer" | "clSetKernelExecInfo" => {
                self.set_argument(call)
            }
            "clEnqueueMapBuffer" => {
                let object = self.new_object(result..result + call.word("size"));
                self.mapped.insert(result, Arc::new(Object { is_host_memory: true, ..object }));
            }
            "clCloneKernel" => {
                let arguments = self.arguments.get(&call.word("source_kernel")).cloned();
                self.arguments.insert(result, arguments.unwrap_or_default());
            }
            "clCreateCommandBufferKHR" => {
                // Two replays of it must not run at once either.
                let itself = Use::whole(&Arc::new(self.new_object(0..1)), true);
                self.recordings.insert(result, (call.words("queues", 1)[0], vec![itself]));
            }
            name if name.starts_with("clCommand") => {
                let uses = self.uses(call);
                self.recordings.entry(call.word("commands")).or_default().1.extend(uses);
            }
            _ => {}
        }
    }

    /// Forgets what the program has let go of, and gives it if it is memory.
    pub fn remove(&mut self, handle: u64) -> Option<Arc<Object>> {
        self.arguments.remove(&handle);
        self.recordings.remove(&handle);
        self.by_handle.remove(&handle).or_else(|| self.shared.remove(&handle))
    }

    /// Whether the program holds a memory object on the storage of `block`.
    pub fn has_buffer_over(&self, block: &Object) -> bool {
        self.by_handle.values().any(|other| Arc::ptr_eq(&other.storage, &block.storage))
    }

    pub fn queue_of(&self, call: &Call) -> Option<u64> {
        call.get("queue").or_else(|| Some(self.recordings.get(&call.get("commands")?)?.0))
    }

    /// The object of an unmap.
    pub fn unmapped(&self, call: &Call) -> Option<(&Arc<Object>, u64)> {
        match call.name {
            "clEnqueueSVMUnmap" => {
                Some((self.shared_at(call.word("svm_ptr"))?, call.word("svm_ptr")))
            }
            _ => Some((self.by_handle.get(&call.get("memobj")?)?, call.word("mapped_ptr"))),
        }
    }

    /// What a command, enqueued or recorded, reads, writes and maps.
    pub fn uses(&mut self, call: &Call) -> Vec<Use> {
        let is_map = call.name.contains("Map");
        let changes = match call.get("map_flags").or(call.get("flags")) {
            Some(flags) if is_map => flags != MapFlags::READ.bits(),
            _ => !call.name.contains("Read"),
        };
        let mut uses = Vec::new();
        for (name, offset, writes) in [
            ("buffer", "offset", changes),
            ("image", "", changes),
            ("src_buffer", "src_offset", false),
            ("src_image", "", false),
            ("dst_buffer", "dst_offset", true),
            ("dst_image", "", true),
        ] {
            let Some(object) = call.get(name).and_then(|handle| self.by_handle.get(&handle)) else {
                continue;
            };
            let start = call.get(offset).map(|offset| object.bytes.start + offset);
            let bytes = start.zip(call.get("size")).map(|(start, size)| start..start + size);
            uses.push(Use {
                bytes: bytes.unwrap_or(object.bytes.clone()),
                ..Use::whole(object, writes)
            });
        }
        for (name, writes) in [("svm_ptr", changes), ("src_ptr", false), ("dst_ptr", true)] {
            let Some((start, size)) = call.get(name).zip(call.get("size")) else { continue };
            let object = self.shared_at(start).filter(|object| !(is_map && object.is_fine_grained));
            uses.extend(
                object
                    .map(|object| Use { bytes: start..start + size, ..Use::whole(object, writes) }),
            );
        }
        if let Some(start) = call.get("ptr")
            && let Some(host) = containing(&self.mapped, start)
        {
            // Of a rectangle, the first byte will do.
            let bytes = start..start + call.get("size").unwrap_or(1);
            uses.push(Use { bytes, ..Use::whole(host, !changes) });
        }
        let unmapped = call.get("mapped_ptr").and_then(|start| self.mapped.remove(&start));
        uses.extend(unmapped.map(|host| Use::whole(&host, true)));
        // What a migration or a native kernel writes cannot be seen.
        for list in ["mem_objects", "mem_list"] {
            let handles = call.words(list, call.get("num_mem_objects").unwrap_or(0));
            let objects = handles.iter().filter_map(|handle| self.by_handle.get(handle));
            uses.extend(objects.map(|object| Use::whole(object, false)));
        }
        if let Some(arguments) = call.get("kernel").and_then(|kernel| self.arguments.get(&kernel)) {
            uses.extend(arguments.values().flatten().cloned());
        }
        if call.name == "clEnqueueCommandBufferKHR" {
            let recording = self.recordings.get(&call.word("commands"));
            uses.extend(recording.iter().flat_map(|(_, recorded)| recorded).cloned());
        }
        uses.iter_mut().filter(|_| is_map).for_each(|each| each.mapping = Some(Arc::default()));
        uses
    }

    fn new_object(&mut self, bytes: Range<u64>) -> Object {
        self.count += 1;
        Object { number: self.count, bytes, ..Object::default() }
    }

    fn describe(&mut self, call: &Call) -> Object {
        let (flags, size) = (MemFlags::from_bits_retain(call.word("flags")), call.get("size"));
        let mut object = self.new_object(0..size.unwrap_or(u64::MAX));
        object.is_read_only = flags.contains(MemFlags::READ_ONLY);
        let description = call.load::<cl_image_desc>("image_desc", 1).pop();
        let parent = call.get("buffer").or(description.map(|image| image.buffer.addr() as u64));
        let host = call.get("host_ptr").filter(|_| flags.contains(MemFlags::USE_HOST_PTR));
        if let Some(parent) = parent.and_then(|parent| self.by_handle.get(&parent)) {
            object.storage = parent.storage.clone();
            object.bytes = match call.words("buffer_create_info", 2)[..] {
                [origin, size] => parent.bytes.start + origin..parent.bytes.start + origin + size,
                _ => parent.bytes.clone(),
            };
        } else if let Some((start, size)) = host.zip(size)
            && let Some(block) = self.shared_at(start)
        {
            (object.storage, object.bytes) = (block.storage.clone(), start..start + size);
        }
        object
    }

    fn shared_at(&self, address: u64) -> Option<&Arc<Object>> {
        containing(&self.shared, address)
    }

    fn set_argument(&mut self, call: &Call) {
        let (kernel, index) = (call.word("kernel"), call.get("arg_index").unwrap_or(INDIRECT));
        let objects: Vec<_> = match call.name {
            "clSetKernelArg" => {
                let handle = call.words("arg_value", (call.word("arg_size") == 8).into());
                handle.iter().filter_map(|handle| self.by_handle.get(handle)).collect()
            }
            "clSetKernelArgSVMPointer" => {
                self.shared_at(call.word("arg_value")).into_iter().collect()
            }
            _ if call.word("name") == KernelExecInfo::SvmPtrs.code().into() => {
                let addresses = call.words("value", call.word("size") / 8);
                addresses.into_iter().filter_map(|address| self.shared_at(address)).collect()
            }
            _ => return,
        };
        let writes =
            |object: &Object| !object.is_read_only && index != INDIRECT && may_write(kernel, index);
        let uses = objects.into_iter().map(|object| Use::whole(object, writes(object))).collect();
        self.arguments.entry(kernel).or_default().insert(index, uses);
    }
}

fn containing(blocks: &BTreeMap<u64, Arc<Object>>, address: u64) -> Option<&Arc<Object>> {
    let (_, block) = blocks.range(..=address).next_back()?;
    block.bytes.contains(&address).then_some(block)
}

/// Whether the parameter's declaration lets the kernel write. False where the driver does not tell.
fn may_write(kernel: u64, index: u64) -> bool {
    type Query = unsafe extern "system" fn(u64, u32, u32, usize, *mut u64, *mut usize) -> i32;
    let ask = |name: KernelArgInfo| {
        let mut value = 0;
        // SAFETY: that is the signature in words, and the answers have at most 8 bytes.
        let status = unsafe {
            real::<Query>("clGetKernelArgInfo")(
                kernel,
                index as u32,
                name.code(),
                8,
                &mut value,
                null_mut(),
            )
        };
        (status == 0).then_some(value)
    };
    ask(KernelArgInfo::ArgTypeQualifier).is_some_and(|bits| bits & TypeQualifier::CONST.bits() == 0)
        && ask(KernelArgInfo::ArgAddressQualifier) != Some(AddressQualifier::Constant.code().into())
        && ask(KernelArgInfo::ArgAccessQualifier) != Some(AccessQualifier::ReadOnly.code().into())
}
