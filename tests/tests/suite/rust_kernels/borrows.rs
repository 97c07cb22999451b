//! A write through a borrow reaches its variable, or is refused.

use std::mem;
use std::ops::{Deref, Index, IndexMut};

use ferrocl::prelude::*;
use ferrocl_tests::scoped;

use super::assert_says;

#[derive(Clone, Copy, ClType)]
#[repr(C)]
struct Count {
    total: u32,
}

#[device]
impl Count {
    fn bump(&mut self) {
        self.total += 1;
    }

    fn any(&self) -> bool {
        self.total > 0
    }
}

trait Twice {
    fn twice(self);
}

#[device]
impl Twice for &mut Count {
    fn twice(self) {
        self.bump();
        self.bump();
    }
}

#[test]
fn writes_reach_a_ranges_ends_and_a_reference_that_is_self() {
    assert_agrees!([0, 1, 5], |a: u32, b| -> u32 {
        let (mut range, mut counts) = (a..b, [Count { total: a }; 2]);
        if range.start > range.end {
            mem::swap(&mut range.start, &mut range.end);
        }
        range.end += 2;
        let count = counts[0];
        let chosen = &mut counts[b as usize % 2];
        chosen.twice();
        range.sum::<u32>() * 100 + counts[1].total * 2 + count.any() as u32
    });
}

struct Single(Count);

#[device]
impl Index<u32> for Single {
    type Output = Count;

    fn index(&self, _: u32) -> &Count {
        &self.0
    }
}

impl IndexMut<u32> for Single {
    fn index_mut(&mut self, _: u32) -> &mut Count {
        &mut self.0
    }
}

#[derive(Clone, Copy, ClType)]
#[repr(transparent)]
struct Id(u32);

impl Deref for Id {
    type Target = Count;

    fn deref(&self) -> &Count {
        &Count { total: 7 }
    }
}

#[test]
fn what_goes_through_a_trait_that_the_device_lacks_is_refused() {
    #[kernel]
    fn through_index(x: &mut u32) {
        let mut single = Single(Count { total: *x });
        single[0].bump();
        *x = single[0].total;
    }
    #[kernel]
    fn through_deref(id: Id, x: &mut u32) {
        *x = id.total;
    }
    #[kernel]
    fn advanced(x: &mut u32) {
        let mut pair = (0..10, 1);
        *x = pair.0.any(|k| k == *x) as u32 + pair.0.start;
    }
    scoped(|| {
        let mut x = Buffer::zeros(1)?;
        assert_says(through_index(&mut x), &["borrows.rs:", "`IndexMut`"]);
        assert_says(through_deref(Id(1), &mut x), &["borrows.rs:", "`Deref`"]);
        assert_says(advanced(&mut x), &["borrows.rs:", "an iterator in a variable"]);
        Ok(())
    });
}

#[test]
fn a_borrowed_temporary_outlives_the_arm_that_made_it() {
    assert_agrees!([0, 1, 2, 5], |a: u32, b| -> u32 {
        let row = if a < 5 { &mut [a, b, 3] } else { return 9 };
        let (count, fixed) = match b {
            5 => return 8,
            _ => (&mut Count { total: b }, &[a + 1, b][..]),
        };
        row[b as usize] += 10;
        count.bump();
        row[a as usize] + 100 * count.total + 1000 * fixed[a as usize % 2]
    });
}
