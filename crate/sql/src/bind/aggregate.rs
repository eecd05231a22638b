//! GROUP BY and aggregates.

use plan::{
    Aggregate, AggregateCall, AggregateFunction, Assignment, ColumnId, ColumnSet, Comparison,
    DataType, Error, Expr, ExprKind, GroupingSets, Op, Plan, Result, SortKey, Span, Value,
    WindowFunction,
};
use sqlparser::ast::{self, GroupByExpr, GroupByWithModifier};

use super::Binder;
use super::scope::{Field, Level};
use super::select::Clauses;
use super::subquery::Pending;
use super::window::{misplaced_window, result_type};

/// As in PostgreSQL.
const MAX_GROUPING_SETS: usize = 4096;

/// Each grouping set, as positions among the keys.
type Sets = Vec<Vec<usize>>;

#[derive(Default)]
pub(super) struct Groups {
    pub keys: Vec<Expr>,
    /// `None` for a plain GROUP BY.
    sets: Option<Sets>,
}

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

    /// `None` if there is no GROUP BY.
    pub(super) fn group_by(
        &mut self,
        clause: &'a GroupByExpr,
        items: &[Field],
    ) -> Result<Option<Groups>> {
        let mut keys = Vec::new();
        let (mut sets, modifiers) = match clause {
            GroupByExpr::Expressions(written, _) if written.is_empty() => return Ok(None),
            GroupByExpr::Expressions(written, modifiers) => {
                let mut sets = vec![Vec::new()];
                for expr in written {
                    let factor = self.scalar_clause("GROUP BY", &mut |binder| {
                        binder.grouping_sets(expr, items, &mut keys)
                    })?;
                    refuse_too_many(sets.len() * factor.len())?;
                    sets = sets
                        .iter()
                        .flat_map(|set| factor.iter().map(|more| [&set[..], more].concat()))
                        .collect();
                }
                (sets, modifiers)
            }
            GroupByExpr::All(modifiers) => {
                for item in items {
                    let is_key = item.value.reads_columns()
                        && self.refuse_set_functions(&item.value, "").is_ok();
                    if is_key && !keys.contains(&item.value) {
                        keys.push(item.value.clone());
                    }
                }
                (vec![(0..keys.len()).collect()], modifiers)
            }
        };
        let singletons: Sets = (0..keys.len()).map(|key| vec![key]).collect();
        match modifiers.as_slice() {
            [] => {}
            [GroupByWithModifier::Rollup] => sets = rollup(&singletons),
            [GroupByWithModifier::Cube] => sets = cube(&singletons)?,
            [.., other] => return Err(Error::unsupported(format!("GROUP BY … {other}"))),
        }
        for set in &mut sets {
            set.sort_unstable();
            set.dedup();
        }
        let sets = if sets.len() > 1 { Some(sets) } else { None };
        Ok(Some(Groups { keys, sets }))
    }

    fn grouping_sets(
        &mut self,
        expr: &'a ast::Expr,
        items: &[Field],
        keys: &mut Vec<Expr>,
    ) -> Result<Sets> {
        let mut lists = |lists: &'a [Vec<ast::Expr>]| -> Result<Sets> {
            lists
                .iter()
                .map(|list| self.group_keys(list, items, keys))
                .collect()
        };
        match expr {
            ast::Expr::GroupingSets(sets) => lists(sets),
            ast::Expr::Rollup(parts) => Ok(rollup(&lists(parts)?)),
            ast::Expr::Cube(parts) => cube(&lists(parts)?),
            ast::Expr::Tuple(list) => lists(std::slice::from_ref(list)),
            key => {
                let set = self.group_keys(std::slice::from_ref(key), items, keys)?;
                Ok(vec![set])
            }
        }
    }

    fn group_keys(
        &mut self,
        list: &'a [ast::Expr],
        items: &[Field],
        keys: &mut Vec<Expr>,
    ) -> Result<Vec<usize>> {
        let mut positions = Vec::new();
        for written in list {
            let key = self.group_key(written, items)?;
            self.refuse_set_functions(&key, "GROUP BY")
                .map_err(|error| error.at(self.tokens.expr(written)))?;
            let known = keys.iter().position(|known| *known == key);
            positions.push(known.unwrap_or(keys.len()));
            if known.is_none() {
                keys.push(key);
            }
        }
        Ok(positions)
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

/// `GROUPING(a, b)`: a bit for each argument, set where the row's grouping set omits it.
fn grouping_value(
    args: &[Expr],
    groups: &[Assignment],
    sets: Option<&GroupingSets>,
) -> Result<Expr> {
    let position = |arg: &Expr| groups.iter().position(|group| group.expr == *arg);
    let keys: Option<Vec<_>> = args.iter().map(position).collect();
    let keys = keys.ok_or_else(|| Error::input("the arguments of GROUPING must be in GROUP BY"))?;
    let integer = |n: usize| Expr::literal(Value::Int(n as i64), DataType::Integer);
    let Some(GroupingSets { sets, id }) = sets else {
        return Ok(integer(0));
    };
    let mut branches = Vec::new();
    for (number, set) in sets.iter().enumerate() {
        if number + 1 < sets.len() {
            let id = Expr::column(*id, DataType::Integer);
            branches.push(Expr::compare(Comparison::Equal, id, integer(number)));
        }
        let omitted = keys.iter().map(|key| usize::from(!set.contains(key)));
        branches.push(integer(omitted.fold(0, |bits, bit| bits << 1 | bit)));
    }
    Ok(Expr::new(ExprKind::Case, branches, DataType::Integer))
}

fn rollup(parts: &[Vec<usize>]) -> Sets {
    (0..=parts.len())
        .rev()
        .map(|length| parts[..length].concat())
        .collect()
}

fn cube(parts: &[Vec<usize>]) -> Result<Sets> {
    refuse_too_many(1 << parts.len().min(30))?;
    let subset = |bits: usize| {
        let mut keys: Vec<usize> = Vec::new();
        for (at, part) in parts.iter().rev().enumerate() {
            if bits >> at & 1 == 1 {
                keys.extend(part);
            }
        }
        keys
    };
    Ok((0..1 << parts.len()).rev().map(subset).collect())
}

fn refuse_too_many(sets: usize) -> Result<()> {
    if sets > MAX_GROUPING_SETS {
        return Err(Error::limit(
            "GROUP BY has more than the limit of 4,096 grouping sets",
        ));
    }
    Ok(())
}
