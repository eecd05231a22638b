//! The sets of tables that could be grouped early.

use plan::{
    Aggregate, AggregateCall, ColumnId, ColumnSet, Expr, Join, JoinKind, Op, Plan, Predicate,
};
use search::RelSet;

use crate::Context;
use crate::properties::equalities::{equated, equated_columns};
use crate::properties::nulls::propagates_null;
use crate::rewrite::build::rename;

/// Each candidate costs two searches, so only this many are tried, and only in blocks up to this size.
const MOST_CANDIDATES: usize = 8;
const MOST_RELATIONS: usize = 12;

/// A way to divide the joins into those below an early grouping and those above.
pub struct Split {
    pub below: Joins,
    pub above: Joins,
    /// The grouped tables are the padded side of a LEFT JOIN.
    pub is_outer: bool,
}

#[derive(Default)]
pub struct Joins {
    pub relations: Vec<Plan>,
    pub conditions: Vec<Predicate>,
}

impl Joins {
    pub fn gather(&mut self, plan: &Plan) {
        match plan.as_join() {
            Some(join) if join.kind == JoinKind::Inner && join.domain.is_none() => {
                plan.inputs.iter().for_each(|input| self.gather(input));
                self.conditions.extend(join.conditions.iter().cloned());
            }
            _ => self.relations.push(plan.clone()),
        }
    }

    pub fn read_by(&self, expr: &Expr) -> RelSet {
        let columns = expr.columns();
        (0..self.relations.len())
            .filter(|index| self.relations[*index].output().intersects(&columns))
            .collect()
    }

    /// Of the columns that `below` makes equal, the conditions read only one. The others would be further
    /// keys of the grouping, and further conditions that seem to remove rows.
    fn read_one_of_each_class(&mut self, below: &Joins, cx: &Context) {
        let (members, classes) = equated_columns(&below.conditions);
        let mut read = ColumnSet::default();
        self.conditions
            .iter()
            .for_each(|condition| read.add_all(&condition.expr.columns()));
        let first_read = |&column: &ColumnId| {
            let alike = |other: &&ColumnId| {
                read.contains(**other)
                    && cx.ids[**other].ty == cx.ids[column].ty
                    && classes.are_equal(other, &column)
            };
            Some((column, *members.iter().find(alike)?))
        };
        let (from, to): (Vec<_>, Vec<_>) = members.iter().filter_map(first_read).unzip();
        let mut seen = std::collections::BTreeSet::new();
        self.conditions.retain_mut(|condition| {
            condition.expr = rename(&condition.expr, &from, &to);
            equated(&condition.expr).is_none_or(|[a, b]| seen.insert((a.min(b), a.max(b))))
        });
    }

    /// The relations as a cross product, with the conditions left for the search to place.
    pub fn unordered(&self, first: Option<&Plan>, cx: &mut Context) -> Option<Plan> {
        let cross = |left, right| {
            cx.node(
                Op::Join(Join::new(JoinKind::Inner, Vec::new())),
                [left, right],
            )
        };
        let product = first
            .into_iter()
            .chain(&self.relations)
            .cloned()
            .reduce(cross)?;
        Some(cx.filter(self.conditions.clone(), product))
    }
}

/// The connected sets of tables that hold all that is aggregated, smallest first.
pub fn splits(input: &Plan, aggregate: &Aggregate, cx: &Context) -> Option<Vec<Split>> {
    let join = input.as_join().filter(|join| join.domain.is_none())?;
    let arguments = || {
        aggregate
            .aggregates
            .iter()
            .flat_map(|call| call.args.iter().chain(&call.filter))
    };
    if join.kind == JoinKind::Left {
        // A padded row must add nothing, as it would to count(*).
        let [kept, padded] = [0, 1].map(|side| &input.inputs[side]);
        let ignores_padding = |call: &AggregateCall| {
            call.args
                .iter()
                .any(|arg| propagates_null(arg, padded.output()))
        };
        let is_possible = aggregate.aggregates.iter().all(ignores_padding)
            && arguments().all(|arg| arg.reads_only(padded.output()));
        let below = Joins {
            relations: vec![padded.clone()],
            conditions: Vec::new(),
        };
        let above = Joins {
            relations: vec![kept.clone()],
            conditions: join.conditions.clone(),
        };
        return is_possible.then(|| {
            vec![Split {
                below,
                above,
                is_outer: true,
            }]
        });
    }
    let mut all = Joins::default();
    all.gather(input);
    let count = all.relations.len();
    (2..=MOST_RELATIONS).contains(&count).then_some(())?;
    // A key that can fail is safe only where the search first put it.
    all.conditions
        .iter()
        .all(|condition| !cx.may_fail(&condition.expr))
        .then_some(())?;
    let edges: Vec<RelSet> = all
        .conditions
        .iter()
        .map(|condition| all.read_by(&condition.expr))
        .collect();
    let aggregated = arguments().fold(RelSet::EMPTY, |set, arg| set | all.read_by(arg));
    let seeds = if aggregated.is_empty() {
        RelSet::first(count)
    } else {
        RelSet::single(aggregated.lowest())
    };
    let mut sets: Vec<RelSet> = seeds.iter().map(RelSet::single).collect();
    let (mut next, mut found) = (0, Vec::new());
    while let Some(&set) = sets.get(next).filter(|_| found.len() < MOST_CANDIDATES) {
        next += 1;
        if aggregated.is_subset(set) && set.len() < count {
            let (mut below, mut above) = (Joins::default(), Joins::default());
            for (index, relation) in all.relations.iter().enumerate() {
                (if set.contains(index) {
                    &mut below
                } else {
                    &mut above
                })
                .relations
                .push(relation.clone());
            }
            for (edge, condition) in edges.iter().zip(&all.conditions) {
                (if edge.is_subset(set) {
                    &mut below
                } else {
                    &mut above
                })
                .conditions
                .push(condition.clone());
            }
            above.read_one_of_each_class(&below, cx);
            found.push(Split {
                below,
                above,
                is_outer: false,
            });
        }
        for grown in edges
            .iter()
            .filter(|edge| edge.intersects(set))
            .map(|edge| *edge | set)
        {
            if !sets.contains(&grown) {
                sets.push(grown);
            }
        }
    }
    Some(found)
}
