//! The compiled programs of a context.

use std::sync::Arc;

use ferrocl_core::constants::ErrorCode;
use ferrocl_core::{Assertions, Device, Error, Kernel, Program, Queue};
use ferrocl_kernel::fit::{self, Built, MOST_PRIVATE_BYTES, Unfit};
use ferrocl_toolbox::DeviceProfile;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::Blueprint;
use super::blueprint::Source;

/// Past this many programs all are dropped, so that new expressions cannot take up ever more memory.
const MOST_PROGRAMS: usize = 1024;

pub(crate) struct Compiled {
    pub kernel: Kernel,
    /// None if it cannot fail.
    pub assertions: Option<Assertions>,
}

#[derive(Default)]
enum State {
    #[default]
    New,
    Compiled(Arc<Compiled>),
    TooLarge,
}

/// Locked while its program compiles, which holds up only those who want that program.
type Slot = Mutex<State>;
type Slots = FxHashMap<Arc<Blueprint>, Arc<Slot>>;

/// The kernels of one context.
#[derive(Default)]
pub(crate) struct Programs(Mutex<FxHashMap<Device, Slots>>);

impl Programs {
    /// Compiles the program for the queue's device, unless that was done before. With `is_last_try`
    /// it ignores an earlier refusal, so that the error has its cause.
    pub fn kernel(
        &self,
        queue: &Queue,
        profile: &DeviceProfile,
        blueprint: &Arc<Blueprint>,
        is_last_try: bool,
    ) -> Result<Arc<Compiled>, Unfit> {
        let slot = self.slot(queue.device(), blueprint);
        let mut state = slot.lock();
        match &*state {
            State::Compiled(compiled) => return Ok(compiled.clone()),
            State::TooLarge if !is_last_try => return Err(too_large("it did not fit before")),
            _ => {}
        }
        let compiled = compile(queue, profile, blueprint).map(Arc::new);
        *state = match &compiled {
            Ok(compiled) => State::Compiled(compiled.clone()),
            Err(Unfit::InThisGroup(_)) => State::TooLarge,
            Err(Unfit::Anywhere(_)) => State::New,
        };
        compiled
    }

    fn slot(&self, device: &Device, blueprint: &Arc<Blueprint>) -> Arc<Slot> {
        let mut devices = self.0.lock();
        let slots = devices.entry(device.clone()).or_default();
        if slots.len() > MOST_PROGRAMS {
            slots.clear();
        }
        slots.entry(blueprint.clone()).or_default().clone()
    }
}

fn too_large(problem: impl Into<String>) -> Unfit {
    Unfit::InThisGroup(Error::misuse(ErrorCode::OutOfResources, problem.into()))
}

fn compile(
    queue: &Queue,
    profile: &DeviceProfile,
    blueprint: &Blueprint,
) -> Result<Compiled, Unfit> {
    let (device, group) = (queue.device(), blueprint.group);
    let Source { text, assertions, private_bytes } = blueprint.source(device)?;
    if private_bytes > MOST_PRIVATE_BYTES / group {
        return Err(too_large(format!(
            "the arrays of a tensor's device functions and their copies take {private_bytes} bytes, \
             and the most is {}",
            MOST_PRIVATE_BYTES / group
        )));
    }
    let source = Program::source(text).option(profile.options().join(" ")).trust_types();
    let Built { mut kernels, largest_group, local_bytes } = fit::build(queue, source)?;
    if largest_group < group || local_bytes > profile.local_memory() {
        return Err(too_large(format!(
            "a tensor's kernel takes more registers or local memory than the device has, in groups of {group}"
        )));
    }
    Ok(Compiled { kernel: kernels.remove(0), assertions })
}
