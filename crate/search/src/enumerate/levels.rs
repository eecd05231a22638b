//! PostgreSQL's search: every set of two relations, then of three, and so on.
//!
//! It differs from DPsize in what it joins. Two sets are joined if any condition reads both, even one that
//! needs a third, and a relation that no condition reads is joined to everything. It also keeps to the groups
//! that the query wrote, where they are too large to merge.

use crate::{
    Algorithm, Coverage, EdgeKind, Enumerator, Flow, Hypergraph, Memo, Origin, Receiver, RelSet,
    StopReason,
};

pub const LEVELS: Algorithm = &Levels;

struct Levels;

impl Enumerator for Levels {
    fn name(&self) -> &'static str {
        "levels"
    }

    fn title(&self) -> &'static str {
        "PostgreSQL's search"
    }

    fn description(&self) -> &'static str {
        "works level by level: it plans every set of two tables, then of three, and so on."
    }

    fn coverage(&self) -> Coverage {
        Coverage::AllTrees
    }

    fn enumerate(&self, graph: &Hypergraph, memo: &mut Memo) -> Flow {
        let options = memo.options;
        let whole = [graph.all().iter().map(RelSet::single).collect()];
        let groups = match &options.groups[..] {
            [] => &whole[..],
            groups => groups,
        };
        let is_gated = |group: &Vec<_>| options.group_gate.is_some_and(|gate| group.len() >= gate);
        if groups.iter().any(is_gated) {
            return Flow::Break(StopReason::Gate);
        }
        let conditions = graph.edges().iter().filter(|it| it.origin != Origin::Cross);
        let mut links: Vec<RelSet> = conditions.map(|edge| edge.relations()).collect();
        links.extend(&options.links);
        let mut neighbours = vec![RelSet::EMPTY; graph.relations()];
        for link in links {
            link.iter().for_each(|member| neighbours[member] |= link);
        }
        for members in groups {
            let mut search = Search {
                graph,
                neighbours: &neighbours,
                members,
                levels: vec![Vec::new(), members.clone()],
            };
            for _ in 1..members.len() {
                search.add_level(memo)?;
            }
            if search.levels[members.len()].is_empty() {
                return Flow::Break(StopReason::NoPlan);
            }
        }
        Flow::Continue(())
    }
}

struct Search<'a> {
    graph: &'a Hypergraph,
    /// For each relation, those that a condition reads together with it.
    neighbours: &'a [RelSet],
    /// The relations and earlier groups that are to be joined.
    members: &'a [RelSet],
    /// By their number of members, the sets that have plans, in the order in which they were found.
    levels: Vec<Vec<RelSet>>,
}

impl Search<'_> {
    fn add_level(&mut self, memo: &mut Memo) -> Flow {
        let level = self.levels.len();
        let mut found = Vec::new();
        for size in 1..=level / 2 {
            // One more member is added to the larger set; two joins are paired from the smaller.
            let (firsts, seconds) = match size {
                1 => (&self.levels[level - 1], &self.levels[1]),
                _ => (&self.levels[size], &self.levels[level - size]),
            };
            for (index, &a) in firsts.iter().enumerate() {
                let reach = self.reach(a);
                let is_free = reach.is_empty() && !self.is_restricted(a);
                let skipped = if 2 * size == level && !is_free {
                    index + 1
                } else {
                    0
                };
                for &b in &seconds[skipped..] {
                    let is_wanted = !a.intersects(b)
                        && (reach.intersects(b) || (is_free && size == 1) || self.must_meet(a, b));
                    if is_wanted {
                        self.join(a, b, &mut found, memo)?;
                    } else {
                        memo.discard()?;
                    }
                }
            }
        }
        // The group's conditions may all lead out of it.
        if found.is_empty() {
            for &a in &self.levels[level - 1] {
                for &b in self.members.iter().filter(|b| !a.intersects(**b)) {
                    self.join(a, b, &mut found, memo)?;
                }
            }
        }
        self.levels.push(found);
        Flow::Continue(())
    }

    fn join(&self, a: RelSet, b: RelSet, found: &mut Vec<RelSet>, memo: &mut Memo) -> Flow {
        let Some(joint) = self.graph.legal_joint(a, b) else {
            return memo.discard();
        };
        if !memo.contains(a | b) {
            found.push(a | b);
        }
        if joint.reversed {
            memo.pair(b, a)
        } else {
            memo.pair(a, b)
        }
    }

    /// The relations outside a set that a condition reads together with it.
    fn reach(&self, set: RelSet) -> RelSet {
        let add = |reach, relation: usize| reach | self.neighbours[relation];
        set.iter().fold(RelSet::EMPTY, add) - set
    }

    /// The sides of the outer, semi and anti joins.
    fn sides(&self) -> impl Iterator<Item = [RelSet; 2]> {
        let ordering = |kind| !matches!(kind, EdgeKind::Inner | EdgeKind::Full);
        let edges = self
            .graph
            .non_inner_edges()
            .filter(move |it| ordering(it.kind));
        edges.map(|edge| [edge.left, edge.right])
    }

    /// Whether the set is part of such a join that is not yet done.
    fn is_restricted(&self, set: RelSet) -> bool {
        let mut joins = self.sides().map(|[left, right]| left | right);
        joins.any(|join| join.intersects(set) && !join.is_subset(set))
    }

    /// Whether two sets lie on one side of such a join, and neither has a condition to follow instead.
    fn must_meet(&self, a: RelSet, b: RelSet) -> bool {
        let is_shared = |side: RelSet| side.intersects(a) && side.intersects(b);
        let has_partner = |set: RelSet| {
            let reach = self.reach(set);
            self.members.iter().any(|&other| {
                reach.intersects(other) && self.graph.legal_joint(set, other).is_some()
            })
        };
        self.sides().flatten().any(is_shared) && !has_partner(a) && !has_partner(b)
    }
}
