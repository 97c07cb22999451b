//! The compiled programs of a context, and fitting each to its device.

use std::collections::HashMap;
use std::sync::Arc;

use ferrocl_core::info::Device;
use ferrocl_core::{Error, Kernel, Program, Queue, Result};
use ferrocl_kernel::fit::{self, Built, Unfit};
use parking_lot::Mutex;

use super::Tuning;
use super::key::ProgramKey;
use super::profile::Profile;
use super::status::KeptStatus;
use super::table::Shape;

/// Past this many programs on a device all are dropped, so that generated expressions cannot
/// take up ever more memory.
const MOST_PROGRAMS: usize = 1024;

/// A context's tuning, and the programs of each of its devices.
#[derive(Default)]
pub(super) struct Registry(Mutex<Tuned>);

#[derive(Default)]
struct Tuned {
    tuning: Option<Tuning>,
    devices: HashMap<Device, Arc<Programs>>,
}

impl Registry {
    pub fn retune(&self, tuning: Tuning) {
        let mut state = self.0.lock();
        if state.tuning != Some(tuning) {
            *state = Tuned { tuning: Some(tuning), devices: HashMap::new() };
        }
    }

    pub fn programs(&self, device: &Device) -> Result<Arc<Programs>> {
        let Tuned { tuning, devices } = &mut *self.0.lock();
        if let Some(programs) = devices.get(device) {
            return Ok(programs.clone());
        }
        let profile = Profile::new(device, tuning.map_or_else(Tuning::from_environment, Ok)?)?;
        let programs =
            Arc::new(Programs { profile, status: Mutex::default(), slots: Mutex::default() });
        devices.insert(device.clone(), programs.clone());
        Ok(programs)
    }
}

/// Locked while its program compiles, which holds up only those who want that program.
type Slot = Mutex<Option<Arc<Compiled>>>;

pub(super) struct Programs {
    pub profile: Profile,
    pub status: Mutex<Option<KeptStatus>>,
    slots: Mutex<HashMap<ProgramKey, Arc<Slot>>>,
}

pub(super) struct Compiled {
    pub shape: Shape,
    pub kernels: Vec<Kernel>,
}

impl Programs {
    /// Compiles the program for the queue's device, unless that was done before. `primitive` names
    /// it in errors.
    pub fn get(&self, queue: &Queue, key: ProgramKey, primitive: &str) -> Result<Arc<Compiled>> {
        let slot = self.slot(&key);
        let mut slot = slot.lock();
        match &*slot {
            Some(compiled) => Ok(compiled.clone()),
            None => Ok(slot.insert(Arc::new(self.compile(queue, &key, primitive)?)).clone()),
        }
    }

    fn slot(&self, key: &ProgramKey) -> Arc<Slot> {
        let mut slots = self.slots.lock();
        if let Some(slot) = slots.get(key) {
            return slot.clone();
        }
        if slots.len() >= MOST_PROGRAMS {
            slots.clear();
        }
        slots.entry(key.clone()).or_default().clone()
    }

    /// Only the compiler knows the group size and local memory that a kernel can have, so this asks
    /// for less until the kernels fit.
    fn compile(&self, queue: &Queue, key: &ProgramKey, primitive: &str) -> Result<Compiled> {
        let (device, profile) = (queue.device(), &self.profile);
        let (mut group, mut memory) = (profile.group, profile.local_memory);
        let mut first_refusal = None;
        while group > 0 {
            let Some(shape) = profile.shape(key.workload, group, memory) else {
                group /= 2;
                continue;
            };
            let source = Program::source(key.text(device, profile, shape)?);
            let source = source.option(profile.options.join(" ")).trust_types();
            let Built { kernels, largest_group, local_bytes } = match fit::build(queue, source) {
                Ok(built) => built,
                Err(Unfit::InThisGroup(refusal)) => {
                    first_refusal.get_or_insert(refusal);
                    group = shape.group / 2;
                    continue;
                }
                Err(Unfit::Anywhere(error)) => return Err(error),
            };
            if largest_group < shape.group {
                group = largest_group.checked_ilog2().map_or(0, |power| 1 << power);
            } else if local_bytes <= profile.local_memory {
                return Ok(Compiled { shape, kernels });
            } else if memory > profile.local_memory / 8 {
                memory /= 2;
            } else {
                group /= 2;
            }
        }
        let bytes = profile.local_memory;
        let feature = format!("`{primitive}` of this type in its {bytes} bytes of local memory");
        Err(first_refusal.unwrap_or_else(|| Error::unsupported(feature, device)))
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
        let programs = queue.context().local::<Registry>().programs(queue.device())?;
        let count = || programs.slots.lock().len();
        for factor in 0..3u32 {
            let x = queue.upload(&vec![1u32; 3 + factor as usize])?;
            assert_eq!(x.map(|v| v * factor + 1)?.get(0)?, factor + 1);
            assert_eq!(count(), 1);
        }
        queue.upload(&[2u32, 1])?.sort()?;
        let after_one_sort = count();
        queue.upload(&[2.0f32, 1.0, 3.0])?.sort_descending()?;
        assert_eq!(count(), after_one_sort);
        Ok(())
    }
}
