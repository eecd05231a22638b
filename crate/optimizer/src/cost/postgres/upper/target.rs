//! What each stage computes and passes on: its *target*.

use plan::physical::{Node, Operator};
use plan::{Expr, SortKey};
use search::{Bill, Input, Offers, Path};

use super::{Stage, above};
use crate::cost::postgres::Planner;
use crate::cost::postgres::prices::{INPUT, Spend, When, Work};
use crate::cost::postgres::setup::Setup;

/// Under a LIMIT, an expression that takes more than this many operators waits until after the sort.
const COSTLY: f64 = 10.0;

#[derive(Clone, Default)]
pub struct Target {
    pub exprs: Vec<Expr>,
    pub work: Work,
    pub width: f64,
    pub needs_leader: bool,
}

pub struct Targets {
    pub of_joins: Target,
    /// The group keys, and the columns that are read beside the aggregates.
    pub of_partial_groups: Target,
    pub of_groups: Target,
    /// What is sorted, or made distinct.
    pub of_rows: Target,
    /// If some expressions have waited for the sort.
    pub after_sort: Option<Target>,
}

impl Target {
    fn new(setup: &Setup, listed: impl IntoIterator<Item = Expr>) -> Target {
        let (mut exprs, expressions) = (Vec::new(), &setup.expressions);
        for expr in listed {
            if !exprs.contains(&expr) {
                exprs.push(expr);
            }
        }
        Target {
            work: expressions.work_of_all(&exprs),
            width: expressions.width_of_all(&exprs),
            needs_leader: exprs.iter().any(|expr| expressions.needs_leader(expr)),
            exprs,
        }
    }

    /// What must come from below for this to be computed: the `keys` whole, and the columns of the rest.
    fn inputs<'e>(&'e self, keys: &'e [Expr], others: impl Iterator<Item = &'e Expr>) -> Vec<Expr> {
        let computed = self
            .exprs
            .iter()
            .filter(|expr| !keys.contains(expr))
            .chain(others);
        keys.iter()
            .cloned()
            .chain(computed.flat_map(columns_in))
            .collect()
    }
}

fn columns_in(expr: &Expr) -> Vec<Expr> {
    let mut columns = Vec::new();
    expr.walk(&mut |part| columns.extend(part.as_column().map(|_| part.clone())));
    columns
}

impl Targets {
    pub fn new(setup: &Setup) -> Targets {
        let level = setup.level;
        let exprs =
            |keys: &[SortKey]| -> Vec<Expr> { keys.iter().map(|key| key.expr.clone()).collect() };
        let group_keys = level
            .grouping
            .as_ref()
            .map_or(Vec::new(), |it| it.written_keys.clone());
        let window_keys = level.windows.iter().flat_map(|window| exprs(&window.keys));
        let window_keys: Vec<Expr> = window_keys.chain(group_keys.clone()).collect();
        let distinct_keys = level.distinct.iter().flat_map(|it| exprs(&it.keys));
        let keys: Vec<Expr> = exprs(&level.order)
            .into_iter()
            .chain(distinct_keys)
            .chain(window_keys.clone())
            .collect();
        let last = Target::new(
            setup,
            level
                .outputs
                .iter()
                .map(|it| it.expr.clone())
                .chain(keys.clone()),
        );

        let is_limited =
            level.sort.is_some() && level.limit.is_some_and(|limit| limit.count.is_some());
        let is_costly = |expr: &Expr| {
            setup.prices.per_row(setup.expressions.work(expr))
                > COSTLY * setup.prices.operator.value
        };
        let mut early = last.exprs.clone();
        early.retain(|expr| !is_limited || keys.contains(expr) || !is_costly(expr));
        let (of_rows, after_sort) = match early.len() < last.exprs.len() {
            true => (
                Target::new(setup, last.inputs(&early, [].into_iter())),
                Some(last),
            ),
            false => (last, None),
        };

        let mut of_groups = of_rows.clone();
        if !level.windows.is_empty() {
            let calls = || level.windows.iter().flat_map(|window| &window.calls);
            let mut inputs = of_rows.inputs(
                &window_keys,
                calls().flat_map(|call| call.args.iter().chain(&call.filter)),
            );
            inputs.retain(|expr| calls().all(|call| expr.as_column() != Some(call.column)));
            of_groups = Target::new(setup, inputs);
        }
        let (mut of_joins, mut of_partial_groups) = (of_groups.clone(), Target::default());
        if let Some(grouping) = &level.grouping {
            let having = grouping.having.iter().map(|it| &it.expr);
            let mut inputs = of_groups.inputs(&group_keys, having);
            inputs.retain(|expr| {
                grouping
                    .aggregates
                    .iter()
                    .all(|call| expr.as_column() != Some(call.column))
            });
            of_partial_groups = Target::new(setup, inputs.clone());
            let arguments = grouping
                .aggregates
                .iter()
                .flat_map(|call| call.exprs())
                .flat_map(columns_in);
            of_joins = Target::new(setup, inputs.into_iter().chain(arguments));
        }
        Targets {
            of_joins,
            of_partial_groups,
            of_groups,
            of_rows,
            after_sort,
        }
    }

    fn of(&self, stage: Stage) -> &Target {
        match stage {
            Stage::Select => &self.of_joins,
            _ => self.after_sort.as_ref().unwrap_or(&self.of_rows),
        }
    }
}

impl Planner {
    /// Workers compute their own rows' expressions, if they may.
    pub(super) fn offer_selection(&self, joined: &Input, offers: &mut Offers) {
        let target = &self.upper.targets.of_joins;
        let mut select = |input: &Path, offers: &mut Offers| match target.work.is_free()
            && target.width == input.width
            && !target.needs_leader
        {
            true => offers.push(*input),
            false => self.offer_above(above(input, Operator::Project, 1, target), input, offers),
        };
        for path in joined
            .paths
            .iter()
            .filter(|path| path.parameters.is_empty())
        {
            select(path, offers);
        }
        if target.needs_leader {
            return self.for_each_gather(joined, joined.partial, 1, offers, &mut select);
        }
        for path in joined.partial {
            select(path, offers);
        }
        self.offer_gathers(joined, 1, offers);
    }

    pub(super) fn price_target(&self, stage: Stage, path: &Path, input: &Path, bill: &mut Bill) {
        bill.stream(INPUT, input);
        if path.operator == Operator::Result {
            bill.spend(When::Run, "handle the rows", input.rows, self.prices.row);
        }
        self.price_computing(self.upper.targets.of(stage), input.rows, bill);
    }

    pub(super) fn price_computing(&self, target: &Target, rows: f64, bill: &mut Bill) {
        self.prices.evaluate(
            bill,
            When::Run,
            "compute the select list",
            rows,
            target.work,
        );
    }

    /// An operator that can compute does so itself, and no Result is shown.
    pub(super) fn describe_target(&self, stage: Stage, mut node: Node) -> Node {
        node.computes
            .clone_from(&self.upper.targets.of(stage).exprs);
        if node.operator == Operator::Result {
            return node;
        }
        let mut below = node.children.remove(0);
        below
            .terms
            .extend(node.terms.into_iter().filter(|term| term.input.is_none()));
        (below.cost, below.width) = (node.cost, node.width);
        below.computes.append(&mut node.computes);
        below
    }
}
