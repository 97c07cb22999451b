//! Checks that the host proves are left out, and only those.

use ferrocl::prelude::*;
use ferrocl_tests::scoped;

use super::assert_says;

/// A check notes the values of its message.
fn checks_in(source: &str) -> usize {
    source.matches("seen0 = as_").count()
}

#[kernel]
fn stencil(plate: &[f32], width: usize, out: &mut f32) {
    let (i, height) = (index(), plate.len() / width);
    let (row, column) = (i / width, i % width);
    if row == 0 || column == 0 || row + 1 == height || column + 1 >= width {
        *out = plate[i];
        return;
    }
    *out = plate[i - width] + plate[i + width] + plate[i - 1] + plate[i + 1];
}

#[test]
fn a_proof_serves_only_the_launches_that_it_holds_for() {
    scoped(|| {
        let plate = Buffer::from_slice(&[1.0; 20])?;
        let mut out = Buffer::zeros(20)?;
        let source = stencil::source(Launch::new(), &plate, 4, &mut out)?;
        assert_eq!(checks_in(&source), 0, "{source}");
        assert_eq!(stencil::source(Launch::new(), &plate, 5, &mut out)?, source);
        stencil(&plate, 5, &mut out)?;
        assert_eq!(out.to_vec()?[5..10], [1.0, 4.0, 4.0, 4.0, 1.0]);
        for (len, width, message) in
            [(15, 5, "the len is 15"), (20, 0, "divide 20 by zero"), (20, 6, "the len is 20")]
        {
            let mut out = Buffer::zeros(20)?;
            stencil(&plate.slice(..len)?, width, &mut out)?;
            assert_says(out.to_vec(), &[message]);
        }
        Ok(())
    });
}

#[test]
fn a_clamp_is_left_out_only_where_it_does_nothing() {
    #[kernel]
    fn stretch(values: &[u32], out: &mut u32) {
        *out = values[index().min(values.len() - 1)];
    }
    scoped(|| {
        let values = Buffer::from_slice(&[4, 5, 6])?;
        let (mut as_long, mut longer) = (Buffer::zeros(3)?, Buffer::zeros(5)?);
        stretch(&values, &mut as_long)?;
        stretch(&values, &mut longer)?;
        assert_eq!((as_long.to_vec()?, longer.to_vec()?), (vec![4, 5, 6], vec![4, 5, 6, 6, 6]));
        assert_ne!(
            stretch::source(Launch::new(), &values, &mut as_long)?,
            stretch::source(Launch::new(), &values, &mut longer)?
        );
        Ok(())
    });
}

#[kernel]
fn strided(values: &[u32], walk: &[u64; 3], sum: &mut u32) {
    let [first, step, turns] = *walk;
    *sum = 0;
    for k in 0..turns {
        let value = values[first.wrapping_add(k.wrapping_mul(step)) as usize];
        if value == 0 {
            break;
        }
        *sum += value;
    }
}

#[test]
fn a_loop_whose_ends_are_in_range_may_still_wrap_between_them() {
    scoped(|| {
        let values = Buffer::from_slice(&[1, 2, 4, 8, 0])?;
        let run = |walk: [u64; 3]| {
            let mut sum = Buffer::zeros(1)?;
            strided(&values, &Buffer::from_slice(&walk)?, &mut sum).and_then(|()| sum.get(0))
        };
        assert_eq!([run([0, 1, 4])?, run([3, u64::MAX, 4])?, run([9, 9, 0])?], [15, 15, 0]);
        // The far end is out of range, but the loop leaves before it.
        assert_eq!(run([0, 2, 1000])?, 5);
        for walk in
            [[0, 1 << 63, 3], [0, 1 << 62, 5], [1, 2, 3], [1, u64::MAX, 3], [5, u64::MAX, 2]]
        {
            assert_says(run(walk), &["the len is 5"]);
        }
        let source = strided::source(1, &values, &Buffer::zeros(3)?, &mut Buffer::zeros(1)?)?;
        assert_eq!((source.matches("++) {").count(), checks_in(&source)), (2, 1), "{source}");
        Ok(())
    });
}

#[test]
fn indices_are_narrowed_only_where_they_fit() {
    #[kernel]
    fn hop(values: &[u32], stride: usize, out: &mut u32) {
        *out = values[index() * stride / 0x4000_0000 % values.len()];
    }
    scoped(|| {
        let (values, mut out) = (Buffer::from_slice(&[0, 1, 2, 3, 4, 5, 6])?, Buffer::zeros(6)?);
        for stride in [1, 0x1800_0000, 0x6000_0000, 1 << 60] {
            hop(&values, stride, &mut out)?;
            assert_eq!(
                out.to_vec()?,
                Vec::from_iter((0..6).map(|k| (k * stride / 0x4000_0000 % 7) as u32))
            );
        }
        Ok(())
    });
}
