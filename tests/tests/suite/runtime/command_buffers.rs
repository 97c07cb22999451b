//! Recording commands and replaying them.

use ferrocl::prelude::*;
use ferrocl_tests::{Capability, require, scoped};

use super::{another_queue, kernel, refused, works_or_is_named};

#[test]
fn recorded_launches_copies_and_fills_replay_in_order() {
    scoped(|| {
        let (queue, add) = (Queue::current()?, kernel("add")?);
        let (mut total, mut copy) = (Buffer::from_slice(&[0u32, 100])?, Buffer::<u32>::zeros(3)?);
        let commands = queue.record(|recorder| {
            recorder.fill(&mut copy, 7)?;
            // SAFETY: each work-item changes its own element.
            unsafe { recorder.launch(&add, 2, (&mut total, 1u32))? };
            recorder.copy(&total, &mut *copy.slice_mut(1..)?)?;
            // SAFETY: as above.
            unsafe { recorder.launch(&add, 3, (&mut copy, 10u32)) }
        });
        let Ok(mut commands) = commands else {
            works_or_is_named(Capability::CommandBuffers, commands, "command buffers");
            return Ok(());
        };
        assert_eq!(total.to_vec()?, [0, 100], "recording runs nothing");
        (0..20).try_for_each(|_| commands.replay())?;
        assert_eq!(copy.to_vec()?, [17, 30, 130]);

        let other = another_queue(QueueProperties::empty())?;
        other.fill(&mut total, 5)?;
        drop(total);
        commands.replay()?;
        drop(commands);
        assert_eq!(other.to_vec(&copy)?, [17, 16, 16]);
        Ok(())
    });
}

#[test]
fn recording_and_replaying_are_checked() {
    require!(Capability::CommandBuffers);
    scoped(|| {
        let (queue, add, mut numbers) =
            (Queue::current()?, kernel("add")?, Buffer::<u32>::zeros(2)?);
        // SAFETY: the launch is refused.
        refused(
            queue.record(|recorder| unsafe { recorder.launch(&add, 2, (&mut numbers, 1.0)) }),
            &["uint amount"],
        );
        queue.record(|_| Ok(()))?.replay()?;
        let mut commands = queue.record(|recorder| recorder.fill(&mut numbers, 1))?;
        refused(numbers.with_mapped(|_| commands.replay())?, &["mapped"]);
        refused(another_queue(QueueProperties::empty())?.replay(&mut commands), &["another queue"]);
        assert_eq!(numbers.to_vec()?, [0, 0]);
        Ok(())
    });
}
