//! Raw handles, release callbacks, built-in kernels and unloading the compiler.

use std::sync::mpsc::{self, TryRecvError};

use ferrocl::Program;
use ferrocl::program::unload_compiler;
use ferrocl_tests::{Bug, Capability, PATIENCE, device, in_child, known_bug, queue, require};

use super::{assert_refused, build, run, storing};

#[test]
fn a_raw_handle_makes_a_program_that_outlives_the_first() {
    let first = build(Program::source(storing("6 * 7")).cache(None)).unwrap();
    // SAFETY: `first` keeps the handle alive, and nothing builds it again.
    let wrap = |context| unsafe { Program::from_raw(context, first.as_raw()) };
    let (second, other) = (wrap(first.context()).unwrap(), queue());
    assert_refused(wrap(other.context()), "another context");
    assert_eq!(second.signatures().unwrap(), first.signatures().unwrap());
    drop(first);
    assert_eq!(run(&second), 42);
}

#[test]
fn release_callbacks_wait_for_the_last_kernel_and_survive_a_panic() {
    let program = build(Program::source(storing("6 * 7"))).unwrap();
    let (sender, released) = mpsc::channel();
    program.on_release(move || sender.send(()).unwrap()).unwrap();
    program.on_release(|| panic!("this one runs first")).unwrap();
    let kernel = program.kernel("k").unwrap();
    drop(program);
    assert_eq!(released.try_recv(), Err(TryRecvError::Empty));
    drop(kernel);
    released.recv_timeout(PATIENCE).unwrap();
}

#[test]
fn a_build_works_after_the_compiler_is_unloaded() {
    in_child(&[], || {
        let fresh = |value| build(Program::source(storing(value)).cache(None)).unwrap();
        let before = fresh("1");
        unload_compiler(device().platform()).unwrap();
        assert_eq!((run(&fresh("2")), run(&before)), (2, 1));
    });
}

#[test]
fn a_built_in_kernel_runs() {
    require!(Capability::BuiltInKernels);
    known_bug(Bug::BuiltInKernels, || {
        let queue = queue();
        let names = device().built_in_kernels().unwrap();
        let name = names.iter().find(|name| name.ends_with("add.i8")).unwrap_or(&names[0]);
        let kernel = Program::built_in(queue.context(), &[name]).unwrap().kernel(name).unwrap();
        if name.ends_with("add.i8") {
            let (a, b) = (queue.upload(&[1i8, 2]).unwrap(), queue.upload(&[10i8, 20]).unwrap());
            let mut sum = queue.zeros::<i8>(2).unwrap();
            // SAFETY: each of two work-items adds its own elements.
            unsafe { queue.launch(&kernel, 2, (&a, &b, &mut sum)).unwrap() };
            assert_eq!(queue.to_vec(&sum).unwrap(), [11, 22]);
        }
    });
}

#[test]
fn a_missing_built_in_kernel_is_named() {
    let missing = Program::built_in(queue().context(), &["no.such;kernel"]);
    assert_refused(missing, "does not support the built-in kernel `no.such;kernel`");
}
