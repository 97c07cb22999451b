//! What each kind of parameter gives a work-item.

use ferrocl::constants::{ChannelOrder, ChannelType};
use ferrocl::prelude::*;
use ferrocl_tests::{Capability, require, scoped};

use super::assert_says;

#[kernel]
fn saxpy(a: f32, x: &f32, y: &mut f32) {
    *y += a * *x;
}

#[device]
fn dot(a: &[f32], b: &[f32], row: usize, column: usize, n: usize) -> f32 {
    let mut sum = 0.0;
    for k in 0..n {
        sum += a[row * n + k] * b[k * n + column];
    }
    sum
}

#[kernel]
fn product(a: &[f32], b: &[f32], n: usize, c: &mut f32) {
    *c = dot(a, b, index() / n, index() % n, n);
}

#[kernel]
fn count(key: &u32, counts: &[Atomic<u32>]) {
    counts[*key as usize].fetch_add(1);
}

#[test]
fn elements_slices_and_atomics_work_together() {
    scoped(|| {
        let x = Buffer::from_slice(&[1.0f32, 2.0, 3.0, 4.0])?;
        let mut y = Buffer::<f32>::zeros(4)?;
        saxpy(2.0, &x, &mut y)?;
        assert_eq!(y.to_vec()?, [2.0, 4.0, 6.0, 8.0]);
        product(&x, &x, 2, &mut y)?;
        assert_eq!(y.to_vec()?, [7.0, 10.0, 15.0, 22.0]);
        let mut counts = Buffer::<u32>::zeros(2)?;
        count(&Buffer::from_slice(&[1, 1, 0])?, &mut counts)?;
        assert_eq!(counts.to_vec()?, [1, 2]);
        Ok(())
    });
}

#[test]
fn any_range_of_a_buffer_is_an_argument() {
    scoped(|| {
        let mut all = Buffer::from_slice(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0])?;
        let (front, mut back) = all.split_at_mut(3)?;
        saxpy(10.0, &front.slice(1..)?, &mut back.slice_mut(1..3)?)?;
        saxpy(10.0, &front.slice(..0)?, &mut Buffer::zeros(0)?)?;
        assert_eq!(all.to_vec()?, [1.0, 2.0, 3.0, 4.0, 25.0, 36.0, 7.0]);
        Ok(())
    });
}

#[kernel]
fn summarise(
    #[own] row: &[i16],
    scale: (bool, isize),
    sorted: &mut [i16],
    ends: &mut [i16; 2],
    sum: &mut i64,
) {
    sorted.copy_from_slice(row);
    for next in 1..sorted.len() {
        for k in (0..next).rev() {
            if sorted[k] > sorted[k + 1] {
                sorted.swap(k, k + 1);
            }
        }
    }
    *ends = [sorted[0], sorted[sorted.len() - 1]];
    *sum = row.iter().map(|&x| x as i64).sum::<i64>() * if scale.0 { scale.1 as i64 } else { 1 };
}

#[test]
fn a_work_item_owns_rows_and_chunks_of_several_outputs() {
    scoped(|| {
        let rows = Buffer::from_slice(&[3, 1, 2, 9, -7, 8])?;
        let (mut sorted, mut ends, mut sums) =
            (Buffer::zeros(6)?, Buffer::zeros(4)?, Buffer::zeros(2)?);
        summarise(&rows, (true, -2), &mut sorted, &mut ends, &mut sums)?;
        assert_eq!(sorted.to_vec()?, [1, 2, 3, -7, 8, 9]);
        assert_eq!((ends.to_vec()?, sums.to_vec()?), (vec![1, 3, -7, 9], vec![-12, -20]));
        Ok(())
    });
}

#[test]
fn lengths_that_do_not_fit_the_launch_are_refused() {
    scoped(|| {
        let (x, mut y) = (Buffer::zeros(3)?, Buffer::zeros(4)?);
        assert_says(
            saxpy(1.0, &x, &mut y),
            &["`saxpy`", "`y` has 4 elements", "there are 3", "`x`"],
        );
        assert_says(saxpy::launch(5, 1.0, &x, &mut y), &["`x` has 3 elements", "there are 5"]);
        let (rows, mut sorted, mut sums) =
            (Buffer::zeros(7)?, Buffer::zeros(6)?, Buffer::zeros(2)?);
        assert_says(
            summarise(&rows, (true, 1), &mut sorted, &mut Buffer::zeros(4)?, &mut sums),
            &["`row` has 7", "equal share"],
        );
        assert_says(
            summarise(&rows.slice(..6)?, (true, 1), &mut sorted, &mut Buffer::zeros(5)?, &mut sums),
            &["`ends` has 5"],
        );
        assert_says(
            neighbours((&Buffer::zeros(5)?, [2, 3]), [0; 2], &mut Buffer::zeros(18)?),
            &["`grid` has 5", "[2, 3]"],
        );
        let huge = [usize::MAX / 2 + 1, 2];
        assert_says(
            neighbours((&Buffer::zeros(0)?, huge), [0; 2], &mut Buffer::zeros(0)?),
            &["too large"],
        );
        Ok(())
    });
}

#[device]
fn around(grid: View2<u32>, at: [usize; 2], step: [isize; 2]) -> [u32; 3] {
    [grid.clamped(at, step), grid.wrapped(at, step), grid.get_or(at, step, 99)]
}

#[kernel]
fn neighbours(grid: View2<u32>, step: [isize; 2], found: &mut [u32; 3]) {
    *found = around(grid, position(), step);
}

#[test]
fn views_clamp_and_wrap_at_their_edges() {
    let cells = Vec::from_iter(0..15);
    let grid = View2::new(&cells, [3, 5]);
    assert_eq!(around(grid, [0, 4], [-1, 1]), [4, 10, 99]);
    assert_eq!(around(grid, [1, 1], [7, -12]), [10, 14, 99]);
    assert_eq!(around(grid, [1, 1], [isize::MAX, isize::MIN]), [10, 13, 99]);
    scoped(|| {
        let mut found = Buffer::zeros(45)?;
        for step in [[-1, 1], [1, -1], [7, -12], [isize::MIN, 2], [1, isize::MAX]] {
            neighbours((&Buffer::from_slice(&cells)?, [3, 5]), step, &mut found)?;
            assert_eq!(
                found.to_vec()?,
                Vec::from_iter((0..15).flat_map(|k| around(grid, [k / 5, k % 5], step)))
            );
        }
        Ok(())
    });
}

#[test]
fn a_launch_has_up_to_three_dimensions() {
    #[kernel]
    fn rotate(cube: View3<u32>, out: &mut u32) {
        let ([a, b, c], [_, _, columns]) = (position(), launch_shape());
        *out = cube[[c, a, b]] + 100 * (launch_size() + columns) as u32;
    }
    scoped(|| {
        let (cube, mut out) = (Buffer::from_slice(&Vec::from_iter(0..30))?, Buffer::zeros(30)?);
        rotate::launch([3, 5, 2], (&cube, [2, 3, 5]), &mut out)?;
        assert_eq!(out.to_vec()?, Vec::from_iter((0..30).map(|k| 3200 + k % 2 * 15 + k / 2)));
        assert_says(rotate::launch(30, (&cube, [2, 3, 5]), &mut out), &["3 dimensions"]);
        Ok(())
    });
}

macro_rules! assert_atomics {
    ($ty:ident) => {{
        #[kernel]
        fn update(x: &$ty, all: &[Atomic<$ty>]) {
            all[0].fetch_add(*x);
            all[1].fetch_sub(*x);
            all[2].fetch_min(*x);
            all[3].fetch_max(*x);
            if all[4].compare_and_swap(500 as $ty, 1 as $ty) == 500 as $ty {
                all[5].store(all[5].load() + all[6].swap(3 as $ty));
            }
        }
        scoped(|| {
            let mut all = Buffer::from_slice(&[0, 45_450, 500, 0, 500, 10, 20].map(|x| x as $ty))?;
            update(&Buffer::from_slice(&Vec::from_iter((2..302).map(|x| x as $ty)))?, &mut all)?;
            assert_eq!(all.to_vec()?, [45_450, 0, 2, 301, 1, 30, 3].map(|x| x as $ty));
            Ok(())
        });
    }};
}

#[test]
fn atomics_lose_no_update() {
    assert_atomics!(i32);
    assert_atomics!(f32);
    require!(Capability::Extension("cl_khr_int64_extended_atomics"), Capability::Fp64);
    assert_atomics!(u64);
    assert_atomics!(f64);
}

#[test]
fn images_are_read_and_interpolated() {
    #[kernel]
    fn look(picture: Texture2<f32>, seen: &mut [f32; 4]) {
        let [row, column] = position();
        let (y, x) = (row as f32, column as f32 + 0.5);
        *seen = [
            picture.pixel([row, column]),
            picture.clamped([row, column], [1, 0]),
            picture.linear([y, x]),
            picture.linear_wrapped([y, x]),
        ]
        .map(|pixel| pixel.x());
    }
    // Oclgrind takes most pixels for uninitialised.
    require!(Capability::Images, Capability::FullSpeed);
    scoped(|| {
        let pixels = [0.0, 2.0, 10.0, 20.0].map(|red| [red, 0.0, 0.0, 1.0]);
        let (picture, mut seen) =
            (Image::from_pixels(Shape::D2([2, 2]), Format::RGBA32F, &pixels)?, Buffer::zeros(16)?);
        look(&picture, &mut seen)?;
        let expected = [
            [0.0, 10.0, 1.0, 1.0],
            [2.0, 20.0, 2.0, 1.0],
            [10.0, 10.0, 15.0, 15.0],
            [20.0, 20.0, 20.0, 15.0],
        ];
        assert_eq!(seen.to_vec()?, expected.concat());
        let integers = Format::new(ChannelOrder::Rgba, ChannelType::UnsignedInt8)?;
        assert_says(
            look(&Image::from_pixels(Shape::D2([2, 2]), integers, &[[0u8; 4]; 4])?, &mut seen),
            &["`picture`", "read as `u32`"],
        );
        Ok(())
    });
}
