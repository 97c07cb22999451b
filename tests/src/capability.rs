//! What a test may need of the device or the machine.

use std::env;
use std::path::Path;

use ferrocl::Version;
use ferrocl::constants::{
    DeviceType, ExecCapabilities, PartitionProperty, QueueProperties, SvmCapabilities,
};
use libloading::Library;

use crate::{Driver, device, devices, is_parent, skip};

/// Ends the test, with a visible notice, unless each [`Capability`] is there.
#[macro_export]
macro_rules! require {
    ($($capability:expr),+ $(,)?) => {
        $(if $capability.skips_test() {
            return;
        })+
    };
}

/// Something that not every driver has. It is asked of the driver, never of ferrocl-core, so a
/// feature that ferrocl wrongly refuses fails its test.
#[derive(Clone, Copy, Debug)]
pub enum Capability {
    /// This OpenCL version or a later one.
    Version(Version),
    /// A device extension.
    Extension(&'static str),
    /// `double`.
    Fp64,
    /// `half` arithmetic.
    Fp16,
    /// Images and samplers.
    Images,
    /// Coarse-grained shared virtual memory.
    SvmCoarse,
    /// Fine-grained shared buffers.
    SvmFine,
    /// Any host pointer as shared memory.
    SvmSystem,
    /// Atomics between host and device.
    SvmAtomics,
    /// Pipes.
    Pipes,
    /// Queues that kernels enqueue to.
    DeviceQueues,
    /// At least two sub-devices.
    SubDevices,
    /// Sub-devices by this scheme.
    Partition(PartitionProperty),
    /// A second device on the platform.
    TwoDevices,
    /// Compiling and linking as separate steps.
    Linker,
    /// Programs from SPIR-V.
    SpirV,
    /// At least one built-in kernel.
    BuiltInKernels,
    /// Sub-groups.
    SubGroups,
    /// A global size that is no multiple of the local size.
    NonUniformGroups,
    /// Host functions as commands.
    NativeKernels,
    /// Out-of-order queues.
    OutOfOrder,
    /// On such a queue, a command can pass one that waits for a user event.
    Overtaking,
    /// The host and device timers.
    HostTimers,
    /// Any revision of `cl_khr_command_buffer`.
    CommandBuffers,
    /// A real GPU.
    Gpu,
    /// A device that is no simulator, for tests of size or speed.
    FullSpeed,
    /// A single buffer of this many bytes.
    Allocation(u64),
    /// A second core on the host.
    TwoCores,
    /// A program on the `PATH`.
    Program(&'static str),
    /// A shared library that the system's loader finds.
    Library(&'static str),
    /// A file at this path.
    File(&'static str),
}

impl Capability {
    /// Whether the device under test has it. A query that the platform lacks means no.
    pub fn is_present(self) -> bool {
        self.ask().unwrap_or(false)
    }

    /// For a part of a test: whether to run it. If not, the skip is announced.
    pub fn is_present_or_skipped(self) -> bool {
        !self.skips_test()
    }

    /// For [`require!`]: announces the skip if the capability is missing.
    pub fn skips_test(self) -> bool {
        // The parent got past this check, and a child must reach its closure with no driver loaded.
        let missing = is_parent() && !self.is_present();
        if missing {
            skip(&format!("{self:?}"));
        }
        missing
    }

    fn ask(self) -> ferrocl::info::Result<bool> {
        let device = device();
        let svm = |kind| Ok(device.svm_capabilities()?.contains(kind));
        Ok(match self {
            Self::Version(version) => device.api_version()? >= version,
            Self::Extension(name) => device.has_extension(name),
            Self::Fp64 => device.has_extension("cl_khr_fp64"),
            Self::Fp16 => device.has_extension("cl_khr_fp16"),
            Self::Images => device.image_support()?,
            Self::SvmCoarse => return svm(SvmCapabilities::COARSE_GRAIN_BUFFER),
            Self::SvmFine => return svm(SvmCapabilities::FINE_GRAIN_BUFFER),
            Self::SvmSystem => return svm(SvmCapabilities::FINE_GRAIN_SYSTEM),
            Self::SvmAtomics => return svm(SvmCapabilities::ATOMICS),
            Self::Pipes => {
                device.pipe_support().or_else(|_| device.max_pipe_args().map(|n| n > 0))?
            }
            Self::DeviceQueues => {
                device.max_on_device_queues()? > 0
                    && !device.device_enqueue_capabilities().is_ok_and(|found| found.is_empty())
            }
            Self::SubDevices => device.partition_max_sub_devices()? > 1,
            Self::Partition(scheme) => {
                Self::SubDevices.ask()? && device.partition_properties()?.contains(&scheme)
            }
            Self::TwoDevices => devices().len() > 1,
            Self::Linker => device.linker_available()?,
            Self::SpirV => device.il_version()?.iter().any(|il| il.starts_with("SPIR-V")),
            Self::BuiltInKernels => !device.built_in_kernels()?.is_empty(),
            Self::SubGroups => device.has_sub_groups(),
            Self::NonUniformGroups => device.non_uniform_work_group_support()?,
            Self::NativeKernels => {
                device.execution_capabilities()?.contains(ExecCapabilities::NATIVE_KERNEL)
            }
            Self::OutOfOrder => device
                .queue_on_host_properties()?
                .contains(QueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE),
            Self::Overtaking => Self::OutOfOrder.ask()? && Driver::current() != Driver::Nvidia,
            Self::HostTimers => !device.platform().host_timer_resolution()?.is_zero(),
            Self::CommandBuffers => device.has_extension("cl_khr_command_buffer"),
            Self::Gpu => device.device_type()? - DeviceType::DEFAULT == DeviceType::GPU,
            Self::FullSpeed => Driver::current() != Driver::Oclgrind,
            Self::Allocation(bytes) => device.max_mem_alloc_size()? >= bytes,
            Self::TwoCores => std::thread::available_parallelism().is_ok_and(|n| n.get() > 1),
            Self::File(path) => Path::new(path).exists(),
            #[allow(unsafe_code)]
            // SAFETY: tests name only libraries that are harmless to load, and it stays loaded.
            Self::Library(name) => unsafe { Library::new(name) }.map(std::mem::forget).is_ok(),
            Self::Program(name) => {
                let path = env::var_os("PATH").unwrap_or_default();
                env::split_paths(&path).any(|folder| folder.join(name).is_file())
            }
        })
    }
}
