//! A whole query: WITH, the body, ORDER BY and LIMIT.

use plan::limits::SUBQUERY_NESTING;
use plan::{ColumnId, Error, Expr, Name, Op, Result, SortKey, Span};
use sqlparser::ast::{self, OrderByExpr, OrderByKind, OrderByOptions, OrderBySort, SetExpr};
use sqlparser::keywords::Keyword;

use super::Placed;
use super::expr::unnested;
use super::scope::{Field, Matching, Scope};
use super::{Binder, Bound, literal, refuse_if};
use crate::limits;

impl<'a> Binder<'a> {
    /// The statement's query, or a subquery, a CTE or a view in it.
    pub(super) fn query(&mut self, query: &'a ast::Query) -> Result<Bound> {
        self.nested(query, |binder| binder.operand(query))
    }

    /// Runs `bind` on a query that counts towards the limit on subqueries.
    pub(super) fn nested(
        &mut self,
        query: &'a ast::Query,
        bind: impl FnOnce(&mut Self) -> Result<Bound>,
    ) -> Result<Bound> {
        if self.shared.queries > SUBQUERY_NESTING {
            let span = self.tokens.query(self.tokens.resolve(query));
            return Err(limits::too_many_subqueries().at(span));
        }
        self.shared.queries += 1;
        let bound = bind(self);
        self.shared.queries -= 1;
        bound
    }

    /// A query, which may be one that only stands in parentheses.
    pub(super) fn operand(&mut self, query: &'a ast::Query) -> Result<Bound> {
        let query = self.tokens.resolve(query);
        let bound = self.descend(2, |binder| {
            binder.with(query.with.as_ref(), &mut |binder| binder.after_with(query))
        });
        bound.map_err(|error| error.at(self.tokens.query(query)))
    }

    fn after_with(&mut self, query: &'a ast::Query) -> Result<Bound> {
        let ast::Query {
            with: _,
            body,
            order_by,
            limit_clause,
            fetch,
            locks: _,
            for_clause,
            settings,
            format_clause,
            pipe_operators,
        } = query;
        refuse_if(for_clause.is_some(), "FOR XML or FOR JSON")?;
        refuse_if(settings.is_some(), "SETTINGS")?;
        refuse_if(format_clause.is_some(), "FORMAT")?;
        refuse_if(!pipe_operators.is_empty(), "the pipe operator")?;
        let interpolates = order_by.iter().any(|order| order.interpolate.is_some());
        refuse_if(interpolates, "INTERPOLATE")?;
        let start = self.tokens.first_of_body(body);
        let order = order_by.as_ref().map(|order| &order.kind);
        let Bound { plan, output } = match (&**body, order) {
            (SetExpr::Select(select), _) => self.select(select, order)?,
            (_, None) => self.body(body)?,
            (_, Some(order)) => {
                let bound = self.body(body)?;
                self.sort_result(bound, order, self.tokens.clause(start, Keyword::ORDER))?
            }
        };
        let plan = self.limit(plan, limit_clause.as_ref(), fetch.as_ref(), start)?;
        Ok(Bound { plan, output })
    }

    pub(super) fn body(&mut self, body: &'a SetExpr) -> Result<Bound> {
        match body {
            SetExpr::Select(select) => self.select(select, None),
            SetExpr::Query(query) => self.operand(query),
            SetExpr::SetOperation { .. } => self.set_operations(body),
            SetExpr::Values(values) => self.values(values, None),
            SetExpr::Table(_) => Err(Error::input("expected a table's name after TABLE")),
            SetExpr::Insert(_) | SetExpr::Update(_) | SetExpr::Delete(_) | SetExpr::Merge(_) => {
                Err(Error::unsupported("changing data within a query"))
            }
        }
    }

    pub(super) fn fields(&self, bound: &Bound) -> Vec<Field> {
        let field = |(name, column): &(Name, ColumnId)| Field {
            name: name.clone(),
            value: self.reference(*column),
        };
        bound.output.iter().map(field).collect()
    }

    /// ORDER BY over anything but a plain SELECT, where only the result's columns are visible.
    fn sort_result(&mut self, bound: Bound, order: &'a OrderByKind, span: Span) -> Result<Bound> {
        let fields = self.fields(&bound);
        let scope = Scope::of(None, fields.clone());
        let (plan, _) = self.within(scope, "this ORDER BY", |binder| {
            let keys = binder.order_by(order, &fields)?;
            let plan = binder.join_subqueries(bound.plan, &mut keys.iter().map(|key| &key.expr))?;
            binder.node(span, Op::Sort(keys), [plan])
        })?;
        Ok(Bound::new(plan, bound.output))
    }

    pub(super) fn order_by(
        &mut self,
        order: &'a OrderByKind,
        result: &[Field],
    ) -> Result<Vec<SortKey>> {
        match order {
            OrderByKind::All(options) => result
                .iter()
                .map(|field| sort_key(field.value.clone(), options))
                .collect(),
            OrderByKind::Expressions(keys) => self.sort_keys(keys, Some(result)),
        }
    }

    /// With a `result`, a key may be one of its names or positions.
    pub(super) fn sort_keys(
        &mut self,
        keys: &'a [OrderByExpr],
        result: Option<&[Field]>,
    ) -> Result<Vec<SortKey>> {
        let mut bound = Vec::new();
        for key in keys {
            refuse_if(key.with_fill.is_some(), "WITH FILL")?;
            let value = match result {
                Some(result) => self.result_or_expr(&key.expr, result)?,
                None => self.expr(&key.expr)?,
            };
            bound.push(sort_key(value, &key.options)?);
        }
        Ok(bound)
    }

    /// A column of the result by its position or name, or else any expression.
    pub(super) fn result_or_expr(&mut self, expr: &'a ast::Expr, result: &[Field]) -> Result<Expr> {
        let expr = unnested(expr);
        if let Some(digits) = literal::digits(expr) {
            let width = result.len();
            return match digits.parse() {
                Ok(number @ 1..) if number <= width => Ok(result[number - 1].value.clone()),
                _ => {
                    let message = format!("there is no column {digits}: the result has {width}");
                    Err(Error::input(message).at(self.tokens.expr(expr)))
                }
            };
        }
        if let ast::Expr::Identifier(name) = expr
            && let Some(value) = self
                .result_named(name, result)
                .at(self.tokens.ident(name))?
        {
            return Ok(value);
        }
        self.expr(expr)
    }

    /// `None` if the name means a column of FROM, or nothing.
    fn result_named(&self, name: &ast::Ident, result: &[Field]) -> Result<Option<Expr>> {
        for matching in Matching::IN_TURN {
            let has_name = |field: &&Field| matching.holds(&field.name, name);
            let named: Vec<_> = result.iter().filter(has_name).collect();
            if let [first, others @ ..] = named.as_slice()
                && others.iter().all(|other| other.value == first.value)
            {
                return Ok(Some(first.value.clone()));
            }
            if self.find_field(name, matching)?.is_some() {
                return Ok(None);
            }
            if !named.is_empty() {
                let message = format!("several result columns are named \"{}\"", name.value);
                return Err(
                    Error::input(message).with_hint("give one an alias, or write its position")
                );
            }
        }
        Ok(None)
    }

    /// In GROUP BY, unlike in ORDER BY, a column of this SELECT's own FROM wins over a name in its result.
    pub(super) fn group_key(&mut self, expr: &'a ast::Expr, result: &[Field]) -> Result<Expr> {
        let expr = unnested(expr);
        if let ast::Expr::Identifier(name) = expr {
            for matching in Matching::IN_TURN {
                let has_name =
                    |fields: &[Field]| fields.iter().any(|field| matching.holds(&field.name, name));
                if has_name(&self.level().scope.fields) {
                    return self.expr(expr);
                }
                if has_name(result) {
                    break;
                }
            }
        }
        self.result_or_expr(expr, result)
    }

    /// An expression that may read no column.
    pub(super) fn constant_expr(
        &mut self,
        expr: &'a ast::Expr,
        what: &'static str,
    ) -> Result<Expr> {
        let (bound, _) = self.within(Scope::default(), what, |binder| binder.expr(expr))?;
        if !bound.reads_columns() {
            return Ok(bound);
        }
        let error = Error::unsupported(format!("a column or subquery in {what}"));
        Err(error.at(self.tokens.expr(expr)))
    }
}

/// NULL sorts above every value, as in PostgreSQL.
fn sort_key(expr: Expr, OrderByOptions { sort, nulls_first }: &OrderByOptions) -> Result<SortKey> {
    let descending = match sort {
        None | Some(OrderBySort::Asc) => false,
        Some(OrderBySort::Desc) => true,
        Some(OrderBySort::Using(operator)) => match operator.to_string().as_str() {
            "<" => false,
            ">" => true,
            other => return Err(Error::unsupported(format!("ORDER BY … USING {other}"))),
        },
    };
    Ok(SortKey {
        expr,
        descending,
        nulls_first: nulls_first.unwrap_or(descending),
    })
}
