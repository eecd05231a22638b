//! What it costs to run a subquery from an expression.

use plan::physical::{Node, Operator};
use plan::{Comparison, Name, Subquery, SubqueryKind};
use search::{Bill, Path};

use super::prices::{Prices, Spend, When, Work, bytes};
use crate::physical::{Planned, PlannedSubplan};
use crate::settings::PostgresSettings;

pub fn subplan(
    name: &Name,
    subquery: &Subquery,
    planned: Planned,
    settings: &PostgresSettings,
) -> PlannedSubplan {
    let (prices, mut node) = (Prices::new(settings), planned.node);
    let (operator, mut work) = (prices.operator.value, Work::default());
    let mut cost_once = None;
    match &subquery.kind {
        SubqueryKind::Any(test) => {
            let is_equality =
                |part: &plan::Expr| matches!(part.as_comparison(), Some((Comparison::Equal, ..)));
            let fits = bytes(node.rows, node.width) <= settings.hash_memory();
            work.operators = test.conjuncts().len() as f64;
            if !subquery.is_correlated && fits && test.conjuncts().iter().all(is_equality) {
                work.setup = node.cost.total + operator * node.rows;
            } else {
                if !subquery.is_correlated
                    && settings.enable_material
                    && !node.operator.keeps_rows()
                {
                    node = materialized(&prices, node);
                }
                // On average the search stops halfway.
                work.subplans = 0.5 * (node.cost.run() + operator * node.rows);
                let is_kept = !subquery.is_correlated && node.operator.keeps_rows();
                *(if is_kept {
                    &mut work.setup
                } else {
                    &mut work.subplans
                }) += node.cost.startup;
            }
        }
        kind => {
            let share = if *kind == SubqueryKind::Exists {
                1.0 / node.rows.max(1.0)
            } else {
                1.0
            };
            let each = node.cost.startup + share * node.cost.run();
            match subquery.is_correlated {
                true => work.subplans = each,
                false => cost_once = Some(each),
            }
        }
    }
    PlannedSubplan {
        name: name.clone(),
        node,
        work,
        // The leader works a constant out, and hands it to its workers.
        needs_leader: cost_once.is_none() && (planned.needs_leader || subquery.is_correlated),
        cost_once,
    }
}

fn materialized(prices: &Prices, input: Node) -> Node {
    let path = Path {
        cost: input.cost,
        rows: input.rows,
        width: input.width,
        ..Path::default()
    };
    let price = |bill: &mut Bill| super::join::price_materialize(prices, &path, bill);
    Node {
        operator: Operator::Materialize,
        terms: Bill::itemize(price),
        ..Node::over(input, Bill::sum(price))
    }
}

/// Adds the cost of a subquery that runs once, before `top` gives its first row.
pub fn charge_once(top: &mut Node, cost: f64) {
    top.terms.extend(Bill::itemize(|bill| {
        bill.spend_amount(When::Startup, "run a subquery once", 1.0, cost)
    }));
    (top.cost.startup, top.cost.total) = (top.cost.startup + cost, top.cost.total + cost);
}
