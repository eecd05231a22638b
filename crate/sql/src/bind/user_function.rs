//! Whether a call means one of our functions, or one that lives in a schema and that we cannot run.
//!
//! Where we cannot tell which of two PostgreSQL would pick, it is the script's: that call is refused, and the
//! other might be answered wrongly.

use std::mem::{Discriminant, discriminant};

use plan::{
    DataType, Error, Expr, Name, PUBLIC_SCHEMA, Result, ScalarFunction, TEMPORARY_SCHEMA,
    UserFunction, WindowFunction, WrittenName, same_name,
};

use super::exactness::Purpose;
use super::{Binder, coerce};
use crate::names::Words;
use crate::syntax::FunctionHead;
use crate::{Change, types};

const SYSTEM_SCHEMA: &str = "pg_catalog";
/// These need no CREATE SCHEMA.
const STANDING_SCHEMAS: [&str; 4] = [PUBLIC_SCHEMA, TEMPORARY_SCHEMA, "information_schema", "sys"];
/// Those of our functions that an extension puts in a schema of the user's choice.
const FROM_EXTENSIONS: [&str; 2] = ["uuid_generate_v4", "gen_random_uuid"];
/// PostgreSQL's grammar reads these, so without a schema they are no functions at all.
const IN_GRAMMAR: [&str; 5] = ["coalesce", "nullif", "greatest", "least", "grouping"];

/// Functions of PostgreSQL's own, and lists of parameters that each of them has, with `|` between two lists.
const OWN: &[(&str, &str)] = &[
    ("lower upper initcap reverse ascii md5 min max", "text"),
    (
        "length char_length character_length octet_length",
        "text|bpchar",
    ),
    ("btrim ltrim rtrim", "text|text text"),
    ("strpos starts_with string_agg", "text text"),
    ("replace translate regexp_replace", "text text text"),
    ("left right repeat lpad rpad substr substring", "text int"),
    ("substr substring", "text int int"),
    ("lpad rpad", "text int text"),
    ("split_part", "text text int"),
    ("chr", "int"),
    (
        "abs sum avg min max stddev variance",
        "smallint|int|bigint|numeric|real|float8",
    ),
    (
        "round trunc floor ceil ceiling sign sqrt exp ln log log10",
        "numeric|float8",
    ),
    ("round trunc", "numeric int"),
    ("power pow mod div log", "numeric numeric"),
    ("power pow", "float8 float8"),
    ("mod generate_series", "int int|bigint bigint"),
    ("min max isfinite", "date|timestamp|timestamptz|interval"),
    ("bool_and bool_or every", "boolean"),
    (
        "date_trunc date_part",
        "text timestamp|text timestamptz|text interval",
    ),
    (
        "to_char",
        "timestamp text|timestamptz text|int text|numeric text",
    ),
    (
        "age",
        "timestamp|timestamp timestamp|timestamptz timestamptz",
    ),
    ("make_date", "int int int"),
    (
        "now pi random gen_random_uuid count row_number rank dense_rank",
        "",
    ),
];

impl Binder<'_> {
    pub(super) fn declare_function(&self, head: &FunctionHead) -> Option<Change> {
        if !head.is_dropped {
            return Some(Change::DeclareFunction(UserFunction {
                name: self.catalog.name_to_create(&head.name),
                is_aggregate: head.is_aggregate,
                parameters: head.parameters.clone(),
            }));
        }
        let mut found = self.namesakes(&head.name);
        found
            .retain(|function| head.parameters.is_none() || function.parameters == head.parameters);
        match found[..] {
            [function] => Some(Change::DropFunction(function.clone())),
            _ => None,
        }
    }

    /// `None` if the call means a function of ours, or one that nobody has defined.
    pub(super) fn user_function(
        &self,
        written: &WrittenName,
        args: &[Expr],
    ) -> Result<Option<UserFunction>> {
        let mut found = self.namesakes(written);
        let is_ours = written.schema.is_none() && self.prefers_own(&written.name, &found, args);
        if is_ours {
            return Ok(None);
        }
        found.sort_by_key(|function| !may_take(function, args));
        match (found.first(), &written.schema) {
            (Some(&function), _) => Ok(Some(function.clone())),
            (None, Some(schema)) => self.undefined_in(schema, written),
            (None, None) => Ok(None),
        }
    }

    /// The script's functions of this name, in the schema that is written or else along the path.
    fn namesakes(&self, written: &WrittenName) -> Vec<&UserFunction> {
        let all = self.catalog.user_functions.iter();
        let mut found: Vec<_> = all
            .filter(|function| same_name(&function.name.name, &written.name))
            .collect();
        if !found.is_empty() {
            let schemas = self.catalog.searched_schemas(written, &self.search_path());
            found.retain(|function| schemas.contains(&function.name.schema));
        }
        found
    }

    /// Whether PostgreSQL is sure to pick its own function over each of these.
    fn prefers_own(&self, name: &str, rivals: &[&UserFunction], args: &[Expr]) -> bool {
        if rivals.is_empty() || IN_GRAMMAR.contains(&name) {
            return true;
        }
        let entries = OWN.iter().filter(|(names, _)| Words(names).contains(name));
        let own: Vec<&str> = entries.flat_map(|(_, lists)| lists.split('|')).collect();
        let has_own = |given: Vec<DataType>| own.iter().any(|list| are_same_types(list, &given));
        // Its own schema comes first, unless the path puts it elsewhere.
        let path = self.search_path();
        let place = |schema: &str| path.iter().position(|searched| **searched == *schema);
        let loses = |rival: &&UserFunction| {
            let is_hidden =
                |list: &Vec<String>| has_own(list.iter().map(|ty| types::named(ty)).collect());
            let is_behind = place(SYSTEM_SCHEMA) < place(&rival.name.schema);
            let is_exact = has_own(args.iter().map(|arg| arg.ty).collect());
            !may_take(rival, args)
                || is_behind && (is_exact || rival.parameters.as_ref().is_some_and(is_hidden))
        };
        !own.is_empty() && rivals.iter().all(loses)
    }

    /// A call that names a schema in which the script defines no such function. An extension may have.
    fn undefined_in(&self, schema: &Name, written: &WrittenName) -> Result<Option<UserFunction>> {
        // DuckDB keeps its own functions in `main`.
        let is_system =
            &**schema == SYSTEM_SCHEMA || &**schema == "main" && !self.catalog.has_schema(schema);
        if is_system {
            return Ok(None);
        }
        let name = self.catalog.name_to_create(written);
        let exists =
            self.catalog.has_schema(&name.schema) || STANDING_SCHEMAS.contains(&&*name.schema);
        let is_ours = ScalarFunction::from_name(&name.name).is_some()
            || WindowFunction::from_name(&name.name).is_some();
        // A dump of one schema may use another in its defaults and views.
        let is_asked =
            self.shared.purpose == Purpose::Answering && self.shared.views.open.is_empty();
        if !exists && is_asked && (is_ours || self.catalog.has_named_schemas()) {
            return Err(Error::input(format!(
                "unknown schema \"{schema}\" in the call to {written}"
            )));
        }
        if FROM_EXTENSIONS.contains(&&*name.name) {
            return Ok(None);
        }
        let is_aggregate = plan::AggregateFunction::from_name(&name.name).is_some();
        let name = plan::FullName::new(schema.clone(), name.name);
        Ok(Some(UserFunction {
            name,
            is_aggregate,
            parameters: None,
        }))
    }
}

fn may_take(function: &UserFunction, args: &[Expr]) -> bool {
    let Some(parameters) = &function.parameters else {
        return true;
    };
    let may_fit = |(parameter, arg): (&String, &Expr)| {
        let ty = types::named(parameter);
        let is_untyped = arg.ty.is_opaque()
            || arg.ty == DataType::Null
            || arg.ty.is_text() && coerce::is_adaptable(arg);
        ty.is_opaque()
            || is_untyped
            || kind_of(arg.ty) == kind_of(ty)
            || arg.ty.casts_implicitly_to(ty)
    };
    parameters.len() == args.len() && parameters.iter().zip(args).all(may_fit)
}

fn are_same_types(names: &str, given: &[DataType]) -> bool {
    let own = names.split_whitespace().map(types::named);
    own.map(kind_of).eq(given.iter().copied().map(kind_of))
}

/// The same for two types that differ only in length or precision.
fn kind_of(ty: DataType) -> Discriminant<DataType> {
    discriminant(&ty.base())
}
