//! Reductions. Each has a form for all the elements, and an `_axis` form that removes some axes.

use ferrocl_core::Result;
use ferrocl_ir::Scalar;

use crate::array::Array;
use crate::graph::Reducer::{Max, Min, Product, Sum};
use crate::shape::axes_of;
use crate::{Axes, Element, Float, Position, Tensor};

macro_rules! reductions {
    ($($(#[$doc:meta])* $all:ident $along:ident($axes:ident $(, $arg:ident)?) -> $result:ty = $make:expr;)*) => {$(
        $(#[$doc])*
        #[track_caller]
        pub fn $all(&self $(, $arg: f64)?) -> Tensor<$result> {
            self.reduced(stringify!($all), None, $make)
        }

        #[doc = concat!("[`", stringify!($all), "`](Self::", stringify!($all), ") along `axis`, which the result lacks.")]
        #[track_caller]
        pub fn $along(&self, axis: impl $axes $(, $arg: f64)?) -> Tensor<$result> {
            self.reduced(stringify!($along), Some(axis.positions()), $make)
        }
    )*};
}

impl<T: Element> Tensor<T> {
    reductions! {
        /// The sum. Floats are added in a tree, and halves as `f32`.
        sum sum_axis(Axes) -> T::Summed = |a, axes| a.cast(T::Summed::ELEMENT)?.reduce(Sum, axes);
        /// The product.
        #[doc(alias = "prod")]
        product product_axis(Axes) -> T::Summed = |a, axes| a.cast(T::Summed::ELEMENT)?.reduce(Product, axes);
        /// The least element, or NaN if any is. No elements are a mistake.
        min min_axis(Axes) -> T = |a, axes| a.reduce_some(Min, axes);
        /// The greatest element, or NaN if any is. No elements are a mistake.
        max max_axis(Axes) -> T = |a, axes| a.reduce_some(Max, axes);
        /// The row-major position of the first NaN, or else of the first least element.
        argmin argmin_axis(Position) -> i64 = |a, axes| a.position_of(Min, axes);
        /// The row-major position of the first NaN, or else of the first greatest element.
        argmax argmax_axis(Position) -> i64 = |a, axes| a.position_of(Max, axes);
        /// Whether no element is false or 0.
        all all_axis(Axes) -> bool = |a, axes| a.cast(Scalar::Bool)?.reduce(Min, axes);
        /// Whether some element is neither false nor 0.
        any any_axis(Axes) -> bool = |a, axes| a.cast(Scalar::Bool)?.reduce(Max, axes);
        /// How many elements are neither false nor 0.
        count_nonzero count_nonzero_axis(Axes) -> i64 = |a, axes| a.cast(Scalar::Bool)?.cast(Scalar::I64)?.reduce(Sum, axes);
    }

    #[track_caller]
    fn reduced<U: Element>(
        &self,
        name: &str,
        axes: Option<Vec<i128>>,
        make: impl FnOnce(&Array, &[usize]) -> Result<Array>,
    ) -> Tensor<U> {
        self.derive(name, |a| {
            make(a, &axes.map_or_else(|| Ok(a.all_axes()), |it| axes_of(&a.shape, &it))?)
        })
    }
}

impl<T: Float> Tensor<T> {
    reductions! {
        /// The mean, or NaN for no elements.
        mean mean_axis(Axes) -> T = Array::mean;
        /// The variance: the squared deviations' sum, over their number less `ddof`. It is NaN
        /// unless that is above 0. `ddof` is 0 for a population, and 1 for a sample.
        var var_axis(Axes, ddof) -> T = |a, axes| a.spread(axes, ddof, false);
        /// The standard deviation, which is the root of [`var`](Self::var).
        std std_axis(Axes, ddof) -> T = |a, axes| a.spread(axes, ddof, true);
    }
}
