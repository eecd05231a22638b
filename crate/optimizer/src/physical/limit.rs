//! A level's LIMIT and OFFSET, which may be parameters.

use plan::{Comparison, Expr, NodeId, Op, Plan, WindowFunction};

/// PostgreSQL takes a count that it does not know for this share of the rows.
const UNKNOWN_SHARE: f64 = 0.1;

#[derive(Clone, Copy)]
pub struct Limit {
    pub count: Option<RowCount>,
    pub offset: RowCount,
    pub node: NodeId,
}

#[derive(Clone, Copy)]
pub enum RowCount {
    Known(u64),
    Unknown,
}

impl RowCount {
    fn of(expr: &Expr) -> RowCount {
        match expr.as_literal() {
            Some(&plan::Value::Int(rows)) => RowCount::Known(rows.max(0) as u64),
            _ => RowCount::Unknown,
        }
    }

    pub fn among(self, rows: f64) -> u64 {
        match self {
            RowCount::Known(count) => count,
            RowCount::Unknown => (UNKNOWN_SHARE * rows).round_ties_even().max(1.0) as u64,
        }
    }
}

impl Limit {
    pub fn of(plan: &Plan) -> Option<Limit> {
        match plan.op {
            Op::Limit { limit, offset } => Some(Limit {
                count: limit.map(RowCount::Known),
                offset: RowCount::Known(offset),
                node: plan.id,
            }),
            Op::Filter(_) => Limit::of_numbered_rows(plan),
            _ => None,
        }
    }

    /// The binder writes an unknown count as a filter on the rows' numbers, and gives both its clause's span.
    fn of_numbered_rows(filter: &Plan) -> Option<Limit> {
        let Op::Window(calls) = &filter.input().op else {
            return None;
        };
        let [call] = &calls[..] else { return None };
        let is_plain = call.partition.is_empty() && call.order.is_empty();
        if call.function != WindowFunction::RowNumber || !is_plain {
            return None;
        }
        let (mut count, mut offset) = (None, RowCount::Known(0));
        for test in filter.op.predicates() {
            let (comparison, number, bound) = test.expr.as_comparison()?;
            if test.span != filter.input().span || !number.columns().contains(call.column) {
                return None;
            }
            match comparison {
                Comparison::Greater => offset = RowCount::of(bound),
                Comparison::LessOrEqual => count = Some(RowCount::of(bound)),
                _ => return None,
            }
        }
        Some(Limit {
            count,
            offset,
            node: filter.id,
        })
    }

    /// How many rows a sort below it need keep, if that is known.
    pub fn bound(self) -> Option<u64> {
        match (self.count?, self.offset) {
            (RowCount::Known(count), RowCount::Known(offset)) => {
                Some(count.max(1).saturating_add(offset))
            }
            _ => None,
        }
    }
}
