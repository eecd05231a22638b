//! The rows of a set as PostgreSQL's planner finds them: from the first pair that makes the set, rounded at
//! every join on the way. Its search tries pairs in a fixed order, so that pair depends on the set alone.

use std::cell::RefCell;
use std::rc::Rc;

use plan::{Comparison, Expr};
use rustc_hash::FxHashMap;
use search::{EdgeKind, Hypergraph, Joint, RelSet};

use super::foreign_keys::{KeyJoin, key_joins};
use super::join::matched_share;
use crate::estimate::figure::filled;
use crate::estimate::textbook::join::residual;
use crate::estimate::{Figure, PlanEstimator, Scope};
use crate::fork::{Clause, ClauseId, ClauseIds, ClauseOwner, Clauses, JoinBlock};
use crate::settings::Rounding;

pub struct PairEstimator {
    pub clauses: Rc<Clauses>,
    graph: Hypergraph,
    rounding: Rounding,
    /// For each clause, the share of all pairs of rows that pass.
    selectivities: Vec<Figure>,
    /// By a clause and a semi or anti join's right side, the share of the other rows that have a match.
    matches: FxHashMap<(ClauseId, RelSet), f64>,
    /// The kind and the right side of each join that is not inner.
    operators: Vec<(EdgeKind, RelSet)>,
    keys: Vec<KeyJoin>,
    /// For each relation, those that a condition reads together with it.
    neighbours: Vec<RelSet>,
    known: RefCell<FxHashMap<RelSet, f64>>,
}

/// Two sets and what joins them. The preserved side of an outer, semi or anti join is the left.
pub struct Pair {
    pub left: RelSet,
    pub right: RelSet,
    pub kind: EdgeKind,
    /// The number of that join. Clauses that are not its own filter its result.
    pub operator: Option<usize>,
    pub clauses: ClauseIds,
}

impl PairEstimator {
    pub(in crate::estimate) fn new(
        cx: &PlanEstimator,
        block: &JoinBlock,
        clauses: &Rc<Clauses>,
    ) -> PairEstimator {
        let mut neighbours = vec![RelSet::EMPTY; block.relations.len()];
        for link in clauses.links() {
            link.iter().for_each(|member| neighbours[member] |= link);
        }
        let own_rows = |number: usize| {
            (
                RelSet::single(number),
                cx.relation_rows(&block.relations[number]).value,
            )
        };
        let selectivity = |clause| selectivity(cx, block, clause);
        let mut estimator = PairEstimator {
            clauses: clauses.clone(),
            graph: block.graph.clone(),
            rounding: cx.settings.rounding,
            selectivities: clauses.all.iter().map(selectivity).collect(),
            matches: FxHashMap::default(),
            operators: Vec::new(),
            keys: key_joins(cx, block, clauses),
            neighbours,
            known: RefCell::new(block.all().iter().map(own_rows).collect()),
        };
        for operator in &block.operators {
            let right = operator.right & operator.needs;
            let kind = operator.kind;
            estimator.operators.push((kind, right));
            if matches!(kind, EdgeKind::Semi | EdgeKind::Anti) {
                estimator.add_matches(cx, block, right);
            }
        }
        estimator
    }

    fn add_matches(&mut self, cx: &PlanEstimator, block: &JoinBlock, right: RelSet) {
        let right_rows = self.rows(right);
        for (id, clause) in self.clauses.all.iter().enumerate() {
            let Some((comparison, mut a, mut b)) = clause.expr.as_comparison() else {
                continue;
            };
            let is_right = |side| block.read_by(side).intersects(right);
            if is_right(a) {
                (a, b) = (b, a);
            }
            if is_right(a) || !is_right(b) || !a.reads_columns() {
                continue;
            }
            let plans = block.plans(clause.reads);
            let [a, b] = [a, b].map(|side| cx.operand(Scope::Inputs(&plans), side));
            let share = match comparison {
                // No more rows match than the inner join has.
                Comparison::Equal => {
                    matched_share(&a, &b, right_rows).min(right_rows * self.selectivities[id].value)
                }
                // Some row of the right is sure to differ.
                Comparison::NotEqual => 1.0 - a.null_fraction(),
                _ => continue,
            };
            self.matches.insert((id, right), share);
        }
    }

    #[inline]
    pub fn pair(&self, a: RelSet, b: RelSet, joint: Joint) -> Pair {
        let (left, right) = if joint.reversed { (b, a) } else { (a, b) };
        let is_deduplicated = |&(_, side): &(EdgeKind, RelSet)| joint.deduplicates && side == right;
        let operator = self.clauses.operator(joint);
        let operator = operator.or_else(|| self.operators.iter().position(is_deduplicated));
        Pair {
            left,
            right,
            kind: operator.map_or(EdgeKind::Inner, |number| self.operators[number].0),
            operator,
            clauses: self.clauses.between(left, right),
        }
    }

    /// The share of all pairs of rows that pass a clause.
    #[inline]
    pub fn selectivity(&self, clause: ClauseId) -> f64 {
        self.selectivities[clause].value
    }

    /// The same or, in a semi or anti join, the share of the left's rows that have a match.
    #[inline]
    pub fn selectivity_in(&self, pair: &Pair, clause: ClauseId) -> f64 {
        let (EdgeKind::Semi | EdgeKind::Anti, Some(operator)) = (pair.kind, pair.operator) else {
            return self.selectivity(clause);
        };
        let matched = self.matches.get(&(clause, self.operators[operator].1));
        matched.copied().unwrap_or_else(|| self.selectivity(clause))
    }

    /// Whether a clause decides which rows match, rather than filtering an outer or anti join's result.
    #[inline]
    pub fn is_join_condition(&self, pair: &Pair, clause: ClauseId) -> bool {
        matches!(pair.kind, EdgeKind::Inner | EdgeKind::Semi)
            || matches!(self.clauses.all[clause].owner, ClauseOwner::Operator(_))
    }

    pub fn rows(&self, set: RelSet) -> f64 {
        if let Some(&rows) = self.known.borrow().get(&set) {
            return rows;
        }
        let pair = self.first_pair(set);
        let rows = self.joined_rows(&pair, [pair.left, pair.right].map(|side| self.rows(side)));
        self.known.borrow_mut().insert(set, rows);
        rows
    }

    /// The rows that a pair gives, if its left and right input have these.
    pub fn joined_rows(&self, pair: &Pair, [left, right]: [f64; 2]) -> f64 {
        let (mut matching, mut kept) = (1.0, 1.0);
        self.for_each_factor(pair, |factor, value| match factor {
            Factor::Clause(id) if !self.is_join_condition(pair, id) => kept *= value,
            _ => matching *= value,
        });
        let inner = left * right * matching;
        let rows = match pair.kind {
            EdgeKind::Inner => inner,
            EdgeKind::Left => inner.max(left),
            EdgeKind::Full => inner.max(left).max(right),
            EdgeKind::Semi => left * matching,
            EdgeKind::Anti => left * (1.0 - matching),
        };
        self.rounding.apply((rows * kept).min(1e100))
    }

    /// A foreign key stands for the clauses that follow it.
    #[inline]
    fn for_each_factor(&self, pair: &Pair, mut visit: impl FnMut(Factor, f64)) {
        let mut clauses = pair.clauses.clone();
        for (number, key) in self.keys.iter().enumerate() {
            if let Some(selectivity) = key.take_clauses(pair, &mut clauses, &self.clauses) {
                visit(Factor::Key(number), selectivity);
            }
        }
        for clause in clauses {
            visit(Factor::Clause(clause), self.selectivity_in(pair, clause));
        }
    }

    /// The search adds one relation before it tries to pair two joins.
    fn first_pair(&self, set: RelSet) -> Pair {
        let found = self.last_step(set);
        let singly = |last: usize| {
            let (last, rest) = (RelSet::single(last), set - RelSet::single(last));
            let joint = self.graph.legal_joint(rest, last)?;
            (self.neighbours[last.lowest()].intersects(rest) && self.last_step(rest).is_some())
                .then_some((rest, last, joint))
        };
        let is_bushy =
            found.is_some_and(|(left, right, _)| !left.is_single() && !right.is_single());
        let sooner = set.iter().filter(|_| is_bushy).filter_map(singly).last();
        // No search may make this set, but a user can ask about it.
        let last = RelSet::single(set.highest());
        let (left, right, joint) = sooner.or(found).unwrap_or((set - last, last, Joint::INNER));
        self.pair(left, right, joint)
    }

    /// The search starts from the set's first relation, and always adds the first that it can.
    fn last_step(&self, set: RelSet) -> Option<(RelSet, RelSet, Joint)> {
        set.iter().find_map(|first| {
            let (mut joined, mut last) = (RelSet::single(first), None);
            while let Some((next, joint)) = self.next_input(joined, set - joined) {
                last = Some((joined, next, joint));
                joined |= next;
            }
            last.filter(|_| joined == set)
        })
    }

    fn next_input(&self, joined: RelSet, rest: RelSet) -> Option<(RelSet, Joint)> {
        let legal = |next: RelSet| Some((next, self.graph.legal_joint(joined, next)?));
        let reach = joined.iter().map(|relation| self.neighbours[relation]);
        let linked = rest & reach.fold(RelSet::EMPTY, |all, one| all | one);
        let sides = self
            .graph
            .non_inner_edges()
            .flat_map(|edge| [edge.right, edge.left]);
        let candidates = linked.iter().map(RelSet::single);
        let candidates = candidates.chain(sides.filter(|side| side.is_subset(rest)));
        candidates
            .chain(rest.iter().map(RelSet::single))
            .find_map(legal)
    }

    /// The rows of a set of two or more relations, with their arithmetic. `input` explains a smaller set's.
    pub(in crate::estimate) fn figure(
        &self,
        cx: &PlanEstimator,
        set: RelSet,
        input: &dyn Fn(RelSet) -> Figure,
    ) -> Figure {
        let pair = self.first_pair(set);
        let mut parts = vec![input(pair.left), input(pair.right)];
        let [left, right] = [pair.left, pair.right].map(|side| filled("{}", &[self.rows(side)]));
        let (mut matching, mut kept) = (String::new(), String::new());
        self.for_each_factor(&pair, |factor, value| {
            let (figure, arithmetic) = match factor {
                Factor::Key(key) => (self.keys[key].figure(cx, value), &mut matching),
                Factor::Clause(id) if self.is_join_condition(&pair, id) => {
                    (self.clause_figure(id, value), &mut matching)
                }
                Factor::Clause(id) => (self.clause_figure(id, value), &mut kept),
            };
            *arithmetic += &filled(" × {}", &[value]);
            parts.push(figure);
        });
        let arithmetic = || match pair.kind {
            EdgeKind::Inner => format!("{left} × {right}{matching}"),
            EdgeKind::Left => format!("max({left} × {right}{matching}, {left}){kept}"),
            EdgeKind::Full => format!("max({left} × {right}{matching}, {left}, {right}){kept}"),
            EdgeKind::Semi => format!("{left}{matching}"),
            EdgeKind::Anti => format!("{left} × (1 − 1{matching}){kept}").replace("− 1 ×", "−"),
        };
        cx.figure_with(self.rows(set), arithmetic)
            .assuming("PostgreSQL estimates a set once, from the first pair that makes it.")
            .from(&parts)
    }

    fn clause_figure(&self, id: ClauseId, value: f64) -> Figure {
        let step = "as the share of left rows with a match";
        self.selectivities[id].clone().then(value, step, &[])
    }
}

#[derive(Clone, Copy)]
enum Factor {
    Key(usize),
    Clause(ClauseId),
}

fn selectivity(cx: &PlanEstimator, block: &JoinBlock, clause: &Clause) -> Figure {
    if clause.expr == Expr::boolean(true) {
        let figure = cx.figure(1.0, "both sides equal one constant", &[]);
        return figure.named(|| cx.sql(&clause.written.expr));
    }
    let (plans, predicate) = (
        block.plans(clause.reads),
        clause.written.with_expr(clause.expr.clone()),
    );
    let stated = cx.stated_join_selectivity(&plans, &clause.expr);
    let figure = stated.unwrap_or_else(|| residual(cx, &plans, &predicate));
    figure.named(|| cx.sql(&clause.expr)).at(predicate.span)
}
