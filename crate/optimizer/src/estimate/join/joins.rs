//! What the estimator needs to know of a tree of joins, whether or not it has been forked.

use plan::{JoinKind, Name, Plan, Predicate};
use smallvec::SmallVec;

use super::members;
use crate::estimate::filter::filtered_scan;
use crate::fork::{BlockOperator, JoinBlock};

/// Bit i of a set stands for `relations[i]`.
#[derive(Clone, Debug, Default)]
pub struct Joins {
    /// Each with its alias, and with its own filters on top.
    pub relations: Vec<(Name, Plan)>,
    /// The conditions of inner joins and of filters between joins, each with the relations that it needs.
    pub conditions: Vec<(Predicate, u64)>,
    /// The lower before the higher.
    pub non_inner: Vec<NonInnerJoin>,
}

/// It has been applied in any set that holds both of its sides.
#[derive(Clone, Debug)]
pub struct NonInnerJoin {
    pub kind: JoinKind,
    pub left: u64,
    pub right: u64,
    pub conditions: Vec<Predicate>,
}

impl From<&JoinBlock> for Joins {
    fn from(block: &JoinBlock) -> Joins {
        let non_inner = |operator: &BlockOperator| {
            let join = operator.node.as_join()?;
            Some(NonInnerJoin {
                kind: if join.kind == JoinKind::Right {
                    JoinKind::Left
                } else {
                    join.kind
                },
                left: (operator.left & operator.needs).0,
                right: (operator.right & operator.needs).0,
                conditions: join.conditions.iter().chain(&join.test).cloned().collect(),
            })
        };
        Joins {
            relations: block
                .relations
                .iter()
                .map(|relation| (relation.alias.clone(), relation.plan.clone()))
                .collect(),
            conditions: block
                .predicates
                .iter()
                .map(|known| (known.predicate.clone(), known.needs.0))
                .collect(),
            non_inner: block.operators.iter().filter_map(non_inner).collect(),
        }
    }
}

impl Joins {
    pub fn plans(&self, set: u64) -> SmallVec<[&Plan; 4]> {
        members(set).map(|index| &self.relations[index].1).collect()
    }

    pub fn owner(&self, column: plan::ColumnId) -> Option<usize> {
        self.relations
            .iter()
            .position(|relation| relation.1.output().contains(column))
    }

    /// A join of any kind, together with the inner joins directly below an inner one.
    pub fn under(plan: &Plan) -> Joins {
        let mut joins = Joins::default();
        joins.gather(plan, &mut 62, true);
        joins
    }

    /// Returns the relations gathered. `room` is how many more joins may be opened.
    fn gather(&mut self, plan: &Plan, room: &mut usize, top: bool) -> u64 {
        let opens = |join: &&plan::Join| top || *room > 0 && join.kind == JoinKind::Inner;
        let Some(join) = plan.as_join().filter(opens) else {
            let alias =
                filtered_scan(plan).map_or_else(|| plan.title().into(), |scan| scan.alias.clone());
            self.relations.push((alias, plan.clone()));
            return 1 << (self.relations.len() - 1);
        };
        *room = if join.kind != JoinKind::Inner {
            0
        } else {
            *room - usize::from(!top)
        };
        let [left, right] = [0, 1].map(|side| self.gather(&plan.inputs[side], room, false));
        let conditions = join.conditions.iter().chain(&join.test).cloned();
        if join.kind == JoinKind::Inner {
            for predicate in conditions {
                let columns = predicate.expr.columns();
                let read = self
                    .relations
                    .iter()
                    .enumerate()
                    .filter(|(_, (_, plan))| plan.output().intersects(&columns));
                let relations = read.fold(0, |set, (index, _)| set | 1 << index);
                self.conditions.push((
                    predicate,
                    if relations == 0 {
                        left | right
                    } else {
                        relations
                    },
                ));
            }
        } else {
            self.non_inner.push(NonInnerJoin {
                kind: join.kind,
                left,
                right,
                conditions: conditions.collect(),
            });
        }
        left | right
    }
}
