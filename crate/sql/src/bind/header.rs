//! The name that PostgreSQL gives a result column without an alias.

use plan::Name;
use sqlparser::ast::ExactNumberInfo::Precision;
use sqlparser::ast::{self, AccessExpr, BinaryOperator, TrimWhereField, Value};

use super::Binder;
use crate::names;

const UNNAMED: &str = "?column?";

/// What a plan calls a result column: its name, or its text if that name says nothing.
pub(super) fn label(name: &Name, text: &Name) -> Name {
    if &**name == UNNAMED {
        text.clone()
    } else {
        name.clone()
    }
}

enum Header {
    None,
    /// A type's name or `case`, which gives way to an enclosing cast or CASE.
    Weak(Name),
    /// A column's or a function's name.
    Strong(Name),
}

impl Header {
    fn or_weak(self, name: &str) -> Header {
        match self {
            Header::Strong(_) => self,
            _ => Header::Weak(name.into()),
        }
    }
}

impl Binder<'_> {
    /// `expr` has been bound, so its subqueries have their names.
    pub(super) fn header(&mut self, expr: &ast::Expr) -> Name {
        self.suggested_name(expr).unwrap_or(UNNAMED.into())
    }

    pub(super) fn suggested_name(&mut self, expr: &ast::Expr) -> Option<Name> {
        match self.header_of(expr) {
            Header::None => None,
            Header::Weak(name) | Header::Strong(name) => Some(name),
        }
    }

    fn header_of(&mut self, expr: &ast::Expr) -> Header {
        use ast::Expr::*;
        let strong = |name: &str| Header::Strong(name.into());
        match expr {
            Identifier(name) => Header::Strong(self.name_of_column(&[], name)),
            CompoundIdentifier(parts) => Header::Strong(
                self.name_of_column(&parts[..parts.len() - 1], &parts[parts.len() - 1]),
            ),
            CompoundFieldAccess { root, access_chain } => {
                let field = access_chain.iter().rev().find_map(|access| match access {
                    AccessExpr::Dot(Identifier(name)) => Some(Header::Strong(names::exact(name))),
                    _ => None,
                });
                field.unwrap_or_else(|| self.header_of(root))
            }
            Function(function) => Header::Strong(names::exact(names::last(&function.name))),
            Nested(inner) | Collate { expr: inner, .. } => self.header_of(inner),
            Cast {
                expr, data_type, ..
            }
            | Convert {
                expr,
                data_type: Some(data_type),
                ..
            } => self.header_of(expr).or_weak(&internal_name(data_type)),
            TypedString(literal) => Header::None.or_weak(&internal_name(&literal.data_type)),
            Interval(_) => Header::None.or_weak("interval"),
            Value(literal) if matches!(literal.value, self::Value::NationalStringLiteral(_)) => {
                Header::None.or_weak("bpchar")
            }
            Case { else_result, .. } => match else_result {
                Some(otherwise) => self.header_of(otherwise).or_weak("case"),
                None => Header::None.or_weak("case"),
            },
            Subquery(query) => {
                let mut names = self.level().subquery_names.iter();
                let named = names.find(|(other, _)| std::ptr::eq(*other, &**query));
                named.map_or(Header::None, |(_, name)| strong(name))
            }
            Exists { negated: false, .. } => strong("exists"),
            Array(_) => strong("array"),
            Tuple(_) => strong("row"),
            Extract { .. } => strong("extract"),
            Ceil { .. } => strong("ceil"),
            Floor { .. } => strong("floor"),
            Position { .. } => strong("position"),
            Overlay { .. } => strong("overlay"),
            Substring { shorthand, .. } if *shorthand => strong("substr"),
            Substring { .. } => strong("substring"),
            Trim { trim_where, .. } => match trim_where {
                Some(TrimWhereField::Leading) => strong("ltrim"),
                Some(TrimWhereField::Trailing) => strong("rtrim"),
                _ => strong("btrim"),
            },
            AtTimeZone { .. } => strong("timezone"),
            BinaryOp { op, .. } if *op == BinaryOperator::Overlaps => strong("overlaps"),
            _ => Header::None,
        }
    }
}

/// PostgreSQL's grammar turns the standard's names of types into its own.
fn internal_name(ty: &ast::DataType) -> String {
    if let ast::DataType::Custom(name, _) = ty {
        return names::exact(names::last(name)).to_string();
    }
    let written = ty.to_string().to_lowercase();
    let first_word = written.split([' ', '(', '[']).next().unwrap_or_default();
    let is_varying = written.contains(" varying");
    let has_zone = written.contains(" with time zone");
    let name = match first_word {
        "smallint" => "int2",
        "int" | "integer" => "int4",
        "bigint" => "int8",
        "dec" | "decimal" => "numeric",
        "real" => "float4",
        "float" if matches!(ty, ast::DataType::Float(Precision(..=24))) => "float4",
        "float" | "double" => "float8",
        "boolean" => "bool",
        "char" | "character" if is_varying => "varchar",
        "char" | "character" => "bpchar",
        "bit" if is_varying => "varbit",
        "time" if has_zone => "timetz",
        "timestamp" if has_zone => "timestamptz",
        other => other.rsplit('.').next().unwrap_or(other),
    };
    name.into()
}
