//! `#[derive(ClType)]`, for structs that are shared with OpenCL kernels. `ferrocl` re-exports it.
#![deny(unsafe_code)]

mod c_name;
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
