//! From syntax trees to plans: names become column ids, operands get their casts, and subqueries become joins.

mod aggregate;
mod array;
mod assign;
mod call;
mod cast;
mod chain;
mod coerce;
mod collation;
mod comparison;
mod copy;
mod cte;
mod define;
mod effects;
mod exactness;
mod expr;
mod flexible;
mod from;
mod functions;
mod header;
mod insert;
mod join;
mod limit;
mod literal;
mod query;
mod scope;
mod select;
mod series;
mod set;
mod set_returning;
mod settings;
mod spelling;
mod subquery;
mod symmetric;
mod user_function;
mod volatile;
mod window;

use plan::limits::{NESTING, QUERY_BYTES};
use plan::{
    Assignment, Catalog, ColumnId, ColumnInfo, ColumnSet, Error, Expr, Identities, Name, Op, Plan,
    Predicate, Query, Result, Span,
};

use crate::syntax::Syntax;
use crate::syntax::tokens::Tokens;
use crate::{Change, Parsed, limits};
pub use effects::side_effects;
pub use insert::for_numbered_rows;
use scope::Level;

/// Checks a statement against the catalog, and gives the changes that it would make, in order.
pub fn bind(parsed: &Parsed, catalog: &Catalog) -> Result<Vec<Change>> {
    let mut binder = Binder::new(catalog, &parsed.tokens, Shared::default());
    let changes = match &parsed.syntax {
        Syntax::Query(_) => bind_query(parsed, catalog).map(|_| Vec::new()),
        Syntax::Insert(insert) => binder.insert(insert),
        Syntax::Copy(copy) => binder.copy(copy),
        Syntax::Definition(definition) => binder.define(definition),
        Syntax::Configure(settings) => {
            Ok(settings.iter().cloned().map(Change::Configure).collect())
        }
        Syntax::Trigger(kind, trigger) => Ok(binder
            .trigger(trigger)
            .into_iter()
            .chain([Change::Skipped(kind.clone())])
            .collect()),
        Syntax::Function(kind, head, body) => {
            let mut changes = Vec::from_iter(binder.declare_function(head));
            changes.extend(body.as_ref().and_then(|body| binder.trigger(body)));
            changes.push(Change::Skipped(kind.clone()));
            Ok(changes)
        }
        Syntax::Skipped(kind) => Ok(vec![Change::Skipped(kind.clone())]),
    };
    changes.map_err(|error| error.at(parsed.span))
}

/// Like [`bind`], for a statement that must be a query.
pub fn bind_query(parsed: &Parsed, catalog: &Catalog) -> Result<Query> {
    let Syntax::Query(query) = &parsed.syntax else {
        return Err(Error::input("expected a query").at(parsed.span));
    };
    let shared = Shared {
        purpose: exactness::Purpose::Answering,
        ..Shared::default()
    };
    let mut binder = Binder::new(catalog, &parsed.tokens, shared);
    let bound = binder.query(query).map_err(|error| error.at(parsed.span))?;
    Ok(binder.finish(bound))
}

/// A level of nesting may stack several operators.
const MAX_HEIGHT: u16 = 5 * NESTING as u16;

struct Binder<'a> {
    catalog: &'a Catalog,
    tokens: &'a Tokens,
    shared: Shared,
    /// One for each SELECT that encloses what is being bound, the innermost last.
    levels: Vec<Level<'a>>,
    ctes: Vec<cte::Visible>,
}

/// What a query has in common with the views that it uses.
#[derive(Default)]
struct Shared {
    ids: Identities,
    /// The relations' aliases so far, each made unique.
    aliases: Vec<Name>,
    /// The height of each operator, by id.
    heights: Vec<u16>,
    views: from::Views,
    query_depth: usize,
    expr_depth: usize,
    /// How much views and repeated expressions have added to the text.
    expansion: usize,
    /// How many `?` parameters have been seen.
    parameters: usize,
    /// The clock's reading, once something has asked for it.
    now: Option<i64>,
    random_calls: i64,
    purpose: exactness::Purpose,
    /// Why the query may not be run, where its plan does not show that.
    refusal: Option<Error>,
}

/// A bound query or subquery.
struct Bound {
    plan: Plan,
    output: Vec<(Name, ColumnId)>,
}

impl<'a> Binder<'a> {
    fn new(catalog: &'a Catalog, tokens: &'a Tokens, shared: Shared) -> Binder<'a> {
        Binder {
            catalog,
            tokens,
            shared,
            levels: Vec::new(),
            ctes: Vec::new(),
        }
    }

    fn finish(&mut self, Bound { plan, output }: Bound) -> Query {
        let plan = if volatile::is_volatile(&plan) {
            self.number_rows(&plan)
        } else {
            plan
        };
        let refusal = self
            .shared
            .refusal
            .take()
            .or_else(|| self.refusal(&plan, &output));
        Query {
            plan,
            output,
            identities: std::mem::take(&mut self.shared).ids,
            refusal,
        }
    }

    fn node(&mut self, span: Span, op: Op, inputs: impl IntoIterator<Item = Plan>) -> Result<Plan> {
        let plan = Plan::new(self.shared.ids.node(), span, op, inputs);
        let heights = &mut self.shared.heights;
        let height = 1 + plan
            .inputs
            .iter()
            .map(|input| heights[input.id.0 as usize])
            .max()
            .unwrap_or(0);
        heights.push(height);
        if height > MAX_HEIGHT {
            Err(limits::too_deep().at(span))
        } else {
            Ok(plan)
        }
    }

    /// What a SELECT without FROM reads.
    fn one_row(&mut self, span: Span) -> Result<Plan> {
        self.node(
            span,
            Op::Values {
                columns: Vec::new(),
                rows: vec![Vec::new()],
            },
            [],
        )
    }

    fn column(&mut self, name: impl Into<Name>, ty: plan::DataType, span: Span) -> ColumnId {
        self.shared.ids.column(ColumnInfo {
            span,
            ..ColumnInfo::computed(name, ty)
        })
    }

    fn label(&self, name: &Name, source: ColumnId) -> Name {
        header::label(name, &self.shared.ids[source].name)
    }

    fn reference(&self, column: ColumnId) -> Expr {
        self.shared.ids.reference(column)
    }

    /// Passes a column of `input` through, and gives any other expression a new column.
    fn assign(
        &mut self,
        expr: Expr,
        input: &ColumnSet,
        name: impl Into<Name>,
        span: Span,
    ) -> Assignment {
        let passed = expr.as_column().filter(|&column| input.contains(column));
        Assignment {
            column: passed.unwrap_or_else(|| self.column(name, expr.ty, span)),
            expr,
        }
    }

    fn filter(&mut self, input: Plan, predicates: Vec<Predicate>, span: Span) -> Result<Plan> {
        if predicates.is_empty() {
            Ok(input)
        } else {
            self.node(span, Op::Filter(predicates), [input])
        }
    }

    /// `t`, then `t_1`, `t_2`: an alias names one relation in the whole plan.
    fn unique_alias(&mut self, alias: &Name) -> Name {
        let aliases = &mut self.shared.aliases;
        let is_taken = |name: &str| aliases.iter().any(|taken| plan::same_name(taken, name));
        let mut unique = alias.clone();
        let mut number = aliases
            .iter()
            .filter(|taken| {
                taken
                    .rsplit_once('_')
                    .is_some_and(|(stem, _)| stem == &**alias)
            })
            .count();
        while is_taken(&unique) {
            number += 1;
            unique = format!("{alias}_{number}").into();
        }
        aliases.push(unique.clone());
        unique
    }

    /// Accounts for text that is used more often than it is written, which can otherwise grow exponentially.
    fn expand(&mut self, bytes: usize) -> Result<()> {
        self.shared.expansion += bytes;
        if self.shared.expansion > QUERY_BYTES {
            Err(limits::too_large())
        } else {
            Ok(())
        }
    }

    /// A further use of a bound expression.
    fn repeat(&mut self, expr: &Expr) -> Result<Expr> {
        let mut parts = 0;
        expr.any(&mut |_| {
            parts += 1;
            false
        });
        self.expand(parts).map(|()| expr.clone())
    }
}

/// Fails on the first construct that is present.
fn refuse(constructs: &[(bool, &str)]) -> Result<()> {
    constructs
        .iter()
        .find(|(present, _)| *present)
        .map_or(Ok(()), |(_, name)| Err(Error::unsupported(name)))
}

/// Whether any operator of `plan` reads one of `columns`.
fn reads_any(plan: &Plan, columns: &ColumnSet) -> bool {
    let mut found = false;
    plan.walk(&mut |node| {
        node.op
            .for_each_read_column(&mut |column| found |= columns.contains(column))
    });
    found
}
