//! Seeded random kernels give the host's results and the host's faults.
//!
//! Each is written as the macro would write it, and is launched with several sizes and arguments, so
//! that a proof or a narrowed index that outlives its launch shows.

mod host;
mod program;
mod syntax;

use ferrocl::__macros::{Argument, Call, FromStart};
use ferrocl::prelude::*;
use ferrocl_tests::{Capability, Rng, is_long, scoped};

use self::host::Inputs;
use self::program::{GROUP, Program, ROW};

#[test]
fn random_kernels_give_the_hosts_results_and_faults() {
    let is_quick = !Capability::FullSpeed.is_present();
    let count = if is_long() {
        300
    } else if is_quick {
        40
    } else {
        10
    };
    let outcomes: Vec<bool> = (0..count).flat_map(run).collect();
    let failures = outcomes.iter().filter(|&&failed| failed).count();
    assert!(
        (outcomes.len() / 10..outcomes.len() * 9 / 10).contains(&failures),
        "{failures} of {} fail",
        outcomes.len()
    );
}

/// Gives whether each launch of this seed's kernel failed.
fn run(seed: u64) -> Vec<bool> {
    println!("seed {seed}");
    let mut rng = Rng::new(seed);
    let program = Program::random(&mut rng, seed.is_multiple_of(3));
    syntax::CURRENT.set(Some(program.clone()));
    let launches = if is_long() || !Capability::FullSpeed.is_present() { 8 } else { 4 };
    scoped(|| {
        (0..launches)
            .map(|launch| {
                compare(&program, &Inputs::random(&mut rng, program.has_groups, launch > 1), seed)
            })
            .collect()
    })
}

fn compare(program: &Program, inputs: &Inputs, seed: u64) -> ferrocl::Result<bool> {
    // Both lie inside larger buffers, whose other elements must not be seen or changed.
    let table = Buffer::from_slice(&[&[u64::MAX], &inputs.table[..], &[u64::MAX]].concat())?;
    let mut rows = Buffer::<u64>::zeros(inputs.items * ROW + 2)?;
    let (table_part, mut rows_part) =
        (table.slice(1..1 + inputs.table.len())?, rows.slice_mut(1..=inputs.items * ROW)?);
    let (table_arg, rows_arg) = (FromStart(&*table_part), FromStart(&mut *rows_part));
    let [n, m] = &inputs.numbers;
    let arguments = &[
        Argument::value("n", n),
        Argument::value("m", m),
        Argument::slice("table", &table_arg),
        Argument::row_mut("row", &rows_arg),
    ];
    let call = Call {
        name: "random",
        define: syntax::define,
        group: program.has_groups.then(|| GROUP.into()),
        arguments,
    };
    call.launch(inputs.items.into())?;
    let source = call.source(inputs.items.into())?;

    let (found, expected) = (rows.to_vec(), host::run(program, inputs));
    let agrees = match (&found, &expected) {
        (Ok(found), Ok(expected)) => *found == [&[0], &expected[..], &[0]].concat(),
        (Err(found), Err(faults)) => faults.iter().any(|fault| found.to_string().ends_with(fault)),
        _ => false,
    };
    assert!(agrees, "seed {seed}, {inputs:?}\nfound {found:?}\nexpected {expected:?}\n{source}");
    Ok(found.is_err())
}
