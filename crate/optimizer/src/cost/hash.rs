//! The work of hash joins: a weight for each row that probes, is built on, is looked up or is output.

use std::rc::Rc;

use search::{Bill, Coster, Join, Offers, Path, RelSet};

use super::cout::Output;
use super::{CostModel, Methods, Operation, Subject};
use crate::physical::lookup_sources;
use crate::settings::SearchSettings;

pub struct Hash;

impl CostModel for Hash {
    fn name(&self) -> &'static str {
        "hash"
    }

    fn methods(&self) -> Methods {
        Methods::ChosenAfterSearch
    }

    fn coster(&self, subject: &Subject) -> Rc<dyn Coster> {
        let weights = Weights::of(&subject.env.settings.search);
        Rc::new(HashJoins {
            weights,
            output: Output::new(subject, weights.output),
            lookup_sources: lookup_sources(subject.block, subject.layout),
        })
    }

    fn price(&self, operation: Operation, settings: &SearchSettings, bill: &mut Bill) {
        Weights::of(settings).price(operation, bill);
    }

    fn parameters(&self) -> &'static [&'static str] {
        &["cost.probeWeight", "cost.buildWeight"]
    }
}

#[derive(Clone, Copy)]
struct Weights {
    probe: f64,
    build: f64,
    lookup: f64,
    output: f64,
}

impl Weights {
    fn of(settings: &SearchSettings) -> Weights {
        Weights {
            probe: settings.probe_weight,
            build: settings.build_weight,
            lookup: settings.lookup_weight,
            output: settings.output_weight,
        }
    }

    fn price(self, operation: Operation, bill: &mut Bill) {
        const LOOKUP: &str = "to look up in an index";
        match operation {
            Operation::Scan { rows } => bill.add("to read", self.probe, rows),
            Operation::IndexScan { rows } => bill.add(LOOKUP, self.lookup, rows.max(1.0)),
            // It pays for each probe or each row that it gives, whichever are more.
            Operation::IndexJoin { probes, rows } => {
                bill.add(LOOKUP, self.lookup, probes.max(rows))
            }
            Operation::HashJoin { probes, built } => {
                bill.add("to probe", self.probe, probes);
                bill.add("to build", self.build, built);
            }
            Operation::Aggregate { rows, groups } => {
                bill.add("to look up", self.probe.max(self.output), rows);
                bill.add("to store", self.build.max(self.output), groups);
            }
        }
    }

    fn cost(self, operation: Operation) -> f64 {
        Bill::sum(|bill| self.price(operation, bill)).total
    }
}

/// It prices index joins so that the search can order for them, but leaves each join's method open.
struct HashJoins {
    weights: Weights,
    output: Output,
    /// For each relation, those whose keys can be looked up in its indexes.
    lookup_sources: Vec<RelSet>,
}

impl Coster for HashJoins {
    fn price_join(&self, join: &Join, path: &Path, inputs: [&Path; 2], bill: &mut Bill) {
        let probes = join.outer.rows;
        let hashing = Operation::HashJoin {
            probes,
            built: join.inner.rows,
        };
        let looking_up = Operation::IndexJoin {
            probes,
            rows: join.rows,
        };
        let has_index = join.can_look_up()
            && self.lookup_sources[join.inner.set.lowest()].intersects(join.outer.set);
        if has_index && self.weights.cost(looking_up) < self.weights.cost(hashing) {
            self.weights.price(looking_up, bill);
        } else {
            self.weights.price(hashing, bill);
        }
        self.output.price_join(join, path, inputs, bill);
    }

    /// Even where the weights are equal, an index can make one way round cheaper.
    fn joins(&self, join: &Join, paths: &mut Offers) {
        paths.push(join.of_cheapest(self));
    }

    fn chooses_sides(&self) -> bool {
        self.weights.probe != self.weights.build
    }
}
