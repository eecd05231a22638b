//! A plan as a query. Each operator adds a clause to a SELECT, or, where SQL's order of clauses does not allow
//! that, starts a new one round it.

mod join;

use std::collections::HashMap;

use plan::quote::identifier;
use plan::{
    Aggregate, BufferId, ColumnId, ColumnSet, Error, Expr, Op, Plan, Predicate, Result, Scan,
    SetOperation,
};

use super::PlannedQuery;
use super::hints::JoinTree;
use super::names::{table_name, written_alias};
use super::scalar::{Scalars, type_name};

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
    let mut needed: ColumnSet = planned
        .query
        .output
        .iter()
        .map(|(_, column)| *column)
        .collect();
    plan.walk(&mut |node| {
        node.op
            .for_each_read_column(&mut |column| needed.insert(column))
    });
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
    let headers = planned
        .query
        .output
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
    (1..=count.max(1))
        .map(|number| format!("c{number}"))
        .collect::<Vec<_>>()
        .join(", ")
}

impl Select {
    fn text(&self, items: Vec<String>) -> String {
        let items = if items.is_empty() {
            "1".into()
        } else {
            items.join(", ")
        };
        let mut lines = vec![format!("SELECT {items}"), format!("FROM {}", self.from)];
        lines.extend(
            (!self.filters.is_empty()).then(|| format!("WHERE {}", self.filters.join("\n  AND "))),
        );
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
        if value
            .strip_suffix(name)
            .is_some_and(|table| table.ends_with('.'))
        {
            value.clone()
        } else {
            format!("{value} AS {name}")
        }
    }

    fn values(&self, columns: &[ColumnId]) -> Vec<String> {
        columns
            .iter()
            .map(|column| self.written[column].clone())
            .collect()
    }

    fn conditions<'p>(&self, predicates: impl IntoIterator<Item = &'p Predicate>) -> Vec<String> {
        let write = |expr: &Expr| {
            if expr.disjuncts().len() > 1 {
                self.scalars().atom(expr)
            } else {
                self.scalars().expr(expr)
            }
        };
        predicates
            .into_iter()
            .map(|predicate| write(&predicate.expr))
            .collect()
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
        self.source(
            &source,
            &alias,
            columns
                .iter()
                .zip(1..)
                .map(|(column, number)| (*column, format!("c{number}"))),
        )
    }

    /// The SELECT as a subquery in a new one's FROM.
    fn wrap(&mut self, mut select: Select) -> Select {
        self.levels.push(std::mem::take(&mut select.joins));
        if select.stage == Stage::From && self.subqueries == Subqueries::Fenced {
            select.tail.push("OFFSET 0".into());
        }
        let mut names: Vec<(ColumnId, String)> = Vec::new();
        for &column in select
            .columns
            .iter()
            .filter(|&&column| self.needed.contains(column))
        {
            let own = &self.planned.ids[column].name;
            let is_free = names.iter().all(|(_, taken)| !plan::same_name(taken, own))
                && own.len() < 40
                && identifier(own) == **own;
            names.push((
                column,
                if is_free {
                    own.to_string()
                } else {
                    format!("column__{}", column.0)
                },
            ));
        }
        let query = select.text(
            names
                .iter()
                .map(|(column, name)| self.item(*column, name))
                .collect(),
        );
        let alias = self.new_alias("sub");
        self.source(
            &format!("{} AS {alias}", parenthesized(&query)),
            &alias,
            names,
        )
    }

    /// A SELECT for `plan` with no clause later than `last`.
    fn up_to(&mut self, plan: &Plan, last: Stage) -> Result<Select> {
        let select = self.select(plan)?;
        Ok(if select.stage > last {
            self.wrap(select)
        } else {
            select
        })
    }

    fn plain(&mut self, select: Select) -> Select {
        if select.computes {
            self.wrap(select)
        } else {
            select
        }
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
                self.source(
                    &source,
                    &alias,
                    scan.columns
                        .iter()
                        .map(|&(column, at)| (column, format!("c{}", at + 1))),
                )
            }
            Op::Values { columns, rows } => {
                let nulls = [columns
                    .iter()
                    .map(|column| Expr::null(self.planned.ids[*column].ty))
                    .collect()];
                let row = |row: &Vec<Expr>| match row
                    .iter()
                    .map(|value| self.scalars().typed(value))
                    .collect::<Vec<_>>()
                {
                    values if values.is_empty() => "(1)".into(),
                    values => format!("({})", values.join(", ")),
                };
                let written: Vec<_> = if rows.is_empty() { &nulls[..] } else { rows }
                    .iter()
                    .map(row)
                    .collect();
                let fence = if self.subqueries == Subqueries::Fenced {
                    " OFFSET 0"
                } else {
                    ""
                };
                let select =
                    self.positional(&format!("(VALUES {}{fence})", written.join(", ")), columns);
                Select {
                    filters: rows
                        .is_empty()
                        .then(|| "false".into())
                        .into_iter()
                        .collect(),
                    ..select
                }
            }
            Op::Series {
                column,
                start,
                stop,
                step,
                inclusive,
            } => {
                let [start, stop, step] =
                    [start, stop, step].map(|bound| self.scalars().atom(bound));
                let mut select = self.positional(
                    &format!("generate_series({start}, {stop}, {step})"),
                    &[*column],
                );
                select
                    .filters
                    .extend((!inclusive).then(|| format!("{} <> {stop}", self.written[column])));
                select
            }
            Op::Filter(predicates) => {
                let mut select = self.select(plan.input())?;
                let is_having = select.stage == Stage::Grouped && select.tail.len() == 1;
                if select.stage > Stage::From && !is_having {
                    select = self.wrap(select);
                }
                match self.conditions(predicates) {
                    conditions if is_having => select
                        .tail
                        .push(format!("HAVING {}", conditions.join(" AND "))),
                    conditions => select.filters.extend(conditions),
                }
                select
            }
            Op::Project(items) => {
                let mut select = self.select(plan.input())?;
                let definitions = items
                    .iter()
                    .map(|item| (item.column, self.scalars().atom(&item.expr)))
                    .collect();
                select.columns.clear();
                self.define(&mut select, definitions);
                select
            }
            Op::Join(join) => self.join(plan, join)?,
            Op::Aggregate(aggregate) => self.aggregate(plan, aggregate)?,
            Op::Window(calls) => {
                let mut select = self.up_to(plan.input(), Stage::Grouped)?;
                let definitions = calls
                    .iter()
                    .map(|call| (call.column, self.scalars().window(call)))
                    .collect();
                self.define(&mut select, definitions);
                Select {
                    stage: Stage::Windowed,
                    ..select
                }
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
                self.ctes.push(format!(
                    "{name} ({}) AS MATERIALIZED {}",
                    numbered(cte.columns.len()),
                    parenthesized(&definition)
                ));
                self.buffers.insert(cte.buffer, name);
                self.select(&plan.inputs[1])?
            }
            _ => {
                return Err(
                    Error::unsupported(format!("writing {} as SQL", plan.op_name()))
                        .with_hint("put the passes back in their order"),
                );
            }
        };
        if select.from.len() > MOST_BYTES {
            return Err(Error::limit(
                "as SQL, this plan is longer than the limit of 16 MB",
            ));
        }
        Ok(select)
    }

    fn scan(&mut self, plan: &Plan, scan: &Scan) -> Select {
        let (table, catalog) = (&scan.table, self.planned.catalog);
        let wanted =
            written_alias(plan, scan, self.planned.text).unwrap_or_else(|| scan.alias.to_string());
        // The copies of an inlined CTE have the same aliases.
        let alias = if self.aliases.contains(&wanted) {
            self.new_alias(&wanted)
        } else {
            identifier(&wanted)
        };
        self.aliases.push(wanted);
        let only = if catalog.has_heirs(table) {
            "ONLY "
        } else {
            ""
        };
        let mut source = format!("{only}{}", table_name(table, catalog));
        if alias != identifier(&table.full_name.name) {
            source = format!("{source} AS {alias}");
        }
        let names = scan
            .columns
            .iter()
            .map(|&(column, at)| (column, identifier(&table.columns[at].exact_name)));
        Select {
            joins: JoinTree::scan(&alias, self.running(plan)),
            ..self.source(&source, &alias, names)
        }
    }

    fn aggregate(&mut self, plan: &Plan, aggregate: &Aggregate) -> Result<Select> {
        let mut select = self.up_to(plan.input(), Stage::From)?;
        // A computed column might be a constant or hold a subquery, and neither groups like a column.
        select = self.plain(select);
        let keys: Vec<_> = aggregate
            .groups
            .iter()
            .map(|group| self.scalars().atom(&group.expr))
            .collect();
        let mut definitions: Vec<_> = aggregate
            .groups
            .iter()
            .map(|group| group.column)
            .zip(keys.iter().cloned())
            .collect();
        definitions.extend(
            aggregate
                .aggregates
                .iter()
                .map(|call| (call.column, self.scalars().aggregate(call))),
        );
        let mut grouping = if keys.is_empty() {
            "()".into()
        } else {
            keys.join(", ")
        };
        if let Some(sets) = &aggregate.grouping_sets {
            let list = |set: &Vec<usize>| {
                format!(
                    "({})",
                    set.iter()
                        .map(|&key| &*keys[key])
                        .collect::<Vec<_>>()
                        .join(", ")
                )
            };
            let omitted = |set: &Vec<usize>| {
                (0..keys.len()).fold(0_u64, |bits, key| {
                    bits << 1 | u64::from(!set.contains(&key))
                })
            };
            let arms: String = sets
                .sets
                .iter()
                .enumerate()
                .map(|(id, set)| format!(" WHEN {} THEN {id}", omitted(set)))
                .collect();
            definitions.push((sets.id, format!("(CASE GROUPING({grouping}){arms} END)")));
            grouping = format!(
                "GROUPING SETS ({})",
                sets.sets.iter().map(list).collect::<Vec<_>>().join(", ")
            );
        }
        select.columns.clear();
        self.define(&mut select, definitions);
        Ok(Select {
            stage: Stage::Grouped,
            tail: vec![format!("GROUP BY {grouping}")],
            ..select
        })
    }

    fn set_operation(&mut self, plan: &Plan, set: &SetOperation) -> Result<Select> {
        let name = set
            .recursive
            .map(|buffer| (buffer, self.new_alias("recursion")));
        self.buffers.extend(name.clone());
        let mut inputs = Vec::new();
        for (input, columns) in plan.inputs.iter().zip(&set.sources) {
            let select = self.level(input)?;
            // PostgreSQL wants both parts of a recursion to have the very same types.
            let typed = |(value, column): (String, &ColumnId)| match self.planned.ids[*column].ty {
                ty if name.is_some() && !ty.is_opaque() => {
                    format!("CAST({value} AS {})", type_name(ty))
                }
                _ => value,
            };
            inputs.push(parenthesized(
                &select.text(
                    self.values(columns)
                        .into_iter()
                        .zip(columns)
                        .map(typed)
                        .collect(),
                ),
            ));
        }
        let operator =
            format!(" {:?}{} ", set.kind, if set.all { " ALL" } else { "" }).to_uppercase();
        let query = parenthesized(&inputs.join(&operator));
        let Some((_, name)) = name else {
            return Ok(self.positional(&query, &set.columns));
        };
        self.ctes.push(format!(
            "{name} ({}) AS {query}",
            numbered(set.columns.len())
        ));
        Ok(self.positional(&name, &set.columns))
    }
}

fn limited(mut select: Select, limit: Option<u64>, offset: u64) -> Select {
    select
        .tail
        .extend(limit.map(|limit| format!("LIMIT {limit}")));
    select
        .tail
        .extend((offset > 0).then(|| format!("OFFSET {offset}")));
    Select {
        stage: Stage::Limited,
        ..select
    }
}
