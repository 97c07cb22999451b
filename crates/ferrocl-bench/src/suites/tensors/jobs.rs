//! Element-wise work and reductions on square arrays.

use ferrocl::prelude::*;
use ferrocl::tensor::step;

use super::{ask, print_mean, uniform, warmed};
use crate::Result;
use crate::bench::Bench;
use crate::measure::{on_queue, timed};
use crate::peers::Peer;
use crate::table::{Goal, Table, Times};

type Squares = [Tensor<f32>; 3];

/// The inputs on the host.
struct Host {
    side: usize,
    squares: [Vec<f32>; 3],
}

impl Host {
    fn at(&self, square: usize, row: usize, column: usize) -> f64 {
        self.squares[square][row * self.side + column].into()
    }

    fn row(&self, row: usize) -> impl Iterator<Item = f64> {
        (0..self.side).map(move |column| self.at(0, row, column))
    }

    fn column(&self, column: usize) -> impl Iterator<Item = f64> {
        (0..self.side).map(move |row| self.at(0, row, column))
    }
}

struct Job {
    name: &'static str,
    device: fn(&Squares) -> Tensor<f32>,
    /// The result at a row and a column. A vector is one row.
    host: fn(&Host, usize, usize) -> f64,
}

/// The first jobs are all that pyopencl.array can do. Those after the seven have no goal.
const IN_PYOPENCL: usize = 3;
const WITH_GOALS: usize = 7;

const JOBS: [Job; 14] = [
    Job {
        name: "polynomial",
        device: |[a, b, c]| 2.0 * a + 3.0 * b * c - 1.0,
        host: |h, i, j| 2.0 * h.at(0, i, j) + 3.0 * h.at(1, i, j) * h.at(2, i, j) - 1.0,
    },
    Job { name: "black-scholes", device: black_scholes, host: black_scholes_on_host },
    Job {
        name: "distance",
        device: |[a, b, _]| (a - b).pow2().sum(),
        host: |h, _, _| {
            h.squares[0].iter().zip(&h.squares[1]).map(|(a, b)| f64::from(a - b).powi(2)).sum()
        },
    },
    Job {
        name: "heat",
        device: |[a, ..]| {
            let middle = a.slice((1..-1, 1..-1));
            let vertical = a.slice((..-2, 1..-1)) + a.slice((2.., 1..-1));
            &middle
                + 0.1 * (vertical + a.slice((1..-1, ..-2)) + a.slice((1..-1, 2..)) - 4.0 * &middle)
        },
        host: |h, i, j| {
            let around =
                [(0, 1), (2, 1), (1, 0), (1, 2)].map(|(down, right)| h.at(0, i + down, j + right));
            0.6 * h.at(0, i + 1, j + 1) + 0.1 * around.iter().sum::<f64>()
        },
    },
    Job {
        name: "softmax",
        device: |[a, ..]| {
            let e = (a - a.max_axis(1).insert_axis(1)).exp();
            &e / e.sum_axis(1).insert_axis(1)
        },
        host: |h, i, j| h.at(0, i, j).exp() / h.row(i).map(f64::exp).sum::<f64>(),
    },
    Job {
        name: "standardise",
        device: |[a, ..]| {
            let centred = a - a.mean_axis(0);
            &centred / centred.pow2().mean_axis(0).sqrt()
        },
        host: |h, i, j| {
            let mean = h.column(j).sum::<f64>() / h.side as f64;
            let variance = h.column(j).map(|it| (it - mean).powi(2)).sum::<f64>() / h.side as f64;
            (h.at(0, i, j) - mean) / variance.sqrt()
        },
    },
    Job {
        name: "add-transposed",
        device: |[a, b, _]| a + b.t(),
        host: |h, i, j| h.at(0, i, j) + h.at(1, j, i),
    },
    Job { name: "sum-rows", device: |[a, ..]| a.sum_axis(1), host: |h, _, j| h.row(j).sum() },
    Job { name: "sum-columns", device: |[a, ..]| a.sum_axis(0), host: |h, _, j| h.column(j).sum() },
    Job {
        name: "argmax-rows",
        device: |[a, ..]| a.argmax_axis(1).cast(),
        host: |h, _, j| {
            let greatest = h.row(j).fold(0.0, f64::max);
            h.row(j).take_while(|&it| it != greatest).count() as f64
        },
    },
    Job {
        name: "every-other",
        device: |[a, b, _]| a.slice((.., step(.., 2))) * b.slice((.., step(.., -2))),
        host: |h, i, j| h.at(0, i, 2 * j) * h.at(1, i, h.side - 1 - 2 * j),
    },
    Job {
        name: "cumsum-rows",
        device: |[a, ..]| a.cumsum(1),
        host: |h, i, j| h.row(i).take(j + 1).sum(),
    },
    Job {
        name: "cumsum-columns",
        device: |[a, ..]| a.cumsum(0),
        host: |h, i, j| h.column(j).take(i + 1).sum(),
    },
    Job {
        name: "sort-rows",
        device: |[a, ..]| a.sort(1),
        host: |h, i, j| *Vec::from_iter(h.row(i)).select_nth_unstable_by(j, f64::total_cmp).1,
    },
];

/// The coefficients of Abramowitz and Stegun's formula 26.2.17 for the normal distribution, last first.
const SERIES: [f32; 5] = [1.3302744, -1.821256, 1.7814779, -0.35656378, 0.31938153];

fn black_scholes([a, b, c]: &Squares) -> Tensor<f32> {
    let normal = |d: &Tensor<f32>| {
        let k = (1.0 + 0.2316419 * d.abs()).recip();
        let series = SERIES[1..].iter().fold(&k * SERIES[0], |sum, &term| (sum + term) * &k);
        let tail = 0.3989423 * (-0.5 * d * d).exp() * series;
        d.gt(0.0).select(1.0 - &tail, tail)
    };
    let (price, strike, years) = (a + 1.0, b + 1.0, c + 1.0);
    let spread = 0.3 * years.sqrt();
    let d = ((&price / &strike).ln() + 0.065 * &years) / &spread;
    price * normal(&d) - strike * (-0.02 * years).exp() * normal(&(d - spread))
}

fn black_scholes_on_host(host: &Host, row: usize, column: usize) -> f64 {
    let normal = |d: f64| {
        let k = (1.0 + 0.2316419 * d.abs()).recip();
        let series = SERIES.iter().fold(0.0, |sum, &term| (sum + f64::from(term)) * k);
        let tail = 0.3989423 * (-0.5 * d * d).exp() * series;
        if d > 0.0 { 1.0 - tail } else { tail }
    };
    let [price, strike, years] = [0, 1, 2].map(|square| host.at(square, row, column) + 1.0);
    let spread = 0.3 * years.sqrt();
    let d = ((price / strike).ln() + 0.065 * years) / spread;
    price * normal(d) - strike * (-0.02 * years).exp() * normal(d - spread)
}

/// Checks both ends of the result, and places between them.
fn is_right(job: &Job, host: &Host, result: &Tensor<f32>) -> ferrocl::Result<bool> {
    let (elements, columns) = (result.elements()?, *result.shape()?.last().unwrap_or(&1));
    let last = elements.len() - 1;
    (0..=last.min(16)).try_fold(true, |so_far, k| {
        let at = k * last / last.clamp(1, 16);
        let expected = (job.host)(host, at / columns, at % columns);
        Ok(so_far
            && (f64::from(elements.get(at)?) - expected).abs() <= 1e-4 * expected.abs() + 2e-6)
    })
}

pub fn run(bench: &Bench) -> Result {
    let start = |library| Peer::Arrays(library).start(bench);
    let (cupy, jax, pyopencl) = (start("cupy")?, start("jax")?, start("pyopencl")?);
    let columns = [&["ferrocl"][..], &["CuPy", "JAX", "pyopencl.array"], &[]];
    let (table, mut over_cupy) =
        (Table::new(bench, "Array jobs on square f32 arrays", columns), Vec::new());
    let mut first_calls = Vec::new();

    for side in bench.sizes(&[256, 2048, 8192, 4099], &[256, 2048, 8192, 4099], 2048) {
        let squares = [uniform([side; 2], 0)?, uniform([side; 2], 1)?, uniform([side; 2], 2)?];
        let host = Host {
            side,
            squares: [squares[0].to_vec()?, squares[1].to_vec()?, squares[2].to_vec()?],
        };
        // The odd size has every job, as does the largest on a CPU.
        let is_odd = !side.is_power_of_two();
        let count = if is_odd || !bench.on_gpu && side == 2048 { JOBS.len() } else { WITH_GOALS };
        for (place, job) in JOBS[..count].iter().enumerate() {
            let has_goal = !is_odd && place < WITH_GOALS;
            // Building the graph is timed too.
            let work = || {
                let result = (job.device)(&squares);
                result.eval()
            };
            let entries = || {
                if side == 256 {
                    let (seconds, ()) = timed(|| Ok(work().and_then(|_| bench.queue.finish())?))?;
                    first_calls.push((job.name, seconds));
                }
                Ok(warmed(vec![
                    on_queue(&bench.queue, work, |result| is_right(job, &host, &result)),
                    ask(&cupy, job.name, side),
                    ask(&jax, job.name, side).filter(|_| has_goal),
                    ask(&pyopencl, job.name, side).filter(|_| place < IN_PYOPENCL),
                ]))
            };
            let goal = |times: &Times| match times.peers[..] {
                [_, jax, _] if bench.on_gpu => {
                    has_goal.then(|| Goal::within(1.1, times.ours, jax, "JAX"))
                }
                _ => (place < IN_PYOPENCL).then(|| times.at_least(2.0)),
            };
            let times = table.row(&format!("{} {side}²", job.name), entries, goal);
            over_cupy.extend(times.filter(|_| has_goal).map(|times| times.peers[0] / times.ours));
        }
    }
    print_mean("Over CuPy, where the goal is 3x", &over_cupy);

    let title = "The first call, which compiles what no cache has";
    let table = Table::new(bench, title, [&["ferrocl"], &[], &[]]);
    for (name, seconds) in first_calls {
        table.print(name, vec![Some(Ok(seconds))], |_| None);
    }
    Ok(())
}
