//! What a plan contains. The verifier notes it, so that a pass with nothing to do is not even called.

use plan::{JoinKind, Op};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Features: u32 {
        const FILTER = 1;
        const PROJECT = 1 << 1;
        const JOIN = 1 << 2;
        const OUTER_JOIN = 1 << 3;
        /// A dependent, single or mark join, or a subplan.
        const SUBQUERY = 1 << 4;
        const DOMAIN = 1 << 5;
        const AGGREGATE = 1 << 6;
        const GROUPS = 1 << 7;
        const GROUPING_SETS = 1 << 8;
        const WINDOW = 1 << 9;
        const SORT = 1 << 10;
        const LIMIT = 1 << 11;
        const CTE = 1 << 12;
        const EMPTY = 1 << 13;
        const IN_LIST = 1 << 14;
        const REGEX = 1 << 15;
        const DROPPED_COLUMNS = 1 << 16;
    }
}

impl Features {
    pub(super) fn of(op: &Op) -> Features {
        match op {
            Op::Filter(_) => Features::FILTER,
            Op::Project(_) => Features::PROJECT,
            Op::Join(join) => {
                let mut found = match join.kind {
                    JoinKind::Left | JoinKind::Right | JoinKind::Full => Features::OUTER_JOIN,
                    JoinKind::Single | JoinKind::Mark(_) => Features::SUBQUERY,
                    _ => Features::empty(),
                };
                if join.dependent {
                    found |= Features::SUBQUERY;
                }
                found.set(Features::DOMAIN, join.domain.is_some());
                found.set(Features::DROPPED_COLUMNS, !join.dropped.is_empty());
                found | Features::JOIN
            }
            Op::Aggregate(aggregate) => {
                let mut found = Features::AGGREGATE;
                found.set(Features::GROUPS, !aggregate.groups.is_empty());
                found.set(Features::GROUPING_SETS, aggregate.grouping_sets.is_some());
                found
            }
            Op::Window(_) => Features::WINDOW,
            Op::Sort(_) => Features::SORT,
            Op::Limit { limit: Some(0), .. } => Features::LIMIT | Features::EMPTY,
            Op::Limit { .. } => Features::LIMIT,
            Op::With(cte) if cte.subquery.is_some() => Features::SUBQUERY,
            Op::With(_) => Features::CTE,
            Op::Values { rows, .. } if rows.is_empty() => Features::EMPTY,
            _ => Features::empty(),
        }
    }
}
