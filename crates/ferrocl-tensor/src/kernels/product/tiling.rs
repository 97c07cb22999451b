//! The tuning table of matrix products.

use ferrocl_core::Result;
use ferrocl_ir::Scalar;
use ferrocl_toolbox::Path;

use crate::codegen::Skeleton;
use crate::element::computed_as;
use crate::kernels::{Planner, floor_power_of_two};

/// A skeleton, and the part of a product that one of its groups has.
pub(super) struct Tiling {
    pub skeleton: Skeleton,
    pub group: usize,
    pub rows: usize,
    pub columns: usize,
    /// How much of the sum a group takes at a time.
    pub depth: usize,
    /// The elements that it loads at once from an aligned operand.
    pub lanes: Option<usize>,
    /// How many groups fill the device.
    pub busy: usize,
    pub defines: Vec<(&'static str, usize)>,
}

impl Planner<'_> {
    pub(super) fn tiling(&self, ty: Scalar, [batch, m, n, k]: [usize; 4]) -> Result<Tiling> {
        let bytes = computed_as(ty).size();
        if !self.has_groups() {
            return self.blocked(bytes);
        }
        // Large tiles are the quicker, if the product has enough of them, counting split sums.
        let large_tiles = batch * m.div_ceil(128) * n.div_ceil(128);
        let is_large = m.min(n) > 64
            && large_tiles.saturating_mul(k.div_ceil(256)) >= self.profile.compute_units();
        if ty != Scalar::F32 && self.has_tensor_cores() {
            return Ok(self.on_tensor_cores(ty, is_large));
        }
        Ok(self.tiled(bytes, is_large))
    }

    fn has_tensor_cores(&self) -> bool {
        self.profile.path() == Path::Nvidia
            && self.profile.group() >= 256
            && self.queue.device().compute_capability_major_nv().is_ok_and(|major| major == 9)
    }

    fn on_tensor_cores(&self, ty: Scalar, is_large: bool) -> Tiling {
        // All the stages must be under 48 KiB, of which the driver takes a few bytes.
        let [rows, columns, depth, stages, warp_rows, warp_columns] = match (ty, is_large) {
            (Scalar::F16, true) => [128, 128, 32, 2, 64, 64],
            (Scalar::F16, false) => [64, 64, 32, 4, 32, 32],
            (_, true) => [128, 64, 8, 3, 32, 32],
            (_, false) => [64, 64, 8, 4, 32, 32],
        };
        Tiling {
            skeleton: Skeleton::TensorCoreProduct,
            group: 32 * (rows / warp_rows) * (columns / warp_columns),
            rows,
            columns,
            depth,
            lanes: Some(16 / ty.size()),
            busy: self.profile.compute_units() * if is_large { 2 } else { 4 },
            defines: vec![
                ("STAGES", stages),
                ("WARP_ROWS", warp_rows),
                ("WARP_COLUMNS", warp_columns),
            ],
        }
    }

    fn tiled(&self, bytes: usize, is_large: bool) -> Tiling {
        // Each work-item of a square has 4 x 4 sums, or 8 x 8 where they fit its registers.
        let side = floor_power_of_two(self.profile.group().isqrt());
        let is_large = is_large && bytes == 4 && !self.profile.limits_loops();
        let (tile, mut depth) = (side * if is_large { 8 } else { 4 }, 16);
        while depth > 4 && 4 * depth * (tile + 4) * bytes >= self.profile.local_memory() {
            depth /= 2;
        }
        Tiling {
            skeleton: Skeleton::TiledProduct,
            group: side * side,
            rows: tile,
            columns: tile,
            depth,
            lanes: Some(4),
            busy: self.profile.compute_units() * if is_large { 2 } else { 4 },
            defines: vec![("SIDE", side)],
        }
    }

    fn blocked(&self, bytes: usize) -> Result<Tiling> {
        let floats = self.queue.device().native_vector_width_float()? as usize;
        let lanes = floor_power_of_two(floats).clamp(4, 16) * 4 / bytes;
        // The sums and the packed operands stay in a core's second cache.
        let (mut rows, mut columns, mut depth) = (192, 512 / bytes, 256);
        while depth > 16
            && (rows * columns + depth * (columns + 6)) * bytes >= self.profile.local_memory()
        {
            (rows, columns, depth) = (rows / 2, (columns / 2).max(2 * lanes), depth / 2);
        }
        Ok(Tiling {
            skeleton: Skeleton::BlockedProduct,
            group: 1,
            rows,
            columns,
            depth,
            lanes: None,
            busy: 2 * self.profile.compute_units(),
            defines: vec![("LANES", lanes)],
        })
    }
}
