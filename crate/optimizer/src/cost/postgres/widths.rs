//! The bytes in a row of each set of relations. A column is carried only as far as something needs it.

use plan::{Aggregate, Assignment, ColumnId, ColumnSet, DataType, Expr, Op};
use rustc_hash::FxHashMap;
use search::RelSet;

use super::setup::Setup;
use super::storage::{column_width, type_width};
use super::upper::aggregate_width;
use crate::Environment;
use crate::fork::JoinBlock;
use crate::physical::Level;

/// Stands for the operators above the joins, which no set holds.
const ABOVE: RelSet = RelSet(u64::MAX);

pub struct Widths {
    relations: Vec<Carried>,
}

/// The columns of one relation that are read above its scan.
struct Carried {
    columns: ColumnSet,
    /// The bytes of each, and the relations that must be joined before it can go.
    widths: Vec<(f64, RelSet)>,
}

impl Widths {
    pub fn new(setup: &Setup) -> Widths {
        let block = setup.block;
        let mut needed: FxHashMap<ColumnId, (Expr, RelSet)> = FxHashMap::default();
        let mut need = |expr: &Expr, until: RelSet| {
            expr.walk(&mut |part| {
                if let Some(column) = part.as_column() {
                    needed.entry(column).or_insert((part.clone(), until)).1 |= until;
                }
            })
        };
        setup.level.for_each_expr(&mut |expr| need(expr, ABOVE));
        for conjunct in &block.predicates {
            need(&conjunct.predicate.expr, conjunct.needs);
        }
        for operator in &block.operators {
            for condition in operator.node.op.predicates() {
                need(&condition.expr, operator.needs);
            }
        }
        for class in setup.clauses.classes.iter().filter(|it| it.makes_joins()) {
            class
                .members
                .iter()
                .for_each(|member| need(&member.expr, class.relations));
        }
        for column in setup
            .level
            .leftovers
            .iter()
            .filter(|&it| block.relation_of(it).is_some())
        {
            need(&Expr::column(column, DataType::UNKNOWN), RelSet::EMPTY);
        }
        let carried = |relation: &crate::fork::Relation| {
            let own = relation
                .plan
                .output()
                .iter()
                .filter(|it| needed.contains_key(it));
            let columns: ColumnSet = own.collect();
            let uses = columns.iter().map(|column| &needed[&column]);
            Carried {
                widths: uses
                    .map(|(expr, until)| (setup.expressions.width(expr), *until))
                    .collect(),
                columns,
            }
        };
        Widths {
            relations: block.relations.iter().map(carried).collect(),
        }
    }

    pub fn columns_of(&self, relation: usize) -> &ColumnSet {
        &self.relations[relation].columns
    }

    pub fn of(&self, set: RelSet) -> f64 {
        let columns = set
            .iter()
            .flat_map(|relation| &self.relations[relation].widths);
        let carried = columns
            .filter(|(_, until)| set.is_single() || *until == ABOVE || !until.is_subset(set));
        carried.map(|(width, _)| width).sum()
    }
}

/// The average width of each column whose type alone does not say.
pub fn of_columns(env: Environment, block: &JoinBlock, level: &Level) -> FxHashMap<ColumnId, f64> {
    let mut widths = FxHashMap::default();
    let mut operators = Vec::new();
    block.root.walk(&mut |plan| operators.push(&plan.op));
    for operator in operators.into_iter().rev() {
        match operator {
            Op::Scan(scan) => {
                let width =
                    |&(column, position)| (column, column_width(env, &scan.table, position));
                widths.extend(scan.columns.iter().map(width));
            }
            Op::Project(items) => pass_on(items, &mut widths),
            Op::Aggregate(Aggregate {
                groups, aggregates, ..
            }) => {
                pass_on(groups, &mut widths);
                widths.extend(
                    aggregates
                        .iter()
                        .map(|call| (call.column, aggregate_width(call))),
                );
            }
            _ => {}
        }
    }
    let calls = level
        .grouping
        .iter()
        .flat_map(|grouping| &grouping.aggregates);
    widths.extend(calls.map(|call| (call.column, aggregate_width(call))));
    widths
}

fn pass_on(items: &[Assignment], widths: &mut FxHashMap<ColumnId, f64>) {
    for Assignment { column, expr } in items {
        let known = expr
            .as_column()
            .and_then(|source| widths.get(&source).copied());
        widths.insert(*column, known.unwrap_or_else(|| type_width(expr.ty)));
    }
}
