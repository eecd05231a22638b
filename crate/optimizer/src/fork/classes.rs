//! Equality classes: `a.x = b.x AND b.x = c.x` makes three columns equal, and so also joins a to c.

use petgraph::unionfind::UnionFind;
use plan::Comparison;
use search::{Conjunct, Query, RelSet, Shape};

use super::{BlockPredicate, ClassMember, EqualityClass};

/// Finds the classes, and tells each equality its own. `owners` gives each column's relation.
pub fn find(
    predicates: &mut [BlockPredicate],
    query: &Query,
    owners: &[RelSet],
) -> Vec<EqualityClass> {
    let equality = |(predicate, conjunct): (&BlockPredicate, &Conjunct)| {
        let (Comparison::Equal, left, right) = predicate.predicate.expr.as_comparison()? else {
            return None;
        };
        // A column that an outer join may pad is not equal to anything until that join is done.
        let is_exposed = conjunct.reads.is_subset(query.exposed(conjunct.scope));
        let columns = [left.as_column()?, right.as_column()?];
        (is_exposed && matches!(conjunct.shape, Shape::Sides(..))).then_some(columns)
    };
    let equalities: Vec<_> = predicates
        .iter()
        .zip(&query.conjuncts)
        .map(equality)
        .collect();
    let mut sets = UnionFind::<u32>::new(owners.len());
    for [left, right] in equalities.iter().flatten() {
        sets.union(left.0, right.0);
    }

    let (mut roots, mut classes) = (Vec::new(), Vec::new());
    for (predicate, columns) in predicates.iter_mut().zip(equalities) {
        let Some(columns) = columns else { continue };
        let root = sets.find_mut(columns[0].0);
        let index = roots
            .iter()
            .position(|&known| known == root)
            .unwrap_or_else(|| {
                roots.push(root);
                classes.push(EqualityClass {
                    members: Vec::new(),
                    relations: RelSet::EMPTY,
                });
                classes.len() - 1
            });
        predicate.class = Some(index);
        let class = &mut classes[index];
        class.relations |= predicate.reads;
        class.members.extend(columns.map(|column| ClassMember {
            relation: owners[column.0 as usize].lowest(),
            column,
        }));
    }
    for class in &mut classes {
        class.members.sort_unstable();
        class.members.dedup();
    }
    classes
}

/// Adds a conjunct to `query` for every two relations of a class that no written equality links.
pub fn add_implied(
    classes: &[EqualityClass],
    predicates: &[BlockPredicate],
    query: &mut Query,
) -> Vec<(ClassMember, ClassMember)> {
    let mut implied = Vec::new();
    for (index, class) in classes
        .iter()
        .enumerate()
        .filter(|(_, class)| class.relations.len() > 2)
    {
        let mut linked = [RelSet::EMPTY; search::MAX_RELATIONS];
        let mut scope = RelSet::EMPTY;
        for (predicate, conjunct) in predicates.iter().zip(&query.conjuncts) {
            if predicate.class == Some(index) {
                linked[predicate.reads.lowest()] |= predicate.reads;
                scope = conjunct.scope;
            }
        }
        for (position, &a) in class.members.iter().enumerate() {
            for &b in &class.members[position + 1..] {
                let (left, right) = (RelSet::single(a.relation), RelSet::single(b.relation));
                if left != right && !linked[a.relation].intersects(right) {
                    linked[a.relation] |= right;
                    implied.push((a, b));
                    query.conjuncts.push(Conjunct {
                        reads: left | right,
                        shape: Shape::Sides(left, right),
                        scope,
                    });
                }
            }
        }
    }
    implied
}
