//! Why an estimate is what it is.

use std::fmt;

use engine::Run;
use engine::beliefs::{Bars, Parameter};
use optimizer::estimate::{Derivation, PlanEstimator};
use optimizer::fork::Relation;
use optimizer::join_order::SearchedBlock;
use plan::caption::number;
use plan::{Error, Identities, NodeId, Plan, Result, TextRange, Value};
use rustc_hash::FxHashSet;
use search::RelSet;
use serde::Serialize;
use ts_rs::TS;

use super::knobs::{Knob, knob_in};
use super::table::bars;
use crate::Timeline;

/// A number, its arithmetic, and the numbers that went into it.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Reason {
    pub label: String,
    pub arithmetic: String,
    pub value: f64,
    pub assumption: Option<&'static str>,
    pub range: Option<TextRange>,
    pub shaded: Option<Shaded>,
    pub parts: Vec<Reason>,
}

/// A range on its column's histogram. Its ends run from 0 at the first edge to 1 at the last.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Shaded {
    pub bars: Bars,
    pub from: f64,
    pub to: f64,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Why {
    pub reason: Reason,
    /// States the estimate outright, where it is of a set of relations.
    pub knob: Option<Knob>,
}

/// A number that is used twice is derived twice, until there are this many lines. Nested queries would
/// otherwise double them at each level.
const REPEATS_UP_TO: usize = 2_000;

/// What has been written out of one derivation.
#[derive(Default)]
struct Shown {
    parts: FxHashSet<*const Derivation>,
    lines: usize,
}

/// Why a set of relations, by alias, is believed to give its rows.
pub fn why_set(run: &Run, aliases: &[String]) -> Result<Why> {
    let (searched, set) = run.find_set(aliases)?;
    Ok(why_in(run, searched, set))
}

/// Why an operator of the final plan is believed to give its rows.
pub fn why_node(run: &Run, node: NodeId) -> Result<Why> {
    why_operator(run, node, run.plan(), run.ids(), run.estimator())
}

impl Timeline {
    /// Why the set that a step costs is believed to give its rows or, if it costs none, its whole block.
    pub fn why_at(&self, step: usize) -> Result<Option<Why>> {
        let Some((block, step)) = self.block_at(step)? else {
            return Ok(None);
        };
        let searched = block.searched();
        Ok(Some(why_in(&self.run, searched, block.costed_set(step))))
    }

    /// Why an operator of the plan after a step is believed to give its rows.
    pub fn why_node_at(&self, node: NodeId, step: usize) -> Result<Why> {
        let (root, ids, estimator) = self.estimated_plan_at(step)?;
        why_operator(&self.run, node, root, ids, estimator)
    }
}

fn why_in(run: &Run, searched: &SearchedBlock, set: RelSet) -> Why {
    let estimator = PlanEstimator::new(run.environment(), run.findings(), &searched.context)
        .explaining(run.ids());
    let derivation = estimator.block(&searched.block).derivation(set, &estimator);
    let cardinality = Parameter::Cardinality {
        relations: searched
            .block
            .aliases(set)
            .map(ToString::to_string)
            .collect(),
        alone: false,
    };
    Why {
        reason: reason(run, &derivation.unwrap_or_default(), &mut Shown::default()),
        knob: knob_in(run, &cardinality, &[]).ok(),
    }
}

fn why_operator<'a>(
    run: &Run,
    node: NodeId,
    root: &'a Plan,
    ids: &'a Identities,
    estimator: PlanEstimator<'a>,
) -> Result<Why> {
    let Some(plan) = root.find(&mut |plan| plan.id == node) else {
        return Err(Error::input(format!("the plan has no operator {}", node.0)));
    };
    let was_searched = estimator.was_searched(plan);
    let is_whole = |relation: &Relation| {
        relation.plan.id == node
            && (was_searched || relation.plan.op.predicates() == plan.op.predicates())
    };
    for searched in run.searches().all() {
        if was_searched && let Some(&(set, _)) = searched.nodes.iter().find(|(_, id)| *id == node) {
            return Ok(why_in(run, searched, set));
        }
        if let Some(relation) = searched.block.relations.iter().position(is_whole) {
            return Ok(why_in(run, searched, RelSet::single(relation)));
        }
    }
    let estimator = estimator.explaining(ids);
    // Parents first, since a scan learns from its filter that a stated count is not its own.
    estimator.rows(root);
    let derivation = estimator.derivation(plan).unwrap_or_default();
    Ok(Why {
        reason: reason(run, &derivation, &mut Shown::default()),
        knob: None,
    })
}

fn reason(run: &Run, derivation: &Derivation, shown: &mut Shown) -> Reason {
    let is_new = shown.parts.insert(derivation);
    shown.lines += 1;
    let mut parts = Vec::new();
    if is_new || shown.lines <= REPEATS_UP_TO {
        for part in &derivation.parts {
            parts.push(reason(run, part, shown));
        }
    }
    Reason {
        label: derivation.label.clone(),
        arithmetic: derivation.arithmetic.clone(),
        value: derivation.value,
        assumption: Some(derivation.assumption).filter(|assumption| !assumption.is_empty()),
        range: run.range(derivation.span),
        shaded: shaded(run, derivation),
        parts,
    }
}

fn shaded(run: &Run, derivation: &Derivation) -> Option<Shaded> {
    let shade = derivation.shade.as_ref()?;
    let bars = bars(run, shade.column)?;
    let end = |bound: &Option<Value>, open| match bound {
        Some(bound) => bars.place(bound),
        None => Some(open),
    };
    Some(Shaded {
        from: end(&shade.low, 0.0)?,
        to: end(&shade.high, 1.0)?,
        bars,
    })
}

impl Reason {
    fn write(&self, f: &mut fmt::Formatter, depth: usize) -> fmt::Result {
        let Reason {
            label, arithmetic, ..
        } = self;
        let (indent, value) = ("  ".repeat(depth), number(self.value));
        write!(f, "{indent}{label}: {arithmetic} = {value}")?;
        if let Some(assumption) = self.assumption {
            write!(f, "  ({assumption})")?;
        }
        writeln!(f)?;
        for part in &self.parts {
            part.write(f, depth + 1)?;
        }
        Ok(())
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.write(f, 0)
    }
}
