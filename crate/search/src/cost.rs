//! Cost models that need only row counts.

use crate::{EdgeKind, Joint, RelSet};

/// Tells the search how many rows a set of relations gives. It is asked once for each set.
pub trait Cardinalities {
    fn rows(&mut self, set: RelSet) -> f64;
}

impl<F: FnMut(RelSet) -> f64> Cardinalities for F {
    fn rows(&mut self, set: RelSet) -> f64 {
        self(set)
    }
}

/// The estimate, capped so that costs can be added up without reaching infinity.
pub(crate) fn capped_rows(cardinalities: &mut dyn Cardinalities, set: RelSet) -> f64 {
    cardinalities.rows(set).min(1e290)
}

/// What one join costs: a weight for each row that it gives, probes with, and builds on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CostModel {
    pub output: f64,
    pub probe: f64,
    pub build: f64,
    /// The cost of fetching one row through an index. A join does so where that is cheaper than hashing.
    pub lookup: f64,
    /// A left join also pays for its nullable input's rows, as in DuckDB: its result is never smaller
    /// than its preserved input, so the result alone hides what it costs.
    pub left_join_input: bool,
    /// Whether the last join's output counts. It is the same for every plan, so textbooks often omit it.
    pub final_join: bool,
}

/// The rows and cost of a join's input.
#[derive(Clone, Copy, Debug)]
pub struct Input {
    pub rows: f64,
    pub cost: f64,
}

/// The parts of one join's own cost.
#[derive(Clone, Copy, Debug)]
pub struct Charges {
    pub output: f64,
    pub probe: f64,
    pub build: f64,
    pub lookup: f64,
    pub nullable: f64,
}

impl Charges {
    #[inline]
    pub fn total(&self, left: Input, right: Input) -> f64 {
        self.output
            + (self.probe + self.build + self.lookup)
            + left.cost
            + right.cost
            + self.nullable
    }
}

impl CostModel {
    /// The sum of all joins' rows.
    pub const COUT: CostModel = CostModel {
        output: 1.0,
        probe: 0.0,
        build: 0.0,
        lookup: 0.0,
        left_join_input: false,
        final_join: true,
    };

    /// A hash join's work: building on a row costs twice as much as probing with one.
    pub const HASH: CostModel = CostModel {
        output: 0.0,
        probe: 1.0,
        build: 2.0,
        lookup: 4.0,
        ..CostModel::COUT
    };

    /// Whether it matters which input builds.
    pub fn chooses_sides(&self) -> bool {
        self.probe != self.build
    }

    /// Whether the join is cheaper with its inputs exchanged.
    #[inline]
    pub fn prefers_swap(&self, left: Input, right: Input) -> bool {
        (self.build - self.probe) * (right.rows - left.rows) > 0.0
    }

    /// An index join pays for each of its probes or each row that it gives, whichever are more.
    pub fn index_join(&self, probes: f64, rows: f64) -> f64 {
        self.lookup * probes.max(rows)
    }

    /// What a join that gives `rows` adds to its inputs' costs, with `right` building.
    #[inline]
    pub fn charges(
        &self,
        rows: f64,
        is_final: bool,
        joint: Joint,
        left: Input,
        right: Input,
    ) -> Charges {
        let nullable = if joint.reversed { left } else { right };
        let (probe, build) = (self.probe * left.rows, self.build * right.rows);
        let lookup = self.index_join(left.rows, rows);
        let (probe, build, lookup) = if joint.indexed && lookup < probe + build {
            (0.0, 0.0, lookup)
        } else {
            (probe, build, 0.0)
        };
        Charges {
            output: if is_final && !self.final_join {
                0.0
            } else {
                self.output * rows
            },
            probe,
            build,
            lookup,
            nullable: if self.left_join_input && joint.kind == EdgeKind::Left {
                nullable.rows
            } else {
                0.0
            },
        }
    }
}
