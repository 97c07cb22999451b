use ferrocl::prelude::*;

fn plain(x: f32) -> f32 { x }
#[derive(Clone, Copy, PartialEq, ClType)] #[repr(C)] struct Body { mass: f32 }
impl Body { fn new() -> Self { Self { mass: 0.0 } } fn make(mass: f32) -> Self { Self { mass } } fn weight(self) -> f32 { self.mass } }
#[derive(Clone, Copy)] enum Mode { Fast }
static COUNTER: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);

#[kernel] fn function(x: &mut f32) { *x = plain(*x); } //~ E0277 this function cannot run on a device
#[kernel] fn associated(x: &mut Body) { *x = Body::make(1.0); } //~ E0277 this function cannot run on a device
#[kernel] fn constructor(x: &mut Body) { *x = Body::new(); } //~ E0277 this function of `Body` cannot run on a device
#[kernel] fn method(b: &Body, x: &mut f32) { *x = b.weight(); } //~ E0277 method or operator of `&Body` cannot run on a device
#[kernel] fn operator(b: &Body, x: &mut u8) { *x = (*b == *b) as u8; } //~ E0277 method or operator of `Body` cannot run on a device
#[kernel] fn standard(x: &mut u32) { *x = x.ilog10(); } //~ E0277 cannot run on a device
#[kernel] fn enumeration(x: &mut u32) { *x = Mode::Fast as u32; } //~ E0277 `Mode` is not a value that device code can have
#[kernel] fn host_memory(x: &mut u32) { *x = COUNTER.into_inner(); } //~ E0 device
#[kernel] fn wide(x: &mut u64) { *x = *x as u128 as u64; } //~ E0277 `u128` is not a value that device code can have
#[kernel] fn bytes(x: &[Atomic<u8>]) {} //~ E0277 devices have no atomic `u8`
#[kernel] fn truths(x: &bool) {} //~ E0277 `bool` has no OpenCL C counterpart

#[kernel] fn result(x: &f32) -> f32 { *x } //~ error a kernel returns nothing; write its result to a `&mut` parameter
#[kernel] fn single(x: &Atomic<u32>) {} //~ error a kernel takes atomics as `&[Atomic<T>]`
#[kernel] fn borrowed(x: &View2<u32>) {} //~ error leave out the `&`
#[kernel] fn heap(x: &mut u32) { *x = vec![1][0]; } //~ error only the macros that assert, panic and print
#[kernel] fn option(x: &mut u32) { *x = x.checked_add(1).unwrap(); } //~ error has no `Option` or `Result`; test first
#[kernel] fn binding(x: &mut u32) { if let 1 = *x {} } //~ error write a comparison or a `match`
#[kernel] fn unchecked(a: &[u32], x: &mut u32) { *x = unsafe { *a.get_unchecked(9) }; } //~ error has no `unsafe`
#[kernel] fn text(x: &mut u32) { *x = 'a' as u32 + "a".len() as u32; } //~ error has no text; write bytes
#[kernel] fn moving(x: &mut u32) { let f = move || 1; } //~ error leave out `move`
#[kernel] fn nested(x: &mut u32) { fn inner() {} } //~ error move this out
#[device] fn conditional(x: u32) -> u32 { #[cfg(test)] let x = 1; x } //~ error write `if cfg!(..)`
#[device] fn Sigma(x: u32) -> u32 { x } //~ error starts in lower case
impl From<Body> for f32 { fn from(body: Body) -> f32 { 1.0 } }
#[kernel] fn conversion(b: &Body, x: &mut f32) { *x = f32::from(*b); } //~ E0277 converts only numbers
#[kernel] fn half(h: &ferrocl::types::Half, x: &mut f32) { *x = (*h).into(); } //~ E0277 converts only numbers
