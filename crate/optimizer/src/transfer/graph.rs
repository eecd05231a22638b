//! The join graph that filters travel over, and the directions in which they may.

use plan::{Assignment, Comparison, Expr, Join, JoinKind, JoinMethod, Name, Op, Plan, Side};

use crate::Context;

/// A largest tree of joins, seen as relations and the keys that link them.
pub(super) struct JoinGraph {
    /// From left to right.
    pub relations: Vec<Relation>,
    pub classes: Vec<Class>,
}

pub(super) struct Relation {
    pub alias: Name,
    pub plan: Plan,
    /// Relations share a scope if a row that one lacks is lost to them all. The input of a join that is
    /// padded, or only tested, has a scope of its own. `None` if no filter may touch the relation.
    scope: Option<usize>,
}

/// Keys that must be equal. Only those of inner joins are chained; any other class is a pair.
pub(super) struct Class {
    pub members: Vec<(usize, Expr)>,
    pub null_safe: bool,
    /// The join that made this a pair, if it is not an inner one.
    pub join: Option<Plan>,
    /// The relation that may filter the other, but not be filtered by it.
    pub only_from: Option<usize>,
    chains: bool,
}

impl Class {
    pub fn keys_of(&self, relation: usize) -> impl Iterator<Item = &Expr> {
        self.members
            .iter()
            .filter(move |member| member.0 == relation)
            .map(|member| &member.1)
    }

    pub fn holds(&self, relation: usize) -> bool {
        self.keys_of(relation).next().is_some()
    }
}

/// Whether the keys on one side of a join may remove rows from the other.
pub(super) fn may_filter(join: &Join, from: Side) -> bool {
    // The right input of a duplicate-eliminating join is computed from the left, and is filtered already.
    join.domain.is_none()
        && match from {
            Side::Left => {
                !matches!(join.kind, JoinKind::Right | JoinKind::Full)
                    && join.method != JoinMethod::Index
            }
            Side::Right => {
                matches!(
                    join.kind,
                    JoinKind::Inner | JoinKind::Semi | JoinKind::Right
                ) && join.method != JoinMethod::Index
            }
        }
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
    collect_aliases(plan, &mut aliases);
    match aliases[..] {
        [] => plan.op_name().to_lowercase().into(),
        [first, second, _, _, ..] => format!("{first}+{second}+{} more", aliases.len() - 2).into(),
        _ => aliases.join("+").into(),
    }
}

fn collect_aliases<'p>(plan: &'p Plan, aliases: &mut Vec<&'p str>) {
    match &plan.op {
        Op::Scan(scan) => aliases.push(&scan.alias),
        Op::BufferScan(scan) => aliases.push(&scan.alias),
        _ => plan
            .inputs
            .iter()
            .for_each(|input| collect_aliases(input, aliases)),
    }
}

impl JoinGraph {
    pub fn of(root: &Plan, cx: &Context) -> JoinGraph {
        let mut graph = JoinGraph {
            relations: Vec::new(),
            classes: Vec::new(),
        };
        graph.collect(root, 0, &mut 1, cx);
        graph
    }

    fn collect(&mut self, plan: &Plan, scope: usize, scopes: &mut usize, cx: &Context) {
        if !is_join_tree(plan) {
            return self.add_relation(plan, Some(scope));
        }
        let join = plan.as_join();
        let mut inner = [scope; 2];
        for (input, side) in plan.inputs.iter().zip([Side::Left, Side::Right]) {
            if let Some(join) = join {
                if side == Side::Right
                    && (join.domain.is_some() || join.method == JoinMethod::Index)
                {
                    self.add_relation(input, None);
                    continue;
                }
                if join.kind.pads(side) || (side == Side::Right && !join.kind.outputs_right()) {
                    inner[side.index()] = std::mem::replace(scopes, *scopes + 1);
                }
            }
            self.collect(input, inner[side.index()], scopes, cx);
        }
        for predicate in plan.op.predicates() {
            let Some((comparison @ (Comparison::Equal | Comparison::NotDistinct), a, b)) =
                predicate.expr.as_comparison()
            else {
                continue;
            };
            let (Some(mut a), Some(mut b)) = (self.member(a, cx), self.member(b, cx)) else {
                continue;
            };
            if a.0 > b.0 {
                std::mem::swap(&mut a, &mut b);
            }
            if a.0 == b.0
                || [a.0, b.0].map(|relation| self.relations[relation].scope) != inner.map(Some)
            {
                continue;
            }
            let outer = join.filter(|join| join.kind != JoinKind::Inner);
            let only_from = match outer
                .map(|join| (may_filter(join, Side::Left), may_filter(join, Side::Right)))
            {
                Some((false, false)) => continue,
                Some((true, false)) => Some(a.0),
                Some((false, true)) => Some(b.0),
                _ => None,
            };
            let null_safe = comparison == Comparison::NotDistinct;
            let (join, chains) = (outer.map(|_| plan.clone()), outer.is_none() && !null_safe);
            self.add_class(Class {
                members: vec![a, b],
                null_safe,
                join,
                only_from,
                chains,
            });
        }
    }

    fn add_relation(&mut self, plan: &Plan, scope: Option<usize>) {
        let mut alias = alias_of(plan);
        while self
            .relations
            .iter()
            .any(|relation| relation.alias == alias)
        {
            alias = format!("{alias}′").into();
        }
        self.relations.push(Relation {
            alias,
            plan: plan.clone(),
            scope,
        });
    }

    /// The key with its relation, if it reads only one and is safe to compute for rows that no join sees.
    fn member(&self, key: &Expr, cx: &Context) -> Option<(usize, Expr)> {
        let relation = self.relation_of(key)?;
        (key.reads_only(self.relations[relation].plan.output()) && !cx.may_fail(key))
            .then(|| (relation, key.clone()))
    }

    /// The relation of a key's first column.
    pub fn relation_of(&self, key: &Expr) -> Option<usize> {
        let column = key.as_column().or_else(|| key.columns().iter().next())?;
        self.relations
            .iter()
            .position(|relation| relation.plan.output().contains(column))
    }

    fn add_class(&mut self, mut class: Class) {
        let overlaps = |other: &Class, class: &Class| {
            other
                .members
                .iter()
                .any(|member| class.members.contains(member))
        };
        while let Some(at) = self
            .classes
            .iter()
            .position(|other| class.chains && other.chains && overlaps(other, &class))
        {
            let mut other = self.classes.remove(at);
            class
                .members
                .retain(|member| !other.members.contains(member));
            other.members.append(&mut class.members);
            class = other;
        }
        self.classes.push(class);
    }

    pub fn shared(&self, a: usize, b: usize) -> impl Iterator<Item = &Class> {
        self.classes
            .iter()
            .filter(move |class| class.holds(a) && class.holds(b))
    }

    /// The keys of a filter at its source and at its target. A composite key makes one filter.
    pub fn keys(&self, from: usize, to: usize) -> (Vec<Expr>, Vec<Expr>) {
        let mut pairs = Vec::new();
        for class in self.shared(from, to) {
            let [sources, targets] =
                [from, to].map(|relation| class.keys_of(relation).collect::<Vec<_>>());
            // Where a relation has two keys in the class, both must equal the other's.
            pairs.extend(
                targets
                    .iter()
                    .map(|&target| (sources[0].clone(), target.clone())),
            );
            pairs.extend(
                sources[1..]
                    .iter()
                    .map(|&source| (source.clone(), targets[0].clone())),
            );
        }
        pairs.into_iter().unzip()
    }
}
