//! What a plan contains. The verifier notes it, so that a pass with nothing to do is not even called.

use plan::{JoinKind, Op};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Features(u32);

impl Features {
    pub const ANYTHING: Features = Features(0);
    pub const FILTER: Features = Features(1);
    pub const PROJECT: Features = Features(1 << 1);
    pub const JOIN: Features = Features(1 << 2);
    pub const OUTER_JOIN: Features = Features(1 << 3);
    /// A dependent, single or mark join.
    pub const SUBQUERY: Features = Features(1 << 4);
    pub const DOMAIN: Features = Features(1 << 5);
    pub const AGGREGATE: Features = Features(1 << 6);
    pub const GROUPS: Features = Features(1 << 7);
    pub const GROUPING_SETS: Features = Features(1 << 8);
    pub const WINDOW: Features = Features(1 << 9);
    pub const SORT: Features = Features(1 << 10);
    pub const LIMIT: Features = Features(1 << 11);
    pub const CTE: Features = Features(1 << 12);
    pub const EMPTY: Features = Features(1 << 13);
    pub const IN_LIST: Features = Features(1 << 14);
    pub const REGEX: Features = Features(1 << 15);
    pub const DROPPED_COLUMNS: Features = Features(1 << 16);

    pub const fn and(self, other: Features) -> Features {
        Features(self.0 | other.0)
    }

    pub fn has(self, wanted: Features) -> bool {
        self.0 & wanted.0 == wanted.0
    }

    pub(super) fn of(op: &Op) -> Features {
        let when = |holds: bool, feature| if holds { feature } else { Features::ANYTHING };
        match op {
            Op::Filter(_) => Features::FILTER,
            Op::Project(_) => Features::PROJECT,
            Op::Join(join) => Features::JOIN
                .and(when(
                    matches!(join.kind, JoinKind::Left | JoinKind::Right | JoinKind::Full),
                    Features::OUTER_JOIN,
                ))
                .and(when(!join.dropped.is_empty(), Features::DROPPED_COLUMNS))
                .and(when(
                    join.dependent || matches!(join.kind, JoinKind::Single | JoinKind::Mark(_)),
                    Features::SUBQUERY,
                ))
                .and(when(join.domain.is_some(), Features::DOMAIN)),
            Op::Aggregate(aggregate) => Features::AGGREGATE
                .and(when(!aggregate.groups.is_empty(), Features::GROUPS))
                .and(when(
                    aggregate.grouping_sets.is_some(),
                    Features::GROUPING_SETS,
                )),
            Op::Window(_) => Features::WINDOW,
            Op::Sort(_) => Features::SORT,
            Op::Limit { limit, .. } => {
                Features::LIMIT.and(when(*limit == Some(0), Features::EMPTY))
            }
            Op::With(_) => Features::CTE,
            Op::Values { rows, .. } => when(rows.is_empty(), Features::EMPTY),
            _ => Features::ANYTHING,
        }
    }
}
