//! Aggregate calls, and the operator that computes them.

use plan::{
    Aggregate, AggregateCall, AggregateFunction, Assignment, ColumnId, ColumnSet, DataType, Error,
    Expr, GroupingSets, Op, Plan, Result, SortKey, Span, WindowFunction,
};
use sqlparser::ast;

use super::Binder;
use super::grouping::{Groups, grouping_value};
use super::scope::Level;
use super::select::Clauses;
use super::subquery::Pending;
use super::window::{misplaced_window, result_type};

impl Level<'_> {
    pub fn is_aggregated(&self) -> bool {
        !self.aggregates.is_empty() || !self.groupings.is_empty()
    }

    fn is_aggregate(&self, column: ColumnId) -> bool {
        self.aggregates.iter().any(|call| call.column == column)
            || self.groupings.iter().any(|call| call.0 == column)
    }

    fn is_window(&self, column: ColumnId) -> bool {
        self.windows.iter().any(|call| call.column == column)
    }

    pub fn computes(&self, column: ColumnId) -> bool {
        self.is_aggregate(column) || self.is_window(column)
    }

    /// The columns of `expr`, and those of this level that its subqueries read.
    fn reads(&self, expr: &Expr) -> ColumnSet {
        let mut read = expr.columns();
        for pending in self.subqueries.iter().rev() {
            if read.contains(pending.result) {
                pending.for_each_read_column(&mut |column| read.insert(column));
            }
        }
        read
    }
}

impl<'a> Binder<'a> {
    pub(super) fn refuse_windows(&mut self, expr: &Expr, place: &str) -> Result<()> {
        let level = self.level();
        let is_window = |column| level.is_window(column);
        if !level.windows.is_empty() && level.reads(expr).iter().any(is_window) {
            return Err(misplaced_window(place));
        }
        Ok(())
    }

    /// Catches the aggregates and windows that arrive by an alias or a position.
    pub(super) fn refuse_set_functions(&mut self, expr: &Expr, place: &str) -> Result<()> {
        let level = self.level();
        let is_aggregate = |column| level.is_aggregate(column);
        if level.is_aggregated() && level.reads(expr).iter().any(is_aggregate) {
            return Err(misplaced_aggregate(place));
        }
        self.refuse_windows(expr, place)
    }

    /// Registers a call, whose column is yet to be chosen, with the innermost SELECT whose columns it reads.
    pub(super) fn add_aggregate(
        &mut self,
        mut call: AggregateCall,
        written: &ast::Expr,
    ) -> Result<Expr> {
        // PostgreSQL finds distinct values by sorting them, and queries count on that order.
        if call.function == AggregateFunction::StringAgg && call.distinct && call.order.is_empty() {
            call.order.push(SortKey::ascending(call.args[0].clone()));
        }
        let mut read = ColumnSet::default();
        for expr in call.exprs() {
            self.refuse_set_functions(expr, "an aggregate")?;
            read.add_all(&expr.columns());
        }
        let is_read = |pending: &Pending| read.contains(pending.result);
        let owns =
            |level: &Level| level.columns.intersects(&read) || level.subqueries.iter().any(is_read);
        let innermost = self.levels.len() - 1;
        let owner = self.levels.iter().rposition(owns).unwrap_or(innermost);
        if let Some(clause) = self.levels[owner].scalar_clause {
            return Err(misplaced_aggregate(clause));
        }
        for earlier in &self.levels[owner].aggregates {
            call.column = earlier.column;
            if call == *earlier {
                return Ok(self.reference(earlier.column));
            }
        }
        let ty = result_type(WindowFunction::Aggregate(call.function), &call.args);
        call.column = self.column(self.tokens.written(written), ty, self.tokens.expr(written));
        let result = self.reference(call.column);
        self.levels[owner].aggregates.push(call);
        Ok(result)
    }

    pub(super) fn add_grouping(&mut self, args: Vec<Expr>, span: Span) -> Result<Expr> {
        if let Some(clause) = self.level().scalar_clause {
            return Err(misplaced_aggregate(clause));
        }
        if !(1..32).contains(&args.len()) {
            return Err(Error::input("GROUPING takes from 1 to 31 arguments"));
        }
        let column = self.column("grouping", DataType::Integer, span);
        self.level().groupings.push((column, args));
        Ok(self.reference(column))
    }

    /// Builds the aggregate, and rewrites everything above it to read its output.
    pub(super) fn aggregate(
        &mut self,
        input: Plan,
        Groups { keys, sets }: Groups,
        clauses: &mut Clauses,
        span: Span,
    ) -> Result<Plan> {
        let mut aggregates = std::mem::take(&mut self.level().aggregates);
        let arguments = aggregates.iter().flat_map(AggregateCall::exprs);
        let input = self.join_subqueries(input, &mut keys.iter().chain(arguments))?;

        let passable = match sets {
            Some(_) => ColumnSet::default(),
            None => input.output().clone(),
        };
        let mut groups = Vec::with_capacity(keys.len());
        for key in keys {
            let name = match (clauses.label_of(&key), key.as_column()) {
                (_, Some(column)) => self.shared.ids[column].name.clone(),
                (Some(label), _) => label,
                _ => "group_key".into(),
            };
            groups.push(self.assign(key, &passable, name, span));
        }
        let grouping_sets = sets.map(|sets| GroupingSets {
            sets,
            id: self.column("grouping_set", DataType::Integer, span),
        });

        let mut replacements: Vec<_> = groups
            .iter()
            .filter(|group| group.expr.as_literal().is_none() || grouping_sets.is_some())
            .map(|group| (group.expr.clone(), self.reference(group.column)))
            .collect();
        for (column, args) in std::mem::take(&mut self.level().groupings) {
            let value = grouping_value(&args, &groups, grouping_sets.as_ref())
                .map_err(|error| error.at(self.shared.ids[column].span))?;
            replacements.push((self.reference(column), value));
        }
        for column in self.read_groups(&replacements, input.output(), clauses) {
            if groups.iter().any(|group| group.column == column)
                || aggregates.iter().any(|call| call.column == column)
            {
                continue;
            }
            self.check_determined(column, &groups, clauses, span)?;
            let expr = self.reference(column);
            if expr.ty.is_opaque() {
                // It cannot be a key, since it cannot be compared.
                let first = AggregateCall::new(column, AggregateFunction::First, vec![expr]);
                aggregates.push(first);
            } else {
                groups.push(Assignment { column, expr });
            }
        }
        let aggregate = Aggregate {
            groups,
            aggregates,
            grouping_sets,
            is_distinct: false,
        };
        self.node(span, Op::Aggregate(aggregate), [input])
    }

    /// Replaces the keys in all that is computed after grouping, and returns the columns of `input` that are left.
    fn read_groups(
        &mut self,
        replacements: &[(Expr, Expr)],
        input: &ColumnSet,
        clauses: &mut Clauses,
    ) -> Vec<ColumnId> {
        let mut ungrouped = Vec::new();
        let mut rewrite = |expr: &Expr| {
            expr.replace(&mut |part| {
                // A constant key stands for itself only as a whole item.
                if part.as_literal().is_some() && !part.same(expr) {
                    return None;
                }
                if let Some((_, group)) = replacements.iter().find(|(key, _)| key == part) {
                    return Some(group.clone());
                }
                ungrouped.extend(part.as_column().filter(|&column| input.contains(column)));
                None
            })
        };
        clauses.exprs_mut().for_each(|expr| *expr = rewrite(expr));
        let level = self.level();
        let mut windows = Op::Window(std::mem::take(&mut level.windows));
        windows.for_each_expr_mut(&mut |expr| *expr = rewrite(expr));
        if let Op::Window(calls) = windows {
            level.windows = calls;
        }
        for pending in &mut level.subqueries {
            pending.map_exprs(&mut rewrite);
        }
        ungrouped
    }

    /// A column outside GROUP BY has one value in each group if its table's primary key is grouped.
    fn check_determined(
        &self,
        column: ColumnId,
        groups: &[Assignment],
        clauses: &Clauses,
        span: Span,
    ) -> Result<()> {
        let ids = &self.shared.ids;
        let info = &ids[column];
        let is_grouped = |origin| {
            let mut keys = groups.iter().map(|group| &ids[group.column]);
            keys.any(|key| key.origin == Some(origin) && key.qualifier == info.qualifier)
        };
        if let Some((id, _)) = info.origin
            && let Some(table) = self.catalog.table_by_id(id)
            && let Some(key) = &table.primary_key
            && key.iter().all(|&at| is_grouped((id, at)))
        {
            return Ok(());
        }
        let items = clauses.items.iter().map(|item| &item.value);
        let having = clauses.having.iter().map(|test| (&test.expr, &test.span));
        let mut uses = items.zip(&clauses.item_spans).chain(having);
        let first_use = uses.find(|(expr, _)| expr.columns().contains(column));
        let name = &info.name;
        let message = format!("the column \"{name}\" must be in GROUP BY or inside an aggregate");
        Err(Error::input(message).at(first_use.map_or(span, |(_, span)| *span)))
    }
}

fn misplaced_aggregate(place: &str) -> Error {
    let error = Error::input(format!("an aggregate is not allowed in {place}"));
    if place == "WHERE" {
        error.with_hint("filter groups with HAVING")
    } else {
        error
    }
}
