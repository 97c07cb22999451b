//! `#[device]` functions as element-wise steps, against the same functions on the host.

use ferrocl::prelude::*;
use ferrocl::tensor::{KernelKind, apply};
use ferrocl_tests::{Driver, scoped};

use crate::support::*;

mod series {
    use ferrocl::prelude::*;

    #[device]
    pub fn collatz_steps(mut n: u32, most: u32) -> i32 {
        let mut steps = 0;
        while n > 1 {
            if steps as u32 == most {
                return -1;
            }
            n = if n.is_multiple_of(2) { n / 2 } else { 3 * n + 1 };
            steps += 1;
        }
        steps
    }
}

#[device]
fn leaky<T: Real>(x: T, is_open: bool) -> T {
    if is_open { x } else { x * x }
}

const PRIMES: [i32; 4] = [2, 3, 5, 7];
const LOOKUP_LINE: u32 = line!() + 4;

#[device]
fn prime(place: i32) -> i32 {
    PRIMES[place as usize]
}

#[device]
fn checked_root(x: f32) -> f32 {
    assert!(x >= 0.0, "{} has no root", x);
    x.sqrt()
}

#[test]
fn a_function_fuses_and_agrees_with_the_host() {
    on_each_path(|| {
        let n = Tensor::<u32>::arange(37) + 1;
        let steps = apply!(series::collatz_steps(&n, vector(&[9, 200]).insert_axis(1))) * 2;
        assert_eq!(steps.kernels()?.len(), 1);
        let row = |most| (1..=37).map(move |n| series::collatz_steps(n, most) * 2);
        assert_eq!(steps.to_vec()?, Vec::from_iter(row(9).chain(row(200))));

        let x = vector(&[-2.0f32, 3.0, -4.0]);
        let total = apply!(checked_root(apply!(leaky(&x, x.gt(0.0))).sum() + 2.0));
        assert_eq!(
            Vec::from_iter(total.kernels()?.iter().map(|it| it.kind)),
            [KernelKind::Reduction]
        );
        assert_eq!(total.item()?, 5.0);
        Ok(())
    });
}

/// Its loops depend on nothing that differs within a group of one, which is when PoCL rewrites them.
#[test]
fn nested_loops_with_early_exits_keep_their_stores() {
    #[device]
    fn rounds(x: u32, count: u32, most: u32) -> u32 {
        let mut cells = [x; 40];
        for round in 0..count {
            for k in 0..most as usize {
                cells[k] = cells[k].wrapping_mul(3) + cells[(k + 1) % 40] % 7;
            }
            if cells[0].is_multiple_of(5) {
                return cells[1] + round;
            }
        }
        cells[2]
    }

    on_each_path(|| {
        let found = apply!(rounds(Tensor::<u32>::arange(20), 4, 40)).to_vec()?;
        assert_eq!(found, Vec::from_iter((0..20).map(|x| rounds(x, 4, 40))));
        Ok(())
    });
}

#[test]
fn a_panic_is_an_error_of_all_that_depends_on_it() {
    on_each_path(|| {
        // Two functions of one kernel can fail, and each has its own words.
        let root_of_sum = |places: &[i32], less: f32| {
            apply!(checked_root(apply!(prime(vector(places))).cast::<f32>().sum() - less))
        };
        let outside = root_of_sum(&[0, 1 << 30, 3], 0.0).eval().unwrap();
        let message = outside.item().unwrap_err().to_string();
        let place = format!("device_functions.rs:{LOOKUP_LINE}");
        assert!(message.contains(&place) && message.contains("1073741824"), "{message}");
        assert!(outside.item().is_err() && (outside + 1.0).item().is_err());

        let message = root_of_sum(&[0, 1, 3], 14.5).item().unwrap_err().to_string();
        assert!(message.ends_with("-2.5 has no root"), "{message}");
        assert_eq!(root_of_sum(&[0, 1, 3], 3.0).item()?, 3.0);
        Ok(())
    });
}

#[test]
fn a_panic_names_the_call_that_found_it_and_no_buffer() {
    const WORDS: &str = "the tensor could not be computed because kernel `apply!` panicked at";
    scoped(|| {
        let root = apply!(checked_root(vector(&[-4.0f32])));
        let folder = tempfile::tempdir().unwrap();
        let errors = [
            ("to_vec", line!(), root.to_vec().unwrap_err()),
            ("item", line!(), root.item().unwrap_err()),
            ("to_array", line!(), root.to_array().unwrap_err()),
            ("save_npy", line!(), root.save_npy(folder.path().join("root.npy")).unwrap_err()),
            ("eval", line!(), (&root + 1.0).eval().unwrap_err()),
        ];
        for (call, line, error) in errors {
            let (message, start) = (error.to_string(), format!("`{call}` at {}:{line}", file!()));
            assert!(message.starts_with(&format!("{start}: {WORDS}")), "{message}");
            assert!(message.ends_with("-4 has no root"), "{message}");
        }
        assert!(root.to_string().starts_with(&format!("<error: {WORDS}")), "{root}");
        Ok(())
    });
}

#[test]
fn a_panic_spares_a_reduction_that_came_before_it() {
    scoped(|| {
        let x = vector(&[1.0f32, 2.0]);
        let greatest = x.max();
        assert!(apply!(checked_root(&x - &greatest)).to_vec().is_err());
        assert_eq!(greatest.item()?, 2.0);
        Ok(())
    });
}

#[test]
fn no_loop_runs_on_what_a_panic_has_left() {
    /// It never ends for 0.
    #[device]
    fn doublings(mut x: i32) -> i32 {
        let mut count = 0;
        while x < 100 {
            x *= 2;
            count += 1;
        }
        count
    }

    scoped(|| {
        let primes = |last| apply!(prime(vector(&[1, last])));
        assert_eq!(apply!(doublings(primes(0).min())).item()?, 6);
        let refused = |steps: Tensor<i32>| {
            let message = steps.to_vec().unwrap_err().to_string();
            assert!(message.contains("panicked"), "{message}");
        };
        // Nothing else holds the first total, so the function could have joined its kernel.
        let after_total = apply!(doublings(primes(9).min()));
        refused(after_total);
        refused(apply!(doublings(primes(9).eval()?)));
        Ok(())
    });
}

#[test]
fn what_needs_a_launch_or_too_much_memory_is_refused() {
    #[device]
    fn placed(x: u32) -> u32 {
        x + index() as u32
    }

    #[device]
    fn hoard(x: u32) -> u32 {
        let mut all = [0; 50_000];
        all[x as usize] = x;
        all[x as usize / 2]
    }

    scoped(|| {
        let x = vector(&[1u32, 2]);
        let message = apply!(placed(&x)).shape().unwrap_err().to_string();
        assert!(message.contains("`apply!` at") && message.contains("has no launch"), "{message}");
        let message = apply!(hoard(&x)).to_vec().unwrap_err().to_string();
        assert!(message.contains("the arrays of a tensor's device functions"), "{message}");
        let message = apply!(series::collatz_steps(&x, vector(&[1, 2, 3]))).len().unwrap_err();
        assert!(message.to_string().contains("[2] and [3] do not broadcast"), "{message}");
        Ok(())
    });
}

#[test]
fn a_loop_that_the_driver_cuts_off_is_an_error() {
    #[device]
    fn churn(mut x: u32, turns: u32) -> u32 {
        for _ in 0..turns {
            x = (x ^ (x >> 3)).wrapping_mul(x | 5);
        }
        x
    }

    scoped(|| {
        let turns = if Driver::current() == Driver::Oclgrind { 100 } else { 600_000 };
        match apply!(churn(vector(&[7]), turns)).item() {
            Err(error) if Driver::current() == Driver::Rusticl => {
                assert!(error.to_string().contains("ended a loop early"), "{error}");
            }
            result => assert_eq!(result?, churn(7, turns)),
        }
        Ok(())
    });
}
