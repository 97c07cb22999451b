//! Twelve kernels as a user would write them. `unchecked.cl` has each with the same arithmetic.

use ferrocl::prelude::*;

#[kernel]
pub fn saxpy(a: f32, x: &f32, y: &mut f32) {
    *y += a * *x;
}

#[kernel]
pub fn stencil(plate: View2<f32>, next: &mut f32) {
    let at = position();
    let around = plate.clamped(at, [-1, 0])
        + plate.clamped(at, [1, 0])
        + plate.clamped(at, [0, -1])
        + plate.clamped(at, [0, 1]);
    *next = 0.2 * (plate[at] + around);
}

#[kernel]
pub fn sparse_product(starts: &[u32], columns: &[u32], values: &[f32], x: &[f32], y: &mut f32) {
    let mut sum = 0.0;
    for k in starts[index()] as usize..starts[index() + 1] as usize {
        sum += values[k] * x[columns[k] as usize];
    }
    *y = sum;
}

#[kernel]
pub fn naive_product(a: View2<f32>, b: View2<f32>, c: &mut f32) {
    let [row, column] = position();
    let mut sum = 0.0;
    for k in 0..a.shape()[1] {
        sum = a[[row, k]].mul_add(b[[k, column]], sum);
    }
    *c = sum;
}

pub const TILE: usize = 16;

#[kernel(group = [TILE, TILE])]
pub fn tiled_product(a: View2<f32>, b: View2<f32>, c: &mut f32) {
    let ([row, column], [y, x]) = (position(), group::local_position());
    let mut sum = 0.0;
    for start in (0..a.shape()[1]).step_by(TILE) {
        let left = group::share(a.get_or([row, start + x], [0, 0], 0.0));
        let right = group::share(b.get_or([start + y, column], [0, 0], 0.0));
        for k in 0..TILE {
            sum = left[y * TILE + k].mul_add(right[k * TILE + x], sum);
        }
    }
    *c = sum;
}

#[derive(Clone, Copy, ClType)]
#[repr(C, align(16))]
pub struct Body {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub mass: f32,
}

#[kernel]
pub fn n_body(bodies: &[Body], pull: &mut [f32; 3]) {
    let (own, mut sum) = (bodies[index()], [0.0; 3]);
    for other in bodies {
        let (x, y, z) = (other.x - own.x, other.y - own.y, other.z - own.z);
        let square = x * x + y * y + z * z + 0.01;
        let scale = other.mass / (square * square.sqrt());
        sum = [sum[0] + x * scale, sum[1] + y * scale, sum[2] + z * scale];
    }
    *pull = sum;
}

#[kernel]
pub fn transpose(matrix: View2<f32>, out: &mut f32) {
    let [row, column] = position();
    *out = matrix[[column, row]];
}

#[kernel]
pub fn mandelbrot(step: f32, most: u32, turns: &mut u32) {
    let [row, column] = position();
    let (re, im) = (column as f32 * step - 2.0, row as f32 * step - 1.25);
    let (mut x, mut y, mut turn) = (0.0, 0.0, 0);
    while turn < most && x * x + y * y <= 4.0 {
        (x, y) = (x * x - y * y + re, 2.0 * x * y + im);
        turn += 1;
    }
    *turns = turn;
}

#[kernel]
pub fn histogram(key: &u32, counts: &[Atomic<u32>]) {
    counts[*key as usize].fetch_add(1);
}

#[kernel]
pub fn life(cells: View2<u8>, next: &mut u8) {
    let (at, mut alive) = (position(), 0);
    for down in -1..=1 {
        for right in -1..=1 {
            alive += cells.wrapped(at, [down, right]);
        }
    }
    *next = (alive == 3 || alive == 4 && cells[at] == 1) as u8;
}

#[kernel]
pub fn search(text: &[u8], pattern: &[u8], found: &mut u8) {
    let start = index();
    *found = (start + pattern.len() <= text.len()
        && pattern.iter().enumerate().all(|(k, byte)| text[start + k] == *byte)) as u8;
}

/// The first 32 bits of the fractions of the first primes' square or cube roots.
const fn root_fractions<const N: usize>(power: u32) -> [u32; N] {
    let (mut words, mut found, mut candidate) = ([0; N], 0, 2u128);
    while found < N {
        let mut divisor = 2;
        while candidate % divisor != 0 {
            divisor += 1;
        }
        if divisor == candidate {
            let (mut root, mut bit) = (0u128, 1 << 36);
            while bit > 0 {
                if (root | bit).pow(power) <= candidate << (32 * power) {
                    root |= bit;
                }
                bit >>= 1;
            }
            words[found] = root as u32;
            found += 1;
        }
        candidate += 1;
    }
    words
}

pub const FIRST_STATE: [u32; 8] = root_fractions(2);
pub const ROUND_WORDS: [u32; 64] = root_fractions(3);

/// SHA-256 of one block that is already padded.
#[kernel]
pub fn sha256(block: &[u32; 16], digest: &mut [u32; 8]) {
    let mut w = *block;
    let [mut a, mut b, mut c, mut d, mut e, mut f, mut g, mut h] = FIRST_STATE;
    for round in 0..64 {
        if round >= 16 {
            let (x, y) = (w[(round + 1) % 16], w[(round + 14) % 16]);
            let (s0, s1) = (
                x.rotate_right(7) ^ x.rotate_right(18) ^ x >> 3,
                y.rotate_right(17) ^ y.rotate_right(19) ^ y >> 10,
            );
            w[round % 16] += s0 + w[(round + 9) % 16] + s1;
        }
        let first = h
            + (e.rotate_right(6) ^ e.rotate_right(11) ^ e.rotate_right(25))
            + (e & f ^ !e & g)
            + ROUND_WORDS[round]
            + w[round % 16];
        let second =
            (a.rotate_right(2) ^ a.rotate_right(13) ^ a.rotate_right(22)) + (a & b ^ a & c ^ b & c);
        (h, g, f, e, d, c, b, a) = (g, f, e, d + first, c, b, a, first + second);
    }
    let state = [a, b, c, d, e, f, g, h];
    *digest = std::array::from_fn(|k| state[k] + FIRST_STATE[k]);
}
