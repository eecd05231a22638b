//! A block's conditions as PostgreSQL's planner holds them.
//!
//! It forgets the equalities that were written, and keeps only their *classes*: expressions that are all equal.
//! Any two sets that each hold a member are then joined by one equality of that class. A class that holds a
//! constant joins nothing, since each of its members has been filtered by the constant.

use plan::{Comparison, Expr, Predicate};
use search::{EdgeKind, Joint, Origin, RelSet, SortClass, completes};
use smallvec::SmallVec;

use super::{BlockOperator, JoinBlock};
use crate::estimate::filtered_scan;
use crate::properties::casts::{is_same, uncast};
use crate::properties::equalities::EqualityClasses;

pub type ClauseId = usize;
pub type ClauseIds = SmallVec<[ClauseId; 6]>;

#[derive(Debug, Default)]
pub struct Clauses {
    /// Those that are not a class's equalities come first.
    pub all: Vec<Clause>,
    loose: usize,
    /// A class's position is its number in an order.
    pub classes: Vec<Class>,
    /// For each edge of the graph, the operator that it stands for.
    operator_of_edge: Vec<Option<usize>>,
}

#[derive(Debug)]
pub struct Clause {
    pub expr: Expr,
    /// The predicate that it is, or the first of its class.
    pub written: Predicate,
    pub reads: RelSet,
    /// It is applied in the first set that holds all of these.
    pub needs: RelSet,
    pub owner: ClauseOwner,
    /// Of an equality between two sets of relations, on which a join can hash or merge.
    pub sides: Option<[Side; 2]>,
    /// The relations whose scans may apply it, inside a loop over the others that it reads.
    pub movable_to: RelSet,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClauseOwner {
    Class(SortClass),
    /// It is part of the condition of the outer or anti join with this number.
    Operator(usize),
    /// An inner or semi join's, or a filter above a join.
    Nobody,
}

#[derive(Clone, Debug)]
pub struct Side {
    pub expr: Expr,
    pub relations: RelSet,
    pub class: SortClass,
    /// Its position in the class.
    pub member: usize,
}

#[derive(Debug)]
pub struct Class {
    /// In the order in which the query names them, without the constant.
    pub members: Vec<Side>,
    pub relations: RelSet,
    pub is_constant: bool,
    /// The equalities of its members start here: the second with the first, the third with both, and so on.
    first_clause: ClauseId,
}

/// A constant stands for one value only within one side of an outer join.
#[derive(PartialEq)]
struct Term {
    expr: Expr,
    relations: RelSet,
    domain: RelSet,
}

/// A condition, and the join that it was written for.
struct Written<'b> {
    predicate: &'b Predicate,
    reads: RelSet,
    needs: RelSet,
    operator: Option<usize>,
}

impl Class {
    /// The equality of two members, by their positions.
    #[inline]
    pub fn clause(&self, a: usize, b: usize) -> ClauseId {
        let (low, high) = (a.min(b), a.max(b));
        self.first_clause + high * (high - 1) / 2 + low
    }

    #[inline]
    pub fn makes_joins(&self) -> bool {
        !self.is_constant && self.members.len() > 1
    }

    /// The first member in a set. A plain column goes before an expression.
    #[inline]
    fn member_in(&self, set: RelSet) -> Option<usize> {
        let mut first = None;
        for (at, member) in self.members.iter().enumerate() {
            if member.relations.is_subset(set) {
                if member.expr.as_column().is_some() {
                    return Some(at);
                }
                first = first.or(Some(at));
            }
        }
        first
    }
}

impl Clause {
    /// Its side in `outer` and its side in `inner`, by their positions, if it has one in each.
    #[inline]
    pub fn sides_between(&self, outer: RelSet, inner: RelSet) -> Option<[usize; 2]> {
        let sides = self.sides.as_ref()?;
        let fits = |&[a, b]: &[usize; 2]| {
            sides[a].relations.is_subset(outer) && sides[b].relations.is_subset(inner)
        };
        [[0, 1], [1, 0]].into_iter().find(fits)
    }
}

impl Clauses {
    pub fn of(block: &JoinBlock) -> Clauses {
        let mut written = conditions(block);
        let mut equal = EqualityClasses::default();
        let mut equalities = Vec::new();
        written.retain(|condition| {
            let Some([a, b]) = class_terms(block, condition) else {
                return true;
            };
            equalities.push((a.expr.clone(), condition.predicate));
            equal.equate(a, b);
            // A table's own filters are its scan's business.
            false
        });
        written.retain(|condition| !is_filter_of_relation(block, condition));

        let edges = block.graph.edges().iter();
        let mut clauses = Clauses {
            operator_of_edge: edges.map(|edge| operator_of(edge.origin)).collect(),
            ..Clauses::default()
        };
        for terms in equal.into_classes() {
            clauses.add_class(block, terms);
        }
        let joining = clauses.classes.len();
        for condition in &written {
            clauses.add_loose(block, condition);
        }
        clauses.loose = clauses.all.len();
        for class in 0..joining {
            let has = |expr: &Expr| clauses.class_of(expr) == Some(class as SortClass);
            if let Some((_, first)) = equalities.iter().find(|(expr, _)| has(expr)) {
                clauses.add_equalities(class, first);
            }
        }
        clauses
    }

    pub fn class_of(&self, expr: &Expr) -> Option<SortClass> {
        let has = |class: &Class| {
            class
                .members
                .iter()
                .any(|member| is_same(&member.expr, expr))
        };
        Some(self.classes.iter().position(has)? as SortClass)
    }

    /// The clauses that are not a class's equalities, with their ids.
    pub fn loose(&self) -> impl Iterator<Item = (ClauseId, &Clause)> {
        self.all[..self.loose].iter().enumerate()
    }

    /// The number of the outer, semi or anti join that a joint is.
    #[inline]
    pub fn operator(&self, joint: Joint) -> Option<usize> {
        self.operator_of_edge[joint.edge?]
    }

    /// The clauses that the join of two sets must apply.
    #[inline]
    pub fn between(&self, a: RelSet, b: RelSet) -> ClauseIds {
        let mut found = ClauseIds::new();
        for (id, _) in self.loose().filter(|(_, it)| completes(it.needs, a, b)) {
            found.push(id);
        }
        self.add_equalities_between(a, b, &mut found);
        found
    }

    /// The clauses that a set's plan applies when it runs inside a loop over `outer`.
    pub fn taken_from(&self, outer: RelSet, set: RelSet) -> ClauseIds {
        let is_taken =
            |it: &Clause| it.movable_to.intersects(set) && completes(it.reads, outer, set);
        let mut found = ClauseIds::new();
        for (id, _) in self.loose().filter(|(_, clause)| is_taken(clause)) {
            found.push(id);
        }
        self.add_equalities_between(outer, set, &mut found);
        found
    }

    #[inline]
    fn add_equalities_between(&self, a: RelSet, b: RelSet, found: &mut ClauseIds) {
        for class in &self.classes {
            if class.relations.intersects(a)
                && class.relations.intersects(b)
                && class.makes_joins()
                && let (Some(a), Some(b)) = (class.member_in(a), class.member_in(b))
            {
                found.push(class.clause(a, b));
            }
        }
    }

    /// The sets of relations that conditions link.
    pub fn links(&self) -> Vec<RelSet> {
        let classes = self.classes.iter().map(|class| class.relations);
        classes
            .chain(self.loose().map(|(_, it)| it.needs))
            .collect()
    }

    fn add_class(&mut self, block: &JoinBlock, terms: Vec<Term>) {
        let (constants, terms): (Vec<_>, Vec<_>) =
            terms.into_iter().partition(|it| it.relations.is_empty());
        let class = self.classes.len() as SortClass;
        let side = |(
            member,
            Term {
                expr, relations, ..
            },
        )| Side {
            expr,
            relations,
            class,
            member,
        };
        let members: Vec<Side> = terms.into_iter().enumerate().map(side).collect();
        // The constant reaches the other members by a rewrite, which can be switched off.
        let is_filtered = |member: &Side| {
            let plan = &block.relations[member.relations.lowest()].plan;
            let pins = |filter: &Predicate| {
                let sides = equal_sides(&filter.expr);
                sides.is_some_and(|sides| sides.contains(&&member.expr))
            };
            filtered_scan(plan).is_none() || plan.op.predicates().iter().any(pins)
        };
        self.classes.push(Class {
            relations: members
                .iter()
                .fold(RelSet::EMPTY, |all, it| all | it.relations),
            is_constant: !constants.is_empty() && members.iter().all(is_filtered),
            members,
            first_clause: 0,
        });
    }

    fn add_equalities(&mut self, number: usize, written: &Predicate) {
        let class = &mut self.classes[number];
        class.first_clause = self.all.len();
        if !class.makes_joins() {
            return;
        }
        for (position, b) in class.members.iter().enumerate() {
            for a in &class.members[..position] {
                let reads = a.relations | b.relations;
                self.all.push(Clause {
                    expr: Expr::compare(Comparison::Equal, a.expr.clone(), b.expr.clone()),
                    written: written.clone(),
                    reads,
                    needs: reads,
                    owner: ClauseOwner::Class(a.class),
                    sides: Some([a.clone(), b.clone()]),
                    movable_to: reads,
                });
            }
        }
    }

    fn add_loose(&mut self, block: &JoinBlock, condition: &Written) {
        let operator = condition.operator.map(|number| &block.operators[number]);
        let owner = match (condition.operator, operator) {
            (Some(number), Some(operator)) if operator.kind != EdgeKind::Semi => {
                ClauseOwner::Operator(number)
            }
            _ => ClauseOwner::Nobody,
        };
        let mut expr = condition.predicate.expr.clone();
        let mut sides = joined_sides(block, &expr).map(|sides| sides.map(|it| self.side(it)));
        let is_constant = |side: &Side| self.classes[usize::from(side.class)].is_constant;
        // The constant has been copied to the other side, where it does the equality's work.
        if owner != ClauseOwner::Nobody && sides.iter().any(|it| it.iter().all(is_constant)) {
            (expr, sides) = (Expr::boolean(true), None);
        }
        let open = match operator {
            Some(operator) if operator.kind == EdgeKind::Full => RelSet::EMPTY,
            Some(operator) if owner != ClauseOwner::Nobody => unpadded(block, operator.right),
            _ => unpadded(block, domain_of(block, condition.needs)),
        };
        let reads = block.read_by(&expr);
        self.all.push(Clause {
            expr,
            written: condition.predicate.clone(),
            reads,
            needs: condition.needs,
            owner,
            sides,
            movable_to: reads & open,
        });
    }

    /// An expression that is in no class gets one to itself.
    fn side(&mut self, (expr, relations): (&Expr, RelSet)) -> Side {
        let known = self.class_of(expr);
        let mut members = known
            .iter()
            .flat_map(|&class| &self.classes[usize::from(class)].members);
        let side = Side {
            expr: expr.clone(),
            relations,
            class: known.unwrap_or(self.classes.len() as SortClass),
            member: members
                .position(|member| is_same(&member.expr, expr))
                .unwrap_or(0),
        };
        if known.is_none() {
            self.classes.push(Class {
                members: vec![side.clone()],
                relations,
                is_constant: false,
                first_clause: 0,
            });
        }
        side
    }
}

fn operator_of(origin: Origin) -> Option<usize> {
    match origin {
        Origin::Operator(number) => Some(number),
        _ => None,
    }
}

/// Every condition of the block, in the order in which PostgreSQL meets them: as written, and then those of
/// the subqueries that became joins.
fn conditions(block: &JoinBlock) -> Vec<Written<'_>> {
    let mut all = Vec::new();
    let mut add = |predicate, needs, operator| {
        let predicate: &Predicate = predicate;
        all.push(Written {
            predicate,
            reads: block.read_by(&predicate.expr),
            needs,
            operator,
        });
    };
    for conjunct in &block.predicates {
        add(&conjunct.predicate, conjunct.needs, None);
    }
    for (number, relation) in block.relations.iter().enumerate() {
        for filter in relation.plan.op.predicates() {
            if relation.plan.as_join().is_none() {
                add(filter, RelSet::single(number), None);
            }
        }
    }
    for (number, operator) in block.operators.iter().enumerate() {
        for condition in operator.node.op.predicates() {
            add(condition, operator.needs, Some(number));
        }
    }
    let is_semi = |number: usize| block.operators[number].kind == EdgeKind::Semi;
    all.sort_by_key(|it| (it.operator.is_some_and(is_semi), it.predicate.span.start));
    all
}

fn is_filter_of_relation(block: &JoinBlock, condition: &Written) -> bool {
    let is_conjunct = |it: &super::BlockPredicate| it.predicate.id == condition.predicate.id;
    condition.needs.is_single() && !block.predicates.iter().any(is_conjunct)
}

fn equal_sides(expr: &Expr) -> Option<[&Expr; 2]> {
    match expr.as_comparison()? {
        (Comparison::Equal, a, b) => Some([uncast(a), uncast(b)]),
        _ => None,
    }
}

/// The two sides of an equality that reads different relations on each.
fn joined_sides<'e>(block: &JoinBlock, expr: &'e Expr) -> Option<[(&'e Expr, RelSet); 2]> {
    let [a, b] = equal_sides(expr)?.map(|side| (side, block.read_by(side)));
    (!a.1.is_empty() && !b.1.is_empty() && !a.1.intersects(b.1)).then_some([a, b])
}

/// The sides of an equality that holds for every row above it, and so belongs in a class.
fn class_terms(block: &JoinBlock, condition: &Written) -> Option<[Term; 2]> {
    let is_outer = |number: usize| block.operators[number].kind != EdgeKind::Semi;
    let domain = domain_of(block, condition.needs);
    let [a, b] = equal_sides(&condition.predicate.expr)?.map(|expr| Term {
        expr: expr.clone(),
        relations: block.read_by(expr),
        domain,
    });
    let holds = !condition.operator.is_some_and(is_outer)
        && condition.reads.is_subset(unpadded(block, domain))
        && a.relations.len() <= 1
        && b.relations.len() <= 1
        && a.expr != b.expr
        && !condition.reads.is_empty();
    holds.then_some([a, b])
}

/// The sides of a join that are padded with NULLs, or whose rows are dropped for matching.
fn closed_sides(operator: &BlockOperator) -> impl Iterator<Item = RelSet> {
    let skipped = match operator.kind {
        EdgeKind::Full => 0,
        EdgeKind::Left | EdgeKind::Anti => 1,
        EdgeKind::Inner | EdgeKind::Semi => 2,
    };
    [operator.left, operator.right].into_iter().skip(skipped)
}

/// The innermost such side that holds a set, or else the whole block.
fn domain_of(block: &JoinBlock, set: RelSet) -> RelSet {
    let mut sides = block.operators.iter().flat_map(closed_sides);
    sides
        .find(|&side| set.is_subset(side))
        .unwrap_or(block.all())
}

/// The relations of a domain that no join inside it pads.
pub fn unpadded(block: &JoinBlock, domain: RelSet) -> RelSet {
    let inside = |operator: &&BlockOperator| (operator.left | operator.right).is_subset(domain);
    let operators = block.operators.iter().filter(inside);
    operators
        .flat_map(closed_sides)
        .fold(domain, |set, side| set - side)
}
