//! Indexes and extended statistics that the database lacks, and what each would do to the plan.

use engine::export::extended_statistics;
use io::export::table_name;
use optimizer::cost::postgres::{Searchable, TableUse};
use plan::{Caption, DataType, Expr, ExprKind, Name, Role, TableId};

use super::subject::{names_with_parts, scan_through, table_uses, with_names};
use super::verdict::{instead_of, relation, with_article};
use crate::prelude::*;

const MOST_TRIED: usize = 60;
/// A new index must save this share of the cost, and statistics must move an estimate by it.
const WORTHWHILE: f64 = 0.02;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Addition {
    /// A CREATE INDEX or a CREATE STATISTICS.
    pub statement: String,
    pub table: Name,
    /// Of the plan after it.
    pub cost: f64,
    pub verdict: Caption,
}

pub struct Candidate {
    pub statement: String,
    /// What to try if that changes nothing.
    second_try: Option<String>,
    table: TableId,
    alias: Name,
}

pub fn candidates(run: &Run) -> Result<Vec<Candidate>> {
    let (uses, mut all) = (table_uses(run), Vec::<Candidate>::new());
    let statistics = extended_statistics(run)?;
    for usage in &uses {
        let (scan, catalog) = (&usage.scan, run.database().catalog());
        let create = |keys: Vec<String>| {
            format!(
                "CREATE INDEX ON {} ({});",
                table_name(&scan.table, catalog),
                keys.join(", ")
            )
        };
        let own = statistics.iter().filter(|it| it.alias == scan.alias);
        let own = own.map(|it| (it.statement.clone(), Some(it.dependencies_only.clone())));
        let indexes = key_lists(usage, run).into_iter();
        for (statement, second_try) in indexes.map(|keys| (create(keys), None)).chain(own) {
            if all.iter().all(|known| known.statement != statement) {
                all.push(Candidate {
                    statement,
                    second_try,
                    table: scan.table.id,
                    alias: scan.alias.clone(),
                });
            }
        }
    }
    all.truncate(MOST_TRIED);
    Ok(all)
}

/// Each key alone, and the keys that filters fix followed by a range, a join's key or the query's order.
fn key_lists(usage: &TableUse, run: &Run) -> Vec<Vec<String>> {
    let sql = |expr: &Expr| {
        let position = |column| Some(usage.scan.columns.iter().find(|(id, _)| *id == column)?.1);
        let text = with_names(expr, run, |column| {
            Some(&usage.scan.table.columns[position(column)?].exact_name)
        });
        if expr.as_column().is_some() {
            text
        } else {
            format!("({text})")
        }
    };
    let key = |it: &Searchable| {
        sql(&it.key)
            + if it.needs_bytes {
                " text_pattern_ops"
            } else {
                ""
            }
    };
    let mut searchable = usage.searchable();
    searchable.retain(|it| is_immutable(&it.key));
    let (fixed, others): (Vec<_>, Vec<_>) =
        searchable.iter().partition(|it| it.is_fixed && !it.is_join);
    let fixed: Vec<String> = fixed.into_iter().map(key).collect();

    let mut lists: Vec<Vec<String>> = searchable.iter().map(|it| vec![key(it)]).collect();
    lists.push(fixed.clone());
    lists.extend(
        others
            .into_iter()
            .map(|it| [&fixed[..], &[key(it)]].concat()),
    );
    if usage.order.iter().all(|it| is_immutable(&it.expr)) {
        // An index can be read backward, so only a change of direction need be stated.
        let first = usage.order.first().map(|it| it.descending);
        let ordered = usage.order.iter().map(|it| {
            sql(&it.expr)
                + if Some(it.descending) == first {
                    ""
                } else {
                    " DESC"
                }
        });
        let ordered: Vec<String> = ordered.filter(|it| !fixed.contains(it)).collect();
        lists.extend([[&fixed[..], &ordered].concat(), ordered]);
    }
    let existing = usage.scan.table.all_indexes();
    let existing = existing.iter().filter(|index| index.predicate.is_none());
    let existing: Vec<Vec<String>> = existing
        .map(|index| {
            index
                .keys
                .iter()
                .map(|it| sql(&usage.in_query(&it.expr)))
                .collect()
        })
        .collect();
    lists.retain(|keys| !keys.is_empty() && !existing.iter().any(|it| it.starts_with(keys)));
    lists
}

/// PostgreSQL indexes no expression whose value depends on a setting, such as the time zone or the style of dates.
fn is_immutable(key: &Expr) -> bool {
    key.as_column().is_some()
        || !key.any(&mut |part| match part.parts() {
            (ExprKind::Cast, [from]) if from.ty.is_text() || part.ty.is_text() => {
                from.ty.is_temporal() || part.ty.is_temporal()
            }
            _ => matches!(part.ty, DataType::TimestampTz(_)),
        })
}

impl Candidate {
    /// `None` if it would change nothing worth having.
    pub fn tried(&self, run: &Run) -> Result<Option<Addition>> {
        match (self.outcome_of(&self.statement, run)?, &self.second_try) {
            (None, Some(statement)) => self.outcome_of(statement, run),
            (outcome, _) => Ok(outcome),
        }
    }

    fn outcome_of(&self, statement: &str, run: &Run) -> Result<Option<Addition>> {
        let after = run.after(statement)?;
        let tables = [run, &after].map(|it| it.database().catalog().table_by_id(self.table));
        let [Some(old), Some(new)] = tables else {
            return Ok(None);
        };
        let (root, present) = (&after.whole_plan()?.root, run.whole_plan()?.root.cost.total);
        let cost = root.cost.total;
        let verdict = if let Some(index) = new.indexes_not_in(old).next() {
            let names = names_with_parts(after.database().catalog(), new, &index.name);
            let Some(scan) =
                scan_through(root, &names).filter(|_| cost < present * (1.0 - WORTHWHILE))
            else {
                return Ok(None);
            };
            Caption::new("The plan would read ")
                .then(relation(&self.alias))
                .text(format!(" by {}, and cost ", with_article(scan)))
        } else {
            let [before, now] = [run, &after].map(|it| it.rows_of(&[self.alias.to_string()]));
            let (before, now) = (before?, now?);
            if (now - before).abs() <= WORTHWHILE * before {
                return Ok(None);
            }
            Caption::new("PostgreSQL would expect ")
                .rows_as(Role::Strong, now)
                .text(" from ")
                .then(relation(&self.alias))
                .text(" instead of ")
                .number(before)
                .text(", and reckon the plan to cost ")
        };
        Ok(Some(Addition {
            statement: statement.into(),
            table: old.name.clone(),
            cost,
            verdict: verdict.then(instead_of(cost, present)).text("."),
        }))
    }
}
