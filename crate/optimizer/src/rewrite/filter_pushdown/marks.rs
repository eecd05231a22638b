//! A mark join whose mark is only tested becomes a semi or an anti join.

use plan::{ColumnId, ColumnSet, Expr, ExprKind, JoinKind, Op, Plan, Predicate};

use super::bag::Item;
use super::site::Site;
use super::*;
use crate::properties::columns::reads;
use crate::properties::nulls::never_null;

impl Pushdown<'_, '_> {
    /// If a filter keeps only the marked rows, or only the unmarked: the join that does the same.
    #[inline(never)]
    pub(super) fn resolve_mark(&mut self, site: &mut Site, mark: ColumnId) -> Option<Plan> {
        let (plan, items) = (site.plan, &mut site.above.items);
        let tests_mark = |item: &Item| tested_column(&item.predicate.expr) == Some(mark);
        let test = items.remove(items.iter().position(tests_mark)?);
        let wants_match = test.predicate.expr.kind != ExprKind::Not;
        let join = site.operator();
        let is_two_valued =
            |test: &Predicate| never_null(&test.expr, &plan.inputs, self.cx.env.facts);
        let (rule, sentence);
        if wants_match {
            (join.kind, rule) = (JoinKind::Semi, &MARK_TO_SEMI);
            sentence = "Only the rows that {} marks are wanted, so it becomes a semi join, which stops at the first match.";
        } else if join.test.iter().all(is_two_valued) {
            (join.kind, rule) = (JoinKind::Anti, &MARK_TO_ANTI);
            sentence =
                "Only the rows that {} finds no match for are wanted, so it becomes an anti join.";
        } else {
            (join.kind, rule) = (JoinKind::NullAwareAnti, &MARK_TO_ANTI);
            sentence = "Only unmarked rows are wanted, so {} becomes an anti join. It must be null-aware: a NULL on either side makes NOT IN unknown.";
        }
        if join.kind != JoinKind::NullAwareAnti {
            join.conditions.extend(join.test.take());
        }
        let mut converted = plan.with_op(Op::Join(join.clone()));
        let in_use = self.marks_in_use.get_or_insert_with(|| in_use(self.root));
        if in_use.contains(mark) {
            // The new projection reads the marks of the joins below, so those must stay too.
            in_use.add_all(plan.output());
            let constant = [(mark, Expr::boolean(wants_match))];
            converted = self.cx.project(plan.output(), converted, &constant);
        }
        if self.cx.is_recording() {
            self.cx.graft(site.top, &site.above.over(converted.clone()));
        }
        self.cx.report_applied(rule, plan.id, sentence, &[plan]);
        Some(converted)
    }
}

/// The columns that anything reads, besides one filter that tests a mark.
fn in_use(root: &Plan) -> ColumnSet {
    let (mut tested, mut read) = (ColumnSet::default(), root.output().clone());
    root.walk(&mut |node| {
        let Op::Filter(predicates) = &node.op else {
            return read.add_all(&reads(node));
        };
        for predicate in predicates {
            match tested_column(&predicate.expr) {
                Some(column) if !tested.contains(column) => tested.insert(column),
                _ => read.add_all(&predicate.expr.columns()),
            }
        }
    });
    read
}

/// The column of `m` or `NOT m`.
fn tested_column(expr: &Expr) -> Option<ColumnId> {
    match expr.parts() {
        (ExprKind::Not, [operand]) => operand.as_column(),
        _ => expr.as_column(),
    }
}
