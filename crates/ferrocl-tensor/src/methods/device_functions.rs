//! `#[device]` functions as element-wise steps.

use std::sync::Arc;

use ferrocl_core::Error;
use ferrocl_ir::Scalar;
use ferrocl_kernel::__macros::Callee;
use ferrocl_kernel::expr::DeviceFunction;

use crate::array::Array;
use crate::graph::Kind;
use crate::tensor::Carried;
use crate::{Element, Operand, Tensor};

/// Calls a `#[device]` function on each element of some tensors. It is fused like any other operation.
///
/// The function takes 1 to 8 [`Element`]s, and gives one. The first argument is a tensor, and the others
/// are tensors or plain numbers, which are all broadcast together.
///
/// ```
/// use ferrocl::prelude::*;
/// use ferrocl::tensor::apply;
///
/// #[device]
/// fn gcd(mut a: u32, mut b: u32) -> u32 {
///     while b != 0 {
///         (a, b) = (b, a % b);
///     }
///     a
/// }
///
/// # with_default(|| {
/// let n = Tensor::<u32>::arange(5) + 8;
/// assert_eq!(apply!(gcd(&n, 12)).to_vec()?, [4, 3, 2, 1, 12]);
/// assert_eq!(apply!(gcd(&n, n.insert_axis(1))).eq(1).sum().item()?, 12);
/// # Ok(()) }).unwrap();
/// ```
///
/// It means what it does in a kernel. A panic is an error that names its line, and shows when the result,
/// or anything computed from it, is read. The function may run more than once for an element, and not at
/// all for one that no result needs. It has no `index()` and no `group`.
#[macro_export]
macro_rules! apply {
    ($($path:ident)::+ $(::<$($generic:tt),+>)? ($first:expr $(, $other:expr)* $(,)?)) => {
        $first.apply_device_function(
            {
                // A function with no `#[device]` leaves this name to a type that says so.
                #[allow(unused_imports)]
                use $crate::__Missing as __callee;
                {
                    use $($path)::+ as __callee;
                    let callee = __callee::__device $(::<$($generic),+>)? ();
                    // Without this the function would count as unused.
                    callee.same($($path)::+ $(::<$($generic),+>)?);
                    callee
                }
            },
            ($($other,)*),
        )
    };
}

/// The arguments after the first, for a function of the signature `S`.
#[diagnostic::on_unimplemented(
    message = "these arguments do not suit the function `{S}`",
    note = "it takes 1 to 8 elements and gives one; each argument is a tensor or a number of its parameter's type"
)]
pub trait Arguments<First, S> {
    type Output: Element;

    fn carried(self, first: &Carried) -> Vec<Carried>;
}

macro_rules! arguments {
    ($($T:ident $O:ident $operand:ident)*) => {
        impl<First, R: Element, $($T, $O: Operand<$T>),*> Arguments<First, fn(First, $($T),*) -> R> for ($($O,)*) {
            type Output = R;

            fn carried(self, first: &Carried) -> Vec<Carried> {
                let ($($operand,)*) = self;
                vec![first.clone(), $($operand.carried(first)),*]
            }
        }
    };
}

macro_rules! each_length {
    () => { arguments!(); };
    ($T:ident $O:ident $operand:ident $($rest:ident)*) => {
        arguments!($T $O $operand $($rest)*);
        each_length!($($rest)*);
    };
}

each_length!(A OA a B OB b C OC c D OD d E OE e F OF f G OG g);

impl<T: Element> Tensor<T> {
    /// What [`apply!`] calls.
    #[doc(hidden)]
    #[track_caller]
    pub fn apply_device_function<S, A: Arguments<T, S>>(
        &self,
        callee: Callee<S>,
        others: A,
    ) -> Tensor<A::Output> {
        let operands: Result<Vec<Array>, Arc<Error>> =
            others.carried(&self.array).into_iter().collect();
        let operands = match operands {
            Ok(operands) => operands,
            Err(mistake) => return Tensor::carrying(Err(mistake)),
        };
        let (params, ty): (Vec<Scalar>, _) =
            (operands.iter().map(|it| it.ty).collect(), A::Output::ELEMENT);
        let function = DeviceFunction::new(&callee, &params, ty);
        let result =
            function.and_then(|it| Array::zip(ty, Kind::Call(it), &Vec::from_iter(&operands)));
        Tensor::made("apply!", result)
    }
}
