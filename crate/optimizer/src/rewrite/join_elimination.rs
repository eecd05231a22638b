//! Removes a join that supplies no column and changes no row.
//!
//! An outer join loses no row, but repeats one that matches twice: that must be impossible, or not matter.
//! An inner join also loses the rows with no match, so it needs a foreign key to an unfiltered table, and
//! even then a NULL key has no match.

use plan::{ColumnId, ColumnSet, Comparison, Join, JoinKind, Op, Plan, Result, Scan, Side};

use super::build::needed_below;
use super::filter_pushdown::Tables;
use super::reasoning::show_chain;
use crate::Context;
use crate::pipeline::rules;
use crate::properties::dependencies::{Dependencies, at_most_one_match};
use crate::properties::nulls::column_never_null;

rules! {
    OUTER = "unused_outer_join": "πA(A LEFT JOIN B) → A, if B is unique on the keys or duplicates do not matter",
    FOREIGN_KEY = "foreign_key_join": "πA(A ⋈ fk = pk B) → σ fk IS NOT NULL (A)",
}

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    Ok(visit(plan, &cx.result_columns(), true, cx))
}

/// `counted` says whether repeating one of `plan`'s rows could change the result.
fn visit(plan: &Plan, needed: &ColumnSet, counted: bool, cx: &mut Context) -> Plan {
    if plan.inputs.is_empty() {
        return plan.clone();
    }
    if let Some(join) = plan
        .as_join()
        .filter(|join| join.domain.is_none() || join.kind == JoinKind::Left)
        && let Some(rest) = [Side::Right, Side::Left]
            .into_iter()
            .find_map(|side| eliminate(plan, join, side, needed, counted, cx))
    {
        return visit(&rest, needed, counted, cx);
    }
    let counted = match &plan.op {
        Op::Aggregate(aggregate) => !aggregate
            .aggregates
            .iter()
            .all(|call| call.distinct || call.function.ignores_duplicates()),
        Op::SetOperation(set) => set.all,
        Op::Join(join) => counted || join.kind == JoinKind::Single,
        Op::Filter(_) | Op::Project(_) | Op::Sort(_) => counted,
        _ => true,
    };
    let Op::Project(items) = &plan.op else {
        let needed = needed_below(plan, needed);
        return plan.map_inputs(&mut |input| visit(input, &needed, counted, cx));
    };
    // What nothing uses of a projection does not keep a join alive, and goes with it.
    let mut read = ColumnSet::default();
    items
        .iter()
        .filter(|item| needed.contains(item.column))
        .for_each(|item| item.expr.for_each_column(&mut |column| read.insert(column)));
    let input = visit(plan.input(), &read, counted, cx);
    if input.same(plan.input()) {
        return plan.clone();
    }
    let items = items
        .iter()
        .filter(|item| item.expr.reads_only(input.output()))
        .cloned()
        .collect();
    Plan::new(plan.id, plan.span, Op::Project(items), [input])
}

/// The join without its input on `side`, if it can do without.
fn eliminate(
    plan: &Plan,
    join: &Join,
    side: Side,
    needed: &ColumnSet,
    counted: bool,
    cx: &mut Context,
) -> Option<Plan> {
    let (gone, rest) = (
        &plan.inputs[side.index()],
        &plan.inputs[side.other().index()],
    );
    let trusts_keys = cx.env.settings.passes.use_keys;
    match (join.kind, side, &gone.op) {
        (JoinKind::Left, Side::Right, _) | (JoinKind::Right, Side::Left, _)
            if !needed.intersects(gone.output()) =>
        {
            let reason = if !counted {
                "repeated rows make no difference above it"
            } else if at_most_one_match(plan, side, cx) {
                show_chain(
                    &Dependencies::of_matches(plan, side, cx),
                    rest.output(),
                    gone.output(),
                    cx,
                );
                "no row can match it twice"
            } else {
                cx.declined(
                    &OUTER,
                    plan,
                    "Nothing reads {}, but {} stays: it repeats a row that matches twice.",
                    &[&Tables(gone), plan],
                );
                return None;
            };
            Some(cx.applied(
                &OUTER,
                plan,
                rest.clone(),
                "Nothing reads {}, and {}, so {} is removed.",
                &[&Tables(gone), &reason, plan],
            ))
        }
        (JoinKind::Inner, _, Op::Scan(scan)) | (JoinKind::Semi, Side::Right, Op::Scan(scan))
            if trusts_keys =>
        {
            without_referenced(plan, scan, gone, rest, needed, cx)
        }
        _ => None,
    }
}

/// If the join follows a foreign key from `rest` to the table `gone`, and needs only that key of it.
fn without_referenced(
    plan: &Plan,
    scan: &Scan,
    gone: &Plan,
    rest: &Plan,
    needed: &ColumnSet,
    cx: &mut Context,
) -> Option<Plan> {
    let conditions = plan.op.predicates();
    let is_needed = |column: &ColumnId| needed.contains(*column) && plan.output().contains(*column);
    if gone.output().iter().filter(is_needed).count() > conditions.len() {
        return None;
    }
    let pair = |condition: &plan::Predicate| {
        let (Comparison::Equal, a, b) = condition
            .expr
            .as_comparison()
            .filter(|(_, a, b)| a.ty == b.ty)?
        else {
            return None;
        };
        let (a, b) = (a.as_column()?, b.as_column()?);
        [(a, b), (b, a)]
            .into_iter()
            .find(|(from, to)| rest.output().contains(*from) && gone.output().contains(*to))
    };
    let pairs: Vec<(ColumnId, ColumnId)> = conditions.iter().map(pair).collect::<Option<_>>()?;
    let referrer = scan_of(rest, pairs.first()?.0)?;
    let position = |scan: &Scan, column| {
        scan.columns
            .iter()
            .find(|(id, _)| *id == column)
            .map(|(_, position)| *position)
    };
    let follows = |key: &plan::ForeignKey| {
        let is_joined = |(&from, &to)| {
            pairs.iter().any(|pair| {
                position(referrer, pair.0) == Some(from) && position(scan, pair.1) == Some(to)
            })
        };
        let is_unique = || {
            scan.table
                .keys()
                .any(|unique| unique.iter().all(|column| key.referenced.contains(column)))
        };
        key.table == scan.table.id
            && key.columns.len() == pairs.len()
            && key.columns.iter().zip(&key.referenced).all(is_joined)
            && is_unique()
    };
    let stand_in = |column: ColumnId| {
        pairs
            .iter()
            .find(|pair| pair.1 == column)
            .map(|pair| pair.0)
    };
    if !referrer.table.foreign_keys.iter().any(follows)
        || !gone
            .output()
            .iter()
            .filter(is_needed)
            .all(|column| stand_in(column).is_some())
    {
        return None;
    }

    let keys: Vec<_> = pairs.iter().map(|pair| pair.0).collect();
    let nullable = keys
        .iter()
        .zip(conditions)
        .filter(|(key, _)| !column_never_null(rest, **key, cx.env.facts));
    let tests: Vec<_> = nullable
        .map(|(key, condition)| condition.with_expr(cx.ids.reference(*key).test_not_null()))
        .collect();
    let mut after = cx.filter(tests, rest.clone());
    let copies: Vec<_> = gone
        .output()
        .iter()
        .filter(is_needed)
        .filter_map(|column| Some((column, cx.ids.reference(stand_in(column)?))))
        .collect();
    if !copies.is_empty() {
        let output = rest
            .output()
            .iter()
            .chain(copies.iter().map(|copy| copy.0))
            .collect();
        after = cx.project(&output, after, &|column| {
            Some(copies.iter().find(|copy| copy.0 == column)?.1.clone())
        });
    }
    let sentence = "The foreign key {} promises exactly one row of {}, and nothing else of that row is read, so {} is removed.";
    Some(cx.applied(&FOREIGN_KEY, plan, after, sentence, &[&keys, gone, plan]))
}

/// The scan whose `column` reaches `plan`'s output unchanged.
fn scan_of(plan: &Plan, column: ColumnId) -> Option<&Scan> {
    match &plan.op {
        Op::Scan(scan) => Some(scan),
        op => scan_of(
            plan.inputs[op.passed_inputs()]
                .iter()
                .find(|input| input.output().contains(column))?,
            column,
        ),
    }
}
