//! The compiled kernels of a context, and finding the one for a launch.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::sync::Arc;

use ferrocl_core::constants::ErrorCode;
use ferrocl_core::{Device, Extent, Queue, Result};
use parking_lot::Mutex;

use super::last::{LastLaunch, Prepared};
use super::plan::{Plan, Variant};
use super::profile::Profile;
use super::size::{Size, padded};
use super::{Call, Launch};
use crate::fit::Unfit;
use crate::lower::{Geometry, Role};

/// AMD's driver keeps 32 bits of a launch's side, so a longer one is cut into rows.
const LONGEST_SIDE: usize = 1 << 31;
const FOLDED_ROW: usize = 1 << 30;

/// By the address of the function that defines a kernel. Instances of a generic kernel may share
/// one, if their code is the same.
#[derive(Default)]
struct Registry(Mutex<BTreeMap<usize, Vec<Entry>>>);

/// A kernel for one device and one list of argument types.
struct Entry {
    device: Device,
    params: Vec<(Role, TypeId)>,
    last: LastLaunch,
    /// Locked while it compiles, which holds up only those who want this kernel.
    state: Arc<Mutex<Option<State>>>,
}

struct State {
    profile: Profile,
    /// How many the code takes the launch to have, if it asks.
    dimensions: Option<usize>,
    /// The most work-items that the library puts in a group.
    largest_group: usize,
    plans: Vec<Plan>,
}

/// The code and the size for this launch, or None if it has no work-items.
pub(super) fn prepare(
    call: &Call<'_>,
    queue: &Queue,
    launch: &Launch<'_>,
) -> Result<Option<Prepared>> {
    let registry = queue.context().local::<Registry>();
    let mut kernels = registry.0.lock();
    let known = entry(&mut kernels, call, queue.device());
    if let Some(prepared) = known.last.repeated_by(call, launch) {
        return Ok(Some(prepared.clone()));
    }
    let state = known.state.clone();
    drop(kernels);
    let prepared = match &mut *state.lock() {
        Some(state) => state,
        empty => empty.insert(State::new(call, queue.device())?),
    }
    .prepare(call, queue, launch)?;
    entry(&mut registry.0.lock(), call, queue.device()).last.set(call, launch, prepared.clone());
    Ok(prepared)
}

fn entry<'a>(
    kernels: &'a mut BTreeMap<usize, Vec<Entry>>,
    call: &Call<'_>,
    device: &Device,
) -> &'a mut Entry {
    let params = || call.arguments.iter().map(|argument| (argument.role, argument.type_id));
    let entries = kernels.entry(call.define as usize).or_default();
    let is_it =
        |entry: &Entry| entry.device == *device && entry.params.iter().copied().eq(params());
    match entries.iter().position(is_it) {
        Some(known) => &mut entries[known],
        None => {
            let (last, state) = Default::default();
            entries.push_mut(Entry {
                device: device.clone(),
                params: params().collect(),
                last,
                state,
            })
        }
    }
}

impl State {
    /// Takes a first look at the code, for what decides how it is launched.
    fn new(call: &Call<'_>, device: &Device) -> Result<Self> {
        let profile = Profile::of(device)?;
        let look = call.lower(Geometry {
            dimensions: 1,
            group: [1; 3],
            groups_per_row: None,
            has_offsets: false,
        })?;
        let dimensions = look.dimensions;
        Ok(Self {
            largest_group: 1 << profile.largest_group.clamp(1, profile.usual_group).ilog2(),
            profile,
            dimensions,
            plans: Vec::new(),
        })
    }

    fn prepare(
        &mut self,
        call: &Call<'_>,
        queue: &Queue,
        launch: &Launch<'_>,
    ) -> Result<Option<Prepared>> {
        let size = call.size(launch.shape, self.dimensions)?;
        let group = self.given_group(call, launch.group, &size)?;
        if size.items == 0 {
            return Ok(None);
        }
        let variant = self.fit(call, queue, &size, group)?;
        Ok(Some(Prepared { work_size: variant.work_size(&size), variant, size }))
    }

    /// The group that the launch or the kernel's attribute asks for.
    fn given_group(
        &self,
        call: &Call<'_>,
        of_launch: Option<Extent>,
        size: &Size,
    ) -> Result<Option<[usize; 3]>> {
        let Some(group) = of_launch.or(call.group) else { return Ok(None) };
        let (sides, Profile { largest_group, longest_sides, .. }) =
            (group.as_slice(), &self.profile);
        let problem = match call.group {
            Some(required) if required != group => {
                format!("its attribute asks for groups of {required:?}")
            }
            _ if sides.len() != size.dimensions => {
                format!("the launch has the size {:?}", &size.shape[..size.dimensions])
            }
            _ if sides.contains(&0) => "a group has at least one work-item".into(),
            _ if sides.iter().rev().zip(longest_sides).any(|(side, longest)| side > longest)
                || sides.iter().product::<usize>() > *largest_group =>
            {
                format!(
                    "the device allows {largest_group} work-items, and {longest_sides:?} from the last axis to the first"
                )
            }
            _ => return Ok(Some(padded(sides))),
        };
        Err(call.misuse(
            ErrorCode::InvalidWorkGroupSize,
            format_args!("it cannot run in groups of {group:?}: {problem}"),
        ))
    }

    /// Only a compiled kernel tells how large its groups can be, so this tries smaller ones until it fits.
    fn fit(
        &mut self,
        call: &Call<'_>,
        queue: &Queue,
        size: &Size,
        given: Option<[usize; 3]>,
    ) -> Result<Arc<Variant>> {
        let (mut largest, mut first_refusal) = (self.largest_group, None);
        loop {
            let group = given.unwrap_or_else(|| self.profile.group(size, largest));
            let is_long = size.dimensions == 1 && size.items > LONGEST_SIDE;
            let geometry = Geometry {
                dimensions: size.dimensions,
                group,
                groups_per_row: is_long.then(|| FOLDED_ROW / group[0]),
                has_offsets: call.arguments.iter().any(|argument| argument.measures.offset > 0),
            };
            let plan = match self.plans.iter().position(|plan| plan.geometry == geometry) {
                Some(known) => &mut self.plans[known],
                None => self.plans.push_mut(Plan::new(call, geometry)?),
            };
            match plan.variant(call, queue, &self.profile, size) {
                Ok(variant) => {
                    self.largest_group = largest;
                    return Ok(variant);
                }
                Err(Unfit::Anywhere(error)) => return Err(error),
                Err(Unfit::InThisGroup(error)) => {
                    let error = first_refusal.take().unwrap_or(error);
                    largest = group.iter().product::<usize>() / 2;
                    if given.is_some() || largest == 0 {
                        return Err(error);
                    }
                    first_refusal = Some(error);
                }
            }
        }
    }
}
