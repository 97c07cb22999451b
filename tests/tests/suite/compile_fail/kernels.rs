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
#[device] fn again(x: u32) -> u32 { if x == 0 { 0 } else { again(x - 1) } } //~ error a device has no recursion; write a loop
#[kernel] fn late(x: &mut u32) { *x = (0..*x).map(|k| k + 1).skip(1).sum(); } //~ error put `skip` before `map`

trait Length { fn len(&self) -> usize { 7 } fn contains(&self, x: &f32) -> bool { true } fn fill(&mut self, x: f32) {} }
impl Length for [f32; 3] {}
impl Length for Float4 {}
trait Mine: Sized { fn to_f32(self) -> f32 { 1.0 } fn abs(self) -> Self { self } fn from_f32(x: f32) -> u16 { 1 } fn sqrt(&self) -> f32 { 1.0 } }
impl Mine for u16 {}
mod mem { pub fn swap(_: &mut f32, _: &mut f32) {} }
#[kernel] fn own_len(v: &[f32; 3], x: &mut u64) { *x = v.len() as u64; } //~ E0034 multiple applicable items
#[kernel] fn own_test(v: Float4, x: &mut u8) { *x = v.contains(&1.0) as u8; } //~ E0034 multiple applicable items
#[kernel] fn own_fill(v: &mut [f32; 3]) { v.fill(1.0); } //~ E0034 multiple applicable items
#[kernel] fn own_conversion(n: &u16, x: &mut f32) { *x = n.to_f32(); } //~ E0034 multiple applicable items
#[kernel] fn own_abs(n: &mut u16) { *n = (*n).abs(); } //~ E0034 multiple applicable items
#[kernel] fn own_path(n: &mut u16) { *n = u16::from_f32(1.0); } //~ E0034 multiple applicable items
#[kernel] fn own_module(x: &mut f32, y: &mut f32) { mem::swap(x, y); } //~ E0308 mismatched types
trait Lanewise: Sized { fn map(self, f: impl Fn(f32) -> f32) -> Self { self } fn into_iter(self) -> std::ops::Range<u32> { 0..1 } }
trait Bounds { fn min(&self, x: f32) -> f32 { 7.0 } fn clamp(&mut self, low: f32, high: f32) {} }
trait Twin: Sized { fn clone(self) -> Self { self } }
impl Lanewise for Float2 {}
impl Bounds for f64 {}
impl Bounds for ferrocl::types::Half {}
impl Twin for i16 {}
#[kernel] fn own_map(v: &mut Float2) { *v = (*v).map(|x| x + 1.0); } //~ E0034 multiple applicable items
#[kernel] fn own_items(v: Float2, n: &mut u32) { *n = v.into_iter().sum(); } //~ E0034 multiple applicable items
#[kernel] fn own_min(a: &f64, x: &mut f32) { *x = a.min(1.0); } //~ E0034 multiple applicable items
#[kernel] fn own_clamp(h: &mut ferrocl::types::Half) { h.clamp(0.0, 1.0); } //~ E0034 multiple applicable items
#[kernel] fn own_clone(n: &mut i16) { *n = (*n).clone(); } //~ E0034 multiple applicable items
#[kernel] fn standard_traits_win(a: &u32, v: &[f32; 2], x: &mut f32) { *x = v.map(|x| x.max(0.0))[0].clone() + v.into_iter().sum::<f32>() + *a.min(&1) as f32; }
#[kernel] fn unsettled(x: &mut f32) { *x = 3.min(4) as f32 + 1.5.clone() as f32 + [1, 2].map(|n| n.clamp(0, 1))[0] as f32; }
#[kernel] fn standard_wins(v: &[f32], x: &mut f32) { *x = v[v.len() - 1].abs().sqrt() + (0..3).contains(&v.len()) as u8 as f32; }

#[kernel] fn search(all: &[Body], b: &Body, x: &mut u8) { *x = all.contains(b) as u8; } //~ E0277 `contains` looks only among numbers
trait Heavy { fn weight(self) -> f32; }
#[derive(Clone, Copy)] struct Stone(f32);
impl Stone { fn weight(self) -> f32 { 2.0 } }
#[device] impl Heavy for Stone { fn weight(self) -> f32 { 1.0 } } //~ E0308 mismatched types
#[device] impl Stone { fn into_iter(self) -> [f32; 1] { [self.0] } } //~ error give one from a method of another name
#[device] impl Stone { fn index_mut(&mut self) -> &mut f32 { &mut self.0 } } //~ error write a method that takes `&mut self`
