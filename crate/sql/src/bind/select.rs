//! One SELECT. Its expressions are all bound over the FROM clause first; then the operators are stacked in the
//! order in which SQL evaluates the clauses.

use plan::{Aggregate, Assignment, Error, Expr, Name, Op, Plan, Predicate, Result, SortKey, Span};
use sqlparser::ast::{
    self, Distinct, ExcludeSelectItem, OrderByKind, SelectFlavor, SelectItem,
    SelectItemQualifiedWildcardKind, TopQuantity, WildcardAdditionalOptions,
};
use sqlparser::keywords::Keyword;

use super::Placed;
use super::limit::RowCount;
use super::scope::{Field, Level, Matching, unknown_field};
use super::{Binder, Bound, refuse_if};
use crate::names;
use crate::syntax::tokens::index;

/// The clauses that are evaluated after grouping.
#[derive(Default)]
pub(super) struct Clauses {
    pub items: Vec<Field>,
    pub item_spans: Vec<Span>,
    /// What the plan calls each item: its alias, or else its text.
    pub item_labels: Vec<Name>,
    pub having: Vec<Predicate>,
    pub qualify: Vec<Predicate>,
    pub distinct_on: Vec<Expr>,
    pub order: Vec<SortKey>,
}

impl Clauses {
    /// Labels the items that have no label yet.
    fn label_by_names(&mut self) {
        let unlabelled = &self.items[self.item_labels.len()..];
        self.item_labels
            .extend(unlabelled.iter().map(|item| item.name.clone()));
    }

    /// The label of the item with this value.
    pub fn label_of(&self, value: &Expr) -> Option<Name> {
        let position = self.items.iter().position(|item| item.value == *value)?;
        Some(self.item_labels[position].clone())
    }

    pub fn exprs_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        let items = self.items.iter_mut().map(|item| &mut item.value);
        let predicates = self.having.iter_mut().chain(&mut self.qualify);
        items
            .chain(predicates.map(|predicate| &mut predicate.expr))
            .chain(self.order.iter_mut().map(|key| &mut key.expr))
            .chain(&mut self.distinct_on)
    }
}

impl<'a> Binder<'a> {
    pub(super) fn select(
        &mut self,
        select: &'a ast::Select,
        order: Option<&'a OrderByKind>,
    ) -> Result<Bound> {
        let ast::Select {
            select_token,
            from,
            named_window,
            top,
            // Bound by `clauses`.
            distinct: _,
            projection: _,
            selection: _,
            group_by: _,
            having: _,
            qualify: _,
            // Ways of writing the same query.
            optimizer_hints: _,
            top_before_distinct: _,
            window_before_qualify: _,
            flavor,
            select_modifiers,
            exclude,
            into,
            lateral_views,
            prewhere,
            connect_by,
            cluster_by,
            distribute_by,
            sort_by,
            value_table_mode,
        } = select;
        let is_empty = select.projection.is_empty() && *flavor != SelectFlavor::FromFirstNoSelect;
        refuse_if(is_empty, "a SELECT without columns")?;
        refuse_if(select_modifiers.is_some(), "a SELECT modifier")?;
        refuse_if(exclude.is_some(), "EXCLUDE after the select list")?;
        refuse_if(into.is_some(), "SELECT INTO")?;
        refuse_if(!lateral_views.is_empty(), "LATERAL VIEW")?;
        refuse_if(prewhere.is_some(), "PREWHERE")?;
        refuse_if(!connect_by.is_empty(), "CONNECT BY")?;
        refuse_if(!cluster_by.is_empty(), "CLUSTER BY")?;
        refuse_if(!distribute_by.is_empty(), "DISTRIBUTE BY")?;
        refuse_if(!sort_by.is_empty(), "SORT BY")?;
        refuse_if(value_table_mode.is_some(), "SELECT AS VALUE")?;
        let start = index(select_token.0.span);
        let (plan, scope) = self.from(from, start)?;
        self.levels.push(Level {
            scope,
            columns: plan.output().clone(),
            named_windows: named_window,
            ..Level::default()
        });
        let bound = self.clauses(plan, select, order, start);
        self.levels.pop();
        let Bound { mut plan, output } = bound?;
        if let Some(top) = top {
            refuse_if(top.with_ties, "WITH TIES")?;
            refuse_if(top.percent, "PERCENT")?;
            let limit = match &top.quantity {
                Some(TopQuantity::Constant(rows)) => Some(RowCount::Known(*rows)),
                Some(TopQuantity::Expr(rows)) => self.row_count(Some(rows))?,
                None => None,
            };
            plan = self.keep_rows(plan, limit, None, self.tokens.between(start + 1, start + 2))?;
        }
        Ok(Bound { plan, output })
    }

    fn clauses(
        &mut self,
        mut plan: Plan,
        select: &'a ast::Select,
        order: Option<&'a OrderByKind>,
        start: usize,
    ) -> Result<Bound> {
        let tokens = self.tokens;
        let span_of = |keyword| tokens.clause(start, keyword);
        let mut clauses = Clauses::default();
        self.select_list(&select.projection, &mut clauses, start)?;
        if let Some(condition) = &select.selection {
            let predicates =
                self.scalar_clause("WHERE", &mut |binder| binder.predicates(Some(condition)))?;
            for Predicate { expr, span, .. } in &predicates {
                self.refuse_set_functions(expr, "WHERE").at(*span)?;
            }
            plan = self.filter_with_subqueries(plan, predicates, span_of(Keyword::WHERE))?;
        }
        let groups = self.group_by(&select.group_by, &clauses.items)?;
        clauses.having = self.predicates(select.having.as_ref())?;
        clauses.qualify = self.predicates(select.qualify.as_ref())?;
        if let Some(order) = order {
            clauses.order = self.order_by(order, &clauses.items)?;
        }
        if let Some(Distinct::On(keys)) = &select.distinct {
            for key in keys {
                let key = self.result_or_expr(key, &clauses.items)?;
                clauses.distinct_on.push(key);
            }
        }

        let list_span = span_of(Keyword::SELECT);
        if groups.is_some() || select.having.is_some() || self.level().is_aggregated() {
            let span = match groups {
                Some(_) => span_of(Keyword::GROUP),
                None => list_span,
            };
            let mut groups = groups.unwrap_or_default();
            plan = self.expand_grouped_sets(plan, &mut groups.keys, &mut clauses, span)?;
            plan = self.aggregate(plan, groups, &mut clauses, span)?;
        }
        if select.having.is_some() {
            let having = std::mem::take(&mut clauses.having);
            for Predicate { expr, span, .. } in &having {
                self.refuse_windows(expr, "HAVING").at(*span)?;
            }
            plan = self.filter_with_subqueries(plan, having, span_of(Keyword::HAVING))?;
        }
        plan = self.compute_windows(plan)?;
        if select.qualify.is_some() {
            let qualify = std::mem::take(&mut clauses.qualify);
            plan = self.filter_with_subqueries(plan, qualify, span_of(Keyword::QUALIFY))?;
        }
        plan = self.expand_sets(plan, &mut clauses, list_span)?;
        plan = self.join_subqueries(plan, &mut clauses.exprs_mut().map(|expr| &*expr))?;
        if !clauses.distinct_on.is_empty() {
            let keys = std::mem::take(&mut clauses.distinct_on);
            plan = self.first_of_each(plan, keys, clauses.order.clone(), list_span)?;
        }
        let order_span = order.map_or(Span::NONE, |_| span_of(Keyword::ORDER));
        let is_distinct = matches!(select.distinct, Some(Distinct::Distinct));
        self.project_and_sort(plan, clauses, is_distinct, list_span, order_span)
    }

    pub(super) fn scalar_clause<T>(
        &mut self,
        clause: &'static str,
        bind: &mut dyn FnMut(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.level().scalar_clause = Some(clause);
        let bound = bind(self);
        self.level().scalar_clause = None;
        bound
    }

    /// Sort keys that are not in the select list become hidden columns of the projection.
    fn project_and_sort(
        &mut self,
        input: Plan,
        clauses: Clauses,
        distinct: bool,
        span: Span,
        order_span: Span,
    ) -> Result<Bound> {
        let (items, mut order) = (clauses.items, clauses.order);
        let mut assignments: Vec<Assignment> = Vec::with_capacity(items.len());
        let mut output = Vec::with_capacity(items.len());
        // A column can be passed through only once.
        let mut unused = input.output().clone();
        let details = clauses.item_spans.into_iter().zip(clauses.item_labels);
        for (Field { name, value }, (span, label)) in items.into_iter().zip(details) {
            let assignment = self.assign(value, &unused, label, span);
            unused.remove_all(&[assignment.column].into_iter().collect());
            output.push((name, assignment.column));
            assignments.push(assignment);
        }
        for key in &mut order {
            let selected = |part: &Expr| {
                let item = assignments.iter().find(|item| item.expr == *part)?;
                Some(Expr::column(item.column, part.ty))
            };
            key.expr = if let Some(column) = selected(&key.expr) {
                column
            } else if distinct {
                let from_selected = key.expr.replace(&mut |part| selected(part));
                let mut hidden = from_selected.columns();
                hidden.remove_all(&output.iter().map(|(_, column)| *column).collect());
                if hidden.intersects(input.output()) {
                    let message = "with SELECT DISTINCT, ORDER BY can use only what is selected";
                    return Err(Error::input(message).at(order_span));
                }
                from_selected
            } else {
                let hidden = self.assign(key.expr.clone(), &unused, "sort_key", order_span);
                let column = self.reference(hidden.column);
                assignments.push(hidden);
                column
            };
        }
        let mut plan = self.node(span, Op::Project(assignments), [input])?;
        if distinct {
            let group = |&(_, column): &(Name, _)| Assignment {
                column,
                expr: self.reference(column),
            };
            let mut distinct = Aggregate::new(output.iter().map(group).collect(), Vec::new());
            distinct.is_distinct = true;
            plan = self.node(span, Op::Aggregate(distinct), [plan])?;
        }
        if !order.is_empty() {
            plan = self.node(order_span, Op::Sort(order), [plan])?;
        }
        Ok(Bound { plan, output })
    }

    fn select_list(
        &mut self,
        items: &'a [SelectItem],
        clauses: &mut Clauses,
        start: usize,
    ) -> Result<()> {
        if items.is_empty() {
            clauses.items = self.level().scope.fields.clone();
            clauses.item_spans = vec![self.tokens.one(start); clauses.items.len()];
            clauses.label_by_names();
        }
        for item in items {
            let span = match item {
                SelectItem::UnnamedExpr(expr) => {
                    let (value, name) = (self.expr(expr)?, self.header(expr));
                    match expr {
                        ast::Expr::Identifier(_) | ast::Expr::CompoundIdentifier(_) => {}
                        _ => clauses.item_labels.push(self.tokens.written(expr).into()),
                    }
                    clauses.items.push(Field { name, value });
                    self.tokens.expr(expr)
                }
                SelectItem::ExprWithAlias { expr, alias } => {
                    let field = Field {
                        value: self.expr(expr)?,
                        name: names::exact(alias),
                    };
                    self.name_result(&field);
                    self.level().aliases.push(field.clone());
                    clauses.items.push(field);
                    self.tokens.expr(expr).union(self.tokens.ident(alias))
                }
                SelectItem::Wildcard(options) => {
                    let fields = self.level().scope.fields.clone();
                    self.wildcard(fields, options, &mut clauses.items)?
                }
                SelectItem::QualifiedWildcard(
                    SelectItemQualifiedWildcardKind::ObjectName(name),
                    options,
                ) => {
                    let fields = self.relation(&names::parts(name))?.1.fields.clone();
                    self.wildcard(fields, options, &mut clauses.items)?
                        .union(self.tokens.name(name))
                }
                SelectItem::QualifiedWildcard(..) => {
                    return Err(Error::unsupported("* after an expression"));
                }
                SelectItem::ExprWithAliases { .. } => {
                    return Err(Error::unsupported("a list of aliases for one column"));
                }
            };
            clauses.item_spans.resize(clauses.items.len(), span);
            clauses.label_by_names();
        }
        Ok(())
    }

    /// Lets the column of `sum(x) AS total` go by that name in the plan.
    fn name_result(&mut self, Field { name, value }: &Field) {
        if let Some(column) = value.as_column()
            && self.level().computes(column)
        {
            self.shared.ids[column].name = name.clone();
        }
    }

    fn wildcard(
        &mut self,
        mut fields: Vec<Field>,
        options: &'a WildcardAdditionalOptions,
        items: &mut Vec<Field>,
    ) -> Result<Span> {
        let WildcardAdditionalOptions {
            wildcard_token,
            opt_ilike,
            opt_exclude,
            opt_except,
            opt_replace,
            opt_rename,
            opt_alias,
        } = options;
        let span = self.tokens.one(index(wildcard_token.0.span));
        refuse_if(opt_ilike.is_some(), "* ILIKE")?;
        refuse_if(opt_rename.is_some(), "* RENAME")?;
        refuse_if(opt_alias.is_some(), "an alias for *")?;
        let excluded = match opt_exclude {
            Some(ExcludeSelectItem::Single(name)) => std::slice::from_ref(name),
            Some(ExcludeSelectItem::Multiple(names)) => names,
            None => &[],
        };
        let excepted = opt_except
            .iter()
            .flat_map(|list| std::iter::once(&list.first_element).chain(&list.additional_elements));
        let tokens = self.tokens;
        let position = |fields: &[Field], name: &ast::Ident| {
            let found = Matching::first(fields.iter().map(|field| field.name.clone()), name);
            found.ok_or_else(|| unknown_field("column", name, fields).at(tokens.ident(name)))
        };
        let is_qualified = excluded.iter().any(|name| name.0.len() > 1);
        refuse_if(is_qualified, "a qualified name in EXCLUDE")?;
        for name in excluded.iter().map(names::last).chain(excepted) {
            let name = fields[position(&fields, name)?].name.clone();
            fields.retain(|field| field.name != name);
        }
        for replacement in opt_replace.iter().flat_map(|list| &list.items) {
            let at = position(&fields, &replacement.column_name)?;
            fields[at].value = self.expr(&replacement.expr)?;
        }
        if fields.is_empty() {
            return Err(Error::input("this * stands for no columns").at(span));
        }
        self.expand(fields.len())?;
        items.append(&mut fields);
        Ok(span)
    }
}
