//! Which path a device takes, and what else matters about it.

use ferrocl_core::constants::{DeviceType, FpConfig};
use ferrocl_core::info::{Device, Driver, Version};
use ferrocl_core::{Error, Result, Workarounds};
use ferrocl_kernel::target;

use super::{Path, Tuning};

pub(super) const WARP: usize = 32;
pub(super) const LARGEST_GROUP: usize = 256;

/// What matters here about one device, under one tuning.
pub(crate) struct Profile {
    pub(super) compute_units: usize,
    pub local_memory: usize,
    /// How many arguments of 64 bits a kernel can take.
    pub(super) most_arguments: usize,
    /// Whether float comparisons may take a subnormal `f32` for zero.
    pub flushes_subnormals: bool,
    /// Whether the driver ends long loops early: see [`loop_limit`](super::loop_limit).
    pub limits_loops: bool,
    pub(super) is_llvmpipe: bool,
    pub(super) path: Path,
    /// The file with the warp instructions of [`Path::Nvidia`].
    pub(super) warps: &'static str,
    pub(super) group: usize,
    pub(super) sub_groups: bool,
    /// The sub-group shuffle function, where it is used.
    pub(super) shuffle: Option<&'static str>,
    pub(super) unrolled: bool,
    pub(super) options: Vec<&'static str>,
}

impl Profile {
    pub(super) fn new(device: &Device, tuning: Tuning) -> Result<Self> {
        let (extensions, driver) = (device.extensions()?, device.platform().driver());
        let mut options = target::options(device)?;
        let is_cpu = device.device_type()?.contains(DeviceType::CPU);
        let workarounds = Workarounds::of(device)?;
        // It vectorises across a group's work-items, as a GPU does.
        let is_llvmpipe = device.is_llvmpipe();
        let largest = if workarounds.overstates_group_size { WARP } else { LARGEST_GROUP };
        let limit = device.max_work_item_sizes()?.into_iter().take(1).chain(tuning.max_group_size);
        let limit = limit.fold(device.max_work_group_size()?, usize::min).clamp(1, largest);
        let has_warps = driver == Driver::Nvidia
            && extensions.contains("cl_nv_compiler_options")
            && device.compute_capability_major_nv().is_ok_and(|major| major >= 3)
            && limit >= WARP;
        let can_play_warps = || {
            driver == Driver::IntelCpu
                && device.sub_group_sizes_intel().is_ok_and(|sizes| sizes.contains(&WARP))
                && limit >= WARP
        };
        let path = match tuning.path {
            Some(Path::Nvidia) if !has_warps && !can_play_warps() => {
                let feature = "the toolbox's `nvidia` path, which needs NVIDIA's warps of 32";
                return Err(Error::unsupported(feature, device));
            }
            Some(path) => path,
            None if has_warps => Path::Nvidia,
            None if is_cpu && !is_llvmpipe => Path::Cpu,
            None => Path::Portable,
        };

        let version = device.platform().api_version();
        let wanted = path == Path::Portable && !tuning.without_sub_groups;
        let (sub_groups, shuffle) = if !wanted {
            (false, None)
        } else if extensions.contains("cl_intel_subgroups") {
            (true, Some("intel_sub_group_shuffle"))
        } else if version < Version::V2_0 {
            (false, None)
        } else if extensions.contains("cl_khr_subgroup_shuffle") {
            (true, Some("sub_group_shuffle"))
        } else {
            (extensions.contains("cl_khr_subgroups"), None)
        };
        if sub_groups && !extensions.contains("cl_intel_subgroups") {
            options.push(if version >= Version::V3_0 { "-cl-std=CL3.0" } else { "-cl-std=CL2.0" });
        }
        let shuffle = shuffle.filter(|_| !tuning.without_shuffles);
        Ok(Self {
            compute_units: device.max_compute_units()? as usize,
            most_arguments: device.max_parameter_size()? / size_of::<u64>(),
            local_memory: device.local_mem_size()?.min(1 << 20) as usize,
            flushes_subnormals: !device.single_fp_config()?.contains(FpConfig::DENORM),
            limits_loops: workarounds.cuts_loops_off,
            is_llvmpipe,
            path,
            warps: if has_warps { include_str!("ptx.cl") } else { include_str!("ptx_on_a_cpu.cl") },
            group: if path == Path::Cpu { 1 } else { 1 << limit.ilog2() },
            sub_groups,
            shuffle,
            unrolled: !is_cpu,
            options,
        })
    }
}
