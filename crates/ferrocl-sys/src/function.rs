//! One entry of a function table.
//!
//! Invariant: the address in a `Function<F>` is null or that of the C function of its name, in a
//! library that stays loaded, and `F` is that function's pointer type.
#![allow(unsafe_code)]

use std::ffi::c_void;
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
    pub(crate) fn resolve(name: &'static str, since: Version, resolver: Resolver) -> Self {
        Self { address: resolver(name), name, since }
    }

    /// The function's name in C.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The first OpenCL version that has it. Calling it on an older platform may crash.
    pub fn since(&self) -> Version {
        self.since
    }

    /// Whether it was found.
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
    pub fn get(&self) -> Result<F, MissingSymbol> {
        if !self.is_present() {
            return Err(MissingSymbol { name: self.symbol.name });
        }
        // SAFETY: by this file's invariant, a non-null address is a valid `F`.
        Ok(unsafe { *(&raw const self.symbol.address).cast::<F>() })
    }
}

impl<F> Deref for Function<F> {
    type Target = Symbol;

    fn deref(&self) -> &Symbol {
        &self.symbol
    }
}

/// A function that the library or the platform does not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the OpenCL library or driver has no `{name}`; a newer loader or driver may have it")]
pub struct MissingSymbol {
    /// The function's name in C.
    pub name: &'static str,
}
