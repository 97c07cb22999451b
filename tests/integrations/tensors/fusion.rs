//! Which kernels an expression runs, and what loops cost.

use std::collections::HashSet;

use ferrocl::prelude::*;
use ferrocl::tensor::KernelKind::{self, ElementWise, Product, Reduction};
use ferrocl::tensor::set_fusion;
use ferrocl_tests::{heap_bytes, in_child, is_long, scaled, scoped};

use crate::support::*;

fn kinds(tensor: &Tensor<f32>) -> Vec<KernelKind> {
    tensor.kernels().unwrap().iter().map(|kernel| kernel.kind).collect()
}

fn square(side: usize) -> Tensor<f32> {
    Tensor::from_buffer(Buffer::zeros(side * side).unwrap(), [side, side]).unwrap()
}

#[test]
fn work_joins_the_kernels_beside_it() {
    scoped(|| {
        let [a, b, c] = [16; 3].map(square);
        assert_eq!(kinds(&(2.0 * &a + 3.0 * &b * c.t() - 1.0).slice((1.., 1..))), [ElementWise]);
        assert_eq!(kinds(&(&a * &b).flatten().slice(3..)), [ElementWise]);
        let distance = (&a - &b).pow2().sum().sqrt();
        assert_eq!(kinds(&distance), [Reduction]);
        let e = (&a - a.max_axis(1).insert_axis(1)).exp();
        let softmax = &e / e.sum_axis(1).insert_axis(1);
        assert_eq!(kinds(&softmax), [Reduction]);
        assert_eq!(kinds(&(&a - a.max_axis(0))), [Reduction, ElementWise]);
        let gram = a.t().matmul(&a) * 0.5 + a.sum_axis(0);
        assert_eq!(kinds(&gram), [Reduction, Product]);
        assert_eq!(kinds(&a.reshape([4, 64])), []);

        set_fusion(&Context::current()?, false);
        assert_eq!(kinds(&distance), [ElementWise, ElementWise, Reduction, ElementWise]);
        assert_eq!(kinds(&(&a - a.max_axis(1).insert_axis(1))), [Reduction, ElementWise]);
        Ok(())
    });
}

#[test]
fn what_would_be_recomputed_at_a_loss_is_stored() {
    scoped(|| {
        let [a, b] = [16; 2].map(square);
        let held = a.matmul(&b);
        assert_eq!(kinds(&(&held + 1.0)), [Product, ElementWise]);
        assert_eq!(kinds(&(a.slice(0).exp() + &b)), [ElementWise, ElementWise]);
        // Fused, the last step would load 2^10 elements for each one.
        let smoothed = (0..10).fold(a, |u, _| u.slice(1..) + u.slice(..-1));
        assert_eq!(kinds(&smoothed), [ElementWise; 10]);
        Ok(())
    });
}

#[test]
fn new_sizes_and_constants_compile_nothing() {
    scoped(|| {
        let source = |(side, factor)| {
            let a = square(side);
            Ok((&a * factor + a.t()).kernels()?.remove(0).source)
        };
        let sources: ferrocl::Result<HashSet<_>> =
            [(40, 2.0), (333, 0.5), (512, 0.0)].into_iter().map(source).collect();
        assert_eq!(sources?.len(), 1);
        Ok(())
    });
}

#[test]
fn more_inputs_than_a_kernel_takes_are_split() {
    scoped(|| {
        let terms = (0..70).map(|k| vector(&[0, k, k]).slice(1..) * 2);
        let sum = terms.reduce(|sum, term| sum + term).unwrap();
        assert_eq!(sum.to_vec()?, [69 * 70; 2]);
        Ok(())
    });
}

#[test]
fn a_long_loop_has_flat_memory_and_stops_compiling() {
    in_child(&[], || {
        scoped(|| {
            let (mut x, steps) =
                (vector(&[0u32, 1]), if is_long() { 100_000 } else { scaled(10_000, 4_000) });
            let (mut settled, mut most) = (0, 0);
            for step in 0..steps {
                x = x * 3 + 1;
                // Each program that a context keeps is on the heap too.
                let peak = if step < steps / 4 { &mut settled } else { &mut most };
                *peak = heap_bytes().max(*peak);
            }
            assert!(most <= settled + 20_000, "the heap grew from {settled} to {most}");
            let host = |x: u32| (0..steps).fold(x, |x, _| x.wrapping_mul(3).wrapping_add(1));
            assert_eq!(x.to_vec()?, [host(0), host(1)]);
            Ok(())
        })
    });
}

#[test]
fn a_heavy_graph_is_cut_before_its_broadcasts() {
    scoped(|| {
        let long = || (0..140).fold(vector(&[0, 1]), |x, _| x + 1).reshape([2, 1]);
        // No device could store this.
        let pairs = long().insert_axis(1).broadcast([2, 1, 1 << 40]) - long();
        assert_eq!(pairs.slice((.., .., 7)).to_vec()?, [0, -1, 1, 0]);
        Ok(())
    });
}

#[test]
fn threads_share_a_lazy_tensor() {
    scoped(|| {
        let shared = vector(&[1, 2]) + 1;
        std::thread::scope(|scope| {
            for k in 0..4 {
                let shared = &shared;
                scope.spawn(move || {
                    assert_eq!((shared.eval().unwrap() + k).to_vec().unwrap(), [2 + k, 3 + k])
                });
            }
        });
        Ok(())
    });
}
