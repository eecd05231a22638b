//! The query hypergraph: which sets of relations may be joined, and by what.

use serde::Serialize;
use ts_rs::TS;

use crate::{MAX_RELATIONS, RelSet};

/// The joins that the search reorders. A right join is a left join with its sides exchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum EdgeKind {
    Inner,
    Left,
    Full,
    Semi,
    Anti,
}

/// What an edge stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// An index into [`Query::conjuncts`](crate::Query::conjuncts).
    Conjunct(usize),
    /// An index into [`Query::operators`](crate::Query::operators).
    Operator(usize),
    /// A cross product, needed to connect the graph or allowed by a setting.
    Cross,
}

/// "A join that holds any of `when` must hold all of `then`."
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ConflictRule {
    pub when: RelSet,
    pub then: RelSet,
    /// The lower join or predicate that the rule protects.
    pub protects: Origin,
}

impl ConflictRule {
    /// A join holds all of `set` or none of it.
    pub(crate) fn whole(set: RelSet, protects: Origin) -> ConflictRule {
        ConflictRule {
            when: set,
            then: set,
            protects,
        }
    }

    fn holds(&self, set: RelSet) -> bool {
        !self.when.intersects(set) || self.then.is_subset(set)
    }
}

/// Two sets can be joined by an edge when one holds all of `left` and the other all of `right`.
#[derive(Clone, Debug)]
pub struct Edge {
    pub left: RelSet,
    pub right: RelSet,
    pub kind: EdgeKind,
    pub origin: Origin,
    /// The rules that are checked for each pair.
    pub rules: Vec<ConflictRule>,
    /// The rules that always apply, and so were folded into `left` and `right`.
    pub widened_by: Vec<ConflictRule>,
}

/// The side of an outer, semi or anti join whose rows may be padded or hidden.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scope {
    pub relations: RelSet,
    /// The edge of that join.
    pub edge: usize,
    /// It is a semi join's, and can be made free of duplicates. It may then be joined like any other set.
    pub is_deduplicable: bool,
}

impl Edge {
    pub fn relations(&self) -> RelSet {
        self.left | self.right
    }

    pub fn is_simple(&self) -> bool {
        self.left.is_single() && self.right.is_single()
    }

    /// Whether the edge runs between the two sets, in either direction.
    pub fn connects(&self, a: RelSet, b: RelSet) -> bool {
        (self.left.is_subset(a) && self.right.is_subset(b))
            || (self.left.is_subset(b) && self.right.is_subset(a))
    }
}

/// Whether the join of `left` and `right` is the first to hold all of `needs`.
pub fn completes(needs: RelSet, left: RelSet, right: RelSet) -> bool {
    needs.is_subset(left | right) && !needs.is_subset(left) && !needs.is_subset(right)
}

/// The operator that joins two sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Joint {
    pub kind: EdgeKind,
    /// The edge of a join that is not inner.
    pub edge: Option<usize>,
    /// The first set is the operator's right input.
    pub reversed: bool,
    /// One set is a semi join's right side, which is joined early, once its duplicates are removed.
    pub deduplicates: bool,
}

impl Joint {
    pub const INNER: Joint = Joint {
        kind: EdgeKind::Inner,
        edge: None,
        reversed: false,
        deduplicates: false,
    };
}

/// Why joining two sets would change the query's result. Each names an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conflict {
    /// The edge's sides are not on opposite sides of this join.
    Straddled(usize),
    /// One of the edge's rules is broken.
    Rule(usize, ConflictRule),
    /// Two joins that are not inner would have to happen at once.
    Simultaneous(usize, usize),
}

/// The parts of a graph that only cross products connect.
#[derive(Clone, Debug, Default)]
pub(crate) struct Parts {
    /// Empty for a connected graph.
    pub components: Vec<RelSet>,
    /// No condition spans two of them, so each is searched by itself, without the edges between them.
    pub independent: bool,
    /// The relations with which a left-deep plan may begin a further component.
    pub entries: RelSet,
}

/// The relations of a join block and the edges between them.
#[derive(Clone, Debug)]
pub struct Hypergraph {
    relations: usize,
    edges: Vec<Edge>,
    /// For each relation, its neighbours by simple edges.
    adjacent: [RelSet; MAX_RELATIONS],
    /// Every hyperedge, once in each direction.
    arcs: Vec<(RelSet, RelSet)>,
    /// The edges that can make a connected pair illegal.
    guarded: Vec<usize>,
    scopes: Vec<Scope>,
    parts: Parts,
    /// The written tree's joins, inputs first.
    written: Vec<(RelSet, RelSet)>,
    needs: Vec<RelSet>,
}

impl Hypergraph {
    pub(crate) fn new(
        relations: usize,
        edges: Vec<Edge>,
        written: Vec<(RelSet, RelSet)>,
        needs: Vec<RelSet>,
        scopes: Vec<Scope>,
        parts: Parts,
    ) -> Hypergraph {
        let mut adjacent = [RelSet::EMPTY; MAX_RELATIONS];
        let mut arcs = Vec::new();
        let is_inside = |edge: &&Edge| {
            parts
                .components
                .iter()
                .any(|&part| edge.relations().is_subset(part))
        };
        for edge in edges
            .iter()
            .filter(|edge| !parts.independent || is_inside(edge))
        {
            if edge.is_simple() {
                adjacent[edge.left.lowest()] |= edge.right;
                adjacent[edge.right.lowest()] |= edge.left;
            } else {
                arcs.extend([(edge.left, edge.right), (edge.right, edge.left)]);
            }
        }
        // A hyperedge connects nothing new if a simple edge already runs between its sides.
        arcs.retain(|(from, to)| {
            !from
                .iter()
                .any(|relation| adjacent[relation].intersects(*to))
        });
        arcs.sort_unstable();
        arcs.dedup();

        let guarded = (0..edges.len())
            .filter(|&index| edges[index].kind != EdgeKind::Inner)
            .collect();
        Hypergraph {
            relations,
            edges,
            adjacent,
            arcs,
            guarded,
            scopes,
            parts,
            written,
            needs,
        }
    }

    pub fn relations(&self) -> usize {
        self.relations
    }

    pub fn all(&self) -> RelSet {
        RelSet::first(self.relations)
    }

    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    pub fn non_inner_edges(&self) -> impl Iterator<Item = &Edge> {
        self.guarded.iter().map(|&index| &self.edges[index])
    }

    /// The joins of the tree as it was written, inputs first.
    pub fn written(&self) -> &[(RelSet, RelSet)] {
        &self.written
    }

    /// The relations that must be joined before a conjunct is applied: those it reads, and those
    /// that keep it above an outer join.
    pub fn needs(&self, conjunct: usize) -> RelSet {
        self.needs[conjunct]
    }

    /// Only inner joins: every connected pair is legal.
    pub fn is_inner(&self) -> bool {
        self.guarded.is_empty()
    }

    /// Only inner joins on simple edges: growing a set by neighbours keeps it connected.
    pub fn is_simple(&self) -> bool {
        self.is_inner() && self.arcs.is_empty()
    }

    /// The components that can each be searched by itself, and are then crossed. A connected graph has none.
    pub fn islands(&self) -> &[RelSet] {
        if self.parts.independent {
            &self.parts.components
        } else {
            &[]
        }
    }

    /// The neighbours of one relation by simple edges.
    #[inline]
    pub fn adjacent_to(&self, relation: usize) -> RelSet {
        self.adjacent[relation % MAX_RELATIONS]
    }

    /// Whatever a simple edge reaches from `set`, which may include members of `set`.
    #[inline]
    pub fn adjacent(&self, set: RelSet) -> RelSet {
        set.iter().fold(RelSet::EMPTY, |reach, relation| {
            reach | self.adjacent_to(relation)
        })
    }

    /// The paper's N(S, X). A hyperedge's far side is represented by its lowest relation.
    pub fn neighbourhood(&self, set: RelSet, forbidden: RelSet) -> RelSet {
        let closed = set | forbidden;
        let simple = self.adjacent(set) - closed;
        let open =
            |(from, to): &&(RelSet, RelSet)| from.is_subset(set) && !to.intersects(closed | simple);
        self.arcs
            .iter()
            .filter(open)
            .fold(simple, |found, (_, to)| found | to.only_lowest())
    }

    /// Whether any edge runs between two disjoint sets.
    pub fn connects(&self, a: RelSet, b: RelSet) -> bool {
        let (few, many) = if a.len() < b.len() { (a, b) } else { (b, a) };
        self.adjacent(few).intersects(many)
            || self
                .arcs
                .iter()
                .any(|(from, to)| from.is_subset(a) && to.is_subset(b))
            || [a, b]
                .iter()
                .all(|&side| self.islands().iter().any(|island| island.is_subset(side)))
    }

    /// Whether a left-deep plan may go on with a relation. Once it has finished its components it may begin
    /// another with a cross product, since it cannot take that one whole.
    pub fn extends(&self, plan: RelSet, relation: RelSet) -> bool {
        let Parts {
            components,
            entries,
            ..
        } = &self.parts;
        let is_finished = || {
            components
                .iter()
                .all(|part| part.is_subset(plan) || !part.intersects(plan))
        };
        let begins = relation.is_subset(*entries) && plan.intersects(*entries) && is_finished();
        (begins || self.connects(plan, relation)) && self.joint(plan, relation).is_ok()
    }

    /// Whether two disjoint sets that have plans are connected, and may legally be joined.
    pub fn joinable(&self, a: RelSet, b: RelSet) -> bool {
        self.connects(a, b) && self.joint(a, b).is_ok()
    }

    /// The operator that joins two sets: CD-C's applicability test.
    pub fn joint(&self, a: RelSet, b: RelSet) -> Result<Joint, Conflict> {
        let mut joint = Joint::INNER;
        for &index in &self.guarded {
            let edge = &self.edges[index];
            if !completes(edge.relations(), a, b) || self.is_dissolved(index, a, b) {
                continue;
            }
            if !edge.connects(a, b) {
                return Err(Conflict::Straddled(index));
            }
            if let Some(rule) = edge.rules.iter().find(|rule| !rule.holds(a | b)) {
                return Err(Conflict::Rule(index, *rule));
            }
            if let Some(other) = joint.edge {
                return Err(Conflict::Simultaneous(other, index));
            }
            joint = Joint {
                kind: edge.kind,
                edge: Some(index),
                reversed: !edge.left.is_subset(a),
                deduplicates: false,
            };
        }
        let mut deduplicable = self.scopes.iter().filter(|scope| scope.is_deduplicable);
        if joint.edge.is_none()
            && let Some(scope) = deduplicable.find(|it| it.relations == a || it.relations == b)
        {
            (joint.deduplicates, joint.reversed) = (true, scope.relations == a);
        }
        Ok(joint)
    }

    /// Whether a semi join's right side was joined early, so that what is left of it is an inner join.
    fn is_dissolved(&self, edge: usize, a: RelSet, b: RelSet) -> bool {
        let mut scopes = self.scopes.iter();
        scopes.any(|scope| {
            let is_inside = |set| scope.relations != set && scope.relations.is_subset(set);
            scope.edge == edge && scope.is_deduplicable && (is_inside(a) || is_inside(b))
        })
    }

    /// The operator that joins two disjoint sets, if they may be joined, even where no edge connects them.
    pub fn legal_joint(&self, a: RelSet, b: RelSet) -> Option<Joint> {
        let joint = self.joint(a, b).ok()?;
        if self.is_inner() {
            return Some(joint);
        }
        // An inner join must not cross the border of a side that has yet to be padded or hidden.
        let is_clear = |scope: &Scope, set: RelSet| {
            !scope.relations.intersects(set)
                || (a | b).is_subset(scope.relations)
                || self.edges[scope.edge].relations().is_subset(set)
                || (scope.is_deduplicable && scope.relations.is_subset(set))
        };
        let is_legal = |scope: &Scope| {
            let is_bare = scope.is_deduplicable && (scope.relations == a || scope.relations == b);
            match joint.edge {
                Some(edge) => edge == scope.edge || !is_bare,
                None => is_clear(scope, a) && is_clear(scope, b),
            }
        };
        let bare = |set| {
            let mut scopes = self.scopes.iter();
            scopes.any(|scope| scope.is_deduplicable && scope.relations == set)
        };
        let are_both_bare = joint.edge.is_none() && bare(a) && bare(b);
        (self.scopes.iter().all(is_legal) && !are_both_bare).then_some(joint)
    }

    /// Whether the written tree, cut down to these relations, also divides them this way.
    #[inline]
    pub(crate) fn is_written_split(&self, a: RelSet, b: RelSet) -> bool {
        let (low, high) = (a.min(b), a.max(b));
        // Relations are numbered from left to right, so a written join never interleaves them.
        low < high.only_lowest()
            && self.written.iter().any(|&(left, right)| {
                (low.is_subset(left) && high.is_subset(right))
                    || (low.is_subset(right) && high.is_subset(left))
            })
    }
}
