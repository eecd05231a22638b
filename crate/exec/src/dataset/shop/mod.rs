//! The shop: users, their orders and the orders' items.
//!
//! Every column is exactly uniform, so the textbook formulas hold, with one exception: each city
//! has a typical age, and the correlation decides how many of its users are that old.

use super::random::Random;
use super::rows::{Rows, row};
use super::{Example, Source};

const USERS: f64 = 10_000.0;
const CITIES: i64 = 100;
const AGES: i64 = 50;
const YOUNGEST: i64 = 18;
const ORDERS_PER_USER: i64 = 5;
const ITEMS_PER_ORDER: i64 = 4;
const SKUS: i64 = 2_000;

pub struct Shop {
    /// City and age.
    users: Vec<(i64, i64)>,
    buyers: Vec<i64>,
    skus: Vec<i64>,
    next: usize,
}

impl Shop {
    pub fn new(scale: f64, correlation: f64, seed: u64) -> Self {
        let mut random = Random::new(seed);
        let count = (USERS * scale).round() as i64;
        let mut users: Vec<_> = (0..count)
            .map(|user| {
                let city = user % CITIES + 1;
                let neighbours = (count - city) / CITIES + 1;
                (city, age(city, user / CITIES, neighbours, correlation))
            })
            .collect();
        let orders = count * ORDERS_PER_USER;
        let mut buyers: Vec<_> = (0..orders).map(|order| order % count + 1).collect();
        let mut skus: Vec<_> = (0..orders * ITEMS_PER_ORDER)
            .map(|item| item % SKUS + 1)
            .collect();
        random.shuffle(&mut users);
        random.shuffle(&mut buyers);
        random.shuffle(&mut skus);
        Self {
            users,
            buyers,
            skus,
            next: 0,
        }
    }
}

/// The age of the `rank`th of a city's users. Those of the typical age make up the share that the
/// correlation formula gives; the rest are dealt over the other ages.
fn age(city: i64, rank: i64, neighbours: i64, correlation: f64) -> i64 {
    let independent = 1.0 / AGES as f64;
    let room = if correlation < 0.0 {
        independent
    } else {
        1.0 - independent
    };
    let typical = ((independent + correlation * room) * neighbours as f64).round() as i64;
    let offset = if rank < typical {
        0
    } else {
        1 + (rank - typical) % (AGES - 1)
    };
    // City 7's typical age is 30.
    YOUNGEST + (city + 5 + offset) % AGES
}

impl Source for Shop {
    fn step(&mut self, rows: &mut Rows) -> bool {
        let id = self.next as i64 + 1;
        if let Some(&(city, age)) = self.users.get(self.next) {
            rows.push(0, row![id, city, age]);
        }
        rows.push(1, row![id, self.buyers[self.next]]);
        let items = ITEMS_PER_ORDER as usize;
        for &sku in &self.skus[self.next * items..][..items] {
            rows.push(2, row![id, sku]);
        }
        self.next += 1;
        self.next < self.buyers.len()
    }

    fn progress(&self) -> f64 {
        self.next as f64 / self.buyers.len() as f64
    }
}

pub fn examples() -> Vec<Example> {
    Example::parse_all(include_str!("queries.sql"))
}
