//! The driver faults that are worked around on that driver alone, by core or by the crates that generate
//! kernels. `docs/safety.md` lists the remedies, with those that are one rule for every driver.

use ferrocl_info::{Device, Driver};

/// How a driver departs from the specification.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Workarounds {
    /// Oclgrind has no thread of its own: it runs commands inside a flush or a wait, and spins
    /// there until every user event in the way is set.
    pub runs_in_caller: bool,
    /// Oclgrind's check for uninitialised values knows a buffer only as far as the host's last store
    /// to it, or to a released one, reached. It reports reads past that, such as after a fill.
    pub tracks_last_store_only: bool,
    /// rusticl's `clFinish` and its blocking calls ignore work that was already flushed, also if
    /// another thread flushed that very call's command.
    pub finish_returns_early: bool,
    /// Intel's CPU driver runs tasks in a thread that waits. If two wait for an out-of-order queue,
    /// one can end up waiting for a task further down its own stack.
    pub out_of_order_waits_deadlock: bool,
    /// Intel's CPU driver can run a kernel on one thread fewer if a blocking read waits for it.
    pub reads_leave_a_thread_idle: bool,
    /// A thread of Intel's CPU driver hangs if the command that it ends is all that is left of an
    /// out-of-order queue.
    pub hangs_destroying_queues: bool,
    /// Intel's CPU driver leaks kilobytes each time that it runs a command buffer.
    pub leaks_on_replay: bool,
    /// Intel's CPU compiler vectorises a loop like `a[k % 8] += x[k]` as if each turn had its own element.
    pub misvectorises_loops: bool,
    /// rusticl completes no command of a flush until all have started, unless it is waited for.
    pub completes_in_batches: bool,
    /// rusticl maps a buffer by copying it.
    pub maps_by_copying: bool,
    /// On PoCL, an unmap can free the record of another thread's pending map of that buffer.
    pub unmap_frees_other_maps: bool,
    /// Images over a buffer crash PoCL before 4.0 and hold wrong data on rusticl 22.
    pub broken_buffer_images: bool,
    /// A command on a buffer makes PoCL 7 retain its sub-buffers, also one that is being freed.
    pub revives_sub_buffers: bool,
    /// rusticl 22 takes the wrong row when it copies between a 1-D array and another type of image.
    pub broken_mixed_image_copies: bool,
    /// NVIDIA's driver crashes on a migration that had to wait for an event.
    pub crashes_on_late_migration: bool,
    /// NVIDIA's driver gives a buffer device memory at its first use. A sub-buffer that is used before
    /// that gets memory of its own, and what kernels write there can be lost.
    pub detaches_early_sub_buffers: bool,
    /// On an out-of-order queue, NVIDIA's driver lets no command pass one that awaits a user event.
    pub never_overtakes: bool,
    /// NVIDIA's driver never destroys a context in which it has filled shared memory by its address.
    pub leaks_on_shared_fill: bool,
    /// After a kernel, NVIDIA's blocking read ends 3 µs later than a wait for a read into pinned memory.
    pub slow_blocking_reads: bool,
    /// AMD's driver keeps 32 bits of each global size, and silently leaves the other work-items out.
    pub truncates_work_sizes: bool,
    /// Apple's driver may leave a fill undone unless its event is asked for.
    pub fills_need_events: bool,
    /// PoCL compiles every kernel to machine code before it gives out a program's binary.
    pub slow_to_give_binaries: bool,
    /// PoCL makes a binary by walking its cache folder, and crashes if a file vanishes meanwhile, as
    /// the temporary ones of a build of the same program do.
    pub binaries_race_with_builds: bool,
    /// Given link options, PoCL drops parameter info unless asked for it, which Intel refuses.
    pub links_without_arg_info: bool,
    /// PoCL needs a program of built-in kernels to be built.
    pub builds_built_ins: bool,
    /// A program from a binary still describes its parameters, which no driver has to do.
    pub binaries_keep_arg_info: bool,
    /// PoCL knows an image parameter by its type's name, so behind a typedef it reads wrong data.
    pub misreads_image_typedefs: bool,
    /// The same for a sampler, on which PoCL crashes and Oclgrind reads zeros.
    pub misreads_sampler_typedefs: bool,
    /// NVIDIA's driver cannot link a kernel without parameters that was compiled with parameter info.
    pub fails_on_parameterless_kernels: bool,
    /// Oclgrind cannot run some of the instructions that its own optimiser and inliner emit.
    pub fails_on_optimised_code: bool,
    /// PoCL loses stores, and their conditions, around barriers.
    pub miscompiles_barriers: bool,
    /// llvmpipe ends a work-item's loops after 65,535 turns in all.
    pub cuts_loops_off: bool,
    /// llvmpipe rounds the address of a packed struct's field down.
    pub misaligns_packed_fields: bool,
    /// rusticl 22 takes an `int` that was widened to a `long` for greater than any small constant.
    pub miscompares_widened_integers: bool,
    /// llvmpipe's compiler crashes on a choice between a constant and a `char` that was widened to an `int`.
    pub crashes_on_widened_bytes: bool,
    /// llvmpipe reports larger groups than the 32 work-items that its kernels take.
    pub overstates_group_size: bool,
}

impl Workarounds {
    /// Those that `device` needs.
    pub fn of(device: &Device) -> ferrocl_info::Result<Self> {
        let driver = device.driver_version()?;
        let major: u32 = driver.split('.').next().and_then(|n| n.parse().ok()).unwrap_or(0);
        let of_driver = match device.platform().driver() {
            Driver::Oclgrind => Self {
                runs_in_caller: true,
                fails_on_optimised_code: true,
                misreads_sampler_typedefs: true,
                tracks_last_store_only: std::env::var_os("OCLGRIND_UNINITIALIZED").is_some(),
                binaries_keep_arg_info: true,
                ..Self::default()
            },
            Driver::Rusticl => Self {
                finish_returns_early: true,
                completes_in_batches: true,
                maps_by_copying: true,
                miscompares_widened_integers: true,
                binaries_keep_arg_info: true,
                broken_buffer_images: major < 23,
                broken_mixed_image_copies: major < 23,
                ..Self::default()
            },
            Driver::Pocl => Self {
                broken_buffer_images: major < 4,
                revives_sub_buffers: major >= 4,
                miscompiles_barriers: true,
                unmap_frees_other_maps: true,
                slow_to_give_binaries: true,
                binaries_race_with_builds: true,
                links_without_arg_info: true,
                builds_built_ins: true,
                misreads_image_typedefs: true,
                misreads_sampler_typedefs: true,
                ..Self::default()
            },
            Driver::IntelCpu | Driver::IntelFpgaEmulator => Self {
                out_of_order_waits_deadlock: true,
                hangs_destroying_queues: true,
                leaks_on_replay: true,
                misvectorises_loops: true,
                reads_leave_a_thread_idle: true,
                ..Self::default()
            },
            Driver::Nvidia => Self {
                crashes_on_late_migration: true,
                detaches_early_sub_buffers: true,
                never_overtakes: true,
                fails_on_parameterless_kernels: true,
                leaks_on_shared_fill: true,
                slow_blocking_reads: true,
                ..Self::default()
            },
            Driver::Amd => Self { truncates_work_sizes: true, ..Self::default() },
            Driver::Apple => Self { fills_need_events: true, ..Self::default() },
            _ => Self::default(),
        };
        let is_llvmpipe = device.is_llvmpipe();
        Ok(Self {
            cuts_loops_off: is_llvmpipe,
            misaligns_packed_fields: is_llvmpipe,
            crashes_on_widened_bytes: is_llvmpipe,
            overstates_group_size: is_llvmpipe,
            ..of_driver
        })
    }

    /// Whether a blocking call, or `clFinish`, returns when its work has ended and only then.
    pub fn blocking_calls_work(&self) -> bool {
        !(self.runs_in_caller || self.finish_returns_early)
    }
}
