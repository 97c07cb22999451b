//! Wrong shapes, axes, indices and sizes.

use ferrocl::prelude::*;
use ferrocl::tensor::{Element, step};
use ferrocl::toolbox::{Path, Tuning};
use ferrocl_tests::{device, queue, scoped};

use crate::support::vector;

/// The mistake names the line of this call, after more operations too.
#[track_caller]
fn refused<T: Element>(tensor: Tensor<T>, words: &str) {
    let line = format!("mistakes.rs:{}: ", std::panic::Location::caller().line());
    let error = (Tensor::<f32>::ones([]) + tensor.cast::<f32>().t()).sum().item().unwrap_err();
    assert!(matches!(error, ferrocl::Error::Misuse { .. }), "{error}");
    assert!(error.to_string().contains(&line) && error.to_string().contains(words), "{error}");
}

#[test]
fn a_mistake_gives_the_shapes_and_the_line() {
    scoped(|| {
        let a = Tensor::from_slice(&[0.0f32; 6], [2, 3])?;
        let none = a.slice(0..0);
        refused(&a + a.t(), "shapes [2, 3] and [3, 2] do not broadcast");
        refused(a.matmul(&a), "shapes [2, 3] and [2, 3] have no product");
        refused(a.reshape([4]), "shape [2, 3] has 6 elements");
        refused(a.sum_axis(2), "shape [2, 3] has no axis 2");
        refused(a.mean_axis([1, -1]), "names axis 1 of shape [2, 3] twice");
        refused(a.insert_axis(-4), "no place for a new axis -4");
        refused(a.remove_axis(0), "is not of one element");
        refused(a.permuted_axes([1]), "does not name each axis");
        refused(a.broadcast([3, 3]), "does not broadcast to [3, 3]");
        refused(a.slice((.., 1..4)), "the bound 4 is outside axis 1 of shape [2, 3]");
        refused(a.slice(-3), "index -3 is outside axis 0");
        refused(a.slice((0, 0, 0)), "along 3 axes");
        refused(a.slice(step(.., 0)), "is 0");
        refused(none.max_axis(0), "has no elements");
        refused(none.argmin(), "has no elements");
        refused(a.clone().assign(0, &a), "does not broadcast to [3]");
        refused(Tensor::concatenate(0, &[&a, &a.t()]), "differ beside axis 0");
        refused(Tensor::stack(0, &[&a, &none]), "differ");
        refused(a.filter(&Tensor::ones([3])), "does not start with");
        refused(a.lower_bound(&a), "only a vector");
        refused(a.vecdot(a.t()), "do not end in one length");
        refused(a.take(0, &vector(&[1i64, -3])), "index -3 is outside axis 0 of shape [2, 3]");
        refused(a.take(1, &vector(&[u64::MAX])), "index 18446744073709551615 is outside");
        refused(Tensor::<u8>::arange(257), "`u8` cannot count 257");
        refused(Tensor::range(0.0f32, 1.0, 0.0), "steps of 0");
        Ok(())
    });
}

#[test]
fn sizes_that_overflow_are_refused() {
    scoped(|| {
        let (a, huge) = (vector(&[1.0f32, 2.0]), Tensor::<f32>::ones([1 << 40]));
        refused(Tensor::<u8>::zeros([usize::MAX, 2]), "too many elements");
        refused(Tensor::<u8>::zeros([0, usize::MAX, 2]), "too many elements");
        refused(Tensor::<u8>::ones([usize::MAX, 2]), "`ones` at");
        refused(Tensor::<u8>::eye(1 << 40), "`eye` at");
        refused(huge.insert_axis(1) * &huge, "too many elements");
        refused(a.repeat(0, usize::MAX), "too many elements");
        refused(a.broadcast([usize::MAX, 2]), "too many elements");
        let (error, line) = (huge.to_vec().unwrap_err().to_string(), line!());
        let words = format!("mistakes.rs:{line}: a tensor of shape [1099511627776] must be stored");
        assert!(error.starts_with("`to_vec` at") && error.contains(&words), "{error}");
        refused(huge.roll(0, 1), "shape [1099511627776] must be stored");
        assert_eq!(a.slice(step(.., isize::MIN)).shape()?, [1]);
        let error = Tensor::from_slice(&[1, 2, 3], [2, 2]).unwrap_err().to_string();
        assert!(error.contains("shape [2, 2] has 4 elements, but there are 3"), "{error}");
        assert!(a.item().unwrap_err().to_string().contains("has 2 elements, not one"));
        Ok(())
    });
}

#[test]
fn loops_that_the_driver_would_cut_short_are_refused() {
    scoped(|| {
        Tuning::default().path(Path::Cpu).apply(&Context::current()?);
        let kernels = Tensor::<f32>::ones([300, 300]).sum_axis(0).kernels();
        assert_eq!(
            matches!(kernels, Err(ferrocl::Error::Unsupported { .. })),
            device().is_llvmpipe()
        );
        Ok(())
    });
}

#[test]
fn contexts_stay_apart_and_a_missing_scope_is_carried() {
    let upload = || Tensor::<i32>::from_buffer(queue().upload(&[1, 2]).unwrap(), [2]).unwrap();
    let error = (upload() + upload()).to_vec().unwrap_err();
    assert!(error.to_string().contains("different contexts"), "{error}");
    assert!(matches!((Tensor::<i32>::zeros([2]) + 1).to_vec(), Err(ferrocl::Error::NoScope)));
    // A tensor that has a buffer needs no scope.
    assert_eq!((upload() + 1).to_vec().unwrap(), [2, 3]);
}
