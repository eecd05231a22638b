//! Puts CREATE_BF and USE_BF into a plan.

use plan::{Assignment, Comparison, Expr, ExprKind, JoinMethod, KeyFilter, NodeId, Op, Plan, Side};

use super::Planner;
use super::graph::may_filter;

/// The executor tests each of up to this many texts once, however many rows hold it.
const FEW_TEXTS: f64 = 1000.0;

/// A filter on its way down to the scans.
#[derive(Clone)]
pub(super) struct Sinking {
    pub filter: KeyFilter,
    /// The share of rows that it is expected to keep.
    pub keeps: f64,
    /// It is not worth using on fewer rows.
    pub least_rows: f64,
    /// The relation that it has entered, if any yet.
    pub relation: Option<usize>,
}

/// Where a filter came to rest.
pub(super) struct Landing {
    pub node: NodeId,
    pub relation: Option<usize>,
    pub keys: Vec<Expr>,
}

impl Planner<'_, '_> {
    pub(super) fn create(&mut self, plan: &Plan, filter: KeyFilter) -> Plan {
        let rows = self.rows(plan);
        let created = match &plan.op {
            Op::CreateFilters(filters) => {
                plan.with_op(Op::CreateFilters([&filters[..], &[filter]].concat()))
            }
            _ => self
                .cx
                .node(Op::CreateFilters(vec![filter]), [plan.clone()]),
        };
        self.cx.findings.notes.set_rows(created.id, rows);
        created
    }

    /// Applies the filter right on top of `plan`.
    pub(super) fn apply(
        &mut self,
        plan: &Plan,
        sinking: &Sinking,
        landings: &mut Vec<Landing>,
    ) -> Plan {
        let (rows, filter) = (self.rows(plan), sinking.filter.clone());
        let used = match &plan.op {
            Op::UseFilters(filters) => {
                plan.with_op(Op::UseFilters([&filters[..], &[filter]].concat()))
            }
            _ => self.cx.node(Op::UseFilters(vec![filter]), [plan.clone()]),
        };
        self.cx
            .findings
            .notes
            .set_rows(used.id, rows * sinking.keeps);
        landings.push(Landing {
            node: used.id,
            relation: sinking.relation,
            keys: sinking.filter.keys.clone(),
        });
        used
    }

    /// Applies the filter as far down as it can go, and on both sides of a join that equates its keys.
    /// `relations` are the plans whose entry is noted.
    pub(super) fn sink(
        &mut self,
        plan: &Plan,
        sinking: &Sinking,
        relations: &[NodeId],
        landings: &mut Vec<Landing>,
    ) -> Plan {
        let relation = sinking
            .relation
            .or_else(|| relations.iter().position(|&id| id == plan.id));
        let sinking = &Sinking {
            relation,
            ..sinking.clone()
        };
        let rows = self.rows(plan);
        let below = self.keys_below(plan, &sinking.filter);
        if below.iter().all(Option::is_none) {
            return if rows < sinking.least_rows {
                plan.clone()
            } else {
                self.apply(plan, sinking, landings)
            };
        }
        let inputs = plan
            .inputs
            .iter()
            .zip(below)
            .map(|(input, keys)| match keys {
                Some(keys) => {
                    let filter = KeyFilter {
                        keys,
                        ..sinking.filter.clone()
                    };
                    self.sink(
                        input,
                        &Sinking {
                            filter,
                            ..sinking.clone()
                        },
                        relations,
                        landings,
                    )
                }
                None => input.clone(),
            });
        let sunk = plan.with_inputs(inputs.collect::<Vec<_>>());
        if !sunk.same(plan) {
            self.cx
                .findings
                .notes
                .set_rows(plan.id, rows * sinking.keeps);
        }
        sunk
    }

    /// Whether testing a row takes longer than probing a filter: it does for text that seldom repeats.
    fn is_dear(&self, scan: &Plan, predicate: &Expr) -> bool {
        let is_long = |arg: &Expr| {
            arg.ty.is_text()
                && arg.as_column().is_some()
                && self.estimator.distinct(scan, std::slice::from_ref(arg)) > FEW_TEXTS
        };
        predicate.any(&mut |part| {
            !matches!(part.kind, ExprKind::IsNull | ExprKind::IsNotNull)
                && part.args.iter().any(is_long)
        })
    }

    /// For each input that the filter can enter, its keys there.
    fn keys_below(&self, plan: &Plan, filter: &KeyFilter) -> [Option<Vec<Expr>>; 2] {
        let keys = &filter.keys;
        let renamed = |items: &[Assignment]| {
            let source = |key: &Expr| {
                items
                    .iter()
                    .find(|item| Some(item.column) == key.as_column())
                    .map(|item| &item.expr)
            };
            keys.iter()
                .map(|key| {
                    source(key)
                        .filter(|expr| expr.as_column().is_some())
                        .cloned()
                })
                .collect()
        };
        let only = |keys| [keys, None];
        match &plan.op {
            Op::Project(items) => only(renamed(items)),
            Op::Aggregate(aggregate) if aggregate.grouping_sets.is_none() => {
                only(renamed(&aggregate.groups))
            }
            Op::Sort(_) | Op::CreateFilters(_) => only(Some(keys.clone())),
            Op::UseFilters(_) => only(
                self.keys_below(plan.input(), filter)
                    .iter()
                    .any(Option::is_some)
                    .then(|| keys.clone()),
            ),
            Op::Filter(predicates) => {
                let passes = match &plan.input().op {
                    Op::Scan(scan) => {
                        scan.index.is_none()
                            && predicates
                                .iter()
                                .any(|p| self.is_dear(plan.input(), &p.expr))
                    }
                    _ => true,
                };
                only(passes.then(|| keys.clone()))
            }
            Op::With(_) => [None, Some(keys.clone())],
            Op::Join(join) if !join.dependent => {
                let mut below = [None, None];
                for side in [Side::Left, Side::Right] {
                    let own = keys
                        .iter()
                        .all(|key| key.reads_only(plan.inputs[side.index()].output()));
                    let looked_up = side == Side::Right && join.method == JoinMethod::Index;
                    if own && !join.kind.pads(side) && !looked_up {
                        below[side.index()] = Some(keys.clone());
                        if may_filter(join, side) {
                            below[side.other().index()] =
                                keys.iter().map(|key| partner(plan, key)).collect();
                        }
                    }
                }
                below
            }
            _ => [None, None],
        }
    }
}

/// The column of a join's other input that a condition equates with `key`.
fn partner(join: &Plan, key: &Expr) -> Option<Expr> {
    let pairs = join.op.predicates().iter().filter_map(|predicate| {
        matches!(predicate.expr.kind, ExprKind::Compare(Comparison::Equal))
            .then(|| join.join_key(&predicate.expr))?
    });
    let (_, other) = pairs
        .flat_map(|(a, b)| [(a, b), (b, a)])
        .find(|(own, other)| *own == key && other.as_column().is_some())?;
    Some(other.clone())
}
