//! The cost models. Each has a file or a folder, and nothing outside them asks which one is in use.

mod cout;
mod hash;
pub mod page_io;
pub mod postgres;

use std::rc::Rc;

use search::{Bill, Coster};

use crate::Environment;
use crate::estimate::PlanEstimator;
use crate::fork::JoinBlock;
use crate::physical::Layout;
use crate::settings::SearchSettings;

/// The choices of `cost.model`.
pub const COST_MODELS: &[&dyn CostModel] = &[
    &cout::Cout,
    &hash::Hash,
    &page_io::PageIo,
    &postgres::Postgres,
];

pub trait CostModel: Sync {
    /// Its name in settings.
    fn name(&self) -> &'static str;

    /// What offers and prices the scans and joins of one block, for the search.
    fn coster(&self, subject: &Subject) -> Rc<dyn Coster>;

    fn methods(&self) -> Methods {
        Methods::Fixed
    }

    /// Prices an operator outside the search. By default only a grouping costs anything: its rows in and out.
    fn price(&self, operation: Operation, _settings: &SearchSettings, bill: &mut Bill) {
        if let Operation::Aggregate { rows, groups } = operation {
            bill.add("to look up", 1.0, rows);
            bill.add("to store", 1.0, groups);
        }
    }

    /// The keys of its settings that are worth a slider.
    fn parameters(&self) -> &'static [&'static str] {
        &[]
    }
}

/// When a cost model chooses indexes and join methods.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Methods {
    /// Never: every table is scanned, and every join hashes.
    Fixed,
    /// Once the joins are ordered, by comparing [`Operation`]s.
    ChosenAfterSearch,
    /// With the order of the joins, so that even a table that is joined to nothing is searched.
    ChosenInSearch,
    /// The same, and the search plans the operators above the joins too.
    WholePlan,
}

impl Methods {
    pub fn are_searched(self) -> bool {
        matches!(self, Methods::ChosenInSearch | Methods::WholePlan)
    }
}

/// A join block that is about to be searched, with all that a cost model may read.
pub struct Subject<'a, 'env> {
    pub block: &'a JoinBlock,
    /// Its indexes, keys and orders. Empty for a model whose methods are fixed.
    pub layout: &'a Rc<Layout>,
    pub env: Environment<'env>,
    pub estimator: &'a PlanEstimator<'env>,
    /// Whether the last join's rows count. They are the same for every order, so textbooks often omit them.
    pub counts_final_join: bool,
}

/// An operator whose inputs are settled, by the rows that it handles.
#[derive(Clone, Copy, Debug)]
pub enum Operation {
    Scan { rows: f64 },
    IndexScan { rows: f64 },
    HashJoin { probes: f64, built: f64 },
    IndexJoin { probes: f64, rows: f64 },
    Aggregate { rows: f64, groups: f64 },
}

impl Operation {
    pub fn cost(self, settings: &SearchSettings) -> f64 {
        Bill::sum(|bill| settings.cost_model.price(self, settings, bill)).total
    }
}
