//! Function calls: scalar, aggregate or window, by the name and what follows it.

use plan::{
    AggregateCall, AggregateFunction, ColumnId, DataType, Error, Expr, Result, WindowCall,
    WindowFunction,
};
use sqlparser::ast::{
    self, DuplicateTreatment, FunctionArg, FunctionArgExpr, FunctionArgumentClause,
    FunctionArguments, NullTreatment,
};

use super::{Binder, coerce, functions, literal, refuse_if};
use crate::names;
use crate::names::Words;

/// Other engines' aggregates that we cannot compute. Knowing them keeps a query's grouping right.
const FOREIGN_AGGREGATES: Words = Words(
    "approx_count_distinct approx_quantile arg_max arg_min array_agg bit_and bit_or bit_xor \
     checksum_agg histogram json_agg json_arrayagg json_group_array json_group_object \
     json_object_agg json_objectagg jsonb_agg jsonb_object_agg last list max_by min_by mode \
     percentile_cont percentile_disc product quantile quantile_cont quantile_disc \
     regr_intercept regr_r2 regr_slope total xmlagg",
);

/// What stands between a call's parentheses.
#[derive(Default)]
struct Arguments<'a> {
    values: Vec<&'a ast::Expr>,
    star: bool,
    distinct: bool,
    order: &'a [ast::OrderByExpr],
    separator: Option<&'a ast::Value>,
}

pub(super) fn positional(args: &[FunctionArg]) -> Result<Vec<&ast::Expr>> {
    let value = |arg| match arg {
        &FunctionArg::Unnamed(FunctionArgExpr::Expr(ref expr)) => Ok(expr),
        FunctionArg::Unnamed(FunctionArgExpr::QualifiedWildcard(_)) => {
            Err(Error::unsupported("a whole row as an argument"))
        }
        FunctionArg::Unnamed(_) => Err(Error::input("* is an argument only of count")),
        FunctionArg::Named { .. } | FunctionArg::ExprNamed { .. } => {
            Err(Error::unsupported("a named argument"))
        }
    };
    args.iter().map(value).collect()
}

fn arguments(args: &FunctionArguments) -> Result<Arguments<'_>> {
    let mut found = Arguments::default();
    let FunctionArguments::List(list) = args else {
        return Ok(found);
    };
    found.distinct = list.duplicate_treatment == Some(DuplicateTreatment::Distinct);
    match list.args.as_slice() {
        [FunctionArg::Unnamed(FunctionArgExpr::Wildcard)] => found.star = true,
        args => found.values = positional(args)?,
    }
    for clause in &list.clauses {
        match clause {
            FunctionArgumentClause::OrderBy(order) => found.order = order,
            FunctionArgumentClause::Separator(separator) => {
                found.separator = Some(&separator.value)
            }
            FunctionArgumentClause::IgnoreOrRespectNulls(NullTreatment::RespectNulls) => {}
            other => return Err(Error::unsupported(format!("{other} in a call"))),
        }
    }
    Ok(found)
}

impl<'a> Binder<'a> {
    pub(super) fn function(
        &mut self,
        function: &'a ast::Function,
        written: &'a ast::Expr,
    ) -> Result<Expr> {
        let ast::Function {
            name,
            uses_odbc_syntax: _,
            parameters,
            args,
            within_group,
            filter,
            null_treatment,
            over,
        } = function;
        let has_two_lists = !matches!(parameters, FunctionArguments::None);
        refuse_if(has_two_lists, "a call with two argument lists")?;
        let ignores_nulls = *null_treatment == Some(NullTreatment::IgnoreNulls);
        refuse_if(ignores_nulls, "IGNORE NULLS")?;
        if let FunctionArguments::Subquery(query) = args {
            return self.array_subquery(query, self.tokens.expr(written));
        }
        let mut given = arguments(args)?;
        if !within_group.is_empty() {
            given.order = within_group;
        }
        let lowercase = names::last(name).value.to_lowercase();
        let mut args = self.call_arguments(functions::usual_name(&lowercase), &given.values)?;
        // A schema's function goes by its full name, which none of ours has.
        let user_function = self.user_function(&names::written(name), &args)?;
        let name: &str = match &user_function {
            Some(function) => &function.name.to_string(),
            None => functions::usual_name(&lowercase),
        };
        let is_user_aggregate = user_function.is_some_and(|function| function.is_aggregate);
        if is_user_aggregate {
            // Over no rows it would never be reached, though its result need not be NULL.
            let error = Error::unsupported(format!("running {name}")).at(self.tokens.expr(written));
            self.shared.refusal.get_or_insert(error);
        }
        let aggregate = match AggregateFunction::from_name(name) {
            Some(AggregateFunction::Count) if args.is_empty() => Some(AggregateFunction::CountStar),
            _ if given.star && !is_user_aggregate => {
                return Err(Error::input("* is an argument only of count"));
            }
            aggregate => aggregate,
        };
        let decorated = given.distinct
            || filter.is_some()
            || !given.order.is_empty()
            || given.separator.is_some();
        let is_aggregate =
            aggregate.is_some() || is_user_aggregate || FOREIGN_AGGREGATES.contains(name);
        if over.is_none() && !is_aggregate && !decorated {
            return match name {
                "grouping" | "grouping_id" => self.add_grouping(args, self.tokens.expr(written)),
                "generate_series" => self.series_call(args),
                _ if WindowFunction::from_name(name).is_some() => {
                    Err(Error::input(format!("{name} needs OVER (…)")))
                }
                _ => self.scalar_call(name, args),
            };
        }

        if let Some(separator) = given.separator {
            args.push(self.literal(separator)?);
        }
        let filter = match filter {
            Some(filter) => Some(self.condition(filter)?),
            None => None,
        };
        let order = self.sort_keys(given.order, None)?;
        let known = match (aggregate, over) {
            (Some(aggregate), _) => Some(WindowFunction::Aggregate(aggregate)),
            (None, Some(_)) => WindowFunction::from_name(name),
            (None, None) => None,
        };
        let (function, args) = typed_call(name, known, args)?;
        match (over, function) {
            (None, WindowFunction::Aggregate(function)) => {
                let mut call = AggregateCall::new(ColumnId(0), function, args);
                (call.distinct, call.filter, call.order) = (given.distinct, filter, order);
                self.add_aggregate(call, written)
            }
            (None, _) => Err(Error::input(format!("{name} needs OVER (…)"))),
            (Some(over), _) => {
                refuse_if(
                    !order.is_empty(),
                    "ORDER BY among a window function's arguments",
                )?;
                if (given.distinct || filter.is_some())
                    && !matches!(function, WindowFunction::Aggregate(_))
                {
                    let message = format!("{name} takes neither DISTINCT nor FILTER");
                    return Err(Error::input(message));
                }
                let mut call = WindowCall::new(ColumnId(0), function, args);
                (call.distinct, call.filter) = (given.distinct, filter);
                self.add_window(call, over, written)
            }
        }
    }
}

/// The aggregate or window function that a call runs, with the casts that its arguments need.
fn typed_call(
    name: &str,
    known: Option<WindowFunction>,
    mut args: Vec<Expr>,
) -> Result<(WindowFunction, Vec<Expr>)> {
    if let Some(function) = known {
        // Of a type that we do not model, we know only the functions that take any type.
        let types: Vec<_> = args.iter().map(|arg| arg.ty).collect();
        let is_foreign = |ty: &DataType| ty.is_opaque() || *ty == DataType::Bytes;
        if !types.iter().any(is_foreign) || function.signature(&types).is_some() {
            let (args, _) = coerce::arguments(name, args, &|types| function.signature(types))?;
            return Ok((function, args));
        }
    } else if plan::ScalarFunction::from_name(name).is_some() {
        let message = format!("{name} is not an aggregate or window function");
        return Err(Error::input(message));
    }
    // An unknown aggregate is planned as an unknown function of some value from each group.
    if args.is_empty() {
        args.push(literal::text(""));
    }
    let first = WindowFunction::Aggregate(AggregateFunction::First);
    Ok((first, vec![coerce::opaque(name, args)]))
}
