//! What a Rust kernel costs the host: each launch, and the first.

use std::mem::swap;

use ferrocl::prelude::*;

use crate::Result;
use crate::bench::Bench;
use crate::data::{Affine, check, random_words};
use crate::libraries::{Opencl3, Raw};
use crate::measure::{entry, timed};
use crate::suites::launch::{BATCH, LEN, launches};
use crate::table::{Goal, Table};

#[kernel]
fn affine(a: u32, b: u32, x: &u32, y: &mut u32) {
    *y = a * *x + b;
}

/// Its check stays, as the index is in a buffer.
#[kernel]
fn checked_affine(a: u32, b: &[u32], x: &u32, y: &mut u32) {
    *y = a * *x + b[(*x == 1) as usize * *x as usize];
}

/// The host evaluates `default()` as it translates a kernel, so each context gets a new program,
/// which no cache has.
#[derive(Clone, Copy, ClType)]
#[repr(transparent)]
struct Salt(u32);

impl Default for Salt {
    fn default() -> Self {
        Self(fastrand::u32(2..))
    }
}

#[kernel]
fn salted(a: View2<u32>, c: &mut u32) {
    let [row, column] = position();
    *c =
        (0..a.shape()[1]).map(|k| a[[row, k]] * a[[k, column]]).sum::<u32>().min(Salt::default().0);
}

const SALTED: &str = "kernel void salted(int n, global const uint* a, global uint* c) {
    const int column = get_global_id(0), row = get_global_id(1);
    uint sum = 0;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * a[k * n + column];
    c[row * n + column] = min(sum, SALT);
}";

pub fn run(bench: &Bench) -> Result {
    let table = Table::new(bench, "Launching a Rust kernel", [&["Rust"], &[], &["C"]]);
    let (queue, opencl3, input) = (&bench.queue, Opencl3::sharing(&bench.queue), random_words(LEN));
    let (raw, Affine { a, b }, addends) =
        (Raw(&opencl3), Affine::STEP, Buffer::from_slice(&[Affine::STEP.b; 2])?);
    type Step<'a> = &'a dyn Fn(&Buffer<u32>, &mut Buffer<u32>) -> ferrocl::Result<()>;
    let steps: [(&str, Step<'_>); 2] = [
        ("one of 200 in a row, beside the raw calls", &|x, y| affine(a, b, x, y)),
        ("the same with a check left", &|x, y| checked_affine(a, &addends, x, y)),
    ];
    for (case, step) in steps {
        let (mut x, mut y, mut launched, input) =
            (queue.upload(&input)?, queue.zeros(LEN)?, 0, &input);
        let ours = entry(move |verify| {
            let (seconds, ()) = timed(|| {
                for _ in 0..BATCH {
                    step(&x, &mut y)?;
                    swap(&mut x, &mut y);
                }
                Ok(queue.finish()?)
            })?;
            launched += BATCH;
            if verify {
                Affine::check(input, launched, &x.to_vec()?)?;
            }
            Ok(seconds / BATCH as f64)
        });
        table.row(
            case,
            || Ok(vec![ours, launches(&raw, BATCH)?]),
            |times| Some(Goal::within(1.1, times.ours, times.limits[0], "raw")),
        );
    }

    let first = |in_rust: bool| {
        entry(move |_| {
            let queue = Context::new(std::slice::from_ref(bench.device()))?.default_queue()?;
            let (a, mut c) = (queue.upload(&[1u32, 0, 0, 1])?, queue.zeros::<u32>(4)?);
            queue.finish()?;
            let (seconds, ()) = timed(|| {
                if in_rust {
                    salted::launch(&queue, (&a, [2, 2]), &mut c)?;
                } else {
                    let program = Program::source(SALTED)
                        .define("SALT", Salt::default().0)
                        .build_in(queue.context())?;
                    // SAFETY: both buffers are 2 by 2.
                    unsafe { queue.launch(&program.kernel("salted")?, [2, 2], (2, &a, &mut c))? };
                }
                Ok(queue.finish()?)
            })?;
            check(queue.to_vec(&c)? == [1, 0, 0, 1]).map(|()| seconds)
        })
    };
    let goal =
        |times: &crate::table::Times| Some(Goal::within(1.3, times.ours, times.limits[0], "the C"));
    table.row("the first launch, never built", || Ok(vec![first(true), first(false)]), goal);
    Ok(())
}
