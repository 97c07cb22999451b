//! Wrappers that change how any argument is checked or ordered.

use super::Arg;
use super::value::{Kind, Role, UNTYPED, Value};
use crate::memory::bytes_of;
use crate::order::Mode;

/// An argument whose type is not checked: a buffer, [`Local`](super::Local) memory, a value, or a
/// value's bytes as `&[u8]`.
///
/// Everything else still is: its kind, address space and context, and a value's size. That the
/// bytes suit the kernel is part of what the `unsafe` launch vouches for.
///
/// ```
/// use ferrocl_core::{Buffer, Program, Untyped, with_default};
///
/// with_default(|| {
///     let source = "typedef struct { uint base, step; } Ramp;
///         kernel void at(global const Ramp* ramp, uint n, global uint* out) { *out = ramp->base + n * ramp->step; }";
///     let at = Program::build(source)?.kernel("at")?;
///     let (words, mut out) = (Buffer::from_slice(&[100u32, 7])?, Buffer::<u32>::zeros(1)?);
///     let n: &[u8] = &3u32.to_ne_bytes();
///     // SAFETY: the two words are a `Ramp`, and the one work-item writes the one element.
///     unsafe { at.launch(1, (Untyped(&words), Untyped(n), &mut out))? };
///     assert_eq!(out.get(0)?, 121);
///     Ok(())
/// })?;
/// # Ok::<(), ferrocl_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Untyped<A>(pub A);

impl<A: Arg> Arg for Untyped<A> {
    fn value(&self) -> Value<'_> {
        let mut value = self.0.value();
        match &mut value.0 {
            Kind::Local { ty, len } => {
                (*len, *ty) = ((*len).max(1).saturating_mul(ty.size), &UNTYPED);
            }
            Kind::Data { ty, .. }
            | Kind::Memory {
                role: Role::Buffer(ty) | Role::FromStart(ty) | Role::Pipe(ty), ..
            } => *ty = &UNTYPED,
            _ => {}
        }
        value
    }
}

macro_rules! untyped_bytes {
    ($($Bytes:ty),+) => {$(
        impl Arg for Untyped<$Bytes> {
            fn value(&self) -> Value<'_> {
                Value(Kind::Data { ty: &UNTYPED, bytes: bytes_of(&self.0[..]) })
            }
        }
    )+};
}

untyped_bytes!(&[u8], &Vec<u8>, Vec<u8>);

/// Says of a `&mut` argument that the kernel writes all of it before it reads any.
///
/// The launch then does not depend on the old contents. So it is allowed after a command that
/// failed to write them, and makes the memory readable again.
#[derive(Clone, Copy, Debug)]
pub struct Overwrite<A>(pub A);

impl<A: Arg> Arg for Overwrite<A> {
    fn value(&self) -> Value<'_> {
        let mut value = self.0.value();
        if let Kind::Memory { mode: mode @ Mode::Modify, .. } = &mut value.0 {
            *mode = Mode::Overwrite;
        }
        value
    }
}
