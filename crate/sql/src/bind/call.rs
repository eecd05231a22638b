//! Function calls: scalar, aggregate or window, by the name and what follows it.

use plan::{
    AggregateCall, AggregateFunction, ColumnId, DataType, Error, Expr, Frame, Result, WindowCall,
    WindowFunction,
};
use sqlparser::ast::{
    self, DuplicateTreatment, FunctionArg, FunctionArgExpr, FunctionArgumentClause,
    FunctionArguments, NullTreatment,
};

use super::{Binder, coerce, functions, literal, refuse};
use crate::names;

/// Other engines' aggregates that we cannot compute. Knowing them keeps a query's grouping right.
const FOREIGN_AGGREGATES: &[&str] = &[
    "approx_count_distinct",
    "approx_quantile",
    "arg_max",
    "arg_min",
    "array_agg",
    "bit_and",
    "bit_or",
    "bit_xor",
    "checksum_agg",
    "histogram",
    "json_agg",
    "json_arrayagg",
    "json_group_array",
    "json_group_object",
    "json_object_agg",
    "json_objectagg",
    "jsonb_agg",
    "jsonb_object_agg",
    "last",
    "list",
    "max_by",
    "min_by",
    "mode",
    "percentile_cont",
    "percentile_disc",
    "product",
    "quantile",
    "quantile_cont",
    "quantile_disc",
    "regr_intercept",
    "regr_r2",
    "regr_slope",
    "total",
    "xmlagg",
];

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
    let ast::FunctionArgumentList {
        duplicate_treatment,
        args,
        clauses,
    } = match args {
        FunctionArguments::None => return Ok(Arguments::default()),
        FunctionArguments::Subquery(_) => {
            return Err(Error::unsupported(
                "a subquery without its own parentheses as an argument",
            ));
        }
        FunctionArguments::List(list) => list,
    };
    let mut found = Arguments {
        star: matches!(
            args.as_slice(),
            [FunctionArg::Unnamed(FunctionArgExpr::Wildcard)]
        ),
        distinct: *duplicate_treatment == Some(DuplicateTreatment::Distinct),
        ..Arguments::default()
    };
    if !found.star {
        found.values = positional(args)?;
    }
    for clause in clauses {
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
        refuse(&[
            (
                !matches!(parameters, FunctionArguments::None),
                "a call with two argument lists",
            ),
            (
                *null_treatment == Some(NullTreatment::IgnoreNulls),
                "IGNORE NULLS",
            ),
        ])?;
        let lowercase = names::last(name).value.to_lowercase();
        if let FunctionArguments::Subquery(query) = args {
            return self.array_subquery(query, self.tokens.expr(written));
        }
        let Arguments {
            values,
            star,
            distinct,
            order,
            separator,
        } = arguments(args)?;
        let order = if within_group.is_empty() {
            order
        } else {
            within_group
        };
        let mut args = self.call_arguments(functions::usual_name(&lowercase), &values)?;
        // A schema's function goes by its full name, which none of ours has.
        let user_function = self.user_function(&names::written(name), &args)?;
        let full_name = user_function
            .as_ref()
            .map(|function| function.name.to_string());
        let name = full_name
            .as_deref()
            .unwrap_or(functions::usual_name(&lowercase));
        let is_user_aggregate = user_function.is_some_and(|function| function.is_aggregate);
        if is_user_aggregate {
            // Over no rows it would never be reached, though its result need not be NULL.
            let error = Error::unsupported(format!("running {name}")).at(self.tokens.expr(written));
            self.shared.refusal.get_or_insert(error);
        }
        let aggregate = match (
            AggregateFunction::from_name(name),
            star || values.is_empty(),
        ) {
            (Some(AggregateFunction::Count), true) => Some(AggregateFunction::CountStar),
            _ if star && !is_user_aggregate => {
                return Err(Error::input("* is an argument only of count"));
            }
            (aggregate, _) => aggregate,
        };
        let decorated = distinct || filter.is_some() || !order.is_empty() || separator.is_some();
        let is_aggregate =
            aggregate.is_some() || is_user_aggregate || FOREIGN_AGGREGATES.contains(&name);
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

        args.extend(
            separator
                .map(|separator| self.literal(separator))
                .transpose()?,
        );
        let filter = filter
            .as_ref()
            .map(|filter| self.condition(filter))
            .transpose()?;
        let order = self.sort_keys(order, None)?;
        let known = aggregate
            .map(WindowFunction::Aggregate)
            .or_else(|| WindowFunction::from_name(name).filter(|_| over.is_some()));
        if known.is_none() && plan::ScalarFunction::from_name(name).is_some() {
            return Err(Error::input(format!(
                "{name} is not an aggregate or window function"
            )));
        }
        // Of a type that we do not model, we know only the functions that take any type.
        let is_foreign = |arg: &Expr| arg.ty.is_opaque() || arg.ty == DataType::Bytes;
        let types: Vec<_> = args.iter().map(|arg| arg.ty).collect();
        let takes_them = |function: &WindowFunction| function.signature(&types).is_some();
        let known = known.filter(|function| !args.iter().any(is_foreign) || takes_them(function));
        // An unknown aggregate is planned as an unknown function of some value from each group.
        let function = known.unwrap_or(WindowFunction::Aggregate(AggregateFunction::First));
        let args = match known {
            Some(_) => coerce::arguments(name, args, &|types| function.signature(types))?.0,
            None => vec![coerce::opaque(
                name,
                if args.is_empty() {
                    vec![literal::text("")]
                } else {
                    args
                },
            )],
        };
        let column = ColumnId(0);
        let result = match (over, function) {
            (None, WindowFunction::Aggregate(function)) => self.add_aggregate(
                AggregateCall {
                    column,
                    function,
                    args,
                    distinct,
                    filter,
                    order,
                },
                written,
            )?,
            (Some(over), _) => {
                refuse(&[(
                    !order.is_empty(),
                    "ORDER BY among a window function's arguments",
                )])?;
                if (distinct || filter.is_some())
                    && !matches!(function, WindowFunction::Aggregate(_))
                {
                    return Err(Error::input(format!(
                        "{name} takes neither DISTINCT nor FILTER"
                    )));
                }
                let (partition, frame) = (Vec::new(), Frame::default());
                self.add_window(
                    WindowCall {
                        column,
                        function,
                        args,
                        distinct,
                        filter,
                        partition,
                        order,
                        frame,
                    },
                    over,
                    written,
                )?
            }
            (None, _) => return Err(Error::input(format!("{name} needs OVER (…)"))),
        };
        Ok(result)
    }
}
