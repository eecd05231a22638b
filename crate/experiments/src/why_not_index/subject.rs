//! An index of one of the query's tables.

use engine::Run;
use io::export::table_name;
use optimizer::cost::postgres::TableUse;
use plan::physical::Node;
use plan::quote::identifier;
use plan::{
    Catalog, Error, Expr, ExprKind, IndexDefinition, IndexKey, IndexKind, IndexOrigin, KeyServes,
    Name, Result, Table,
};

pub struct Subject {
    pub index: IndexDefinition,
    /// Its own name, and those of its parts in the table's partitions.
    pub names: Vec<Name>,
    /// Each place where the query reads its table. There is at least one.
    pub uses: Vec<TableUse>,
}

pub fn table_uses(run: &Run) -> Vec<TableUse> {
    let levels = run.searches().of_query().iter();
    levels
        .flat_map(|searched| TableUse::all_of(searched))
        .collect()
}

impl Subject {
    pub fn all_of(run: &Run) -> Vec<Subject> {
        let (mut uses, mut subjects) = (table_uses(run), Vec::new());
        while let Some(table) = uses.first().map(|first| first.scan.table.clone()) {
            let own: Vec<TableUse> = uses
                .extract_if(.., |it| it.scan.table.id == table.id)
                .collect();
            subjects.extend(table.all_indexes().into_iter().map(|index| Subject {
                names: names_with_parts(run.database().catalog(), &table, &index.name),
                uses: own.clone(),
                index,
            }));
        }
        subjects
    }

    pub fn named(mut all: Vec<Subject>, names: &[String]) -> Result<Vec<Subject>> {
        if let Some(unknown) = names
            .iter()
            .find(|name| !all.iter().any(|it| it.index.answers_to(name)))
        {
            let known = all.iter().map(|it| &it.index.name);
            return Err(Error::unknown(
                "index of this query's tables",
                unknown,
                known,
            ));
        }
        all.retain(|it| names.iter().any(|name| it.index.answers_to(name)));
        Ok(all)
    }

    pub fn table(&self) -> &Table {
        &self.uses[0].scan.table
    }

    pub fn scan_in<'n>(&self, root: &'n Node) -> Option<&'n Node> {
        scan_through(root, &self.names)
    }

    /// As CREATE INDEX has it after the table's name.
    pub fn definition(&self, run: &Run) -> String {
        let (index, table) = (&self.index, self.table());
        let key = |key: &IndexKey| {
            let direction = if key.descending { " DESC" } else { "" };
            let class = if key.serves == KeyServes::Equality {
                " text_pattern_ops"
            } else {
                ""
            };
            format!("{}{class}{direction}", self.sql(&key.expr, run))
        };
        let mut parts = Vec::new();
        if let IndexKind::Other(kind) = &index.kind {
            parts.push(kind.to_string());
        }
        if !index.keys.is_empty() {
            parts.push(format!(
                "({})",
                index.keys.iter().map(key).collect::<Vec<_>>().join(", ")
            ));
        }
        if !index.included.is_empty() {
            let names = index
                .included
                .iter()
                .map(|&at| identifier(&table.columns[at].exact_name));
            parts.push(format!(
                "INCLUDE ({})",
                names.collect::<Vec<_>>().join(", ")
            ));
        }
        parts.extend(
            index
                .predicate
                .iter()
                .map(|it| format!("WHERE {}", self.sql(it, run))),
        );
        parts.join(" ")
    }

    /// Of one of the index's own expressions.
    pub fn sql(&self, stored: &Expr, run: &Run) -> String {
        with_names(stored, run, |column| {
            Some(&self.table().columns[column.0 as usize].exact_name)
        })
    }

    pub fn drop_statement(&self, run: &Run) -> Option<String> {
        let qualified = table_name(self.table(), run.database().catalog());
        let schema = qualified.strip_suffix(&identifier(&self.table().full_name.name))?;
        let is_free = self.index.origin == IndexOrigin::CreateIndex && self.index.parent.is_none();
        is_free.then(|| format!("DROP INDEX {schema}{};", identifier(&self.index.name)))
    }
}

/// An expression as SQL, with its columns bare.
pub fn with_names<'t>(
    expr: &Expr,
    run: &Run,
    name: impl Fn(plan::ColumnId) -> Option<&'t Name>,
) -> String {
    let named = expr.replace(&mut |part| {
        let text = identifier(name(part.as_column()?)?);
        Some(Expr::new(ExprKind::Parameter(text.into()), [], part.ty))
    });
    run.ids().bare().expr(&named)
}

pub fn names_with_parts(catalog: &Catalog, table: &Table, index: &Name) -> Vec<Name> {
    let mut names = vec![index.clone()];
    for part in catalog
        .descendants(table.id)
        .into_iter()
        .flat_map(|it| &it.indexes)
    {
        if part
            .parent
            .as_ref()
            .is_some_and(|parent| names.contains(parent))
        {
            names.push(part.name.clone());
        }
    }
    names
}

/// The first scan of a table that goes through one of these indexes.
pub fn scan_through<'n>(root: &'n Node, names: &[Name]) -> Option<&'n Node> {
    let mut found = None;
    root.walk(&mut |node| {
        if found.is_none()
            && node.table.is_some()
            && node.indexes().iter().any(|it| names.contains(it))
        {
            found = Some(node);
        }
    });
    found
}
