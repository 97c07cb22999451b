//! Vectors and structs as elements, code that is generic over floats, and values on the device.

use ferrocl::prelude::*;
use ferrocl::types::{Float2, Uchar4, Ulong4};
use ferrocl::{ClType, Result, UserEvent};
use ferrocl_tests::{Capability, Rng, queue, scaled};

use super::cases::*;

#[derive(ClType, Clone, Copy, Debug, PartialEq)]
#[repr(C)]
struct Sale {
    shop: u32,
    map: u32,
    price: f32,
}

const NO_SALE: Sale = Sale { shop: 0, map: UNCHANGED, price: 0.0 };

fn sales() -> Vec<Sale> {
    let sale = |rng: &mut Rng| Sale {
        shop: rng.range(0..3) as u32,
        map: invertible_map(rng),
        price: rng.range(0..9) as f32,
    };
    Rng::new(1).vec(scaled(20_011, 700), sale)
}

fn joined(a: Sale, b: Sale) -> Sale {
    Sale { shop: a.shop + b.shop, map: compose(a.map, b.map), price: a.price + b.price }
}

fn joined_on_device(a: Expr<Sale>, b: Expr<Sale>) -> Expr<Sale> {
    a.with(|it| &it.shop, a.field(|it| &it.shop) + b.field(|it| &it.shop))
        .with(|it| &it.map, compose_on_device(a.field(|it| &it.map), b.field(|it| &it.map)))
        .with(|it| &it.price, a.field(|it| &it.price) + b.field(|it| &it.price))
}

#[track_caller]
fn assert_same(buffer: &BufferSlice<Sale>, expected: &[Sale]) {
    let found = buffer.to_vec().unwrap();
    assert_eq!(found.len(), expected.len());
    (0..found.len()).for_each(|i| assert_eq!(found[i], expected[i], "element {i}"));
}

#[test]
fn structs_are_reduced_and_scanned() {
    let check = || {
        let host = sales();
        let sales = Buffer::from_slice(&host)?;
        let step = |running: &mut Sale, &sale| {
            *running = joined(*running, sale);
            Some(*running)
        };
        let prefixes = Vec::from_iter(host.iter().scan(NO_SALE, step));
        assert_eq!(sales.reduce(NO_SALE, joined_on_device)?, prefixes[host.len() - 1]);
        assert_same(&sales.inclusive_scan_by(NO_SALE, joined_on_device)?, &prefixes);

        let shops = sales.map(|sale| sale.field(|it| &it.shop))?;
        let runs = host.chunk_by(|a, b| a.shop == b.shop);
        let totals = Vec::from_iter(runs.map(|run| run.iter().copied().fold(NO_SALE, joined)));
        assert_same(&shops.reduce_by_key(&sales, joined_on_device)?.1, &totals);
        Ok(())
    };
    on_every_path_in_turn(2, check);
}

#[test]
fn structs_are_selected_and_sorted() {
    let check = || {
        let mut host = sales();
        let mut sales = Buffer::from_slice(&host)?;
        let price = |sale: Expr<Sale>| sale.field(|it| &it.price);
        let dear = Vec::from_iter(host.iter().copied().filter(|sale| sale.price > 5.0));
        assert_same(&sales.filter(|sale| price(sale).gt(5.0))?, &dear);

        sales.sort_by_key(|sale| -price(sale))?;
        host.sort_by(|a, b| b.price.total_cmp(&a.price));
        assert_same(&sales, &host);
        sales.sort_by(|a, b| a.field(|it| &it.shop).lt(b.field(|it| &it.shop)))?;
        host.sort_by_key(|sale| sale.shop);
        assert_same(&sales, &host);
        Ok(())
    };
    on_every_path_in_turn(1, check);
}

#[test]
fn vectors_compute_and_add_up_lane_by_lane() {
    on_own_path(|| {
        let points = Buffer::from_slice(&[[1.0, 2.0], [1.0, 2.0], [1.0, -4.0]].map(Float2::from))?;
        let swapped = points.map(|p| Expr::<Float2>::new(p.y(), p.x()) * Float2::splat(2.0))?;
        assert_eq!(swapped.sum()?, Float2::new(0.0, 6.0));
        assert_eq!(points.inclusive_scan()?.get(1)?, Float2::new(2.0, 4.0));
        assert_eq!(points.unique()?.len(), 2);

        let pixels = Buffer::filled(1000, Uchar4::new(255, 1, 0, 128))?;
        assert_eq!(pixels.sum()?, Ulong4::new(255_000, 1000, 0, 128_000));
        Ok(())
    });
}

/// Solves `diagonal * x = b` by conjugate gradients, and never waits.
fn solve<T: Real>(
    queue: &Queue,
    diagonal: &BufferSlice<T>,
    b: &BufferSlice<T>,
) -> Result<Buffer<T>> {
    let mut x = queue.zeros::<T>(b.len())?;
    let (mut residual, mut direction) = (b.on(queue).map(|v| v)?, b.on(queue).map(|v| v)?);
    let mut square = b.on(queue).on_device().dot(b)?;
    for _ in 0..3 {
        let image = direction.on(queue).zip(diagonal, |p, d| p * d)?;
        let curvature = direction.on(queue).on_device().dot(&image)?;
        let step = || square.expr() / &curvature;
        x.on_mut(queue).zip_in_place(&direction, |x, p| x + step() * p)?;
        residual.on_mut(queue).zip_in_place(&image, |r, q| r - step() * q)?;
        let next = residual.on(queue).on_device().dot(&residual)?;
        direction.on_mut(queue).zip_in_place(&residual, |p, r| r + p * &next / &square)?;
        square = next;
    }
    Ok(x)
}

#[test]
fn a_solver_that_is_generic_over_floats_never_waits() -> Result<()> {
    fn check<T: Real>() -> Result<()> {
        let queue = queue();
        let diagonal = queue.upload(&[1.0, 2.0, 4.0, 2.0].map(T::from_f64))?;
        let (b, gate) = (queue.filled(4, T::from_f64(8.0))?, UserEvent::new(queue.context())?);
        let x = solve(&queue.after(&[&gate]), &diagonal, &b)?;
        gate.complete()?;
        let errors = x.to_vec()?.into_iter().zip([8.0, 4.0, 2.0, 4.0]).map(|(x, y)| x.to_f64() - y);
        assert!(errors.map(f64::abs).all(|error| error < 1e-4));
        Ok(())
    }
    check::<f32>()?;
    if !has_turn(1) || Capability::Fp64.skips_test() { Ok(()) } else { check::<f64>() }
}

#[test]
fn a_value_on_the_device_serves_any_closure_of_its_own_context() {
    on_own_path(|| {
        let x = Buffer::<u32>::iota(large())?;
        let (greatest, none) = (x.on_device().max()?, x.slice(..0)?.on_device().sum()?);
        assert_eq!((greatest.get()?, none.get()?), (large() as u32 - 1, 0));
        assert_holds(&x.filter(|v| (v + 1).ge(&greatest))?, &[2, 1].map(|k| large() as u32 - k));
        let foreign = queue().upload(&[1u32])?;
        assert_refused(foreign.map(|v| v + &greatest), &["`map`", "another context"]);
        let stale = greatest.expr();
        assert_refused(x.map(|v| v + stale), &["outside"]);
        Ok(())
    });
}
