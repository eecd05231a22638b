//! Removes a join that supplies no column and changes no row.
//!
//! An outer join loses no row, but repeats one that matches twice: that must be impossible, or not matter.
//! An inner join also loses the rows with no match, so it needs a foreign key to an unfiltered table, and
//! even then a NULL key has no match.

use plan::{AggregateCall, ColumnId, ColumnSet, Join, JoinKind, Op, Plan, Result, Scan, Side};

use super::build::{in_place_of, with_kind};
use super::reasoning::show_chain;
use crate::Context;
use crate::physical::filters_over;
use crate::pipeline::{Tables, rules};
use crate::properties::columns::{needed_below, passed_from, position_in, reads};
use crate::properties::dependencies::{Dependencies, at_most_one_match};
use crate::properties::equalities::{equated, is_fixed};
use crate::properties::nulls::column_never_null;

rules! {
    OUTER = "unused_outer_join": "πA(A LEFT JOIN B) → A, if B is unique on the keys or duplicates do not matter",
    UNIQUE_SEMI = "unique_semi_join": "A SEMI JOIN B → A ⋈ B, if B is unique on the keys",
    FOREIGN_KEY = "foreign_key_join": "πA(A ⋈ fk = pk B) → σ fk IS NOT NULL (A)",
}

/// Whether repeating one of a plan's rows could change the result.
#[derive(Clone, Copy, PartialEq)]
enum Duplicates {
    Matter,
    Ignored,
}

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    Ok(visit(plan, &cx.result_columns(), Duplicates::Matter, cx))
}

/// `needed` holds the columns that the operators above read.
fn visit(plan: &Plan, needed: &ColumnSet, duplicates: Duplicates, cx: &mut Context) -> Plan {
    if plan.inputs.is_empty() {
        return plan.clone();
    }
    for side in [Side::Right, Side::Left] {
        if let Some(rest) = eliminate(plan, side, needed, duplicates, cx) {
            return visit(&rest, needed, duplicates, cx);
        }
    }
    let ignores = |call: &AggregateCall| call.distinct || call.function.ignores_duplicates();
    let duplicates = match &plan.op {
        Op::Aggregate(aggregate) if aggregate.aggregates.iter().all(ignores) => Duplicates::Ignored,
        Op::SetOperation(set) if !set.all => Duplicates::Ignored,
        Op::Join(join) if join.kind != JoinKind::Single => duplicates,
        Op::Filter(_) | Op::Project(_) | Op::Sort(_) => duplicates,
        _ => Duplicates::Matter,
    };
    let Op::Project(items) = &plan.op else {
        let needed = needed_below(plan, needed);
        return plan.map_inputs(&mut |input| visit(input, &needed, duplicates, cx));
    };
    // What nothing uses of a projection does not keep a join alive, and goes with it.
    let mut read = ColumnSet::default();
    for item in items.iter().filter(|item| needed.contains(item.column)) {
        item.expr.for_each_column(&mut |column| read.insert(column));
    }
    let input = visit(plan.input(), &read, duplicates, cx);
    if input.same(plan.input()) {
        return plan.clone();
    }
    let mut items = items.clone();
    items.retain(|item| item.expr.reads_only(input.output()));
    in_place_of(plan, Op::Project(items), [input])
}

/// The join without its input on `side`, if it can do without.
fn eliminate(
    plan: &Plan,
    side: Side,
    needed: &ColumnSet,
    duplicates: Duplicates,
    cx: &mut Context,
) -> Option<Plan> {
    let join = plan.as_join()?;
    if join.domain.is_some() && join.kind != JoinKind::Left {
        return None;
    }
    let gone = &plan.inputs[side.index()];
    let rest = &plan.inputs[side.other().index()];
    let as_postgres = cx.rewrites_as_postgres();
    match (join.kind, side) {
        // PostgreSQL looks only at the keys of a single relation, and not at foreign keys.
        _ if as_postgres && filters_over(gone).1.as_join().is_some() => return None,
        (JoinKind::Semi, Side::Right) if as_postgres => return as_inner(plan, join, cx),
        (JoinKind::Inner, _) if as_postgres => return None,
        (JoinKind::Inner, _) | (JoinKind::Semi, Side::Right) => {
            return without_referenced(plan, gone, rest, needed, cx);
        }
        (JoinKind::Left, Side::Right) | (JoinKind::Right, Side::Left)
            if !needed.intersects(gone.output()) => {}
        _ => return None,
    }
    let tables = Tables(gone);
    let mut reason = "repeated rows make no difference above it";
    if duplicates == Duplicates::Matter || as_postgres {
        let dependencies = Dependencies::of_matches(plan, side, cx);
        if !dependencies.is_unique(rest.output()) {
            let sentence = "Nothing reads {}, but {} stays: it repeats a row that matches twice.";
            cx.declined(&OUTER, plan, sentence, &[&tables, plan]);
            return None;
        }
        show_chain(&dependencies, rest.output(), gone.output(), cx);
        reason = "no row can match it twice";
    }
    if as_postgres {
        cx.findings.notes.leftovers.add_all(&reads(plan));
    }
    let (after, sentence) = (rest.clone(), "Nothing reads {}, and {}, so {} is removed.");
    Some(cx.applied(&OUTER, plan, after, sentence, &[&tables, &reason, plan]))
}

fn as_inner(plan: &Plan, join: &Join, cx: &mut Context) -> Option<Plan> {
    // Once a constant has taken an equality's place, PostgreSQL has no join condition to go by.
    if join.conditions.iter().all(|it| {
        plan.join_key(&it.expr)
            .is_some_and(|(_, key)| is_fixed(key, &plan.inputs[1]))
    }) {
        return None;
    }
    let inner = plan.with_op(Op::Join(with_kind(join, JoinKind::Inner)));
    let sentence =
        "No row can match twice, so {} becomes an inner join, which can be done in more orders.";
    at_most_one_match(plan, Side::Right, cx)
        .then(|| cx.applied(&UNIQUE_SEMI, plan, inner, sentence, &[plan]))
}

/// If the join follows a foreign key from `rest` to the table `gone`, and needs only that key of it.
fn without_referenced(
    plan: &Plan,
    gone: &Plan,
    rest: &Plan,
    needed: &ColumnSet,
    cx: &mut Context,
) -> Option<Plan> {
    let Op::Scan(scan) = &gone.op else {
        return None;
    };
    let conditions = plan.op.predicates();
    let is_needed = |column: &ColumnId| needed.contains(*column) && plan.output().contains(*column);
    let wanted = || gone.output().iter().filter(is_needed);
    if !cx.env.settings.passes.use_keys || wanted().count() > conditions.len() {
        return None;
    }
    let (mut keys, mut referenced) = (Vec::new(), Vec::new());
    for condition in conditions {
        let [mut from, mut to] = equated(&condition.expr)?;
        if gone.output().contains(from) {
            (from, to) = (to, from);
        }
        let spans = rest.output().contains(from) && gone.output().contains(to);
        if !spans || cx.ids[from].ty != cx.ids[to].ty {
            return None;
        }
        keys.push(from);
        referenced.push(to);
    }
    if !is_foreign_key(scan_of(rest, *keys.first()?)?, &keys, scan, &referenced) {
        return None;
    }
    // The foreign key stands in for the key that it references.
    let (mut output, mut copies) = (rest.output().clone(), Vec::new());
    for column in wanted() {
        let position = referenced.iter().position(|key| *key == column)?;
        output.insert(column);
        copies.push((column, cx.ids.reference(keys[position])));
    }
    let mut tests = Vec::new();
    for (&key, condition) in keys.iter().zip(conditions) {
        if !column_never_null(rest, key, cx.env.facts) {
            tests.push(condition.with_expr(cx.ids.reference(key).test_not_null()));
        }
    }
    let mut after = cx.filter(tests, rest.clone());
    if !copies.is_empty() {
        after = cx.project(&output, after, &copies);
    }
    let sentence = "The foreign key {} promises exactly one row of {}, and nothing else of that row is read, so {} is removed.";
    Some(cx.applied(&FOREIGN_KEY, plan, after, sentence, &[&keys, gone, plan]))
}

/// Whether the columns `from` of `child` are declared to reference `to`, which hold a key of `parent`.
fn is_foreign_key(child: &Scan, from: &[ColumnId], parent: &Scan, to: &[ColumnId]) -> bool {
    let positions = |(&a, &b)| (position_in(child, a), position_in(parent, b));
    let joined: Vec<_> = from.iter().zip(to).map(positions).collect();
    child.table.foreign_keys.iter().any(|key| {
        let mut pairs = key.columns.iter().zip(&key.referenced);
        let is_referenced = |unique: &[usize]| unique.iter().all(|at| key.referenced.contains(at));
        key.table == parent.table.id
            && key.columns.len() == joined.len()
            && pairs.all(|(&a, &b)| joined.contains(&(Some(a), Some(b))))
            && parent.table.keys().any(is_referenced)
    })
}

/// The scan whose `column` reaches `plan`'s output unchanged.
fn scan_of(plan: &Plan, column: ColumnId) -> Option<&Scan> {
    match &plan.op {
        Op::Scan(scan) => Some(scan),
        _ => scan_of(passed_from(plan, column)?, column),
    }
}
