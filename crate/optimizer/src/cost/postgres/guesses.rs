//! A plausible operator and price for what the model does not cover.

use plan::physical::{JoinType, Node, Operator, Phase, Strategy};
use plan::{JoinKind, JoinMethod, Op, Plan, SetKind};
use search::Bill;

use super::describe::add_conditions;
use super::prices::{Prices, Spend, When, whole_rows};
use crate::settings::PostgresSettings;

/// `rows` are the estimator's.
pub fn guess(plan: &Plan, children: Vec<Node>, rows: f64, settings: &PostgresSettings) -> Node {
    let prices = Prices::new(settings);
    let all_rows = children.iter().map(|child| child.rows).sum();
    let node = |operator, children, rows| priced(&prices, operator, children, rows);
    match &plan.op {
        Op::SetOperation(set) if set.recursive.is_some() => {
            node(Operator::RecursiveUnion, children, rows)
        }
        Op::SetOperation(set) if set.kind != SetKind::Union => {
            node(Operator::SetOperation(set.kind), children, rows)
        }
        Op::SetOperation(set) if set.all => node(Operator::Append, children, all_rows),
        Op::SetOperation(_) => {
            let appended = node(Operator::Append, children, all_rows);
            node(
                Operator::Aggregate(Strategy::Hashed, Phase::Simple),
                vec![appended],
                rows,
            )
        }
        Op::Join(join) => {
            let mut node = node(Operator::Join(JoinMethod::Hash), children, rows);
            node.join = Some(match join.kind {
                JoinKind::Inner => JoinType::Inner,
                JoinKind::Right => JoinType::Right,
                JoinKind::Full => JoinType::Full,
                JoinKind::Semi => JoinType::Semi,
                JoinKind::Anti | JoinKind::NullAwareAnti => JoinType::Anti,
                JoinKind::Left | JoinKind::Single | JoinKind::Mark(_) => JoinType::Left,
            });
            add_conditions(
                &mut node,
                "Join Filter",
                join.conditions
                    .iter()
                    .chain(&join.test)
                    .map(|it| it.expr.clone()),
            );
            node
        }
        _ => node(Operator::Limit, children, rows),
    }
}

/// It runs each input once, and handles each of their rows. An Append does little with them.
fn priced(prices: &Prices, operator: Operator, children: Vec<Node>, rows: f64) -> Node {
    let streams = operator == Operator::Append;
    let price = |bill: &mut Bill| {
        for (position, child) in children.iter().enumerate() {
            let early = if streams {
                child.cost.startup * f64::from(position == 0)
            } else {
                child.cost.total
            };
            bill.count_disabled(child.cost.disabled);
            bill.spend_amount(When::Startup, "start an input", 1.0, early);
            bill.spend_amount(When::Run, "run it", 1.0, child.cost.total - early);
            bill.spend(
                When::Run,
                "handle its rows",
                child.rows * if streams { 0.5 } else { 1.0 },
                prices.row,
            );
        }
    };
    Node {
        operator,
        cost: Bill::sum(price),
        terms: Bill::itemize(price),
        rows: whole_rows(rows),
        width: children.first().map_or(0.0, |child| child.width),
        processes: 1.0,
        children,
        ..Node::default()
    }
}
