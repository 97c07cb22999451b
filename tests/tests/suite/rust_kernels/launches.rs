//! Queues, command buffers, the trace, and the cost of a launch.

use ferrocl::prelude::*;
use ferrocl_tests::*;

use super::assert_says;

#[kernel]
fn look_up(table: &[u32], x: &mut u32) {
    *x = table[*x as usize];
}

#[test]
fn a_recorded_kernel_checks_what_the_buffers_hold_at_each_replay() {
    require!(Capability::CommandBuffers);
    scoped(|| {
        let (table, mut x) = (Buffer::from_slice(&[1, 2, 77])?, Buffer::zeros(2)?);
        let mut commands =
            Queue::current()?.record(|recorder| look_up::launch(recorder, &table, &mut x))?;
        for expected in [1, 2, 77] {
            commands.replay()?;
            assert_eq!(x.to_vec()?, [expected; 2]);
        }
        commands.replay()?;
        assert_says(x.to_vec(), &["the len is 3 but the index is 77"]);
        x.fill(1)?;
        commands.replay()?;
        assert_eq!(x.to_vec()?, [2, 2]);
        Ok(())
    });
}

#[test]
fn a_launch_allocates_nothing_even_at_a_new_size() {
    #[kernel]
    fn shift(values: &[f32], by: usize, scale: Float2, out: &mut f32) {
        *out = values[index() + by] * scale.y();
    }
    let queue = queue();
    let (values, mut out) = (queue.zeros(200).unwrap(), queue.zeros(100).unwrap());
    let mut launch = |by| shift::launch(&queue, &values, by, Float2::splat(2.0), &mut out).unwrap();
    (0..2).for_each(&mut launch);
    assert_eq!(allocations_in(|| (2..22).for_each(&mut launch)), 0);
    queue.finish().unwrap();
}

#[test]
fn a_kernel_with_no_own_elements_needs_a_size() {
    #[kernel]
    fn tally(total: &[Atomic<u32>]) {
        total[0].fetch_add(1);
    }
    scoped(|| {
        let mut total = Buffer::zeros(1)?;
        assert_says(tally(&mut total), &["`tally::launch(size, ..)`"]);
        tally::launch(301, &mut total)?;
        tally::launch([3, 7], &mut total)?;
        assert_eq!(total.get(0)?, 322);
        Ok(())
    });
}

#[test]
fn a_launch_may_have_more_work_items_than_32_bits_count() {
    #[kernel]
    fn mark(every: usize, seen: &[Atomic<u32>]) {
        if index() & (every - 1) == 5 || index() == launch_size() - 1 {
            seen[index() >> 30].fetch_add(1);
        }
    }
    require!(Capability::FullSpeed);
    if !is_long() && !Capability::Gpu.is_present() {
        return skip("FERROCL_TEST_LONG or a GPU");
    }
    scoped(|| {
        let mut seen = Buffer::zeros(5)?;
        mark::launch((1 << 32) + 9, 1 << 29, &mut seen)?;
        assert_eq!(seen.to_vec()?, [2; 5]);
        Ok(())
    });
}

#[test]
fn a_buffer_of_another_context_is_refused_by_its_name() {
    let (ours, theirs) = (queue(), Context::new(&[device()]).unwrap().default_queue().unwrap());
    let refused = look_up(&ours.zeros(1).unwrap(), &mut theirs.zeros(1).unwrap());
    assert_says(refused, &["kernel `look_up`, parameter `x`", "another context"]);
    theirs.finish().and(ours.finish()).unwrap();
}
