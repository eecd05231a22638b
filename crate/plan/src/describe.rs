//! Expressions and operators as text, for captions, views and EXPLAIN.

use std::fmt::Write;

use crate::{
    AggregateFunction, Assignment, ColumnId, Expr, ExprKind, Identities, JoinKind, JoinMethod, Op,
    Plan, SetKind, Side, SortKey,
};

/// How tightly a form binds; an operand that binds less tightly than its place is bracketed.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Atom,
}

/// Writes with one query's column names.
#[derive(Clone, Copy)]
pub struct Describer<'a> {
    identities: &'a Identities,
    qualified: bool,
}

impl Identities {
    /// Writes columns as `users.city`.
    pub fn qualified(&self) -> Describer<'_> {
        Describer {
            identities: self,
            qualified: true,
        }
    }

    /// Writes columns as `city`, where the table is plain from the context.
    pub fn bare(&self) -> Describer<'_> {
        Describer {
            identities: self,
            qualified: false,
        }
    }
}

impl Describer<'_> {
    pub fn column(self, column: ColumnId) -> String {
        let info = &self.identities[column];
        match &info.qualifier {
            Some(qualifier) if self.qualified => format!("{qualifier}.{}", info.name),
            _ => info.name.to_string(),
        }
    }

    pub fn expr(self, expr: &Expr) -> String {
        self.operand(expr, Precedence::Or)
    }

    /// One of `count` conjuncts that will be written with AND between them.
    pub fn conjunct(self, expr: &Expr, count: usize) -> String {
        self.operand(
            expr,
            if count > 1 {
                Precedence::And
            } else {
                Precedence::Or
            },
        )
    }

    fn operand(self, expr: &Expr, place: Precedence) -> String {
        let (text, precedence) = self.form(expr);
        if precedence < place {
            format!("({text})")
        } else {
            text
        }
    }

    fn list(self, exprs: &[Expr], place: Precedence, separator: &str) -> String {
        exprs
            .iter()
            .map(|expr| self.operand(expr, place))
            .collect::<Vec<_>>()
            .join(separator)
    }

    fn form(self, expr: &Expr) -> (String, Precedence) {
        use Precedence::*;
        let call = |name: &str| (format!("{name}({})", self.list(&expr.args, Or, ", ")), Atom);
        let postfix = |operand, words: &str| {
            (
                format!("{} {words}", self.operand(operand, Sum)),
                Comparison,
            )
        };
        match expr.parts() {
            (ExprKind::Column(column), _) => (self.column(*column), Atom),
            (ExprKind::Literal(value), _) => (value.to_sql(), Atom),
            (ExprKind::Parameter(name), _) => (name.to_string(), Atom),
            (ExprKind::Compare(op), args) => (
                self.list(args, Sum, &format!(" {} ", op.symbol())),
                Comparison,
            ),
            (ExprKind::And, args) => (self.list(args, And, " AND "), And),
            (ExprKind::Or, args) => (self.list(args, Not, " OR "), Or),
            (ExprKind::Not, args) => (format!("NOT {}", self.list(args, Atom, "")), Not),
            (ExprKind::IsNull, args) => postfix(&args[0], "IS NULL"),
            (ExprKind::IsNotNull, args) => postfix(&args[0], "IS NOT NULL"),
            (ExprKind::InList, args) => postfix(
                &args[0],
                &format!("IN ({})", self.list(&args[1..], Or, ", ")),
            ),
            (ExprKind::Case, args) => {
                let arms = args.chunks(2).map(|arm| match arm {
                    [_, _] => format!("WHEN {}", self.list(arm, Or, " THEN ")),
                    _ => format!("ELSE {}", self.expr(&arm[0])),
                });
                (
                    format!("CASE {} END", arms.collect::<Vec<_>>().join(" ")),
                    Atom,
                )
            }
            (ExprKind::Coalesce, _) => call("coalesce"),
            (ExprKind::Cast, args) => (
                format!("CAST({} AS {})", self.expr(&args[0]), expr.ty),
                Atom,
            ),
            (ExprKind::Call(function), _) if function.has_hidden_arguments() => {
                (format!("{}()", function.name()), Atom)
            }
            (ExprKind::Call(function), args) => match function.infix() {
                Some(symbol) => self.infix(symbol, args),
                None => call(function.name()),
            },
            (ExprKind::Opaque(name), args) if !name.starts_with(char::is_alphabetic) => {
                self.infix(name, args)
            }
            (ExprKind::Opaque(name), _) => call(name),
        }
    }

    fn infix(self, symbol: &str, args: &[Expr]) -> (String, Precedence) {
        use Precedence::*;
        let (own, left, right) = match symbol {
            "*" | "/" | "%" => (Product, Product, Atom),
            "+" | "-" => (Sum, Sum, Product),
            "||" => (Sum, Atom, Atom),
            _ => (Comparison, Sum, Sum),
        };
        match args {
            [a, b] => (
                format!(
                    "{} {symbol} {}",
                    self.operand(a, left),
                    self.operand(b, right)
                ),
                own,
            ),
            _ => (format!("{symbol}{}", self.list(args, Atom, ", ")), Product),
        }
    }

    pub fn sort_key(self, key: &SortKey) -> String {
        let direction = if key.descending { " DESC" } else { "" };
        let nulls = match (key.nulls_first, key.descending) {
            (true, false) => " NULLS FIRST",
            (false, true) => " NULLS LAST",
            _ => "",
        };
        format!("{}{direction}{nulls}", self.expr(&key.expr))
    }

    fn order_by(self, keys: &[SortKey]) -> Option<String> {
        let keys: Vec<_> = keys.iter().map(|key| self.sort_key(key)).collect();
        (!keys.is_empty()).then(|| format!("ORDER BY {}", keys.join(", ")))
    }

    fn call(self, name: &str, args: &[Expr], distinct: bool, filter: &Option<Expr>) -> String {
        let args = self.list(args, Precedence::Or, ", ");
        let mut text = match name == AggregateFunction::CountStar.name() && args.is_empty() {
            true => "count(*)".to_string(),
            false => format!("{name}({}{args})", if distinct { "DISTINCT " } else { "" }),
        };
        if let Some(filter) = filter {
            let _ = write!(text, " FILTER (WHERE {})", self.expr(filter));
        }
        text
    }

    /// `text AS name`, unless the column is named by its text.
    fn named(self, text: String, column: ColumnId) -> String {
        let name = &*self.identities[column].name;
        if text.ends_with(name) || text.starts_with(name) {
            text
        } else {
            format!("{text} AS {name}")
        }
    }

    fn assignment(self, item: &Assignment) -> String {
        self.named(self.expr(&item.expr), item.column)
    }

    /// What an operator does, an item for each predicate, column or key.
    pub fn details(self, plan: &Plan) -> Vec<String> {
        let rows = |limit: Option<u64>, offset: u64| {
            let offset = (offset > 0).then(|| format!("OFFSET {offset}"));
            limit
                .map(|limit| limit.to_string())
                .into_iter()
                .chain(offset)
        };
        match &plan.op {
            Op::Scan(_) | Op::BufferScan(_) | Op::Values { .. } | Op::SetOperation(_) => {
                let mut names = Vec::new();
                plan.op.for_each_own_column(&mut |column| {
                    names.push(self.identities[column].name.to_string())
                });
                names
            }
            Op::Series {
                start, stop, step, ..
            } => {
                vec![format!(
                    "{} to {} by {}",
                    self.expr(start),
                    self.expr(stop),
                    self.expr(step)
                )]
            }
            Op::Filter(predicates) => predicates
                .iter()
                .map(|p| self.conjunct(&p.expr, predicates.len()))
                .collect(),
            Op::Join(join) => {
                let predicates = join.conditions.iter().chain(&join.test);
                predicates
                    .clone()
                    .map(|p| self.conjunct(&p.expr, predicates.clone().count()))
                    .collect()
            }
            Op::Project(items) => items.iter().map(|item| self.assignment(item)).collect(),
            Op::Aggregate(aggregate) => {
                let mut items: Vec<_> = aggregate
                    .groups
                    .iter()
                    .map(|group| self.assignment(group))
                    .collect();
                if let Some(grouping) = &aggregate.grouping_sets {
                    let set = |set: &Vec<usize>| {
                        set.iter()
                            .map(|&i| items[i].as_str())
                            .collect::<Vec<_>>()
                            .join(", ")
                    };
                    items = grouping
                        .sets
                        .iter()
                        .map(|members| format!("({})", set(members)))
                        .collect();
                }
                if let Some(first) = items
                    .first_mut()
                    .filter(|_| !aggregate.aggregates.is_empty())
                {
                    first.insert_str(0, "by ");
                }
                items.extend(aggregate.aggregates.iter().map(|call| {
                    let text = self.call(
                        call.function.name(),
                        &call.args,
                        call.distinct,
                        &call.filter,
                    );
                    let order = self.order_by(&call.order).map(|order| format!(" {order}"));
                    self.named(text + &order.unwrap_or_default(), call.column)
                }));
                items
            }
            Op::Window(calls) => Vec::from_iter(calls.iter().map(|call| {
                let partition = (!call.partition.is_empty()).then(|| {
                    format!(
                        "PARTITION BY {}",
                        self.list(&call.partition, Precedence::Or, ", ")
                    )
                });
                let over: Vec<_> = partition
                    .into_iter()
                    .chain(self.order_by(&call.order))
                    .collect();
                let text = self.call(
                    call.function.name(),
                    &call.args,
                    call.distinct,
                    &call.filter,
                );
                self.named(format!("{text} OVER ({})", over.join(" ")), call.column)
            })),
            Op::Sort(keys) => keys.iter().map(|key| self.sort_key(key)).collect(),
            Op::Limit { limit, offset } => rows(*limit, *offset).collect(),
            Op::TopN {
                keys,
                partition,
                limit,
                offset,
            } => {
                let (groups, order) = keys.split_at(*partition);
                let each = groups
                    .iter()
                    .map(|key| format!("for each {}", self.expr(&key.expr)));
                rows(Some(*limit), *offset)
                    .chain(each)
                    .chain(self.order_by(order))
                    .collect()
            }
            Op::With(_) => Vec::new(),
            Op::CreateFilters(filters) | Op::UseFilters(filters) => {
                Vec::from_iter(filters.iter().map(|filter| {
                    let direction = if matches!(plan.op, Op::CreateFilters(_)) {
                        "to"
                    } else {
                        "from"
                    };
                    let exact = if filter.kind == crate::FilterKind::Exact {
                        " (exact)"
                    } else {
                        ""
                    };
                    format!(
                        "{} {direction} {}{exact}",
                        self.list(&filter.keys, Precedence::Or, " and "),
                        filter.peer
                    )
                }))
            }
        }
    }

    /// One operator on one line.
    pub fn line(self, plan: &Plan) -> String {
        let separator = if plan.op.predicates().is_empty() {
            ", "
        } else {
            " AND "
        };
        match self.details(plan).join(separator).as_str() {
            "" => plan.title(),
            details => format!("{}: {details}", plan.title()),
        }
    }

    /// The whole tree, indented, an operator on each line.
    pub fn tree(self, plan: &Plan) -> String {
        fn write(describer: Describer, plan: &Plan, depth: usize, text: &mut String) {
            let _ = writeln!(text, "{}{}", "  ".repeat(depth), describer.line(plan));
            plan.inputs
                .iter()
                .for_each(|input| write(describer, input, depth + 1, text));
        }
        let mut text = String::new();
        write(self, plan, 0, &mut text);
        text
    }
}

impl Plan {
    /// The operator's name, as `explain --format json` gives it.
    pub fn op_name(&self) -> &'static str {
        match &self.op {
            Op::Scan(scan) if scan.index.is_some() => "IndexScan",
            Op::Scan(_) => "Scan",
            Op::Values { rows, .. } if rows.is_empty() => "Empty",
            Op::Values { .. } => "Values",
            Op::Series { .. } => "Series",
            Op::Filter(_) => "Filter",
            Op::Project(_) => "Project",
            Op::Join(join) if join.dependent => "DependentJoin",
            Op::Join(join) if join.is_cross_product() => "CrossProduct",
            Op::Join(join) => match join.method {
                JoinMethod::Hash if self.is_hash_join() => "HashJoin",
                JoinMethod::Hash | JoinMethod::PageLoop | JoinMethod::BlockLoop => "NestedLoopJoin",
                JoinMethod::Merge => "MergeJoin",
                JoinMethod::Index => "IndexJoin",
            },
            Op::Aggregate(aggregate)
                if aggregate.aggregates.is_empty() && !aggregate.groups.is_empty() =>
            {
                "Distinct"
            }
            Op::Aggregate(_) => "Aggregate",
            Op::Window(_) => "Window",
            Op::Sort(_) => "Sort",
            Op::Limit { .. } => "Limit",
            Op::TopN { .. } => "TopN",
            Op::SetOperation(set) => match (set.kind, set.all) {
                _ if set.recursive.is_some() => "RecursiveUnion",
                (SetKind::Union, false) => "Union",
                (SetKind::Union, true) => "UnionAll",
                (SetKind::Intersect, false) => "Intersect",
                (SetKind::Intersect, true) => "IntersectAll",
                (SetKind::Except, false) => "Except",
                (SetKind::Except, true) => "ExceptAll",
            },
            Op::With(_) => "With",
            Op::BufferScan(_) => "BufferScan",
            Op::CreateFilters(_) => "CREATE_BF",
            Op::UseFilters(_) => "USE_BF",
        }
    }

    /// The name, with the table that is read or the kind of join.
    pub fn title(&self) -> String {
        let name = self.op_name();
        match &self.op {
            Op::Scan(scan) => {
                let alias = (scan.alias != scan.table.name).then(|| format!(" AS {}", scan.alias));
                let index = scan
                    .index
                    .as_ref()
                    .map(|index| format!(" using {}", index.name));
                format!(
                    "{name} {}{}{}",
                    scan.table.name,
                    alias.unwrap_or_default(),
                    index.unwrap_or_default()
                )
            }
            Op::BufferScan(scan) => format!("{name} {}", scan.alias),
            Op::With(cte) => format!("{name} {}", cte.name),
            Op::Join(join) => {
                let notes = [
                    (join.kind != JoinKind::Inner).then(|| join.kind.name()),
                    join.domain.is_some().then_some("duplicate-eliminating"),
                    (join.build == Side::Left).then_some("left side builds"),
                ];
                match notes
                    .into_iter()
                    .flatten()
                    .collect::<Vec<_>>()
                    .join(", ")
                    .as_str()
                {
                    "" => name.into(),
                    notes => format!("{name} ({notes})"),
                }
            }
            _ => name.into(),
        }
    }
}
