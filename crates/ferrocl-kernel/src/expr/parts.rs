//! The lanes of symbolic vectors, and the fields of symbolic structs.

use ferrocl_core::types::{ClType, Lanes, Vector};
use ferrocl_ir::Op;

use super::Expr;
use super::tape::{self, Node, Term};
use crate::layout;
use crate::scalar::{Pair, Scalar};

impl<T: ClType> Expr<T> {
    /// The value whose bits are all 0. Like [`constant`](Self::constant), call it inside the closure.
    pub fn zeroed() -> Self {
        Self::of(tape::record([], |[]| Node::Zero(T::INFO)))
    }

    /// Any value as a constant. Its numbers travel as kernel arguments.
    pub fn constant(value: T) -> Self {
        let mut whole = Self::zeroed();
        layout::read_scalars(&value, layout::declared(T::INFO), |scalar, offset, bits| {
            whole = whole.with_part(offset, Term::Constant(scalar, bits));
        });
        whole
    }

    /// The part of a struct that `path` borrows: a field, or a field's field, element or lane.
    ///
    /// ```
    /// # use ferrocl::prelude::*;
    /// #[derive(Clone, Copy, ClType)]
    /// #[repr(C)]
    /// struct Body {
    ///     mass: f32,
    ///     velocity: Float2,
    /// }
    ///
    /// fn stopped(body: Expr<Body>) -> Expr<Body> {
    ///     Expr::<Body>::zeroed().with(|b| &b.mass, body.field(|b| &b.mass))
    /// }
    /// ```
    ///
    /// # Panics
    ///
    /// If `path` returns a reference to something else.
    #[track_caller]
    pub fn field<F: ClType>(self, path: impl FnOnce(&T) -> &F) -> Expr<F> {
        self.part(offset_of(path))
    }

    /// A copy in which the part that `path` borrows is `value`. See [`field`](Self::field).
    #[track_caller]
    pub fn with<F: ClType>(self, path: impl FnOnce(&T) -> &F, value: impl Into<Expr<F>>) -> Self {
        self.with_part(offset_of(path), value.into().term)
    }

    fn part<F: ClType>(self, offset: usize) -> Expr<F> {
        Expr::of(tape::record([self.term], |[whole]| Node::Part { whole, offset, ty: F::INFO }))
    }

    fn with_part(self, offset: usize, part: Term) -> Self {
        Self::of(tape::record([self.term, part], |[whole, part]| Node::WithPart {
            whole,
            offset,
            part,
        }))
    }
}

#[track_caller]
fn offset_of<T: ClType, F>(path: impl FnOnce(&T) -> &F) -> usize {
    let whole: T = bytemuck::Zeroable::zeroed();
    let offset = std::ptr::from_ref(path(&whole)).addr().wrapping_sub((&raw const whole).addr());
    assert!(offset < size_of::<T>(), "the closure must borrow a part of its argument");
    offset
}

impl<T: Scalar + Lanes<N>, const N: usize> Expr<Vector<T, N>> {
    /// The vector with these lanes.
    pub fn from_array(lanes: [impl Into<Expr<T>>; N]) -> Self {
        let lanes = lanes.into_iter().enumerate();
        lanes.fold(Self::zeroed(), |whole, (k, lane)| {
            whole.with_part(k * size_of::<T>(), lane.into().term)
        })
    }

    /// The vector with `value` in every lane.
    pub fn splat(value: impl Into<Expr<T>>) -> Self {
        Self::from_array([value.into(); N])
    }

    /// The lanes.
    pub fn to_array(self) -> [Expr<T>; N] {
        std::array::from_fn(|lane| self.unary(Op::Extract(lane)))
    }

    /// Each lane as another type, by the rules of [`cast`](Expr::cast).
    pub fn cast_lanes<U: Scalar + Lanes<N>>(self) -> Expr<Vector<U, N>> {
        self.unary(Op::Cast(U::TYPE.lane))
    }

    /// The first lane.
    pub fn x(self) -> Expr<T> {
        self.unary(Op::Extract(0))
    }

    /// The second lane.
    pub fn y(self) -> Expr<T> {
        self.unary(Op::Extract(1))
    }
}

macro_rules! named_lanes {
    ($count:literal: $($lane:ident)*; $($getter:ident $index:literal $doc:literal)*) => {
        impl<T: Scalar + Lanes<$count>> Expr<Vector<T, $count>> {
            /// The vector with these lanes.
            pub fn new($($lane: impl Into<Expr<T>>),*) -> Self {
                Self::from_array([$($lane.into()),*])
            }
            $(
                #[doc = $doc]
                pub fn $getter(self) -> Expr<T> {
                    self.unary(Op::Extract($index))
                }
            )*
        }
    };
}
named_lanes!(2: x y;);
named_lanes!(3: x y z; z 2 "The third lane.");
named_lanes!(4: x y z w; z 2 "The third lane." w 3 "The fourth lane.");

#[doc(hidden)]
impl<W: Scalar + Lanes<2>> Expr<Pair<W>> {
    pub fn pair(first: Expr<W>, second: Expr<W>) -> Self {
        Self::new(first, second)
    }

    pub fn split(self) -> (Expr<W>, Expr<W>) {
        (self.x(), self.y())
    }
}
