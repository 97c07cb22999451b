//! A kernel's last launch. The next is usually of the same sizes, and needs no new checks or proofs.

use std::sync::Arc;

use ferrocl_core::{Extent, WorkSize};

use super::argument::Measures;
use super::plan::Variant;
use super::size::Size;
use super::{Call, Launch};

/// What is worked out for a launch.
#[derive(Clone)]
pub(super) struct Prepared {
    pub variant: Arc<Variant>,
    pub size: Size,
    pub work_size: WorkSize,
}

/// With everything that `prepared` was worked out from.
#[derive(Default)]
pub(super) struct LastLaunch {
    /// The size and the groups that the launch and the kernel's attribute asked for.
    asked: [Option<Extent>; 3],
    /// With the bits of each number.
    arguments: Vec<(Measures, u64)>,
    prepared: Option<Prepared>,
}

fn asked(call: &Call<'_>, launch: &Launch<'_>) -> [Option<Extent>; 3] {
    [launch.shape, launch.group, call.group]
}

impl LastLaunch {
    /// What it was given, if that is right for this launch of the same kernel and types.
    pub fn repeated_by(&self, call: &Call<'_>, launch: &Launch<'_>) -> Option<&Prepared> {
        let (prepared, before, now) = (self.prepared.as_ref()?, &self.arguments, call.arguments);
        let is_same = self.asked == asked(call, launch)
            && before.iter().zip(now).all(|(before, now)| before.0 == now.measures)
            && prepared.variant.deciding_values.iter().all(|&k| before[k].1 == now[k].bits());
        is_same.then_some(prepared)
    }

    pub fn set(&mut self, call: &Call<'_>, launch: &Launch<'_>, prepared: Option<Prepared>) {
        (self.asked, self.prepared) = (asked(call, launch), prepared);
        self.arguments.clear();
        self.arguments.extend(call.arguments.iter().map(|it| (it.measures, it.bits())));
    }
}
