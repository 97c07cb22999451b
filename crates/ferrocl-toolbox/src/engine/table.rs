//! The tuning table: which path a device takes, and the size of each workload's tiles on it.

use ferrocl_core::constants::{DeviceType, FpConfig};
use ferrocl_core::info::{Device, Driver, Version};
use ferrocl_core::{Error, Result};

use super::{Path, Tuning};

const WARP: usize = 32;
const LARGEST_GROUP: usize = 256;
const SMALL_RADIX_ITEMS: usize = 11;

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
    /// As `Ordered`, where `bytes` includes what marks the segments.
    Segmented { bytes: usize },
    /// As `Ordered`, with the elements in private memory too.
    Select { bytes: usize },
    /// Each work-item has one word of a bit mask.
    Mask { bytes: usize },
    /// A chain of dependent loads for each element.
    Search,
    /// Each work-item has a table in local memory.
    Bins { largest_group: usize },
    /// Ranking elements by a digit.
    Radix { bytes: usize, most_items: usize },
    /// Merging between two tiles, whose sum `bytes` is.
    Merge { bytes: usize },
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
    pub(super) compute_units: usize,
    pub local_memory: usize,
    /// How many arguments of 64 bits a kernel can take.
    pub(super) most_arguments: usize,
    /// Whether float comparisons may take a subnormal `f32` for zero.
    pub flushes_subnormals: bool,
    /// Whether the driver ends long loops early: see [`loop_limit`](super::loop_limit).
    pub(super) limits_loops: bool,
    is_llvmpipe: bool,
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
        let is_llvmpipe = device.is_llvmpipe();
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
            is_llvmpipe,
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

    /// Whether narrow elements fill the memory bus only if they move four at a time.
    pub fn needs_quads(&self) -> bool {
        self.has_groups() && !self.is_llvmpipe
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

    /// Enough groups to keep every compute unit busy to the end.
    pub fn busy_groups(&self) -> usize {
        8 * self.compute_units.max(1)
    }

    /// Whether groups may wait for one another, unless a program gets a smaller group than a warp.
    pub fn looks_back(&self) -> bool {
        self.path == Path::Nvidia
    }

    /// The workload of a radix sort's passes, and the least that one group should take. A small input
    /// gets small tiles, so that more groups share it.
    pub fn radix_pass(&self, bytes: usize, len: usize) -> (Workload, usize) {
        if !self.has_groups() {
            let run = len.div_ceil(self.busy_groups()).clamp(1 << 15, 1 << 20);
            return (Workload::Radix { bytes, most_items: 0 }, run);
        }
        let is_small = len <= self.most_radix_groups() * self.group * SMALL_RADIX_ITEMS;
        (Workload::Radix { bytes, most_items: if is_small { SMALL_RADIX_ITEMS } else { 32 } }, 0)
    }

    /// Up to this many groups, each adding up the whole table of digits beats a scan of it.
    pub fn most_radix_groups(&self) -> usize {
        160
    }

    /// The tile that a program will have, unless the compiler asks for a smaller one.
    pub fn expected_tile(&self, workload: Workload) -> usize {
        self.shape(workload, self.group, self.local_memory).map_or(0, Shape::tile)
    }

    /// The shape for groups of at most `group`, or None if it needs more local memory than `memory`.
    pub(super) fn shape(&self, workload: Workload, group: usize, memory: usize) -> Option<Shape> {
        let group = match workload {
            Workload::Bins { largest_group } => group.min(largest_group),
            _ => group,
        };
        let nvidia = self.path == Path::Nvidia && group >= WARP;
        // The items that fit beside `fixed` bytes, and the scratch of a group scan.
        let fitting = |bytes: usize, fixed: usize| {
            let scratch = (bytes + 8).max(16) * (if nvidia { 32 } else { group + 4 });
            memory.saturating_sub(fixed + scratch) / (bytes * group)
        };
        // A digit counter for each warp, as many vote words without ballots, and the displacements.
        let radix_tables = 1024 * group.div_ceil(WARP) * if nvidia { 1 } else { 2 } + 2048;
        let same = |items| (items, items);
        // Strides of an odd number of elements spread over the banks of local memory.
        let odd = |most: usize| same(most.saturating_sub(1 - most % 2));
        // The most that pays: wide elements need larger tiles to hide the wait for a prefix.
        let staged = |bytes: usize| if bytes > 4 { (168 / bytes).max(1) } else { 128 / bytes };
        let (items, batch) = match (workload, group) {
            (Workload::Stream { .. } | Workload::Indices, 1) => (8192, 32),
            (Workload::Piece, 1) => (64, 1),
            (Workload::Search, 1) => (1024, 8),
            (Workload::Bins { .. }, 1) => (4096, 1),
            (Workload::Segmented { bytes }, 1) => (fitting(bytes, 0).min(2048), 1),
            // The batch is a line of each digit's elements.
            (Workload::Radix { bytes, .. }, 1) => {
                let items = fitting(bytes, radix_tables).min(4096);
                let line = (128 / bytes).min(items / 256).max(1);
                (items, 1 << line.ilog2())
            }
            (Workload::Merge { bytes }, 1) => {
                let items = fitting(bytes + 1, 0).checked_ilog2().map_or(0, |power| 1 << power);
                (items.min(2048), items.min(4))
            }
            (_, 1) => (4096, 64),
            (Workload::Stream { bytes }, _) => same((16 / bytes).clamp(4, 16).next_multiple_of(4)),
            (Workload::Indices, _) => same(8),
            (Workload::Piece, _) => (1, 1),
            (Workload::Search, _) => same(2),
            (Workload::Bins { .. }, _) => same(16),
            (Workload::Fold, _) => (64, 8),
            (Workload::Mask { bytes }, _) => (32, (64 / bytes).clamp(1, 8)),
            (Workload::Ordered { bytes }, _) => odd(fitting(bytes, 0).min(staged(bytes)).min(64)),
            // In three batches, as each element takes several registers.
            (Workload::Segmented { bytes }, _) => match fitting(bytes, 0).min(staged(bytes)) {
                most @ 0..3 => odd(most),
                most => (3 * odd(most / 3).0, odd(most / 3).0),
            },
            // A word has one bit for each of a work-item's elements.
            (Workload::Select { bytes }, _) => odd(fitting(bytes, 0).min(staged(bytes)).min(32)),
            (Workload::Radix { bytes, most_items }, _) => {
                odd(fitting(bytes, radix_tables).min((136 / bytes).max(1)).min(most_items))
            }
            (Workload::Merge { bytes }, _) => odd(fitting(bytes, 4 * group).min(11)),
        };
        // Batches gain llvmpipe nothing, and it takes minutes over that many copies of a long closure.
        let has_batches =
            !self.is_llvmpipe || group == 1 || matches!(workload, Workload::Merge { .. });
        let batch = if has_batches { batch } else { 1 };
        (items > 0).then_some(Shape { group, items, batch, nvidia })
    }
}
