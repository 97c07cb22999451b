//! Writing a source's values to a buffer.
#![allow(unsafe_code)]

use ferrocl_core::{Buffer, Result};

use crate::engine::{Algorithm, Call, Source, View, Workload};
use crate::scalar::Scalar;

static MAP: Algorithm = Algorithm { name: "map", files: &[include_str!("map.cl")] };

/// `out` is a mutable view of `A`s, and may be one of the source's inputs.
pub(crate) fn store<A: Scalar>(call: &Call, source: &Source<A>, out: &View) -> Result<()> {
    debug_assert_eq!(source.len(), out.len);
    if out.len == 0 {
        return Ok(());
    }
    let views = || source.inputs.iter().chain([out]);
    let quads = call.profile().has_groups()
        && views().any(|view| view.element.size < 4)
        && views().all(|view| view.holds_quads);
    let workload = Workload::Stream { bytes: size_of::<A>() };
    let map = call.program(&MAP, workload, source).define("QUADS", quads).build()?;
    // SAFETY: each work-item writes the elements that it read, and `out` is as long as the source.
    unsafe { map.launch("map", map.tiles(), &[out]) }
}

pub(crate) fn collect<A: Scalar>(call: &Call, source: &Source<A>) -> Result<Buffer<A>> {
    // SAFETY: `store` writes every element.
    let mut out = unsafe { call.queue.uninit(source.len())? };
    store(call, source, &call.write(&mut out)?)?;
    Ok(out)
}
