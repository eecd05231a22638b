//! Expressions and operators as text, for captions, views and EXPLAIN.

use std::fmt::Write;

use crate::{
    Aggregate, AggregateFunction, Assignment, ColumnId, Expr, ExprKind, FilterKind, Identities,
    JoinKind, JoinMethod, KeyFilter, Op, Plan, SetKind, Side, SortKey, WindowCall,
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
        match count {
            0 | 1 => self.expr(expr),
            _ => self.operand(expr, Precedence::And),
        }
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
        let mut operands = Vec::new();
        for expr in exprs {
            operands.push(self.operand(expr, place));
        }
        operands.join(separator)
    }

    fn form(self, expr: &Expr) -> (String, Precedence) {
        use Precedence::*;
        let call = |name: &str| (format!("{name}({})", self.list(&expr.args, Or, ", ")), Atom);
        let postfix = |operand, words: &str| {
            let operand = self.operand(operand, Sum);
            (format!("{operand} {words}"), Comparison)
        };
        match expr.parts() {
            (ExprKind::Column(column), _) => (self.column(*column), Atom),
            (ExprKind::Literal(value), _) => (value.to_sql(), Atom),
            (ExprKind::Parameter(name), _) => (name.to_string(), Atom),
            (ExprKind::Compare(op), args) => self.infix(op.symbol(), args),
            (ExprKind::And, args) => (self.list(args, And, " AND "), And),
            (ExprKind::Or, args) => (self.list(args, Not, " OR "), Or),
            (ExprKind::Not, args) => (format!("NOT {}", self.list(args, Atom, "")), Not),
            (ExprKind::IsNull, args) => postfix(&args[0], "IS NULL"),
            (ExprKind::IsNotNull, args) => postfix(&args[0], "IS NOT NULL"),
            (ExprKind::InList, args) => {
                let items = self.list(&args[1..], Or, ", ");
                postfix(&args[0], &format!("IN ({items})"))
            }
            (ExprKind::Case, args) => (self.case(args), Atom),
            (ExprKind::Coalesce, _) => call("coalesce"),
            (ExprKind::Cast, args) => {
                let operand = self.expr(&args[0]);
                (format!("CAST({operand} AS {})", expr.ty), Atom)
            }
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
            (ExprKind::SubPlan(name), _) => (format!("({name})"), Atom),
        }
    }

    fn case(self, args: &[Expr]) -> String {
        let mut text = String::from("CASE");
        for branch in args.chunks(2) {
            text += if branch.len() == 2 {
                " WHEN "
            } else {
                " ELSE "
            };
            text += &self.list(branch, Precedence::Or, " THEN ");
        }
        text + " END"
    }

    fn infix(self, symbol: &str, args: &[Expr]) -> (String, Precedence) {
        use Precedence::*;
        let (own, left, right) = match symbol {
            "*" | "/" | "%" => (Product, Product, Atom),
            "+" | "-" => (Sum, Sum, Product),
            "||" => (Sum, Atom, Atom),
            _ => (Comparison, Sum, Sum),
        };
        let [a, b] = args else {
            return (format!("{symbol}{}", self.list(args, Atom, ", ")), Product);
        };
        let (a, b) = (self.operand(a, left), self.operand(b, right));
        (format!("{a} {symbol} {b}"), own)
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
        if keys.is_empty() {
            return None;
        }
        let keys: Vec<_> = keys.iter().map(|key| self.sort_key(key)).collect();
        Some(format!("ORDER BY {}", keys.join(", ")))
    }

    fn call(self, name: &str, args: &[Expr], distinct: bool, filter: &Option<Expr>) -> String {
        let args = self.list(args, Precedence::Or, ", ");
        let mut text = if name == AggregateFunction::CountStar.name() && args.is_empty() {
            "count(*)".to_string()
        } else {
            format!("{name}({}{args})", if distinct { "DISTINCT " } else { "" })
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
        let mut details = Vec::new();
        match &plan.op {
            Op::Scan(_) | Op::BufferScan(_) | Op::Values { .. } | Op::SetOperation(_) => {
                let mut add = |column| details.push(self.identities[column].name.to_string());
                plan.op.for_each_own_column(&mut add);
            }
            Op::Series {
                start, stop, step, ..
            } => {
                let [start, stop, step] = [start, stop, step].map(|expr| self.expr(expr));
                details.push(format!("{start} to {stop} by {step}"));
            }
            Op::Filter(_) | Op::Join(_) => {
                let mut conjuncts = Vec::new();
                plan.op.for_each_expr(&mut |expr| conjuncts.push(expr));
                for conjunct in &conjuncts {
                    details.push(self.conjunct(conjunct, conjuncts.len()));
                }
            }
            Op::Project(items) => details.extend(items.iter().map(|item| self.assignment(item))),
            Op::Aggregate(aggregate) => return self.aggregate(aggregate),
            Op::Window(calls) => details.extend(calls.iter().map(|call| self.window(call))),
            Op::Sort(keys) => details.extend(keys.iter().map(|key| self.sort_key(key))),
            Op::Limit { limit, offset } => return row_counts(*limit, *offset),
            Op::TopN {
                keys,
                partition,
                limit,
                offset,
            } => {
                details = row_counts(Some(*limit), *offset);
                for key in &keys[..*partition] {
                    details.push(format!("for each {}", self.expr(&key.expr)));
                }
                details.extend(self.order_by(&keys[*partition..]));
            }
            Op::With(_) => {}
            Op::CreateFilters(filters) => return self.key_filters(filters, "to"),
            Op::UseFilters(filters) => return self.key_filters(filters, "from"),
        }
        details
    }

    fn aggregate(self, aggregate: &Aggregate) -> Vec<String> {
        let groups = aggregate.groups.iter();
        let mut items: Vec<_> = groups.map(|group| self.assignment(group)).collect();
        if let Some(grouping) = &aggregate.grouping_sets {
            let keys = std::mem::take(&mut items);
            for set in &grouping.sets {
                let members: Vec<_> = set.iter().map(|&at| keys[at].as_str()).collect();
                items.push(format!("({})", members.join(", ")));
            }
        }
        if !items.is_empty() && !aggregate.aggregates.is_empty() {
            items[0].insert_str(0, "by ");
        }
        for call in &aggregate.aggregates {
            let name = call.function.name();
            let mut text = self.call(name, &call.args, call.distinct, &call.filter);
            if let Some(order) = self.order_by(&call.order) {
                text = format!("{text} {order}");
            }
            items.push(self.named(text, call.column));
        }
        items
    }

    fn window(self, call: &WindowCall) -> String {
        let mut over = Vec::new();
        if !call.partition.is_empty() {
            let keys = self.list(&call.partition, Precedence::Or, ", ");
            over.push(format!("PARTITION BY {keys}"));
        }
        over.extend(self.order_by(&call.order));
        let name = call.function.name();
        let text = self.call(name, &call.args, call.distinct, &call.filter);
        self.named(format!("{text} OVER ({})", over.join(" ")), call.column)
    }

    fn key_filters(self, filters: &[KeyFilter], direction: &str) -> Vec<String> {
        let describe = |filter: &KeyFilter| {
            let keys = self.list(&filter.keys, Precedence::Or, " and ");
            match filter.kind {
                FilterKind::Exact => format!("{keys} {direction} {} (exact)", filter.peer),
                FilterKind::Bloom { .. } => format!("{keys} {direction} {}", filter.peer),
            }
        };
        filters.iter().map(describe).collect()
    }

    /// One operator on one line.
    pub fn line(self, plan: &Plan) -> String {
        let separator = match plan.op.predicates() {
            [] => ", ",
            _ => " AND ",
        };
        match self.details(plan).join(separator).as_str() {
            "" => plan.title(),
            details => format!("{}: {details}", plan.title()),
        }
    }

    /// The whole tree, indented, an operator on each line.
    pub fn tree(self, plan: &Plan) -> String {
        let (mut text, mut pending) = (String::new(), vec![(plan, 0)]);
        while let Some((plan, depth)) = pending.pop() {
            let _ = writeln!(text, "{}{}", "  ".repeat(depth), self.line(plan));
            pending.extend(plan.inputs.iter().rev().map(|input| (input, depth + 1)));
        }
        text
    }
}

fn row_counts(limit: Option<u64>, offset: u64) -> Vec<String> {
    let mut counts = Vec::from_iter(limit.map(|limit| limit.to_string()));
    if offset > 0 {
        counts.push(format!("OFFSET {offset}"));
    }
    counts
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
                JoinMethod::Merge => "MergeJoin",
                JoinMethod::Index => "IndexJoin",
                _ => "NestedLoopJoin",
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
        let mut title = self.op_name().to_owned();
        match &self.op {
            Op::Scan(scan) => {
                title += &format!(" {}", scan.table.name);
                if scan.alias != scan.table.name {
                    title += &format!(" AS {}", scan.alias);
                }
                if let Some(index) = &scan.index {
                    title += &format!(" using {}", index.name);
                }
            }
            Op::BufferScan(scan) => title += &format!(" {}", scan.alias),
            Op::With(cte) => title += &format!(" {}", cte.name),
            Op::Join(join) => {
                let mut notes = Vec::new();
                if join.kind != JoinKind::Inner {
                    notes.push(join.kind.name());
                }
                if join.domain.is_some() {
                    notes.push("duplicate-eliminating");
                }
                if join.build == Side::Left {
                    notes.push("left side builds");
                }
                if !notes.is_empty() {
                    title += &format!(" ({})", notes.join(", "));
                }
            }
            _ => {}
        }
        title
    }
}
