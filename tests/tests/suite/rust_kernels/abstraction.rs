//! Structs, methods, operators, generics and closures.

use std::ops::{Add, AddAssign, Mul, Neg};

use ferrocl::prelude::*;
use ferrocl_tests::{Capability, Driver, require, scoped};

use super::assert_says;

#[derive(Clone, Copy, Debug, Default, ClType)]
#[repr(C)]
struct Complex<T> {
    re: T,
    im: T,
}

#[device]
impl<T: Real> Complex<T> {
    fn new(re: T, im: T) -> Self {
        Self { re, im }
    }

    /// The name of a built-in method.
    fn abs(&self) -> T {
        self.re.abs() + self.im.abs()
    }

    fn halve(&mut self) {
        *self = Self::new(0.5 * self.re, self.im * 0.5);
    }
}

#[device]
impl<T: Real> Add for Complex<T> {
    type Output = Self;

    fn add(self, other: Self) -> Self::Output {
        Complex { im: self.im + other.im, re: self.re + other.re }
    }
}

#[device]
impl<T: Real> AddAssign for Complex<T> {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

#[device]
impl Mul<Complex<f32>> for f32 {
    type Output = Complex<f32>;

    fn mul(self, other: Complex<f32>) -> Complex<f32> {
        Complex::new(self * other.re, self * other.im)
    }
}

#[device]
impl<T: Real> Neg for Complex<T> {
    type Output = Self;

    fn neg(self) -> Self {
        Self { re: -self.re, ..self }
    }
}

#[device]
impl<T: Real> PartialEq for Complex<T> {
    fn eq(&self, other: &Self) -> bool {
        self.re == other.re
    }
}

/// No `ClType`, as it never leaves the device.
struct Meter<'a> {
    readings: &'a [f32],
    sum: f32,
}

#[device]
impl Meter<'_> {
    fn take(&mut self, at: usize) {
        self.sum += self.readings[at];
    }
}

#[device]
fn twice(x: f32, step: impl Fn(f32) -> f32) -> f32 {
    step(step(x))
}

#[test]
fn methods_operators_and_closures_run_as_on_the_host() {
    assert_agrees!([-1.5, 0.0, 0.1, 3.0], |a: f32, b| -> [f32; 6] {
        let mut z = Complex::new(a, b) + 2.0 * -Complex::new(b, 1.0);
        z.halve();
        z += if a > b { z } else { Complex::default() };
        let Complex { re, .. } = z;
        let mut meter = Meter { readings: &[a, b], sum: 1.0 };
        meter.take(1);
        meter.take((a > 0.0) as usize);
        [
            re,
            z.im,
            z.abs(),
            (z != Complex::new(0.0, 9.0)) as u8 as f32,
            meter.sum,
            twice(a, |x| x.abs() * b),
        ]
    });
}

#[kernel]
fn polynomial<T: Real, const N: usize>(coefficients: [T; N], z: &mut Complex<T>) {
    let mut total = 0.1 + N as T;
    for coefficient in coefficients {
        total = total * z.re + coefficient;
    }
    *z = Complex::new(total, T::PI);
    z.halve();
}

fn assert_polynomial<T: Real>() {
    let [two, three] = [2.0, 3.0].map(T::from_f64);
    let found = scoped(|| {
        let mut z = Buffer::from_slice(&[Complex::new(two, two)])?;
        polynomial([three, two], &mut z)?;
        z.get(0)
    });
    let expected = ((T::from_f64(0.1) + two) * two + three) * two + two;
    assert_eq!((found.re, found.im), (expected / two, T::PI / two));
}

#[test]
fn a_kernel_can_be_generic_over_floats_and_constants() {
    assert_polynomial::<f32>();
    require!(Capability::Fp64);
    assert_polynomial::<f64>();
}

#[derive(Clone, Copy, Debug, PartialEq, ClType)]
#[repr(transparent)]
struct Id(u16);

#[derive(Clone, Copy, Debug, PartialEq, ClType)]
#[repr(C)]
struct Load {
    tag: u8,
    value: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, ClType)]
#[repr(C)]
struct Place {
    id: Id,
    #[cl(name = "longitude")]
    long: Float3,
    load: Load,
    history: [[u8; 3]; 2],
}

#[test]
fn structs_have_the_hosts_layout_in_buffers_values_and_constants() {
    const HOME: Place = Place {
        id: Id(3),
        long: Float3::new(1.0, 2.0, 3.0),
        load: Load { tag: 1, value: 70_000 },
        history: [[1, 2, 3], [4, 5, 6]],
    };
    #[device]
    fn moved(from: &Place, by: Place, row: usize) -> Place {
        let mut place = Place { id: Id(from.id.0 + by.id.0), ..*from };
        place.long += by.long + HOME.long;
        place.load = Load { value: by.load.value + 1, tag: HOME.history[row][1] };
        place.history[row] = by.history[1 - row];
        place
    }
    #[kernel]
    fn travel(by: Place, from: &Place, to: &mut Place) {
        *to = moved(from, by, index());
    }
    let by = Place { id: Id(10), history: [[7; 3], [8, 9, 10]], ..HOME };
    let found = scoped(|| {
        let mut to = Buffer::zeros(2)?;
        travel(by, &Buffer::from_slice(&[HOME, by])?, &mut to)?;
        to.to_vec()
    });
    assert_eq!(found, [moved(&HOME, by, 0), moved(&by, by, 1)]);
}

#[test]
fn a_packed_struct_is_right_or_refused() {
    #[derive(Clone, Copy, Debug, PartialEq, ClType)]
    #[repr(C, packed)]
    struct Packed {
        tag: u8,
        value: u32,
    }
    #[kernel]
    fn bump(by: Packed, all: &mut Packed) {
        all.value += by.value + all.tag as u32;
    }
    scoped(|| {
        let one = Packed { tag: 1, value: 70_000 };
        let mut all = Buffer::from_slice(&[one; 3])?;
        match bump(one, &mut all) {
            refused if Driver::current() == Driver::Rusticl => {
                assert_says(refused, &["packed structs"])
            }
            launched => assert_eq!(
                launched.and_then(|()| all.to_vec())?,
                [Packed { value: 140_001, ..one }; 3]
            ),
        }
        Ok(())
    });
}

#[test]
fn a_random_stream_has_the_hosts_and_the_toolboxs_words() {
    #[kernel]
    fn draw(seed: u64, words: &mut [u32; 6]) {
        let mut stream = RandomStream::new(seed, index() as u64).with_position(9);
        words.iter_mut().for_each(|word| *word = stream.next_u32());
    }
    scoped(|| {
        let (mut drawn, mut filled) = (Buffer::zeros(12)?, Buffer::<u32>::zeros(6)?);
        draw(1 << 40 | 5, &mut drawn)?;
        filled.fill_random(&mut Philox::new(1 << 40 | 5).with_stream(1).with_position(9))?;
        let mut stream = RandomStream::new(1 << 40 | 5, 1).with_position(9);
        assert_eq!(drawn.to_vec()?[6..], [(); 6].map(|()| stream.next_u32()));
        assert_eq!(drawn.to_vec()?[6..], filled.to_vec()?);
        Ok(())
    });
}

#[test]
fn what_only_the_first_launch_can_see_is_refused_with_its_line() {
    #[device]
    fn factorial(n: u32) -> u32 {
        if n == 0 { 1 } else { n * of_one_less(n) }
    }
    #[device]
    fn of_one_less(n: u32) -> u32 {
        factorial(n - 1)
    }
    #[kernel]
    fn recursive(x: &mut u32) {
        *x = factorial(*x);
    }
    #[kernel]
    fn either(a: &[u32], b: &[u32], x: &mut u32) {
        *x = (if *x > 0 { a } else { b })[0];
    }
    #[kernel]
    fn hoard(x: &mut u32) {
        let mut all = [0; 1 << 24];
        all[*x as usize] = 1;
        *x = all[index()];
    }
    scoped(|| {
        let (a, mut x) = (Buffer::zeros(1)?, Buffer::zeros(1)?);
        assert_says(recursive(&mut x), &["abstraction.rs:", "no recursion"]);
        assert_says(either(&a, &a, &mut x), &["abstraction.rs:", "different buffers"]);
        assert_says(hoard(&mut x), &["`hoard`", "keep large arrays in"]);
        Ok(())
    });
}

#[test]
fn closures_and_macros_keep_their_own_variables() {
    macro_rules! beside_a_thousand {
        (|$a:ident, $b:ident| $rest:expr) => {
            assert_agrees!([1, 2], |$a: u32, $b| -> [u32; 4] {
                let t = 1000;
                $rest.map(|x| x + t)
            })
        };
    }
    beside_a_thousand!(|t, b| {
        let all = [t, b, 30, 40];
        let mut part = &all[..2];
        let first = || part[0];
        part = &all[2..];
        let row = |k: usize| {
            let rest = &all[2 * k..];
            (0..2).map(|i| rest[i])
        };
        [first(), part[0], row(0).zip(row(1)).map(|(x, y)| x * y).sum(), all.contains(&2) as u32]
    });
}
