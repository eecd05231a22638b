//! DISTINCT: by comparing sorted rows or by hashing, and perhaps first within each worker.

use plan::physical::{Node, Operator, Phase, Strategy};
use plan::{Expr, NodeId};
use search::{Bill, Input, Offers, Order, Path};

use super::aggregates::{Aggregates, Grouping};
use crate::cost::postgres::Planner;
use crate::cost::postgres::describe::add_keys;
use crate::cost::postgres::prices::{INPUT, Spend, When, whole_rows};
use crate::cost::postgres::setup::Setup;
use crate::physical;

const HASHED: Operator = Operator::Aggregate(Strategy::Hashed, Phase::Simple);

pub struct Distinct {
    pub order: Order,
    /// Without those that decide nothing.
    keys: Vec<Expr>,
    combinations: f64,
    node: NodeId,
}

impl Distinct {
    pub fn new(setup: &mut Setup, distinct: &physical::Distinct) -> Distinct {
        let (keys, order) = setup.orders.deciding(setup.block, &distinct.keys);
        Distinct {
            order,
            // Grouped rows are taken to differ already.
            combinations: if setup.level.grouping.is_some() {
                f64::MAX
            } else {
                setup.combinations(&keys)
            },
            keys,
            node: distinct.node,
        }
    }
}

impl Planner {
    fn distinct(&self) -> &Distinct {
        self.upper
            .distinct
            .as_ref()
            .expect("only a query with DISTINCT has this stage")
    }

    pub(super) fn offer_partial_distincts(&self, stage: u8, input: &Input, offers: &mut Offers) {
        if let Some(cheapest) = input.partial.first() {
            self.offer_ways_to_distinct(stage, input.partial, cheapest, offers);
            self.offer_gathers(input, stage, offers);
        }
    }

    pub(super) fn offer_distincts(&self, stage: u8, inputs: [&Input; 2], offers: &mut Offers) {
        for input in inputs.into_iter().filter(|input| !input.paths.is_empty()) {
            self.offer_ways_to_distinct(stage, input.paths, input.cheapest(), offers);
        }
    }

    fn offer_ways_to_distinct(
        &self,
        stage: u8,
        paths: &[Path],
        cheapest: &Path,
        offers: &mut Offers,
    ) {
        let (own, settings) = (self.distinct(), &self.prices.settings);
        // If every key is a constant, the first row stands for all.
        let operator = if own.keys.is_empty() {
            Operator::Limit
        } else {
            Operator::Unique
        };
        for path in paths {
            for order in self.orders_for(
                path,
                own.order,
                own.order.len(),
                settings.enable_distinct_reordering,
            ) {
                if let Some(input) = self.in_order(path, cheapest, order, stage, 0) {
                    self.offer_above(
                        Path {
                            stage,
                            ..input.under(operator)
                        },
                        &input,
                        offers,
                    );
                }
            }
        }
        if settings.enable_hashagg {
            let order = Order::NONE;
            self.offer_above(
                Path {
                    stage,
                    order,
                    ..cheapest.under(HASHED)
                },
                cheapest,
                offers,
            );
        }
    }

    pub(super) fn price_distinct(&self, path: &Path, input: &Path, bill: &mut Bill) {
        let own = self.distinct();
        let (keys, groups) = (
            own.keys.len() as f64,
            whole_rows(own.combinations.min(input.rows)),
        );
        match path.operator {
            Operator::Limit => return super::result::price_first_rows(input, 0, Some(1), bill),
            Operator::Unique => {
                bill.stream(INPUT, input);
                bill.spend(
                    When::Run,
                    "compare each row with the last",
                    keys * input.rows,
                    self.prices.operator,
                );
            }
            _ => {
                let aggregates = &Aggregates::default();
                Grouping {
                    keys,
                    groups,
                    aggregates,
                }
                .price(&self.prices, Strategy::Hashed, input, bill);
                self.price_computing(&self.upper.targets.of_rows, groups, bill);
            }
        }
        bill.give(groups);
    }

    pub(super) fn describe_distinct(&self, path: &Path, node: &mut Node) {
        if path.operator == HASHED {
            add_keys(node, "Group Key", self.distinct().keys.iter().cloned());
        }
        node.counterpart = (!path.is_partial()).then_some(self.distinct().node);
    }
}
