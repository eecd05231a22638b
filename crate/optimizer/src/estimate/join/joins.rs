//! What an estimator needs to know of a tree of joins, whether or not it has been forked.

use plan::{Expr, Join, JoinKind, Plan, Predicate};
use smallvec::SmallVec;

use super::members;
use crate::estimate::filtered_scan;
use crate::fork::{JoinBlock, Relation};

/// Bit i of a set stands for `relations[i]`.
#[derive(Default)]
pub struct Joins {
    pub relations: Vec<Relation>,
    /// Those of inner joins, and of filters between joins.
    pub conditions: Vec<JoinCondition>,
    /// The lower before the higher.
    pub non_inner: Vec<NonInnerJoin>,
}

pub struct JoinCondition {
    pub predicate: Predicate,
    /// It has been applied in any set that holds all of these.
    pub relations: u64,
}

/// It has been applied in any set that holds both of its sides.
pub struct NonInnerJoin {
    pub kind: JoinKind,
    pub left: u64,
    pub right: u64,
    pub conditions: Vec<Predicate>,
}

fn conditions_of(join: &Join) -> impl Iterator<Item = Predicate> {
    join.conditions.iter().chain(&join.test).cloned()
}

impl From<&JoinBlock> for Joins {
    fn from(block: &JoinBlock) -> Joins {
        let mut joins = Joins::default();
        joins.relations.clone_from(&block.relations);
        joins.conditions.reserve(block.predicates.len());
        for known in &block.predicates {
            joins.add_condition(known.predicate.clone(), known.needs.0);
        }
        for operator in &block.operators {
            let Some(join) = operator.node.as_join() else {
                continue;
            };
            // The fork has put the preserved side on the left.
            let kind = match join.kind {
                JoinKind::Right => JoinKind::Left,
                kind => kind,
            };
            joins.non_inner.push(NonInnerJoin {
                kind,
                left: (operator.left & operator.needs).0,
                right: (operator.right & operator.needs).0,
                conditions: conditions_of(join).collect(),
            });
        }
        joins
    }
}

impl Joins {
    pub fn plans(&self, set: u64) -> SmallVec<[&Plan; 4]> {
        members(set).map(|at| &self.relations[at].plan).collect()
    }

    /// The relations whose columns an expression reads.
    pub fn read_by(&self, expr: &Expr) -> u64 {
        let columns = expr.columns();
        let mut read = 0;
        for (index, relation) in self.relations.iter().enumerate() {
            if relation.plan.output().intersects(&columns) {
                read |= 1 << index;
            }
        }
        read
    }

    /// A join of any kind, together with the inner joins directly below an inner one.
    pub(super) fn under(plan: &Plan) -> Joins {
        let mut joins = Joins::default();
        let join = plan.as_join().expect("only a join has joins under it");
        // With this one, 63 joins have the 64 relations that a set can hold.
        let mut room = if join.kind == JoinKind::Inner { 62 } else { 0 };
        joins.add_join(plan, join, &mut room);
        joins
    }

    fn add_condition(&mut self, predicate: Predicate, relations: u64) {
        self.conditions.push(JoinCondition {
            predicate,
            relations,
        });
    }

    /// Returns the relations added. `room` is how many more joins may be opened.
    fn add_input(&mut self, plan: &Plan, room: &mut usize) -> u64 {
        if let Some(join) = plan.as_join()
            && join.kind == JoinKind::Inner
            && *room > 0
        {
            *room -= 1;
            return self.add_join(plan, join, room);
        }
        let alias = match filtered_scan(plan) {
            Some(scan) => scan.alias.clone(),
            None => plan.title().into(),
        };
        let plan = plan.clone();
        self.relations.push(Relation { alias, plan });
        1 << (self.relations.len() - 1)
    }

    fn add_join(&mut self, plan: &Plan, join: &Join, room: &mut usize) -> u64 {
        let left = self.add_input(&plan.inputs[0], room);
        let right = self.add_input(&plan.inputs[1], room);
        if join.kind != JoinKind::Inner {
            self.non_inner.push(NonInnerJoin {
                kind: join.kind,
                left,
                right,
                conditions: conditions_of(join).collect(),
            });
            return left | right;
        }
        for predicate in conditions_of(join) {
            let relations = match self.read_by(&predicate.expr) {
                0 => left | right,
                read => read,
            };
            self.add_condition(predicate, relations);
        }
        left | right
    }
}
