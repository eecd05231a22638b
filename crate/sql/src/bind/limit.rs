//! LIMIT, OFFSET, FETCH FIRST and TOP.

use plan::Comparison::{Greater, LessOrEqual};
use plan::{DataType, Error, Expr, ExprKind, Op, Plan, Result, ScalarFunction, Span, Value};
use sqlparser::ast::{self, LimitClause};
use sqlparser::keywords::Keyword;

use super::Placed;
use super::{Binder, coerce, refuse_if};

pub(super) enum RowCount {
    Known(u64),
    /// It holds a parameter or an unknown function, so it can be planned but not run.
    Unknown(Expr),
}

impl RowCount {
    fn into_expr(self) -> Expr {
        match self {
            RowCount::Known(rows) => Expr::bigint(rows as i64),
            RowCount::Unknown(expr) => expr,
        }
    }
}

impl<'a> Binder<'a> {
    pub(super) fn limit(
        &mut self,
        input: Plan,
        clause: Option<&'a LimitClause>,
        fetch: Option<&'a ast::Fetch>,
        start: usize,
    ) -> Result<Plan> {
        let (limit, offset) = match clause {
            None => (None, None),
            Some(LimitClause::OffsetCommaLimit { offset, limit }) => (Some(limit), Some(offset)),
            Some(LimitClause::LimitOffset {
                limit,
                offset,
                limit_by,
            }) => {
                refuse_if(!limit_by.is_empty(), "LIMIT BY")?;
                (limit.as_ref(), offset.as_ref().map(|offset| &offset.value))
            }
        };
        let keyword = match (limit, offset, fetch) {
            (Some(_), ..) => Keyword::LIMIT,
            (_, Some(_), _) => Keyword::OFFSET,
            (.., Some(_)) => Keyword::FETCH,
            _ => return Ok(input),
        };
        let (mut limit, offset) = (self.row_count(limit)?, self.row_count(offset)?);
        if let Some(fetch) = fetch {
            refuse_if(fetch.with_ties, "WITH TIES")?;
            refuse_if(fetch.percent, "PERCENT")?;
            refuse_if(limit.is_some(), "LIMIT with FETCH")?;
            limit = match &fetch.quantity {
                Some(quantity) => self.row_count(Some(quantity))?,
                None => Some(RowCount::Known(1)),
            };
        }
        self.keep_rows(input, limit, offset, self.tokens.clause(start, keyword))
    }

    pub(super) fn keep_rows(
        &mut self,
        input: Plan,
        limit: Option<RowCount>,
        offset: Option<RowCount>,
        span: Span,
    ) -> Result<Plan> {
        use RowCount::Known;
        let (limit, offset) = match (limit, offset.unwrap_or(Known(0))) {
            (None, Known(0)) => return Ok(input),
            (None, Known(offset)) => (None, offset),
            (Some(Known(limit)), Known(offset)) => (Some(limit), offset),
            (limit, offset) => return self.keep_numbered_rows(input, limit, offset, span),
        };
        self.node(span, Op::Limit { limit, offset }, [input])
    }

    /// A Limit needs numbers, so an unknown count becomes a filter on the row's number.
    fn keep_numbered_rows(
        &mut self,
        input: Plan,
        limit: Option<RowCount>,
        offset: RowCount,
        span: Span,
    ) -> Result<Plan> {
        let numbering = self.row_number(Vec::new(), Vec::new(), span);
        let (mut number, mut tests) = (self.reference(numbering.column), Vec::new());
        if !matches!(offset, RowCount::Known(0)) {
            let offset = offset.into_expr();
            tests.push(Expr::compare(Greater, number.clone(), offset.clone()));
            number = coerce::call(ScalarFunction::Subtract, vec![number, offset])?;
        }
        if let Some(limit) = limit {
            tests.push(Expr::compare(LessOrEqual, number, limit.into_expr()));
        }
        let numbered = self.node(span, Op::Window(vec![numbering]), [input])?;
        self.filter_by(numbered, tests, span)
    }

    /// `None` for NULL, which means no limit.
    pub(super) fn row_count(&mut self, count: Option<&'a ast::Expr>) -> Result<Option<RowCount>> {
        let Some(count) = count else { return Ok(None) };
        let span = self.tokens.expr(count);
        let count = coerce::cast(self.constant_expr(count, "a row count")?, DataType::BigInt)?;
        if count.any(&mut |part| matches!(part.kind, ExprKind::Parameter(_) | ExprKind::Opaque(_)))
        {
            return Ok(Some(RowCount::Unknown(count)));
        }
        match vector::eval::constant(&count).at(span)? {
            Value::Null => Ok(None),
            Value::Int(rows) if rows >= 0 => Ok(Some(RowCount::Known(rows as u64))),
            _ => Err(Error::input("a row count must not be negative").at(span)),
        }
    }
}
