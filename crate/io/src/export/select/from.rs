//! What stands in FROM, joins aside: tables, constant rows and set operations.

use plan::quote::identifier;
use plan::{ColumnId, Expr, Plan, Result, Scan, SetOperation};

use super::{JoinTree, Select, Subqueries, Writer, comma_separated, numbered, parenthesized};
use crate::export::names::{table_name, written_alias};
use crate::export::scalar::type_name;

impl Writer<'_> {
    pub(super) fn scan(&mut self, plan: &Plan, scan: &Scan) -> Select {
        let (table, catalog) = (&scan.table, self.planned.catalog);
        let written = written_alias(plan, scan, self.planned.text);
        let wanted = written.unwrap_or_else(|| scan.alias.to_string());
        // The copies of an inlined CTE have the same aliases.
        let alias = if self.aliases.contains(&wanted) {
            self.new_alias(&wanted)
        } else {
            identifier(&wanted)
        };
        self.aliases.push(wanted);
        let mut source = table_name(table, catalog);
        if catalog.has_heirs(table) {
            source = format!("ONLY {source}");
        }
        if alias != identifier(&table.full_name.name) {
            source = format!("{source} AS {alias}");
        }
        let columns = scan.columns.iter();
        let names = columns.map(|&(id, at)| (id, identifier(&table.columns[at].exact_name)));
        let mut select = self.source(&source, &alias, names);
        select.joins = JoinTree::scan(&alias, self.running(plan));
        select
    }

    pub(super) fn constant_rows(&mut self, columns: &[ColumnId], rows: &[Vec<Expr>]) -> Select {
        if rows.is_empty() {
            // VALUES needs a row.
            let null = |column: &ColumnId| Expr::null(self.planned.ids[*column].ty);
            let mut select = self.constant_rows(columns, &[columns.iter().map(null).collect()]);
            select.filters.push("false".into());
            return select;
        }
        let row = |row: &Vec<Expr>| {
            if row.is_empty() {
                return "(1)".into();
            }
            let values = row.iter().map(|value| self.scalars().typed(value));
            format!("({})", comma_separated(values))
        };
        let mut list = comma_separated(rows.iter().map(row));
        if self.subqueries == Subqueries::Fenced {
            list += " OFFSET 0";
        }
        self.positional(&format!("(VALUES {list})"), columns)
    }

    pub(super) fn set_operation(&mut self, plan: &Plan, set: &SetOperation) -> Result<Select> {
        if let Some(buffer) = set.recursive {
            let name = self.new_alias("recursion");
            self.buffers.insert(buffer, name);
        }
        let mut inputs = Vec::new();
        for (input, columns) in plan.inputs.iter().zip(&set.sources) {
            let select = self.level(input)?;
            let mut values = self.values(columns);
            for (value, &column) in values.iter_mut().zip(columns) {
                // PostgreSQL wants both parts of a recursion to have the very same types.
                let ty = self.planned.ids[column].ty;
                if set.recursive.is_some() && !ty.is_opaque() {
                    *value = format!("CAST({value} AS {})", type_name(ty));
                }
            }
            inputs.push(parenthesized(&select.text(values)));
        }
        let all = if set.all { " ALL" } else { "" };
        let operator = format!(" {:?}{all} ", set.kind).to_uppercase();
        let query = parenthesized(&inputs.join(&operator));
        let Some(buffer) = set.recursive else {
            return Ok(self.positional(&query, &set.columns));
        };
        let (name, columns) = (self.buffers[&buffer].clone(), numbered(set.columns.len()));
        self.ctes.push(format!("{name} ({columns}) AS {query}"));
        Ok(self.positional(&name, &set.columns))
    }
}
