//! A table's rows. Filters in the scan propose counts, of which the least wins; whatever is left
//! above the scan keeps a fifth, once.

use plan::{Comparison, Expr, ExprKind, ScalarFunction, Value};
use smallvec::SmallVec;

use super::DEFAULT_SELECTIVITY;
use super::forest::Domain;
use crate::estimate::column::plain_column;
use crate::estimate::condition::{constant, is_equality};
use crate::estimate::table::Basis;
use crate::estimate::{Column, Figure, Filter, FilteredTable, PlanEstimator, Shape};

/// An IN list of this many constants becomes a join, which tells nothing of the column's values.
const LONG_LIST: usize = 5;

/// What one filter does to its table's estimate. By default, nothing.
#[derive(Default)]
struct Effect {
    /// The rows that it proposes.
    proposal: Option<Figure>,
    in_scan: bool,
    above_scan: bool,
    /// The selectivity that the user has stated for it.
    stated: Option<Figure>,
}

pub fn filtered_rows(cx: &PlanEstimator, table: &FilteredTable) -> Figure {
    rows_after(cx, table, &effects(cx, table))
}

/// DuckDB gives a filter no selectivity of its own. This is what the estimate falls by because of each.
pub fn shown_selectivities(cx: &PlanEstimator, table: &FilteredTable) -> Vec<f64> {
    let mut effects = effects(cx, table);
    let with_all = rows_after(cx, table, &effects).value;
    let mut shown = Vec::new();
    for at in 0..effects.len() {
        let effect = std::mem::take(&mut effects[at]);
        let without = rows_after(cx, table, &effects).value;
        shown.push(match &effect.stated {
            Some(stated) => stated.value,
            // A weak equality takes the place of the fifth that other filters keep, and so can raise the estimate.
            None if without > 0.0 => (with_all / without).min(1.0),
            None => 1.0,
        });
        effects[at] = effect;
    }
    shown
}

fn rows_after(cx: &PlanEstimator, table: &FilteredTable, effects: &[Effect]) -> Figure {
    let proposals = || effects.iter().filter_map(|effect| effect.proposal.as_ref());
    let stated = || effects.iter().filter_map(|effect| effect.stated.as_ref());
    let fifth = |rows: f64| (rows * DEFAULT_SELECTIVITY).floor().max(1.0).min(rows);
    let all = cx.table_rows(table.scan().table.id);
    let mut rows = proposals().map(|it| it.value).fold(all, f64::min);
    let mut figure = if rows < all {
        cx.figure(rows, "the least proposal", &[])
    } else {
        cx.figure_with(rows, || format!("rows({})", table.scan().table.name))
    };
    if !effects.is_empty() {
        figure =
            figure.assuming("Only the most selective equality counts; other filters keep a fifth.");
    }
    if rows == all && effects.iter().any(|effect| effect.in_scan) {
        rows = fifth(rows);
        figure = figure.then(rows, "× 0.2 for filters in the scan", &[]);
    }
    if effects.iter().any(|effect| effect.above_scan) {
        rows = fifth(rows);
        figure = figure.then(rows, "× 0.2 for filters above the scan", &[]);
    }
    rows = stated().fold(rows, |rows, stated| rows * stated.value);
    let figure = figure.then(rows, "× what is stated", &[]);
    figure.from(proposals()).from(stated())
}

fn effects(cx: &PlanEstimator, table: &FilteredTable) -> SmallVec<[Effect; 4]> {
    let filters = table.filters.iter();
    filters.map(|filter| effect(cx, table, filter)).collect()
}

fn effect(cx: &PlanEstimator, table: &FilteredTable, filter: &Filter) -> Effect {
    let mut effect = Effect::default();
    if filter.basis == Basis::Stated {
        effect.stated = Some(filter.selectivity.clone());
        return effect;
    }
    let [position] = filter.positions[..] else {
        effect.above_scan = true;
        return effect;
    };
    let column = cx.model.column(cx, &table.scan().table, position);
    let nulls = column.statistics.and_then(|it| it.null_fraction);
    let null_free = column.declared_not_null || nulls == Some(0.0);
    let mut scanned: SmallVec<[&Expr; 2]> = SmallVec::new();
    for expr in filter.exprs() {
        let place = place(expr);
        effect.above_scan |= place != Place::Scan;
        if place != Place::Hinted {
            scanned.push(expr);
        }
    }
    let all_scanned = scanned.len() == filter.predicates.len();
    if null_free && all_scanned && scanned.iter().all(|expr| always_true(&column, expr)) {
        return effect;
    }
    effect.in_scan = !scanned.is_empty();
    let rows = column.rows;
    let proposal = if is_equal_to_constant(filter) {
        let distinct = Domain::of(&column).values;
        cx.figure(
            (rows / distinct).ceil(),
            "⌈{} ÷ {} distinct⌉",
            &[rows, distinct],
        )
        .assuming("Every value is equally common.")
    } else if null_free && scanned.iter().any(|expr| is_general_not_like(expr)) {
        let most = (rows * (1.0 - DEFAULT_SELECTIVITY)).floor();
        cx.figure(most, "⌊0.8 × {}⌋", &[rows])
    } else {
        return effect;
    };
    let proposal = proposal.named(|| cx.conjuncts_sql(scanned));
    effect.proposal = Some(proposal.at(filter.predicates[0].span));
    effect
}

/// Where DuckDB evaluates a conjunct on one column.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Scan,
    Both,
    /// Above the scan, which is only told enough to skip row groups.
    Hinted,
}

fn place(expr: &Expr) -> Place {
    let compares_column = |branch| match Shape::of(branch) {
        Shape::Compare(operand, ..) => operand.as_column().is_some(),
        _ => false,
    };
    match Shape::of(expr) {
        Shape::Like(_, pattern) if !pattern.ignores_case => {
            // A prefix becomes a range in the scan. What follows it is tested above.
            let (prefix, rest) = pattern.split();
            if prefix.is_empty() || rest.chars().all(|character| character == '%') {
                return Place::Scan;
            }
            Place::Both
        }
        _ if let Some(values) = listed(expr) => match consecutive(values) {
            Some(_) => Place::Scan,
            None => Place::Hinted,
        },
        Shape::Or(branches) if branches.iter().all(compares_column) => Place::Hinted,
        _ => Place::Scan,
    }
}

/// The constants of an IN list, or of an OR of equalities.
fn listed(expr: &Expr) -> Option<Vec<Value>> {
    let equal = |branch| match Shape::of(branch) {
        Shape::Compare(operand, Comparison::Equal, value) if operand.as_column().is_some() => value,
        _ => None,
    };
    match Shape::of(expr) {
        Shape::In(operand, items) if plain_column(operand).is_some() => {
            items.iter().map(constant).collect()
        }
        Shape::Or(branches) => branches.iter().map(equal).collect(),
        _ => None,
    }
}

/// The ends of a list of consecutive integers, which DuckDB turns into a range.
fn consecutive(mut values: Vec<Value>) -> Option<(Value, Value)> {
    values.sort();
    for pair in values.windows(2) {
        match pair {
            [Value::Int(a), Value::Int(b)] if a.checked_add(1) == Some(*b) => {}
            _ => return None,
        }
    }
    Some((values.first()?.clone(), values.last()?.clone()))
}

/// Whether bounds prove that a conjunct is true of every row of a column without NULLs.
fn always_true(column: &Column, expr: &Expr) -> bool {
    match Shape::of(expr) {
        Shape::NotNull(operand) => operand.as_column().is_some(),
        Shape::Compare(operand, comparison, Some(value)) => {
            plain_column(operand).is_some() && bounds_prove(column, comparison, &value)
        }
        _ if let Some((low, high)) = listed(expr).and_then(consecutive) => {
            bounds_prove(column, Comparison::GreaterOrEqual, &low)
                && bounds_prove(column, Comparison::LessOrEqual, &high)
        }
        _ => false,
    }
}

fn bounds_prove(column: &Column, comparison: Comparison, value: &Value) -> bool {
    /// Stored bounds of text are only prefixes.
    fn prefix(text: &str) -> &[u8] {
        &text.as_bytes()[..text.len().min(12)]
    }
    let Some((min, max)) = column.bounds() else {
        return false;
    };
    match (comparison, value.as_str()) {
        (Comparison::NotEqual, Some(text)) => {
            min.as_str().is_some_and(|min| prefix(text) < prefix(min))
                || max.as_str().is_some_and(|max| prefix(text) > prefix(max))
        }
        (_, Some(_)) => false,
        (Comparison::NotEqual, None) => value < min || value > max,
        _ => comparison.holds(min.cmp(value)) && comparison.holds(max.cmp(value)),
    }
}

/// `=`, or bounds that leave one value.
fn is_equal_to_constant(filter: &Filter) -> bool {
    let (mut low, mut high) = (None, None);
    for expr in filter.exprs() {
        match Shape::of(expr) {
            Shape::Compare(_, comparison, _) if is_equality(comparison) => return true,
            Shape::In(_, [_]) => return true,
            Shape::Compare(_, Comparison::GreaterOrEqual, value) => low = low.or(value),
            Shape::Compare(_, Comparison::LessOrEqual, value) => high = high.or(value),
            _ => {}
        }
    }
    low.is_some() && low == high
}

/// A NOT LIKE that no rewrite turns into a simpler function.
fn is_general_not_like(expr: &Expr) -> bool {
    if let (ExprKind::Not, [inner]) = expr.parts()
        && inner.kind == ExprKind::Call(ScalarFunction::Like)
        && let Shape::Like(_, pattern) = Shape::of(inner)
    {
        return pattern.text.trim_matches('%').contains(['%', '_']);
    }
    false
}

/// How many values the column's filter lists, if it does.
pub fn list_length(column: &Column) -> Option<usize> {
    let filter = column.own_filter()?;
    if is_equal_to_constant(filter) {
        return Some(1);
    }
    let is_short = |expr: &Expr| expr.kind == ExprKind::Or || expr.args.len() <= LONG_LIST;
    let lists = filter
        .exprs()
        .filter(|expr| is_short(expr) && place(expr) == Place::Hinted);
    lists.filter_map(listed).map(|values| values.len()).min()
}
