//! Follows a program's commands, and checks each at the moment that it is free to run.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use ferrocl_sys::constants::{EventInfo, QueueInfo, QueueProperties};

use super::memory::{Mapping, Use};
use super::objects::Objects;
use super::order::{Command, Order, Queue};
use crate::Call;

/// The rule that a call breaks.
type Verdict<T = ()> = Result<T, String>;

/// A command that has not been checked yet.
struct Waiting {
    command: Arc<Command>,
    after: Vec<Arc<Command>>,
    uses: Vec<Use>,
}

/// What [`Checker::after`] needs to know from before the call.
#[derive(Default)]
pub struct Ticket {
    command: Option<Arc<Command>>,
    mapping: Option<Arc<Mapping>>,
    /// What is over if the call succeeds.
    awaited: Vec<Arc<Command>>,
}

#[derive(Default)]
pub struct Checker {
    order: Order,
    objects: Objects,
    queues: HashMap<u64, Queue>,
    events: HashMap<u64, Arc<Command>>,
    /// Commands that are held back, under the number of one that holds them.
    waiting: HashMap<u64, Vec<Waiting>>,
    /// The mappings of each object, by its number.
    mappings: HashMap<u64, Vec<Arc<Mapping>>>,
}

impl Checker {
    pub fn event(&self, handle: u64) -> Option<Arc<Command>> {
        self.events.get(&handle).cloned()
    }

    pub fn end(&mut self, command: &Command) {
        self.order.end(command);
    }

    /// Checks a call that is about to be made. Calls that overlap in time have no order that their
    /// program can count on, so the order in which they come here is as good as the driver's.
    pub fn before(&mut self, call: &Call) -> Verdict<Ticket> {
        let queue = call.get("queue").and_then(|queue| self.queues.get(&queue));
        let awaited = match call.name {
            "clFlush" | "clFinish" | "clReleaseCommandQueue" => {
                queue.map(Queue::last_commands).unwrap_or_default()
            }
            "clWaitForEvents" => self.wait_list(call),
            "clSetUserEventStatus" => {
                let event = self.event(call.word("event")).filter(|event| event.is_held_back());
                if let Some(command) = event {
                    let verdict = self.start(Waiting {
                        command: command.clone(),
                        after: vec![],
                        uses: vec![],
                    });
                    self.order.end(&command);
                    verdict?;
                }
                Vec::new()
            }
            name if name.starts_with("clEnqueue") => return self.enqueue(call),
            _ => Vec::new(),
        };
        awaited.iter().for_each(|command| command.flush());
        let blocks = matches!(call.name, "clFinish" | "clWaitForEvents");
        Ok(Ticket { awaited: if blocks { awaited } else { Vec::new() }, ..Ticket::default() })
    }

    /// Takes note of how the call went.
    pub fn after(&mut self, call: &Call, result: u64, ticket: Ticket) {
        if !call.succeeded(result) {
            return ticket.command.iter().for_each(|command| command.refuse());
        }
        ticket.awaited.iter().for_each(|command| self.order.end(command));
        if let Some(mapping) = ticket.mapping {
            mapping.pointer.get_or_init(|| call.get("svm_ptr").unwrap_or(result));
        }
        if let Some(command) = ticket.command {
            self.events.extend(call.words("event", 1).pop().map(|event| (event, command)));
        } else if call.name == "clCreateUserEvent" {
            self.events.insert(result, self.order.user_event());
        } else if call.result_type == "cl_command_queue" {
            self.queues.insert(result, Queue::new(is_out_of_order(call)));
        } else if call.query("clGetEventInfo") == Some(EventInfo::CommandExecutionStatus.code()) {
            let is_over = call.load::<i32>("value", 1).pop().is_some_and(|status| status <= 0);
            self.event(call.word("event")).filter(|_| is_over).inspect(|command| self.end(command));
        }
        self.objects.record(call, result);
    }

    /// Checks that the program may give up its last reference to `handle`.
    pub fn release(&mut self, call: &Call, handle: u64) -> Verdict {
        let name = call.name;
        let event = self.events.remove(&handle).filter(|event| event.is_user_event());
        if event.is_some_and(|event| self.waiting.contains_key(&event.number)) {
            return Err(format!("{name} lets go of an unset user event that a command waits for"));
        }
        let last_commands = self.queues.remove(&handle).map(|queue| queue.last_commands());
        let object = self.objects.remove(handle);
        // The note on `clSetUserEventStatus` forbids every release then; these are the harmful ones.
        if last_commands.iter().flatten().any(|command| command.is_held_back())
            || object.as_ref().is_some_and(|object| object.held_uses.load(Relaxed) > 0)
        {
            return Err(format!("{name} frees what a command behind an unset user event needs"));
        }
        let Some(object) = object else { return Ok(()) };
        object.is_released.store(true, Relaxed);
        self.mappings.remove(&object.number);
        match object.storage.pending_command(&self.order) {
            _ if name != "clSVMFree" => Ok(()),
            Some(command) => Err(format!("{name} frees memory that {command} may still use")),
            None if self.objects.has_buffer_over(&object) => {
                Err(format!("{name} frees the memory of a buffer that is not released"))
            }
            None => Ok(()),
        }
    }

    fn wait_list(&self, call: &Call) -> Vec<Arc<Command>> {
        call.awaited().into_iter().filter_map(|event| self.event(event)).collect()
    }

    fn enqueue(&mut self, call: &Call) -> Verdict<Ticket> {
        let (mut after, uses) = (self.wait_list(call), self.objects.uses(call));
        let listed = after.clone();
        // Other libraries' queues were not seen being made.
        let Some(queue) = self.objects.queue_of(call).and_then(|queue| self.queues.get_mut(&queue))
        else {
            return Ok(Ticket::default());
        };
        let command = self.order.enqueue(queue, call.name, &mut after);
        let mut ticket = Ticket { command: Some(command.clone()), ..Ticket::default() };
        if is_blocking(call) {
            command.flush();
            ticket.awaited.push(command.clone());
        }
        let mut verdict = self.check_call(&command, &listed, &uses);
        if let Some(Use { object, mapping: Some(mapping), .. }) = uses.first() {
            let mappings = self.mappings.entry(object.number).or_default();
            mappings
                .retain(|mapping| !mapping.unmap().is_some_and(|unmap| self.order.is_over(&unmap)));
            mappings.push(mapping.clone());
            ticket.mapping = Some(mapping.clone());
        } else if call.name.contains("Unmap") {
            verdict = verdict.and(self.unmap(call, &command));
        }
        uses.iter().for_each(|each| _ = each.object.held_uses.fetch_add(1, Relaxed));
        let started = self.start(Waiting { command: command.clone(), after, uses });
        verdict.and(started).inspect_err(|_| command.refuse())?;
        Ok(ticket)
    }

    fn check_call(&self, command: &Command, listed: &[Arc<Command>], uses: &[Use]) -> Verdict {
        // "Flush and Finish": without one, the other queue may never start.
        let is_unsent = |other: &Arc<Command>| {
            !(other.is_flushed() || other.shares_queue_with(command) || self.order.is_over(other))
        };
        let problem = if listed.iter().any(is_unsent) {
            "waits for a command of another queue that was not flushed"
        } else if uses.iter().any(|each| each.object.is_released.load(Relaxed)) {
            "uses memory after its last release"
        } else {
            return Ok(());
        };
        Err(format!("{} {problem}", command.name))
    }

    fn unmap(&mut self, call: &Call, command: &Arc<Command>) -> Verdict {
        let Some((object, pointer)) =
            self.objects.unmapped(call).filter(|(object, _)| !object.is_fine_grained)
        else {
            return Ok(());
        };
        let mut mappings = self.mappings.get(&object.number).into_iter().flatten();
        let mapping =
            mappings.find(|each| each.pointer.get() == Some(&pointer) && each.unmap().is_none());
        let mapping =
            mapping.ok_or_else(|| format!("{} ends a mapping that is not there", call.name))?;
        *mapping.unmap.lock().unwrap() = Some(command.clone());
        Ok(())
    }

    /// Checks `first` and all that it held back, unless something holds it back in turn.
    fn start(&mut self, first: Waiting) -> Verdict {
        let (mut ready, mut verdict) = (vec![first], Ok(()));
        while let Some(next) = ready.pop() {
            if let Some(holder) = next.after.iter().find(|earlier| earlier.is_held_back()) {
                self.waiting.entry(holder.number).or_default().push(next);
                continue;
            }
            self.order.place(&next.command, &next.after);
            for each in &next.uses {
                each.object.held_uses.fetch_sub(1, Relaxed);
                if !next.command.is_refused() {
                    verdict = verdict.and(each.begin(&next.command, &self.order));
                }
            }
            ready.extend(self.waiting.remove(&next.command.number).into_iter().flatten());
        }
        verdict
    }
}

pub fn is_blocking(call: &Call) -> bool {
    let flags = ["blocking_read", "blocking_write", "blocking_map", "blocking_copy"];
    flags.iter().any(|flag| call.get(flag).is_some_and(|value| value != 0))
}

fn is_out_of_order(call: &Call) -> bool {
    let properties = match call.name {
        "clCreateCommandQueue" => Some(call.word("properties")),
        _ => call.property("properties", QueueInfo::Properties.code().into()),
    };
    properties.is_some_and(|bits| bits & QueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE.bits() != 0)
}
