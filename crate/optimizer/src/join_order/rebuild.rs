//! From a join tree back to operators. Each predicate goes to the lowest join that has all it needs.

use plan::{Comparison, Expr, Join, JoinKind, NodeId, Op, Plan, Predicate, Side, Span};
use search::{JoinTree, Origin, RelSet, completes};

use crate::Context;
use crate::fork::{BlockPredicate, JoinBlock};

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
    let is_spare =
        |(set, join): &&(RelSet, Plan)| is_inner(join) && sets.binary_search(set).is_err();
    let spare = block
        .joins
        .iter()
        .filter(is_spare)
        .map(|(_, join)| join)
        .collect();
    let mut builder = Builder {
        block,
        keeps_sides,
        spare,
        nodes: Vec::with_capacity(sets.len()),
        cx,
    };
    (builder.build(tree), builder.nodes)
}

fn is_inner(plan: &Plan) -> bool {
    plan.as_join()
        .is_some_and(|join| join.kind == JoinKind::Inner)
}

struct Builder<'a, 'cx> {
    block: &'a JoinBlock,
    keeps_sides: bool,
    spare: Vec<&'a Plan>,
    nodes: Vec<(RelSet, NodeId)>,
    cx: &'a mut Context<'cx>,
}

impl Builder<'_, '_> {
    fn build(&mut self, tree: &JoinTree) -> Plan {
        let block = self.block;
        let Some((left, right)) = tree.inputs.as_deref() else {
            let due = block
                .predicates
                .iter()
                .filter(|predicate| predicate.needs == tree.set);
            let filters = due.map(|due| due.predicate.clone()).collect();
            return self.filter(block.relations[tree.set.lowest()].plan.clone(), filters);
        };
        let inputs = [self.build(left), self.build(right)];
        let due = block
            .predicates
            .iter()
            .filter(|predicate| completes(predicate.needs, left.set, right.set));
        let due_with = |keep: fn(&BlockPredicate) -> bool| -> Vec<Predicate> {
            due.clone()
                .filter(|due| keep(due))
                .map(|due| due.predicate.clone())
                .collect()
        };
        let joint = block.graph.joint(left.set, right.set).ok();
        let operator = joint.and_then(|joint| match block.graph.edges()[joint.edge?].origin {
            Origin::Operator(index) => Some((&block.operators[index].node, joint.reversed)),
            _ => None,
        });
        let (join, filters) = match operator {
            Some((written, reversed)) => (
                self.non_inner(written, reversed, inputs),
                due_with(|_| true),
            ),
            None => {
                let mut conditions = due_with(|due| !due.held);
                self.add_implied(left.set, right.set, &mut conditions);
                (
                    self.inner(tree.set, conditions, inputs),
                    due_with(|due| due.held),
                )
            }
        };
        self.nodes.push((tree.set, join.id));
        let top = self.filter(join, filters);
        self.cx.findings.notes.set_rows(top.id, tree.rows);
        top
    }

    fn add_implied(&mut self, left: RelSet, right: RelSet, conditions: &mut Vec<Predicate>) {
        let ids = &mut self.cx.ids;
        for (class, a, b) in self.block.implied_between(left, right) {
            let first = self
                .block
                .predicates
                .iter()
                .find(|predicate| predicate.class == Some(class));
            let equality = Expr::compare(
                Comparison::Equal,
                ids.reference(a.column),
                ids.reference(b.column),
            );
            conditions.push(ids.predicate(
                equality,
                first.map_or(Span::NONE, |first| first.predicate.span),
            ));
        }
    }

    fn inner(&mut self, set: RelSet, conditions: Vec<Predicate>, inputs: [Plan; 2]) -> Plan {
        let same_set = self
            .block
            .joins
            .iter()
            .find(|(written, join)| *written == set && is_inner(join));
        let written = same_set.map(|(_, join)| join).or_else(|| {
            let shares_condition = |join: &&Plan| {
                join.op
                    .predicates()
                    .iter()
                    .any(|old| conditions.iter().any(|new| new.id == old.id))
            };
            let position = self.spare.iter().position(shares_condition).unwrap_or(0);
            (position < self.spare.len()).then(|| self.spare.remove(position))
        });
        let op = Op::Join(Join::new(JoinKind::Inner, conditions));
        match written {
            Some(written) => reuse(written, op, inputs),
            None => Plan::new(self.cx.ids.node(), self.block.root.span, op, inputs),
        }
    }

    /// The operator keeps its kind, so its inputs go back to the sides on which they were written.
    fn non_inner(&self, written: &Plan, reversed: bool, [left, right]: [Plan; 2]) -> Plan {
        let mut op = written.op.clone();
        let mut exchanged = reversed;
        if let Op::Join(join) = &mut op {
            join.dropped = Default::default();
            exchanged ^= join.kind == JoinKind::Right;
            if self.keeps_sides {
                join.build = if exchanged { Side::Left } else { Side::Right };
            }
        }
        reuse(
            written,
            op,
            if exchanged {
                [right, left]
            } else {
                [left, right]
            },
        )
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
