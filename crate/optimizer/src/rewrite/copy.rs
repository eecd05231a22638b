//! Copying a subtree under new identities, and telling whether two subtrees are such copies.

use std::hash::{Hash, Hasher};

use plan::{BufferId, ColumnId, Expr, JoinKind, Op, Plan, Predicate, PredicateId, Span};
use rustc_hash::FxHashMap;

use crate::Context;

/// From the columns of one subtree to those of its copy.
pub type Renaming = FxHashMap<ColumnId, ColumnId>;

impl Context<'_> {
    /// A second `plan`, which can stand beside the first.
    pub(crate) fn copy(&mut self, plan: &Plan) -> (Plan, Renaming) {
        let (renamed, renaming) = self.with_new_columns(plan);
        let mut buffers: FxHashMap<BufferId, BufferId> = FxHashMap::default();
        renamed.walk(&mut |node| {
            let mut op = node.op.clone();
            if let Some(buffer) = buffer_of(&mut op).filter(|_| !node.inputs.is_empty()) {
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
            let inputs: Vec<_> = plan
                .inputs
                .iter()
                .map(|input| rename(input, column))
                .collect();
            Plan::new(plan.id, plan.span, map_columns(&plan.op, column), inputs)
        }
        let mut renaming = Renaming::default();
        let renamed = rename(plan, &mut |column| {
            *renaming
                .entry(column)
                .or_insert_with(|| self.ids.column_like(column))
        });
        (renamed, renaming)
    }
}

/// Equal for subtrees that correspond, and seldom for others.
pub fn fingerprint(plan: &Plan) -> u64 {
    let mut hasher = rustc_hash::FxHasher::default();
    plan.walk(&mut |node| {
        (std::mem::discriminant(&node.op), node.output().len()).hash(&mut hasher);
        if let Op::Scan(scan) = &node.op {
            scan.table.id.hash(&mut hasher);
        }
        node.op.for_each_expr(&mut |expr| {
            expr.any(&mut |part| {
                part.as_column()
                    .is_none()
                    .then_some(&part.kind)
                    .hash(&mut hasher);
                false
            });
        });
    });
    hasher.finish()
}

/// If `a` and `b` compute the same thing: which column of `b` each of `a`'s is.
pub fn correspondence(a: &Plan, b: &Plan) -> Option<Renaming> {
    fn matches(a: &Plan, b: &Plan, renaming: &mut Renaming) -> bool {
        if a.inputs.len() != b.inputs.len()
            || !a
                .inputs
                .iter()
                .zip(&b.inputs)
                .all(|(a, b)| matches(a, b, renaming))
        {
            return false;
        }
        let mut theirs = Vec::new();
        b.op.for_each_own_column(&mut |column| theirs.push(column));
        let mut theirs = theirs.into_iter();
        a.op.for_each_own_column(&mut |column| {
            renaming
                .entry(column)
                .or_insert(theirs.next().unwrap_or(column));
        });
        anonymous(map_columns(&a.op, &mut |column| {
            *renaming.get(&column).unwrap_or(&column)
        })) == anonymous(b.op.clone())
    }
    let mut renaming = Renaming::default();
    matches(a, b, &mut renaming).then_some(renaming)
}

/// Without the names and places that do not bear on its rows.
fn anonymous(mut op: Op) -> Op {
    for predicate in predicates_of(&mut op) {
        (predicate.id, predicate.span) = (PredicateId(0), Span::NONE);
    }
    if let Op::Scan(plan::Scan { alias, .. }) | Op::BufferScan(plan::BufferScan { alias, .. }) =
        &mut op
    {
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
    let named: Vec<&mut ColumnId> = match &mut op {
        Op::Scan(plan::Scan { columns, .. }) | Op::BufferScan(plan::BufferScan { columns, .. }) => {
            columns.iter_mut().map(|(column, _)| column).collect()
        }
        Op::Values { columns, .. } | Op::With(plan::Cte { columns, .. }) => {
            columns.iter_mut().collect()
        }
        Op::Series { column, .. } => vec![column],
        Op::Project(items) => items.iter_mut().map(|item| &mut item.column).collect(),
        Op::Window(calls) => calls.iter_mut().map(|call| &mut call.column).collect(),
        Op::SetOperation(set) => set
            .columns
            .iter_mut()
            .chain(set.sources.iter_mut().flatten())
            .collect(),
        Op::Aggregate(aggregate) => {
            let groups = aggregate.groups.iter_mut().map(|group| &mut group.column);
            let calls = aggregate.aggregates.iter_mut().map(|call| &mut call.column);
            groups
                .chain(calls)
                .chain(aggregate.grouping_sets.as_mut().map(|sets| &mut sets.id))
                .collect()
        }
        Op::Join(join) => {
            join.dropped = join.dropped.iter().map(&mut *new).collect();
            let mark = if let JoinKind::Mark(mark) = &mut join.kind {
                Some(mark)
            } else {
                None
            };
            join.domain
                .iter_mut()
                .flat_map(|domain| &mut domain.columns)
                .chain(mark)
                .collect()
        }
        _ => Vec::new(),
    };
    named.into_iter().for_each(|column| *column = new(*column));
    op
}
