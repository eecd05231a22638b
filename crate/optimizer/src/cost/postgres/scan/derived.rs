//! A relation that is no stored table: a subquery, a CTE, VALUES or a series. It has one way to be read.

use plan::physical::{Node, Operator};
use plan::{ColumnId, ColumnSet, Expr, Name, Op, Plan, Predicate, SortKey};
use search::{Bill, Offers, Order, OrderKey, Path, RelSet};

use super::heap::handle_rows;
use crate::cost::postgres::Planner;
use crate::cost::postgres::describe::add_conditions;
use crate::cost::postgres::prices::{Prices, Spend, When, Work};
use crate::cost::postgres::setup::Setup;
use crate::physical::Planned;

pub struct Derived {
    operator: Operator,
    alias: Name,
    cte: Option<Name>,
    columns: ColumnSet,
    filters: Vec<Expr>,
    work: Work,
    /// Before the filters, and after them.
    read_rows: f64,
    rows: f64,
    /// A subquery's own plan.
    input: Option<Node>,
    order: Order,
    /// It passes the subquery's rows on just as they are, and so costs nothing.
    is_trivial: bool,
    is_empty: bool,
    is_for_leader: bool,
}

/// A scan outputs first the columns that are read above the joins, and then those that only joins read.
fn is_read_as_listed(setup: &Setup, subquery: &Planned, needed: &ColumnSet) -> bool {
    let mut above = ColumnSet::default();
    setup
        .level
        .for_each_expr(&mut |expr| above.add_all(&expr.columns()));
    subquery.select_list.as_ref().is_some_and(|listed| {
        listed.iter().all(|&column| needed.contains(column))
            && listed.is_sorted_by_key(|&column| !above.contains(column))
    })
}

impl Derived {
    pub fn new(
        setup: &Setup,
        relation: usize,
        plan: &Plan,
        filters: &[Predicate],
        needed: &ColumnSet,
    ) -> Derived {
        let planned = setup.level.subqueries.get(&plan.id);
        let operator = match &plan.op {
            _ if planned.is_some() => Operator::SubqueryScan,
            Op::BufferScan(scan) if setup.level.work_tables.contains(&scan.buffer) => {
                Operator::WorkTableScan
            }
            Op::BufferScan(_) => Operator::CteScan,
            Op::Series { .. } => Operator::FunctionScan,
            Op::Values { rows, .. } if rows.len() > 1 => Operator::ValuesScan,
            _ => Operator::Result,
        };
        let (mut order, mut cte) = (planned.map_or(Vec::new(), |it| it.order.clone()), None);
        if let Op::BufferScan(scan) = &plan.op
            && let Some(kept) = setup.level.ctes.iter().rfind(|it| it.buffer == scan.buffer)
        {
            let as_scanned = |key: &SortKey| {
                let &(column, _) = scan
                    .columns
                    .iter()
                    .find(|(_, at)| key.expr.as_column() == Some(ColumnId(*at as u32)))?;
                Some(SortKey {
                    expr: Expr::column(column, key.expr.ty),
                    ..*key
                })
            };
            (order, cte) = (
                kept.order.iter().map_while(as_scanned).collect(),
                Some(kept.name.clone()),
            );
        }
        let keys = order.iter().map_while(|key| {
            Some(OrderKey {
                class: setup.orders.class_of(&key.expr)?,
                descending: key.descending,
                nulls_first: key.nulls_first,
            })
        });
        let filters: Vec<Expr> = filters.iter().map(|it| it.expr.clone()).collect();
        let is_empty = matches!(&plan.op, Op::Values { rows, .. } if rows.is_empty());
        Derived {
            operator,
            alias: planned
                .and_then(|it| it.alias.clone())
                .unwrap_or_else(|| setup.block.relations[relation].alias.clone()),
            cte,
            columns: plan.output().clone(),
            work: setup.expressions.work_of_all(&filters),
            read_rows: setup.estimator.rows(plan),
            is_empty,
            rows: if is_empty {
                0.0
            } else {
                setup.pairs.rows(RelSet::single(relation))
            },
            input: planned.map(|it| it.node.clone()),
            order: keys
                .filter(|key| !setup.orders.is_constant(key.class))
                .collect(),
            is_trivial: filters.is_empty()
                && planned.is_some_and(|it| is_read_as_listed(setup, it, needed)),
            is_for_leader: planned
                .is_some_and(|it| it.needs_leader || it.node.operator == Operator::Limit),
            filters,
        }
    }

    /// Workers cannot share a CTE's rows, and might each stop a LIMIT at other rows.
    pub fn needs_leader_always(&self) -> bool {
        self.is_for_leader || matches!(self.operator, Operator::CteScan | Operator::WorkTableScan)
    }

    pub fn offer(&self, planner: &Planner, blank: Path, offers: &mut Offers) {
        let mut path = Path {
            operator: self.operator,
            order: planner.orders.useful(self.order, blank.set),
            ..blank
        };
        if self.is_empty {
            path.width = 0.0;
        }
        offers.push(Bill::priced(path, |_, bill| {
            self.price(&planner.prices, bill)
        }));
    }

    pub fn price(&self, prices: &Prices, bill: &mut Bill) {
        bill.give(self.rows);
        if let Some(input) = &self.input {
            bill.count_disabled(input.cost.disabled);
            bill.spend_amount(When::Startup, "start the subquery", 1.0, input.cost.startup);
            bill.spend_amount(When::Run, "run the subquery", 1.0, input.cost.run());
        }
        match self.operator {
            Operator::SubqueryScan if self.is_trivial => return,
            Operator::CteScan | Operator::WorkTableScan => {
                bill.spend(When::Run, "read the kept rows", self.read_rows, prices.row)
            }
            Operator::ValuesScan => bill.spend(
                When::Run,
                "compute the rows",
                self.read_rows,
                prices.operator,
            ),
            Operator::FunctionScan => {
                bill.spend(When::Startup, "call the function", 1.0, prices.operator)
            }
            _ => {}
        }
        handle_rows(prices, self.read_rows, self.work, 0, bill);
    }

    pub fn describe(&self, mut node: Node) -> Node {
        match &self.input {
            Some(input) if self.is_trivial => return input.clone(),
            Some(input) => node.children.push(input.clone()),
            None => {}
        }
        if self.operator != Operator::Result {
            (node.alias, node.cte, node.columns) = (
                Some(self.alias.clone()),
                self.cte.clone(),
                self.columns.clone(),
            );
        } else if self.is_empty {
            add_conditions(&mut node, "One-Time Filter", [Expr::boolean(false)]);
        }
        add_conditions(&mut node, "Filter", self.filters.iter().cloned());
        node
    }
}
