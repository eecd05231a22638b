//! Cout: a plan costs the rows that its joins give.

use std::rc::Rc;

use search::{Bill, Coster, EdgeKind, Join, Path};

use super::{CostModel, Subject};

pub struct Cout;

impl CostModel for Cout {
    fn name(&self) -> &'static str {
        "cout"
    }

    fn coster(&self, subject: &Subject) -> Rc<dyn Coster> {
        let output = Output::new(subject, 1.0);
        if output.counts_final_join && !output.counts_nullable_input {
            Rc::new(search::Cout)
        } else {
            Rc::new(output)
        }
    }
}

/// The cost of a join's result and its inputs, under the conventions that the settings choose.
pub struct Output {
    weight: f64,
    counts_final_join: bool,
    /// A left join also pays for its nullable input's rows, as in DuckDB: its result is never smaller
    /// than its preserved input, so the result alone hides what it costs.
    counts_nullable_input: bool,
}

impl Output {
    pub fn new(subject: &Subject, weight: f64) -> Output {
        let has_outer_join = !subject.block.graph.is_inner();
        Output {
            weight,
            counts_final_join: subject.counts_final_join,
            counts_nullable_input: has_outer_join && subject.env.settings.search.left_join_input,
        }
    }
}

impl Coster for Output {
    fn price_join(&self, join: &Join, _: &Path, inputs: [&Path; 2], bill: &mut Bill) {
        if !join.is_final || self.counts_final_join {
            bill.add("", self.weight, join.rows);
        }
        bill.add_inputs(inputs);
        if self.counts_nullable_input && join.joint.kind == EdgeKind::Left {
            let nullable = if join.joint.reversed {
                join.outer
            } else {
                join.inner
            };
            bill.add("for the nullable side", 1.0, nullable.rows);
        }
    }

    fn chooses_sides(&self) -> bool {
        false
    }
}
