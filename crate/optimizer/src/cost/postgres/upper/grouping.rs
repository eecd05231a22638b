//! GROUP BY and aggregates: over sorted rows or in a hash table, and whole or begun by parallel workers.

use plan::physical::{Node, Operator, Phase, Strategy};
use plan::{AggregateCall, AggregateFunction, Expr, NodeId, SortKey};
use search::{Bill, Input, Offers, Order, Path};

use super::above;
use super::aggregates::{Aggregates, Grouping};
use crate::cost::postgres::Planner;
use crate::cost::postgres::describe::{add_conditions, add_keys};
use crate::cost::postgres::prices::{INPUT, Spend, When, Work, whole_rows};
use crate::cost::postgres::setup::Setup;
use crate::physical;

const PHASES: [Phase; 3] = [Phase::Simple, Phase::Partial, Phase::Finalize];

pub struct GroupBy {
    /// Its keys, and then the order that an aggregate wants within each group.
    pub order: Order,
    /// Without those that decide nothing.
    keys: Vec<Expr>,
    has_keys: bool,
    combinations: f64,
    /// By phase.
    aggregates: [Aggregates; 3],
    calls: Vec<AggregateCall>,
    pub having: Vec<Expr>,
    having_work: Work,
    /// Of the groups that pass it.
    having_share: f64,
    needs_leader: bool,
    pub node: NodeId,
}

impl GroupBy {
    pub fn new(setup: &mut Setup, grouping: &physical::Grouping) -> GroupBy {
        let (keys, order) = setup.orders.deciding(setup.block, &grouping.keys);
        let calls = &grouping.aggregates;
        let mut wanted: Vec<Order> = Vec::new();
        if setup.prices.settings.enable_presorted_aggregate {
            for keys in calls.iter().filter_map(input_order) {
                wanted.push(
                    order
                        .keys()
                        .chain(setup.orders.order_of(setup.block, &keys).keys())
                        .collect(),
                );
            }
        }
        let served = |order: &Order| wanted.iter().filter(|it| order.satisfies(**it)).count();
        let having: Vec<Expr> = grouping.having.iter().map(|it| it.expr.clone()).collect();
        let expressions = &setup.expressions;
        let arguments = calls.iter().flat_map(AggregateCall::exprs);
        let needs_leader = having
            .iter()
            .chain(arguments)
            .any(|expr| expressions.needs_leader(expr));
        GroupBy {
            order: wanted
                .iter()
                .copied()
                .rev()
                .max_by_key(served)
                .unwrap_or(order),
            has_keys: !grouping.written_keys.is_empty(),
            combinations: setup.combinations(&keys),
            keys,
            aggregates: PHASES.map(|phase| Aggregates::new(calls, phase, expressions)),
            calls: calls.clone(),
            having_work: expressions.work_of_all(&having),
            having_share: setup.estimator.share_of_groups(&grouping.having),
            needs_leader,
            having,
            node: grouping.node,
        }
    }

    /// An aggregate with DISTINCT or ORDER BY must see all of its group's rows at once.
    fn is_orderless(&self) -> bool {
        let is_ordered = |call: &AggregateCall| {
            call.distinct || !call.order.is_empty() || call.function == AggregateFunction::Median
        };
        !self.calls.iter().any(is_ordered)
    }

    fn sorted_operator(&self, phase: Phase) -> Operator {
        match (self.has_keys, self.calls.is_empty()) {
            (true, true) => Operator::Group,
            (true, false) => Operator::Aggregate(Strategy::Sorted, phase),
            (false, _) => Operator::Aggregate(Strategy::Plain, phase),
        }
    }
}

/// The order in which an aggregate needs its rows, if it does.
fn input_order(call: &AggregateCall) -> Option<Vec<SortKey>> {
    // A sort would compute the arguments of rows that FILTER rejects.
    let is_guarded = call.filter.is_some() && call.args.iter().any(|arg| !arg.args.is_empty());
    let arguments = call
        .args
        .iter()
        .filter(|_| call.distinct)
        .cloned()
        .map(SortKey::ascending);
    let keys: Vec<SortKey> = call.order.iter().cloned().chain(arguments).collect();
    (!keys.is_empty() && !is_guarded).then_some(keys)
}

impl Planner {
    pub(super) fn group_by(&self) -> &GroupBy {
        self.upper
            .group_by
            .as_ref()
            .expect("only a query that groups has this stage")
    }

    pub(super) fn offer_partial_groupings(
        &self,
        stage: u8,
        joined: &Input,
        input: &Input,
        offers: &mut Offers,
    ) {
        let own = self.group_by();
        let needs_leader = own.needs_leader || self.upper.targets.of_groups.needs_leader;
        let Some(cheapest) = input
            .partial
            .first()
            .filter(|_| own.is_orderless() && !needs_leader)
        else {
            return;
        };
        self.offer_sorted_groupings(
            stage,
            joined,
            Phase::Partial,
            input.partial,
            cheapest,
            offers,
        );
        self.offer_hashed_grouping(stage, joined, Phase::Partial, cheapest, offers);
        self.offer_gathers(input, stage, offers);
    }

    pub(super) fn offer_groupings(
        &self,
        stage: u8,
        [joined, input, begun]: [&Input; 3],
        offers: &mut Offers,
    ) {
        self.offer_extremes(stage, offers);
        let inputs = [(Phase::Simple, input), (Phase::Finalize, begun)];
        let inputs = inputs
            .into_iter()
            .filter(|(_, input)| !input.paths.is_empty());
        for (phase, input) in inputs.clone() {
            self.offer_sorted_groupings(
                stage,
                joined,
                phase,
                input.paths,
                input.cheapest(),
                offers,
            );
        }
        for (phase, input) in inputs {
            self.offer_hashed_grouping(stage, joined, phase, input.cheapest(), offers);
        }
    }

    fn offer_sorted_groupings(
        &self,
        stage: u8,
        joined: &Input,
        phase: Phase,
        paths: &[Path],
        cheapest: &Path,
        offers: &mut Offers,
    ) {
        let (own, may_reorder) = (
            self.group_by(),
            self.prices.settings.enable_group_by_reordering,
        );
        for path in paths {
            for order in self.orders_for(path, own.order, own.keys.len(), may_reorder) {
                let Some(input) = self.in_order(path, cheapest, order, stage, 0) else {
                    continue;
                };
                let order = match own.sorted_operator(phase) {
                    Operator::Group => input.order,
                    _ => input.order.prefix(own.keys.len()),
                };
                let path = self.grouped(&input, own.sorted_operator(phase), stage, phase, order);
                offers.push_over(self.priced_above(joined, path, &input), &[&input]);
            }
        }
    }

    fn offer_hashed_grouping(
        &self,
        stage: u8,
        joined: &Input,
        phase: Phase,
        input: &Path,
        offers: &mut Offers,
    ) {
        if self.group_by().has_keys && self.group_by().is_orderless() {
            let operator = Operator::Aggregate(Strategy::Hashed, phase);
            offers.push(self.priced_above(
                joined,
                self.grouped(input, operator, stage, phase, Order::NONE),
                input,
            ));
        }
    }

    /// Its `choice` is its phase, which a Group does not show.
    fn grouped(
        &self,
        input: &Path,
        operator: Operator,
        stage: u8,
        phase: Phase,
        order: Order,
    ) -> Path {
        let targets = &self.upper.targets;
        let mut path = above(input, operator, stage, &targets.of_groups);
        if phase == Phase::Partial {
            path.width =
                targets.of_partial_groups.width + Aggregates::partial_width(&self.group_by().calls);
        }
        path.needs_leader |= self.group_by().needs_leader;
        (path.order, path.choice) = (order, phase as u64);
        path
    }

    pub(super) fn price_grouping(
        &self,
        joined: &Input,
        path: &Path,
        input: &Path,
        bill: &mut Bill,
    ) {
        let (own, prices, targets) = (self.group_by(), &self.prices, &self.upper.targets);
        let phase = PHASES[path.choice as usize];
        let rows = if phase == Phase::Partial {
            input.rows
        } else {
            joined.rows
        };
        let (keys, mut groups) = (
            own.keys.len() as f64,
            whole_rows(own.combinations.min(rows)),
        );
        if let Operator::Aggregate(strategy, _) = path.operator {
            let aggregates = &own.aggregates[phase as usize];
            Grouping {
                keys,
                groups,
                aggregates,
            }
            .price(prices, strategy, input, bill);
        } else {
            bill.stream(INPUT, input);
            bill.spend(
                When::Run,
                "compare each row with the last",
                keys * input.rows,
                prices.operator,
            );
        }
        if phase == Phase::Partial {
            self.price_computing(&targets.of_partial_groups, groups, bill);
        } else {
            prices.evaluate(bill, When::Run, "test HAVING", groups, own.having_work);
            groups = whole_rows(groups * own.having_share);
            self.price_computing(&targets.of_groups, groups, bill);
        }
        bill.give(groups);
    }

    pub(super) fn describe_grouping(&self, path: &Path, node: &mut Node) {
        let own = self.group_by();
        let mut keys = own.keys.clone();
        let place = |key: &Expr| {
            path.order
                .keys()
                .position(|it| Some(it.class) == self.orders.class_of(key))
        };
        keys.sort_by_key(place);
        add_keys(node, "Group Key", keys);
        if PHASES[path.choice as usize] != Phase::Partial {
            add_conditions(node, "Filter", own.having.iter().cloned());
            node.computes
                .clone_from(&self.upper.targets.of_groups.exprs);
            node.counterpart = Some(own.node);
        }
        if PHASES[path.choice as usize] != Phase::Finalize {
            node.computes
                .extend(own.calls.iter().flat_map(AggregateCall::exprs).cloned());
        }
    }
}
