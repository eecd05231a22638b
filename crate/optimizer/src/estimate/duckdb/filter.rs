//! A table's rows. Filters in the scan propose counts, of which the least wins; whatever is left
//! above the scan keeps a fifth, once.

use plan::caption::number;
use plan::{Comparison, Expr, ExprKind, ScalarFunction, Value};

use super::{DEFAULT_SELECTIVITY, distinct};
use crate::estimate::column::{Column, plain_column};
use crate::estimate::condition::{Condition, constant, is_equality};
use crate::estimate::filter::{FilteredTable, Group};
use crate::estimate::{Figure, PlanEstimator};

/// An IN list of this many constants becomes a join, which tells nothing of the column's values.
const LONG_LIST: usize = 5;

/// Where DuckDB evaluates a conjunct on one column.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Scan,
    Both,
    /// Above the scan, which is only told enough to skip row groups.
    Hinted,
}

/// The constants of an IN list, or of an OR of equalities.
fn listed(expr: &Expr) -> Option<Vec<Value>> {
    let equal = |branch| match Condition::of(branch) {
        Condition::Compare(operand, Comparison::Equal, value) => {
            value.filter(|_| operand.as_column().is_some())
        }
        _ => None,
    };
    match Condition::of(expr) {
        Condition::In(operand, items) if plain_column(operand).is_some() => {
            items.iter().map(constant).collect()
        }
        Condition::Or(branches) => branches.iter().map(equal).collect(),
        _ => None,
    }
}

/// The ends of a list of consecutive integers, which DuckDB turns into a range.
fn consecutive(mut values: Vec<Value>) -> Option<(Value, Value)> {
    values.sort();
    let adjacent = |pair: &[Value]| matches!(pair, [Value::Int(a), Value::Int(b)] if a.checked_add(1) == Some(*b));
    values
        .windows(2)
        .all(adjacent)
        .then(|| Some((values.first()?.clone(), values.last()?.clone())))?
}

fn place(expr: &Expr) -> Place {
    let compares = |branch| matches!(Condition::of(branch), Condition::Compare(operand, ..) if operand.as_column().is_some());
    match Condition::of(expr) {
        Condition::Like(_, pattern) if !pattern.ignores_case => match pattern.split() {
            (prefix, rest)
                if prefix.is_empty() || rest.chars().all(|character| character == '%') =>
            {
                Place::Scan
            }
            _ => Place::Both,
        },
        _ if let Some(values) = listed(expr) => {
            consecutive(values).map_or(Place::Hinted, |_| Place::Scan)
        }
        Condition::Or(branches) if branches.iter().all(compares) => Place::Hinted,
        _ => Place::Scan,
    }
}

/// Whether bounds prove that a filter keeps every row of a column without NULLs.
fn always_true(column: &Column, expr: &Expr) -> bool {
    let holds = |comparison: Comparison, value: &Value| {
        column
            .bounds()
            .is_some_and(|(min, max)| match (comparison, value.as_str()) {
                // Stored bounds of text are only prefixes.
                (Comparison::NotEqual, Some(text)) => {
                    let prefix = |text: &'_ str| text.bytes().take(12).collect::<Vec<_>>();
                    min.as_str().is_some_and(|min| prefix(text) < prefix(min))
                        || max.as_str().is_some_and(|max| prefix(text) > prefix(max))
                }
                (_, Some(_)) => false,
                (Comparison::NotEqual, None) => value < min || value > max,
                _ => comparison.holds(min.cmp(value)) && comparison.holds(max.cmp(value)),
            })
    };
    match Condition::of(expr) {
        Condition::NotNull(operand) => operand.as_column().is_some(),
        Condition::Compare(operand, comparison, Some(value)) => {
            plain_column(operand).is_some() && holds(comparison, &value)
        }
        _ => listed(expr)
            .and_then(consecutive)
            .is_some_and(|(low, high)| {
                holds(Comparison::GreaterOrEqual, &low) && holds(Comparison::LessOrEqual, &high)
            }),
    }
}

/// `=`, or bounds that leave one value.
fn is_equal_to_constant(group: &Group) -> bool {
    let bound = |wanted| {
        group.exprs().find_map(|expr| match Condition::of(expr) {
            Condition::Compare(_, comparison, value) if comparison == wanted => value,
            _ => None,
        })
    };
    group.exprs().any(|expr| match Condition::of(expr) {
        Condition::Compare(_, comparison, _) => is_equality(comparison),
        Condition::In(_, items) => items.len() == 1,
        _ => false,
    }) || bound(Comparison::GreaterOrEqual)
        .is_some_and(|low| Some(low) == bound(Comparison::LessOrEqual))
}

/// A NOT LIKE that no rewrite turns into a simpler function.
fn is_general_not_like(expr: &Expr) -> bool {
    let (ExprKind::Not, [inner]) = expr.parts() else {
        return false;
    };
    inner.kind == ExprKind::Call(ScalarFunction::Like)
        && matches!(Condition::of(inner), Condition::Like(_, pattern) if pattern.text.trim_matches('%').contains(['%', '_']))
}

/// How many values the column's filters list, if they do.
pub fn list_length(column: &Column) -> Option<usize> {
    let group = column.source.as_ref()?.group(column.stored?.position)?;
    if is_equal_to_constant(group) {
        return Some(1);
    }
    let counts = |expr: &&Expr| expr.kind == ExprKind::Or || expr.args.len() <= LONG_LIST;
    let lists = group
        .exprs()
        .filter(counts)
        .filter(|expr| place(expr) == Place::Hinted)
        .filter_map(listed);
    lists.map(|values| values.len()).min()
}

impl PlanEstimator<'_> {
    pub(in crate::estimate) fn duckdb_filtered(&self, table: &FilteredTable) -> Figure {
        self.duckdb_rows(table, &mut table.groups.iter())
    }

    /// DuckDB gives a filter no selectivity of its own. This is what the estimate falls by because of it.
    pub(in crate::estimate) fn duckdb_share(&self, table: &FilteredTable, group: &Group) -> f64 {
        let mut others = table
            .groups
            .iter()
            .filter(|other| other.positions != group.positions);
        let without = self.duckdb_rows(table, &mut others).value;
        // A weak equality takes the place of the fifth that other filters keep, and so can raise the estimate.
        if without > 0.0 {
            (self.duckdb_filtered(table).value / without).min(1.0)
        } else {
            1.0
        }
    }

    fn duckdb_rows(
        &self,
        table: &FilteredTable,
        groups: &mut dyn Iterator<Item = &Group>,
    ) -> Figure {
        let all = self.table_rows(table.scan().table.id);
        let mut proposals: Vec<Figure> = Vec::new();
        let mut stated: Vec<&Figure> = Vec::new();
        let (mut in_scan, mut above) = (false, false);
        for group in groups {
            if group.stated_outright {
                stated.push(&group.selectivity);
                continue;
            }
            let [position] = group.positions[..] else {
                above = true;
                continue;
            };
            let column = self.stored_column(table.scan(), position);
            let null_free = !table.scan().table.columns[position].nullable
                || column
                    .statistics
                    .is_some_and(|statistics| statistics.null_fraction == Some(0.0));
            let placed = |wanted| group.exprs().any(|expr| place(expr) == wanted);
            let hinted = placed(Place::Hinted);
            above |= hinted || placed(Place::Both);
            let scanned = || group.exprs().filter(|expr| place(expr) != Place::Hinted);
            if null_free && !hinted && scanned().all(|expr| always_true(&column, expr)) {
                continue;
            }
            in_scan |= scanned().next().is_some();
            let label = || {
                scanned()
                    .map(|expr| self.sql(expr))
                    .collect::<Vec<_>>()
                    .join(" AND ")
            };
            let proposal = if is_equal_to_constant(group) {
                let distinct = distinct(&column).1;
                let arithmetic = || format!("⌈{} ÷ {} distinct⌉", number(all), number(distinct));
                self.figure(
                    (all / distinct).ceil(),
                    "Every value is equally common.",
                    arithmetic,
                )
            } else if null_free && scanned().any(is_general_not_like) {
                self.figure((all * (1.0 - DEFAULT_SELECTIVITY)).floor(), "", || {
                    format!("⌊0.8 × {}⌋", number(all))
                })
            } else {
                continue;
            };
            proposals.push(proposal.named(label).at(group.predicates[0].span));
        }
        let least = proposals
            .iter()
            .map(|proposal| proposal.value)
            .fold(all, f64::min);
        let fifth = |rows: f64| (rows * DEFAULT_SELECTIVITY).floor().max(1.0).min(rows);
        let scanned = if least == all && in_scan {
            fifth(all)
        } else {
            least
        };
        let kept = if above { fifth(scanned) } else { scanned };
        let assumption = if table.groups.is_empty() {
            ""
        } else {
            "Only the most selective equality counts; other filters keep a fifth."
        };
        let arithmetic = || {
            if least < all {
                "the least proposal".into()
            } else {
                format!("rows({})", table.scan().table.name)
            }
        };
        self.figure(least, assumption, arithmetic)
            .then(scanned, || "× 0.2 for filters in the scan".into())
            .then(kept, || "× 0.2 for filters above the scan".into())
            .then(
                stated.iter().fold(kept, |rows, stated| rows * stated.value),
                || "× what is stated".into(),
            )
            .from(&proposals)
            .from(stated)
    }
}
