//! What would panic on the host is an error, which touches no other memory.

use ferrocl::prelude::*;
use ferrocl_tests::{Driver, queue, scaled, scoped};

use super::assert_says;

const LINE_OF_GATHER: u32 = line!() + 3;
#[kernel]
fn gather(values: &[u32], at: &u64, found: &mut u32) {
    *found = values[*at as usize];
}

#[test]
fn a_bad_index_names_its_line_and_fails_the_outputs() {
    scoped(|| {
        let (values, mut found) = (Buffer::from_slice(&[5, 6, 7])?, Buffer::zeros(2)?);
        for bad in [3, 1 << 32, u64::MAX] {
            gather(&values, &Buffer::from_slice(&[0, bad])?, &mut found)?;
            let message = format!(
                "failures.rs:{LINE_OF_GATHER}: index out of bounds: the len is 3 but the index is {bad}"
            );
            assert_says(found.to_vec(), &["gather", &message]);
            assert_says(found.to_vec(), &["index out of bounds"]);
        }
        gather(&Buffer::zeros(0)?, &Buffer::zeros(2)?, &mut found)?;
        assert_says(found.to_vec(), &["the len is 0"]);
        // It sets all of its output, so that is good again.
        gather(&values, &Buffer::from_slice(&[2, 1])?, &mut found)?;
        assert_eq!(found.to_vec()?, [7, 6]);
        Ok(())
    });
}

#[kernel]
fn misbehave(way: &u32, n: i32, row: &mut [i32]) {
    let small = [1, 2, 3];
    row[0] = match *way {
        0 => 7 / (n - 4),
        1 => (i32::MIN + n - 4) % (3 - n),
        2 => small[n as usize],
        3 => row[1..n as usize].len() as i32,
        4 => (0..n).step_by(n as usize - 4).sum(),
        5 => panic!("gave up at {n}, {} and {half:.1}", *way > 0, half = n as f32 / 8.0),
        6 => unreachable!(),
        7 => {
            assert_eq!(n + 1, 4, "off by {}", 1);
            0
        }
        8 => {
            assert!(n < row.len() as i32);
            0
        }
        _ => {
            row[index() + 2] = 1;
            0
        }
    };
}

#[test]
fn each_kind_of_panic_gives_its_values() {
    let messages = [
        "attempt to divide 7 by zero",
        "remainder of -2147483648 by -1",
        "the len is 3 but the index is 4",
        "range end index 4 out of range for slice of length 2",
        "`step_by` over 4 items",
        "gave up at 4, true and 0.5",
        "entered unreachable code",
        "`left == right` failed for 5 and 4: off by 1",
        "assertion failed: n < row.len() as i32",
        "the len is 2 but the index is 2",
    ];
    scoped(|| {
        for (message, way) in messages.into_iter().zip(0..) {
            let mut row = Buffer::zeros(2)?;
            misbehave(&Buffer::from_slice(&[way])?, 4, &mut row)?;
            assert_says(row.to_vec(), &["failures.rs:", message]);
        }
        Ok(())
    });
}

#[test]
fn a_range_too_long_to_count_is_not_reversed_wrongly() {
    #[kernel]
    fn top(x: &mut u64) {
        *x = (0..=*x).rev().take(1).sum();
    }
    scoped(|| {
        let mut ends = Buffer::from_slice(&[0, 7, u64::MAX - 2])?;
        top(&mut ends)?;
        assert_eq!(ends.to_vec()?, [0, 7, u64::MAX - 2]);
        let mut end = Buffer::from_slice(&[u64::MAX])?;
        top(&mut end)?;
        assert_says(end.to_vec(), &["`rev` needs a range of under 2^64 - 1 integers"]);
        Ok(())
    });
}

#[test]
fn a_failure_shows_at_the_next_wait_and_spares_the_neighbours() {
    #[kernel]
    fn scatter(at: &i64, target: &[Atomic<u32>]) {
        target[*at as usize].store(9);
    }
    let queue = queue();
    let mut all = queue.upload(&[1u32; 6]).unwrap();
    for bad in [-1, 2] {
        scatter::launch(&queue, &queue.upload(&[bad]).unwrap(), &mut all.slice_mut(2..4).unwrap())
            .unwrap();
        assert_says(queue.finish(), &["scatter", "the len is 2"]);
        queue.fill(&mut all.slice_mut(2..4).unwrap(), 0).unwrap();
        assert_eq!(queue.to_vec(&all).unwrap(), [1, 1, 0, 0, 1, 1]);
    }
}

#[test]
fn a_loop_that_the_driver_cuts_off_is_no_result() {
    #[kernel]
    fn spin(turns: u32, x: &mut u32) {
        for _ in 0..turns {
            *x = x.wrapping_mul(*x).wrapping_add(7);
        }
    }
    scoped(|| {
        for turns in [1000, scaled(100_000, 2000)] {
            let mut x = Buffer::from_slice(&[1])?;
            spin(turns, &mut x)?;
            match x.get(0) {
                cut_off if turns > 65_535 && Driver::current() == Driver::Rusticl => {
                    assert_says(cut_off, &["ended a loop early"])
                }
                result => assert_eq!(
                    result?,
                    (0..turns).fold(1u32, |x, _| x.wrapping_mul(x).wrapping_add(7))
                ),
            }
        }
        Ok(())
    });
}
