//! Equality classes: `a.x = b.x AND b.x = c.x` makes three columns equal, and so also joins a to c.

use plan::ColumnSet;
use search::{Conjunct, Query, RelSet, Shape};

use super::{BlockPredicate, ClassMember, EqualityClass};
use crate::properties::equalities::{EqualityClasses, equated};

/// Finds the classes, and tells each equality its own. `owners` gives each column's relation.
pub fn find(
    predicates: &mut [BlockPredicate],
    query: &Query,
    owners: &[RelSet],
) -> Vec<EqualityClass> {
    let mut classes = EqualityClasses::default();
    let mut equalities = Vec::new();
    // A block of 64 relations can have thousands of classes, too many to search for each column.
    let mut seen = ColumnSet::default();
    let mut class_of = vec![None; owners.len()];
    for (predicate, conjunct) in predicates.iter_mut().zip(&query.conjuncts) {
        // A column that an outer join may pad is not equal to anything until that join is done.
        if let Some([left, right]) = equated(&predicate.predicate.expr)
            && matches!(conjunct.shape, Shape::Sides(..))
            && conjunct.reads.is_subset(query.exposed(conjunct.scope))
        {
            if seen.contains(left) || seen.contains(right) {
                classes.equate(left, right);
            } else {
                classes.add_class(left, right);
            }
            seen.extend([left, right]);
            equalities.push((predicate, left));
        }
    }

    let mut found = Vec::new();
    for columns in classes.into_classes() {
        let mut members = Vec::new();
        for column in columns {
            let relation = owners[column.0 as usize].lowest();
            class_of[column.0 as usize] = Some(found.len());
            members.push(ClassMember { relation, column });
        }
        members.sort_unstable();
        let relations = members.iter().map(|member| member.relation).collect();
        found.push(EqualityClass { members, relations });
    }
    for (predicate, column) in equalities {
        predicate.class = class_of[column.0 as usize];
    }
    found
}

/// Adds a conjunct to `query` for every two relations of a class that no written equality links.
pub fn add_implied(
    classes: &[EqualityClass],
    predicates: &[BlockPredicate],
    query: &mut Query,
) -> Vec<(ClassMember, ClassMember)> {
    let mut implied = Vec::new();
    for (index, class) in classes.iter().enumerate() {
        if class.relations.len() <= 2 {
            continue;
        }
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
