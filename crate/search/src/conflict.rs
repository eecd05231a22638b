//! From the written query to its hypergraph, with the conflict detector CD-C (Moerkotte, Fender and
//! Eich, "On the correct and complete enumeration of the core search space", 2013).
//!
//! Inner joins may be done in any order. The others may not: `(a LEFT JOIN b) JOIN c ON b.x = c.x`
//! drops the rows that the outer join padded, and `a LEFT JOIN (b JOIN c)` keeps them. For each join,
//! CD-C looks at every join below it and, where swapping the two would be wrong, adds a rule.
//!
//! We depart from the paper in one way. It moves a join's condition as a whole; we make each conjunct
//! of an inner join an edge of its own, so that the order of FROM does not limit the search. Inner joins
//! therefore have no written inputs, only a *scope*: the side of an outer, semi or anti join that they
//! cannot leave.

use crate::RelSet;
use crate::graph::{ConflictRule, Edge, EdgeKind, Hypergraph, Origin, Parts, Scope};

/// A written join that is not an inner join.
#[derive(Clone, Debug)]
pub struct Operator {
    pub kind: EdgeKind,
    /// All the relations of each written input.
    pub left: RelSet,
    pub right: RelSet,
    /// The relations that its condition reads.
    pub reads: RelSet,
    /// The relations for which a row of NULLs never passes the condition.
    pub rejects_nulls: RelSet,
    /// It is a semi join that can also be done as an inner join, with its right side free of duplicates.
    pub is_deduplicable: bool,
}

impl Operator {
    pub fn relations(&self) -> RelSet {
        self.left | self.right
    }

    fn rejects(&self, input: RelSet) -> bool {
        self.rejects_nulls.intersects(input)
    }

    /// What the condition reads of one input. A condition that ignores an input pins all of it.
    fn reads_of(&self, input: RelSet) -> RelSet {
        if self.reads.intersects(input) {
            self.reads & input
        } else {
            input
        }
    }

    /// The inputs whose rows may be padded with NULLs or hidden: the scopes that it opens.
    pub fn scopes(&self) -> impl Iterator<Item = RelSet> {
        let skipped = if self.kind == EdgeKind::Full { 0 } else { 1 };
        [self.left, self.right].into_iter().skip(skipped)
    }
}

/// One conjunct of an inner join's condition, or of a filter between joins.
#[derive(Clone, Debug)]
pub struct Conjunct {
    pub reads: RelSet,
    pub shape: Shape,
    /// The innermost of the [`Operator::scopes`] that it was written in, or else all relations.
    pub scope: RelSet,
}

/// Which edges a conjunct gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A comparison whose operands read these two sets: one edge.
    Sides(RelSet, RelSet),
    /// Anything else, such as an OR: it can join any one of its relations to all the others.
    Opaque,
    /// None: it is applied once its relations have met.
    Filter,
}

/// A join block as it was written, in bitsets.
#[derive(Clone, Debug, Default)]
pub struct Query {
    pub relations: usize,
    /// Inputs before the joins that read them.
    pub operators: Vec<Operator>,
    pub conjuncts: Vec<Conjunct>,
    /// The inputs of every written join, inputs first.
    pub written: Vec<(RelSet, RelSet)>,
    /// Consider every cross product, not only those without which there is no plan.
    pub cross_products: bool,
}

impl Query {
    /// Inner joins on the given edges, written as a comma list.
    pub fn inner(relations: usize, edges: impl IntoIterator<Item = (RelSet, RelSet)>) -> Query {
        let scope = RelSet::first(relations);
        let conjunct = |(a, b)| Conjunct {
            reads: a | b,
            shape: Shape::Sides(a, b),
            scope,
        };
        Query {
            relations,
            conjuncts: edges.into_iter().map(conjunct).collect(),
            written: (1..relations)
                .map(|next| (RelSet::first(next), RelSet::single(next)))
                .collect(),
            ..Query::default()
        }
    }

    /// The scope of a conjunct that is written above these relations.
    pub fn scope_of(&self, below: RelSet) -> RelSet {
        // Operators are listed inputs first, so the first scope that fits is the innermost.
        let mut scopes = self.operators.iter().flat_map(Operator::scopes);
        scopes
            .find(|&scope| below.is_subset(scope))
            .unwrap_or(RelSet::first(self.relations))
    }

    /// The relations of a scope that no join inside it pads with NULLs or hides.
    pub fn exposed(&self, scope: RelSet) -> RelSet {
        self.operators_in(scope)
            .flat_map(|(_, operator)| operator.scopes())
            .fold(scope, |set, inner| set - inner)
    }

    fn operators_in(&self, set: RelSet) -> impl Iterator<Item = (usize, &Operator)> {
        self.operators
            .iter()
            .enumerate()
            .filter(move |(_, operator)| operator.relations().is_subset(set))
    }

    /// The hypergraph, which is always connected: cross products are added where it would not be.
    pub fn graph(&self) -> Hypergraph {
        let mut builder = Builder {
            query: self,
            edges: Vec::with_capacity(self.conjuncts.len() + self.operators.len()),
            needs: vec![RelSet::EMPTY; self.conjuncts.len()],
            pinned: Vec::new(),
        };
        for (index, operator) in self.operators.iter().enumerate() {
            for scope in operator.scopes() {
                builder.add_scope(scope);
            }
            builder.add_operator(index);
        }
        let all = RelSet::first(self.relations);
        let components = builder.add_scope(all);
        let spans = |edge: &Edge| {
            edge.origin != Origin::Cross
                && !components
                    .iter()
                    .any(|&part| edge.relations().is_subset(part))
        };
        // Single relations with simple edges between them need no special care.
        let mut parts = Parts::default();
        if components.len() > 1 && components.iter().any(|part| !part.is_single()) {
            parts = Parts {
                independent: !builder.edges.iter().any(spans),
                entries: self.exposed(all),
                components,
            };
        }
        let mut scopes = Vec::new();
        for (edge, Edge { origin, .. }) in builder.edges.iter().enumerate() {
            if let Origin::Operator(index) = *origin {
                let operator = &self.operators[index];
                scopes.extend(operator.scopes().map(|relations| Scope {
                    relations,
                    edge,
                    is_deduplicable: operator.is_deduplicable,
                }));
            }
        }
        Hypergraph::new(
            self.relations,
            builder.edges,
            self.written.clone(),
            builder.needs,
            scopes,
            parts,
        )
    }
}

struct Builder<'a> {
    query: &'a Query,
    edges: Vec<Edge>,
    needs: Vec<RelSet>,
    /// For each inner join and filter of a finished scope, the rule that keeps it inside.
    pinned: Vec<(RelSet, ConflictRule)>,
}

impl Builder<'_> {
    /// Adds the inner joins of one scope, whose other joins have been added. Returns what it had to cross.
    fn add_scope(&mut self, scope: RelSet) -> Vec<RelSet> {
        let query = self.query;
        let rules = self.inner_rules(scope);
        let first_edge = self.edges.len();
        let conjuncts = query.conjuncts.iter().enumerate();
        let own = conjuncts.filter(|(_, conjunct)| conjunct.scope == scope);
        for (index, conjunct) in own.clone() {
            let origin = Origin::Conjunct(index);
            self.needs[index] = widen(conjunct.reads, &rules, &mut Vec::new());
            match conjunct.shape {
                Shape::Sides(left, right) => self.add_inner(left, right, origin, &rules),
                Shape::Opaque => {
                    // Two relations give one edge, not one in each direction.
                    let skipped = if conjunct.reads.len() <= 2 { 1 } else { 0 };
                    for relation in conjunct.reads.iter().skip(skipped) {
                        let alone = RelSet::single(relation);
                        self.add_inner(conjunct.reads - alone, alone, origin, &rules);
                    }
                }
                Shape::Filter => {}
            }
        }
        let components = self.add_cross_products(scope, &rules);
        if scope != RelSet::first(query.relations) {
            for (index, _) in own {
                let needs = self.needs[index];
                self.pinned
                    .push((scope, ConflictRule::whole(needs, Origin::Conjunct(index))));
            }
            for edge in &self.edges[first_edge..] {
                if edge.origin == Origin::Cross {
                    self.pinned
                        .push((scope, ConflictRule::whole(edge.relations(), Origin::Cross)));
                }
            }
        }
        components
    }

    /// An inner join that reads a padded side must wait for the join that pads it.
    fn inner_rules(&self, scope: RelSet) -> Vec<ConflictRule> {
        let mut rules = Vec::new();
        for edge in self
            .edges
            .iter()
            .filter(|edge| edge.relations().is_subset(scope))
        {
            if let Origin::Operator(index) = edge.origin {
                let rule = |when| ConflictRule {
                    when,
                    then: edge.relations(),
                    protects: edge.origin,
                };
                rules.extend(self.query.operators[index].scopes().map(rule));
            }
        }
        rules
    }

    fn add_inner(&mut self, left: RelSet, right: RelSet, origin: Origin, rules: &[ConflictRule]) {
        let mut widened_by = Vec::new();
        let (left, right) = (
            widen(left, rules, &mut widened_by),
            widen(right, rules, &mut widened_by),
        );
        // Sides that meet below an outer join leave only a filter above it.
        if !left.intersects(right) {
            self.edges.push(Edge {
                left,
                right,
                kind: EdgeKind::Inner,
                origin,
                rules: Vec::new(),
                widened_by,
            });
        }
    }

    /// Lets every two components of a disconnected scope be crossed, and returns the components.
    fn add_cross_products(&mut self, scope: RelSet, rules: &[ConflictRule]) -> Vec<RelSet> {
        let one_sided = self
            .query
            .operators_in(scope)
            .filter(|(_, operator)| operator.kind != EdgeKind::Full);
        let free = one_sided.fold(scope, |set, (_, operator)| set - operator.right);
        let mut components = if self.query.cross_products {
            free.iter().map(RelSet::single).collect()
        } else {
            components(scope, &self.edges)
        };
        components.retain(|component| component.intersects(free));
        for (index, &left) in components.iter().enumerate() {
            for &right in &components[index + 1..] {
                self.add_inner(left, right, Origin::Cross, rules);
            }
        }
        components
    }

    fn add_operator(&mut self, index: usize) {
        let upper = &self.query.operators[index];
        let mut rules = Vec::new();
        let mut forbid = |allowed: bool, lower: usize, when: RelSet, then: RelSet| {
            if !allowed {
                rules.push(ConflictRule {
                    when,
                    then,
                    protects: Origin::Operator(lower),
                });
            }
        };
        for (at, lower) in self.query.operators_in(upper.left) {
            forbid(
                associates(lower, upper),
                at,
                lower.right,
                lower.reads_of(lower.left),
            );
            forbid(
                commutes_left(lower, upper),
                at,
                lower.left,
                lower.reads_of(lower.right),
            );
        }
        for (at, lower) in self.query.operators_in(upper.right) {
            forbid(
                associates(upper, lower),
                at,
                lower.left,
                lower.reads_of(lower.right),
            );
            forbid(
                commutes_right(upper, lower),
                at,
                lower.right,
                lower.reads_of(lower.left),
            );
        }
        let is_below = |scope: RelSet| scope.is_subset(upper.left) || scope.is_subset(upper.right);
        rules.extend(
            self.pinned
                .iter()
                .filter(|(scope, _)| is_below(*scope))
                .map(|(_, rule)| *rule),
        );

        let mut widened_by = Vec::new();
        let needs = widen(
            upper.reads_of(upper.left) | upper.reads_of(upper.right),
            &rules,
            &mut widened_by,
        );
        rules.retain(|rule| !rule.then.is_subset(needs));
        let (left, right) = (needs & upper.left, needs & upper.right);
        self.edges.push(Edge {
            left,
            right,
            kind: upper.kind,
            origin: Origin::Operator(index),
            rules,
            widened_by,
        });
    }
}

/// Adds to `set` whatever the rules then demand, and lists the rules that added something.
fn widen(mut set: RelSet, rules: &[ConflictRule], used: &mut Vec<ConflictRule>) -> RelSet {
    while let Some(rule) = rules
        .iter()
        .find(|rule| rule.when.intersects(set) && !rule.then.is_subset(set))
    {
        set |= rule.then;
        used.push(*rule);
    }
    set
}

/// The largest sets within `scope` that the edges can join. A hyperedge counts only once each of its
/// sides is connected.
fn components(scope: RelSet, edges: &[Edge]) -> Vec<RelSet> {
    let mut components: Vec<RelSet> = scope.iter().map(RelSet::single).collect();
    loop {
        let before = components.len();
        for edge in edges {
            let holding = |side: RelSet| {
                components
                    .iter()
                    .position(|&component| side.is_subset(component))
            };
            if let (Some(a), Some(b)) = (holding(edge.left), holding(edge.right))
                && a != b
            {
                let merged = components.remove(a.max(b));
                components[a.min(b)] |= merged;
            }
        }
        if components.len() == before || components.len() == 1 {
            return components;
        }
    }
}

/// `(e1 a e2) b e3 = e1 a (e2 b e3)`.
///
/// These identities need a condition to reject NULLs from the input that both joins share. They apply
/// only once all that the condition reads of that side is in the shared input, so any relation of the side
/// will do. Asking about the written `e2` would lose most orders of a chain of left joins.
fn associates(a: &Operator, b: &Operator) -> bool {
    match (a.kind, b.kind) {
        (EdgeKind::Left | EdgeKind::Full, EdgeKind::Left) => b.rejects(b.left),
        (EdgeKind::Full, EdgeKind::Full) => a.rejects(a.right) && b.rejects(b.left),
        _ => false,
    }
}

/// The paper's l-asscom: `(e1 a e2) b e3 = (e1 b e3) a e2`.
fn commutes_left(a: &Operator, b: &Operator) -> bool {
    let rejects = |operator: &Operator| operator.rejects(operator.left);
    match (a.kind, b.kind) {
        (EdgeKind::Left, EdgeKind::Full) => rejects(a),
        (EdgeKind::Full, EdgeKind::Left) => rejects(b),
        (EdgeKind::Full, EdgeKind::Full) => rejects(a) && rejects(b),
        (EdgeKind::Full, _) | (_, EdgeKind::Full) => false,
        _ => true,
    }
}

/// The paper's r-asscom: `e1 a (e2 b e3) = e2 b (e1 a e3)`.
fn commutes_right(a: &Operator, b: &Operator) -> bool {
    let rejects = |operator: &Operator| operator.rejects(operator.right);
    a.kind == EdgeKind::Full && b.kind == EdgeKind::Full && rejects(a) && rejects(b)
}
