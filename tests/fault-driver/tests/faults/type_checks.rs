//! How often type checks call the compiler, and parameters that a compiler fails to describe.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ferrocl::constants::ErrorCode;
use ferrocl::prelude::*;
use ferrocl::program::ProgramCache;
use ferrocl_fault_driver::{Role, ledger, play};

use crate::{message, new_queue, on_fault_driver};

#[derive(Clone, Copy, ClType)]
#[repr(C)]
struct Boxed<T> {
    value: T,
}

const KERNEL: &str = "kernel void k(global A* a, global B* b, C c, real r) {}";
const TYPES: &str = "typedef float real; typedef struct { int value; } A;
    typedef struct { real value; } B; typedef struct { short value; } C;\n";

/// The value of `body`, and how many sources it compiled.
fn counting<T>(body: impl FnOnce() -> T) -> (T, usize) {
    let before = ledger().calls_of("clCreateProgramWithSource");
    let value = body();
    (value, ledger().calls_of("clCreateProgramWithSource") - before)
}

fn launch<B: ClType>(program: &Program) -> ferrocl::Result<()> {
    let queue = program.context().default_queue()?;
    let (a, b) = (queue.zeros::<Boxed<i32>>(1)?, queue.zeros::<Boxed<B>>(1)?);
    // SAFETY: the kernel touches no memory.
    unsafe { queue.launch(&program.kernel("k")?, 1, (&a, &b, Boxed { value: 1i16 }, 1.0f32)) }
}

#[test]
fn all_the_types_of_a_launch_cost_one_compilation_however_they_are_set() {
    on_fault_driver(|| {
        let queue = new_queue().unwrap();
        let build = || Program::source([TYPES, KERNEL].concat()).build_in(queue.context()).unwrap();
        let program = build();
        assert_eq!(counting(|| launch::<f32>(&program).unwrap()).1, 1);
        assert_eq!(counting(|| launch::<f32>(&program).unwrap()).1, 0);

        let mut bound = build().kernel("k").unwrap().unbound();
        let one_by_one = || {
            bound.set("a", &queue.zeros::<Boxed<i32>>(1)?)?.set("r", 1.0f32)?;
            bound.set("b", &queue.zeros::<Boxed<u32>>(1)?)?.set("c", Boxed { value: 1i16 })?;
            // SAFETY: the kernel touches no memory.
            unsafe { bound.launch_on(&queue, 1) }
        };
        let (outcome, compilations) = counting(one_by_one);
        assert!(message(outcome).contains("`value` is float there and uint in Rust"));
        assert_eq!(compilations, 1);
    });
}

#[test]
fn answers_outlast_a_program_that_includes_a_macro_and_are_never_stale() {
    on_fault_driver(|| {
        let (queue, folder) = (new_queue().unwrap(), tempfile::tempdir().unwrap());
        let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
        write("outer.h", "#define INNER \"types.h\"\n#include INNER\n");
        write("types.h", TYPES);
        let build = || {
            let source = format!(
                "#define S(x) #x\n#define PATH(x) S(x)\n#include PATH(DIR/outer.h)\n{KERNEL}"
            );
            let builder = Program::source(source).define("DIR", folder.path().to_str().unwrap());
            builder
                .cache(ProgramCache::new(folder.path().join("cache")))
                .build_in(queue.context())
                .unwrap()
        };
        assert_eq!(counting(|| launch::<f32>(&build()).unwrap()).1, 2);
        assert_eq!(counting(|| launch::<f32>(&build()).unwrap()).1, 1);

        write("types.h", &TYPES.replace("real value", "int value"));
        assert!(message(launch::<f32>(&build())).contains("`value` is int there"));

        // What the files say after the build is neither used for that program nor stored for it.
        write("types.h", &TYPES.replace("real value", "uint value"));
        let built = build();
        write("types.h", TYPES);
        launch::<u32>(&built).unwrap();
        write("types.h", &TYPES.replace("real value", "uint value"));
        assert!(message(launch::<f32>(&build())).contains("`value` is uint there"));
    });
}

#[test]
fn a_linked_programs_answers_are_stored_too() {
    on_fault_driver(|| {
        let (queue, folder) = (new_queue().unwrap(), tempfile::tempdir().unwrap());
        let link = || {
            let builder =
                Program::source([TYPES, KERNEL].concat()).cache(ProgramCache::new(folder.path()));
            Program::link(&[&builder.compile_in(queue.context()).unwrap()]).unwrap()
        };
        assert_eq!(counting(|| launch::<f32>(&link()).unwrap()).1, 2);
        assert_eq!(counting(|| launch::<f32>(&link()).unwrap()).1, 1);
    });
}

#[test]
fn nvidias_refusal_to_link_a_parameterless_kernel_is_overcome() {
    on_fault_driver(|| {
        let has_failed = AtomicBool::new(false);
        let fails_once: Role = Arc::new(move |call| {
            let fails = call.name == "clLinkProgram" && !has_failed.swap(true, Ordering::Relaxed);
            fails.then(|| call.fail(ErrorCode::LinkProgramFailure.code()))
        });
        play(&[crate::nvidia::name(), fails_once]);
        let source = format!("{TYPES} kernel void idle() {{}} {KERNEL}");
        let object = Program::source(source).compile_in(new_queue().unwrap().context()).unwrap();
        let program = Program::link(&[&object]).unwrap();
        assert!(program.signature("idle").unwrap().is_empty());
        assert!(message(launch::<u32>(&program)).contains("`value` is float there"));
    });
}
