//! Partition pruning: which partitions can hold a row that passes a table's filters.

use plan::{
    Comparison, Expr, ExprKind, PartitionBounds, Predicate, RangeBound, ScalarFunction, Scan,
    Table, Value,
};

use super::casts::uncast;
use super::implication::as_bound;
use crate::Environment;

/// A scan of each of them, in the order of their bounds, with the columns and the alias of `scan`.
/// A plan may run another day, so the clock prunes nothing yet.
pub fn surviving_partitions(env: Environment, scan: &Scan, filters: &[&Predicate]) -> Vec<Scan> {
    if scan.table.partitioning.is_none() {
        return vec![scan.clone()];
    }
    let is_clock = &mut |part: &Expr| part.kind == ExprKind::Call(ScalarFunction::Now);
    let lasting: Vec<&Predicate> = filters
        .iter()
        .copied()
        .filter(|it| !it.expr.any(is_clock))
        .collect();
    partitions_read_now(env, scan, &lasting)
}

/// Those that are left once the query starts, and the clock has been read.
pub fn partitions_read_now(env: Environment, scan: &Scan, filters: &[&Predicate]) -> Vec<Scan> {
    let Some(partitioning) = &scan.table.partitioning else {
        return vec![scan.clone()];
    };
    let mut children: Vec<_> = env.catalog.children(scan.table.id).collect();
    children.sort_by_key(|child| place(child));
    let all_bounds: Vec<&PartitionBounds> = children
        .iter()
        .filter_map(|it| it.bounds.as_ref())
        .collect();
    let key = partitioning.keys.first().map(|key| scan.in_query(key));
    let key = key.filter(|_| env.settings.postgres.enable_partition_pruning);
    let mut found = Vec::new();
    for child in children {
        let regions = regions(child.bounds.as_ref(), &all_bounds);
        let passes = |region: &Region, key| filters.iter().all(|it| region.may_pass(key, &it.expr));
        if key
            .as_ref()
            .is_none_or(|key| regions.iter().any(|region| passes(region, key)))
        {
            let own = |&(column, position): &(_, usize)| {
                Some((
                    column,
                    child.column(&scan.table.columns[position].name).ok()?,
                ))
            };
            let partition = Scan {
                table: child.clone(),
                columns: scan.columns.iter().filter_map(own).collect(),
                ..scan.clone()
            };
            found.extend(partitions_read_now(env, &partition, filters));
        }
    }
    found
}

fn place(partition: &Table) -> Vec<RangeBound> {
    match &partition.bounds {
        Some(PartitionBounds::Range { from, .. }) => from.clone(),
        Some(PartitionBounds::List(values)) => {
            let least = values.iter().filter(|value| !value.is_null()).min();
            vec![least.cloned().map_or(RangeBound::MaxValue, RangeBound::At)]
        }
        _ => vec![RangeBound::MaxValue; 2],
    }
}

/// Some values of the first key.
enum Region<'b> {
    /// The upper end is included where later keys can still decide.
    Range(&'b RangeBound, &'b RangeBound, bool),
    One(&'b Value),
    AllBut(Vec<&'b Value>),
}

/// A default partition has whatever lies between the others.
fn regions<'b>(
    bounds: Option<&'b PartitionBounds>,
    all: &[&'b PartitionBounds],
) -> Vec<Region<'b>> {
    match bounds {
        Some(PartitionBounds::Range { from, to }) => {
            return vec![Region::Range(&from[0], &to[0], to.len() > 1)];
        }
        Some(PartitionBounds::List(values)) => return values.iter().map(Region::One).collect(),
        Some(PartitionBounds::Default) => {}
        _ => return vec![Region::AllBut(Vec::new())],
    }
    let (mut gaps, mut listed, mut end) = (
        vec![Region::One(&Value::Null)],
        Vec::new(),
        &RangeBound::MinValue,
    );
    for bounds in all {
        match bounds {
            PartitionBounds::Range { from, to } => {
                if *end < from[0] || from.len() > 1 {
                    gaps.push(Region::Range(end, &from[0], from.len() > 1));
                }
                end = &to[0];
            }
            PartitionBounds::List(values) => listed.extend(values),
            _ => {}
        }
    }
    if !listed.is_empty() {
        return vec![Region::AllBut(listed)];
    }
    if *end < RangeBound::MaxValue {
        gaps.push(Region::Range(end, &RangeBound::MaxValue, false));
    }
    gaps
}

impl Region<'_> {
    /// False only if no value of `key` in it passes.
    fn may_pass(&self, key: &Expr, filter: &Expr) -> bool {
        match filter.parts() {
            (ExprKind::And, parts) => parts.iter().all(|part| self.may_pass(key, part)),
            (ExprKind::Or, parts) => parts.iter().any(|part| self.may_pass(key, part)),
            (ExprKind::InList, [needle, items @ ..]) => items.iter().any(|item| {
                self.may_pass(
                    key,
                    &Expr::compare(Comparison::Equal, needle.clone(), item.clone()),
                )
            }),
            (ExprKind::Not, [list]) if list.kind == ExprKind::InList => {
                list.args[1..].iter().all(|item| {
                    self.may_pass(
                        key,
                        &Expr::compare(Comparison::NotEqual, list.args[0].clone(), item.clone()),
                    )
                })
            }
            (ExprKind::IsNull, [operand]) if uncast(operand) == key => match self {
                Region::Range(..) => false,
                Region::One(value) => value.is_null(),
                Region::AllBut(listed) => !listed.contains(&&Value::Null),
            },
            (ExprKind::IsNotNull, [operand]) if uncast(operand) == key => {
                !matches!(self, Region::One(Value::Null))
            }
            _ => match as_bound(filter) {
                Some((operand, comparison, value)) if operand == key => {
                    self.has_some(comparison, value)
                }
                _ => true,
            },
        }
    }

    fn has_some(&self, comparison: Comparison, value: Value) -> bool {
        use Comparison::*;
        let (from, to, is_closed) = match self {
            Region::One(own) => return !own.is_null() && comparison.holds((*own).cmp(&value)),
            Region::AllBut(listed) => return comparison != Equal || !listed.contains(&&value),
            Region::Range(from, to, is_closed) => (*from, *to, *is_closed),
        };
        let value = RangeBound::At(value);
        let reaches = value < *to || (is_closed && value == *to);
        match comparison {
            Equal => *from <= value && reaches,
            Less => *from < value,
            LessOrEqual => *from <= value,
            Greater => value < *to,
            GreaterOrEqual => reaches,
            _ => true,
        }
    }
}
