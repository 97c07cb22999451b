//! Random input, and the host's model of the `affine` kernel.

use crate::Result;

pub const KIB: usize = 1 << 10;
pub const MIB: usize = 1 << 20;
pub const GIB: usize = 1 << 30;

pub fn random_words(len: usize) -> Vec<u32> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..len).map(|_| random.u32(..)).collect()
}

/// The benchmark's kernels. Each salt gives another program.
pub fn source(salt: usize) -> String {
    format!("#define SALT {salt}u\n{KERNELS}")
}

pub const KERNELS: &str = include_str!("kernels.cl");

/// The map `x -> a x + b`.
#[derive(Clone, Copy)]
pub struct Affine {
    pub a: u32,
    pub b: u32,
}

impl Affine {
    /// What every launch applies.
    pub const STEP: Self = Self { a: 3, b: 7 };

    /// Checks that `output` is `input` after `launches` steps.
    pub fn check(input: &[u32], launches: usize, output: &[u32]) -> Result {
        let compose =
            |Self { a, b }, _| Self { a: a.wrapping_mul(Self::STEP.a), b: Self::STEP.of(b) };
        let all = (0..launches).fold(Self { a: 1, b: 0 }, compose);
        check(input.iter().map(|&x| all.of(x)).eq(output.iter().copied()))
    }

    fn of(self, x: u32) -> u32 {
        self.a.wrapping_mul(x).wrapping_add(self.b)
    }
}

pub fn check(is_right: bool) -> Result {
    if is_right { Ok(()) } else { Err("wrong result".into()) }
}

pub fn show_bytes(bytes: usize) -> String {
    let units = [(GIB, "GiB"), (MIB, "MiB"), (KIB, "KiB")];
    let (unit, name) = units.into_iter().find(|&(unit, _)| bytes >= unit).unwrap_or((1, "B"));
    let decimals = usize::from(!bytes.is_multiple_of(unit));
    format!("{:.decimals$} {name}", bytes as f64 / unit as f64)
}

pub fn show_len(len: usize) -> String {
    if len.is_power_of_two() { format!("2^{}", len.ilog2()) } else { len.to_string() }
}
