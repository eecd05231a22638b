//! A plan as a query. Each operator adds a clause to a SELECT, or, where SQL's order of clauses does not allow
//! that, starts a new one round it.

mod aggregate;
mod from;
mod join;

use std::collections::HashMap;

use plan::quote::identifier;
use plan::{
    Assignment, BufferId, ColumnId, ColumnSet, Error, Op, Plan, Predicate, Result, WindowCall,
};

use super::PlannedQuery;
use super::comma_separated;
use super::hints::JoinTree;

use super::scalar::Scalars;

/// A domain repeats the text of its outer query, which can double it at each level of nesting.
const MOST_BYTES: usize = 16 << 20;

/// The last clause that a SELECT has.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Stage {
    #[default]
    From,
    Grouped,
    Windowed,
    Sorted,
    Limited,
}

#[derive(Clone, Default)]
struct Select {
    from: String,
    is_join: bool,
    /// Whether a column is an expression, which an outer join would not pad with NULL.
    computes: bool,
    filters: Vec<String>,
    stage: Stage,
    /// GROUP BY, HAVING, ORDER BY and LIMIT.
    tail: Vec<String>,
    columns: Vec<ColumnId>,
    joins: JoinTree,
}

/// Whether PostgreSQL may merge a subquery in FROM into the query round it.
#[derive(Clone, Copy, PartialEq)]
pub enum Subqueries {
    Open,
    /// By `OFFSET 0`, so that a hint can name it.
    Fenced,
}

pub struct Written {
    pub sql: String,
    /// The joins of each SELECT that PostgreSQL plans by itself, if subqueries are fenced.
    pub levels: Vec<JoinTree>,
}

struct Writer<'a> {
    planned: &'a PlannedQuery<'a>,
    /// The columns that anything reads.
    needed: ColumnSet,
    /// How each column is written in the SELECT that last held it.
    written: HashMap<ColumnId, String>,
    /// The name of each CTE, or the query of each domain.
    buffers: HashMap<BufferId, String>,
    ctes: Vec<String>,
    aliases: Vec<String>,
    /// How many aliases have been made up.
    made_up: usize,
    subqueries: Subqueries,
    levels: Vec<JoinTree>,
}

pub fn query(planned: &PlannedQuery, subqueries: Subqueries) -> Result<Written> {
    let plan = planned.shaped;
    let output = &planned.query.output;
    let mut needed: ColumnSet = output.iter().map(|(_, column)| *column).collect();
    plan.walk(&mut |node| node.op.for_each_read_column(&mut |id| needed.insert(id)));
    let mut writer = Writer {
        planned,
        needed,
        written: HashMap::new(),
        buffers: HashMap::new(),
        ctes: Vec::new(),
        aliases: Vec::new(),
        made_up: 0,
        subqueries,
        levels: Vec::new(),
    };
    let select = writer.level(plan)?;
    let headers = output
        .iter()
        .map(|(name, column)| writer.item(*column, &identifier(name)));
    let body = select.text(headers.collect());
    let recursive =
        plan.find(&mut |node| matches!(&node.op, Op::SetOperation(set) if set.recursive.is_some()));
    let sql = match (writer.ctes.join(",\n"), recursive) {
        (ctes, _) if ctes.is_empty() => body,
        (ctes, None) => format!("WITH {ctes}\n{body}"),
        (ctes, Some(_)) => format!("WITH RECURSIVE {ctes}\n{body}"),
    };
    Ok(Written {
        sql,
        levels: writer.levels,
    })
}

fn parenthesized(query: &str) -> String {
    format!("(\n  {}\n)", indented(query))
}

/// Indents every line but the first, leaving alone the line breaks within quotes.
fn indented(text: &str) -> String {
    let (mut result, mut quote) = (String::with_capacity(text.len()), None);
    for ch in text.chars() {
        result.push(ch);
        match (ch, quote) {
            ('\n', None) => result.push_str("  "),
            ('\'' | '"', None) => quote = Some(ch),
            _ if quote == Some(ch) => quote = None,
            _ => {}
        }
    }
    result
}

/// `c1, c2, …`: the columns of a buffer or a union, by position.
fn numbered(count: usize) -> String {
    comma_separated((1..=count.max(1)).map(|number| format!("c{number}")))
}

impl Select {
    fn text(&self, items: Vec<String>) -> String {
        let items = if items.is_empty() {
            "1".into()
        } else {
            items.join(", ")
        };
        let mut lines = vec![format!("SELECT {items}"), format!("FROM {}", self.from)];
        if !self.filters.is_empty() {
            lines.push(format!("WHERE {}", self.filters.join("\n  AND ")));
        }
        [lines, self.tail.clone()].concat().join("\n")
    }
}

impl<'a> Writer<'a> {
    fn scalars(&self) -> Scalars<'_> {
        Scalars {
            ids: self.planned.ids,
            columns: &self.written,
        }
    }

    /// The same operator in the plan that runs, unless a later pass has removed it.
    fn running(&self, node: &Plan) -> Option<&'a Plan> {
        self.planned.running.find(&mut |other| other.id == node.id)
    }

    /// A SELECT that joins nothing else.
    fn level(&mut self, plan: &Plan) -> Result<Select> {
        let select = self.select(plan)?;
        self.levels.push(select.joins.clone());
        Ok(select)
    }

    fn item(&self, column: ColumnId, name: &str) -> String {
        let value = &self.written[&column];
        match value.strip_suffix(name) {
            Some(table) if table.ends_with('.') => value.clone(),
            _ => format!("{value} AS {name}"),
        }
    }

    fn values(&self, columns: &[ColumnId]) -> Vec<String> {
        columns.iter().map(|id| self.written[id].clone()).collect()
    }

    fn conditions(&self, predicates: &[Predicate]) -> Vec<String> {
        let write = |Predicate { expr, .. }: &Predicate| match expr.disjuncts().len() {
            0 | 1 => self.scalars().expr(expr),
            _ => self.scalars().atom(expr),
        };
        predicates.iter().map(write).collect()
    }

    fn new_alias(&mut self, stem: &str) -> String {
        self.made_up += 1;
        // PostgreSQL would cut the number off a long name.
        let stem = &stem[..stem.floor_char_boundary(50)];
        identifier(&format!("{stem}__{}", self.made_up))
    }

    /// `FROM source AS alias`, whose columns have these names.
    fn source(
        &mut self,
        source: &str,
        alias: &str,
        columns: impl IntoIterator<Item = (ColumnId, String)>,
    ) -> Select {
        let mut select = Select {
            from: source.into(),
            joins: JoinTree::relation(alias),
            ..Select::default()
        };
        for (column, name) in columns {
            self.written.insert(column, format!("{alias}.{name}"));
            select.columns.push(column);
        }
        select
    }

    fn positional(&mut self, query: &str, columns: &[ColumnId]) -> Select {
        let alias = self.new_alias("rows");
        let source = format!("{query} AS {alias} ({})", numbered(columns.len()));
        let names = (1..).map(|number| format!("c{number}"));
        self.source(&source, &alias, columns.iter().copied().zip(names))
    }

    /// The SELECT as a subquery in a new one's FROM.
    fn wrap(&mut self, mut select: Select) -> Select {
        self.levels.push(std::mem::take(&mut select.joins));
        if select.stage == Stage::From && self.subqueries == Subqueries::Fenced {
            select.tail.push("OFFSET 0".into());
        }
        let mut names: Vec<(ColumnId, String)> = Vec::new();
        for &column in &select.columns {
            if !self.needed.contains(column) {
                continue;
            }
            let own = &self.planned.ids[column].name;
            let is_taken = names.iter().any(|(_, taken)| plan::same_name(taken, own));
            if is_taken || own.len() >= 40 || identifier(own) != **own {
                names.push((column, format!("column__{}", column.0)));
            } else {
                names.push((column, own.to_string()));
            }
        }
        let items = names.iter().map(|(column, name)| self.item(*column, name));
        let query = parenthesized(&select.text(items.collect()));
        let alias = self.new_alias("sub");
        self.source(&format!("{query} AS {alias}"), &alias, names)
    }

    /// A SELECT for `plan` with no clause later than `last`.
    fn up_to(&mut self, plan: &Plan, last: Stage) -> Result<Select> {
        let select = self.select(plan)?;
        if select.stage > last {
            return Ok(self.wrap(select));
        }
        Ok(select)
    }

    fn define(&mut self, select: &mut Select, definitions: Vec<(ColumnId, String)>) {
        for (column, value) in definitions {
            select.computes |= self.written.get(&column) != Some(&value);
            select.columns.push(column);
            self.written.insert(column, value);
        }
    }

    fn select(&mut self, plan: &Plan) -> Result<Select> {
        let select = match &plan.op {
            Op::Scan(scan) => self.scan(plan, scan),
            Op::BufferScan(scan) => {
                let alias = self.new_alias(&scan.alias);
                let source = format!("{} AS {alias}", self.buffers[&scan.buffer]);
                let columns = scan.columns.iter();
                let names = columns.map(|&(column, at)| (column, format!("c{}", at + 1)));
                self.source(&source, &alias, names)
            }
            Op::Values { columns, rows } => self.constant_rows(columns, rows),
            Op::Series {
                column,
                start,
                stop,
                step,
                inclusive,
            } => {
                let [start, stop, step] =
                    [start, stop, step].map(|bound| self.scalars().atom(bound));
                let series = format!("generate_series({start}, {stop}, {step})");
                let mut select = self.positional(&series, &[*column]);
                if !inclusive {
                    let value = &self.written[column];
                    select.filters.push(format!("{value} <> {stop}"));
                }
                select
            }
            Op::Filter(predicates) => {
                let mut select = self.select(plan.input())?;
                let is_having = select.stage == Stage::Grouped && select.tail.len() == 1;
                if select.stage > Stage::From && !is_having {
                    select = self.wrap(select);
                }
                let conditions = self.conditions(predicates);
                if is_having {
                    let condition = conditions.join(" AND ");
                    select.tail.push(format!("HAVING {condition}"));
                } else {
                    select.filters.extend(conditions);
                }
                select
            }
            Op::Project(items) => {
                let mut select = self.select(plan.input())?;
                let define = |item: &Assignment| (item.column, self.scalars().atom(&item.expr));
                let definitions = items.iter().map(define).collect();
                select.columns.clear();
                self.define(&mut select, definitions);
                select
            }
            Op::Join(join) => self.join(plan, join)?,
            Op::Aggregate(aggregate) => self.aggregate(plan, aggregate)?,
            Op::Window(calls) => {
                let mut select = self.up_to(plan.input(), Stage::Grouped)?;
                let define = |call: &WindowCall| (call.column, self.scalars().window(call));
                let definitions = calls.iter().map(define).collect();
                self.define(&mut select, definitions);
                select.stage = Stage::Windowed;
                select
            }
            Op::Sort(keys)
            | Op::TopN {
                keys, partition: 0, ..
            } => {
                let mut select = self.up_to(plan.input(), Stage::Windowed)?;
                select.tail.push(self.scalars().order_by(keys));
                select.stage = Stage::Sorted;
                if let Op::TopN { limit, offset, .. } = plan.op {
                    limited(select, Some(limit), offset)
                } else {
                    select
                }
            }
            &Op::Limit { limit, offset } => {
                limited(self.up_to(plan.input(), Stage::Sorted)?, limit, offset)
            }
            Op::SetOperation(set) => self.set_operation(plan, set)?,
            Op::With(cte) => {
                let definition = self.level(plan.input())?.text(self.values(&cte.columns));
                let name = self.new_alias(&cte.name);
                let (columns, query) = (numbered(cte.columns.len()), parenthesized(&definition));
                self.ctes
                    .push(format!("{name} ({columns}) AS MATERIALIZED {query}"));
                self.buffers.insert(cte.buffer, name);
                self.select(&plan.inputs[1])?
            }
            _ => {
                let error = Error::unsupported(format!("writing {} as SQL", plan.op_name()));
                return Err(error.with_hint("put the passes back in their order"));
            }
        };
        if select.from.len() > MOST_BYTES {
            return Err(Error::limit(
                "as SQL, this plan is longer than the limit of 16 MB",
            ));
        }
        Ok(select)
    }
}

fn limited(mut select: Select, limit: Option<u64>, offset: u64) -> Select {
    if let Some(limit) = limit {
        select.tail.push(format!("LIMIT {limit}"));
    }
    if offset > 0 {
        select.tail.push(format!("OFFSET {offset}"));
    }
    select.stage = Stage::Limited;
    select
}
