//! Kernels in Rust, beside the same in unchecked OpenCL C at its best group size.
#![allow(unsafe_code)]

mod overheads;
mod rust;

use ferrocl::constants::FpConfig;
use ferrocl::prelude::*;
use ferrocl::{Arg, Extent};

use self::rust::*;
use crate::Result;
use crate::bench::Bench;
use crate::data::{check, random_words};
use crate::measure::{entry, timed};
use crate::table::{Goal, Table};

const LINES: [usize; 5] = [64, 128, 256, 512, 1024];
/// Columns and rows.
const RECTANGLES: [[usize; 2]; 9] =
    [[4, 32], [8, 8], [8, 32], [16, 16], [32, 4], [32, 8], [64, 4], [128, 2], [256, 1]];

struct Race<'a> {
    bench: &'a Bench,
    table: Table<'a>,
    program: Program,
    ratios: Vec<f64>,
}

/// The C kernel `name` over `n` items, or `n` by `n`. It takes `n`, then `inputs`, then the output.
struct Unchecked<'a> {
    name: &'a str,
    n: usize,
    is_square: bool,
    inputs: &'a [&'a dyn Arg],
}

fn line<'a>(name: &'a str, n: usize, inputs: &'a [&'a dyn Arg]) -> Unchecked<'a> {
    Unchecked { name, n, is_square: false, inputs }
}

fn square<'a>(name: &'a str, n: usize, inputs: &'a [&'a dyn Arg]) -> Unchecked<'a> {
    Unchecked { name, n, is_square: true, inputs }
}

fn random<T: ClType>(len: usize, of_word: impl FnMut(u32) -> T) -> Result<Buffer<T>> {
    Ok(Buffer::from_slice(&Vec::from_iter(random_words(len).into_iter().map(of_word)))?)
}

fn fraction(word: u32) -> f32 {
    (word >> 8) as f32 / (1 << 24) as f32
}

/// With the options that Rust kernels get, so that both give the same bits.
fn build(source: String, context: &Context) -> Result<Program> {
    let list =
        |words: &[u32]| words.iter().map(|word| format!("{word}u")).collect::<Vec<_>>().join(", ");
    let tables = format!(
        "#define FIRST_STATE {}\n#define ROUND_WORDS {}\n",
        list(&FIRST_STATE),
        list(&ROUND_WORDS)
    );
    let rounds =
        context.devices()[0].single_fp_config()?.contains(FpConfig::CORRECTLY_ROUNDED_DIVIDE_SQRT);
    let options = if rounds { "-w -cl-fp32-correctly-rounded-divide-sqrt" } else { "-w" };
    Ok(Program::source(format!("#define TILE {TILE}\n{tables}{source}"))
        .option(options)
        .build_in(context)?)
}

pub fn run(bench: &Bench) -> Result {
    let table = Table::new(bench, "Kernels in Rust", [&["Rust"], &[], &["unchecked C"]]);
    let program = build(include_str!("unchecked.cl").into(), bench.queue.context())?;
    let mut race = Race { bench, table, program, ratios: Vec::new() };
    let size = |gpu: usize, cpu: usize| if bench.on_gpu { gpu } else { cpu };

    let n = size(50_000_000, 2_000_000);
    let (x, keys) = (random(n, fraction)?, random(n, |word| word % 50_000)?);
    race.row(line("saxpy", n, &[&2.0f32, &&x]), n, |y| saxpy(2.0, &x, y))?;
    race.row(line("histogram", n, &[&&keys]), 50_000, |counts| histogram(&keys, counts))?;
    let (text, pattern) =
        (random(n, |word| b"acgt"[word as usize % 4])?, Buffer::from_slice(b"gattaca")?);
    race.row(line("search", n, &[&&text, &&pattern, &7]), n, |found| {
        search(&text, &pattern, found)
    })?;

    let n = size(7000, 1400);
    let (plate, cells) = (random(n * n, fraction)?, random(n * n, |word| word as u8 % 2)?);
    race.row(square("stencil", n, &[&&plate]), n * n, |next| stencil((&plate, [n, n]), next))?;
    race.row(square("transpose", n, &[&&plate]), n * n, |out| transpose((&plate, [n, n]), out))?;
    race.row(square("life", n, &[&&cells]), n * n, |next| life((&cells, [n, n]), next))?;

    let n = size(2000, 250);
    let (a, b) = (plate.slice(..n * n)?, x.slice(..n * n)?);
    race.row(square("naive_product", n, &[&&plate, &&x]), n * n, |c| {
        naive_product((&a, [n, n]), (&b, [n, n]), c)
    })?;
    race.row(square("tiled_product", n, &[&&plate, &&x]), n * n, |c| {
        tiled_product((&a, [n, n]), (&b, [n, n]), c)
    })?;

    let n = size(4000, 400);
    let step = 2.5 / n as f32;
    race.row(square("mandelbrot", n, &[&step, &100u32]), n * n, |turns| {
        mandelbrot::launch([n, n], step, 100, turns)
    })?;

    // Rows of 1 to 16 entries, near the diagonal.
    let n = size(2_000_000, 100_000);
    let mut starts = vec![0];
    random_words(n)
        .into_iter()
        .for_each(|word| starts.push(starts[starts.len() - 1] + 1 + word % 16));
    let (entries, mut k) = (starts[n] as usize, 0..);
    let columns =
        random(entries, |word| (k.next().unwrap_or(0) * 2 / 17 + word % 1000) % n as u32)?;
    let (starts, values) = (Buffer::from_slice(&starts)?, random(entries, fraction)?);
    let inputs: &[&dyn Arg] = &[&&starts, &&columns, &&values, &&x];
    race.row(line("sparse_product", n, inputs), n, |y| {
        sparse_product(&starts, &columns, &values, &x, y)
    })?;

    let blocks = random(16 * size(2_000_000, 20_000), |word| word)?;
    let n = blocks.len() / 16;
    race.row(line("sha256", n, &[&&blocks]), 8 * n, |digests| sha256(&blocks, digests))?;

    let n = size(100_000, 2000);
    let bodies = random(n, |word| {
        let [x, y, z, mass] = word.to_le_bytes().map(f32::from);
        Body { x, y, z, mass }
    })?;
    race.row(line("n_body", n, &[&&bodies]), 3 * n, |pull| n_body(&bodies, pull))?;

    if let count @ 1.. = race.ratios.len() {
        let mean = race.ratios.iter().product::<f64>().powf(1.0 / count as f64);
        let goal = Goal::within(1.05, mean, 1.0, "the C");
        println!(
            "\nThe geometric mean of {count} kernels. The goal is {}: {}.",
            goal.text,
            goal.verdict()
        );
    }
    overheads::run(bench)
}

impl Race<'_> {
    fn row<T: ClType + PartialEq>(
        &mut self,
        c: Unchecked<'_>,
        outputs: usize,
        rust: impl Fn(&mut Buffer<T>) -> ferrocl::Result<()>,
    ) -> Result {
        if !c.name.contains(&self.bench.options.only) {
            return Ok(());
        }
        let (queue, kernel) = (&self.bench.queue, self.program.kernel(c.name)?);
        let unchecked = |size: WorkSize, out: &mut Buffer<T>| {
            let n = c.n as i32;
            // SAFETY: the case gives buffers that hold all that its kernel touches.
            unsafe { kernel.launch(size, &[&[&n as &dyn Arg], c.inputs, &[&out]].concat()) }
        };
        let time = |launch: &dyn Fn(&mut Buffer<T>) -> ferrocl::Result<()>, out: &mut Buffer<T>| {
            timed(|| Ok(launch(out).and_then(|()| queue.finish())?)).map(|(seconds, ())| seconds)
        };

        let groups: Vec<Extent> = match (c.name, c.is_square) {
            ("tiled_product", _) => vec![[TILE; 2].into()],
            (_, true) => RECTANGLES.map(Extent::from).into(),
            (_, false) => LINES.map(Extent::from).into(),
        };
        let items = if c.is_square { Extent::from([c.n; 2]) } else { c.n.into() };
        let (largest, mut out) =
            (kernel.max_group_size(self.bench.device())?, Buffer::zeros(outputs)?);
        let mut trials: Vec<_> = groups.into_iter().map(|group| (f64::INFINITY, group)).collect();
        trials.retain(|(_, group)| group.as_slice().iter().product::<usize>() <= largest);
        for _ in 0..6 {
            for (least, group) in &mut trials {
                *least = least
                    .min(time(&|out| unchecked(WorkSize::covering(items, *group), out), &mut out)?);
            }
        }
        let (_, group) =
            *trials.iter().min_by(|a, b| a.0.total_cmp(&b.0)).ok_or("no group fits")?;
        let best = |out: &mut Buffer<T>| unchecked(WorkSize::covering(items, group), out);

        let [mut ours, mut theirs] = [Buffer::zeros(outputs)?, Buffer::zeros(outputs)?];
        rust(&mut ours).and_then(|()| best(&mut theirs))?;
        let agree = ours.to_vec()? == theirs.to_vec()?;
        let entries = vec![
            entry(|_| check(agree).and_then(|()| time(&rust, &mut ours))),
            entry(|_| time(&best, &mut theirs)),
        ];
        let case = format!("{} of {items:?}; C in groups of {group:?}", c.name);
        let times = self.table.row(
            &case,
            || Ok(entries),
            |times| Some(Goal::within(1.2, times.ours, times.limits[0], "the C")),
        );
        self.ratios.extend(times.map(|times| times.ours / times.limits[0]));
        Ok(())
    }
}
