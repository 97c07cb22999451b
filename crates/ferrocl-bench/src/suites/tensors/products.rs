//! Matrix products.

use ferrocl::prelude::*;
use ferrocl::tensor::Float;
use ferrocl::types::Half;
use ndarray::{Array2, LinalgScalar};

use super::{ask, print_mean, uniform, warmed};
use crate::Result;
use crate::bench::Bench;
use crate::data::check;
use crate::measure::{Entry, entry, on_queue, timed};
use crate::peers::Peer;
use crate::process::Server;
use crate::table::{Goal, Table, Times};

struct Products<'a> {
    bench: &'a Bench,
    table: Table<'a>,
    clblast: Option<Server>,
    cublas: Option<Server>,
    over_clblast: Vec<f64>,
}

pub fn run(bench: &Bench) -> Result {
    let start = |library| Peer::Arrays(library).start(bench);
    let columns = [&["ferrocl"][..], &["CLBlast", "ndarray"], &["cuBLAS"]];
    let table = Table::new(bench, "Matrix products, m x n x k", columns);
    let (clblast, cublas) = (start("pyopencl")?, start("cupy")?);
    let mut products = Products { bench, table, clblast, cublas, over_clblast: Vec::new() };
    products.of_type::<f32>("f32", Some(on_host));
    if bench.device().has_extension("cl_khr_fp64") {
        products.of_type::<f64>("f64", Some(on_host));
    }
    if bench.on_gpu {
        products.of_type::<Half>("f16", None);
    }
    print_mean("Over CLBlast", &products.over_clblast);
    Ok(())
}

type OnHost<T> = fn(&[Tensor<T>; 2]) -> Result<Entry<'static>>;

impl Products<'_> {
    fn of_type<T: Float>(&mut self, name: &str, on_host: Option<OnHost<T>>) {
        let (bench, sides) = (self.bench, [256, 1024, 1001, 4096, 8192]);
        let cubes = bench.sizes(&sides, &sides, 1024).into_iter().map(|side| [side; 3]);
        let shapes = cubes.chain([[100_000, 64, 64], [64, 64, 100_000]]);
        // Which operand is a transposed view. These cases have no goal.
        let others = bench.sizes(&[4096], &[4096], 0).into_iter();
        let others =
            others.flat_map(|side| [([side; 3], "A"), ([side; 3], "B"), ([side + 3; 3], "")]);
        let cases =
            shapes.map(|shape| (shape, "", true)).chain(others.map(|it| (it.0, it.1, false)));
        for ([m, n, k], transposed, has_goal) in cases {
            let operation = format!("{name}:{m}:{n}:{transposed}");
            let entries = || {
                let [mut a, mut b] = [uniform::<T>([m, k], 0)?, uniform([k, n], 1)?];
                match transposed {
                    "A" => a = a.t(),
                    "B" => b = b.t(),
                    _ => {}
                }
                let operands = [a.clone(), b.clone()];
                let host = on_host.filter(|_| !bench.on_gpu).map(|it| it(&operands)).transpose()?;
                Ok(warmed(vec![
                    on_queue(
                        &bench.queue,
                        move || a.matmul(&b).eval(),
                        move |c| is_right(&operands, &c),
                    ),
                    // CLBlast's halves need an extension.
                    ask(&self.clblast, &operation, k).filter(|_| on_host.is_some() && has_goal),
                    host.flatten(),
                    ask(&self.cublas, &operation, k),
                ]))
            };
            let goal =
                |times: &Times| match name {
                    _ if !has_goal => None,
                    _ if !bench.on_gpu => Some(
                        Goal::within(0.25, times.ours, times.peers[0], "CLBlast")
                            .and(Goal::within(1.0, times.ours, times.peers[1], "ndarray")),
                    ),
                    _ if m.min(n).min(k) < 4096 => {
                        on_host.map(|_| Goal::within(1.0, times.ours, times.peers[0], "CLBlast"))
                    }
                    "f32" => Some(times.share_of_limit(0.9, "cuBLAS")),
                    "f64" => Some(times.share_of_limit(0.7, "cuBLAS")),
                    _ => Some(Goal::share(
                        1.0,
                        2.0 * (m * n * k) as f64 / times.ours / 400e12,
                        "400 TFLOP/s",
                    )),
                };
            let note = if transposed.is_empty() { "" } else { ", transposed " };
            let times =
                self.table.row(&format!("{name} {m} x {n} x {k}{note}{transposed}"), entries, goal);
            self.over_clblast.extend(times.map(|times| times.peers[0] / times.ours));
        }
    }
}

/// Checks the first, a middle and the last element.
fn is_right<T: Float>([a, b]: &[Tensor<T>; 2], c: &Tensor<T>) -> ferrocl::Result<bool> {
    let (m, n) = (a.shape()?[0], b.shape()?[1]);
    [(0, 0), (m / 2, n / 3), (m - 1, n - 1)].into_iter().try_fold(true, |so_far, (i, j)| {
        let terms = a.slice(i).to_vec()?.into_iter().zip(b.slice((.., j)).to_vec()?);
        let expected: f64 = terms.map(|(a, b)| a.to_f64() * b.to_f64()).sum();
        let tolerance = if size_of::<T>() == 2 { 1e-3 } else { 2e-5 };
        Ok(so_far && (c.elements()?.get(i * n + j)?.to_f64() / expected - 1.0).abs() < tolerance)
    })
}

fn on_host<T: Float + LinalgScalar>(operands: &[Tensor<T>; 2]) -> Result<Entry<'static>> {
    let download = |it: &Tensor<T>| -> Result<_> {
        Ok(Array2::from_shape_vec([it.shape()?[0], it.shape()?[1]], it.to_vec()?)?)
    };
    let (a, b, operands) = (download(&operands[0])?, download(&operands[1])?, operands.clone());
    Ok(entry(move |verify| {
        let (seconds, c) = timed(|| Ok(a.dot(&b)))?;
        let upload = || Tensor::from_slice(&Vec::from_iter(c.iter().copied()), c.shape());
        check(!verify || is_right(&operands, &upload()?)?).map(|()| seconds)
    }))
}
