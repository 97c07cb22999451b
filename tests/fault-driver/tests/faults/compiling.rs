//! When the compiler is called, and programs on platforms that no real driver here is like.

use std::sync::{Arc, mpsc};
use std::thread;

use ferrocl::Version;
use ferrocl::constants::PlatformInfo;
use ferrocl::prelude::*;
use ferrocl::program::{ProgramCache, unload_compiler};
use ferrocl::sys::ProgramCallback;
use ferrocl_fault_driver::roles::{answering, no_compiler, old_platform};
use ferrocl_fault_driver::{Role, ledger, play};
use ferrocl_tests::PATIENCE;

use crate::{message, new_queue, on_fault_driver};

const SOURCE: &str = "typedef int id; typedef float real;
    kernel void plain(global int* x) {}
    kernel void ids(global id* x) {}
    kernel void reals(global real* x) {}";

fn pass<T: ClType>(program: &Program, kernel: &str) -> ferrocl::Result<()> {
    let queue = program.context().default_queue()?;
    // SAFETY: the kernels touch no memory.
    unsafe { queue.launch(&program.kernel(kernel)?, 1, (&queue.zeros::<T>(1)?,)) }
}

fn compilations() -> usize {
    ledger().calls_of("clCreateProgramWithSource")
}

#[test]
fn typedefs_are_asked_about_once_when_needed_and_never_after_a_cache_hit() {
    on_fault_driver(|| {
        let (queue, folder) = (new_queue().unwrap(), tempfile::tempdir().unwrap());
        let builder = || Program::source(SOURCE).cache(ProgramCache::new(folder.path()));
        let program = builder().precompile().build_in(queue.context()).unwrap();
        pass::<i32>(&program, "plain").unwrap();
        assert_eq!(compilations(), 1);
        thread::scope(|threads| {
            threads.spawn(|| pass::<i32>(&program, "ids").unwrap());
            threads.spawn(|| pass::<f32>(&program, "reals").unwrap());
        });
        assert_eq!(compilations(), 2);

        let cached = builder().build_in(queue.context()).unwrap();
        assert!(message(pass::<u32>(&cached, "ids")).contains("`id` is int"));
        assert_eq!(compilations(), 2);
    });
}

#[test]
fn a_device_with_no_compiler_runs_a_binary_and_checks_its_typedefs() {
    on_fault_driver(|| {
        let built = Program::source(SOURCE).build_in(new_queue().unwrap().context()).unwrap();
        let bytes = built.to_binary().unwrap();
        play(&[no_compiler()]);
        // SAFETY: this driver has just made the bytes.
        let loaded =
            unsafe { Program::from_binary(new_queue().unwrap().context(), &bytes) }.unwrap();
        assert!(message(pass::<i32>(&loaded, "reals")).contains("`real` is float"));
        pass::<f32>(&loaded, "reals").unwrap();
    });
}

#[test]
fn on_1_1_kernels_are_listed_and_the_compiler_unloaded_by_the_older_calls() {
    on_fault_driver(|| {
        play(&[old_platform(Version::V1_1)]);
        let queue = new_queue().unwrap();
        let program = Program::source(SOURCE).build_in(queue.context()).unwrap();
        assert_eq!(program.kernel_names(), ["ids", "plain", "reals"]);
        assert_eq!(program.signature("ids").unwrap().to_string(), "ids(?)");
        assert!(message(Program::built_in(queue.context(), &["add"])).contains("built-in"));
        unload_compiler(queue.device().platform()).unwrap();
        assert_eq!(ledger().calls_of("clUnloadCompiler"), 1);
    });
}

#[test]
fn on_2_2_the_driver_says_when_a_program_is_released() {
    on_fault_driver(|| {
        let (register, registered) = mpsc::channel();
        let keeps_callback: Role = Arc::new(move |call| {
            (call.name == "clSetProgramReleaseCallback").then(|| {
                register
                    .send(["pfn_notify", "user_data"].map(|name| call.word(name) as usize))
                    .unwrap();
                0
            })
        });
        let version = answering("clGetPlatformInfo", PlatformInfo::Version.code(), b"OpenCL 2.2\0");
        play(&[version, keeps_callback]);
        let program = Program::source(SOURCE).build_in(new_queue().unwrap().context()).unwrap();
        let (release, released) = mpsc::channel();
        program.on_release(move || release.send(()).unwrap()).unwrap();
        drop(program);
        let [notify, data] = registered.try_recv().unwrap();
        // SAFETY: these are the callback and the data that were registered, and this is their one use.
        unsafe {
            std::mem::transmute::<usize, ProgramCallback>(notify)(std::ptr::null_mut(), data as _)
        };
        released.recv_timeout(PATIENCE).unwrap();
    });
}
