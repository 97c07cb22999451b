//! Control flow, patterns and iterators give the host's results.

use ferrocl::prelude::*;

const SMALL: [i32; 7] = [-3, 0, 1, 2, 5, 9, 40];

#[test]
fn branches_and_matches_take_the_hosts_way() {
    const FIVE: i32 = 5;
    assert_agrees!(SMALL, |a: i32, b| -> [i32; 5] {
        let sign = if a < 0 {
            -1
        } else if a == 0 {
            0
        } else {
            1
        };
        let class = match a {
            i32::MIN..0 => 10,
            0 | 1 => 20,
            FIVE => 30,
            n @ 6..=9 if n > b => n,
            n => -n,
        };
        let both = match (a % 2 == 0, b) {
            (true, -3) => 1,
            (false, _) => 2,
            (_, other) => other,
        };
        let mut effects = 0;
        let lazy = (b != 0 && a / b > 1) || {
            effects += 7;
            a == 2
        };
        let late;
        effects += 1;
        if lazy {
            late = 3;
            effects += late;
        } else {
            late = effects;
            effects *= 2;
        }
        [sign, class, both, effects, late]
    });
}

#[test]
fn loops_can_be_left_in_every_way() {
    assert_agrees!(SMALL, |a: i32, b| -> [i32; 4] {
        let (mut steps, mut n) = (0, a.abs() + 1);
        while n != 1 {
            n = if n % 2 == 0 { n / 2 } else { 3 * n + 1 };
            steps += 1;
        }
        let mut pairs = 0;
        'rows: for row in 0..a {
            for column in 0..b {
                if column > row {
                    continue 'rows;
                }
                if column == 3 {
                    continue;
                }
                if row * column > 200 {
                    break 'rows;
                }
                pairs += row ^ column;
            }
            pairs += 1000;
        }
        let power = loop {
            n *= 3;
            if n > b {
                break n;
            }
            if n == 27 && a == 5 {
                return [0; 4];
            }
        };
        let block = 'found: {
            if a > b {
                break 'found a;
            }
            b * 2
        };
        [steps, pairs, power, block]
    });
}

#[test]
fn ranges_and_slices_iterate_as_on_the_host() {
    const PRIMES: [i32; 6] = [2, 3, 5, 7, 11, 13];
    const STEPS: &[(i32, usize)] = &[(-1, 2), (4, 0)];
    assert_agrees!(SMALL, |a: i32, b| -> [i32; 10] {
        let mix = |hash: i32, item: i32| hash.wrapping_mul(31).wrapping_add(item);
        let mut own = [a, b, 3, 4, 5];
        for (k, (item, prime)) in own.iter_mut().zip(&PRIMES[1..]).enumerate().rev() {
            *item = *item * prime + k as i32;
        }
        let (front, back) = own.split_at_mut(2);
        front.swap(0, 1);
        back[1..].copy_from_slice(front);
        let mut rest = &PRIMES[..];
        while !rest.is_empty() && rest[0] < a {
            rest = &rest[1..];
        }
        let mut stepped = 0;
        for &(factor, at) in STEPS {
            stepped += factor * own[at];
        }
        [
            (a..b).rev().fold(1, mix),
            (a..=b).step_by(3).fold(1, mix),
            (a..b).step_by(4).rev().skip(1).take(3).fold(1, mix),
            (250u8..=255).zip(a..).map(|(x, y)| x as i32 * y).sum(),
            own.into_iter().fold(1, mix),
            PRIMES.chunks_exact(4).map(|chunk| chunk.iter().product::<i32>()).sum(),
            PRIMES.iter().any(|&p| p * p == a) as i32
                + 2 * own.iter().copied().all(|x| x > b) as i32,
            rest.len() as i32 + 10 * (0..=b).contains(&a) as i32,
            std::array::from_fn::<i32, 3, _>(|k| a * k as i32).map(|x| x + b)[2],
            stepped,
        ]
    });
}

#[test]
fn arrays_and_tuples_are_values() {
    assert_agrees!(SMALL, |a: i32, b| -> [i32; 6] {
        let mut grid = [[a; 3]; 40];
        let before = grid[7];
        grid[b.unsigned_abs() as usize % 40][a.unsigned_abs() as usize % 3] = b;
        let (mut x, mut y) = (a, (b, [1, 2]));
        (x, y.0) = (y.0, x);
        std::mem::swap(&mut x, &mut y.1[1]);
        let chosen = if a > b {
            &mut grid[b.unsigned_abs() as usize % 2][1]
        } else {
            &mut grid[a.unsigned_abs() as usize % 40][1]
        };
        *chosen += 100;
        let [first, _, last] = grid[0];
        let table = [(a, true), (b, false)];
        [
            first + last,
            grid[0][1],
            x * y.1[1] + y.0,
            (before == grid[9]) as i32,
            table[(a > 1) as usize].0,
            b"abc"[b.rem_euclid(3) as usize] as i32,
        ]
    });
}

#[test]
fn a_reference_can_be_chosen_among_the_elements_of_an_array() {
    assert_agrees!([0, 1, 2, 7], |a: u32, b| -> u32 {
        const TABLE: [u32; 3] = [10, 20, 30];
        let mut counts = [[1, 2], [3, 4]];
        let chosen = if a < b { &mut counts[0][1] } else { &mut counts[1][b as usize % 2] };
        *chosen *= 100;
        let (table, mut at) = (TABLE, 0);
        let mut greatest = &table[0];
        while at < a.min(3) as usize {
            greatest = &table[at];
            at += 1;
        }
        counts[0][1] + 2 * counts[1][0] + 3 * counts[1][1] + *greatest
    });
}

#[test]
fn a_short_loop_that_is_written_out_keeps_its_exits() {
    assert_agrees!([0, 1, 2, 3, 9], |a: u32, b| -> u32 {
        let mut sum = 0;
        'rounds: for round in 0..a {
            'rows: for row in 0..3 {
                for column in 1..4 {
                    match (row * 3 + column + round + b) % 7 {
                        0 => continue,
                        1 => break,
                        2 => continue 'rows,
                        3 if row == 2 => continue 'rounds,
                        4 if round == 5 => break 'rounds,
                        _ => sum = sum % 1000 * 3 + column,
                    }
                }
                sum += 1;
            }
        }
        sum
    });
}

#[test]
fn a_short_loop_has_one_copy_of_its_array() {
    #[kernel]
    fn tables(x: &mut u32) {
        for _ in 0..4 {
            let mut table = [0; 1000];
            table[*x as usize % 1000] = 1;
            *x += table[index() % 1000];
        }
    }
    let source = ferrocl_tests::scoped(|| tables::source(Launch::new(), &mut Buffer::zeros(1)?));
    assert_eq!(source.matches("{0}").count(), 1, "{source}");
}

#[test]
fn a_loop_that_returns_to_an_element_loses_no_update() {
    #[kernel]
    fn interleaved_sum(x: &[u32], sum: &mut u32) {
        let mut parts = [0; 8];
        for k in 0..1000 {
            parts[k % 8] += x[k];
        }
        *sum = parts.iter().sum();
    }
    // Intel's CPU driver runs 16 of these work-items as vectors, and the rest singly.
    let sums = ferrocl_tests::scoped(|| {
        let (x, mut sums) = (Buffer::from_slice(&[3; 1000])?, Buffer::zeros(20)?);
        interleaved_sum::launch(Launch::new().group(20), &x, &mut sums)?;
        sums.to_vec()
    });
    assert_eq!(sums, [3000; 20]);
}
