//! Equality classes: `a = b AND b = c` makes three columns equal, though nobody wrote `a = c`.

use plan::{ColumnId, Comparison, Expr, Plan, Predicate};

use super::casts::is_same;

/// Columns, or other keys, grouped by the equalities between them.
///
/// Classes and members stay in the order in which they were met, which plans and captions follow.
/// A union-find would lose that order.
#[derive(Clone, Debug)]
pub struct EqualityClasses<T = ColumnId> {
    classes: Vec<Vec<T>>,
}

impl<T> Default for EqualityClasses<T> {
    fn default() -> Self {
        EqualityClasses {
            classes: Vec::new(),
        }
    }
}

impl<T: PartialEq> EqualityClasses<T> {
    /// Notes that `a = b`. If that merges two classes, the later is appended to the earlier.
    pub fn equate(&mut self, a: T, b: T) {
        match (self.class_of(&a), self.class_of(&b)) {
            (None, None) if a == b => self.classes.push(vec![a]),
            (None, None) => self.add_class(a, b),
            (Some(class), None) => self.classes[class].push(b),
            (None, Some(class)) => self.classes[class].push(a),
            (Some(first), Some(second)) if first == second => {}
            (Some(first), Some(second)) => {
                let later = self.classes.remove(first.max(second));
                self.classes[first.min(second)].extend(later);
            }
        }
    }

    /// `equate`, for two different members that are known to be in no class. It looks nothing up.
    pub fn add_class(&mut self, a: T, b: T) {
        self.classes.push(vec![a, b]);
    }

    /// The position of the class that holds `member`. A later `equate` may change it.
    pub fn class_of(&self, member: &T) -> Option<usize> {
        self.classes.iter().position(|class| class.contains(member))
    }

    pub fn are_equal(&self, a: &T, b: &T) -> bool {
        a == b
            || self
                .class_of(a)
                .is_some_and(|class| self.classes[class].contains(b))
    }

    /// Makes the class of `member` the earliest, so that its members lead in the next merge.
    pub fn move_to_front(&mut self, member: &T) {
        if let Some(class) = self.class_of(member) {
            self.classes[..=class].rotate_right(1);
        }
    }

    pub fn into_classes(self) -> Vec<Vec<T>> {
        self.classes
    }
}

impl<T: PartialEq> FromIterator<[T; 2]> for EqualityClasses<T> {
    fn from_iter<I: IntoIterator<Item = [T; 2]>>(equalities: I) -> Self {
        let mut classes = EqualityClasses::default();
        for [a, b] in equalities {
            classes.equate(a, b);
        }
        classes
    }
}

/// The two columns of `a = b`.
pub fn equated(expr: &Expr) -> Option<[ColumnId; 2]> {
    let (Comparison::Equal, a, b) = expr.as_comparison()? else {
        return None;
    };
    Some([a.as_column()?, b.as_column()?])
}

/// The two columns of `a = b`, left input first, if `join` has one in each input.
pub fn equated_across(join: &Plan, condition: &Expr) -> Option<[ColumnId; 2]> {
    equated(condition)?;
    let (left, right) = join.join_key(condition)?;
    Some([left.as_column()?, right.as_column()?])
}

/// The columns that `predicates` equate, each once and in the order written, and their classes.
pub fn equated_columns<'a>(
    predicates: impl IntoIterator<Item = &'a Predicate>,
) -> (Vec<ColumnId>, EqualityClasses) {
    let mut columns = Vec::new();
    let mut classes = EqualityClasses::default();
    for predicate in predicates {
        let Some([a, b]) = equated(&predicate.expr) else {
            continue;
        };
        classes.equate(a, b);
        for column in [a, b] {
            if !columns.contains(&column) {
                columns.push(column);
            }
        }
    }
    (columns, classes)
}

#[test]
fn a_merged_class_keeps_the_earlier_place_and_its_members_in_order() {
    let equalities = [[1, 2], [8, 9], [3, 4], [5, 1], [4, 2], [1, 3]];
    let classes = EqualityClasses::from_iter(equalities);
    assert!(classes.are_equal(&5, &3) && !classes.are_equal(&5, &8));
    assert_eq!(classes.into_classes(), [vec![1, 2, 5, 3, 4], vec![8, 9]]);
}

/// Whether some filter in `plan` makes `expr` equal a constant.
pub fn is_fixed(expr: &Expr, plan: &Plan) -> bool {
    let fixes = |filter: &Predicate| match filter.expr.as_comparison() {
        Some((Comparison::Equal, a, b)) => [(a, b), (b, a)]
            .iter()
            .any(|(own, other)| is_same(own, expr) && !other.reads_columns()),
        _ => false,
    };
    plan.find(&mut |node| node.as_join().is_none() && node.op.predicates().iter().any(fixes))
        .is_some()
}
