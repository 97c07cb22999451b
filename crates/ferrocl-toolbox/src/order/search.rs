//! Binary searches for many values at once.
#![allow(unsafe_code)]

use ferrocl_core::types::ClType;
use ferrocl_core::{Buffer, BufferSlice, Result};

use crate::engine::{Algorithm, Call, Source, Workload, check_index_type};
use crate::expr::{Expr, param, trace};
use crate::scalar::Integer;

static SEARCH: Algorithm = Algorithm { name: "search", files: &[include_str!("search.cl")] };

/// For each query, the number of elements at the start of `sorted` that go `before` it.
pub(super) fn search<T: ClType, Q: ClType, I: Integer>(
    call: &Call,
    sorted: &BufferSlice<T>,
    queries: &Source<Q>,
    before: impl FnOnce(Expr<T>, Expr<Q>) -> Expr<bool>,
) -> Result<Buffer<I>> {
    check_index_type::<I>(sorted.len(), sorted.len())?;
    if sorted.is_empty() || queries.len() == 0 {
        return call.queue.zeros(queries.len());
    }
    let search = call
        .program(&SEARCH, Workload::Search, queries)
        .function("before", &trace(|| before(param(), param()))?)
        .alias::<T>("sorted_t")
        .alias::<I>("out_t")
        .index_type(sorted.len())
        .build()?;
    let sorted = call.read(sorted)?;
    // SAFETY: the kernel stays below the length of `sorted`, and writes a result for each query.
    unsafe {
        let mut out = call.queue.uninit(queries.len())?;
        search.launch("search", search.tiles(), &[&sorted, &(sorted.len as u64), &&mut out])?;
        Ok(out)
    }
}
