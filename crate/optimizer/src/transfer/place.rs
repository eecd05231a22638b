//! Puts CREATE_BF and USE_BF into a plan.

use plan::{
    Assignment, Comparison, Expr, ExprKind, Join, JoinMethod, KeyFilter, NodeId, Op, Plan, Side,
};

use super::Planner;
use super::graph::may_filter;
use crate::fork::Relation;

/// The executor tests each of up to this many texts once, however many rows hold it.
const FEW_TEXTS: f64 = 1000.0;

/// A filter on its way down to the scans.
pub(super) struct Pushdown<'r> {
    pub filter: KeyFilter,
    pub selectivity: f64,
    /// It is not worth using on fewer rows.
    pub least_rows: f64,
    /// Those that it may still enter.
    pub relations: &'r [Relation],
    pub arrivals: Vec<Arrival>,
}

/// A place in the plan that a filter has reached.
pub(super) struct Arrival {
    pub node: NodeId,
    /// The relation that it has entered, if any yet.
    pub relation: Option<usize>,
    /// Its keys, as they are named there.
    pub keys: Vec<Expr>,
}

impl Planner<'_, '_> {
    pub(super) fn create(&mut self, plan: &Plan, filter: KeyFilter) -> Plan {
        let created = match &plan.op {
            Op::CreateFilters(all) => {
                plan.with_op(Op::CreateFilters([&all[..], &[filter]].concat()))
            }
            _ => self
                .cx
                .node(Op::CreateFilters(vec![filter]), [plan.clone()]),
        };
        self.set_rows(&created, self.rows(plan));
        created
    }

    /// Applies the filter right on top of `plan`.
    pub(super) fn apply(
        &mut self,
        plan: &Plan,
        pushdown: &mut Pushdown,
        keys: Vec<Expr>,
        relation: Option<usize>,
    ) -> Plan {
        let mut filter = pushdown.filter.clone();
        filter.keys.clone_from(&keys);
        let used = match &plan.op {
            Op::UseFilters(all) => plan.with_op(Op::UseFilters([&all[..], &[filter]].concat())),
            _ => self.cx.node(Op::UseFilters(vec![filter]), [plan.clone()]),
        };
        self.set_rows(&used, self.rows(plan) * pushdown.selectivity);
        pushdown.arrivals.push(Arrival {
            node: used.id,
            relation,
            keys,
        });
        used
    }

    /// Applies the filter as far down as it can go, and on both sides of a join that equates its keys.
    pub(super) fn push_down(
        &mut self,
        plan: &Plan,
        pushdown: &mut Pushdown,
        keys: Vec<Expr>,
        relation: Option<usize>,
    ) -> Plan {
        let mut relations = pushdown.relations.iter();
        let relation = relation.or_else(|| relations.position(|it| it.plan.id == plan.id));
        let rows = self.rows(plan);
        let below = self.keys_below(plan, &keys);
        if below == [None, None] {
            if rows < pushdown.least_rows {
                return plan.clone();
            }
            return self.apply(plan, pushdown, keys, relation);
        }
        let mut inputs = Vec::new();
        for (input, keys) in plan.inputs.iter().zip(below) {
            inputs.push(match keys {
                Some(keys) => self.push_down(input, pushdown, keys, relation),
                None => input.clone(),
            });
        }
        let filtered = plan.with_inputs(inputs);
        if !filtered.same(plan) {
            self.set_rows(plan, rows * pushdown.selectivity);
        }
        filtered
    }

    /// For each input that a filter on `keys` can enter, its keys there.
    fn keys_below(&self, plan: &Plan, keys: &[Expr]) -> [Option<Vec<Expr>>; 2] {
        match &plan.op {
            Op::Project(items) => [renamed(keys, items), None],
            Op::Aggregate(it) if it.grouping_sets.is_none() => [renamed(keys, &it.groups), None],
            Op::With(_) => [None, Some(keys.to_vec())],
            Op::Join(join) if !join.dependent => keys_below_join(plan, join, keys),
            _ if self.lets_through(plan, keys) => [Some(keys.to_vec()), None],
            _ => [None, None],
        }
    }

    /// Whether a filter is better placed below an operator that leaves columns as they are.
    fn lets_through(&self, plan: &Plan, keys: &[Expr]) -> bool {
        match &plan.op {
            Op::Sort(_) | Op::CreateFilters(_) => true,
            Op::UseFilters(_) => self.keys_below(plan.input(), keys) != [None, None],
            Op::Filter(predicates) if let Op::Scan(scan) = &plan.input().op => {
                let mut exprs = predicates.iter().map(|predicate| &predicate.expr);
                scan.index.is_none() && exprs.any(|expr| self.is_expensive(plan.input(), expr))
            }
            Op::Filter(_) => true,
            _ => false,
        }
    }

    /// Whether testing a row takes longer than probing a filter: it does for text that seldom repeats.
    fn is_expensive(&self, scan: &Plan, predicate: &Expr) -> bool {
        let seldom_repeats = |arg: &Expr| {
            arg.ty.is_text()
                && arg.as_column().is_some()
                && self.estimator.distinct(scan, std::slice::from_ref(arg)) > FEW_TEXTS
        };
        predicate.any(&mut |part| {
            !matches!(part.kind, ExprKind::IsNull | ExprKind::IsNotNull)
                && part.args.iter().any(seldom_repeats)
        })
    }
}

/// The columns that `items` pass on as `keys`, unless one is computed.
fn renamed(keys: &[Expr], items: &[Assignment]) -> Option<Vec<Expr>> {
    let source = |key: &Expr| {
        let item = items.iter().find(|it| Some(it.column) == key.as_column())?;
        item.expr.as_column()?;
        Some(item.expr.clone())
    };
    keys.iter().map(source).collect()
}

fn keys_below_join(plan: &Plan, join: &Join, keys: &[Expr]) -> [Option<Vec<Expr>>; 2] {
    let mut below = [None, None];
    for side in [Side::Left, Side::Right] {
        let output = plan.inputs[side.index()].output();
        let has_keys = keys.iter().all(|key| key.reads_only(output));
        let looked_up = side == Side::Right && join.method == JoinMethod::Index;
        if has_keys && !join.kind.pads(side) && !looked_up {
            below[side.index()] = Some(keys.to_vec());
            if may_filter(join, side) {
                below[side.other().index()] = keys.iter().map(|key| partner(plan, key)).collect();
            }
        }
    }
    below
}

/// The column of a join's other input that a condition equates with `key`.
fn partner(join: &Plan, key: &Expr) -> Option<Expr> {
    for predicate in join.op.predicates() {
        if predicate.expr.kind == ExprKind::Compare(Comparison::Equal)
            && let Some((a, b)) = join.join_key(&predicate.expr)
        {
            for (own, other) in [(a, b), (b, a)] {
                if own == key && other.as_column().is_some() {
                    return Some(other.clone());
                }
            }
        }
    }
    None
}
