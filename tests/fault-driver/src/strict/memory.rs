//! Memory objects, and which uses of them must not happen at once.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, OnceLock};

use super::order::{Command, Order};

/// A buffer, an image, a pipe, a block of shared virtual memory, a command buffer, or the host
/// memory of a mapping.
#[derive(Default)]
pub struct Object {
    /// Tells it from the others on its storage.
    pub number: u64,
    /// Its part of the storage.
    pub bytes: Range<u64>,
    pub storage: Arc<Storage>,
    pub is_read_only: bool,
    /// Fine-grained shared memory may be used while it is mapped.
    pub is_fine_grained: bool,
    pub is_host_memory: bool,
    pub is_released: AtomicBool,
    /// How many of its uses wait for a user event.
    pub held_uses: AtomicUsize,
}

/// What an object has in common with its sub-buffers and images: the uses that may not be over.
#[derive(Default)]
pub struct Storage(Mutex<Vec<Access>>);

#[derive(Default)]
pub struct Mapping {
    pub pointer: OnceLock<u64>,
    pub unmap: Mutex<Option<Arc<Command>>>,
}

impl Mapping {
    pub fn unmap(&self) -> Option<Arc<Command>> {
        self.unmap.lock().unwrap().clone().filter(|unmap| !unmap.is_refused())
    }
}

/// What a command does with an object.
#[derive(Clone)]
pub struct Use {
    pub object: Arc<Object>,
    /// In the storage. All of the object, where the call does not say.
    pub bytes: Range<u64>,
    pub writes: bool,
    pub mapping: Option<Arc<Mapping>>,
}

/// A [`Use`] by a command that may run. It does not keep the object, which keeps the storage.
struct Access {
    command: Arc<Command>,
    object: u64,
    object_bytes: Range<u64>,
    is_host_memory: bool,
    bytes: Range<u64>,
    writes: bool,
    mapping: Option<Arc<Mapping>>,
}

impl Use {
    pub fn whole(object: &Arc<Object>, writes: bool) -> Self {
        Self { object: object.clone(), bytes: object.bytes.clone(), writes, mapping: None }
    }

    /// Records this use by `command`, which nothing holds back, and gives the rule that it breaks.
    pub fn begin(&self, command: &Arc<Command>, order: &Order) -> Result<(), String> {
        let new = Access {
            command: command.clone(),
            object: self.object.number,
            object_bytes: self.object.bytes.clone(),
            is_host_memory: self.object.is_host_memory,
            bytes: self.bytes.clone(),
            writes: self.writes,
            mapping: self.mapping.clone(),
        };
        let mut accesses = self.object.storage.0.lock().unwrap();
        accesses.retain(|old| !old.is_over(order));
        let broken = accesses.iter().find_map(|old| {
            let rule = old.conflict_with(&new, order)?;
            Some(format!("{} {rule}, beside {}", command.name, old.command.name))
        });
        broken.map_or(Ok(()), Err)?;
        accesses.retain(|old| !new.stands_for(old, order));
        accesses.push(new);
        Ok(())
    }
}

impl Storage {
    /// The name of a command on it that the host has not seen end.
    pub fn pending_command(&self, order: &Order) -> Option<&'static str> {
        let accesses = self.0.lock().unwrap();
        accesses.iter().find(|access| !access.is_over(order)).map(|access| access.command.name)
    }
}

impl Access {
    /// The command that ends the access, once that is enqueued.
    fn end(&self) -> Option<Arc<Command>> {
        self.mapping.as_ref().map_or_else(|| Some(self.command.clone()), |mapping| mapping.unmap())
    }

    fn is_over(&self, order: &Order) -> bool {
        self.command.is_refused() || self.end().is_some_and(|end| order.is_over(&end))
    }

    fn conflict_with(&self, new: &Self, order: &Order) -> Option<&'static str> {
        let is_same_command = Arc::ptr_eq(&self.command, &new.command);
        let is_ordered =
            !is_same_command && self.end().is_some_and(|end| order.precedes(&end, &new.command));
        if is_ordered
            || !(self.writes || new.writes)
            || !overlap(&self.object_bytes, &new.object_bytes)
        {
            return None;
        }
        let overlaps = overlap(&self.bytes, &new.bytes);
        match (&self.mapping, &new.mapping) {
            // API specification, "Accessing Mapped Regions of a Memory Object".
            (Some(_), Some(_)) => {
                overlaps.then_some("overlaps another mapping, and one is for writing")
            }
            (Some(_), None) => Some("uses memory that may be mapped"),
            (None, Some(_)) => Some("maps memory that may be in use"),
            // The notes on `clCreateSubBuffer` and on images that are made from buffers.
            _ if self.object != new.object => Some("may use a buffer and its sub-buffer at once"),
            _ if is_same_command => None,
            _ if self.is_host_memory => {
                overlaps.then_some("races for the host memory of a mapping")
            }
            // The appendix "Shared OpenCL Objects".
            _ if !self.command.shares_queue_with(&new.command) => {
                Some("may use memory while another queue does, and one of them writes")
            }
            _ => overlaps.then_some("races with a command of its queue"),
        }
    }

    /// Whether all that conflicts with `old` from now on conflicts with this too.
    fn stands_for(&self, old: &Self, order: &Order) -> bool {
        let covers = self.bytes.start <= old.bytes.start && old.bytes.end <= self.bytes.end;
        let are_commands = self.mapping.is_none() && old.mapping.is_none();
        are_commands
            && covers
            && self.object == old.object
            && self.writes >= old.writes
            && order.precedes(&old.command, &self.command)
    }
}

fn overlap(left: &Range<u64>, right: &Range<u64>) -> bool {
    left.start < right.end && right.start < left.end
}
