//! Window functions, which read rows that are sorted by partition and then by their own ORDER BY.

use plan::physical::{Node, Operator};
use plan::{Expr, FrameBound, FrameUnit, NodeId, SortKey, WindowCall, WindowFunction};
use search::{Bill, Input, Offers, Order, Path};

use super::above;
use super::target::Target;
use crate::cost::postgres::Planner;
use crate::cost::postgres::prices::{INPUT, Spend, When, Work, whole_rows};
use crate::cost::postgres::setup::Setup;
use crate::physical;

pub struct Window {
    pub order: Order,
    keys: Vec<SortKey>,
    /// For each row: the functions, and the comparisons that find where partitions and peers end.
    work: Work,
    arguments: Vec<Expr>,
    /// The combinations of the partition's keys, and of ORDER BY's if it has any.
    partitions: f64,
    peers: Option<f64>,
    /// How far ahead it must read.
    reach: Reach,
    node: NodeId,
}

#[derive(Clone, Copy)]
enum Reach {
    Rows(f64),
    Peers(f64),
    Partition,
}

impl Window {
    pub fn new(setup: &mut Setup, window: &physical::Window) -> Window {
        let (partition, sorting) = window.keys.split_at(window.partition);
        let (partition, _) = setup.orders.deciding(setup.block, partition);
        let sorting: Vec<Expr> = sorting.iter().map(|key| key.expr.clone()).collect();
        let arguments = window
            .calls
            .iter()
            .flat_map(|call| call.args.iter().chain(&call.filter));
        let arguments: Vec<Expr> = arguments.cloned().collect();
        let operators = window.calls.len() + partition.len() + sorting.len();
        Window {
            order: setup.orders.order_of(setup.block, &window.keys),
            keys: window.keys.clone(),
            work: Work::operators(operators as f64) + setup.expressions.work_of_all(&arguments),
            arguments,
            partitions: setup.combinations(&partition),
            peers: (!sorting.is_empty()).then(|| setup.combinations(&sorting)),
            reach: reach(&window.calls),
            node: window.node,
        }
    }

    /// The rows that are read before the first comes out.
    fn first_rows(&self, rows: f64) -> f64 {
        let partition = rows / whole_rows(self.partitions.min(rows));
        let peers = self.peers.map_or(partition, |groups| {
            partition / whole_rows(groups.min(partition))
        });
        let read = match self.reach {
            Reach::Rows(rows) => rows,
            Reach::Peers(groups) => peers * groups,
            Reach::Partition => partition,
        };
        // One row more shows that they have ended.
        whole_rows((read + f64::from(!self.keys.is_empty())).min(partition))
    }
}

fn reach(calls: &[WindowCall]) -> Reach {
    use WindowFunction::{CumeDist, DenseRank, Ntile, PercentRank, Rank, RowNumber};
    let ranks = |call: &WindowCall| {
        matches!(
            call.function,
            RowNumber | Rank | DenseRank | PercentRank | CumeDist | Ntile
        )
    };
    let Some(call) = calls.iter().find(|call| !ranks(call)) else {
        return Reach::Rows(1.0);
    };
    let ahead = match &call.frame.end {
        FrameBound::Unbounded => return Reach::Partition,
        FrameBound::Preceding(_) => return Reach::Rows(1.0),
        FrameBound::CurrentRow => 1.0,
        FrameBound::Following(offset) => {
            1.0 + offset
                .as_literal()
                .and_then(|it| it.as_f64())
                .unwrap_or(0.0)
        }
    };
    if call.frame.unit == FrameUnit::Rows {
        Reach::Rows(ahead)
    } else {
        Reach::Peers(ahead)
    }
}

impl Planner {
    pub(super) fn offer_windows(
        &self,
        stage: u8,
        number: usize,
        input: &Input,
        offers: &mut Offers,
    ) {
        let order = self.upper.windows[number].order;
        for path in input.paths {
            // A later window continues each path that the first has begun.
            let is_tried = number > 0 || path.order.shared(order) > 0;
            if let Some(input) = self.in_order(
                path,
                if is_tried { path } else { input.cheapest() },
                order,
                stage,
                0,
            ) {
                let mut path = above(&input, Operator::Window, stage, self.window_target(number));
                if number + 1 < self.upper.windows.len() {
                    path.width = input.width + 8.0;
                }
                self.offer_above(path, &input, offers);
            }
        }
    }

    fn window_target(&self, number: usize) -> &Target {
        let targets = &self.upper.targets;
        if number + 1 == self.upper.windows.len() {
            &targets.of_rows
        } else {
            &targets.of_groups
        }
    }

    pub(super) fn price_window(&self, number: usize, input: &Path, bill: &mut Bill) {
        let (window, prices) = (&self.upper.windows[number], &self.prices);
        let early = (window.first_rows(input.rows) - 1.0).max(0.0);
        let share = early / input.rows.max(1.0);
        bill.spend_on(When::Startup, INPUT[0], 1.0, input.cost.startup, input);
        bill.spend_on(
            When::Startup,
            "read as far as the first row's frame",
            share,
            input.cost.run(),
            input,
        );
        bill.spend_on(When::Run, INPUT[1], 1.0 - share, input.cost.run(), input);
        for (when, rows, work) in [
            (When::Startup, early, window.work),
            (When::Run, input.rows - early, window.work.without_setup()),
        ] {
            prices.evaluate(
                bill,
                when,
                "compare the keys, and call the functions",
                rows,
                work,
            );
            bill.spend(when, "handle the rows", rows, prices.row);
        }
        self.price_computing(self.window_target(number), input.rows, bill);
    }

    pub(super) fn describe_window(&self, number: usize, node: &mut Node) {
        let window = &self.upper.windows[number];
        node.computes = [&window.arguments[..], &self.window_target(number).exprs].concat();
        node.counterpart = Some(window.node);
    }
}
