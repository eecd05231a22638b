//! The operators above the joins. They are planned in stages, in the order in which SQL evaluates its clauses,
//! and each stage builds on every path that the one before has kept.

mod aggregates;
mod distinct;
mod extremes;
mod grouping;
mod result;
mod target;
mod window;

use plan::physical::{Node, Operator};
use plan::{Expr, NodeId};
use search::{Bill, Input, Offers, Order, Path};

pub use self::aggregates::{Aggregates, Grouping, aggregate_width};
use self::distinct::Distinct;
use self::extremes::Extreme;
use self::grouping::GroupBy;
use self::target::{Target, Targets};
use self::window::Window;
use super::Planner;
use super::setup::Setup;
use crate::physical::{Limit, Reader};

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Select,
    PartialGrouping,
    Grouping,
    Window(usize),
    PartialDistinct,
    Distinct,
    Order,
    Limit,
}

impl Stage {
    pub fn name(self) -> &'static str {
        match self {
            Stage::Select => "Select list",
            Stage::PartialGrouping => "Grouping in workers",
            Stage::Grouping => "Grouping",
            Stage::Window(_) => "Window",
            Stage::PartialDistinct => "DISTINCT in workers",
            Stage::Distinct => "DISTINCT",
            Stage::Order => "ORDER BY",
            Stage::Limit => "LIMIT",
        }
    }
}

pub struct Upper {
    pub stages: Vec<Stage>,
    pub outputs: Vec<Expr>,
    pub reader: Reader,
    targets: Targets,
    group_by: Option<GroupBy>,
    extremes: Vec<Extreme>,
    windows: Vec<Window>,
    distinct: Option<Distinct>,
    /// That of ORDER BY, without the keys that decide nothing.
    order: Order,
    sort: Option<NodeId>,
    limit: Option<Limit>,
}

impl Upper {
    /// It also tells `setup.orders` which orders are of use above the joins.
    pub fn new(setup: &mut Setup) -> Upper {
        let level = setup.level;
        let order = setup.orders.order_of(setup.block, &level.order);
        let mut upper = Upper {
            stages: vec![Stage::Select],
            outputs: level.outputs.iter().map(|it| it.expr.clone()).collect(),
            reader: level.reader,
            targets: Targets::new(setup),
            group_by: level.grouping.as_ref().map(|it| GroupBy::new(setup, it)),
            extremes: Vec::new(),
            windows: level
                .windows
                .iter()
                .map(|it| Window::new(setup, it))
                .collect(),
            distinct: level.distinct.as_ref().map(|it| Distinct::new(setup, it)),
            order,
            sort: level.sort,
            limit: level.limit,
        };
        let grouped = upper.group_by.as_ref().map_or(Order::NONE, |it| it.order);
        let windowed = upper.windows.first().map_or(Order::NONE, |it| it.order);
        let distinct = upper.distinct.as_ref().map_or(Order::NONE, |it| it.order);
        let last = if distinct.len() > order.len() {
            distinct
        } else {
            order
        };
        let wanted = [grouped, windowed, last]
            .into_iter()
            .find(|it| !it.is_empty());
        setup.orders.wanted = wanted.unwrap_or_default();
        setup.orders.in_any_order = [grouped, distinct];

        if upper.group_by.is_some() {
            upper
                .stages
                .extend([Stage::PartialGrouping, Stage::Grouping]);
        }
        upper
            .stages
            .extend((0..upper.windows.len()).map(Stage::Window));
        if upper.distinct.is_some() {
            upper
                .stages
                .extend([Stage::PartialDistinct, Stage::Distinct]);
        }
        upper.stages.extend(upper.sort.map(|_| Stage::Order));
        upper.stages.extend(upper.limit.map(|_| Stage::Limit));
        upper
    }

    pub fn stage(&self, number: u8) -> Stage {
        self.stages[usize::from(number) - 1]
    }

    /// The order in which the stage after a partial one wants its rows.
    pub fn gathered_order(&self, stage: u8) -> Order {
        let order = match self.stage(stage) {
            Stage::PartialGrouping => self.group_by.as_ref().map(|it| it.order),
            _ => self.distinct.as_ref().map(|it| it.order),
        };
        order.unwrap_or_default()
    }

    pub fn stops_early(&self) -> bool {
        self.reader != Reader::All || self.limit.is_some_and(|limit| limit.count.is_some())
    }
}

/// `below` starts with the joins, and ends with the stage before this one.
pub(super) fn offer(planner: &Planner, stage: u8, below: &[Input], offers: &mut Offers) {
    let back = |stages: usize| &below[below.len() - stages];
    match planner.upper.stage(stage) {
        Stage::Select => planner.offer_selection(back(1), offers),
        Stage::PartialGrouping => {
            planner.offer_partial_groupings(stage, &below[0], back(1), offers)
        }
        Stage::Grouping => planner.offer_groupings(stage, [&below[0], back(2), back(1)], offers),
        Stage::Window(number) => planner.offer_windows(stage, number, back(1), offers),
        Stage::PartialDistinct => planner.offer_partial_distincts(stage, back(1), offers),
        Stage::Distinct => planner.offer_distincts(stage, [back(2), back(1)], offers),
        Stage::Order => planner.offer_sorts(stage, back(1), offers),
        Stage::Limit => planner.offer_limits(stage, back(1), offers),
    }
}

pub(super) fn price(planner: &Planner, joined: &Input, path: &Path, input: &Path, bill: &mut Bill) {
    match (planner.upper.stage(path.stage), path.operator) {
        (stage, Operator::Project | Operator::Result) => {
            planner.price_target(stage, path, input, bill)
        }
        (Stage::PartialGrouping | Stage::Grouping, _) => {
            planner.price_grouping(joined, path, input, bill)
        }
        (Stage::Window(number), _) => planner.price_window(number, input, bill),
        (Stage::PartialDistinct | Stage::Distinct, _) => planner.price_distinct(path, input, bill),
        _ => planner.price_limit(input, bill),
    }
}

pub(super) fn describe(planner: &Planner, path: &Path, mut node: Node) -> Node {
    match (planner.upper.stage(path.stage), path.operator) {
        (stage, Operator::Project | Operator::Result) => {
            return planner.describe_target(stage, node);
        }
        (Stage::PartialGrouping | Stage::Grouping, _) => planner.describe_grouping(path, &mut node),
        (Stage::Window(number), _) => planner.describe_window(number, &mut node),
        (Stage::PartialDistinct | Stage::Distinct, _) => planner.describe_distinct(path, &mut node),
        _ => node.counterpart = planner.upper.limit.map(|limit| limit.node),
    }
    node
}

impl Planner {
    /// Offers an operator over `input`, which may be a sort that has not been stored yet.
    fn offer_above(&self, path: Path, input: &Path, offers: &mut Offers) {
        offers.push_over(
            self.priced_above(&Input::of(input, input.rows), path, input),
            &[input],
        );
    }

    /// The orders of some keys that are worth trying on a path: as written, and starting as the path does.
    fn orders_for(
        &self,
        path: &Path,
        wanted: Order,
        free_keys: usize,
        may_reorder: bool,
    ) -> impl Iterator<Item = Order> {
        let is_free = |key: &search::OrderKey| wanted.prefix(free_keys).keys().any(|it| it == *key);
        let start: Order = path.order.keys().take_while(is_free).collect();
        let reordered: Order = start.keys().chain(wanted.keys()).collect();
        let is_of_use = start.len() == free_keys || self.prices.settings.enable_incremental_sort;
        [wanted]
            .into_iter()
            .chain((may_reorder && is_of_use && reordered != wanted).then_some(reordered))
    }
}

/// `target`, as computed by `operator` in `stage`.
fn above(input: &Path, operator: Operator, stage: u8, target: &Target) -> Path {
    Path {
        stage,
        width: target.width,
        needs_leader: input.needs_leader || target.needs_leader,
        ..input.under(operator)
    }
}
