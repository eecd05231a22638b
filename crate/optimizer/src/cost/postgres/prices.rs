//! The settings that costs are counted in, and the arithmetic that all of PostgreSQL's formulas share.

use plan::physical::Term;
use search::{Bill, Path};

use crate::settings::{PAGE_BYTES, PostgresSettings};

/// The value of one of the settings that put a cost on a unit of work.
#[derive(Clone, Copy)]
pub struct Price {
    setting: &'static str,
    pub value: f64,
}

pub struct Prices {
    pub settings: PostgresSettings,
    pub seq_page: Price,
    pub random_page: Price,
    pub row: Price,
    pub index_entry: Price,
    pub operator: Price,
    pub parallel_setup: Price,
    pub parallel_row: Price,
}

/// What it takes to evaluate some expressions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Work {
    /// Operators and function calls, for each row.
    pub operators: f64,
    /// The cost of the subqueries that they run, for each row.
    pub subplans: f64,
    /// The cost of what is prepared once, such as a hash table of a subquery's rows.
    pub setup: f64,
}

/// Whether a term is spent before the first row comes out.
#[derive(Clone, Copy, PartialEq)]
pub enum When {
    Startup,
    Run,
}

impl Prices {
    pub fn new(settings: &PostgresSettings) -> Prices {
        let price = |setting, value| Price { setting, value };
        Prices {
            seq_page: price("seq_page_cost", settings.seq_page_cost),
            random_page: price("random_page_cost", settings.random_page_cost),
            row: price("cpu_tuple_cost", settings.cpu_tuple_cost),
            index_entry: price("cpu_index_tuple_cost", settings.cpu_index_tuple_cost),
            operator: price("cpu_operator_cost", settings.cpu_operator_cost),
            parallel_setup: price("parallel_setup_cost", settings.parallel_setup_cost),
            parallel_row: price("parallel_tuple_cost", settings.parallel_tuple_cost),
            settings: settings.clone(),
        }
    }

    /// Among how many processes a partial path's rows are shared. The leader helps less, the more workers it serves.
    #[inline]
    pub fn processes(&self, workers: u8) -> f64 {
        let workers = f64::from(workers);
        if self.settings.parallel_leader_participation || workers == 0.0 {
            return workers + (1.0 - 0.3 * workers).max(0.0);
        }
        workers
    }

    /// One process's part of some rows.
    #[inline]
    pub fn share(&self, rows: f64, workers: u8) -> f64 {
        if workers == 0 {
            return rows;
        }
        whole_rows(rows / self.processes(workers))
    }

    /// The pages of temporary file that some rows need, if they do not fit in `work_mem`.
    #[inline]
    pub fn spilled_pages(&self, rows: f64, width: f64) -> f64 {
        if bytes(rows, width) > self.settings.work_memory() {
            return pages(rows, width);
        }
        0.0
    }

    #[inline]
    pub fn per_row(&self, work: Work) -> f64 {
        work.operators * self.operator.value + work.subplans
    }

    /// Evaluates expressions for some rows, and prepares them first.
    #[inline]
    pub fn evaluate(
        &self,
        bill: &mut Bill,
        when: When,
        purpose: &'static str,
        rows: f64,
        work: Work,
    ) {
        bill.spend(when, purpose, rows * work.operators, self.operator);
        if work.subplans > 0.0 || work.setup > 0.0 {
            bill.spend_amount(
                When::Startup,
                "prepare a list or a subquery",
                1.0,
                work.setup,
            );
            bill.spend_amount(when, "run a subquery for each row", rows, work.subplans);
        }
    }
}

/// The ways in which this model writes to a bill.
pub trait Spend {
    fn spend(&mut self, when: When, purpose: &'static str, times: f64, price: Price);

    fn spend_amount(&mut self, when: When, purpose: &'static str, times: f64, amount: f64);

    /// Spends `amount`, which is all or a part of an input's cost.
    fn spend_on(
        &mut self,
        when: When,
        purpose: &'static str,
        times: f64,
        amount: f64,
        input: &Path,
    );

    /// Starts an input, and reads it as rows are wanted.
    #[inline]
    fn stream(&mut self, purposes: [&'static str; 2], input: &Path) {
        self.spend_on(When::Startup, purposes[0], 1.0, input.cost.startup, input);
        self.spend_on(When::Run, purposes[1], 1.0, input.cost.run(), input);
    }

    /// Reads all of an input before giving a row.
    #[inline]
    fn consume(&mut self, purpose: &'static str, input: &Path) {
        self.spend_on(When::Startup, purpose, 1.0, input.cost.total, input);
    }
}

pub const INPUT: [&str; 2] = ["start the input", "run the input"];
pub const OUTER: [&str; 2] = ["start the outer input", "run the outer input"];

#[inline(always)]
fn term(when: When, purpose: &'static str, times: f64, amount: f64) -> Term {
    Term {
        purpose,
        times,
        amount,
        is_startup: when == When::Startup,
        ..Term::default()
    }
}

impl Spend for Bill {
    #[inline(always)]
    fn spend(&mut self, when: When, purpose: &'static str, times: f64, price: Price) {
        self.write(Term {
            setting: Some(price.setting),
            ..term(when, purpose, times, price.value)
        });
    }

    #[inline(always)]
    fn spend_amount(&mut self, when: When, purpose: &'static str, times: f64, amount: f64) {
        self.write(term(when, purpose, times, amount));
    }

    #[inline(always)]
    fn spend_on(
        &mut self,
        when: When,
        purpose: &'static str,
        times: f64,
        amount: f64,
        input: &Path,
    ) {
        self.write(Term {
            input: Some(input.id),
            ..term(when, purpose, times, amount)
        });
    }
}

impl Work {
    pub fn operators(operators: f64) -> Work {
        Work {
            operators,
            ..Work::default()
        }
    }

    /// For a second use of expressions that have been prepared.
    pub fn without_setup(self) -> Work {
        Work { setup: 0.0, ..self }
    }

    pub fn is_free(self) -> bool {
        self == Work::default()
    }
}

impl std::ops::Add for Work {
    type Output = Work;

    #[inline]
    fn add(self, other: Work) -> Work {
        Work {
            operators: self.operators + other.operators,
            subplans: self.subplans + other.subplans,
            setup: self.setup + other.setup,
        }
    }
}

impl std::iter::Sum for Work {
    #[inline]
    fn sum<I: Iterator<Item = Work>>(parts: I) -> Work {
        parts.fold(Work::default(), |sum, part| sum + part)
    }
}

/// An estimate of rows is a whole number, and never 0.
#[inline]
pub fn whole_rows(rows: f64) -> f64 {
    rows.round_ties_even().clamp(1.0, 1e100)
}

#[inline]
pub fn aligned(bytes: f64) -> f64 {
    (bytes / 8.0).ceil() * 8.0
}

/// What some rows take, each with its header.
#[inline]
pub fn bytes(rows: f64, width: f64) -> f64 {
    const HEADER: f64 = 24.0;
    rows * (aligned(width) + HEADER)
}

#[inline]
pub fn pages(rows: f64, width: f64) -> f64 {
    (bytes(rows, width) / PAGE_BYTES).ceil()
}

/// The least power of two that is no smaller.
#[inline]
pub fn power_of_two(least: f64) -> f64 {
    (least.clamp(1.0, 1e18).ceil() as u64).next_power_of_two() as f64
}
