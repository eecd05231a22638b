//! The FROM clause's joins, in their written order.

use plan::limits::RELATIONS_PER_BLOCK;
use plan::{ColumnSet, Comparison, Error, Join, JoinKind, Op, Plan, Predicate, Result, Span};
use sqlparser::ast::{self, Ident, JoinConstraint, JoinOperator, TableFactor, TableWithJoins};

use super::Placed;
use super::scope::{Field, Scope, unknown_field};
use super::{Binder, coerce, reads_any, refuse_if};
use crate::{limits, names};

type Input = (Plan, Scope);

impl<'a> Binder<'a> {
    pub(super) fn from(&mut self, from: &'a [TableWithJoins], select: usize) -> Result<Input> {
        let [first, rest @ ..] = from else {
            return Ok((self.one_row(self.tokens.one(select))?, Scope::default()));
        };
        if let Some(excess) = from.iter().flat_map(factors).nth(RELATIONS_PER_BLOCK) {
            return Err(limits::too_many_relations().at(self.tokens.factor(excess)));
        }
        let (mut plan, mut scope) = self.joins(first)?;
        for item in rest {
            let lateral = factors(item).any(is_lateral)
                || item.joins.iter().any(|join| is_apply(&join.join_operator));
            let (right, right_scope) =
                self.beside(&mut scope, lateral, &mut |binder| binder.joins(item))?;
            let span = self.tokens.factor(&item.relation);
            scope.append(right_scope).at(span)?;
            plan = self.cross_join(plan, right, lateral, span)?;
        }
        Ok((plan, scope))
    }

    /// Binds a right input, which sees the left one's names only if it is lateral.
    fn beside(
        &mut self,
        left: &mut Scope,
        lateral: bool,
        bind: &mut dyn FnMut(&mut Self) -> Result<Input>,
    ) -> Result<Input> {
        if !lateral {
            return bind(self);
        }
        let (right, level) = self.within(std::mem::take(left), "FROM", bind)?;
        *left = level.scope;
        Ok(right)
    }

    pub(super) fn joins(&mut self, item: &'a TableWithJoins) -> Result<Input> {
        let mut left = self.factor(&item.relation)?;
        for join in &item.joins {
            let span = self.tokens.join(&join.relation);
            left = self.join(left, join, span).at(span)?;
        }
        Ok(left)
    }

    fn join(
        &mut self,
        (left, mut scope): Input,
        join: &'a ast::Join,
        mut span: Span,
    ) -> Result<Input> {
        let (relation, join_operator) = (&join.relation, &join.join_operator);
        refuse_if(join.global, "GLOBAL JOIN")?;
        let (kind, constraint) = kind_of(join_operator)?;
        let lateral = is_lateral(relation) || is_apply(join_operator);
        let (right, right_scope) =
            self.beside(&mut scope, lateral, &mut |binder| binder.factor(relation))?;
        let dependent = lateral && reads_any(&right, left.output());
        if dependent && matches!(kind, JoinKind::Right | JoinKind::Full) {
            return Err(Error::input(
                "the right side of a RIGHT or FULL JOIN cannot read the left side",
            ));
        }
        let mut left_scope = None;
        if !kind.outputs_right() {
            left_scope = Some(scope.clone());
        }
        let shared: Vec<(Ident, Span)> = match constraint {
            JoinConstraint::Using(columns) => columns
                .iter()
                .map(|name| (names::last(name).clone(), self.tokens.name(name)))
                .collect(),
            JoinConstraint::Natural => {
                let mut shared = Vec::new();
                for field in &scope.fields {
                    let name = Ident::with_quote('"', &*field.name);
                    let pairs = |other: &Field| {
                        let holds = |either| self.matching_of(either).holds(&other.name, &name);
                        holds(field) || holds(other)
                    };
                    if right_scope.fields.iter().any(pairs) {
                        shared.push((name, span));
                    }
                }
                shared
            }
            JoinConstraint::UsingAlias(..) => return Err(Error::unsupported("an alias for USING")),
            JoinConstraint::None if kind != JoinKind::Inner && !lateral => {
                return Err(Error::input("this join needs ON or USING"));
            }
            JoinConstraint::None | JoinConstraint::On(_) => Vec::new(),
        };
        let conditions = self.merge(&mut scope, right_scope, &shared, kind)?;
        let mut join = Join::new(kind, conditions);
        join.dependent = dependent;
        let plan = if let JoinConstraint::On(condition) = constraint {
            span = span.union(self.tokens.expr(condition));
            let (plan, level) = self.within(scope, "a join's condition", |binder| {
                binder.level().columns =
                    left.output().iter().chain(right.output().iter()).collect();
                join.conditions = binder.predicates(Some(condition))?;
                binder.join_with_subqueries(left, right, join, span)
            })?;
            scope = level.scope;
            plan
        } else {
            self.node(span, Op::Join(join), [left, right])?
        };
        Ok((plan, left_scope.unwrap_or(scope)))
    }

    /// Adds the right side's names. Each shared name becomes one column, listed first, and an equality.
    fn merge(
        &mut self,
        scope: &mut Scope,
        mut right: Scope,
        shared: &[(Ident, Span)],
        kind: JoinKind,
    ) -> Result<Vec<Predicate>> {
        let (mut merged, mut conditions) = (Vec::new(), Vec::new());
        for (name, span) in shared {
            let take = |scope: &mut Scope, side: &str| {
                let Some(at) = scope.find_in_turn(&scope.fields, name)? else {
                    let what = format!("column on the {side}");
                    return Err(unknown_field(&what, name, &scope.fields).at(*span));
                };
                Ok(scope.fields.remove(at))
            };
            let (a, b) = (take(scope, "left")?, take(&mut right, "right")?);
            let equal =
                coerce::compare(Comparison::Equal, a.value.clone(), b.value.clone()).at(*span)?;
            conditions.push(self.predicate(equal, *span));
            let value = match kind {
                JoinKind::Full => coerce::coalesce(vec![a.value, b.value])?,
                JoinKind::Right => b.value,
                _ => a.value,
            };
            merged.push(Field { value, ..a });
        }
        scope.append(right)?;
        scope.fields.splice(..0, merged);
        Ok(conditions)
    }

    /// A subquery in ON is computed above an inner join, and for other joins on the side that it reads. If it
    /// reads both, it becomes a filter on the unpreserved side, which then depends on the other.
    fn join_with_subqueries(
        &mut self,
        mut left: Plan,
        mut right: Plan,
        mut join: Join,
        span: Span,
    ) -> Result<Plan> {
        let later = self.split_off_subqueries(&mut join.conditions);
        if join.kind == JoinKind::Inner || later.is_empty() {
            let joined = self.node(span, Op::Join(join), [left, right])?;
            return self.filter_with_subqueries(joined, later, span);
        }
        if join.kind == JoinKind::Right {
            (left, right, join.kind) = (right, left, JoinKind::Left);
        }
        for pending in self.take_subqueries(&mut later.iter().map(|predicate| &predicate.expr)) {
            let mut read = ColumnSet::default();
            pending.for_each_read_column(&mut |column| read.insert(column));
            if !read.intersects(right.output()) {
                left = self.join_subquery(left, pending)?;
                continue;
            }
            if read.intersects(left.output()) {
                let construct = "a subquery that reads both sides of a FULL JOIN";
                refuse_if(join.kind == JoinKind::Full, construct)?;
                join.dependent = true;
            }
            right = self.join_subquery(right, pending)?;
        }
        join.conditions.extend(later);
        self.node(span, Op::Join(join), [left, right])
    }
}

fn factors(item: &TableWithJoins) -> impl Iterator<Item = &TableFactor> {
    std::iter::once(&item.relation).chain(item.joins.iter().map(|join| &join.relation))
}

fn is_lateral(factor: &TableFactor) -> bool {
    match factor {
        TableFactor::Derived { lateral, .. } => *lateral,
        TableFactor::Function { .. } | TableFactor::Table { args: Some(_), .. } => true,
        TableFactor::NestedJoin {
            table_with_joins, ..
        } => factors(table_with_joins).any(is_lateral),
        _ => false,
    }
}

fn is_apply(operator: &JoinOperator) -> bool {
    matches!(
        operator,
        JoinOperator::CrossApply | JoinOperator::OuterApply
    )
}

fn kind_of(operator: &JoinOperator) -> Result<(JoinKind, &JoinConstraint)> {
    use JoinOperator::*;
    Ok(match operator {
        Join(on) | Inner(on) | CrossJoin(on) | StraightJoin(on) => (JoinKind::Inner, on),
        Left(on) | LeftOuter(on) => (JoinKind::Left, on),
        Right(on) | RightOuter(on) => (JoinKind::Right, on),
        FullOuter(on) => (JoinKind::Full, on),
        Semi(on) | LeftSemi(on) => (JoinKind::Semi, on),
        Anti(on) | LeftAnti(on) => (JoinKind::Anti, on),
        CrossApply => (JoinKind::Inner, &JoinConstraint::None),
        OuterApply => (JoinKind::Left, &JoinConstraint::None),
        RightSemi(_) | RightAnti(_) => {
            return Err(Error::unsupported("a RIGHT SEMI or RIGHT ANTI JOIN"));
        }
        AsOf { .. } => return Err(Error::unsupported("ASOF JOIN")),
        ArrayJoin | LeftArrayJoin | InnerArrayJoin => return Err(Error::unsupported("ARRAY JOIN")),
    })
}
