//! The tuning table: which path a device takes, and the size of each workload's tiles on it.

use ferrocl_core::constants::{DeviceType, FpConfig};
use ferrocl_core::info::{Device, Driver, Version};
use ferrocl_core::{Error, Result};

use super::{Path, Tuning};

const WARP: usize = 32;
const LARGEST_GROUP: usize = 256;

/// A kind of kernel. `bytes` is the size of an element, in memory or as staged in local memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Workload {
    /// Each element on its own.
    Stream { bytes: usize },
    /// A few consecutive indices for each work-item.
    Indices,
    /// Reading in any order, to give a few values.
    Fold,
    /// A short loop of its own for each result.
    Piece,
    /// Each work-item takes consecutive elements.
    Ordered { bytes: usize },
    /// As `Ordered`, with a flag for each element.
    Segmented { bytes: usize },
    /// As `Ordered`, with the elements in private memory too.
    Select { bytes: usize },
    /// Ranking keys by a digit.
    Radix { bytes: usize },
}

/// The macros GROUP, ITEMS and BATCH of `group.cl`.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub group: usize,
    pub items: usize,
    pub batch: usize,
    /// Whether the kernels use warp instructions, and look back instead of taking two passes.
    pub nvidia: bool,
}

impl Shape {
    pub fn tile(self) -> usize {
        self.group * self.items
    }

    pub fn tiles(self, len: usize) -> usize {
        len.div_ceil(self.tile())
    }
}

/// What matters here about one device, under one tuning.
pub(crate) struct Profile {
    pub compute_units: usize,
    pub local_memory: usize,
    /// How many arguments of 64 bits a kernel can take.
    pub(super) most_arguments: usize,
    /// Whether float comparisons may take a subnormal `f32` for zero.
    pub flushes_subnormals: bool,
    /// Whether the driver ends long loops early.
    pub(super) limits_loops: bool,
    pub(super) path: Path,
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
        // Every kernel takes its lengths and offsets as `ulong`.
        if device.profile()?.trim() == "EMBEDDED_PROFILE" && !extensions.contains("cles_khr_int64")
        {
            let feature = "64-bit integers (cles_khr_int64), which the toolbox needs";
            return Err(Error::unsupported(feature, device));
        }
        let is_cpu = device.device_type()?.contains(DeviceType::CPU);
        // It vectorises across a group's work-items, as a GPU does, and its kernels take 32 at most.
        let is_llvmpipe = is_cpu && driver == Driver::Rusticl;
        let largest = if is_llvmpipe { WARP } else { LARGEST_GROUP };
        let limit = device.max_work_item_sizes()?.into_iter().take(1).chain(tuning.max_group_size);
        let limit = limit.fold(device.max_work_group_size()?, usize::min).clamp(1, largest);
        let has_warps = driver == Driver::Nvidia
            && extensions.contains("cl_nv_compiler_options")
            && device.compute_capability_major_nv().is_ok_and(|major| major >= 3)
            && limit >= WARP;
        let path = match tuning.path {
            Some(Path::Nvidia) if !has_warps => {
                let feature = "the toolbox's `nvidia` path, which needs NVIDIA's warps of 32";
                return Err(Error::unsupported(feature, device));
            }
            Some(path) => path,
            None if has_warps => Path::Nvidia,
            None if is_cpu && !is_llvmpipe => Path::Cpu,
            None => Path::Portable,
        };

        // Some drivers print a count of warnings, about code that the user never wrote.
        let mut options = vec!["-w"];
        let floats = device.single_fp_config()?;
        if floats.contains(FpConfig::CORRECTLY_ROUNDED_DIVIDE_SQRT) {
            options.push("-cl-fp32-correctly-rounded-divide-sqrt");
        }
        // Oclgrind cannot run some of the instructions that its own optimiser emits.
        if driver == Driver::Oclgrind {
            options.push("-cl-opt-disable");
        }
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
            flushes_subnormals: !floats.contains(FpConfig::DENORM),
            limits_loops: is_llvmpipe,
            path,
            group: if path == Path::Cpu { 1 } else { 1 << limit.ilog2() },
            sub_groups,
            shuffle,
            unrolled: !is_cpu,
            options,
        })
    }

    /// Whole tiles for one group to loop over: at least `wanted` elements, if it can.
    pub fn run(&self, shape: Shape, wanted: usize) -> usize {
        // Under a limit on loops, this leaves each element about 250 turns for the user's closure.
        let most_items = if self.limits_loops { 1 << 8 } else { 1 << 20 };
        shape.tiles(wanted).min(most_items / shape.items).max(1) * shape.tile()
    }

    pub fn has_groups(&self) -> bool {
        self.group > 1
    }

    /// The length from which a matrix's rows each keep a group busy.
    pub fn shortest_tiled_row(&self) -> usize {
        if self.has_groups() { 15 * self.group } else { 256 }
    }

    /// How many totals are quicker to read and combine on the host than to reduce in another launch.
    pub fn most_host_totals(&self) -> usize {
        if self.has_groups() { 128 } else { 1024 }
    }

    /// The run of one group in a reduction of `len` elements. A small input gets short runs, so that
    /// more of its loads overlap.
    pub fn fold_run(&self, shape: Shape, len: usize) -> usize {
        let least = if shape.group == LARGEST_GROUP { shape.batch } else { shape.items };
        let items = len.div_ceil(self.most_host_totals() * shape.group).next_power_of_two();
        items.clamp(least, shape.items) * shape.group
    }

    /// The shape for groups of `group`, or None if it needs more local memory than `memory`.
    pub(super) fn shape(&self, workload: Workload, group: usize, memory: usize) -> Option<Shape> {
        let nvidia = self.path == Path::Nvidia && group >= WARP;
        // The items that fit beside `fixed` bytes, and the scratch of a group scan.
        let fitting = |bytes: usize, fixed: usize| {
            let scratch = if nvidia { 512 } else { 16 * group + 64 };
            memory.saturating_sub(fixed + scratch) / (bytes * group)
        };
        // A digit counter for each warp, as many vote words without ballots, and the displacements.
        let radix_tables = 1024 * group.div_ceil(WARP) * if nvidia { 1 } else { 2 } + 2048;
        let same = |items| (items, items);
        // Strides of an odd number of elements spread over the banks of local memory.
        let odd = |most: usize| same(most.saturating_sub(1 - most % 2));
        // The most that pays: wide elements need larger tiles to hide the wait for a prefix.
        let staged = |bytes: usize| if bytes > 4 { 168 / bytes } else { 128 / bytes };
        let (items, batch) = match (workload, group) {
            (Workload::Stream { .. } | Workload::Indices, 1) => (8192, 32),
            (Workload::Piece, 1) => (64, 1),
            (Workload::Radix { bytes }, 1) => (fitting(bytes, radix_tables).min(4096), 8),
            (_, 1) => (4096, 64),
            (Workload::Stream { bytes }, _) => same((16 / bytes).clamp(4, 16).next_multiple_of(4)),
            (Workload::Indices, _) => same(8),
            (Workload::Piece, _) => (1, 1),
            (Workload::Fold, _) => (64, 8),
            (Workload::Ordered { bytes }, _) => odd(fitting(bytes, 0).min(staged(bytes)).min(64)),
            // In three batches, as each element takes two registers.
            (Workload::Segmented { bytes }, _) => {
                let (batch, _) = odd(fitting(bytes, 0).min(200 / bytes) / 3);
                (3 * batch, batch)
            }
            // A word has one bit for each of a work-item's elements.
            (Workload::Select { bytes }, _) => odd(fitting(bytes, 0).min(staged(bytes)).min(32)),
            (Workload::Radix { bytes }, _) => {
                odd(fitting(bytes, radix_tables).min(128 / bytes).min(32))
            }
        };
        (items > 0).then_some(Shape { group, items, batch, nvidia })
    }
}
