//! Seeded random programs against `ndarray`, with fusion on and off.

use ferrocl::prelude::*;
use ferrocl::tensor::{Number, set_fusion, step};
use ferrocl_tests::{Rng, is_long, scaled};
use ndarray::{ArrayD, Axis, Ix2, Slice, Zip};

use crate::support::*;

/// Every value stays a whole number below this, so floats are exact and any order of sums agrees.
const LIMIT: i32 = 100;

/// The same array on both sides.
#[derive(Clone)]
struct Pair<T> {
    host: ArrayD<i32>,
    device: Tensor<T>,
}

struct Program<T> {
    rng: Rng,
    values: Vec<Pair<T>>,
    convert: fn(i32) -> T,
    log: Vec<String>,
}

impl<T: Number> Program<T> {
    fn input(&mut self, shape: &[usize]) -> Pair<T> {
        let host = small_numbers(&mut self.rng, shape);
        Pair { device: Tensor::from_array(&host.mapv(self.convert)).unwrap(), host }
    }

    fn any_shape(&mut self) -> Vec<usize> {
        let rank = self.rng.range(0..4);
        let sides = if rank < 3 { &[1, 2, 3, 6, 33, 40][..] } else { &[1, 2, 4, 6] };
        self.rng.vec(rank, |rng| *rng.pick(sides))
    }

    /// An earlier value that broadcasts to `shape`, or a new one.
    fn partner(&mut self, shape: &[usize]) -> Pair<T> {
        let fitting =
            Vec::from_iter(self.values.iter().filter(|it| it.host.broadcast(shape).is_some()));
        if !fitting.is_empty() && !self.rng.one_in(4) {
            return (*self.rng.pick(&fitting)).clone();
        }
        let shape =
            Vec::from_iter(shape.iter().map(|&side| if self.rng.one_in(3) { 1 } else { side }));
        self.input(&shape)
    }

    fn step(&mut self) -> Pair<T> {
        // Mostly the latest value, which makes long chains.
        let latest = self.values.len() - 1;
        let from = if self.rng.one_in(4) { self.rng.range(0..latest + 1) } else { latest };
        let Pair { host: h, device: d } = self.values[from].clone();
        let shape = h.shape().to_vec();
        let choice = self.rng.range(0..if shape.is_empty() { 5 } else { 16 });
        let axis = self.rng.range(0..shape.len().max(1));
        self.log.push(format!("operation {choice} of value {from}, {shape:?}, axis {axis}"));
        let (host, device) = match choice {
            0..=3 => {
                let other = self.partner(&shape);
                let zip = |f: fn(i32, i32) -> i32| {
                    Zip::from(&h).and_broadcast(&other.host).map_collect(|&a, &b| f(a, b))
                };
                match choice {
                    0 => (zip(|a, b| b - a), other.device - d),
                    1 => (zip(|a, b| a * b + 1), d * other.device + (self.convert)(1)),
                    2 => (zip(i32::max), d.maximum(other.device)),
                    _ => (
                        zip(|a, b| if a < b { -a } else { b }),
                        d.lt(&other.device).select(-&d, other.device),
                    ),
                }
            }
            4 => {
                let shape = [&[2][..], &shape].concat();
                (h.broadcast(&shape[..]).unwrap().to_owned(), d.broadcast(&shape))
            }
            5 => {
                let mut order = Vec::from_iter(0..shape.len());
                order.swap(axis, shape.len() - 1);
                order.rotate_left(self.rng.range(0..shape.len()));
                (h.permuted_axes(&order[..]), d.permuted_axes(&order[..]))
            }
            6 => {
                let (start, by) =
                    (self.rng.range(0..shape[axis].div_ceil(2)), *self.rng.pick(&[1, 2, -1, -3]));
                let host = h.slice_axis(Axis(axis), Slice::from(start..).step_by(by)).to_owned();
                (host, d.slice_axis(axis, step(start.., by)))
            }
            7 => {
                let divisors = Vec::from_iter((1..=h.len()).filter(|side| h.len() % side == 0));
                let side = *self.rng.pick(&divisors);
                let shape = [side, h.len() / side];
                (h.to_shape(&shape[..]).unwrap().to_owned(), d.reshape(shape))
            }
            8 => (h.sum_axis(Axis(axis)), d.sum_axis(axis).cast()),
            9 => {
                let host =
                    h.fold_axis(Axis(axis), i32::MIN, |&a, &b| a.max(b)).insert_axis(Axis(axis));
                (host, d.max_axis(axis).insert_axis(axis))
            }
            10 => {
                let (k, n) = (shape[shape.len() - 1], *self.rng.pick(&[1, 4, 9]));
                let other = self.input(&[n, k]);
                let left = h.to_shape((h.len() / k, k)).unwrap();
                let host = left.dot(&other.host.into_dimensionality::<Ix2>().unwrap().t());
                let shape = [&shape[..shape.len() - 1], &[n]].concat();
                (host.to_shape(shape).unwrap().to_owned(), d.matmul(other.device.t()))
            }
            11 => {
                let other = self.partner(&shape);
                let parts = [h.view(), other.host.broadcast(&shape[..]).unwrap()];
                let device = Tensor::concatenate(axis, &[d, other.device.broadcast(&shape)]);
                (ndarray::concatenate(Axis(axis), &parts).unwrap(), device)
            }
            12 => {
                let (mut host, at, value) =
                    (h, self.rng.range(0..shape[0]), self.partner(&shape[1..]));
                host.index_axis_mut(Axis(0), at).assign(&value.host);
                (host, d.assign(at, value.device))
            }
            13 => {
                let indices = self.rng.vec(3, |rng| rng.range(0..shape[axis]));
                let wide = Vec::from_iter(indices.iter().map(|&it| it as i64));
                (h.select(Axis(axis), &indices), d.take(axis, &vector(&wide)))
            }
            14 => {
                let least = h.fold_axis(Axis(axis), i32::MAX, |&a, &b| a.min(b));
                (&h - &least.insert_axis(Axis(axis)), &d - d.min_axis(axis).insert_axis(axis))
            }
            _ => (h, d.eval().unwrap()),
        };
        if host.iter().all(|it| it.abs() <= LIMIT) {
            return Pair { host, device };
        }
        let device = device.clamp((self.convert)(-LIMIT), (self.convert)(LIMIT));
        Pair { host: host.mapv(|it| it.clamp(-LIMIT, LIMIT)), device }
    }
}

fn run<T: Number>(seed: u64, convert: fn(i32) -> T) -> Outcome {
    let mut program = Program { rng: Rng::new(seed), values: Vec::new(), convert, log: Vec::new() };
    let shape = program.any_shape();
    let first = program.input(&shape);
    program.values.push(first);
    while program.values.len() < 12 {
        let value = program.step();
        if value.host.len() <= scaled(20_000, 500) {
            program.values.push(value);
        }
    }
    // What is dropped can fuse, and what is kept must not change.
    let Program { mut rng, mut values, log, .. } = program;
    let last = values.pop();
    values.retain(|_| rng.one_in(5));
    for Pair { host, device } in last.into_iter().chain(values) {
        assert!(device.to_array()? == host.mapv(convert), "seed {seed}: {log:#?}");
    }
    Ok(())
}

#[test]
fn random_programs_agree_with_ndarray() {
    on_each_path(|| {
        for seed in 0..if is_long() { 40 } else { 2 } {
            for is_fused in [true, false] {
                set_fusion(&Context::current()?, is_fused);
                if seed % 2 == 0 { run(seed, |it| it as f32)? } else { run(seed, |it| it)? }
            }
        }
        Ok(())
    });
}
