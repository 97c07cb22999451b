//! The standard library and parking_lot, with shuttle's threads, locks and atomics. A package that
//! depends on this as `std` runs its unchanged code under shuttle's scheduler.

#![allow(missing_docs)]

mod locks;

pub use std::*;

pub use locks::{Condvar, Mutex};

pub mod hint {
    pub use shuttle::hint::spin_loop;
}

pub mod sync {
    pub use std::sync::*;

    pub use shuttle::sync::atomic;
}

pub mod thread {
    pub use shuttle::thread::*;

    pub fn available_parallelism() -> std::io::Result<std::num::NonZero<usize>> {
        Ok(std::num::NonZero::new(3).unwrap())
    }
}

/// A clock that moves on each time that it is read, so that spinning ends after a few steps.
pub mod time {
    use std::cell::Cell;
    pub use std::time::Duration;

    #[derive(Clone, Copy, PartialEq, PartialOrd)]
    pub struct Instant(Duration);

    impl Instant {
        pub fn now() -> Self {
            std::thread_local!(static NOW: Cell<Duration> = const { Cell::new(Duration::ZERO) });
            Self(NOW.replace(NOW.get() + Duration::from_micros(20)))
        }

        pub fn elapsed(&self) -> Duration {
            Self::now().0 - self.0
        }
    }

    impl std::ops::Add<Duration> for Instant {
        type Output = Self;

        fn add(self, later: Duration) -> Self {
            Self(self.0 + later)
        }
    }
}
