//! Filters that nobody wrote, but that follow from those that were. Join conditions are never derived
//! or removed here: the query graph keeps the edges that were written.

use plan::{ColumnId, ColumnSet, Comparison, Expr, ExprKind, JoinKind, Plan, Predicate};

use super::site::Site;
use super::*;
use crate::Derived;
use crate::pipeline::Tables;
use crate::properties::equalities::{equated, equated_columns};
use crate::rewrite::inspect::is_kind;

/// Predicates are compared in pairs here, so only this many take part.
const MOST: usize = 256;

/// Copies comparisons with constants along the equalities of a block of inner joins.
#[inline(never)]
pub fn transitive(site: &mut Site, cx: &mut Context) {
    if !cx.env.settings.passes.derive_filters {
        return;
    }
    let mut known: Vec<_> = site.above.items.iter().map(|i| &i.predicate).collect();
    gather_conditions(site.plan, &mut known);
    let equalities = within_tables(&known, site.plan, cx);
    for [source, link, derived] in consequences(&known, &known, site.plan.output(), cx) {
        site.above.add(derived.clone(), cx);
        let sentence = "{} and {} imply {}, which is pushed down too.";
        site.applied(&TRANSITIVE, sentence, &[&source, &link, &derived], cx);
    }
    for derived in equalities {
        site.above.add(derived.clone(), cx);
        let sentence = "The joins make two columns of one table equal, so {} is pushed down too.";
        site.applied(&TRANSITIVE, sentence, &[&derived], cx);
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
    for input in &plan.inputs {
        if is_kind(input, JoinKind::Inner) {
            gather_conditions(input, known);
        }
    }
}

/// Copies the filters of an outer, semi or anti join's `kept` side to the other. Never the reverse: a
/// row with no partner is not removed.
pub fn across(site: &mut Site, kept: usize, cx: &mut Context) {
    if !cx.env.settings.passes.derive_filters || site.below[kept].items.is_empty() {
        return;
    }
    let (plan, other) = (site.plan, 1 - kept);
    let items = site.below.iter().flat_map(|bag| &bag.items);
    let known: Vec<_> = items.map(|item| &item.predicate).collect();
    let links: Vec<_> = site.join.iter().flat_map(|join| &join.conditions).collect();
    for [source, link, derived] in consequences(&known, &links, plan.inputs[other].output(), cx) {
        site.bag_of(other, cx).add(derived.clone(), cx);
        let sentence = "Given {} and {}, only a row with {} can match.";
        site.applied(&TRANSITIVE, sentence, &[&source, &link, &derived], cx);
    }
}

/// Each new comparison of a `wanted` column with a constant, after the two predicates that imply it.
fn consequences(
    known: &[&Predicate],
    links: &[&Predicate],
    wanted: &ColumnSet,
    cx: &mut Context,
) -> Vec<[Predicate; 3]> {
    if cx.rewrites_as_postgres() {
        return Vec::new();
    }
    let (mut between_columns, mut linked) = (Vec::new(), ColumnSet::default());
    for &link in links {
        if let Some((comparison, left, right)) = link.expr.as_comparison()
            && let (Some(left), Some(right)) = (left.as_column(), right.as_column())
        {
            between_columns.push((link, (left, comparison, right)));
            linked.extend([left, right]);
        }
    }
    let mut bounds: Vec<Predicate> = Vec::new();
    for &predicate in known {
        if let Some((column, comparison, _)) = predicate.expr.as_column_comparison()
            && linked.contains(column)
            && !comparison.is_null_safe()
        {
            bounds.push(predicate.clone());
        }
    }
    // `bounds` is also the work list: a new bound may travel further.
    let (mut found, mut next) = (Vec::new(), 0);
    while next < bounds.len() && bounds.len() < MOST {
        let source = bounds[next].clone();
        next += 1;
        let Some((column, comparison, value)) = source.expr.as_column_comparison() else {
            continue;
        };
        let Some(constant) = source.expr.args.iter().find(|a| a.as_literal().is_some()) else {
            continue;
        };
        for &(link, parts) in &between_columns {
            let Some((target, comparison)) = follow(column, comparison, parts) else {
                continue;
            };
            let new = Some((target, comparison, value));
            let is_new = |bound: &Predicate| bound.expr.as_column_comparison() != new;
            if wanted.contains(target) && bounds.iter().all(is_new) {
                let expr = Expr::compare(comparison, cx.ids.reference(target), constant.clone());
                let derived = cx.derive(expr, &source, Derived::Transitive);
                bounds.push(derived.clone());
                found.push([source.clone(), link.clone(), derived]);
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
    let is_or = |condition: &&Predicate| condition.expr.kind == ExprKind::Or;
    let conditions = site.operator().conditions.iter();
    let ors: Vec<_> = conditions.filter(is_or).cloned().collect();
    if ors.is_empty() || !cx.env.settings.passes.derive_filters {
        return;
    }
    let mut tables = Vec::new();
    for input in &site.plan.inputs {
        gather_tables(input, &mut tables);
    }
    for or in &ors {
        for table in &tables {
            restrict_table(site, or, table, cx);
        }
    }
}

fn restrict_table(site: &mut Site, or: &Predicate, table: &Plan, cx: &mut Context) {
    let name = Tables(table);
    let Some(expr) = restriction(&or.expr, table.output(), cx) else {
        let has_and = or.expr.args.iter().any(|arg| arg.kind == ExprKind::And);
        if has_and && or.expr.columns().intersects(table.output()) {
            let sentence = "{} implies no filter on {}: some branch accepts any of its rows.";
            cx.declined(&IMPLIED_BY_OR, site.plan, sentence, &[or, &name]);
        }
        return;
    };
    if table.op.predicates().iter().all(|known| known.expr != expr) {
        let derived = cx.derive(expr, or, Derived::Implied);
        site.above.id.get_or_insert_with(|| cx.ids.node());
        site.above.items.push(bag::Item::new(derived.clone(), cx));
        let sentence = "Whichever branch of {} holds, {} must satisfy {}. That can sink, though the OR cannot.";
        site.applied(&IMPLIED_BY_OR, sentence, &[or, &name, &derived], cx);
    }
}

fn gather_tables<'a>(plan: &'a Plan, tables: &mut Vec<&'a Plan>) {
    if !is_kind(plan, JoinKind::Inner) {
        return tables.push(plan);
    }
    for input in &plan.inputs {
        gather_tables(input, tables);
    }
}

/// A test of `columns` alone that is true whenever `expr` is.
pub(crate) fn restriction(expr: &Expr, columns: &ColumnSet, cx: &Context) -> Option<Expr> {
    let restrict = |part| restriction(part, columns, cx);
    match expr.parts() {
        (ExprKind::And, parts) => {
            let kept: Vec<_> = parts.iter().filter_map(restrict).collect();
            if kept.is_empty() {
                return None;
            }
            Some(Expr::and(kept))
        }
        (ExprKind::Or, branches) => {
            let distinct: indexmap::IndexSet<_, rustc_hash::FxBuildHasher> =
                branches.iter().map(restrict).collect::<Option<_>>()?;
            Some(Expr::or(distinct))
        }
        _ if expr.reads_only(columns) && !cx.may_fail(expr) => Some(expr.clone()),
        _ => None,
    }
}
