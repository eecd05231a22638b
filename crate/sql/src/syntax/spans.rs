//! The exact extent of a syntax node, found from its outermost leaves and the tokens round them.

use plan::Span;
use sqlparser::ast::{
    CastKind, Expr, Ident, InTarget, ObjectName, Parens, Query, SetExpr, TableAlias, TableFactor,
};
use sqlparser::keywords::Keyword;

use super::chain::left_operand;
use super::tokens::{Kind, Tokens, index};

impl Tokens {
    pub fn ident(&self, ident: &Ident) -> Span {
        self.one(index(ident.span))
    }

    pub fn name(&self, name: &ObjectName) -> Span {
        self.between(first_of_name(name), last_of_name(name))
    }

    pub fn expr(&self, expr: &Expr) -> Span {
        self.between(self.first(expr), self.last(expr))
    }

    /// The expression as it was written, on one line.
    pub fn written(&self, expr: &Expr) -> String {
        let text = self.text(self.first(expr), self.last(expr));
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// A row of VALUES.
    pub fn row<T>(&self, row: &Parens<T>) -> Span {
        let (open, close) = (&row.opening_token.0, &row.closing_token.0);
        self.between(index(open.span), index(close.span))
    }

    /// Whether the query reads a table of this name.
    pub fn mentions(&self, query: &Query, table: &str) -> bool {
        let first = self.first_of_query(query);
        let names_it =
            |at| plan::same_name(self.text(at, at).trim_matches(['"', '`', '[', ']']), table);
        // pg_dump puts each join in parentheses.
        let follows_from = |at: usize| {
            let is_before = |&at: &usize| !matches!(self.kind(at), Kind::Open(_));
            let before = (0..at).rfind(is_before).unwrap_or(0);
            match self.kind(before) {
                Kind::Word(Keyword::FROM | Keyword::JOIN | Keyword::TABLE) => true,
                _ => self.text(before, before) == ",",
            }
        };
        (first + 1..=self.group_end(first)).any(|at| names_it(at) && follows_from(at))
    }

    /// The kind of the statement, as in `ALTER TABLE`.
    pub fn opening_words(&self) -> String {
        format!("{} {}", self.text(0, 0), self.text(1, 1)).to_uppercase()
    }

    pub fn query(&self, query: &Query) -> Span {
        let first = self.first_of_query(query);
        self.between(first, self.group_end(first))
    }

    /// The clause that `keyword` opens in the query that starts at token `from`.
    pub fn clause(&self, from: usize, keyword: Keyword) -> Span {
        use Keyword::*;
        let level = || self.same_level(from);
        let Some(start) = level().find(|&at| self.kind(at) == Kind::Word(keyword)) else {
            return self.one(from);
        };
        let ends = |&at: &usize| match self.kind(at) {
            Kind::Word(FROM) => self.kind(at - 1) != Kind::Word(DISTINCT),
            Kind::Word(OFFSET | FETCH | LIMIT) => !matches!(keyword, LIMIT | OFFSET),
            Kind::Word(
                WHERE | GROUP | HAVING | WINDOW | QUALIFY | ORDER | UNION | INTERSECT | EXCEPT,
            ) => true,
            _ => false,
        };
        match self.same_level(start).skip(1).find(ends) {
            Some(next) => self.between(start, next - 1),
            None => self.between(start, self.group_end(start)),
        }
    }

    /// A table with its alias.
    pub fn factor(&self, factor: &TableFactor) -> Span {
        let first = self.first_of_factor(factor);
        let (last, alias) = match factor {
            TableFactor::Table { name, alias, .. } | TableFactor::Function { name, alias, .. } => {
                (self.with_arguments(last_of_name(name)), alias)
            }
            TableFactor::Derived { alias, .. } | TableFactor::NestedJoin { alias, .. } => {
                (self.partner(first), alias)
            }
            _ => (first, &None),
        };
        let last_of_alias = |alias: &TableAlias| {
            if alias.columns.is_empty() {
                index(alias.name.span)
            } else {
                self.partner(index(alias.name.span) + 1)
            }
        };
        self.between(first, alias.as_ref().map_or(last, last_of_alias))
    }

    /// The keywords of the join that brings in `factor`, and the table itself.
    pub fn join(&self, factor: &TableFactor) -> Span {
        use Keyword::*;
        let words = [
            JOIN, INNER, LEFT, RIGHT, FULL, OUTER, CROSS, NATURAL, SEMI, ANTI, LATERAL, APPLY,
        ];
        let is_keyword =
            |&at: &usize| matches!(self.kind(at), Kind::Word(word) if words.contains(&word));
        let first = self.first_of_factor(factor);
        let start = (0..first).rev().take_while(is_keyword).last();
        self.one(start.unwrap_or(first)).union(self.factor(factor))
    }

    fn first_of_factor(&self, factor: &TableFactor) -> usize {
        match factor {
            TableFactor::Table { name, .. } | TableFactor::Function { name, .. } => {
                first_of_name(name)
            }
            TableFactor::Derived { subquery, .. } => {
                self.first_of_query(subquery).saturating_sub(1)
            }
            TableFactor::NestedJoin {
                table_with_joins, ..
            } => self
                .first_of_factor(&table_with_joins.relation)
                .saturating_sub(1),
            TableFactor::UNNEST { array_exprs, .. } => {
                array_exprs.first().map_or(0, |arg| self.caller(arg))
            }
            TableFactor::Pivot { table, .. } | TableFactor::Unpivot { table, .. } => {
                self.first_of_factor(table)
            }
            _ => 0,
        }
    }

    pub fn first_of_query(&self, query: &Query) -> usize {
        match &query.with {
            Some(with) => index(with.with_token.0.span),
            None => self.first_of_body(&query.body),
        }
    }

    pub fn first_of_body(&self, mut body: &SetExpr) -> usize {
        while let SetExpr::SetOperation { left, .. } = body {
            body = left;
        }
        match body {
            SetExpr::Select(select) => index(select.select_token.0.span),
            SetExpr::Query(query) => self.first_of_query(query).saturating_sub(1),
            SetExpr::Values(values) => values
                .rows
                .first()
                .map_or(0, |row| index(row.opening_token.0.span).saturating_sub(1)),
            _ => 0,
        }
    }

    /// The set operator before its right operand, as in `UNION ALL`.
    pub fn set_operator(&self, right: &SetExpr) -> Span {
        let last = self.first_of_body(right).saturating_sub(1);
        let quantified = [Keyword::ALL, Keyword::DISTINCT]
            .map(Kind::Word)
            .contains(&self.kind(last));
        self.between(last.saturating_sub(quantified.into()), last)
    }

    /// The tokens from `from` to the end of its parentheses, skipping what deeper ones hold.
    fn same_level(&self, from: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(from), |&at| Some(self.partner(at).max(at) + 1))
            .take_while(|&at| at < self.len() && !matches!(self.kind(at), Kind::Close(_)))
    }

    fn group_end(&self, from: usize) -> usize {
        self.same_level(from)
            .last()
            .map_or(from, |at| self.partner(at))
    }

    fn partner(&self, at: usize) -> usize {
        match self.kind(at) {
            Kind::Open(partner) | Kind::Close(partner) => partner,
            _ => at,
        }
    }

    /// The token, or the end of the parentheses that follow it.
    fn with_arguments(&self, at: usize) -> usize {
        match self.kind(at + 1) {
            Kind::Open(close) => close,
            _ => at,
        }
    }

    /// The keyword before the parentheses that hold `argument`, as in `CAST(…)`.
    fn caller(&self, argument: &Expr) -> usize {
        self.partner(self.group_end(self.first(argument)) + 1)
            .saturating_sub(1)
    }

    /// ISNULL or NOTNULL.
    fn is_one_word_test(&self, at: usize) -> bool {
        !matches!(self.kind(at), Kind::Word(Keyword::IS | Keyword::NOT))
    }

    /// The end of the type that starts at token `at`, such as `timestamp(3) with time zone[]`.
    fn last_of_type(&self, mut at: usize) -> usize {
        use Keyword::*;
        loop {
            at = match (self.kind(at + 1), self.kind(at + 2)) {
                (Kind::Open(close), _) if close > at + 1 => close,
                (Kind::Word(PRECISION | VARYING), _) => at + 1,
                (Kind::Word(WITH | WITHOUT), Kind::Word(TIME)) => at + 3,
                _ if at + 2 < self.len() && matches!(self.text(at + 1, at + 1), "." | "[") => {
                    at + 2
                }
                _ => return at,
            };
        }
    }

    fn first(&self, mut expr: &Expr) -> usize {
        while let Some(left) = left_operand(expr) {
            expr = left;
        }
        match expr {
            Expr::Identifier(ident) | Expr::Prefixed { prefix: ident, .. } => index(ident.span),
            Expr::CompoundIdentifier(parts) => index(parts[0].span),
            Expr::Value(value) => index(value.span),
            Expr::TypedString(literal) => index(literal.value.span).saturating_sub(1),
            Expr::Function(function) => first_of_name(&function.name),
            Expr::Case { case_token, .. } => index(case_token.0.span),
            Expr::Wildcard(token) => index(token.0.span),
            Expr::Nested(inner) | Expr::UnaryOp { expr: inner, .. } => {
                self.first(inner).saturating_sub(1)
            }
            Expr::Interval(interval) => self.first(&interval.value).saturating_sub(1),
            Expr::Tuple(items) => {
                let open = self.before_first(items, 1);
                open - usize::from(open > 0 && self.kind(open - 1) == Kind::Word(Keyword::ROW))
            }
            Expr::Array(array) => self.before_first(&array.elem, 2),
            Expr::Subquery(query) => self.first_of_query(query).saturating_sub(1),
            Expr::Exists { subquery, negated } => self
                .first_of_query(subquery)
                .saturating_sub(2 + usize::from(*negated)),
            Expr::Cast { expr, .. } | Expr::Convert { expr, .. } => self.caller(expr),
            Expr::Ceil { expr, .. } | Expr::Floor { expr, .. } => self.caller(expr),
            Expr::Extract { expr, .. } | Expr::Position { expr, .. } => self.caller(expr),
            Expr::Substring { expr, .. } | Expr::Trim { expr, .. } => self.caller(expr),
            Expr::Overlay { expr, .. } => self.caller(expr),
            Expr::MatchAgainst { columns, .. } => {
                columns.first().map_or(0, first_of_name).saturating_sub(2)
            }
            _ => 0,
        }
    }

    /// The token so many before a list's first item.
    fn before_first(&self, items: &[Expr], tokens: usize) -> usize {
        let first = items.first().map_or(0, |item| self.first(item));
        first.saturating_sub(tokens)
    }

    fn last(&self, expr: &Expr) -> usize {
        use Expr::*;
        match expr {
            CompoundIdentifier(parts) => index(parts[parts.len() - 1].span),
            Identifier(_) | Value(_) | Wildcard(_) => self.first(expr),
            TypedString(literal) => index(literal.value.span),
            Case { end_token, .. } => index(end_token.0.span),
            BinaryOp { right, .. } | IsDistinctFrom(_, right) | IsNotDistinctFrom(_, right) => {
                self.last(right)
            }
            UnaryOp { expr: right, .. } | Between { high: right, .. } => self.last(right),
            Prefixed { value: right, .. } | RLike { pattern: right, .. } => self.last(right),
            AtTimeZone { time_zone, .. } => self.last(time_zone),
            Like {
                pattern,
                escape_char,
                ..
            }
            | ILike {
                pattern,
                escape_char,
                ..
            }
            | SimilarTo {
                pattern,
                escape_char,
                ..
            } => self.last(escape_char.as_ref().unwrap_or(pattern)),
            IsNull(inner) | IsNotNull(inner) if self.is_one_word_test(self.last(inner) + 1) => {
                self.last(inner) + 1
            }
            IsNull(inner) | IsTrue(inner) | IsFalse(inner) | IsUnknown(inner) => {
                self.last(inner) + 2
            }
            IsNotNull(inner) | IsNotTrue(inner) | IsNotFalse(inner) | IsNotUnknown(inner) => {
                self.last(inner) + 3
            }
            In {
                expr,
                negated,
                target: InTarget::List(_) | InTarget::Subquery(_),
                ..
            } => self.partner(self.last(expr) + 2 + usize::from(*negated)),
            AnyOp { right, .. } | AllOp { right, .. } => self.last(right),
            Cast { kind, expr, .. } if *kind == CastKind::DoubleColon => {
                self.last_of_type(self.last(expr) + 2)
            }
            Collate { collation, .. } => last_of_name(collation),
            Interval(interval) => {
                self.last(&interval.value) + usize::from(interval.leading_field.is_some())
            }
            Array(array) => array.elem.last().map_or(0, |item| self.last(item) + 1),
            Tuple(_) if self.kind(self.first(expr)) == Kind::Word(Keyword::ROW) => {
                self.with_arguments(self.first(expr))
            }
            Nested(_) | Tuple(_) | Subquery(_) => self.partner(self.first(expr)),
            Exists { negated, .. } => self.with_arguments(self.first(expr) + usize::from(*negated)),
            Function(function) => {
                let mut last = self.with_arguments(last_of_name(&function.name));
                if !function.within_group.is_empty() {
                    last = self.partner(last + 3);
                }
                let suffixes = [
                    function.filter.is_some(),
                    function.null_treatment.is_some(),
                    function.over.is_some(),
                ];
                for _ in suffixes.iter().filter(|present| **present) {
                    last = self.partner(last + 2);
                }
                last
            }
            _ => match left_operand(expr) {
                Some(left) => self.with_arguments(self.last(left) + 2),
                None => self.with_arguments(self.first(expr)),
            },
        }
    }
}

fn first_of_name(name: &ObjectName) -> usize {
    let first = name.0.first().and_then(|part| part.as_ident());
    first.map_or(0, |ident| index(ident.span))
}

fn last_of_name(name: &ObjectName) -> usize {
    index(crate::names::last(name).span)
}
