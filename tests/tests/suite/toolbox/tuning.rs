use ferrocl::prelude::*;
use ferrocl::toolbox::{Path, Tuning};
use ferrocl_tests::{Rng, in_child, scaled, scoped};

use super::cases::*;

#[test]
fn a_tuning_is_parsed_or_refused_with_the_choices() {
    let tuning = Tuning::default().path(Path::Portable).max_group_size(8).without_sub_groups();
    assert_eq!(" Portable, group=8,no-sub-groups".parse::<Tuning>().unwrap(), tuning);
    for text in ["fast", "group=0", "group=many", "cpu;portable"] {
        assert_refused(text.parse::<Tuning>(), &[text, "FERROCL_TOOLBOX", "group=N"]);
    }
}

#[test]
fn the_environment_tunes_every_context_that_has_no_tuning_of_its_own() {
    in_child(&[("FERROCL_TOOLBOX", "warp")], || {
        scoped(|| {
            assert_refused(Buffer::<u32>::iota(3), &["`warp`", "FERROCL_TOOLBOX"]);
            Ok(())
        });
        on_own_path(|| Buffer::<u32>::iota(3).map(|x| assert_holds(&x, &[0, 1, 2])));
    });
}

#[test]
fn the_nvidia_path_is_refused_on_other_devices() {
    tuned("nvidia", || {
        match Buffer::<u32>::iota(3) {
            x if has_warps() => assert_holds(&x?, &[0, 1, 2]),
            x => assert_refused(x, &["does not support", "nvidia"]),
        }
        Ok(())
    });
}

#[test]
fn groups_of_one_or_of_an_odd_limit_give_right_results() {
    for tuning in
        ["portable,group=7,no-sub-groups", "portable,group=1"].into_iter().take(scaled(2, 1))
    {
        tuned(tuning, || {
            let mut keys = Rng::new(7).vec(scaled(4200, 300), |rng| rng.u32() as i16);
            let mut buffer = Buffer::from_slice(&keys)?;
            buffer.sort()?;
            keys.sort();
            assert_holds(&buffer, &keys);
            Ok(())
        });
    }
}

#[test]
fn sums_take_sub_groups_with_or_without_shuffles() {
    for tuning in ["portable,group=64", "portable,group=64,no-shuffles"] {
        tuned(tuning, || {
            let x = Buffer::filled(large(), -1i32)?;
            assert_holds(&x.exclusive_scan()?, &Vec::from_iter((0..x.len() as i32).map(|i| -i)));
            Ok(())
        });
    }
}

#[test]
fn a_small_group_adds_every_quad_of_narrow_elements() {
    tuned("portable,group=4,no-sub-groups", || {
        assert_eq!(Buffer::filled(1000, 1u16)?.sum_as::<f32>()?, 1000.0);
        Ok(())
    });
}
