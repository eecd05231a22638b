//! Joins: in FROM where SQL has a word for them, and otherwise as subqueries.

use plan::{ColumnId, Join, JoinKind, Plan, Result, Side};

use super::{Select, Stage, Writer, indented, parenthesized};

impl Writer<'_> {
    pub(super) fn join(&mut self, plan: &Plan, join: &Join) -> Result<Select> {
        let inputs = self.oriented(plan, join);
        let mut left = self.up_to(inputs[0], Stage::From)?;
        if let Some(domain) = &join.domain {
            let items = domain
                .columns
                .iter()
                .zip(1..)
                .map(|(column, number)| format!("{} AS c{number}", self.written[column]));
            let query = left.text(items.collect()).replacen("SELECT", "SELECT DISTINCT", 1);
            self.buffers.insert(domain.buffer, parenthesized(&query));
        }
        let mut right = self.up_to(inputs[1], Stage::From)?;
        let is_subquery = !join.kind.outputs_right() || join.kind == JoinKind::Single;
        for (side, select) in [(Side::Left, &mut left), (Side::Right, &mut right)] {
            let must_filter_first = join.kind == JoinKind::Full && !select.filters.is_empty();
            if must_filter_first
                || select.computes && (join.kind.pads(side) || is_subquery && side == Side::Right)
            {
                *select = self.wrap(std::mem::take(select));
            }
        }
        let mut on = self.conditions(&join.conditions);
        if is_subquery {
            right.filters.append(&mut on);
            self.subquery(&mut left, right, join);
            return Ok(left);
        }
        match join.kind {
            JoinKind::Left => on.append(&mut right.filters),
            JoinKind::Right => on.append(&mut left.filters),
            _ => {}
        }
        let operand = if right.is_join { format!("({})", indented(&right.from)) } else { right.from };
        let kind =
            if join.kind == JoinKind::Inner { String::new() } else { join.kind.name().to_uppercase() + " " };
        left.from += &match on.join(" AND ") {
            on if on.is_empty() && kind.is_empty() => format!("\nCROSS JOIN {operand}"),
            on => format!("\n{kind}JOIN {operand} ON {}", if on.is_empty() { "true" } else { &on }),
        };
        left.filters.append(&mut right.filters);
        left.columns.append(&mut right.columns);
        Ok(Select { is_join: true, computes: left.computes || right.computes, ..left })
    }

    /// An inner join's inputs as a later pass has left them: the one that probes, then the one that builds.
    fn oriented<'p>(&self, plan: &'p Plan, join: &Join) -> [&'p Plan; 2] {
        let (left, right) = (&plan.inputs[0], &plan.inputs[1]);
        let last = self.run.plan().find(&mut |node| node.id == plan.id && node.as_join().is_some());
        let is_of_right = |leaf: &Plan| right.find(&mut |node| node.id == leaf.id).is_some();
        let swapped = last.is_some_and(|last| {
            last.input().find(&mut |node| node.inputs.is_empty() && is_of_right(node)).is_some()
        });
        if swapped && join.kind == JoinKind::Inner && join.domain.is_none() {
            [right, left]
        } else {
            [left, right]
        }
    }

    /// The joins that SQL can write only as subqueries.
    fn subquery(&mut self, left: &mut Select, right: Select, join: &Join) {
        let test = join.test.as_ref().map(|test| self.scalars().atom(&test.expr));
        let exists = |suffix: &str| {
            let filters = right
                .filters
                .iter()
                .cloned()
                .chain(test.iter().map(|test| format!("{test}{suffix}")))
                .collect();
            format!("EXISTS {}", parenthesized(&Select { filters, ..right.clone() }.text(Vec::new())))
        };
        match join.kind {
            JoinKind::Semi => left.filters.push(exists("")),
            JoinKind::Anti | JoinKind::NullAwareAnti => {
                left.filters.push(format!("NOT {}", exists(" IS NOT FALSE")))
            }
            JoinKind::Mark(mark) if test.is_none() => {
                self.define(left, vec![(mark, format!("({})", exists("")))])
            }
            JoinKind::Mark(mark) => {
                let value = format!(
                    "(CASE WHEN {} THEN true WHEN NOT {} THEN false END)",
                    exists(""),
                    exists(" IS NULL")
                );
                self.define(left, vec![(mark, value)]);
            }
            _ => {
                let scalar =
                    |column: &ColumnId| (*column, parenthesized(&right.text(self.values(&[*column]))));
                let definitions = right.columns.iter().map(scalar).collect();
                self.define(left, definitions);
            }
        }
    }
}
