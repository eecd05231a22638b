//! Why an estimate is what it is.

use std::fmt;

use optimizer::estimate::{Derivation, PlanEstimator};
use optimizer::fork::{JoinBlock, Relation};
use optimizer::join_order::SearchedBlock;
use plan::caption::number;
use plan::{Error, NodeId, Result, TextRange, same_name};
use rustc_hash::FxHashSet;
use search::RelSet;
use serde::Serialize;
use ts_rs::TS;

use super::{Bars, Knob, Parameter};
use crate::Run;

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

/// The set that some aliases name, if the block has them all.
pub fn set_of(block: &JoinBlock, aliases: &[String]) -> Option<RelSet> {
    let index = |alias| {
        block
            .relations
            .iter()
            .position(|relation| same_name(&relation.alias, alias))
    };
    aliases
        .iter()
        .try_fold(RelSet(0), |set, alias| {
            Some(RelSet(set.0 | 1 << index(alias)?))
        })
        .filter(|set| set.0 != 0)
}

impl Run {
    fn find_set(&self, aliases: &[String]) -> Result<(&SearchedBlock, RelSet)> {
        let blocks = || {
            self.largest_block()
                .into_iter()
                .chain(&self.findings().blocks)
        };
        blocks()
            .find_map(|searched| Some((&**searched, set_of(&searched.block, aliases)?)))
            .ok_or_else(|| {
                let known = || {
                    blocks()
                        .flat_map(|searched| &searched.block.relations)
                        .map(|relation| &relation.alias)
                };
                match aliases
                    .iter()
                    .find(|alias| !known().any(|known| same_name(known, alias)))
                {
                    Some(alias) => Error::unknown("joined relation", alias, known()),
                    None => Error::input(format!(
                        "{{{}}} is no set of relations that are joined with each other",
                        aliases.join(", ")
                    )),
                }
            })
    }

    /// The estimate for a set of relations, by alias.
    pub fn rows_of(&self, aliases: &[String]) -> Result<f64> {
        let (searched, set) = self.find_set(aliases)?;
        Ok(
            PlanEstimator::new(self.environment(), self.findings(), &searched.context)
                .block(&searched.block)
                .rows(set),
        )
    }

    /// Why a set of relations, by alias, is believed to give its rows.
    pub fn why_set(&self, aliases: &[String]) -> Result<Why> {
        let (searched, set) = self.find_set(aliases)?;
        self.why_in(searched, set)
    }

    /// Why the set that a step costs is believed to give its rows or, if it costs none, its whole block.
    pub fn why_at(&self, step: usize) -> Result<Option<Why>> {
        let Some((block, step)) = self.block_at(step)? else {
            return Ok(None);
        };
        let blocks = self.findings().blocks.iter().zip(self.timeline()?.blocks());
        let mut own = blocks.filter(|(_, (_, recorded))| std::ptr::eq(*recorded, block));
        own.next()
            .map(|(searched, _)| self.why_in(searched, block.costed_set(step)))
            .transpose()
    }

    fn why_in(&self, searched: &SearchedBlock, set: RelSet) -> Result<Why> {
        let estimator = PlanEstimator::new(self.environment(), self.findings(), &searched.context)
            .explaining(self.ids());
        let derivation = estimator.block(&searched.block).derivation(set, &estimator);
        let relations = searched
            .block
            .aliases(set)
            .map(ToString::to_string)
            .collect();
        let knob = self
            .knob_in(
                &Parameter::Cardinality {
                    relations,
                    alone: false,
                },
                self.statistics(),
                &[],
            )
            .ok();
        Ok(Why {
            reason: self.reason(derivation.unwrap_or_default()),
            knob,
        })
    }

    /// Why an operator is believed to give its rows: of the final plan, or of the plan after a step.
    pub fn why_node(&self, node: NodeId, step: Option<usize>) -> Result<Why> {
        let (root, ids, estimator) = match step {
            Some(step) => self.estimated_plan_at(step)?,
            None => (self.plan(), self.ids(), self.estimator()),
        };
        let missing = || Error::input(format!("the plan has no operator {}", node.0));
        let plan = root.find(&mut |plan| plan.id == node).ok_or_else(missing)?;
        for searched in &self.findings().blocks {
            let joined = searched
                .nodes
                .iter()
                .find(|made| made.1 == node && estimator.was_searched(plan));
            let is_whole = |relation: &Relation| {
                relation.plan.id == node
                    && (estimator.was_searched(plan)
                        || relation.plan.op.predicates() == plan.op.predicates())
            };
            let single = || {
                searched
                    .block
                    .relations
                    .iter()
                    .position(is_whole)
                    .map(|index| RelSet(1 << index))
            };
            if let Some(set) = joined.map(|made| made.0).or_else(single) {
                return self.why_in(searched, set);
            }
        }
        let estimator = estimator.explaining(ids);
        // Parents first, since a scan learns from its filter that a stated count is not its own.
        estimator.rows(root);
        Ok(Why {
            reason: self.reason(estimator.derivation(plan).unwrap_or_default()),
            knob: None,
        })
    }

    fn reason(&self, derivation: Derivation) -> Reason {
        self.expanded(&derivation, &mut Shown::default())
    }

    fn expanded(&self, derivation: &Derivation, shown: &mut Shown) -> Reason {
        let shaded = derivation.shade.clone().and_then(|shade| {
            let bars = self.bars(shade.column)?;
            let end = |bound: Option<plan::Value>, open| {
                bound.map_or(Some(open), |bound| bars.place(&bound))
            };
            Some(Shaded {
                from: end(shade.low, 0.0)?,
                to: end(shade.high, 1.0)?,
                bars,
            })
        });
        let is_new = shown.parts.insert(derivation);
        shown.lines += 1;
        let parts = if is_new || shown.lines <= REPEATS_UP_TO {
            &derivation.parts[..]
        } else {
            &[]
        };
        Reason {
            label: derivation.label.clone(),
            arithmetic: derivation.arithmetic.clone(),
            value: derivation.value,
            assumption: Some(derivation.assumption).filter(|assumption| !assumption.is_empty()),
            range: self.range(derivation.span),
            shaded,
            parts: parts
                .iter()
                .map(|part| self.expanded(part, shown))
                .collect(),
        }
    }
}

impl Reason {
    fn write(&self, f: &mut fmt::Formatter, depth: usize) -> fmt::Result {
        write!(
            f,
            "{:1$}{2}: {3} = {4}",
            "",
            2 * depth,
            self.label,
            self.arithmetic,
            number(self.value)
        )?;
        self.assumption
            .iter()
            .try_for_each(|assumption| write!(f, "  ({assumption})"))?;
        writeln!(f)?;
        self.parts
            .iter()
            .try_for_each(|part| part.write(f, depth + 1))
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.write(f, 0)
    }
}
