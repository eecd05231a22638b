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

    /// Puts the relations of `set` below the grouping. `edges` are the relations that each condition reads.
    fn split_off(&self, set: RelSet, edges: &[RelSet], cx: &Context) -> Split {
        let (mut below, mut above) = (Joins::default(), Joins::default());
        for (index, relation) in self.relations.iter().enumerate() {
            let side = if set.contains(index) {
                &mut below
            } else {
                &mut above
            };
            side.relations.push(relation.clone());
        }
        for (edge, condition) in edges.iter().zip(&self.conditions) {
            let side = if edge.is_subset(set) {
                &mut below
            } else {
                &mut above
            };
            side.conditions.push(condition.clone());
        }
        above.read_one_of_each_class(&below, cx);
        Split {
            below,
            above,
            is_outer: false,
        }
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

/// The ways to group some of the tables of `input` early.
pub fn splits(input: &Plan, aggregate: &Aggregate, cx: &Context) -> Vec<Split> {
    match input.as_join() {
        Some(join) if join.domain.is_some() => Vec::new(),
        Some(join) if join.kind == JoinKind::Left => {
            padded_side(input, join, aggregate).into_iter().collect()
        }
        Some(_) => connected_sets(input, aggregate, cx),
        None => Vec::new(),
    }
}

fn arguments(aggregate: &Aggregate) -> impl Iterator<Item = &Expr> {
    aggregate
        .aggregates
        .iter()
        .flat_map(|call| call.args.iter().chain(&call.filter))
}

/// The right input of a left join. A padded row must add nothing, as it would to count(*).
fn padded_side(input: &Plan, join: &Join, aggregate: &Aggregate) -> Option<Split> {
    let (kept, padded) = (&input.inputs[0], &input.inputs[1]);
    let ignores_padding = |call: &AggregateCall| {
        call.args
            .iter()
            .any(|arg| propagates_null(arg, padded.output()))
    };
    if !aggregate.aggregates.iter().all(ignores_padding)
        || !arguments(aggregate).all(|arg| arg.reads_only(padded.output()))
    {
        return None;
    }
    Some(Split {
        below: Joins {
            relations: vec![padded.clone()],
            conditions: Vec::new(),
        },
        above: Joins {
            relations: vec![kept.clone()],
            conditions: join.conditions.clone(),
        },
        is_outer: true,
    })
}

/// The connected sets of tables that hold all that is aggregated, smallest first.
fn connected_sets(input: &Plan, aggregate: &Aggregate, cx: &Context) -> Vec<Split> {
    let mut all = Joins::default();
    all.gather(input);
    let count = all.relations.len();
    // A key that can fail is safe only where the search first put it.
    let can_fail = |condition: &Predicate| cx.may_fail(&condition.expr);
    if !(2..=MOST_RELATIONS).contains(&count) || all.conditions.iter().any(can_fail) {
        return Vec::new();
    }
    let edges: Vec<RelSet> = all
        .conditions
        .iter()
        .map(|condition| all.read_by(&condition.expr))
        .collect();
    let aggregated = arguments(aggregate).fold(RelSet::EMPTY, |set, arg| set | all.read_by(arg));
    let seeds = if aggregated.is_empty() {
        RelSet::first(count)
    } else {
        aggregated.only_lowest()
    };
    let mut sets: Vec<RelSet> = seeds.iter().map(RelSet::single).collect();
    let mut found = Vec::new();
    let mut next = 0;
    while next < sets.len() && found.len() < MOST_CANDIDATES {
        let set = sets[next];
        next += 1;
        if aggregated.is_subset(set) && set.len() < count {
            found.push(all.split_off(set, &edges, cx));
        }
        for &edge in &edges {
            if edge.intersects(set) && !sets.contains(&(edge | set)) {
                sets.push(edge | set);
            }
        }
    }
    found
}
