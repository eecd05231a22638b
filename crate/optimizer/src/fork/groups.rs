//! The groups in which PostgreSQL orders a block's relations, under its collapse limits.

use plan::{JoinKind, Op, Plan};
use search::RelSet;

use super::JoinBlock;
use crate::settings::PostgresSettings;

/// Each group's members, which are relations and earlier groups. The last group is the whole block.
pub fn groups(block: &JoinBlock, settings: &PostgresSettings) -> Vec<Vec<RelSet>> {
    let mut grouper = Grouper {
        block,
        settings,
        groups: Vec::new(),
    };
    let members = grouper.members(block.all());
    grouper.close(members);
    grouper.groups
}

struct Grouper<'a> {
    block: &'a JoinBlock,
    settings: &'a PostgresSettings,
    groups: Vec<Vec<RelSet>>,
}

impl<'a> Grouper<'a> {
    /// The written join of a set, and its inputs.
    fn join_of(&self, set: RelSet) -> Option<(&'a Plan, RelSet, RelSet)> {
        let mut joins = self.block.joins.iter().zip(&self.block.query.written);
        let ((_, join), &(left, right)) = joins.find(|((joined, _), _)| *joined == set)?;
        Some((join, left, right))
    }

    /// What a written subtree leaves for the group around it to order.
    fn members(&mut self, set: RelSet) -> Vec<RelSet> {
        let Some((plan, mut left, mut right)) = self.join_of(set) else {
            return vec![set];
        };
        let Op::Join(join) = &plan.op else {
            return vec![set];
        };
        if join.is_comma {
            return self.members_of_list(set);
        }
        if join.kind == JoinKind::Right {
            (left, right) = (right, left);
        }
        let (left, right) = (self.members(left), self.members(right));
        let is_full = join.kind == JoinKind::Full;
        if !is_full && (left.len() + right.len()) as u64 <= self.settings.join_collapse_limit {
            return [left, right].concat();
        }
        let inputs = vec![self.close(left), self.close(right)];
        if is_full {
            return vec![self.close(inputs)];
        }
        inputs
    }

    /// A FROM list's tables are always one group. Its other items join them while there is room.
    fn members_of_list(&mut self, mut set: RelSet) -> Vec<RelSet> {
        let mut items = Vec::new();
        while let Some((plan, left, right)) = self.join_of(set)
            && plan.as_join().is_some_and(|join| join.is_comma)
        {
            items.push(right);
            set = left;
        }
        items.push(set);
        let mut members = Vec::new();
        while let Some(item) = items.pop() {
            let own = self.members(item);
            let all = members.len() + own.len() + items.len();
            if all as u64 <= self.settings.from_collapse_limit {
                members.extend(own);
            } else {
                members.push(self.close(own));
            }
        }
        members
    }

    /// Makes the members a group, which is one member from then on.
    fn close(&mut self, members: Vec<RelSet>) -> RelSet {
        let all = members
            .iter()
            .fold(RelSet::EMPTY, |all, &member| all | member);
        if members.len() > 1 {
            self.groups.push(members);
        }
        all
    }
}
