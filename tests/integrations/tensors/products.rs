//! Matrix products, on whole numbers whose sums are exact.

use ferrocl::prelude::*;
use ferrocl::tensor::{Float, KernelKind, step};
use ferrocl::toolbox::{Path, Tuning};
use ferrocl_tests::{Capability, Driver, Rng, is_long, require, scaled, scoped};
use ndarray::{Array1, Array2, Ix2};

use crate::support::*;

/// How an operand lies in memory.
#[derive(Clone, Copy, Debug)]
enum Order {
    Rows,
    Columns,
    /// Every other element, backwards along both axes.
    Strided,
}

fn operand<T: Float>(host: &Array2<f64>, order: Order) -> Tensor<T> {
    let upload = |array: Array2<f64>| Tensor::from_array(&array.mapv(T::from_f64)).unwrap();
    let (rows, columns) = host.dim();
    match order {
        Order::Rows => upload(host.clone()),
        Order::Columns => upload(host.t().to_owned()).t(),
        Order::Strided => {
            let spread =
                |(row, column): (usize, usize)| host[(rows - 1 - row, columns - 1 - column / 2)];
            upload(Array2::from_shape_fn((rows, 2 * columns), spread))
                .slice((step(.., -1), step(.., -2)))
        }
    }
}

/// Freivalds's check: `C x` is `A (B x)` for a random `x`, which takes the host no product.
fn check<T: Float>([m, n, k]: [usize; 3], orders: [Order; 2]) -> Outcome {
    let mut rng = Rng::new(k as u64);
    let [a, b] = [[m, k], [k, n]].map(|shape| {
        small_numbers(&mut rng, &shape).mapv(f64::from).into_dimensionality::<Ix2>().unwrap()
    });
    let c = operand::<T>(&a, orders[0]).matmul(operand(&b, orders[1])).to_vec()?;
    let x = Array1::from(rng.vec(n, |rng| rng.range(1..1 << 20) as f64));
    let found = c.chunks(n).map(|row| row.iter().zip(&x).map(|(c, x)| c.to_f64() * x).sum::<f64>());
    let wrong = found.zip(a.dot(&b.dot(&x))).position(|(found, expected)| found != expected);
    assert_eq!(wrong, None, "{m} x {n} x {k} of {orders:?} in {}", std::any::type_name::<T>());
    Ok(())
}

fn check_shapes<T: Float>(usual: &[[Order; 2]]) {
    use Order::*;
    // Ragged tiles, and aligned vectors with a sum that is split.
    let mut shapes = scaled(vec![[197, 131, 259], [8, 16, 4000]], vec![[67, 9, 19], [4, 8, 520]]);
    let mut orders = usual.to_vec();
    if is_long() || Driver::current() == Driver::Nvidia {
        // Enough for a GPU's large tiles, and for unaligned operands to be copied.
        let large = [[1416, 1544, 216], [1413, 1541, 11], [1413, 1541, 1003]];
        shapes.extend(scaled(large, [[2, 2, 2], [8, 72, 24], [72, 8, 4]]));
        orders = vec![[Rows, Rows], [Rows, Columns], [Columns, Rows], [Columns, Strided]];
    }
    on_each_path(|| {
        let check_all = |orders| shapes.iter().try_for_each(|&shape| check::<T>(shape, orders));
        // Threads compile at the same time, but they crash Oclgrind's check of uninitialised values.
        if Driver::current() == Driver::Oclgrind {
            return orders.iter().copied().try_for_each(check_all);
        }
        let scope = &Scope::current()?;
        std::thread::scope(|threads| {
            for &orders in &orders {
                threads.spawn(move || scope.run(|| check_all(orders)).unwrap());
            }
        });
        Ok(())
    });
}

#[test]
fn products_of_floats_are_exact_in_any_order() {
    check_shapes::<f32>(&[[Order::Rows, Order::Rows], [Order::Columns, Order::Strided]]);
}

#[test]
fn products_of_doubles_are_exact() {
    require!(Capability::Fp64);
    check_shapes::<f64>(&[[Order::Rows, Order::Columns]]);
}

#[test]
fn products_of_halves_are_exact() {
    check_shapes::<Half>(&[[Order::Columns, Order::Rows]]);
}

#[test]
fn floats_keep_all_their_bits() {
    scoped(|| {
        let a = Tensor::from_slice(&[1.0 + f32::EPSILON; 64], [8, 8])?;
        let identity = Tensor::from_array(&Array2::<f32>::eye(8))?;
        assert_eq!(a.matmul(&identity).to_vec()?, a.to_vec()?);
        Ok(())
    });
}

#[test]
fn a_reshape_that_is_yet_to_share_memory_has_its_alignment() {
    require!(Capability::Fp64);
    scoped(|| {
        Tuning::default().path(Path::Portable).apply(&Context::current()?);
        // A vector's memory need not suit loads of four doubles.
        let buffers = (0..16).map(|k| Buffer::from_vec(vec![1.0; 64 + k]).unwrap());
        let Some(buffer) = Vec::from_iter(buffers).into_iter().find(|it| it.alignment() < 32)
        else {
            ferrocl_tests::skip("a device that uses a vector's own memory");
            return Ok(());
        };
        let len = buffer.len();
        let flat = Tensor::<f64>::from_buffer(buffer, [len])?.reshape([1, len]);
        let a = flat.slice((.., ..64)).reshape([8, 8]);
        // `take` has the reshape stored, which shares the buffer.
        let sum = flat.take(1, &vector(&[0])) + a.matmul(&a);
        assert!(!sum.kernels()?.iter().any(|it| it.source.contains("#define A_VECTORS 1")));
        Ok(())
    });
}

#[test]
fn stacks_broadcast_and_the_work_after_a_product_joins_it() {
    scoped(|| {
        let mut rng = Rng::new(2);
        let [a, b, bias] = [&[2, 1, 5, 3][..], &[3, 3, 7], &[3, 1, 7]]
            .map(|shape| small_numbers(&mut rng, shape).mapv(|it| it as f32));
        let sum = |at: ndarray::IxDyn| {
            (0..3).map(|k| a[[at[0], 0, at[2], k]] * b[[at[1], k, at[3]]]).sum::<f32>()
        };
        let expected =
            (ndarray::ArrayD::from_shape_fn(&[2, 3, 5, 7][..], sum) + &bias).mapv(|it| it.max(0.0));

        let [a, b, bias] = [&a, &b, &bias].map(|host| Tensor::from_array(host).unwrap());
        let layer = (a.slice(0).matmul(&b) + &bias).maximum(0.0);
        assert_eq!(
            Vec::from_iter(layer.kernels()?.iter().map(|it| it.kind)),
            [KernelKind::Product]
        );
        let layers = (a.matmul(&b) + &bias).maximum(0.0);
        assert_eq!(layers.to_array()?, expected);
        Ok(())
    });
}

#[test]
fn vectors_integers_and_other_axes_multiply() {
    scoped(|| {
        let (a, x) = (Tensor::from_slice(&[1, 2, 3, 4, 5, 6], [2, 3])?, vector(&[1, 0, -1]));
        assert_eq!(a.matmul(&x).to_array()?, ndarray::array![-2, -2].into_dyn());
        assert_eq!(x.matmul(a.t()).to_array()?, a.vecdot(&x).to_array()?);
        assert_eq!(x.matmul(&x).shape()?, [0usize; 0]);
        assert_eq!(a.tensordot(&a, 1, -1).to_vec()?, [14, 32, 32, 77]);
        Ok(())
    });
}
