//! `#[kernel]`, `#[device]` and `#[derive(ClType)]`. `ferrocl` re-exports them.
#![deny(unsafe_code)]

mod c_name;
mod device;
mod expand;
mod input;

use proc_macro::TokenStream;

/// Lets a `#[repr(C)]` struct be a buffer's element or a kernel's argument.
///
/// The struct must be `Copy`, with fields that are numbers of fixed width, vectors, other such
/// structs, or arrays of these. It may have padding, be packed, or be generic. To a kernel, a
/// `#[repr(transparent)]` struct is its field.
///
/// ```
/// use ferrocl::prelude::*;
///
/// #[derive(Clone, Copy, ClType)]
/// #[repr(C)]
/// struct Body {
///     mass: f32,
///     position: Float3,
/// }
///
/// let declaration = "typedef struct Body {\n    float mass;\n    float3 position;\n} Body;\n";
/// assert_eq!(Body::INFO.declaration(), declaration);
/// assert_eq!(Body::INFO.size, 32);
/// ```
///
/// | attribute | on | meaning |
/// |---|---|---|
/// | `#[cl(name = "body_t")]` | struct, field | Its name in OpenCL C. Without this, a keyword of C gains an underscore: `long_`. |
/// | `#[cl(pod)]` | struct | Also implement `bytemuck::Pod`, for casts. Padding is then an error. |
/// | `#[cl(crate = ferrocl_core)]` | struct | The path to the library, if it is not `ferrocl`. |
///
/// A kernel can leave any bits in a field, so a type with invalid patterns does not compile:
///
/// ```compile_fail,E0277
/// # use ferrocl::prelude::*;
/// #[derive(Clone, Copy, ClType)]
/// #[repr(C)]
/// struct Cell {
///     alive: [bool; 4],
/// }
/// ```
///
/// Nor does a claim that a struct with padding has none:
///
/// ```compile_fail,E0080
/// # use ferrocl::prelude::*;
/// #[derive(Clone, Copy, ClType)]
/// #[cl(pod)]
/// #[repr(C)]
/// struct Tagged {
///     tag: u8,
///     value: u32,
/// }
/// ```
#[proc_macro_derive(ClType, attributes(cl))]
pub fn derive_cl_type(input: TokenStream) -> TokenStream {
    let input = syn::parse_macro_input!(input as syn::DeriveInput);
    input::Struct::parse(input)
        .map_or_else(syn::Error::into_compile_error, |input| expand::impls(&input))
        .into()
}

/// Makes a function a kernel. Calling it launches it, safely, with one work-item for each element.
///
/// ```
/// use ferrocl::prelude::*;
///
/// #[kernel]
/// fn count(key: &u32, counts: &[Atomic<u32>]) {
///     counts[*key as usize].fetch_add(1);
/// }
///
/// # with_default(|| {
/// let mut counts = Buffer::zeros(2)?;
/// count(&Buffer::from_slice(&[1, 1, 0])?, &mut counts)?;
/// assert_eq!(counts.to_vec()?, [1, 2]);
/// # Ok(()) }).unwrap();
/// ```
///
/// | parameter | the host passes | a work-item has |
/// |---|---|---|
/// | `T` | a value | the value |
/// | `&T`, `&mut T` | `&buffer`, `&mut buffer` | its own element |
/// | `&[T; N]`, `&mut [T; N]` | `&buffer`, `&mut buffer` of `T` | its own `N` elements |
/// | `#[own] row: &[T]`, `&mut [T]` | `&buffer`, `&mut buffer` | its own row, an equal share of the buffer |
/// | `&[T]` | `&buffer` | every element, to read |
/// | `&[Atomic<T>]` | `&mut buffer` | every element, through atomics |
/// | `View2<T>`, `View3<T>` | `(&buffer, shape)` | every element, to read as a grid |
/// | `Texture2<T>`, `Texture3<T>` | `&image` | every pixel, to read or interpolate |
///
/// `count::launch(how, ..)` takes a size, a queue, a recorder or a `Launch` first, and
/// `count::source(how, ..)` gives the OpenCL C. What would panic on the host is an error at the next
/// wait or read.
///
/// | attribute | meaning |
/// |---|---|
/// | `#[kernel(group = [16, 16])]` | The shape of its groups, in place of the library's choice. |
/// | `#[kernel(crate = ferrocl_kernel)]` | The path to the library, if it is not `ferrocl`. |
#[proc_macro_attribute]
pub fn kernel(settings: TokenStream, item: TokenStream) -> TokenStream {
    device::kernel(settings.into(), item.into()).into()
}

/// Lets kernels call a function, or the methods and operators of an `impl` block, also from other
/// crates. They remain ordinary Rust on the host.
///
/// ```
/// use ferrocl::prelude::*;
///
/// #[device]
/// fn smoothstep<T: Real>(x: T) -> T {
///     x * x * (3.0 - 2.0 * x)
/// }
///
/// #[kernel]
/// fn ease(x: &mut f32) {
///     *x = smoothstep(*x);
/// }
///
/// assert_eq!(smoothstep(0.25f64), 0.15625);
/// ```
///
/// It takes `crate = path`, as [`kernel`](macro@kernel) does.
#[proc_macro_attribute]
pub fn device(settings: TokenStream, item: TokenStream) -> TokenStream {
    device::device(settings.into(), item.into()).into()
}
