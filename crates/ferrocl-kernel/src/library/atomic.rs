//! Numbers that many work-items change at once.

use std::fmt;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Numeric;
use crate::Integer;

/// `u32`, `i32`, `f32`, or one of their 64-bit forms, which need the device's 64-bit atomics.
#[diagnostic::on_unimplemented(
    message = "devices have no atomic `{Self}`",
    note = "use `u32`, `i32`, `f32`, `u64`, `i64` or `f64`"
)]
pub trait AtomicNumber: Numeric {}

macro_rules! atomic_numbers {
    ($($ty:ty),*) => {$(impl AtomicNumber for $ty {})*};
}

atomic_numbers!(u32, i32, f32, u64, i64, f64);

/// A number that any work-item may change. For a kernel's `&[Atomic<T>]`, the host passes a mutable
/// buffer of `T`.
///
/// Operations are relaxed: each is indivisible, and says nothing of other memory. They give the old
/// value, and integers wrap. Float sums depend on the order of the work-items, which varies.
/// It works on the host too, so that a `#[device]` function can be tested there.
pub struct Atomic<T>(AtomicU64, PhantomData<T>);

macro_rules! updates {
    ($($name:ident($old:ident, $value:ident) $new:expr, $doc:literal;)*) => {$(
        #[doc = $doc]
        pub fn $name(&self, $value: T) -> T {
            self.update(|$old| $new)
        }
    )*};
}

impl<T: AtomicNumber> Atomic<T> {
    /// An atomic on the host.
    pub fn new(value: T) -> Self {
        Self(value.constant_bits().into(), PhantomData)
    }

    /// The value.
    pub fn load(&self) -> T {
        T::from_low_bits(self.0.load(Relaxed))
    }

    /// Sets the value.
    pub fn store(&self, value: T) {
        self.swap(value);
    }

    /// Stores `new` if the number has the bits of `expected`.
    pub fn compare_and_swap(&self, expected: T, new: T) -> T {
        self.update(|old| if old.constant_bits() == expected.constant_bits() { new } else { old })
    }

    updates! {
        swap(_old, value) value, "Stores `value`.";
        fetch_add(old, value) old.wrapping_sum(value), "Adds `value`.";
        fetch_sub(old, value) old.wrapping_sum(negated(value)), "Subtracts `value`.";
        fetch_min(old, value) old.min(value), "Keeps the lesser.";
        fetch_max(old, value) old.max(value), "Keeps the greater.";
    }

    fn update(&self, change: impl Fn(T) -> T) -> T {
        T::from_low_bits(
            self.0.update(Relaxed, Relaxed, |bits| change(T::from_low_bits(bits)).constant_bits()),
        )
    }
}

impl<T: AtomicNumber + Integer> Atomic<T> {
    updates! {
        fetch_and(old, value) T::from_low_bits(old.constant_bits() & value.constant_bits()), "Keeps only the bits of `value`.";
        fetch_or(old, value) T::from_low_bits(old.constant_bits() | value.constant_bits()), "Sets the bits of `value`.";
        fetch_xor(old, value) T::from_low_bits(old.constant_bits() ^ value.constant_bits()), "Flips the bits of `value`.";
    }
}

fn negated<T: Numeric>(value: T) -> T {
    match T::TYPE.lane.is_float() {
        true => T::ZERO - value,
        false => T::from_low_bits(value.constant_bits().wrapping_neg()),
    }
}

impl<T: AtomicNumber> fmt::Debug for Atomic<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.load(), f)
    }
}
