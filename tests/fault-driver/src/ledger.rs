//! Counts references, and notes each call that a real driver might crash on.

use std::backtrace::Backtrace;
use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::sync::{Arc, Weak};

use ferrocl_sys::constants::ErrorCode;

use crate::Call;

const COUNTED: [&str; 8] = [
    "cl_context",
    "cl_command_queue",
    "cl_mem",
    "cl_sampler",
    "cl_program",
    "cl_kernel",
    EVENT,
    "cl_command_buffer_khr",
];
const EVENT: &str = "cl_event";
const SVM: &str = "SVM block";

/// The references that the program holds, and what it has done wrong.
#[derive(Default)]
pub struct Ledger {
    objects: HashMap<u64, Object>,
    calls: BTreeMap<&'static str, usize>,
    violations: Vec<String>,
    prints_violations: bool,
}

#[derive(Default)]
pub(crate) struct Object {
    kind: &'static str,
    references: usize,
    /// The device memory of a buffer.
    pub bytes: u64,
    pub used: bool,
    /// A sub-buffer's parent under 0, or a kernel's buffers by argument index.
    pub reaches: HashMap<u64, u64>,
    /// Tells this object from a later one at the same address.
    life: Arc<()>,
    /// The `life` of an event's or a command buffer's queue.
    queue: Option<Weak<()>>,
}

impl Object {
    pub fn has_lost_its_queue(&self) -> bool {
        self.queue.as_ref().is_some_and(|queue| queue.strong_count() == 0)
    }
}

impl Ledger {
    /// How many objects of each C type the program holds.
    pub fn live(&self) -> BTreeMap<&'static str, usize> {
        let mut counts = BTreeMap::new();
        self.objects.values().for_each(|object| *counts.entry(object.kind).or_default() += 1);
        counts
    }

    /// How often `function` was called.
    pub fn calls_of(&self, function: &str) -> usize {
        self.calls.get(function).copied().unwrap_or(0)
    }

    /// How many calls there were in all.
    pub fn calls(&self) -> usize {
        self.calls.values().sum()
    }

    /// Double releases, uses after release, and whatever a role has objected to.
    pub fn violations(&self) -> Vec<String> {
        self.violations.clone()
    }

    /// Gives the violations and forgets them, for a test that expects some.
    pub fn take_violations(&mut self) -> Vec<String> {
        std::mem::take(&mut self.violations)
    }

    pub(crate) fn violation(&mut self, what: String) {
        if self.prints_violations {
            // `cargo xtask test` looks for these words.
            let report = format!("undefined behaviour: {what}\n{}\n", Backtrace::capture());
            _ = io::stderr().write_all(report.as_bytes());
        }
        self.violations.push(what);
    }

    pub(crate) fn print_violations(&mut self) {
        self.prints_violations = true;
    }

    pub(crate) fn objects(&mut self) -> &mut HashMap<u64, Object> {
        &mut self.objects
    }

    /// A release is counted before it happens, since the driver may reuse the address at once.
    pub(crate) fn admit(&mut self, call: &Call) -> Result<(), ErrorCode> {
        *self.calls.entry(call.name).or_default() += 1;
        // A query can hand out an object that only other objects hold.
        if call.name.starts_with("clRetain") {
            return Ok(());
        }
        let mut handles: Vec<u64> = counted_arguments(call).map(|(_, handle)| handle).collect();
        handles.extend(call.awaited());
        let released = match call.name {
            "clSVMFree" => vec![call.word("svm_pointer")],
            name if name.starts_with("clRelease") => handles.clone(),
            _ => Vec::new(),
        };
        if handles.iter().chain(&released).any(|handle| !self.objects.contains_key(handle)) {
            self.violation(format!("{} was given an object after its last release", call.name));
            return Err(ErrorCode::InvalidValue);
        }
        released.into_iter().for_each(|handle| self.release(handle));
        Ok(())
    }

    pub(crate) fn record(&mut self, call: &Call, result: u64) {
        if !call.succeeded(result) {
            return;
        }
        if call.get("pfn_free_func") == Some(0) {
            let blocks = call.load("svm_pointers", call.word("num_svm_pointers"));
            blocks.into_iter().for_each(|block| self.release(block));
        }
        if call.name.starts_with("clRetain") {
            counted_arguments(call).for_each(|(kind, handle)| _ = self.retain(kind, handle));
        } else if call.name == "clSVMAlloc" {
            self.retain(SVM, result);
        } else if is_counted(call.result_type) {
            let queue = self.queue_of(call);
            let object = self.retain(call.result_type, result);
            object.queue = queue;
            if call.name.starts_with("clCreateBuffer") {
                object.bytes = call.word("size");
            }
            object.reaches.extend(call.get("buffer").map(|parent| (0, parent)));
        } else if call.name == "clCreateKernelsInProgram" {
            let kernels = call.load("kernels", call.word("num_kernels"));
            kernels.into_iter().for_each(|kernel| _ = self.retain("cl_kernel", kernel));
        } else if call.name.starts_with("clEnqueue") {
            if let Some(event) = call.load("event", 1).pop() {
                self.retain(EVENT, event).queue = self.queue_of(call);
            }
        } else if call.name == "clSetKernelArg" && call.word("arg_size") == 8 {
            let value = call.load::<u64>("arg_value", 1).pop().unwrap_or(0);
            if let Some(kernel) = self.objects.get_mut(&call.word("kernel")) {
                kernel.reaches.insert(call.word("arg_index"), value);
            }
        }
    }

    fn queue_of(&self, call: &Call) -> Option<Weak<()>> {
        match call.get("queue").or_else(|| call.words("queues", 1).pop()) {
            Some(queue) => Some(Arc::downgrade(&self.objects.get(&queue)?.life)),
            None => self.objects.get(&call.get("commands")?)?.queue.clone(),
        }
    }

    fn release(&mut self, handle: u64) {
        match self.objects.get_mut(&handle) {
            None => self.violation("an object was freed twice".into()),
            Some(Object { references: 1, .. }) => _ = self.objects.remove(&handle),
            Some(object) => object.references -= 1,
        }
    }

    fn retain(&mut self, kind: &'static str, handle: u64) -> &mut Object {
        let new = || Object { kind, ..Object::default() };
        let object = self.objects.entry(handle).or_insert_with(new);
        object.references += 1;
        object
    }
}

fn is_counted(type_name: &str) -> bool {
    COUNTED.contains(&type_name)
}

/// The type and handle of each argument that is a counted object.
pub(crate) fn counted_arguments(call: &Call) -> impl Iterator<Item = (&'static str, u64)> {
    let counted = call.arguments.iter().filter(|argument| is_counted(argument.type_name));
    counted.map(|argument| (argument.type_name, argument.word)).filter(|&(_, handle)| handle != 0)
}
