//! Filters that nobody wrote, but that follow from those that were. Join conditions are never derived
//! or removed here: the query graph keeps the edges that were written.

use plan::{ColumnId, Comparison, Expr, JoinKind, Plan, Predicate};

use super::site::{Site, Tables};
use super::*;
use crate::Derived;
use crate::properties::equalities::{equated, equated_columns};

/// Predicates are compared in pairs here, so only this many take part.
const MOST: usize = 256;

/// Copies comparisons with constants along the equalities of a block of inner joins.
pub fn transitive(site: &mut Site, cx: &mut Context) {
    if !cx.env.settings.passes.derive_filters {
        return;
    }
    let mut known: Vec<&Predicate> = site
        .above
        .items
        .iter()
        .map(|item| &item.predicate)
        .collect();
    gather_conditions(site.plan, &mut known);
    let equalities = within_tables(&known, site.plan, cx);
    for (derived, source, link) in consequences(
        &known,
        &known,
        &|column| site.plan.output().contains(column),
        cx,
    ) {
        site.above.add(derived.clone(), cx);
        site.applied(
            &TRANSITIVE,
            "{} and {} imply {}, which goes into the bag too.",
            &[&source, &link, &derived],
            cx,
        );
    }
    for derived in equalities {
        site.above.add(derived.clone(), cx);
        site.applied(
            &TRANSITIVE,
            "The joins make two columns of one table equal, so {} goes into the bag too.",
            &[&derived],
            cx,
        );
    }
}

/// The equalities between two columns of one table that follow from their equalling others.
fn within_tables(known: &[&Predicate], block: &Plan, cx: &mut Context) -> Vec<Predicate> {
    let considered = &known[..known.len().min(MOST)];
    let (columns, classes) = equated_columns(considered.iter().copied());
    let mut tables = Vec::new();
    gather_tables(block, &mut tables);
    let mut found = Vec::new();
    for (at, &b) in columns.iter().enumerate() {
        let Some(table) = tables.iter().find(|table| table.output().contains(b)) else {
            continue;
        };
        let is_twin = |a: &&ColumnId| table.output().contains(**a) && classes.are_equal(a, &b);
        let Some(&a) = columns[..at].iter().find(is_twin) else {
            continue;
        };
        let mut written = known.iter().copied().chain(table.op.predicates());
        if written.any(|p| equated(&p.expr).is_some_and(|pair| pair == [a, b] || pair == [b, a])) {
            continue;
        }
        // The new equality is shown as following from the last of its class.
        let is_in_class = |predicate: &&&Predicate| {
            equated(&predicate.expr).is_some_and(|[column, _]| classes.are_equal(&column, &b))
        };
        if let Some(source) = considered.iter().rfind(is_in_class) {
            let equality =
                Expr::compare(Comparison::Equal, cx.ids.reference(a), cx.ids.reference(b));
            found.push(cx.derive(equality, source, Derived::Transitive));
        }
    }
    found
}

fn gather_conditions<'a>(plan: &'a Plan, known: &mut Vec<&'a Predicate>) {
    known.extend(plan.op.predicates());
    let inner = plan.inputs.iter().filter(|input| {
        input
            .as_join()
            .is_some_and(|join| join.kind == JoinKind::Inner)
    });
    inner.for_each(|input| gather_conditions(input, known));
}

/// Copies the filters of an outer, semi or anti join's `kept` side to the other. Never the reverse: a
/// row with no partner is not removed.
pub fn across(site: &mut Site, kept: usize, cx: &mut Context) {
    if !cx.env.settings.passes.derive_filters || site.below[kept].items.is_empty() {
        return;
    }
    let (plan, other) = (site.plan, 1 - kept);
    let known: Vec<_> = site
        .below
        .iter()
        .flat_map(|bag| &bag.items)
        .map(|item| &item.predicate)
        .collect();
    let links: Vec<_> = site.join.iter().flat_map(|join| &join.conditions).collect();
    for (derived, source, link) in consequences(
        &known,
        &links,
        &|column| plan.inputs[other].output().contains(column),
        cx,
    ) {
        site.bag_of(other, cx).add(derived.clone(), cx);
        site.applied(
            &TRANSITIVE,
            "Given {} and {}, only a row with {} can match.",
            &[&source, &link, &derived],
            cx,
        );
    }
}

/// Each new comparison of a `wanted` column with a constant, with the two predicates that imply it.
fn consequences(
    known: &[&Predicate],
    links: &[&Predicate],
    wanted: &dyn Fn(ColumnId) -> bool,
    cx: &mut Context,
) -> Vec<(Predicate, Predicate, Predicate)> {
    let links: Vec<_> = links
        .iter()
        .filter_map(|link| {
            let (comparison, left, right) = link.expr.as_comparison()?;
            Some((left.as_column()?, comparison, right.as_column()?, *link))
        })
        .collect();
    let linked: ColumnSet = links
        .iter()
        .flat_map(|&(left, _, right, _)| [left, right])
        .collect();
    let is_source = |predicate: &&&Predicate| {
        let comparison = predicate.expr.as_column_comparison();
        comparison.is_some_and(|(column, comparison, _)| {
            linked.contains(column) && !comparison.is_null_safe()
        })
    };
    let mut facts: Vec<Predicate> = known
        .iter()
        .filter(is_source)
        .map(|predicate| (*predicate).clone())
        .collect();
    let mut found = Vec::new();
    let mut next = 0;
    while let Some(source) = facts.get(next).filter(|_| facts.len() < MOST).cloned() {
        next += 1;
        let Some((column, comparison, value)) = source.expr.as_column_comparison() else {
            continue;
        };
        for &(left, relation, right, link) in &links {
            let Some((target, comparison)) = follow(column, comparison, (left, relation, right))
            else {
                continue;
            };
            if wanted(target)
                && !facts.iter().any(|fact| {
                    fact.expr.as_column_comparison() == Some((target, comparison, value))
                })
            {
                let constant = Expr::literal(
                    value.clone(),
                    source
                        .expr
                        .args
                        .iter()
                        .find(|arg| arg.as_literal().is_some())
                        .map_or(cx.ids[target].ty, |arg| arg.ty),
                );
                let derived = cx.derive(
                    Expr::compare(comparison, cx.ids.reference(target), constant),
                    &source,
                    Derived::Transitive,
                );
                facts.push(derived.clone());
                found.push((derived, source.clone(), link.clone()));
            }
        }
    }
    found
}

/// Given `column comparison c` and a link between two columns: the other column, and how it compares with c.
/// Along an inequality a bound travels only from right to left, as in DuckDB.
fn follow(
    column: ColumnId,
    comparison: Comparison,
    (left, link, right): (ColumnId, Comparison, ColumnId),
) -> Option<(ColumnId, Comparison)> {
    use Comparison::*;
    Some(match (link, comparison) {
        (Equal | NotDistinct, _) if column == left => (right, comparison),
        _ if column != right => return None,
        (Equal | NotDistinct, _) | (LessOrEqual, Less) | (GreaterOrEqual, Greater) => {
            (left, comparison)
        }
        (Less, Less | LessOrEqual | Equal) | (LessOrEqual, LessOrEqual | Equal) => (left, link),
        (Greater, Greater | GreaterOrEqual | Equal) | (GreaterOrEqual, GreaterOrEqual | Equal) => {
            (left, link)
        }
        _ => return None,
    })
}

/// If every branch of an OR in the join's condition restricts one table, so does the OR of those restrictions.
pub fn implied_by_or(site: &mut Site, cx: &mut Context) {
    let ors = site
        .operator()
        .conditions
        .iter()
        .filter(|condition| condition.expr.disjuncts().len() > 1);
    let ors: Vec<_> = ors.cloned().collect();
    if ors.is_empty() || !cx.env.settings.passes.derive_filters {
        return;
    }
    let mut tables = Vec::new();
    site.plan
        .inputs
        .iter()
        .for_each(|input| gather_tables(input, &mut tables));
    for (or, table) in ors
        .iter()
        .flat_map(|or| tables.iter().map(move |table| (or, *table)))
    {
        match restriction(&or.expr, table.output(), cx) {
            Some(expr) if !table.op.predicates().iter().any(|known| known.expr == expr) => {
                let derived = cx.derive(expr, or, Derived::Implied);
                site.above.id.get_or_insert_with(|| cx.ids.node());
                site.above.items.push(bag::Item::new(derived.clone(), cx));
                let sentence = "Whichever branch of {} holds, {} must satisfy {}. That can sink, though the OR cannot.";
                site.applied(
                    &IMPLIED_BY_OR,
                    sentence,
                    &[or, &Tables(table), &derived],
                    cx,
                );
            }
            None if or.expr.columns().intersects(table.output())
                && or
                    .expr
                    .args
                    .iter()
                    .any(|branch| branch.conjuncts().len() > 1) =>
            {
                cx.declined(
                    &IMPLIED_BY_OR,
                    site.plan,
                    "{} implies no filter on {}: some branch accepts any of its rows.",
                    &[or, &Tables(table)],
                );
            }
            _ => {}
        }
    }
}

fn gather_tables<'a>(plan: &'a Plan, tables: &mut Vec<&'a Plan>) {
    match plan.as_join() {
        Some(join) if join.kind == JoinKind::Inner => plan
            .inputs
            .iter()
            .for_each(|input| gather_tables(input, tables)),
        _ => tables.push(plan),
    }
}

/// A test of `columns` alone that is true whenever `expr` is.
pub(crate) fn restriction(expr: &Expr, columns: &ColumnSet, cx: &Context) -> Option<Expr> {
    let restrict = |part| restriction(part, columns, cx);
    match expr.parts() {
        (plan::ExprKind::And, parts) => {
            let kept: Vec<_> = parts.iter().filter_map(restrict).collect();
            (!kept.is_empty()).then(|| Expr::and(kept))
        }
        (plan::ExprKind::Or, branches) => {
            let distinct: indexmap::IndexSet<_, rustc_hash::FxBuildHasher> =
                branches.iter().map(restrict).collect::<Option<_>>()?;
            Some(Expr::or(distinct))
        }
        _ => (expr.reads_only(columns) && !cx.may_fail(expr)).then(|| expr.clone()),
    }
}
