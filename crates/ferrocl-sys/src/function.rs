//! One entry of a function table.
//!
//! Invariant: the address in a `Function<F>` is null or that of the C function of its name, in a
//! library that stays loaded, and `F` is that function's pointer type.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use crate::constants::Version;

/// Finds a function's address by name; null if there is none.
pub(crate) type Resolver<'a> = &'a dyn Fn(&str) -> *mut c_void;

/// What is known of a function apart from its signature.
#[derive(Clone, Copy, Debug)]
pub struct Symbol {
    address: *mut c_void,
    name: &'static str,
    since: Version,
}

// SAFETY: the address is that of code, which is never written or unloaded.
unsafe impl Send for Symbol {}
// SAFETY: as for `Send`.
unsafe impl Sync for Symbol {}

impl Symbol {
    #[inline(never)]
    pub(crate) fn resolve(name: &'static str, since: Version, resolver: Resolver) -> Self {
        Self { address: resolver(name), name, since }
    }

    /// The function's name in C.
    #[inline]
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The first OpenCL version that has it. Calling it on an older platform may crash.
    #[inline]
    pub fn since(&self) -> Version {
        self.since
    }

    /// Whether it was found.
    #[inline]
    pub fn is_present(&self) -> bool {
        !self.address.is_null()
    }
}

/// A C function of the pointer type `F`, which the library or platform may lack.
#[derive(Clone, Copy, Debug)]
pub struct Function<F> {
    pub(crate) symbol: Symbol,
    pub(crate) signature: PhantomData<F>,
}

impl<F: Copy> Function<F> {
    /// The function, ready to call.
    #[inline]
    pub fn get(&self) -> Result<F, MissingSymbol> {
        if !self.is_present() {
            return Err(MissingSymbol { name: self.symbol.name });
        }
        // SAFETY: it is present.
        Ok(unsafe { self.get_unchecked() })
    }

    /// As [`get`](Self::get), with no check.
    ///
    /// # Safety
    ///
    /// The function [is present](Symbol::is_present).
    #[inline]
    pub unsafe fn get_unchecked(&self) -> F {
        // SAFETY: by this file's invariant, a non-null address is a valid `F`.
        unsafe { *(&raw const self.symbol.address).cast::<F>() }
    }
}

impl<F> Deref for Function<F> {
    type Target = Symbol;

    #[inline]
    fn deref(&self) -> &Symbol {
        &self.symbol
    }
}

/// A function that the library or the platform does not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MissingSymbol {
    /// The function's name in C.
    pub name: &'static str,
}

impl fmt::Display for MissingSymbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.name;
        write!(
            f,
            "the OpenCL library or driver has no `{name}`; a newer loader or driver may have it"
        )
    }
}

impl std::error::Error for MissingSymbol {}
