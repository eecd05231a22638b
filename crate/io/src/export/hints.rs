//! Hints for `pg_hint_plan`.
//!
//! A hint names relations by their aliases, and holds only within one level of the query as PostgreSQL plans it.
//! So the user's text carries the hints only if it joins plain tables, as the plan does. Otherwise they go on the
//! plan's own SQL, in which every alias is unique and every subquery in FROM stays a relation.

use plan::{Comparison, JoinKind, JoinMethod, Op, Plan, Predicate, Result, Scan};

use super::PlannedQuery;
use super::names::written_alias;
use super::select::{self, Subqueries};

/// PostgreSQL's defaults: it orders at most 8 relations together, and searches at random from 12 on.
const COLLAPSE_LIMIT: usize = 8;
const GEQO_THRESHOLD: usize = 12;

/// The joins of one level of the query.
#[derive(Clone, Default)]
pub struct JoinTree {
    aliases: Vec<String>,
    /// Nested `(outer inner)` pairs. A hash join builds on the inner one.
    order: String,
    /// For each join and index scan.
    methods: Vec<String>,
}

impl JoinTree {
    pub fn relation(alias: &str) -> JoinTree {
        JoinTree {
            aliases: vec![alias.into()],
            order: alias.into(),
            methods: Vec::new(),
        }
    }

    /// `running` is the scan in the plan that runs. An index that is only supposed cannot be asked for.
    pub fn scan(alias: &str, running: Option<&Plan>) -> JoinTree {
        let mut tree = JoinTree::relation(alias);
        if let Some(Op::Scan(Scan { table, index, .. })) = running.map(|node| &node.op)
            && let Some(index) = index
            && (table.plain_indexes().contains(index)
                || table.keys().any(|key| key == index.columns))
        {
            tree.methods.push(format!("IndexScan({alias})"));
        }
        tree
    }

    /// `running` is the join in the plan that runs.
    pub fn join(outer: JoinTree, inner: JoinTree, running: Option<&Plan>) -> JoinTree {
        let aliases = [outer.aliases, inner.aliases].concat();
        let mut methods = [outer.methods, inner.methods].concat();
        if let Some(method) = running.and_then(method) {
            methods.push(format!("{method}({})", aliases.join(" ")));
        }
        JoinTree {
            aliases,
            order: format!("({} {})", outer.order, inner.order),
            methods,
        }
    }
}

/// `None` where PostgreSQL lacks the method: it neither hashes on `IS NOT DISTINCT FROM` nor loops over a full join.
fn method(node: &Plan) -> Option<&'static str> {
    let join = node.as_join()?;
    let is_equality = |condition: &Predicate| {
        let comparison = condition.expr.as_comparison();
        matches!(comparison, Some((Comparison::Equal, ..)))
            && node.join_key(&condition.expr).is_some()
    };
    let has_equality = join.conditions.iter().any(is_equality);
    let is_keyed = join.method == JoinMethod::Merge || node.is_hash_join();
    match join.method {
        _ if is_keyed && !has_equality => None,
        JoinMethod::Merge => Some("MergeJoin"),
        _ if is_keyed => Some("HashJoin"),
        _ if join.kind == JoinKind::Full => None,
        _ => Some("NestLoop"),
    }
}

pub fn hinted(planned: &PlannedQuery) -> Result<String> {
    let select::Written { sql, levels } = select::query(planned, Subqueries::Fenced)?;
    let mut hints = Vec::new();
    for level in &levels {
        if level.aliases.len() > 1 {
            hints.push(format!("Leading({})", level.order));
        }
        hints.extend_from_slice(&level.methods);
    }
    if hints.is_empty() {
        return Ok("-- The plan has no joins to hint at.\n".into());
    }
    let widths = levels.iter().map(|level| level.aliases.len());
    let widest = widths.max().unwrap_or(0);
    if widest > COLLAPSE_LIMIT {
        hints.push(format!(
            "Set(join_collapse_limit {widest}) Set(from_collapse_limit {widest})"
        ));
    }
    if widest >= GEQO_THRESHOLD {
        hints.push("Set(geqo off)".into());
    }
    let hints = hints.join("\n  ");
    if hints.contains("*/") || hints.contains("/*") {
        return Err(plan::Error::unsupported(
            "a comment's mark in the alias of a hinted table",
        ));
    }
    let query = match (levels.as_slice(), plain_tables(planned)) {
        ([level], Some(tables)) if tables == level.aliases.len() => planned.text.trim().into(),
        _ => sql + ";",
    };
    Ok(format!("/*+\n  {hints}\n*/\n{query}\n"))
}

/// How many tables the query joins, if it does only that before it groups and sorts, and names each itself.
fn plain_tables(planned: &PlannedQuery) -> Option<usize> {
    fn count(plan: &Plan, query: &str) -> Option<usize> {
        use JoinKind::{Inner, Left, Right};
        match &plan.op {
            Op::Scan(scan) if written_alias(plan, scan, query).is_some() => Some(1),
            Op::Join(join) if matches!(join.kind, Inner | Left | Right) => {
                Some(count(&plan.inputs[0], query)? + count(&plan.inputs[1], query)?)
            }
            _ => None,
        }
    }
    let mut plan = &planned.query.plan;
    while plan.inputs.len() == 1 {
        plan = plan.input();
    }
    count(plan, planned.text)
}
