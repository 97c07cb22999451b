//! Writing a source's values to a buffer.
#![allow(unsafe_code)]

use ferrocl_core::{Buffer, Queue, Result};

use crate::engine::{Algorithm, Engine, Job, Source, View, Workload};
use crate::scalar::Scalar;

static MAP: Algorithm = Algorithm { name: "map", files: &[include_str!("map.cl")] };

/// `out` is a mutable view of `A`s, and may be one of the source's inputs.
pub(crate) fn store<A: Scalar>(queue: Queue, source: &Source<A>, out: &View) -> Result<()> {
    debug_assert_eq!(source.len(), out.len);
    if out.len == 0 {
        return Ok(());
    }
    let engine = Engine::new(queue)?;
    let views = || source.inputs.iter().copied().chain([out]);
    let quads = engine.profile().has_groups()
        && views().any(|view| view.element.size < 4)
        && views().all(|view| view.holds_quads);
    let workload = Workload::Stream { bytes: size_of::<A>() };
    let map = Job::new(&MAP, workload, source).define("QUADS", quads).build(&engine)?;
    // SAFETY: each work-item writes the elements that it read, and `out` is as long as the source.
    unsafe { map.launch("map", map.tiles(), &[&*out.allocation, &out.offset]) }
}

pub(crate) fn collect<A: Scalar>(queue: Queue, source: &Source<A>) -> Result<Buffer<A>> {
    // SAFETY: `store` writes every element.
    let mut out = unsafe { queue.uninit(source.len())? };
    store(queue, source, &View::of_mut(&mut out))?;
    Ok(out)
}
