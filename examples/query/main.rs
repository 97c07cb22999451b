//! A query over columns, with no kernel text and no `unsafe`:
//!
//! ```sql
//! SELECT city, SUM(cents) FROM orders JOIN customers ON orders.customer = customers.id
//! WHERE day >= 180 GROUP BY city ORDER BY SUM(cents) DESC LIMIT 10
//! ```

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use ferrocl::Result;
use ferrocl::prelude::*;

const ORDERS: usize = 1_000_000;
const CUSTOMERS: usize = 50_000;
const FIRST_DAY: u32 = 180;

struct Orders {
    customer: Buffer<u32>,
    day: Buffer<u32>,
    cents: Buffer<u32>,
}

/// Sorted by id.
struct Customers {
    id: Buffer<u32>,
    city: Buffer<u32>,
}

fn main() -> Result<()> {
    with_default(|| {
        let (orders, customers) = random_tables()?;
        let best = best_cities(&orders, &customers)?;
        for (city, cents) in &best {
            println!("city {city:3}: {:12.2}", *cents as f64 / 100.0);
        }
        assert_eq!(best, best_cities_on_the_host(&orders, &customers)?);
        Ok(())
    })
}

fn best_cities(orders: &Orders, customers: &Customers) -> Result<Vec<(u32, u64)>> {
    // Filter: one test serves every column.
    let recent = orders.day.selection(|day| day.ge(FIRST_DAY))?;
    let (customer, cents) = (recent.take(&orders.customer)?, recent.take(&orders.cents)?);

    // Join: each order finds its customer's row, and drops out if there is none.
    let rows = customers.id.lower_bound::<u32>(&customer)?;
    let id = customers.id.gather_or(&rows, u32::MAX)?;
    let known = id.zip(&customer, |a, b| a.eq(b).cast::<u8>())?.selection(|same| same.eq(1))?;
    let (city, cents) = (customers.city.gather(&known.take(&rows)?)?, known.take(&cents)?);

    // Group, and take the top ten.
    let (cities, totals) = city.sum_by_key(&cents)?;
    let top = totals.top_k_positions::<u32>(10)?;
    Ok(cities.gather(&top)?.to_vec()?.into_iter().zip(totals.gather(&top)?.to_vec()?).collect())
}

fn best_cities_on_the_host(orders: &Orders, customers: &Customers) -> Result<Vec<(u32, u64)>> {
    let city_of: HashMap<_, _> =
        customers.id.to_vec()?.into_iter().zip(customers.city.to_vec()?).collect();
    let (customer, day, cents) =
        (orders.customer.to_vec()?, orders.day.to_vec()?, orders.cents.to_vec()?);
    let mut totals = BTreeMap::new();
    for row in (0..ORDERS).filter(|&row| day[row] >= FIRST_DAY) {
        if let Some(&city) = city_of.get(&customer[row]) {
            *totals.entry(city).or_insert(0) += u64::from(cents[row]);
        }
    }
    let mut totals = Vec::from_iter(totals);
    totals.sort_by_key(|&(_, cents)| Reverse(cents));
    totals.truncate(10);
    Ok(totals)
}

/// Customers have the even ids, so half of the orders match none.
fn random_tables() -> Result<(Orders, Customers)> {
    let mut generator = Philox::new(7);
    let mut column = |len, end: u32| {
        let mut numbers = Buffer::<u32>::zeros(len)?;
        numbers.fill_random(&mut generator)?;
        numbers.map(|number| number % end)
    };
    let orders = Orders {
        customer: column(ORDERS, 2 * CUSTOMERS as u32)?,
        day: column(ORDERS, 365)?,
        cents: column(ORDERS, 20_000)?,
    };
    let id = Buffer::from_fn(CUSTOMERS, |row| 2 * row.cast::<u32>())?;
    Ok((orders, Customers { id, city: column(CUSTOMERS, 300)? }))
}
