//! From a join tree back to operators. Each predicate goes to the lowest join that has all it needs.

use plan::physical::Operator;
use plan::{Aggregate, Comparison, Expr, Join, JoinKind, NodeId, Op, Plan, Predicate, Side, Span};
use search::{JoinTree, Joint, Origin, Path, RelSet, completes};

use crate::Context;
use crate::fork::{BlockOperator, BlockPredicate, ClauseOwner, JoinBlock};

/// The relations of `tree` joined in its order, and the id of each join. The tree may cover only part of
/// the block. With `keeps_sides`, each right input builds.
pub fn rebuild(
    block: &JoinBlock,
    tree: &JoinTree,
    keeps_sides: bool,
    cx: &mut Context,
) -> (Plan, Vec<(RelSet, NodeId)>) {
    // A join that the new tree also has keeps its identity, and the others take those that are left over.
    let sets = tree.shape();
    let mut spare = Vec::new();
    for (set, join) in &block.joins {
        if is_inner(join) && sets.binary_search(set).is_err() {
            spare.push(join);
        }
    }
    let mut builder = Builder {
        block,
        keeps_sides,
        spare,
        distinct: distinct_sides(block, tree),
        nodes: Vec::with_capacity(sets.len()),
        cx,
    };
    (builder.build(tree), builder.nodes)
}

fn distinct_sides<'a>(block: &'a JoinBlock, tree: &JoinTree) -> Vec<&'a BlockOperator> {
    let is_distinct = |operator: &&BlockOperator| {
        let is_made_so = |side: &JoinTree, other: &JoinTree| {
            let is_early = || {
                block
                    .graph
                    .joint(side.set, other.set)
                    .is_ok_and(|joint| joint.deduplicates)
            };
            let groups =
                |path: &Path| matches!(path.operator, Operator::Unique | Operator::Aggregate(..));
            side.set == operator.right && (side.above.iter().any(groups) || is_early())
        };
        let mut joins = tree
            .nodes()
            .into_iter()
            .filter_map(|node| node.inputs.as_deref());
        joins.any(|(a, b)| is_made_so(a, b) || is_made_so(b, a))
    };
    let operators = block
        .operators
        .iter()
        .filter(|it| !it.distinct_keys.is_empty());
    operators.filter(is_distinct).collect()
}

fn is_inner(plan: &Plan) -> bool {
    plan.as_join()
        .is_some_and(|join| join.kind == JoinKind::Inner)
}

struct Builder<'a, 'cx> {
    block: &'a JoinBlock,
    keeps_sides: bool,
    spare: Vec<&'a Plan>,
    /// The semi joins that are done as inner joins, with their right sides made distinct.
    distinct: Vec<&'a BlockOperator>,
    nodes: Vec<(RelSet, NodeId)>,
    cx: &'a mut Context<'cx>,
}

impl<'a> Builder<'a, '_> {
    fn build(&mut self, tree: &JoinTree) -> Plan {
        let plan = self.join(tree);
        let Some(operator) = self.distinct.iter().find(|it| it.right == tree.set) else {
            return plan;
        };
        let keys = operator
            .distinct_keys
            .iter()
            .filter_map(Expr::as_column)
            .collect();
        let distinct = Aggregate::new(self.cx.pass_all(&keys), Vec::new());
        Plan::new(
            operator.node.id,
            operator.node.span,
            Op::Aggregate(distinct),
            [plan],
        )
    }

    fn join(&mut self, tree: &JoinTree) -> Plan {
        let block = self.block;
        let Some((left, right)) = tree.inputs.as_deref() else {
            let filters = self.predicates(|conjunct| conjunct.needs == tree.set);
            return self.filter(block.relations[tree.set.lowest()].plan.clone(), filters);
        };
        let inputs = [self.build(left), self.build(right)];
        let is_due = |conjunct: &BlockPredicate| completes(conjunct.needs, left.set, right.set);
        let joint = block
            .graph
            .joint(left.set, right.set)
            .unwrap_or(Joint::INNER);
        let (join, filters);
        if let Some(edge) = joint.edge
            && let Origin::Operator(index) = block.graph.edges()[edge].origin
            && self
                .distinct
                .iter()
                .all(|it| it.right != block.operators[index].right)
        {
            join = self.non_inner(&block.operators[index].node, joint.reversed, inputs);
            filters = [
                self.predicates(is_due),
                self.semi_conditions(left.set, right.set),
            ]
            .concat();
        } else {
            let mut conditions = self.predicates(|conjunct| is_due(conjunct) && !conjunct.held);
            conditions.extend(self.semi_conditions(left.set, right.set));
            self.add_implied(left.set, right.set, &mut conditions);
            join = self.inner(tree.set, conditions, inputs);
            filters = self.predicates(|conjunct| conjunct.held && is_due(conjunct));
        }
        self.nodes.push((tree.set, join.id));
        let top = self.filter(join, filters);
        self.cx.findings.notes.set_rows(top.id, tree.rows);
        top
    }

    fn predicates(&self, is_wanted: impl Fn(&BlockPredicate) -> bool) -> Vec<Predicate> {
        let wanted = self
            .block
            .predicates
            .iter()
            .filter(|conjunct| is_wanted(conjunct));
        wanted.map(|conjunct| conjunct.predicate.clone()).collect()
    }

    /// Those that are due of the semi joins that have become inner.
    fn semi_conditions(&self, left: RelSet, right: RelSet) -> Vec<Predicate> {
        let all = self.distinct.iter().flat_map(|it| it.node.op.predicates());
        all.filter(|it| completes(self.block.read_by(&it.expr), left, right))
            .cloned()
            .collect()
    }

    fn add_implied(&mut self, left: RelSet, right: RelSet, conditions: &mut Vec<Predicate>) {
        self.add_implied_by_inner_joins(left, right, conditions);
        if !conditions.is_empty() || self.distinct.is_empty() {
            return;
        }
        // A semi join's right side may meet a column that only equals the one which it was compared with.
        let clauses = self.block.clauses();
        for clause in clauses
            .between(left, right)
            .into_iter()
            .map(|id| &clauses.all[id])
        {
            if matches!((clause.owner, &clause.sides), (ClauseOwner::Class(_), Some([a, b])) if a.expr.ty.is_like(b.expr.ty))
            {
                conditions.push(
                    self.cx
                        .ids
                        .predicate(clause.expr.clone(), clause.written.span),
                );
            }
        }
    }

    fn add_implied_by_inner_joins(
        &mut self,
        left: RelSet,
        right: RelSet,
        conditions: &mut Vec<Predicate>,
    ) {
        let (ids, written) = (&mut self.cx.ids, &self.block.predicates);
        for (class, a, b) in self.block.implied_between(left, right) {
            let first = written.iter().find(|own| own.class == Some(class));
            let span = first.map_or(Span::NONE, |first| first.predicate.span);
            let (a, b) = (ids.reference(a.column), ids.reference(b.column));
            conditions.push(ids.predicate(Expr::compare(Comparison::Equal, a, b), span));
        }
    }

    fn inner(&mut self, set: RelSet, conditions: Vec<Predicate>, inputs: [Plan; 2]) -> Plan {
        let written = self.identity_for(set, &conditions);
        let op = Op::Join(Join {
            is_comma: written
                .and_then(Plan::as_join)
                .is_some_and(|join| join.is_comma),
            ..Join::new(JoinKind::Inner, conditions)
        });
        match written {
            Some(written) => reuse(written, op, inputs),
            None => Plan::new(self.cx.ids.node(), self.block.root.span, op, inputs),
        }
    }

    /// The written join of the same relations, or else a spare one: with a condition in common, if there is such.
    fn identity_for(&mut self, set: RelSet, conditions: &[Predicate]) -> Option<&'a Plan> {
        for (written, join) in &self.block.joins {
            if *written == set && is_inner(join) {
                return Some(join);
            }
        }
        if self.spare.is_empty() {
            return None;
        }
        let is_kept = |old: &Predicate| conditions.iter().any(|new| new.id == old.id);
        let shares_condition = |join: &&Plan| join.op.predicates().iter().any(is_kept);
        let position = self.spare.iter().position(shares_condition);
        Some(self.spare.remove(position.unwrap_or(0)))
    }

    /// The operator keeps its kind, so its inputs go back to the sides on which they were written.
    fn non_inner(&self, written: &Plan, reversed: bool, mut inputs: [Plan; 2]) -> Plan {
        let mut op = written.op.clone();
        let mut exchanged = reversed;
        if let Op::Join(join) = &mut op {
            join.dropped = Default::default();
            exchanged ^= join.kind == JoinKind::Right;
            if self.keeps_sides {
                join.build = if exchanged { Side::Left } else { Side::Right };
            }
        }
        if exchanged {
            inputs.reverse();
        }
        reuse(written, op, inputs)
    }

    fn filter(&mut self, input: Plan, predicates: Vec<Predicate>) -> Plan {
        let Some(first) = predicates.first() else {
            return input;
        };
        let starts_with_first =
            |node: &Plan| matches!(&node.op, Op::Filter(old) if old.first() == Some(first));
        match self.block.root.find(&mut |node| starts_with_first(node)) {
            Some(written) => reuse(written, Op::Filter(predicates), [input]),
            None => Plan::new(
                self.cx.ids.node(),
                first.span,
                Op::Filter(predicates),
                [input],
            ),
        }
    }
}

/// An operator with the identity of `written`, and the `same` as it if nothing differs.
fn reuse<const N: usize>(written: &Plan, op: Op, inputs: [Plan; N]) -> Plan {
    if written.op == op {
        written.with_inputs(inputs)
    } else {
        Plan::new(written.id, written.span, op, inputs)
    }
}
