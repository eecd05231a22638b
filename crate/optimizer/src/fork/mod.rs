//! The fork: a tree of joins comes apart into relations, predicates and a hypergraph.
//!
//! A *join block* is a largest subtree of reorderable joins and the filters between them. Whatever hangs
//! below it, a scan or a whole subquery, is one *relation*. The search sees only the hypergraph; the
//! estimator sees only the relations and predicates.

mod classes;
mod clauses;
mod collect;
mod groups;

use std::cell::OnceCell;
use std::rc::Rc;

use plan::{ColumnId, Expr, Name, Plan, Predicate};
use search::{EdgeKind, Hypergraph, Origin, RelSet};
use smallvec::SmallVec;

pub use self::clauses::{Clause, ClauseId, ClauseIds, ClauseOwner, Clauses, Side, unpadded};
pub use self::collect::{fork, is_block};
pub use self::groups::groups;

#[derive(Debug)]
pub struct JoinBlock {
    /// The block as it was before the search.
    pub root: Plan,
    /// From left to right. Relation `i` is bit `i` of every set.
    pub relations: Vec<Relation>,
    /// The conjuncts of inner joins, and the filters that must stay above an outer join, in the order
    /// written: lower joins first.
    pub predicates: Vec<BlockPredicate>,
    pub classes: Vec<EqualityClass>,
    /// The joins that are not inner, inputs first.
    pub operators: Vec<BlockOperator>,
    /// The equalities that the classes imply between relations with no written one.
    pub implied: Vec<(ClassMember, ClassMember)>,
    /// The block in bitsets. Its conjuncts are `predicates`, then `implied`.
    pub query: search::Query,
    pub graph: Hypergraph,
    /// Each written join, with its relations.
    pub joins: Vec<(RelSet, Plan)>,
    clauses: OnceCell<Rc<Clauses>>,
}

#[derive(Clone, Debug)]
pub struct Relation {
    /// Unique within the block.
    pub alias: Name,
    /// With its own filters on top.
    pub plan: Plan,
}

#[derive(Debug)]
pub struct BlockPredicate {
    pub predicate: Predicate,
    /// The relations whose columns it reads.
    pub reads: RelSet,
    /// It is applied in every set that holds all of these. Only an outer join makes them more than `reads`.
    pub needs: RelSet,
    /// Its class, if it equates two columns.
    pub class: Option<usize>,
    /// It can raise an error, and so stays in a filter above every join that it was above.
    pub held: bool,
}

/// Columns that inner joins make equal.
#[derive(Debug)]
pub struct EqualityClass {
    /// By relation.
    pub members: Vec<ClassMember>,
    pub relations: RelSet,
}

impl EqualityClass {
    fn member_in(&self, set: RelSet) -> Option<ClassMember> {
        let mut members = self.members.iter().copied();
        members.find(|member| set.contains(member.relation))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ClassMember {
    pub relation: usize,
    pub column: ColumnId,
}

/// An outer, semi or anti join. A right join is held as a left join.
#[derive(Debug)]
pub struct BlockOperator {
    pub kind: EdgeKind,
    /// All the relations of the written inputs; `left` is the preserved one.
    pub left: RelSet,
    pub right: RelSet,
    /// It is applied in every set that holds all of these.
    pub needs: RelSet,
    /// The written join, which holds the conditions.
    pub node: Plan,
    /// If it is a semi join that can be done as an inner join, the columns on which its right side must be distinct.
    pub distinct_keys: Vec<Expr>,
}

/// What an edge of the hypergraph stands for.
#[derive(Clone, Copy)]
pub enum EdgeSource<'a> {
    Predicate(&'a BlockPredicate),
    Implied(ClassMember, ClassMember),
    Operator(&'a BlockOperator),
    Cross,
}

impl JoinBlock {
    pub fn all(&self) -> RelSet {
        self.graph.all()
    }

    pub fn clauses(&self) -> &Rc<Clauses> {
        self.clauses.get_or_init(|| Rc::new(Clauses::of(self)))
    }

    pub fn plans(&self, set: RelSet) -> SmallVec<[&Plan; 4]> {
        set.iter()
            .map(|relation| &self.relations[relation].plan)
            .collect()
    }

    /// The relations whose columns an expression reads.
    pub fn read_by(&self, expr: &Expr) -> RelSet {
        let mut read = RelSet::EMPTY;
        expr.for_each_column(&mut |column| read |= self.relation_of(column).into_iter().collect());
        read
    }

    pub fn aliases(&self, set: RelSet) -> impl Iterator<Item = &Name> {
        set.iter().map(|relation| &self.relations[relation].alias)
    }

    /// The aliases, with commas between.
    pub fn list(&self, set: RelSet) -> String {
        let aliases: Vec<&str> = self.aliases(set).map(|alias| &**alias).collect();
        aliases.join(", ")
    }

    /// The equalities that a join of the two sets must add: one for each class that has columns on both
    /// sides and no written equality there. Each comes with its class.
    pub fn implied_between(
        &self,
        left: RelSet,
        right: RelSet,
    ) -> impl Iterator<Item = (usize, ClassMember, ClassMember)> {
        let classes = self.classes.iter().enumerate();
        classes.filter_map(move |(index, class)| {
            let (a, b) = (class.member_in(left)?, class.member_in(right)?);
            for predicate in &self.predicates {
                if predicate.class == Some(index) && search::completes(predicate.needs, left, right)
                {
                    return None;
                }
            }
            Some((index, a, b))
        })
    }

    /// Whether an inner join of the two sets would have no condition.
    pub fn is_cross_product(&self, left: RelSet, right: RelSet) -> bool {
        let joins = |predicate: &BlockPredicate| search::completes(predicate.needs, left, right);
        let spans = |set: RelSet| set.intersects(left) && set.intersects(right);
        !self.predicates.iter().any(joins) && !self.classes.iter().any(|c| spans(c.relations))
    }

    /// The relation that outputs a column.
    pub fn relation_of(&self, column: ColumnId) -> Option<usize> {
        let outputs = |relation: &Relation| relation.plan.output().contains(column);
        self.relations.iter().position(outputs)
    }

    pub fn source(&self, origin: Origin) -> EdgeSource<'_> {
        match origin {
            Origin::Conjunct(index) => match self.predicates.get(index) {
                Some(predicate) => EdgeSource::Predicate(predicate),
                None => {
                    let (a, b) = self.implied[index - self.predicates.len()];
                    EdgeSource::Implied(a, b)
                }
            },
            Origin::Operator(index) => EdgeSource::Operator(&self.operators[index]),
            Origin::Cross => EdgeSource::Cross,
        }
    }
}
