//! Which indexes a plan may use, and for what.

use plan::{ColumnId, Comparison, Expr, Index, Op, Plan, Predicate, Scan, Table};
use search::RelSet;

use super::Layout;
use crate::Settings;
use crate::fork::JoinBlock;
use crate::settings::Indexes;

/// The indexes that plans may use. Those of keys are named as PostgreSQL names them.
pub fn usable_indexes(table: &Table, settings: &Settings) -> Vec<Index> {
    let mut indexes = Vec::new();
    if settings.search.indexes >= Indexes::Primary {
        indexes = table.plain_indexes();
    }
    if settings.search.indexes >= Indexes::Foreign {
        for key in &table.foreign_keys {
            indexes.push(table.supposed_index(&key.columns, "fkey"));
        }
    }
    indexes
}

/// The scan under a relation whose rows can be fetched one by one.
pub fn scan_under(plan: &Plan) -> Option<(&Plan, &Scan)> {
    match &plan.op {
        Op::Scan(scan) => Some((plan, scan)),
        Op::Filter(_) => scan_under(plan.input()),
        Op::Project(items) if items.iter().all(|item| item.is_pass_through()) => {
            scan_under(plan.input())
        }
        _ => None,
    }
}

/// The part of `filters` that narrows what is read of an index, if any does.
pub fn index_range(scan: &Scan, index: &Index, filters: &[Predicate]) -> Option<Expr> {
    let bounds = scan.bounds(index, filters);
    if bounds.is_empty() {
        return None;
    }
    Some(Expr::and(
        bounds
            .into_iter()
            .map(|(_, bound)| bound.expr.clone())
            .collect::<Vec<_>>(),
    ))
}

/// What `condition` says that `column` equals.
pub(super) fn value_of(column: ColumnId, condition: &Expr) -> Option<&Expr> {
    match condition.as_comparison()? {
        (Comparison::Equal, a, b) if a.as_column() == Some(column) => Some(b),
        (Comparison::Equal, a, b) if b.as_column() == Some(column) => Some(a),
        _ => None,
    }
}

/// For each relation of a block, those whose keys can be looked up in one of its indexes.
pub fn lookup_sources(block: &JoinBlock, layout: &Layout) -> Vec<RelSet> {
    let mut sources = vec![RelSet::EMPTY; block.relations.len()];
    for (position, relation) in block.relations.iter().enumerate() {
        let Some((_, scan)) = scan_under(&relation.plan) else {
            continue;
        };
        for index in &layout.indexes[position] {
            if let Some(first) = scan.columns_at(&index.columns).next() {
                sources[position] |= relations_equal_to(first, block);
            }
        }
    }
    sources
}

/// The relations that have a column which gives the value of `column`.
fn relations_equal_to(column: ColumnId, block: &JoinBlock) -> RelSet {
    let mut found = RelSet::EMPTY;
    let inner = block.predicates.iter().filter(|conjunct| !conjunct.held);
    let outer = block
        .operators
        .iter()
        .flat_map(|operator| operator.node.op.predicates());
    for condition in inner.map(|conjunct| &conjunct.predicate).chain(outer) {
        let Some(value) = value_of(column, &condition.expr) else {
            continue;
        };
        let read = value.columns();
        if read.len() == 1 {
            found |= read
                .iter()
                .filter_map(|other| block.relation_of(other))
                .collect();
        }
    }
    for class in &block.classes {
        if class.members.iter().any(|member| member.column == column) {
            found |= class.relations;
        }
    }
    found
}
