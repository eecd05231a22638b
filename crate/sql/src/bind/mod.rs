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
mod grouping;
mod header;
mod insert;
mod join;
mod limit;
mod literal;
mod predicate;
mod query;
mod scope;
mod select;
mod series;
mod set;
mod set_returning;
mod settings;
mod spelling;
mod subquery;
mod user_function;
mod volatile;
mod window;

use plan::limits::{NESTING, PLAN_HEIGHT, QUERY_BYTES};
use plan::{
    Assignment, Catalog, ColumnId, ColumnInfo, ColumnSet, DataType, Error, Expr, Identities, Join,
    JoinKind, Name, Op, Plan, Predicate, Query, Result, Span,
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
        Syntax::Assignment(assignment) => Ok(vec![Change::Assign(assignment.clone())]),
        Syntax::Trigger(kind, trigger) => {
            let skipped = Change::Skipped(kind.clone());
            Ok(binder
                .trigger(trigger)
                .into_iter()
                .chain([skipped])
                .collect())
        }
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

/// Like [`bind`], for a CREATE TABLE AS that takes the place of `old`, which its query may read. `None` for any other statement.
pub fn bind_in_place_of(
    old: &plan::Table,
    parsed: &Parsed,
    catalog: &Catalog,
) -> Option<Result<Vec<Change>>> {
    let Syntax::Definition(crate::syntax::ddl::Definition::Table(new)) = &parsed.syntax else {
        return None;
    };
    new.query.as_ref()?;
    let mut binder = Binder::new(catalog, &parsed.tokens, Shared::default());
    let changes = binder.create_table_named(old.full_name.clone(), new);
    Some(changes.map_err(|error| error.at(parsed.span)))
}

/// Like [`bind`], for a statement that must be a query.
pub fn bind_query(parsed: &Parsed, catalog: &Catalog) -> Result<Query> {
    let Syntax::Query(query) = &parsed.syntax else {
        return Err(Error::input("expected a query").at(parsed.span));
    };
    let mut binder = Binder::new(catalog, &parsed.tokens, Shared::default());
    binder.shared.purpose = exactness::Purpose::Answering;
    binder.shared.ids.locks_rows |= parsed.tokens.locks_rows();
    let bound = binder.query(query).map_err(|error| error.at(parsed.span))?;
    Ok(binder.finish(bound))
}

/// How far the binder may recurse, through views too. A level of parentheses may hold a comparison and a
/// connective, which take a step each. A call, a query or a nested join takes two, for its larger frames.
const MAX_STEPS: usize = 2 * NESTING + 4;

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
    heights: Vec<usize>,
    views: from::Views,
    /// How many queries enclose what is being bound.
    queries: usize,
    /// Towards [`MAX_STEPS`].
    steps: usize,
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

impl Bound {
    fn new(plan: Plan, output: Vec<(Name, ColumnId)>) -> Bound {
        Bound { plan, output }
    }

    fn columns(&self) -> Vec<ColumnId> {
        self.output.iter().map(|&(_, column)| column).collect()
    }

    /// Gives the first columns new names.
    fn rename(&mut self, names: Vec<Name>) -> Result<()> {
        from::rename(self.output.iter_mut().map(|(name, _)| name), names)
    }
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

    fn finish(&mut self, Bound { mut plan, output }: Bound) -> Query {
        if volatile::is_volatile(&plan) {
            plan = self.number_rows(&plan);
        }
        let refusal = self.shared.refusal.take();
        Query {
            refusal: refusal.or_else(|| self.refusal(&plan, &output)),
            identities: std::mem::take(&mut self.shared).ids,
            plan,
            output,
        }
    }

    fn node(&mut self, span: Span, op: Op, inputs: impl IntoIterator<Item = Plan>) -> Result<Plan> {
        let plan = Plan::new(self.shared.ids.node(), span, op, inputs);
        let heights = &mut self.shared.heights;
        let below = plan.inputs.iter().map(|input| heights[input.id.0 as usize]);
        let own = match plan.op {
            Op::Join(_) | Op::SetOperation(_) => 2,
            _ => 1,
        };
        let height = own + below.max().unwrap_or(0);
        if height > PLAN_HEIGHT {
            return Err(limits::too_tall().at(span));
        }
        heights.push(height);
        Ok(plan)
    }

    /// Runs `bind` so many steps further down.
    fn descend<T>(&mut self, steps: usize, bind: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.shared.steps + steps > MAX_STEPS {
            return Err(limits::too_deep());
        }
        self.shared.steps += steps;
        let bound = bind(self);
        self.shared.steps -= steps;
        bound
    }

    /// What a SELECT without FROM reads.
    fn one_row(&mut self, span: Span) -> Result<Plan> {
        let (columns, rows) = (Vec::new(), vec![Vec::new()]);
        self.node(span, Op::Values { columns, rows }, [])
    }

    /// `right` for each row of `left`, whose columns it may read if it is lateral.
    fn cross_join(
        &mut self,
        left: Plan,
        right: Plan,
        is_lateral: bool,
        span: Span,
    ) -> Result<Plan> {
        let mut join = Join::new(JoinKind::Inner, Vec::new());
        join.dependent = is_lateral && reads_any(&right, left.output());
        join.is_comma = true;
        self.node(span, Op::Join(join), [left, right])
    }

    /// A projection of one expression.
    fn project(&mut self, input: Plan, column: ColumnId, expr: Expr, span: Span) -> Result<Plan> {
        self.node(
            span,
            Op::Project(vec![Assignment { column, expr }]),
            [input],
        )
    }

    fn predicate(&mut self, expr: Expr, span: Span) -> Predicate {
        self.shared.ids.predicate(expr, span)
    }

    fn types(&self, bound: &Bound) -> Vec<DataType> {
        let columns = bound.output.iter();
        columns.map(|&(_, id)| self.shared.ids[id].ty).collect()
    }

    fn column(&mut self, name: impl Into<Name>, ty: DataType, span: Span) -> ColumnId {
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
        let column = passed.unwrap_or_else(|| self.column(name, expr.ty, span));
        Assignment { column, expr }
    }

    fn filter(&mut self, input: Plan, predicates: Vec<Predicate>, span: Span) -> Result<Plan> {
        if predicates.is_empty() {
            return Ok(input);
        }
        self.node(span, Op::Filter(predicates), [input])
    }

    /// A filter on conditions that the binder has made up.
    fn filter_by(&mut self, input: Plan, tests: Vec<Expr>, span: Span) -> Result<Plan> {
        let predicates = tests.into_iter().map(|test| self.predicate(test, span));
        let predicates = predicates.collect();
        self.filter(input, predicates, span)
    }

    /// `t`, then `t_1`, `t_2`: an alias names one relation in the whole plan.
    fn unique_alias(&mut self, alias: &Name) -> Name {
        let aliases = &mut self.shared.aliases;
        let is_taken = |name: &str| aliases.iter().any(|taken| plan::same_name(taken, name));
        let mut unique = alias.clone();
        let stems = aliases.iter().filter_map(|taken| taken.rsplit_once('_'));
        let mut number = stems.filter(|&(stem, _)| stem == &**alias).count();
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
            return Err(limits::too_large());
        }
        Ok(())
    }

    /// A further use of a bound expression.
    fn repeat(&mut self, expr: &Expr) -> Result<Expr> {
        let mut parts = 0;
        expr.walk(&mut |_| parts += 1);
        self.expand(parts)?;
        Ok(expr.clone())
    }
}

fn refuse_if(is_present: bool, construct: &str) -> Result<()> {
    if is_present {
        return Err(Error::unsupported(construct));
    }
    Ok(())
}

/// [`Error::at`], for a result.
trait Placed<T> {
    fn at(self, span: Span) -> Result<T>;
}

impl<T> Placed<T> for Result<T> {
    fn at(self, span: Span) -> Result<T> {
        self.map_err(|error| error.at(span))
    }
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
