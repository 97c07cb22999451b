//! After the driver itself fails a command, order still holds and no contents are trusted.

use ferrocl::info::{EventHandle, call, create};
use ferrocl::prelude::*;
use ferrocl::{Error, Result};
use ferrocl_tests::*;

use super::another_queue;

/// An event that the driver reports as failed, as it does a kernel that faulted.
fn failed_event(context: &Context) -> Result<Event> {
    let platform = context.platform();
    // SAFETY: the context is alive, the new reference is ours, and no command waits for the event yet.
    unsafe {
        let raw = create!(platform, clCreateUserEvent(context.as_raw()))?;
        let _ours = EventHandle::from_raw(platform, raw);
        call!(platform, clSetUserEventStatus(raw, -5))?;
        Event::from_raw(context, raw)
    }
}

#[test]
fn no_command_is_enqueued_behind_one_that_the_driver_failed() -> Result<()> {
    let queue = queue();
    let mut numbers = queue.upload(&[1u32])?;
    let refused = queue.after(&[&failed_event(queue.context())?]).fill(&mut numbers, 2);
    assert!(matches!(refused, Err(Error::Failed { status: -5, .. })), "{refused:?}");
    assert!(matches!(numbers.to_vec(), Err(Error::Failed { .. })));
    numbers.fill(3)?;
    assert_eq!(numbers.to_vec()?, [3]);
    Ok(())
}

#[test]
fn commands_in_flight_keep_their_order_across_a_fault() -> Result<()> {
    let queue = queue();
    let (mut numbers, go) = (queue.upload(&[1u32])?, UserEvent::new(queue.context())?);
    queue.after(&[&go]).fill(&mut numbers, 2)?;
    assert!(failed_event(queue.context())?.wait().is_err());
    let later = another_queue(&queue, false).event_of(|other| other.fill(&mut numbers, 3))?;
    assert_ne!(later.status()?.code(), 0);
    go.complete()?;
    assert_eq!(numbers.to_vec()?, [3]);
    Ok(())
}
