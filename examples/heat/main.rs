//! A heat stencil, with each step timed on the device.
//!
//! `FERROCL_TRACE=heat.json` records the whole run as a timeline, with no change to the code.

mod plate;

use std::time::Duration;

use ferrocl::prelude::*;
use plate::{SIDE, STEPS, diffuse};

fn main() -> ferrocl::Result<()> {
    let timed = Scope::of_default()?.queue().sibling(QueueProperties::PROFILING_ENABLE)?;
    with_queue(&timed, || {
        let mut now = Buffer::from_slice(&plate::exact(0..SIDE, 0))?;
        let mut next = now.to_buffer()?;
        let mut steps = Vec::new();
        for _ in 0..STEPS {
            steps.push(
                timed.event_of(|queue| diffuse::launch(queue, (&now, [SIDE; 2]), &mut next))?,
            );
            (now, next) = (next, now);
        }
        plate::check(0..SIDE, &now.to_vec()?);
        println!("{STEPS} steps agree with the exact solution.");

        let mut times = match steps.iter().map(Event::elapsed).collect::<Result<Vec<_>, _>>() {
            // Some drivers have no clock.
            Err(ferrocl::Error::Unsupported { .. }) => return Ok(()),
            times => times?,
        };
        times.sort();
        let (total, median) = (times.iter().sum::<Duration>(), times[times.len() / 2]);
        println!("On the device they took {total:.1?}, with a median of {median:.1?}.");
        Ok(())
    })
}
