//! The runtime on AMD's, Apple's and Intel's drivers, as the fault driver plays them.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use ferrocl::constants::ProfilingInfo;
use ferrocl::info::default_device;
use ferrocl::prelude::*;
use ferrocl::{Error, Result, WorkSize};
use ferrocl_fault_driver::roles::platforms;
use ferrocl_fault_driver::roles::vendors::*;
use ferrocl_fault_driver::{Role, play};
use ferrocl_tests::block_on;

use crate::{on_fault_driver, on_vendor, programs};

fn ordinary_programs(queue: &Queue) -> Result<()> {
    programs::saxpy(queue)?;
    programs::buffers(queue)?;
    programs::images(queue)?;
    programs::two_queues(queue)?;
    programs::staging(queue)
}

#[test]
fn ordinary_programs_run_on_amd() {
    on_vendor(amd_gfx90a, ordinary_programs);
}

#[test]
fn ordinary_programs_run_on_apple() {
    on_vendor(apple_m1, ordinary_programs);
}

#[test]
fn ordinary_programs_run_on_intels_gpu() {
    on_vendor(intel_gpu, ordinary_programs);
}

#[test]
fn every_kind_of_fill_takes_effect_on_apple() {
    on_vendor(apple_m1, |queue| {
        drop(queue.upload(&[9u32; 300])?);
        let mut reused = queue.zeros::<u32>(300)?;
        assert_eq!(queue.to_vec(&reused)?, [0; 300]);
        queue.fill(&mut reused.slice_mut(1..)?, 7)?;
        assert_eq!(queue.to_vec(&reused)?[..2], [0, 7]);
        assert_eq!(queue.to_vec(&queue.filled(5, 3u8)?)?, [3; 5]);
        assert_eq!(queue.to_vec(&queue.zeros_with::<u8>(5, &Default::default())?)?, [0; 5]);
        Ok(())
    });
}

#[test]
fn events_and_buffers_outlive_their_queue_on_amd() {
    on_vendor(amd_gfx90a, |queue| {
        let mut numbers = queue.zeros::<u32>(4)?;
        let other = queue.sibling(QueueProperties::empty())?;
        let filled = other.event_of(|other| other.fill(&mut numbers, 7))?;
        let reading = other.to_vec_async(&numbers)?;
        other.finish()?;
        drop(other);
        // The library may keep a dropped queue until it next sees a new one.
        queue.sibling(QueueProperties::empty())?.marker()?.wait()?;
        filled.wait()?;
        Event::wait_all(std::slice::from_ref(&filled))?;
        block_on(filled.clone())?;
        filled.on_complete(drop)?;
        assert_eq!(reading.wait()?, [7; 4]);
        queue.after(&[&filled]).fill(&mut numbers.slice_mut(2..)?, 8)?;
        assert_eq!(queue.to_vec(&numbers)?, [7, 7, 8, 8]);
        Ok(())
    });
}

#[test]
fn adjacent_halves_are_mapped_together_on_intels_gpu() {
    on_vendor(intel_gpu, |queue| {
        let mut numbers = queue.zeros::<u32>(6)?;
        let (mut front, mut back) = numbers.split_at_mut(3)?;
        queue.with_mapped_mut(&mut back, |back| {
            back.fill(2);
            queue.with_mapped_mut(&mut front, |front| front.fill(1))
        })??;
        queue.with_mapped(&back, |back| {
            queue.with_mapped_mut(&mut front, |front| front[0] = back[0])
        })??;
        assert_eq!(queue.to_vec(&numbers)?, [2, 1, 1, 2, 2, 2]);
        Ok(())
    });
}

#[test]
fn a_launch_of_more_than_32_bits_runs_whole_or_is_refused_on_amd() {
    static WORK_ITEMS: AtomicU64 = AtomicU64::new(0);
    // To run them would take minutes, so they are counted.
    let counting: Role = Arc::new(|call| {
        (call.name == "clEnqueueNDRangeKernel").then(|| {
            let sizes = call.words("global_work_size", call.word("work_dim"));
            WORK_ITEMS.fetch_add(sizes.iter().product(), SeqCst);
            call.set("global_work_size", [1usize; 3].as_ptr().expose_provenance() as u64);
            call.set("local_work_size", 0);
            call.forward()
        })
    });
    let roles = || [amd_gfx90a(), vec![counting]].concat();
    on_vendor(roles, |queue| {
        let program = Program::source("kernel void idle(int x) {}").build_in(queue.context())?;
        let (idle, wide) = (program.kernel("idle")?, (1 << 32) + 256);
        for size in [WorkSize::new(wide), WorkSize::new(wide).local(256), WorkSize::new([1, wide])]
        {
            // SAFETY: the kernel does nothing.
            match unsafe { queue.launch(&idle, size, (0,)) } {
                Ok(()) => assert_eq!(WORK_ITEMS.swap(0, SeqCst), wide as u64, "{size:?}"),
                Err(Error::Misuse { .. } | Error::Unsupported { .. }) => {}
                Err(other) => return Err(other),
            }
        }
        Ok(())
    });
}

#[test]
fn profiling_times_are_real_on_apple() {
    static TRUE_TIMES: Mutex<[u64; 2]> = Mutex::new([0; 2]);
    let spy: Role = Arc::new(|call| {
        let stages = [ProfilingInfo::CommandStart, ProfilingInfo::CommandEnd]
            .map(|stage| Some(stage.code()));
        let stage =
            stages.iter().position(|&stage| stage == call.query("clGetEventProfilingInfo"))?;
        let status = call.forward();
        call.words("value", 1)
            .into_iter()
            .for_each(|time| TRUE_TIMES.lock().unwrap()[stage] = time);
        Some(status)
    });
    let roles = || [apple_m1(), vec![spy]].concat();
    on_vendor(roles, |queue| {
        let timed = queue.sibling(QueueProperties::PROFILING_ENABLE)?;
        let pause = |()| thread::sleep(Duration::from_millis(5));
        let reported = timed.event_of(|timed| timed.run_native((), pause))?.elapsed()?;
        let [start, end] = *TRUE_TIMES.lock().unwrap();
        let ratio = reported.as_nanos() as f64 / (end - start) as f64;
        assert!((0.95..1.05).contains(&ratio), "{reported:?} is {ratio} of the true time");
        Ok(())
    });
}

#[test]
fn a_cpu_is_chosen_over_intels_fpga_emulator() {
    on_fault_driver(|| {
        play(&[platforms(&[INTEL_FPGA_EMULATOR, Identity { device: "A CPU", ..CPU }])]);
        assert_eq!(default_device().unwrap().name().unwrap(), "A CPU");
    });
}
