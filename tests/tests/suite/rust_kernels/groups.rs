//! Local memory and group operations.

use ferrocl::prelude::*;
use ferrocl_tests::{Driver, scoped};

use super::assert_says;

#[kernel]
fn collective(x: &i32, out: &mut [i32; 8]) {
    let last = group::reduce((*x, 1), (0, 0), |a, b| (if b.1 > 0 { b.0 } else { a.0 }, a.1 + b.1));
    *out = [
        group::sum(*x),
        group::min(*x),
        group::max(-*x),
        group::inclusive_sum(*x),
        group::exclusive_sum(*x),
        group::broadcast(*x, 0) + 1000 * (group::index() + 10 * group::count()) as i32,
        group::any(*x == 40) as i32 + 2 * group::all(*x > 0) as i32,
        last.0 + 1000 * last.1,
    ];
}

#[test]
fn group_operations_leave_out_surplus_work_items() {
    let x = Vec::from_iter(1..=45);
    let found = scoped(|| {
        let mut out = Buffer::zeros(8 * 45)?;
        collective::launch(Launch::new().group(20), &Buffer::from_slice(&x)?, &mut out)?;
        out.to_vec()
    });
    for (k, found) in found.chunks(8).enumerate() {
        let group = x.chunks(20).nth(k / 20).unwrap();
        let (before, first) = (group[..k % 20].iter().sum::<i32>(), group[0]);
        let (place, last) =
            (1000 * (k as i32 / 20 + 30), group[group.len() - 1] + 1000 * group.len() as i32);
        assert_eq!(
            found,
            [
                group.iter().sum(),
                first,
                -first,
                before + x[k],
                before,
                first + place,
                2 + group.contains(&40) as i32,
                last
            ]
        );
    }
}

const TILE: usize = 4;

#[kernel(group = [TILE, TILE])]
fn tiled(a: View2<i32>, b: View2<i32>, c: &mut i32) {
    let ([row, column], [y, x]) = (position(), group::local_position());
    let mut sum = 0;
    for start in (0..a.shape()[1]).step_by(TILE) {
        let left = group::share(a.get_or([row, start + x], [0, 0], 0));
        let right = group::share(b.get_or([start + y, column], [0, 0], 0));
        for k in 0..TILE {
            sum += left[y * TILE + k] * right[k * TILE + x];
        }
    }
    *c = sum;
}

#[test]
fn tiles_are_shared_with_two_barriers_a_turn_and_no_check() {
    let (a, b) = (Vec::from_iter(0..5 * 9), Vec::from_iter(-20..9 * 6 - 20));
    scoped(|| {
        let (left, right, mut c) =
            (Buffer::from_slice(&a)?, Buffer::from_slice(&b)?, Buffer::zeros(30)?);
        tiled::launch([5, 6], (&left, [5, 9]), (&right, [9, 6]), &mut c)?;
        let expected =
            (0..30).map(|at| (0..9).map(|k| a[at / 6 * 9 + k] * b[k * 6 + at % 6]).sum::<i32>());
        assert_eq!(c.to_vec()?, Vec::from_iter(expected));
        let source = tiled::source([5, 6], (&left, [5, 9]), (&right, [9, 6]), &mut c)?;
        let barriers =
            if matches!(Driver::current(), Driver::Pocl3 | Driver::Pocl7) { 0 } else { 2 };
        assert!(
            source.contains("loops_are_cut_off")
                || source.matches("barrier(").count() == barriers && !source.contains("failed"),
            "{source}"
        );
        let other = Launch::over([5, 6]).group([2, 2]);
        assert_says(
            tiled::launch(other, (&left, [5, 9]), (&right, [9, 6]), &mut c),
            &["asks for groups of [4, 4]"],
        );
        Ok(())
    });
}

#[test]
fn local_atomics_count_for_the_group() {
    #[kernel]
    fn histogram(key: &u8, counts: &[Atomic<u32>]) {
        let own = group::atomics::<u32, 256>();
        own[*key as usize].fetch_add(1);
        group::barrier();
        if group::local_index() == 0 {
            for (all, own) in counts.iter().zip(own) {
                all.fetch_add(own.load());
            }
        }
    }
    scoped(|| {
        let mut counts = Buffer::zeros(3)?;
        histogram(
            &Buffer::from_slice(&Vec::from_iter((0..301).map(|k| (k % 3) as u8)))?,
            &mut counts,
        )?;
        assert_eq!(counts.to_vec()?, [101, 100, 100]);
        Ok(())
    });
}

#[test]
fn a_group_operation_that_some_could_miss_is_refused() {
    macro_rules! refused {
        ($x:ident, $($body:block)*) => {$({
            #[kernel]
            fn diverges($x: &mut u32) $body
            assert_says(scoped(|| Ok(diverges(&mut Buffer::zeros(4)?))), &["groups.rs:", "every work-item of a group must reach"]);
        })*};
    }
    refused! { x,
        { if *x > 0 { *x = group::sum(1); } }
        { if !in_launch() { return; } *x = group::sum(1); }
        { for _ in 0..index() { *x = group::sum(1); } }
        { loop { if group::sum(1) > *x { break; } } }
        { let mut n = 1; if *x > 0 { n = 2; } for _ in 0..n { group::barrier(); } }
        { let mut n = 0; while n < 5 { n += 1; if n > *x { break; } } if n == 2 { group::barrier(); } }
        { for k in 0..3 { if k == *x { continue; } group::barrier(); } }
        { let (mut a, mut b) = (0, 0); for _ in 0..3 { if a > 0 { group::barrier(); } a = b; b = *x; } }
        { *x = (*x > 0 && group::any(true)) as u32; }
        { if group::atomics::<u32, 1>()[0].fetch_add(1) > 0 { *x = group::sum(1); } }
    }
}

#[kernel(group = 8)]
fn settle(table: &[u32], at: &u32, x: &mut u32) {
    let mut turn = 0;
    loop {
        turn += 1;
        let entry = table[(*at * turn) as usize];
        if group::sum(entry) + turn > 20 {
            break;
        }
        if *at % 2 == 1 {
            continue;
        }
        *x += table[*at as usize + turn as usize];
    }
    *x += 100 * turn;
}

#[test]
fn a_failure_between_barriers_ends_its_whole_group() {
    scoped(|| {
        let (table, mut x) = (Buffer::from_slice(&[1; 40])?, Buffer::zeros(11)?);
        settle(&table, &Buffer::from_slice(&[0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1])?, &mut x)?;
        assert_eq!(x.to_vec()?, [1312, 1300, 1312, 1312, 1300, 1312, 1312, 1300, 1817, 1817, 1800]);
        for bad in [4, 40] {
            let mut x = Buffer::zeros(11)?;
            settle(&table, &Buffer::from_slice(&[0, 1, 2, bad, 1, 2, 0, 1, 2, 0, 1])?, &mut x)?;
            assert_says(x.to_vec(), &["groups.rs:", "the len is 40 but the index is 40"]);
        }
        Ok(())
    });
}

#[test]
fn the_library_chooses_a_group_that_local_memory_holds() {
    // 256 of these are more than most devices have.
    #[kernel]
    fn wide(x: &mut u32) {
        let all = group::share([*x; 64]);
        *x = all[0][*x as usize] + 1;
    }
    scoped(|| {
        let mut x = Buffer::from_slice(&[5, 5])?;
        wide(&mut x)?;
        assert_eq!(x.to_vec()?, [6, 6]);
        assert_says(
            wide::launch(Launch::new().group(1 << 20), &mut x),
            &["cannot run in groups of"],
        );
        Ok(())
    });
}

#[test]
fn a_surplus_work_item_acts_as_a_real_one_would() {
    #[kernel]
    fn raise(divisor: &u32, next: &[Atomic<u32>], x: &mut u32) {
        let share = 100 / *x + 100 / *divisor;
        while *x < 10 {
            *x += 1;
        }
        while next[0].fetch_add(1) < 3 {}
        if group::size() > 1 {
            *x += group::sum(share);
        }
        if index() == 0 {
            return;
        }
        *x += 1000;
    }
    #[kernel]
    fn rows(row: &mut [u32]) {
        row[0] = group::sum(row[1]);
    }
    scoped(|| {
        let (mut x, mut next) = (Buffer::from_slice(&[1, 2, 50])?, Buffer::zeros(1)?);
        raise(&Buffer::from_slice(&[100; 3])?, &mut next, &mut x)?;
        assert_eq!((x.to_vec()?, next.get(0)?), (vec![165, 1165, 1205], 6));
        rows::launch(1, &mut x)?;
        assert_says(x.to_vec(), &["test `in_launch()`"]);
        Ok(())
    });
}

#[test]
fn a_check_before_a_group_operation_loses_no_store_and_makes_no_other() {
    #[kernel]
    fn add_total(table: &[u32], at: &u32, out: &mut u32) {
        let value = table[*at as usize];
        *out = group::sum(value) + value;
    }
    scoped(|| {
        let (numbers, mut out) = (Buffer::from_slice(&Vec::from_iter(0..8))?, Buffer::zeros(600)?);
        add_total(&numbers, &numbers, &mut out.slice_mut(..8)?)?;
        assert_eq!(out.to_vec()?, Vec::from_iter((28..36).chain([0; 592])));
        Ok(())
    });
}

#[test]
fn a_barrier_under_a_condition_is_right_in_the_group_that_the_library_chooses() {
    #[kernel]
    fn rounds(table: &[u32], count: u32, x: &mut u32) {
        for _ in 0..count {
            *x = table[*x as usize] + group::max(0u32);
        }
    }
    scoped(|| {
        let (table, mut x) = (Buffer::from_slice(&[1, 2, 3, 0])?, Buffer::zeros(600)?);
        rounds(&table, 3, &mut x.slice_mut(..5)?)?;
        assert_eq!(x.to_vec()?, [[3; 5].as_slice(), &[0; 595]].concat());
        Ok(())
    });
}

/// With barriers, PoCL 3 got the first wrong and PoCL 7 the second: a surplus work-item stored its result.
#[test]
fn a_surplus_work_item_stores_nothing_after_loops_and_a_check() {
    #[kernel(group = 4)]
    fn scanned(count: u32, table: &[u32], out: &mut u32) {
        let (own, mut latest, mut left) = (group::local_index(), [7; 4], count);
        while left != 0 {
            left -= 1;
            latest[own] = index() as u32;
        }
        *out = group::inclusive_sum(table[table[own] as usize]) + 100 * latest[own];
    }
    #[kernel(group = 4)]
    fn counted(table: &[u32], counts: &[Atomic<u32>], out: &mut u32) {
        let (own, mut value) = (index() as u32, 1);
        let parts = group::share(table[table[1] as usize]);
        if own % 3 < 2 {
            value += parts[1];
        }
        for round in 0..2 {
            for turn in 0..(own + round) % 6 {
                counts[value as usize % 4].fetch_add(1);
                if turn % 3 < 2 {
                    break;
                }
            }
        }
        *out = value;
    }
    scoped(|| {
        let (table, mut out) = (Buffer::from_slice(&[1, 2, 3, 0])?, Buffer::zeros(6)?);
        scanned(2, &table, &mut out)?;
        assert_eq!(out.to_vec()?, [2, 105, 205, 306, 402, 505]);
        counted(&table, &mut Buffer::zeros(4)?, &mut out)?;
        assert_eq!(out.to_vec()?, [4, 4, 1, 4, 4, 1]);
        Ok(())
    });
}
