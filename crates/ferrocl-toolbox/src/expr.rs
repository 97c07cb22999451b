//! Tracing closures, which may use values that stayed on the device.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::Arc;

use ferrocl_core::types::{ClType, TypeInfo};
use ferrocl_core::{Arg, Buffer, Context, Result};
pub(crate) use ferrocl_kernel::expr::{Code, Expr, Unit, param};
use parking_lot::Mutex;

/// A buffer of one element that a closure reads.
pub(crate) trait Captured: Send + Sync {
    fn element(&self) -> &'static TypeInfo;
    fn context(&self) -> &Context;
    fn as_arg(&self) -> Box<dyn Arg + '_>;
}

impl<T: ClType> Captured for Buffer<T> {
    fn element(&self) -> &'static TypeInfo {
        T::INFO
    }

    fn context(&self) -> &Context {
        (**self).context()
    }

    fn as_arg(&self) -> Box<dyn Arg + '_> {
        Box::new(self)
    }
}

/// What a closure computes. The last parameters of its code are the captured values.
#[derive(Clone)]
pub(crate) struct Function {
    /// Shared, so that a program's key copies nothing, and often compares only addresses.
    pub code: Arc<Code>,
    pub constants: Vec<u64>,
    pub captured: Vec<Arc<dyn Captured>>,
}

/// Each captured buffer, and the `Expr` that stands for it.
type Captures = Vec<(Arc<dyn Captured>, Box<dyn Any>)>;

thread_local! {
    static CAPTURES: RefCell<Option<Captures>> = const { RefCell::new(None) };
}

/// Puts the enclosing closure's captures back, after a panic too: a closure may call a primitive.
struct Enclosing(Option<Captures>);

impl Drop for Enclosing {
    fn drop(&mut self) {
        CAPTURES.set(self.0.take());
    }
}

/// The function that `body` computes. It takes all its [`param`]s before it runs a user's closure.
pub(crate) fn trace<R>(body: impl FnOnce() -> Expr<R>) -> Result<Function> {
    let _enclosing = Enclosing(CAPTURES.replace(Some(Vec::new())));
    let traced = ferrocl_kernel::expr::trace(body)?;
    let captured = CAPTURES.take().into_iter().flatten().map(|(buffer, _)| buffer).collect();
    Ok(Function { code: Arc::new(traced.code), constants: traced.constants, captured })
}

/// [`trace`] of one of our own closures that captures nothing, and so always gives the same function.
pub(crate) fn trace_once<R, F: FnOnce() -> Expr<R> + 'static>(body: F) -> Result<Function> {
    const { assert!(size_of::<F>() == 0) };
    static KNOWN: Mutex<BTreeMap<TypeId, Function>> = Mutex::new(BTreeMap::new());
    match KNOWN.lock().entry(TypeId::of::<F>()) {
        Entry::Occupied(known) => Ok(known.get().clone()),
        Entry::Vacant(place) => Ok(place.insert(trace(body)?).clone()),
    }
}

/// The buffer's first element, in the closure that is being traced.
pub(crate) fn capture<T: ClType>(buffer: &Arc<Buffer<T>>) -> Expr<T> {
    CAPTURES.with_borrow_mut(|captures| {
        let Some(captures) = captures else { return param() };
        let is_same = |known: &Arc<_>| std::ptr::addr_eq(Arc::as_ptr(known), Arc::as_ptr(buffer));
        let known = captures.iter().find(|(known, _)| is_same(known));
        known.and_then(|(_, expr)| expr.downcast_ref().copied()).unwrap_or_else(|| {
            let expr = param();
            captures.push((buffer.clone(), Box::new(expr)));
            expr
        })
    })
}
