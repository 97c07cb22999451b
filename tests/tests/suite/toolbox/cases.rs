//! The paths, types, lengths and ranges that a check runs over.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use ferrocl::prelude::*;
use ferrocl::toolbox::Tuning;
use ferrocl::{Context, Result, SliceMut, SliceRef};
use ferrocl_tests::{Capability, Driver, Rng, device, scaled};

use super::element::Element;

pub use ferrocl_tests::is_long;

/// Tunings that between them take every branch of the kernels. In a short run, a CPU driver takes its
/// own path and the others that suit it best.
fn tunings() -> Vec<&'static str> {
    let (portable, small) =
        (scaled("portable", "portable,group=64"), "portable,group=4,no-sub-groups");
    match (Driver::current(), is_long()) {
        (Driver::Nvidia | Driver::Other, false) | (Driver::Rusticl, true) => {
            vec!["", portable, small, "group=1"]
        }
        (Driver::Nvidia | Driver::Other, true) => vec!["", portable, small, "group=1", "group=32"],
        (Driver::Intel, true) => vec!["", "nvidia", "nvidia,group=32", portable, small],
        (Driver::Intel, false) => vec!["", "nvidia"],
        (_, true) => vec!["", portable, small],
        (Driver::Rusticl, false) => vec!["", small],
        (_, false) => vec!["", portable],
    }
}

/// Whether the driver can take the `nvidia` path.
pub fn has_warps() -> bool {
    matches!(Driver::current(), Driver::Nvidia | Driver::Intel)
}

/// Whether this driver runs the `k`-th further case of a test. In a short run, one or two CPU drivers do.
pub fn has_turn(k: usize) -> bool {
    let turn = match Driver::current() {
        _ if is_long() => return true,
        Driver::Nvidia | Driver::Other => return true,
        Driver::Pocl3 | Driver::Rusticl => 0,
        Driver::Pocl7 | Driver::Oclgrind => 1,
        Driver::Intel => 2,
    };
    k % 3 == turn
}

/// Whether a whole test is left to other drivers, which it then says.
pub fn skips_turn(k: usize) -> bool {
    if !has_turn(k) {
        ferrocl_tests::skip("FERROCL_TEST_LONG=1 on this driver");
    }
    !has_turn(k)
}

/// Runs `check` on the device's own path, and in its turn on the others.
pub fn on_every_path_in_turn(k: usize, check: impl Fn() -> Result<()>) {
    if has_turn(k) { on_every_path(check) } else { on_own_path(check) }
}

/// Runs `check` in the one context of `tuning`, whose programs all tests share.
pub fn tuned(tuning: &'static str, check: impl FnOnce() -> Result<()>) {
    static CONTEXTS: LazyLock<Mutex<HashMap<&str, Context>>> = LazyLock::new(Mutex::default);
    let make = || {
        let context = Context::new(&[device()]).unwrap();
        tuning.parse::<Tuning>().unwrap().apply(&context);
        context
    };
    // Oclgrind's check for uninitialised values ties a context to the thread that made it.
    let context = match Driver::current() {
        Driver::Oclgrind => make(),
        _ => CONTEXTS.lock().unwrap().entry(tuning).or_insert_with(make).clone(),
    };
    println!("tuning `{tuning}`");
    with_context(&context, check).unwrap();
}

/// Intel's driver also stands in for NVIDIA's GPU.
pub fn on_own_path(mut check: impl FnMut() -> Result<()>) {
    tuned("", &mut check);
    if Driver::current() == Driver::Intel {
        tuned("nvidia", check);
    }
}

pub fn on_every_path(check: impl Fn() -> Result<()>) {
    tunings().into_iter().for_each(|tuning| tuned(tuning, &check));
}

pub fn with_type<T: Element>(check: fn() -> Result<()>, every_path: bool, own_path: bool) {
    if !(every_path || own_path) || T::NEEDS.is_some_and(Capability::skips_test) {
        return;
    }
    println!("type {}", T::INFO.rust_name);
    if every_path { on_every_path(check) } else { on_own_path(check) }
}

/// Runs `check::<T>` for the first type on every path, and for the others in their turn on the device's own.
macro_rules! with_types {
    ($check:ident: $first:ident $(, $other:ident)*) => {
        with_types!(@ $check, stringify!($first), [$(stringify!($other)),*];
            u8 u16 u32 u64 i8 i16 i32 i64 Half f32 f64)
    };
    (@ $check:ident, $first:expr, $others:expr; $($ty:ident)*) => {{
        use ferrocl::types::Half;
        let others: &[&str] = &$others;
        $(
            let every_path = super::cases::is_long() || $first == stringify!($ty);
            let place = others.iter().position(|&name| name == stringify!($ty));
            let own_path = place.is_some_and(super::cases::has_turn);
            super::cases::with_type::<$ty>($check::<$ty>, every_path, own_path);
        )*
    }};
}

/// A length of several tiles on every path, as large as the device is quick with.
pub fn large() -> usize {
    scaled(if is_long() || Capability::Gpu.is_present() { 300_007 } else { 140_009 }, 4_200)
}

/// Lengths from none to several levels of tiles, each with a generator of its own.
pub fn lengths() -> impl Iterator<Item = (usize, Rng)> {
    let mut lengths = vec![0, 33, large()];
    if Capability::FullSpeed.is_present() {
        let mut rng = Rng::new(1);
        lengths.extend([1, 2, 124, 4095, 4096, 4097, 7936, 7937, 8192, 16_385]);
        lengths.extend((0..if is_long() { 4 } else { 1 }).map(|_| rng.range(0..50_000)));
    }
    lengths.into_iter().map(|len| {
        println!("length {len}");
        (len, Rng::new(len as u64))
    })
}

/// Elements in the middle of a buffer, whose ends must stay as they are.
pub struct Inset<T: Element> {
    buffer: Buffer<T>,
    before: Vec<T>,
    after: Vec<T>,
}

impl<T: Element> Inset<T> {
    pub fn new(elements: &[T], rng: &mut Rng) -> Result<Self> {
        let skipped = rng.range(0..6);
        let (before, after) = (rng.vec(skipped, T::any), rng.vec(3, T::any));
        Ok(Self {
            buffer: Buffer::from_slice(&[&before, elements, &after].concat())?,
            before,
            after,
        })
    }

    fn range(&self) -> std::ops::Range<usize> {
        self.before.len()..self.buffer.len() - self.after.len()
    }

    pub fn get(&self) -> SliceRef<'_, T> {
        self.buffer.slice(self.range()).unwrap()
    }

    pub fn get_mut(&mut self) -> SliceMut<'_, T> {
        let range = self.range();
        self.buffer.slice_mut(range).unwrap()
    }

    #[track_caller]
    pub fn assert_holds(&self, expected: &[T]) {
        assert_holds(&self.buffer, &[&self.before, expected, &self.after].concat());
    }
}

/// Compares bit for bit, and shows the first difference alone.
#[track_caller]
pub fn assert_holds<T: Element>(buffer: &BufferSlice<T>, expected: &[T]) {
    let found = buffer.to_vec().unwrap();
    assert_eq!(found.len(), expected.len(), "the lengths differ");
    if let Some(at) = (0..found.len()).find(|&i| found[i].bits() != expected[i].bits()) {
        panic!("element {at} of {} is {:?}, not {:?}", found.len(), found[at], expected[at]);
    }
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T>, words: &[&str]) {
    let message = result.err().expect("the call was accepted").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "`{message}` lacks one of {words:?}");
}

/// Composes maps `x -> a * x + b` of 16-bit numbers, packed as `a << 16 | b`: an operator that is
/// associative and does not commute. It serves host numbers and symbolic ones.
macro_rules! compose {
    ($first:expr, $then:expr) => {{
        let (a, b, then_a, then_b) = ($first >> 16, $first & 0xffff, $then >> 16, $then & 0xffff);
        (a * then_a) << 16 | (b * then_a + then_b) & 0xffff
    }};
}

pub const UNCHANGED: u32 = 1 << 16;

pub fn compose(first: u32, then: u32) -> u32 {
    compose!(first, then)
}

pub fn compose_on_device(first: Expr<u32>, then: Expr<u32>) -> Expr<u32> {
    compose!(first, then)
}

/// A map with an odd factor, so that no later one makes it irrelevant.
pub fn invertible_map(rng: &mut Rng) -> u32 {
    rng.u32() | UNCHANGED
}
