//! Joins: in FROM where SQL has a word for them, and otherwise as subqueries.

use plan::{ColumnId, Join, JoinKind, Plan, Result, Side};

use super::{JoinTree, Select, Stage, Subqueries, Writer, indented, parenthesized};

/// Whether the left input of `join` is the one that is hashed or looked up when it runs.
fn left_builds(join: &Plan, running: &Plan) -> bool {
    let overlap = |a: &Plan, b: &Plan| {
        a.find(&mut |x| b.find(&mut |y| x.id == y.id).is_some())
            .is_some()
    };
    let build = running.as_join().map_or(Side::Right, |join| join.build);
    overlap(&join.inputs[0], &running.inputs[build.index()])
        || overlap(&join.inputs[1], &running.inputs[build.other().index()])
}

fn mirrored(kind: JoinKind) -> JoinKind {
    match kind {
        JoinKind::Left => JoinKind::Right,
        JoinKind::Right => JoinKind::Left,
        other => other,
    }
}

/// Whether PostgreSQL makes a join of the subquery, as it does of a correlated EXISTS in WHERE.
fn is_pulled_up(plan: &Plan, join: &Join) -> bool {
    let mut predicates = join.conditions.iter().chain(&join.test);
    matches!(
        join.kind,
        JoinKind::Semi | JoinKind::Anti | JoinKind::NullAwareAnti
    ) && predicates.any(|predicate| predicate.expr.columns().intersects(plan.input().output()))
}

impl Writer<'_> {
    pub(super) fn join(&mut self, plan: &Plan, join: &Join) -> Result<Select> {
        let running = self.running(plan).filter(|node| node.as_join().is_some());
        let is_subquery = !join.kind.outputs_right() || join.kind == JoinKind::Single;
        let left_builds = running.is_some_and(|running| left_builds(plan, running));
        // The side that builds is written on the right.
        let (inputs, kind) = if left_builds && !is_subquery && join.domain.is_none() {
            ([&plan.inputs[1], &plan.inputs[0]], mirrored(join.kind))
        } else {
            ([&plan.inputs[0], &plan.inputs[1]], join.kind)
        };
        // PostgreSQL orders the joins on either side of a full join, and those above it, separately.
        let is_own_level = kind == JoinKind::Full && self.subqueries == Subqueries::Fenced;
        let mut left = self.up_to(inputs[0], Stage::From)?;
        if let Some(domain) = &join.domain {
            let values = self.values(&domain.columns).into_iter().zip(1..);
            let items = values.map(|(value, number)| format!("{value} AS c{number}"));
            let query = left.text(items.collect());
            let query = query.replacen("SELECT", "SELECT DISTINCT", 1);
            self.buffers.insert(domain.buffer, parenthesized(&query));
        }
        let mut right = self.up_to(inputs[1], Stage::From)?;
        for (side, select) in [(Side::Left, &mut left), (Side::Right, &mut right)] {
            let must_filter_first = kind == JoinKind::Full && !select.filters.is_empty();
            if must_filter_first
                || is_own_level && select.is_join
                || select.computes && (kind.pads(side) || is_subquery && side == Side::Right)
            {
                *select = self.wrap(std::mem::take(select));
            }
        }
        let mut on = self.conditions(&join.conditions);
        let (left_joins, right_joins) = (left.joins.clone(), right.joins.clone());
        if is_subquery && !is_pulled_up(plan, join) {
            self.levels.push(right_joins);
        } else if left_builds && inputs[0].same(plan.input()) {
            left.joins = JoinTree::join(right_joins, left_joins, running);
        } else {
            left.joins = JoinTree::join(left_joins, right_joins, running);
        }
        if is_subquery {
            right.filters.append(&mut on);
            self.subquery(&mut left, right, join);
            return Ok(left);
        }
        match kind {
            JoinKind::Left => on.append(&mut right.filters),
            JoinKind::Right => on.append(&mut left.filters),
            _ => {}
        }
        let operand = if right.is_join {
            format!("({})", indented(&right.from))
        } else {
            right.from
        };
        let kind = if kind == JoinKind::Inner {
            String::new()
        } else {
            kind.name().to_uppercase() + " "
        };
        left.from += &match on.as_slice() {
            [] if kind.is_empty() => format!("\nCROSS JOIN {operand}"),
            [] => format!("\n{kind}JOIN {operand} ON true"),
            _ => format!("\n{kind}JOIN {operand} ON {}", on.join(" AND ")),
        };
        left.filters.append(&mut right.filters);
        left.columns.append(&mut right.columns);
        left.is_join = true;
        left.computes |= right.computes;
        Ok(if is_own_level { self.wrap(left) } else { left })
    }

    /// The joins that SQL can write only as subqueries.
    fn subquery(&mut self, left: &mut Select, right: Select, join: &Join) {
        let test = join
            .test
            .as_ref()
            .map(|test| self.scalars().atom(&test.expr));
        let exists = |suffix: &str| {
            let mut select = right.clone();
            if let Some(test) = &test {
                select.filters.push(format!("{test}{suffix}"));
            }
            format!("EXISTS {}", parenthesized(&select.text(Vec::new())))
        };
        match join.kind {
            JoinKind::Semi => left.filters.push(exists("")),
            JoinKind::Anti | JoinKind::NullAwareAnti => left
                .filters
                .push(format!("NOT {}", exists(" IS NOT FALSE"))),
            JoinKind::Mark(mark) if test.is_none() => {
                self.define(left, vec![(mark, format!("({})", exists("")))])
            }
            JoinKind::Mark(mark) => {
                let (is_true, is_unknown) = (exists(""), exists(" IS NULL"));
                let value =
                    format!("(CASE WHEN {is_true} THEN true WHEN NOT {is_unknown} THEN false END)");
                self.define(left, vec![(mark, value)]);
            }
            _ => {
                let scalar = |column: &ColumnId| {
                    (*column, parenthesized(&right.text(self.values(&[*column]))))
                };
                let definitions = right.columns.iter().map(scalar).collect();
                self.define(left, definitions);
            }
        }
    }
}
