//! Closures as element-wise steps.

use std::sync::Arc;

use ferrocl_core::Result;
use ferrocl_kernel::Expr;
use ferrocl_kernel::expr::{Function, param, trace};

use crate::array::Array;
use crate::graph::Kind;
use crate::{Element, Number, Operand, Tensor};

impl<T: Number> Tensor<T> {
    /// A function of each element, which is fused like any other.
    ///
    /// The closure runs once, on an [`Expr`], whose operations mean what they do in the toolbox. So
    /// it takes halves only on a device that computes with them.
    ///
    /// ```
    /// # use ferrocl::prelude::*;
    /// # with_default(|| {
    /// let n = Tensor::<u32>::arange(4);
    /// assert_eq!(n.map(|n| n.count_ones() + 1).to_vec()?, [1, 2, 2, 3]);
    /// # Ok(()) }).unwrap();
    /// ```
    #[doc(alias = "mapv")]
    #[track_caller]
    pub fn map<U: Element>(&self, function: impl FnOnce(Expr<T>) -> Expr<U>) -> Tensor<U> {
        self.derive("map", |a| call::<U>(trace(|| function(param()))?, &[a]))
    }

    /// As [`map`](Self::map), with two tensors that are broadcast together.
    #[track_caller]
    pub fn zip<U: Number, V: Element>(
        &self,
        other: impl Operand<U>,
        function: impl FnOnce(Expr<T>, Expr<U>) -> Expr<V>,
    ) -> Tensor<V> {
        self.combine("zip", other, |a, b| call::<V>(trace(|| function(param(), param()))?, &[a, b]))
    }

    /// As [`map`](Self::map), with three tensors that are broadcast together.
    #[track_caller]
    pub fn zip3<U: Number, V: Number, W: Element>(
        &self,
        second: impl Operand<U>,
        third: impl Operand<V>,
        function: impl FnOnce(Expr<T>, Expr<U>, Expr<V>) -> Expr<W>,
    ) -> Tensor<W> {
        self.combine3("zip3", (second, third), |a, b, c| {
            call::<W>(trace(|| function(param(), param(), param()))?, &[a, b, c])
        })
    }
}

fn call<R: Element>(Function { code, constants }: Function, operands: &[&Array]) -> Result<Array> {
    Array::zip(R::ELEMENT, Kind::Closure(Arc::new(code), constants), operands)
}
