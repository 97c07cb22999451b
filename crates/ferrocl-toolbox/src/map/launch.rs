//! Writing a source's values to a buffer.
#![allow(unsafe_code)]

use ferrocl_core::types::ClType;
use ferrocl_core::{Buffer, BufferSlice, Result};

use crate::engine::{Algorithm, Call, Source, View, Workload};
use crate::expr::{Expr, param, trace};

static MAP: Algorithm = Algorithm { name: "map", files: &[include_str!("map.cl")] };
static ADJACENT: Algorithm = Algorithm { name: "adjacent", files: &[include_str!("adjacent.cl")] };
static REVERSE: Algorithm = Algorithm { name: "reverse", files: &[include_str!("reverse.cl")] };

/// `out` is a mutable view of `A`s, and may be one of the source's inputs.
pub(crate) fn store<A: ClType>(call: &Call, source: &Source<A>, out: &View) -> Result<()> {
    debug_assert_eq!(source.len(), out.len);
    if out.len == 0 {
        return Ok(());
    }
    let views = || source.inputs.iter().chain([out]);
    let quads = call.profile().needs_quads()
        && views().any(|view| view.element.size < 4)
        && views().all(|view| view.holds_quads);
    let workload = Workload::Stream { bytes: size_of::<A>() };
    let map = call.program(&MAP, workload, source).define("QUADS", quads).build()?;
    // SAFETY: each work-item writes the elements that it read, and `out` is as long as the source.
    unsafe { map.launch("map", map.tiles(), &[out]) }
}

pub(crate) fn collect<A: ClType>(call: &Call, source: &Source<A>) -> Result<Buffer<A>> {
    // SAFETY: `store` writes every element.
    let mut out = unsafe { call.queue.uninit(source.len())? };
    store(call, source, &call.overwrite(&mut out)?)?;
    Ok(out)
}

/// The first element, and then `f(element, previous)`.
pub(super) fn adjacent<T: ClType>(
    call: &Call,
    x: &BufferSlice<T>,
    f: impl FnOnce(Expr<T>, Expr<T>) -> Expr<T>,
) -> Result<Buffer<T>> {
    if x.len() < 2 {
        return call.queue.duplicate(x);
    }
    let source = Source::<T>::plain(call.read(x)?)?;
    let program = call.program(&ADJACENT, Workload::Stream { bytes: size_of::<T>() }, &source);
    let program = program.function("difference", &trace(|| f(param(), param()))?).build()?;
    // SAFETY: the kernel reads below the length, and writes every element.
    unsafe {
        let mut out = call.queue.uninit(x.len())?;
        program.launch("adjacent", program.tiles(), &[&&mut out])?;
        Ok(out)
    }
}

/// `out` is a mutable view of the same type and length as `x`, and may be `x`.
pub(super) fn reverse(call: &Call, x: &View, out: &View) -> Result<()> {
    if x.len == 0 {
        return Ok(());
    }
    let pairs = Source::generated(x.len.div_ceil(2), |index| index)?;
    let program = call.program(&REVERSE, Workload::Stream { bytes: x.element.size }, &pairs);
    let program = program.alias_of("element_t", x.element).build()?;
    // SAFETY: each work-item writes the pairs of elements that it read.
    unsafe { program.launch("reverse", program.tiles(), &[&(x.len as u64), x, out]) }
}

pub(super) fn reversed<T: ClType>(call: &Call, x: &BufferSlice<T>) -> Result<Buffer<T>> {
    // SAFETY: `reverse` writes every element.
    let mut out = unsafe { call.queue.uninit(x.len())? };
    reverse(call, &call.read(x)?, &call.overwrite(&mut out)?)?;
    Ok(out)
}
