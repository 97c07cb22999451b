//! The tuning table of matrix products.

use ferrocl_core::Result;
use ferrocl_ir::Scalar;
use ferrocl_toolbox::Path;

use super::Matrices;
use crate::codegen::Skeleton;
use crate::element::computed_as;
use crate::kernels::{Launch, Planner, floor_power_of_two};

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
    /// Chooses the kernel. Where that gains, it makes operands aligned copies, which `launches` write.
    pub(super) fn tiling(
        &self,
        mut operands: [&mut Matrices; 2],
        launches: &mut Vec<Launch>,
    ) -> Result<Tiling> {
        let (ty, [batch, m, k], n) = (operands[0].node.ty, operands[0].sides, operands[1].sides[1]);
        let bytes = computed_as(ty).size();
        if !self.has_groups() {
            return self.blocked(bytes);
        }
        // Large tiles are the quicker, if the product has enough of them, counting split sums.
        let large_tiles = batch * m.div_ceil(128) * n.div_ceil(128);
        let is_large = m.min(n) > 64
            && large_tiles.saturating_mul(k.div_ceil(256)) >= self.profile.compute_units();

        // Tensor cores read only aligned operands, and gain so much that a small product pays for a copy.
        let has_cores = ty != Scalar::F32 && self.has_tensor_cores();
        let (lanes, least_side, least_work) =
            if has_cores { (16 / ty.size(), 32, 1 << 25) } else { (4, 1024, 1 << 31) };
        let is_worth_copies =
            m.min(n) >= least_side && (batch * m * n).saturating_mul(k) >= least_work;
        let is_aligned = operands
            .iter()
            .all(|it| it.holds_vectors(lanes) || is_worth_copies && it.can_be_packed());
        if is_aligned {
            let unaligned = operands.iter_mut().filter(|it| !it.holds_vectors(lanes));
            launches.extend(unaligned.map(|it| it.pack(self, lanes)));
        }
        Ok(match has_cores && is_aligned {
            // They are so quick that a split sum costs more than small tiles do.
            true => self.on_tensor_cores(
                ty,
                m.min(n) > 64 && large_tiles >= self.profile.compute_units(),
                operands.map(|it| it.runs_along_k()),
            ),
            false => self.tiled(bytes, is_large),
        })
    }

    /// This crate's unit tests have a form of their instructions for any device.
    fn has_tensor_cores(&self) -> bool {
        let is_hopper =
            || self.queue.device().compute_capability_major_nv().is_ok_and(|major| major == 9);
        self.group >= 256 && (cfg!(test) || self.profile.path() == Path::Nvidia && is_hopper())
    }

    fn on_tensor_cores(&self, ty: Scalar, is_large: bool, along_k: [bool; 2]) -> Tiling {
        // The terms of a stage, and how many stages there are. All must be under 48 KiB, of which the
        // driver takes a few bytes. An operand that runs along `k` is slow in rows of under 64 bytes.
        let (side, [a, b]) = match (ty, is_large, along_k) {
            (Scalar::F16, true, [false, false]) => (128, [(16, 5), (16, 5)]),
            (Scalar::F16, true, [true, false]) => (128, [(32, 3), (16, 5)]),
            (Scalar::F16, true, [false, true]) => (128, [(16, 5), (32, 3)]),
            (Scalar::F16, true, [true, true]) => (128, [(32, 3), (16, 5)]),
            (Scalar::F16, false, _) => (64, [(32, 4); 2]),
            _ => (64, [(8, 5); 2]),
        };
        Tiling {
            skeleton: Skeleton::TensorCoreProduct,
            group: 128,
            rows: side,
            columns: side,
            depth: usize::max(a.0, b.0),
            lanes: None,
            busy: self.profile.compute_units() * 2,
            defines: vec![
                ("A_DEPTH", a.0),
                ("A_STAGES", a.1),
                ("B_DEPTH", b.0),
                ("B_STAGES", b.1),
                ("WARP_ROWS", side / 2),
                ("WARP_COLUMNS", side / 2),
            ],
        }
    }

    fn tiled(&self, bytes: usize, is_large: bool) -> Tiling {
        // Each work-item of a square has 4 x 4 sums, or 8 x 8 where they fit its registers.
        let side = floor_power_of_two(self.group.isqrt());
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
