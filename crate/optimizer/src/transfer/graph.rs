//! The join graph that filters travel over, and the directions in which they may.

use plan::{Assignment, Comparison, Expr, Join, JoinKind, JoinMethod, Name, Op, Plan, Side};

use crate::Context;
use crate::fork::Relation;
use crate::properties::equalities::EqualityClasses;

/// A largest tree of joins, seen as relations and the keys that link them.
#[derive(Default)]
pub(super) struct JoinGraph {
    /// From left to right.
    pub relations: Vec<Relation>,
    /// Relations share a scope if a row that one lacks is lost to them all. The input of a join that is
    /// padded, or only tested, has a scope of its own. `None` if no filter may touch the relation.
    scopes: Vec<Option<usize>>,
    last_scope: usize,
    pub classes: Vec<Class>,
}

/// Keys that must be equal. Only `=` in inner joins is transitive; any other class is a pair.
pub(super) struct Class {
    /// Each key with its relation.
    members: Vec<(usize, Expr)>,
    null_safe: bool,
    /// The join that made this a pair, if it is not an inner one.
    pub join: Option<Plan>,
    /// The relation that may filter the other, but not be filtered by it.
    pub only_from: Option<usize>,
}

impl Class {
    fn keys_of(&self, relation: usize) -> impl Iterator<Item = &Expr> {
        let members = self.members.iter();
        members.filter(move |it| it.0 == relation).map(|it| &it.1)
    }

    pub fn holds(&self, relation: usize) -> bool {
        self.keys_of(relation).next().is_some()
    }

    fn is_transitive(&self) -> bool {
        self.join.is_none() && !self.null_safe
    }
}

/// The keys of a filter, at its source and at its target. A composite key makes one filter.
#[derive(Default)]
pub(super) struct Keys {
    pub source: Vec<Expr>,
    pub target: Vec<Expr>,
    pub null_safe: bool,
}

impl Keys {
    pub fn push(&mut self, source: &Expr, target: &Expr, null_safe: bool) {
        self.source.push(source.clone());
        self.target.push(target.clone());
        self.null_safe |= null_safe;
    }
}

/// Whether the keys on one side of a join may remove rows from the other.
pub(super) fn may_filter(join: &Join, from: Side) -> bool {
    match from {
        _ if is_driven_by_left(join) => false,
        Side::Left => !matches!(join.kind, JoinKind::Right | JoinKind::Full),
        Side::Right => matches!(
            join.kind,
            JoinKind::Inner | JoinKind::Semi | JoinKind::Right
        ),
    }
}

/// Whether the right input is computed from the left, or looked up for it, and so is filtered already.
fn is_driven_by_left(join: &Join) -> bool {
    join.domain.is_some() || join.method == JoinMethod::Index
}

/// Whether the plan is a join, under nothing but filters and projections that compute nothing.
pub(super) fn is_join_tree(plan: &Plan) -> bool {
    match &plan.op {
        Op::Join(join) => !join.dependent,
        Op::Filter(_) => is_join_tree(plan.input()),
        Op::Project(items) => {
            items.iter().all(Assignment::is_pass_through) && is_join_tree(plan.input())
        }
        _ => false,
    }
}

/// The name by which steps and views know a part of the plan: its table's or, since its keys may come from any
/// of them, its tables'.
pub(super) fn alias_of(plan: &Plan) -> Name {
    let mut aliases: Vec<&str> = Vec::new();
    plan.walk(&mut |part| match &part.op {
        Op::Scan(scan) => aliases.push(&scan.alias),
        Op::BufferScan(scan) => aliases.push(&scan.alias),
        _ => {}
    });
    match aliases[..] {
        [] => plan.op_name().to_lowercase().into(),
        [first, second, _, _, ..] => format!("{first}+{second}+{} more", aliases.len() - 2).into(),
        _ => aliases.join("+").into(),
    }
}

impl JoinGraph {
    pub fn of(root: &Plan, cx: &Context) -> JoinGraph {
        let mut graph = JoinGraph::default();
        graph.collect(root, 0, cx);
        graph.classes = merge_transitive(graph.classes);
        graph
    }

    /// Adds the relations of `plan`, and a pair for each equality between them.
    fn collect(&mut self, plan: &Plan, scope: usize, cx: &Context) {
        if !is_join_tree(plan) {
            return self.add_relation(plan, Some(scope));
        }
        let mut scopes = [scope; 2];
        for (input, side) in plan.inputs.iter().zip([Side::Left, Side::Right]) {
            if let Some(join) = plan.as_join() {
                if side == Side::Right && is_driven_by_left(join) {
                    self.add_relation(input, None);
                    continue;
                }
                if join.kind.pads(side) || (side == Side::Right && !join.kind.outputs_right()) {
                    self.last_scope += 1;
                    scopes[side.index()] = self.last_scope;
                }
            }
            self.collect(input, scopes[side.index()], cx);
        }
        for predicate in plan.op.predicates() {
            if let Some(pair) = self.pair(plan, &predicate.expr, scopes, cx) {
                self.classes.push(pair);
            }
        }
    }

    fn add_relation(&mut self, plan: &Plan, scope: Option<usize>) {
        let mut alias = alias_of(plan);
        while self.relations.iter().any(|other| other.alias == alias) {
            alias = format!("{alias}′").into();
        }
        let plan = plan.clone();
        self.relations.push(Relation { alias, plan });
        self.scopes.push(scope);
    }

    /// A condition of `plan`, whose inputs have `scopes`, if it is an equality that a filter may cross.
    fn pair(&self, plan: &Plan, expr: &Expr, scopes: [usize; 2], cx: &Context) -> Option<Class> {
        let (comparison, a, b) = expr.as_comparison()?;
        if !matches!(comparison, Comparison::Equal | Comparison::NotDistinct) {
            return None;
        }
        let mut members = vec![self.member(a, cx)?, self.member(b, cx)?];
        members.sort_by_key(|member| member.0);
        let (left, right) = (members[0].0, members[1].0);
        if left == right || [self.scopes[left], self.scopes[right]] != scopes.map(Some) {
            return None;
        }
        let mut pair = Class {
            members,
            null_safe: comparison == Comparison::NotDistinct,
            join: None,
            only_from: None,
        };
        if let Some(join) = plan.as_join().filter(|join| join.kind != JoinKind::Inner) {
            pair.join = Some(plan.clone());
            pair.only_from = match (may_filter(join, Side::Left), may_filter(join, Side::Right)) {
                (true, true) => None,
                (true, false) => Some(left),
                (false, true) => Some(right),
                (false, false) => return None,
            };
        }
        Some(pair)
    }

    /// The key with its relation, if it reads only one and is safe to compute for rows that no join sees.
    fn member(&self, key: &Expr, cx: &Context) -> Option<(usize, Expr)> {
        let relation = self.relation_of(key)?;
        if !key.reads_only(self.relations[relation].plan.output()) || cx.may_fail(key) {
            return None;
        }
        Some((relation, key.clone()))
    }

    /// The relation of a key's first column.
    pub fn relation_of(&self, key: &Expr) -> Option<usize> {
        let column = key.as_column().or_else(|| key.columns().iter().next())?;
        let mut relations = self.relations.iter();
        relations.position(|relation| relation.plan.output().contains(column))
    }

    pub fn shared(&self, a: usize, b: usize) -> impl Iterator<Item = &Class> {
        let classes = self.classes.iter();
        classes.filter(move |class| class.holds(a) && class.holds(b))
    }

    pub fn keys(&self, from: usize, to: usize) -> Keys {
        let mut keys = Keys::default();
        for class in self.shared(from, to) {
            let [sources, targets] = [from, to].map(|it| class.keys_of(it).collect::<Vec<_>>());
            // Where a relation has two keys in the class, both must equal the other's.
            for target in &targets {
                keys.push(sources[0], target, class.null_safe);
            }
            for source in &sources[1..] {
                keys.push(source, targets[0], class.null_safe);
            }
        }
        keys
    }
}

/// Merges the transitive pairs into classes, each in the place of the last of its pairs. That order, and
/// the order of the members, is the order of a filter's keys.
fn merge_transitive(pairs: Vec<Class>) -> Vec<Class> {
    let mut equal = EqualityClasses::default();
    for pair in pairs.iter().filter(|pair| pair.is_transitive()) {
        equal.equate(pair.members[0].clone(), pair.members[1].clone());
        equal.move_to_front(&pair.members[0]);
    }
    let (mut merged, mut classes) = (equal.into_classes(), Vec::new());
    for pair in pairs.into_iter().rev() {
        if !pair.is_transitive() {
            classes.push(pair);
        } else if let Some(at) = merged.iter().position(|it| it.contains(&pair.members[0])) {
            let members = merged.swap_remove(at);
            classes.push(Class { members, ..pair });
        }
    }
    classes.reverse();
    classes
}
