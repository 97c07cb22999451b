//! Whatever overwrites all of a buffer clears its failure, and nothing else does.

use ferrocl::Result;
use ferrocl::prelude::*;
use ferrocl_tests::*;

const LEN: usize = 12;

type Way = (&'static str, fn(&mut Buffer<u32>) -> Result<()>);

/// The names of the ways after which a buffer whose last command failed can be read.
fn clearing(ways: &[Way]) -> Vec<&'static str> {
    let queue = queue();
    let clears = |way: &Way| {
        let (mut numbers, go) =
            (queue.zeros(LEN).unwrap(), UserEvent::new(queue.context()).unwrap());
        queue.after(&[&go]).fill(&mut numbers, 9).unwrap();
        go.fail(-1).unwrap();
        assert!(numbers.to_vec().is_err());
        with_queue(&queue, || Ok(way.1(&mut numbers).and_then(|()| numbers.to_vec())))
            .is_ok_and(|read| read.is_ok())
    };
    ways.iter().filter(|way| clears(way)).map(|way| way.0).collect()
}

#[track_caller]
fn assert_all_clear(ways: &[Way]) {
    assert_eq!(clearing(ways), Vec::from_iter(ways.iter().map(|way| way.0)));
}

fn ones() -> Result<Buffer<u32>> {
    Buffer::filled(LEN, 1)
}

#[test]
fn the_toolboxs_fills_clear_a_failure() {
    assert_all_clear(&[
        ("fill_iota", |all| all.fill_iota()),
        ("fill_with", |all| all.fill_with(|index| index.cast::<u32>())),
        ("fill_random", |all| all.fill_random(&mut Philox::new(1))),
        ("fill_uniform", |all| all.cast_mut::<f32>()?.fill_uniform(&mut Philox::new(1))),
        ("fill_normal", |all| all.cast_mut::<f32>()?.fill_normal(&mut Philox::new(1))),
    ]);
}

#[test]
fn transfers_copies_and_fills_clear_a_failure() {
    assert_all_clear(&[
        ("write", |all| all.write(&[1; LEN])),
        ("write_async", |all| all.write_async(vec![1; LEN])?.wait().map(drop)),
        ("write_rect", |all| all.write_rect(Grid::rows_of(4), &[1; LEN], Grid::rows_of(4), [4, 3])),
        ("copy_from", |all| all.copy_from(&ones()?)),
        ("copy_rect_from", |all| {
            all.copy_rect_from(Grid::rows_of(4), &ones()?, Grid::rows_of(4), [4, 3])
        }),
        ("a fill of each half", |all| {
            all.slice_mut(..5)?.fill(1)?;
            all.slice_mut(5..)?.fill(1)
        }),
        ("migrate_zeroed", |all| Queue::current()?.migrate_zeroed(all)),
    ]);
}

#[test]
fn a_replay_and_a_copy_of_an_image_clear_a_failure() {
    require!(Capability::CommandBuffers, Capability::Images);
    assert_all_clear(&[
        ("replay", |all| Queue::current()?.record(|into| into.fill(all, 1))?.replay()),
        ("copy_to_buffer", |all| {
            Image::zeros(Shape::D2([4, 3]), Format::RGBA8)?.copy_to_buffer(.., all)
        }),
    ]);
}

#[test]
fn what_reads_the_buffer_or_leaves_a_gap_clears_nothing() {
    let ways: [Way; 5] = [
        ("map_in_place", |all| all.map_in_place(|x| x + 1)),
        ("fill_iota of a part", |all| all.slice_mut(1..)?.fill_iota()),
        ("scatter", |all| all.scatter(&ones()?, &ones()?)),
        ("with_mapped_mut", |all| all.with_mapped_mut(|_| ())),
        ("write_rect", |all| all.write_rect(Grid::rows_of(5), &[1; 6], Grid::rows_of(2), [2, 3])),
    ];
    assert_eq!(clearing(&ways), [""; 0]);
}
