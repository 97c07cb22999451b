//! Generates, caches and launches the programs of all primitives.

mod blueprint;
mod job;
mod source;
mod table;
mod tuning;

use std::collections::HashMap;
use std::sync::Arc;

use ferrocl_core::info::Device;
use ferrocl_core::{Error, Kernel, Program, Queue, Result};
use parking_lot::Mutex;

pub(crate) use self::blueprint::Algorithm;
use self::blueprint::Blueprint;
pub(crate) use self::job::{Job, Launcher};
pub(crate) use self::source::{Source, View, same_length};
use self::table::Profile;
pub(crate) use self::table::{Shape, Workload};
pub use self::tuning::{Path, Tuning};

pub(crate) const COLLECTIVE: &str = include_str!("collective.cl");
pub(crate) const LOOK_BACK: &str = include_str!("look_back.cl");

/// Past this many programs on a device all are dropped, so that generated expressions cannot
/// take up ever more memory.
const MOST_PROGRAMS: usize = 1024;

/// A context's tuning and programs.
#[derive(Default)]
struct Registry(Mutex<Tuned>);

#[derive(Default)]
struct Tuned {
    tuning: Option<Tuning>,
    devices: HashMap<Device, Arc<Programs>>,
}

impl Registry {
    fn retune(&self, tuning: Tuning) {
        let mut state = self.0.lock();
        if state.tuning != Some(tuning) {
            *state = Tuned { tuning: Some(tuning), devices: HashMap::new() };
        }
    }

    fn programs(&self, device: &Device) -> Result<Arc<Programs>> {
        let Tuned { tuning, devices } = &mut *self.0.lock();
        if let Some(programs) = devices.get(device) {
            return Ok(programs.clone());
        }
        let profile = Profile::new(device, tuning.map_or_else(Tuning::from_environment, Ok)?)?;
        let programs = Arc::new(Programs { profile, slots: Mutex::default() });
        devices.insert(device.clone(), programs.clone());
        Ok(programs)
    }
}

/// Locked while its program compiles, which holds up only those who want that program.
type Slot = Mutex<Option<Arc<Compiled>>>;

struct Programs {
    profile: Profile,
    slots: Mutex<HashMap<Blueprint, Arc<Slot>>>,
}

struct Compiled {
    shape: Shape,
    kernels: Vec<Kernel>,
}

impl Compiled {
    fn kernel(&self, name: &str) -> Result<&Kernel> {
        let found = self.kernels.iter().find(|kernel| kernel.name() == name);
        found.ok_or_else(|| {
            Error::other(format!("the driver left kernel `{name}` out of its program"))
        })
    }
}

/// A queue, and the programs of its device.
pub(crate) struct Engine {
    pub queue: Queue,
    programs: Arc<Programs>,
}

impl Engine {
    pub fn new(queue: Queue) -> Result<Self> {
        let programs = queue.context().local::<Registry>().programs(queue.device())?;
        Ok(Self { queue, programs })
    }

    pub fn profile(&self) -> &Profile {
        &self.programs.profile
    }

    fn compiled(&self, blueprint: Blueprint) -> Result<Arc<Compiled>> {
        let slot = self.slot(&blueprint);
        let mut slot = slot.lock();
        match &*slot {
            Some(compiled) => Ok(compiled.clone()),
            None => Ok(slot.insert(Arc::new(self.compile(&blueprint)?)).clone()),
        }
    }

    fn slot(&self, blueprint: &Blueprint) -> Arc<Slot> {
        let mut slots = self.programs.slots.lock();
        if let Some(slot) = slots.get(blueprint) {
            return slot.clone();
        }
        if slots.len() >= MOST_PROGRAMS {
            slots.clear();
        }
        slots.entry(blueprint.clone()).or_default().clone()
    }

    /// Only a compiled kernel tells the group size and local memory that it really has, so this
    /// asks for less of whichever was exceeded until the kernels fit.
    fn compile(&self, blueprint: &Blueprint) -> Result<Compiled> {
        let (device, profile) = (self.queue.device(), self.profile());
        blueprint.check(device)?;
        let (mut group, mut memory) = (profile.group, profile.local_memory);
        while group > 0 {
            let Some(shape) = profile.shape(blueprint.workload, group, memory) else {
                group /= 2;
                continue;
            };
            let kernels = self.build(blueprint.text(profile, shape)?)?.kernels()?;
            let (mut largest_group, mut memory_used) = (group, 0);
            for kernel in &kernels {
                largest_group = largest_group.min(kernel.max_group_size(device)?);
                memory_used = memory_used.max(kernel.local_mem_size(device)?);
            }
            if largest_group < group {
                group = largest_group.checked_ilog2().map_or(0, |power| 1 << power);
            } else if memory_used <= profile.local_memory as u64 {
                return Ok(Compiled { shape, kernels });
            } else if memory > profile.local_memory / 8 {
                memory /= 2;
            } else {
                group /= 2;
            }
        }
        let (name, bytes) = (blueprint.algorithm.name, profile.local_memory);
        Err(Error::unsupported(format!("{name} in its {bytes} bytes of local memory"), device))
    }

    fn build(&self, text: String) -> Result<Program> {
        Program::source(text)
            .devices(std::slice::from_ref(self.queue.device()))
            .option(self.profile().options.join(" "))
            .build_in(&self.queue.context().unowned())
    }
}

#[cfg(test)]
mod tests {
    use ferrocl_core::with_default;

    use super::*;
    use crate::prelude::*;

    #[test]
    fn new_constants_lengths_and_orders_compile_nothing() -> Result<()> {
        let queue = with_default(Queue::current)?;
        let programs =
            || Engine::new(queue.clone()).map(|engine| engine.programs.slots.lock().len());
        for factor in 0..3u32 {
            let x = queue.upload(&vec![1u32; 3 + factor as usize])?;
            assert_eq!(x.map(|v| v * factor + 1)?.get(0)?, factor + 1);
            assert_eq!(programs()?, 1);
        }
        queue.upload(&[2u32, 1])?.sort()?;
        let after_one_sort = programs()?;
        queue.upload(&[2.0f32, 1.0, 3.0])?.sort_descending()?;
        assert_eq!(programs()?, after_one_sort);
        Ok(())
    }
}
