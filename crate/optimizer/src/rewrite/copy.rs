//! Copying a subtree under new identities, and telling whether two subtrees are such copies.

use std::hash::{Hash, Hasher};

use plan::{
    BufferId, BufferScan, ColumnId, Cte, Expr, JoinKind, Op, Plan, Predicate, PredicateId, Scan,
    Span,
};
use rustc_hash::{FxHashMap, FxHasher};

use super::build::in_place_of;
use crate::Context;

/// From the columns of one subtree to those of its copy.
pub type Renaming = FxHashMap<ColumnId, ColumnId>;

impl Context<'_> {
    /// A second `plan`, which can stand beside the first.
    pub(crate) fn copy(&mut self, plan: &Plan) -> (Plan, Renaming) {
        let (renamed, renaming) = self.with_new_columns(plan);
        let mut buffers: FxHashMap<BufferId, BufferId> = FxHashMap::default();
        renamed.walk(&mut |node| {
            // A buffer that the subtree only reads is shared with the copy.
            if !node.inputs.is_empty()
                && let Some(buffer) = buffer_of(&mut node.op.clone())
            {
                buffers.insert(*buffer, self.ids.buffer());
            }
        });
        let copy = renamed.transform_up(&mut |node| {
            let mut op = node.op.clone();
            if let Some(buffer) = buffer_of(&mut op) {
                *buffer = *buffers.get(buffer).unwrap_or(buffer);
            }
            for predicate in predicates_of(&mut op) {
                *predicate = match self.findings.notes.derived(predicate.id) {
                    Some(how) => self.derive(predicate.expr.clone(), predicate, how),
                    None => self.ids.predicate(predicate.expr.clone(), predicate.span),
                };
            }
            Plan::new(self.ids.node(), node.span, op, node.inputs.iter().cloned())
        });
        (copy, renaming)
    }

    /// The same operators, with new columns, so that the old ones can be defined by something else.
    pub(crate) fn with_new_columns(&mut self, plan: &Plan) -> (Plan, Renaming) {
        fn rename(plan: &Plan, column: &mut dyn FnMut(ColumnId) -> ColumnId) -> Plan {
            let inputs: Vec<_> = plan.inputs.iter().map(|i| rename(i, column)).collect();
            in_place_of(plan, map_columns(&plan.op, column), inputs)
        }
        let mut renaming = Renaming::default();
        let renamed = rename(plan, &mut |column| {
            let copy = renaming.entry(column);
            *copy.or_insert_with(|| self.ids.column_like(column))
        });
        (renamed, renaming)
    }
}

/// Equal for subtrees that correspond, and seldom for others.
pub fn fingerprint(plan: &Plan) -> u64 {
    let mut hasher = FxHasher::default();
    plan.walk(&mut |node| {
        (std::mem::discriminant(&node.op), node.output().len()).hash(&mut hasher);
        if let Op::Scan(scan) = &node.op {
            scan.table.id.hash(&mut hasher);
        }
        node.op
            .for_each_expr(&mut |expr| hash_without_columns(expr, &mut hasher));
    });
    hasher.finish()
}

fn hash_without_columns(expr: &Expr, hasher: &mut FxHasher) {
    if expr.as_column().is_none() {
        expr.kind.hash(hasher);
    }
    for arg in &expr.args {
        hash_without_columns(arg, hasher);
    }
}

/// If `a` and `b` compute the same thing: which column of `b` each of `a`'s is.
pub fn correspondence(a: &Plan, b: &Plan) -> Option<Renaming> {
    let mut renaming = Renaming::default();
    corresponds(a, b, &mut renaming).then_some(renaming)
}

fn corresponds(a: &Plan, b: &Plan, renaming: &mut Renaming) -> bool {
    let mut inputs = a.inputs.iter().zip(&b.inputs);
    if a.inputs.len() != b.inputs.len() || !inputs.all(|(a, b)| corresponds(a, b, renaming)) {
        return false;
    }
    let mut theirs = Vec::new();
    b.op.for_each_own_column(&mut |column| theirs.push(column));
    let mut theirs = theirs.into_iter();
    a.op.for_each_own_column(&mut |column| {
        let counterpart = theirs.next().unwrap_or(column);
        renaming.entry(column).or_insert(counterpart);
    });
    let renamed = map_columns(&a.op, &mut |id| *renaming.get(&id).unwrap_or(&id));
    anonymous(renamed) == anonymous(b.op.clone())
}

/// Without the names and places that do not bear on its rows.
fn anonymous(mut op: Op) -> Op {
    for predicate in predicates_of(&mut op) {
        (predicate.id, predicate.span) = (PredicateId(0), Span::NONE);
    }
    if let Op::Scan(Scan { alias, .. }) | Op::BufferScan(BufferScan { alias, .. }) = &mut op {
        *alias = "".into();
    }
    op
}

fn predicates_of(op: &mut Op) -> Vec<&mut Predicate> {
    match op {
        Op::Filter(predicates) => predicates.iter_mut().collect(),
        Op::Join(join) => join.conditions.iter_mut().chain(&mut join.test).collect(),
        _ => Vec::new(),
    }
}

/// The buffer that the operator fills or reads.
fn buffer_of(op: &mut Op) -> Option<&mut BufferId> {
    match op {
        Op::With(cte) => Some(&mut cte.buffer),
        Op::BufferScan(scan) => Some(&mut scan.buffer),
        Op::Join(join) => join.domain.as_mut().map(|domain| &mut domain.buffer),
        Op::SetOperation(set) => set.recursive.as_mut(),
        _ => None,
    }
}

/// The operator with every column that it reads or defines replaced.
fn map_columns(op: &Op, new: &mut dyn FnMut(ColumnId) -> ColumnId) -> Op {
    let mut op = op.clone();
    op.for_each_expr_mut(&mut |expr| {
        *expr = expr.replace(&mut |part| Some(Expr::column(new(part.as_column()?), part.ty)))
    });
    let mut rename = |column: &mut ColumnId| *column = new(*column);
    match &mut op {
        Op::Scan(Scan { columns, .. }) | Op::BufferScan(BufferScan { columns, .. }) => {
            columns.iter_mut().for_each(|(column, _)| rename(column))
        }
        Op::Values { columns, .. } | Op::With(Cte { columns, .. }) => {
            columns.iter_mut().for_each(rename)
        }
        Op::Series { column, .. } => rename(column),
        Op::Project(items) => items.iter_mut().for_each(|item| rename(&mut item.column)),
        Op::Window(calls) => calls.iter_mut().for_each(|call| rename(&mut call.column)),
        Op::SetOperation(set) => {
            set.columns.iter_mut().for_each(&mut rename);
            set.sources.iter_mut().flatten().for_each(rename);
        }
        Op::Aggregate(aggregate) => {
            for group in &mut aggregate.groups {
                rename(&mut group.column);
            }
            for call in &mut aggregate.aggregates {
                rename(&mut call.column);
            }
            if let Some(sets) = &mut aggregate.grouping_sets {
                rename(&mut sets.id);
            }
        }
        Op::Join(join) => {
            join.dropped = join.dropped.iter().map(&mut *new).collect();
            if let Some(domain) = &mut join.domain {
                domain.columns.iter_mut().for_each(|id| *id = new(*id));
            }
            if let JoinKind::Mark(mark) = &mut join.kind {
                *mark = new(*mark);
            }
        }
        _ => {}
    }
    op
}
