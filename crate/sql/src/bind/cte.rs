//! WITH. A definition is bound once, and each use is a scan of its rows.

use plan::{
    BufferId, BufferScan, ColumnId, ColumnInfo, Cte, Error, Name, Op, Plan, Result, SetKind, Span,
    WrittenName, same_name,
};
use sqlparser::ast::{self, CteAsMaterialized, SetExpr, SetOperator};

use super::Placed;
use super::from::alias_columns;
use super::scope::Matching;
use super::{Binder, Bound, refuse_if, set};
use crate::names;
use crate::syntax::tokens::index;

/// A CTE that the query being bound can name.
pub(super) struct Visible {
    pub name: Name,
    buffer: BufferId,
    columns: Vec<(Name, ColumnId)>,
    /// That of its definition, which inlining and estimation descend into at each use.
    height: usize,
    uses: usize,
}

impl Bound {
    /// Makes a union recursive: its second input reads its last rows from `buffer`.
    pub(super) fn repeating(self, buffer: BufferId) -> Bound {
        let mut op = self.plan.op.clone();
        if let Op::SetOperation(union) = &mut op {
            union.recursive = Some(buffer);
        }
        Bound::new(self.plan.with_op(op), self.output)
    }
}

impl<'a> Binder<'a> {
    pub(super) fn with(
        &mut self,
        with: Option<&'a ast::With>,
        body: &mut dyn FnMut(&mut Self) -> Result<Bound>,
    ) -> Result<Bound> {
        let Some(with) = with else { return body(self) };
        let (outer, mut definitions) = (self.ctes.len(), Vec::new());
        for cte in &with.cte_tables {
            definitions.push(self.define_cte(cte, with.recursive, outer)?);
        }
        let Bound { mut plan, output } = body(self)?;
        self.ctes.truncate(outer);
        for (span, cte, definition) in definitions.into_iter().rev() {
            plan = self.node(span, Op::With(cte), [definition, plan])?;
        }
        Ok(Bound { plan, output })
    }

    /// Binds a definition and makes it visible. The CTEs of the same WITH start at `first`.
    fn define_cte(
        &mut self,
        cte: &'a ast::Cte,
        is_recursive: bool,
        first: usize,
    ) -> Result<(Span, Cte, Plan)> {
        let (alias, query) = (&cte.alias, self.tokens.resolve(&cte.query));
        refuse_if(cte.from.is_some(), "FROM after a CTE")?;
        let end = index(cte.closing_paren_token.0.span);
        let span = self.tokens.between(index(alias.name.span), end);
        let (name, names) = (names::exact(&alias.name), alias_columns(&alias.columns)?);
        if self.ctes[first..].iter().any(|other| other.name == name) {
            let error = Error::input(format!("WITH defines \"{name}\" twice"));
            return Err(error.at(self.tokens.ident(&alias.name)));
        }
        // SQLite and SQL Server leave the word RECURSIVE out.
        let hides = self.catalog.find_relation(&name).is_some()
            || self.ctes.iter().any(|cte| same_name(&cte.name, &name));
        let mut bound = if (is_recursive || !hides) && self.tokens.mentions(query, &name) {
            self.nested(query, |binder| binder.recursive(&name, &names, query))?
        } else {
            self.query(query)?
        };
        bound.rename(names).at(span)?;
        let choice = cte.materialized.as_ref();
        let cte = Cte {
            buffer: self.make_visible(&name, &bound),
            name,
            columns: bound.columns(),
            materialized: choice.map(|choice| *choice == CteAsMaterialized::Materialized),
            subquery: None,
        };
        Ok((span, cte, bound.plan))
    }

    fn make_visible(&mut self, name: &Name, bound: &Bound) -> BufferId {
        let buffer = self.shared.ids.buffer();
        self.ctes.push(Visible {
            name: name.clone(),
            buffer,
            columns: bound.output.clone(),
            height: self.shared.heights[bound.plan.id.0 as usize],
            uses: 0,
        });
        buffer
    }

    /// `first UNION [ALL] next`, where `next` may read the rows that the last round added.
    fn recursive(&mut self, name: &Name, names: &[Name], query: &'a ast::Query) -> Result<Bound> {
        let SetExpr::SetOperation {
            left,
            op: SetOperator::Union,
            set_quantifier,
            right,
        } = &*query.body
        else {
            return self.operand(query);
        };
        let has_tail =
            query.order_by.is_some() || query.limit_clause.is_some() || query.fetch.is_some();
        refuse_if(has_tail, "ORDER BY or LIMIT on a recursive CTE")
            .map_err(|error| error.at(self.tokens.query(query)))?;
        let all = set::keeps_duplicates(set_quantifier)?;
        let span = self.tokens.set_operator(right);
        self.with(query.with.as_ref(), &mut |binder| {
            let mut first = binder.body(left)?;
            first.rename(names.to_vec())?;
            // Later rounds may need more digits or characters than the first has.
            let roomy: Vec<_> = binder.types(&first).iter().map(|ty| ty.base()).collect();
            let first = binder.cast_result(first, &roomy)?;
            let buffer = binder.make_visible(name, &first);
            let next = binder.body(right)?;
            if binder.ctes.pop().is_some_and(|visible| visible.uses == 0) {
                return binder.combine(SetKind::Union, all, vec![first, next], span);
            }
            let types = binder.common_types(&[&first, &next], span)?;
            let first_types = binder.types(&first);
            for ((column, _), (&first, &both)) in
                first.output.iter().zip(first_types.iter().zip(&types))
            {
                let is_whole = first.is_integer() && both.fixed_scale() == Some(0);
                if first != both && !is_whole {
                    let error = Error::input(format!(
                        "\"{column}\" starts as {first}, but the recursive part makes it {both}"
                    ));
                    return Err(error.with_hint("cast it in the first part").at(span));
                }
            }
            let parts = vec![first, next];
            let union = binder.set_operation(SetKind::Union, all, parts, &first_types, span)?;
            Ok(union.repeating(buffer))
        })
    }

    /// A CTE hides a table, unless only the table has exactly that name.
    fn find_cte(&self, name: &ast::Ident) -> Option<usize> {
        let find = |matching: Matching| {
            let mut ctes = self.ctes.iter();
            ctes.rposition(|cte| matching.holds(&cte.name, name))
        };
        let in_any_case = find(Matching::AnyCase)?;
        let written = WrittenName::bare(names::exact(name));
        let table = self.catalog.resolve_exactly(&written, &self.search_path());
        match (find(Matching::Exact), table) {
            (None, None) => Some(in_any_case),
            (exact, _) => exact,
        }
    }

    pub(super) fn read_cte(
        &mut self,
        name: &ast::Ident,
        alias: &Name,
        span: Span,
    ) -> Result<Option<Bound>> {
        let Some(position) = self.find_cte(name) else {
            return Ok(None);
        };
        let cte = &mut self.ctes[position];
        cte.uses += 1;
        let (buffer, height, definitions) = (cte.buffer, cte.height, cte.columns.clone());
        let alias = self.unique_alias(alias);
        let (mut columns, mut output) = (Vec::new(), Vec::new());
        for (position, (name, source)) in definitions.into_iter().enumerate() {
            let column = self.shared.ids.column(ColumnInfo {
                qualifier: Some(alias.clone()),
                span,
                ..ColumnInfo::computed(self.label(&name, source), self.shared.ids[source].ty)
            });
            columns.push((column, position));
            output.push((name, column));
        }
        let scan = BufferScan {
            buffer,
            alias,
            columns,
        };
        let plan = self.node(span, Op::BufferScan(scan), [])?;
        self.shared.heights[plan.id.0 as usize] += height;
        Ok(Some(Bound { plan, output }))
    }
}
