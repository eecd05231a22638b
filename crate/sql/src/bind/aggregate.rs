//! GROUP BY and aggregates.

use plan::{
    Aggregate, AggregateCall, AggregateFunction, Assignment, ColumnId, ColumnSet, Comparison,
    DataType, Error, Expr, ExprKind, GroupingSets, Op, Plan, Result, SortKey, Span, Value,
};
use sqlparser::ast::{self, GroupByExpr, GroupByWithModifier};

use super::Binder;
use super::scope::{Field, Level};
use super::select::Clauses;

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
        if !level.windows.is_empty()
            && level
                .reads(expr)
                .iter()
                .any(|column| level.is_window(column))
        {
            return Err(Error::input(format!(
                "a window function is not allowed in {place}"
            )));
        }
        Ok(())
    }

    /// Catches the aggregates and windows that arrive by an alias or a position.
    pub(super) fn refuse_set_functions(&mut self, expr: &Expr, place: &str) -> Result<()> {
        let level = self.level();
        if level.is_aggregated()
            && level
                .reads(expr)
                .iter()
                .any(|column| level.is_aggregate(column))
        {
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
            call.order.push(SortKey {
                expr: call.args[0].clone(),
                descending: false,
                nulls_first: false,
            });
        }
        let mut read = ColumnSet::default();
        for expr in call
            .args
            .iter()
            .chain(&call.filter)
            .chain(call.order.iter().map(|key| &key.expr))
        {
            self.refuse_set_functions(expr, "an aggregate")?;
            read.add_all(&expr.columns());
        }
        let owns = |level: &Level| {
            level.columns.intersects(&read)
                || level
                    .subqueries
                    .iter()
                    .any(|pending| read.contains(pending.result))
        };
        let owner = self
            .levels
            .iter()
            .rposition(owns)
            .unwrap_or(self.levels.len() - 1);
        if let Some(clause) = self.levels[owner].scalar_clause {
            return Err(misplaced_aggregate(clause));
        }
        for earlier in &self.levels[owner].aggregates {
            call.column = earlier.column;
            if call == *earlier {
                return Ok(self.reference(earlier.column));
            }
        }
        let types: Vec<_> = call.args.iter().map(|arg| arg.ty).collect();
        let ty = call
            .function
            .signature(&types)
            .map_or(DataType::UNKNOWN, |signature| signature.result);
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
                    let is_key = !item.value.columns().is_empty()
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
        Ok(Some(Groups {
            keys,
            sets: (sets.len() > 1).then_some(sets),
        }))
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
            key => Ok(vec![self.group_keys(
                std::slice::from_ref(key),
                items,
                keys,
            )?]),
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
            positions.push(
                keys.iter()
                    .position(|known| *known == key)
                    .unwrap_or_else(|| {
                        keys.push(key);
                        keys.len() - 1
                    }),
            );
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
        let arguments = aggregates.iter().flat_map(|call| {
            call.args
                .iter()
                .chain(&call.filter)
                .chain(call.order.iter().map(|key| &key.expr))
        });
        let input = self.join_subqueries(input, &mut keys.iter().chain(arguments))?;

        let passable = if sets.is_some() {
            ColumnSet::default()
        } else {
            input.output().clone()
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
        let mut ungrouped = Vec::new();
        let mut rewrite = |expr: &Expr| {
            expr.replace(&mut |part| {
                // A constant key stands for itself only as a whole item.
                let applies = part.as_literal().is_none() || part.same(expr);
                let replacement = replacements.iter().find(|(key, _)| applies && key == part);
                if replacement.is_none() {
                    ungrouped.extend(
                        part.as_column()
                            .filter(|&column| input.output().contains(column)),
                    );
                }
                replacement.map(|(_, column)| column.clone())
            })
        };
        clauses.exprs_mut().for_each(|expr| *expr = rewrite(expr));
        let level = self.level();
        let mut windows = Op::Window(std::mem::take(&mut level.windows));
        windows.for_each_expr_mut(&mut |expr| *expr = rewrite(expr));
        if let Op::Window(calls) = windows {
            level.windows = calls;
        }
        level
            .subqueries
            .iter_mut()
            .for_each(|pending| pending.map_exprs(&mut rewrite));

        for column in ungrouped {
            if groups.iter().any(|group| group.column == column)
                || aggregates.iter().any(|call| call.column == column)
            {
                continue;
            }
            self.check_determined(column, &groups, clauses, span)?;
            let expr = self.reference(column);
            if expr.ty.is_opaque() {
                // It cannot be a key, since it cannot be compared.
                aggregates.push(AggregateCall::new(
                    column,
                    AggregateFunction::First,
                    vec![expr],
                ));
            } else {
                groups.push(Assignment { column, expr });
            }
        }
        self.node(
            span,
            Op::Aggregate(Aggregate {
                groups,
                aggregates,
                grouping_sets,
            }),
            [input],
        )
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
        let table = info
            .origin
            .and_then(|(table, _)| self.catalog.table_by_id(table));
        let is_grouped = |origin| {
            groups
                .iter()
                .map(|group| &ids[group.column])
                .any(|key| key.origin == Some(origin) && key.qualifier == info.qualifier)
        };
        if table.is_some_and(|table| {
            table
                .primary_key
                .as_ref()
                .is_some_and(|key| key.iter().all(|&at| is_grouped((table.id, at))))
        }) {
            return Ok(());
        }
        let items = clauses
            .items
            .iter()
            .map(|item| &item.value)
            .zip(clauses.item_spans.iter().copied());
        let mut uses = items.chain(
            clauses
                .having
                .iter()
                .map(|predicate| (&predicate.expr, predicate.span)),
        );
        let span = uses
            .find(|(expr, _)| expr.columns().contains(column))
            .map_or(span, |(_, span)| span);
        Err(Error::input(format!(
            "the column \"{}\" must be in GROUP BY or inside an aggregate",
            info.name
        ))
        .at(span))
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
    let keys: Option<Vec<_>> = args
        .iter()
        .map(|arg| groups.iter().position(|group| group.expr == *arg))
        .collect();
    let keys = keys.ok_or_else(|| Error::input("the arguments of GROUPING must be in GROUP BY"))?;
    let integer = |n: usize| Expr::literal(Value::Int(n as i64), DataType::Integer);
    let Some(GroupingSets { sets, id }) = sets else {
        return Ok(integer(0));
    };
    let mut branches = Vec::new();
    for (number, set) in sets.iter().enumerate() {
        if number + 1 < sets.len() {
            branches.push(Expr::compare(
                Comparison::Equal,
                Expr::column(*id, DataType::Integer),
                integer(number),
            ));
        }
        branches
            .push(integer(keys.iter().fold(0, |bits, key| {
                bits << 1 | usize::from(!set.contains(key))
            })));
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
        parts
            .iter()
            .rev()
            .enumerate()
            .filter(|(at, _)| bits >> at & 1 == 1)
            .flat_map(|(_, part)| part)
            .copied()
            .collect()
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
