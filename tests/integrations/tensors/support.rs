//! What the tests share.

use ferrocl::prelude::*;
use ferrocl::tensor::{Element, Number};
use ferrocl::toolbox::{Path, Tuning};
pub use ferrocl::types::Half;
use ferrocl_tests::{Driver, Rng, is_long, scoped};
use ndarray::ArrayD;

pub type Outcome = ferrocl::Result<()>;

/// Runs `body` on the device's own path, and on the other kind of device's.
pub fn on_each_path(body: impl Fn() -> Outcome) {
    let driver = Driver::current();
    let mut tunings = vec![Tuning::default()];
    // llvmpipe's loops are too short for the path of CPUs.
    if is_long() && !matches!(driver, Driver::Rusticl | Driver::Nvidia)
        || driver == Driver::Oclgrind
    {
        // Oclgrind simulates each work-item, and a product's tile grows with its group.
        let group = if is_long() { 256 } else { 16 };
        tunings.push(Tuning::default().path(Path::Portable).max_group_size(group));
    }
    if is_long() && driver == Driver::Nvidia {
        tunings.push(Tuning::default().path(Path::Portable).max_group_size(64));
    }
    for tuning in tunings {
        scoped(|| {
            tuning.apply(&Context::current()?);
            body()
        });
    }
}

/// Small whole numbers, whose sums and products are exact in any type and in any order.
pub fn small_numbers(rng: &mut Rng, shape: &[usize]) -> ArrayD<i32> {
    ArrayD::from_shape_simple_fn(shape, || rng.range(0..7) as i32 - 3)
}

pub fn vector<T: Element>(elements: &[T]) -> Tensor<T> {
    Tensor::from_slice(elements, [elements.len()]).unwrap()
}

/// The results of several functions of the same operands, all from one kernel.
pub fn all_at_once<T: Number>(operands: [&[T]; 2], functions: &[Function<T>]) -> Vec<Vec<T>> {
    let shape = [functions.len(), operands[0].len()];
    let [a, b] = operands.map(|elements| vector(elements).broadcast(shape));
    let rows = Tensor::<i32>::arange(functions.len()).insert_axis(1).broadcast(shape);
    let choose =
        |rest, (row, function): (i32, &Function<T>)| rows.eq(row).select(function(&a, &b), rest);
    let all = (0..).zip(functions).fold(a.clone(), choose).to_vec().unwrap();
    all.chunks(shape[1]).map(<[T]>::to_vec).collect()
}

pub type Function<T> = fn(&Tensor<T>, &Tensor<T>) -> Tensor<T>;

/// Compares the texts, which tells NaN and the two zeros apart as `==` does not.
#[track_caller]
pub fn assert_same<T: std::fmt::Debug>(found: &[T], expected: &[T]) {
    assert_eq!(format!("{found:?}"), format!("{expected:?}"));
}
