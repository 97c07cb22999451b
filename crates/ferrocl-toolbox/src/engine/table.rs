//! The tuning table: the size of each workload's tiles and runs on a device.

use super::Path;
use super::profile::{LARGEST_GROUP, Profile, WARP};

const SMALL_RADIX_ITEMS: usize = 11;
/// The bytes of one digit's elements that a CPU gathers before it writes them out.
const RADIX_LINE: usize = 1088;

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
    /// As `Ordered`, with the elements in private memory too, `packed` to a word.
    Select { bytes: usize, packed: usize, masked: bool },
    /// Each work-item has one word of a bit mask.
    Mask { bytes: usize },
    /// As `Mask`, with a search for each bit.
    Matches,
    /// A chain of dependent loads for each element.
    Search,
    /// Each work-item has a table in local memory.
    Bins { largest_group: usize },
    /// Ranking elements by a digit. A group has `staged` of the `bytes` in local memory at a time.
    Radix { bytes: usize, staged: usize, most_items: usize },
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

impl Profile {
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
    pub fn radix_pass(&self, key: usize, payload: usize, len: usize) -> (Workload, usize) {
        let (bytes, staged) = (key + payload, key.max(payload));
        let (most_items, run) = if self.has_groups() {
            let is_small = len <= self.most_radix_groups() * self.group * SMALL_RADIX_ITEMS;
            (if is_small { SMALL_RADIX_ITEMS } else { 23 }, 0)
        } else {
            let run = len.div_ceil(self.busy_groups()).clamp(1 << 14, 1 << 20);
            (256 * (RADIX_LINE / bytes).max(1), if self.limits_loops { 0 } else { run })
        };
        (Workload::Radix { bytes, staged, most_items }, run)
    }

    /// Up to this many groups, each adding up the whole table of digits beats a scan of it.
    pub fn most_radix_groups(&self) -> usize {
        if self.limits_loops { 16 } else { 160 }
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
            (Workload::Bins { .. } | Workload::Matches, 1) => (4096, 1),
            (Workload::Segmented { bytes }, 1) => (fitting(bytes, 0).min(2048), 1),
            (Workload::Radix { bytes, most_items, .. }, 1) => {
                (fitting(bytes, radix_tables).min(most_items.max(4096)), 64)
            }
            (Workload::Merge { bytes }, 1) => {
                let items = fitting(bytes + 1, 0).checked_ilog2().map_or(0, |power| 1 << power);
                (items.min(2048), items.min(4))
            }
            (_, 1) => (4096, 64),
            (Workload::Stream { bytes }, _) => same((16 / bytes).clamp(4, 16).next_multiple_of(4)),
            (Workload::Indices, _) => same(8),
            (Workload::Piece, _) => (1, 1),
            (Workload::Search, _) => same(4),
            (Workload::Bins { .. }, _) => same(16),
            (Workload::Fold, _) => (64, 8),
            (Workload::Mask { bytes }, _) => (32, (64 / bytes).clamp(1, 16)),
            (Workload::Matches, _) => (32, 1),
            // Narrow elements move in quads, so it is their number that is odd.
            (Workload::Ordered { bytes: 1 }, _) if nvidia && fitting(1, 0) >= 108 => same(108),
            (Workload::Ordered { bytes }, _) if bytes < 4 && fitting(bytes, 0) >= 60 => same(60),
            (Workload::Ordered { bytes }, _) => odd(fitting(bytes, 0).min(staged(bytes)).min(64)),
            (Workload::Segmented { bytes }, _) => {
                odd(fitting(bytes, 0).min((176 / bytes).clamp(1, 25)))
            }
            (Workload::Select { bytes, packed, masked }, _) => {
                let bytes = bytes + usize::from(masked);
                let most = match (packed, masked) {
                    (1, _) => staged(bytes).min(32),
                    // Each entry of the mask takes a register too.
                    (_, true) => 62,
                    (2, _) => 90,
                    _ => 124,
                };
                let (words, _) = odd(fitting(bytes, 0).min(most) / packed);
                (words * packed, words)
            }
            (Workload::Radix { bytes, staged, most_items }, _) => {
                // llvmpipe's compiler takes many seconds over longer private arrays.
                let most_items = if self.is_llvmpipe { 3 } else { most_items };
                let in_registers = (120 / staged).min(184 / bytes).max(1);
                odd(fitting(staged, radix_tables).min(in_registers).min(most_items))
            }
            (Workload::Merge { bytes }, _) => {
                odd(fitting(bytes, 4 * group).min((184 / bytes).clamp(1, 23)))
            }
        };
        // Batches gain llvmpipe nothing, and it takes minutes over that many copies of a long closure.
        let has_batches =
            !self.is_llvmpipe || group == 1 || matches!(workload, Workload::Merge { .. });
        let batch = if has_batches { batch } else { 1 };
        (items > 0).then_some(Shape { group, items, batch, nvidia })
    }
}
