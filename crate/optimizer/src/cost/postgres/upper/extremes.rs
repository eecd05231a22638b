//! `min` and `max` of one table, each as the first entry of an index.

use plan::physical::{Node, Operator, Subplan};
use plan::{AggregateCall, AggregateFunction, Op, Predicate, SortKey};
use search::{Bill, Offers, Order, Path, RelSet};

use super::Upper;
use super::result::price_first_rows;
use crate::cost::postgres::Planner;
use crate::cost::postgres::describe::add_conditions;
use crate::cost::postgres::prices::{Spend, When};
use crate::cost::postgres::scan::Table;
use crate::cost::postgres::setup::Setup;
use crate::physical::filters_over;
use crate::properties::partitions::surviving_partitions;

/// `SELECT x FROM t WHERE x IS NOT NULL ORDER BY x LIMIT 1`.
pub struct Extreme {
    table: Table,
    scan: Path,
}

impl Upper {
    /// It finds none unless every aggregate has an index.
    pub fn find_extremes(&mut self, setup: &mut Setup) {
        let level = setup.level;
        let Some(grouping) = level
            .grouping
            .as_ref()
            .filter(|it| it.written_keys.is_empty())
        else {
            return;
        };
        if setup.block.relations.len() == 1 && level.windows.is_empty() {
            let found = grouping
                .aggregates
                .iter()
                .map(|call| Extreme::find(setup, call));
            self.extremes = found.collect::<Option<_>>().unwrap_or_default();
        }
    }
}

impl Extreme {
    fn find(setup: &mut Setup, call: &AggregateCall) -> Option<Extreme> {
        let (mut filters, below) = filters_over(&setup.block.relations[0].plan);
        let is_extreme = matches!(
            call.function,
            AggregateFunction::Min | AggregateFunction::Max
        );
        let (Op::Scan(scan), [argument], true) = (&below.op, &call.args[..], is_extreme) else {
            return None;
        };
        let partitions = surviving_partitions(setup.env, scan, &filters.iter().collect::<Vec<_>>());
        let ([scan], None, []) = (&partitions[..], &call.filter, &call.order[..]) else {
            return None;
        };
        let wanted = setup
            .orders
            .key(setup.block, &SortKey::ascending(argument.clone()));
        let is_max = call.function == AggregateFunction::Max;
        let is_in_order = |order: Order| {
            let first = order.keys().next().map(|key| (key.class, key.descending));
            wanted.is_none_or(|wanted| first == Some((wanted.class, is_max)))
        };
        let not_null = Predicate::unwritten(argument.clone().test_not_null());
        if filters.iter().all(|filter| filter.expr != not_null.expr) {
            filters.insert(0, not_null);
        }
        let table = Table::new(setup, 0, scan, &filters, &argument.columns(), None);
        let blank = Path {
            width: setup.expressions.width(argument),
            ..Path::scan(RelSet::single(0))
        };
        let useful = |order: Order| {
            if wanted.is_some() && is_in_order(order) {
                order.prefix(1)
            } else {
                Order::NONE
            }
        };
        let mut best: Option<Path> = None;
        table.for_each_path(setup.prices, &useful, blank, &mut |path| {
            let rank = |path: &Path| (path.cost.disabled, first_row(path).cost.total);
            if !path.is_partial()
                && is_in_order(path.order)
                && best.is_none_or(|best| rank(&path) < rank(&best))
            {
                best = Some(path);
            }
        });
        Some(Extreme { scan: best?, table })
    }
}

fn first_row(scan: &Path) -> Path {
    Bill::priced(scan.under(Operator::Limit), |_, bill| {
        price_first_rows(scan, 0, Some(1), bill)
    })
}

impl Planner {
    pub(super) fn offer_extremes(&self, stage: u8, offers: &mut Offers) {
        if !self.upper.extremes.is_empty() {
            let path = Path {
                operator: Operator::Result,
                stage,
                width: self.upper.targets.of_groups.width,
                needs_leader: self.relations[0].needs_leader,
                ..Path::scan(self.all())
            };
            offers.push(Bill::priced(path, |_, bill| self.price_extremes(bill)));
        }
    }

    pub(in crate::cost::postgres) fn price_extremes(&self, bill: &mut Bill) {
        for extreme in &self.upper.extremes {
            bill.count_disabled(extreme.scan.cost.disabled);
            bill.spend_amount(
                When::Startup,
                "read the first entry of an index",
                1.0,
                first_row(&extreme.scan).cost.total,
            );
        }
        bill.spend(When::Run, "handle the row", 1.0, self.prices.row);
        self.price_computing(&self.upper.targets.of_groups, 1.0, bill);
        bill.give(1.0);
    }

    pub(in crate::cost::postgres) fn describe_extremes(&self, mut node: Node) -> Node {
        for (position, Extreme { table, scan }) in (0..).zip(&self.upper.extremes) {
            let read = self.node(scan, |bill| table.price(&self.prices, scan, bill));
            let mut first = self.node(&first_row(scan), |bill| {
                price_first_rows(scan, 0, Some(1), bill)
            });
            first.children.push(table.describe(
                &self.prices,
                scan,
                Node {
                    relations: 0,
                    position,
                    ..read
                },
            ));
            first.relations = 0;
            first.subplan = Some(Subplan {
                name: format!("InitPlan {}", position + 1).into(),
                runs_once: true,
            });
            node.children.push(first);
        }
        let group_by = self.group_by();
        add_conditions(
            &mut node,
            "One-Time Filter",
            group_by.having.iter().cloned(),
        );
        node.computes
            .clone_from(&self.upper.targets.of_groups.exprs);
        node.counterpart = Some(group_by.node);
        node
    }
}
