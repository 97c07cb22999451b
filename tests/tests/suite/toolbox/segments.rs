use std::ops::Range;

use ferrocl::prelude::*;
use ferrocl_tests::{Capability, Rng, require, scaled, scoped};

use super::cases::*;
use super::element::Element;

/// Offsets of segments that are empty, short, or of any length. Some leave out both ends.
fn offsets_for(len: usize, rng: &mut Rng) -> [Vec<u32>; 4] {
    let mut cuts = |count| {
        let mut offsets = rng.vec(count, |rng| rng.range(0..len + 1) as u32);
        offsets.sort();
        offsets
    };
    let round = (0..len as u32).step_by(256).chain([len as u32; 2]).collect();
    [cuts(len / 3 + 1), cuts(9), round, vec![0, len as u32]]
}

fn ranges(offsets: &[u32]) -> impl Iterator<Item = Range<usize>> {
    offsets.windows(2).map(|ends| ends[0] as usize..ends[1] as usize)
}

#[test]
fn each_segment_is_reduced_in_order() {
    on_every_path(|| {
        for (len, mut rng) in lengths() {
            let maps = rng.vec(len, invertible_map);
            let inset = Inset::new(&maps, &mut rng)?;
            for offsets in offsets_for(len, &mut rng).into_iter().take(scaled(4, 2)) {
                let composed =
                    |range: Range<usize>| maps[range].iter().copied().fold(UNCHANGED, compose);
                let expected = Vec::from_iter(ranges(&offsets).map(composed));
                let offsets = Inset::new(&offsets, &mut rng)?;
                let found =
                    inset.get().segments(&offsets.get()).reduce(UNCHANGED, compose_on_device)?;
                assert_holds(&found, &expected);
            }
        }
        Ok(())
    });
}

#[test]
fn segments_have_sums_and_positions_of_extremes() {
    on_own_path(|| {
        let mut rng = Rng::new(2);
        let (x, [offsets, ..]) = (rng.vec(large(), i8::any), offsets_for(large(), &mut rng));
        let (buffer, on_device) = (Buffer::from_slice(&x)?, Buffer::from_slice(&offsets)?);
        let segments = || ranges(&offsets).map(|range| &x[range]);
        let sums = segments().map(|segment| segment.iter().map(|&v| v as i64).sum::<i64>());
        assert_holds(&buffer.segments(&on_device).sum()?, &Vec::from_iter(sums));
        let least = |segment: &[i8]| (0..segment.len() as u16).min_by_key(|&i| segment[i as usize]);
        let positions = segments().map(|segment| least(segment).unwrap_or(u16::MAX));
        assert_holds(&buffer.segments(&on_device).argmin()?, &Vec::from_iter(positions));
        Ok(())
    });
}

#[test]
fn each_segment_is_sorted_stably() {
    on_every_path(|| {
        // Two of a merge sort's tiles are enough where kernels are interpreted.
        for (len, mut rng) in
            lengths().step_by(2).map(|(len, rng)| (scaled(len, len.min(2100)), rng))
        {
            for offsets in offsets_for(len, &mut rng).into_iter().take(scaled(4, 2)) {
                let mut pairs = rng.vec(len, |rng| (f32::of(i8::any(rng)), u16::any(rng)));
                let (keys, values): (Vec<f32>, Vec<u16>) = pairs.iter().copied().unzip();
                let (mut on_keys, mut on_values) =
                    (Inset::new(&keys, &mut rng)?, Inset::new(&values, &mut rng)?);
                ranges(&offsets).for_each(|range| pairs[range].sort_by(|a, b| a.0.total_cmp(&b.0)));
                let offsets = Inset::new(&offsets, &mut rng)?;
                on_keys.get_mut().sort_segment_pairs(&mut on_values.get_mut(), &offsets.get())?;
                let (keys, values): (Vec<f32>, Vec<u16>) = pairs.into_iter().unzip();
                on_keys.assert_holds(&keys);
                on_values.assert_holds(&values);
            }
        }
        Ok(())
    });
}

/// Short segments are sorted in tiles that hold them whole, and longer ones are merged.
#[test]
fn segments_on_both_sides_of_a_third_of_a_tile_are_sorted_in_place() {
    on_own_path(|| {
        for longest in [1, 682, 683, 1962, 1963].into_iter().take(scaled(5, 2)) {
            let mut rng = Rng::new(longest as u64);
            let (mut keys, mut offsets) = (rng.vec(large(), u32::any), vec![5]);
            while let Some(&end) = offsets.last().filter(|&&end| end as usize + longest < large()) {
                let len = if rng.one_in(2) { longest } else { rng.range(0..longest) };
                offsets.push(end + len as u32);
            }
            let mut on_keys = Inset::new(&keys, &mut rng)?;
            on_keys.get_mut().sort_segments(&Buffer::from_slice(&offsets)?)?;
            ranges(&offsets).for_each(|range| keys[range].sort());
            on_keys.assert_holds(&keys);
        }
        Ok(())
    });
}

#[test]
fn offsets_that_fall_or_pass_the_end_are_named_and_nothing_is_written() {
    scoped(|| {
        let mut x = Buffer::from_slice(&[3u32, 2, 1, 0])?;
        for (offsets, words) in [
            (&[0, 3, 2, 4][..], ["segment 1", "3..2"]),
            (&[0, 2, 5], ["segment 1", "within 4 elements"]),
            (&[-1, 2], ["segment 0", "-1..2"]),
            (&[5], ["5..5", "within 4 elements"]),
            (&[], ["no offsets", "n + 1"]),
        ] {
            let offsets = Buffer::<i32>::from_slice(offsets)?;
            assert_refused(x.segments(&offsets).sum().and_then(|sums| sums.to_vec()), &words);
            assert_refused(x.sort_segments(&offsets), &words);
        }
        x.sort_segments(&Buffer::from_slice(&[1, 3])?)?;
        assert_holds(&x, &[3, 1, 2, 0]);
        Ok(())
    });
}

#[test]
fn offsets_in_any_order_fail_a_reduction_and_touch_no_other_memory() {
    // A failure is reported to a queue, which no other test must share.
    scoped(|| {
        let mut rng = Rng::new(6);
        let x = Buffer::from_slice(&rng.vec(large(), Rng::u32))?;
        let offsets =
            Buffer::from_slice(&rng.vec(200, |rng| rng.range(0..large() * 9 / 8) as i32))?;
        assert_refused(
            x.segments(&offsets).sum()?.to_vec(),
            &["`sum`", "which are no range within"],
        );
        Ok(())
    });
}

#[test]
fn the_float_sum_of_a_long_segment_does_not_drift() {
    require!(Capability::FullSpeed);
    if skips_turn(1) {
        return;
    }
    on_own_path(|| {
        let len = 1u32 << 26;
        let (x, offsets) = (Buffer::filled(len as usize, 0.1f32)?, Buffer::from_slice(&[0, len])?);
        let error = x.segments(&offsets).sum()?.get(0)? / (0.1 * len as f32) - 1.0;
        assert!(error.abs() < 2e-6, "{error}");
        Ok(())
    });
}
