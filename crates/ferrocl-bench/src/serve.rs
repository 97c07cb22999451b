//! This program as a new process that times one library's first call. See `process`.

use std::env;
use std::io::stdin;
use std::process::Command;

use ferrocl::prelude::*;

use crate::Result;
use crate::bench::expected_device;
use crate::data::{Affine, check, random_words, source};
use crate::libraries::{Explicit, Library, Ocl, Opencl3};
use crate::measure::timed;
use crate::suites::primitives;

pub const LIBRARIES: [&str; 3] = ["ferrocl", "ocl", "opencl3"];
pub const TOOLBOX: &str = "toolbox";

pub fn command(library: &str) -> Result<Command> {
    let mut command = Command::new(env::current_exe()?);
    command.args(["--serve", library]);
    Ok(command)
}

pub fn serve(library: &str) -> Result {
    let device = expected_device()?;
    let queue = || Context::new(std::slice::from_ref(&device))?.default_queue();
    match library {
        "ocl" => answer_with(Ocl::open(&device)?),
        "opencl3" => answer_with(Opencl3::open(&device)?),
        TOOLBOX => {
            let queue = queue()?;
            answer(|operation, len| primitives::first_call(&queue, operation, len))
        }
        _ => answer_with(Explicit(queue()?)),
    }
}

fn answer_with(library: impl Library) -> Result {
    answer(|operation, number| first_call(&library, operation, number))
}

/// Each timed call is checked at once, so a request for zero runs has nothing left to do.
fn answer(first_call: impl Fn(&str, usize) -> Result<f64>) -> Result {
    for request in stdin().lines() {
        match request?.split(' ').collect::<Vec<_>>()[..] {
            [_, _, "0"] => println!(),
            [operation, number, "1"] => match first_call(operation, number.parse()?) {
                Ok(seconds) => println!("{seconds}"),
                Err(error) => println!("error {}", error.to_string().replace('\n', " ")),
            },
            _ => println!("error a first call runs once"),
        }
    }
    Ok(())
}

fn first_call(library: &impl Library, operation: &str, number: usize) -> Result<f64> {
    let len = if operation == "build" { 1000 } else { number };
    let mut host = random_words(len);
    if operation == "build" {
        let (seconds, kernel) = timed(|| library.build(&source(number)))?;
        let (x, mut y) = (library.upload(&host)?, library.allocate(len)?);
        library.launch(&kernel, len, &x, &mut y)?;
        return Affine::check(&host, 1, &library.download(&y, len)?).map(|()| seconds);
    }

    // A kernel fills the buffer, so that the driver has allocated it with no transfer so far.
    let kernel = library.build(&source(0))?;
    let (x, mut y) = (library.allocate(len)?, library.allocate(len)?);
    library.launch(&kernel, len, &x, &mut y)?;
    library.finish()?;
    let (seconds, ()) = timed(|| match operation {
        "write" => library.write(&mut y, &host).and(library.finish()),
        _ => library.read(&y, &mut host),
    })?;
    match operation {
        "write" => check(library.download(&y, len)? == host)?,
        _ => Affine::check(&library.download(&x, len)?, 1, &host)?,
    }
    Ok(seconds)
}
