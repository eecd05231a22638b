//! What the schema declares: tables, keys, indexes and views.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{DataType, Error, Expr, Result};

pub type Name = Arc<str>;

/// Never reused within a catalog, so statistics and storage can be keyed by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TableId(pub u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ColumnDefinition {
    pub name: Name,
    #[serde(with = "crate::wire::whole_type")]
    pub ty: DataType,
    pub nullable: bool,
    /// What an INSERT that omits the column stores.
    #[serde(skip)]
    /// For a generated column it reads the others, with their positions as ids.
    pub default: Option<Expr>,
}

/// Columns are given by their position in their table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ForeignKey {
    pub columns: Vec<usize>,
    pub table: TableId,
    pub referenced: Vec<usize>,
}

/// A foreign key to a table that a script has yet to create.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AwaitedKey {
    pub columns: Vec<usize>,
    pub table: Name,
    /// None stand for the primary key.
    pub referenced: Vec<Name>,
}

impl AwaitedKey {
    pub fn resolve(&self, target: &Table) -> Result<ForeignKey> {
        let referenced = match &target.primary_key {
            Some(key) if self.referenced.is_empty() => key.clone(),
            _ => self.referenced.iter().map(|name| target.column(name)).collect::<Result<_>>()?,
        };
        if referenced.len() != self.columns.len() {
            return Err(Error::input(format!("a foreign key does not match the key of {}", target.name)));
        }
        Ok(ForeignKey { columns: self.columns.clone(), table: target.id, referenced })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Index {
    pub name: Name,
    pub columns: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub id: TableId,
    pub name: Name,
    pub columns: Vec<ColumnDefinition>,
    pub primary_key: Option<Vec<usize>>,
    /// UNIQUE constraints and unique indexes. Unlike the primary key, they admit repeated NULLs.
    pub unique: Vec<Vec<usize>>,
    pub foreign_keys: Vec<ForeignKey>,
    pub awaited_keys: Vec<AwaitedKey>,
    pub indexes: Vec<Index>,
    /// The table of which this is a partition. Reading that one reads this one too.
    pub parent: Option<TableId>,
}

impl Table {
    /// A table with no constraints. `Catalog::add_table` gives it its id.
    pub fn new(name: impl Into<Name>, columns: Vec<ColumnDefinition>) -> Table {
        Table {
            id: TableId(0),
            name: name.into(),
            columns,
            primary_key: None,
            unique: Vec::new(),
            foreign_keys: Vec::new(),
            awaited_keys: Vec::new(),
            indexes: Vec::new(),
            parent: None,
        }
    }

    pub fn find_column(&self, name: &str) -> Option<usize> {
        position_by_name(self.columns.iter().map(|column| &*column.name), name)
    }

    pub fn column(&self, name: &str) -> Result<usize> {
        self.find_column(name).ok_or_else(|| {
            let names = self.columns.iter().map(|column| &column.name);
            Error::unknown(&format!("column of {}", self.name), name, names)
        })
    }

    /// The primary key, then the unique constraints.
    pub fn keys(&self) -> impl Iterator<Item = &[usize]> {
        self.primary_key.iter().chain(&self.unique).map(Vec::as_slice)
    }
}

/// Kept as text and bound again at each use.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub name: Name,
    pub columns: Vec<Name>,
    pub query: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Catalog {
    tables: Vec<Arc<Table>>,
    views: Vec<Arc<View>>,
    next_id: u32,
    pub session: crate::Session,
}

impl Catalog {
    /// In the order of their creation.
    pub fn tables(&self) -> &[Arc<Table>] {
        &self.tables
    }

    pub fn views(&self) -> &[Arc<View>] {
        &self.views
    }

    pub fn find_table(&self, name: &str) -> Option<&Arc<Table>> {
        position_by_name(self.tables.iter().map(|table| &*table.name), name).map(|i| &self.tables[i])
    }

    pub fn find_view(&self, name: &str) -> Option<&Arc<View>> {
        position_by_name(self.views.iter().map(|view| &*view.name), name).map(|i| &self.views[i])
    }

    pub fn table(&self, name: &str) -> Result<&Arc<Table>> {
        self.find_table(name).ok_or_else(|| {
            let tables = self.tables.iter().map(|table| &table.name);
            Error::unknown("table", name, tables.chain(self.views.iter().map(|view| &view.name)))
        })
    }

    pub fn table_by_id(&self, id: TableId) -> Option<&Arc<Table>> {
        self.tables.iter().find(|table| table.id == id)
    }

    pub fn partitions(&self, parent: TableId) -> impl Iterator<Item = &Arc<Table>> {
        self.tables.iter().filter(move |table| table.parent == Some(parent))
    }

    pub fn table_mut(&mut self, id: TableId) -> Option<&mut Table> {
        self.tables.iter_mut().find(|table| table.id == id).map(Arc::make_mut)
    }

    /// The id that the next table will get, for a foreign key from a table to itself.
    pub fn next_table_id(&self) -> TableId {
        TableId(self.next_id)
    }

    pub fn add_table(&mut self, table: Table) -> Result<TableId> {
        self.refuse_taken(&table.name)?;
        let id = self.next_table_id();
        self.next_id += 1;
        let table = Table { id, ..table };
        let awaits = |key: &AwaitedKey| same_name(&key.table, &table.name);
        for waiting in self.tables.iter_mut().filter(|other| other.awaited_keys.iter().any(awaits)) {
            let waiting = Arc::make_mut(waiting);
            for key in waiting.awaited_keys.extract_if(.., |key| awaits(key)) {
                waiting.foreign_keys.push(key.resolve(&table)?);
            }
        }
        self.tables.push(Arc::new(table));
        Ok(id)
    }

    pub fn add_view(&mut self, view: View) -> Result<()> {
        self.refuse_taken(&view.name)?;
        self.views.push(Arc::new(view));
        Ok(())
    }

    /// Foreign keys that point at the table go with it.
    pub fn drop_table(&mut self, id: TableId) {
        self.tables.retain(|table| table.id != id);
        for table in &mut self.tables {
            if table.foreign_keys.iter().any(|key| key.table == id) {
                Arc::make_mut(table).foreign_keys.retain(|key| key.table != id);
            }
        }
    }

    pub fn drop_view(&mut self, name: &str) {
        self.views.retain(|view| !same_name(&view.name, name));
    }

    fn refuse_taken(&self, name: &str) -> Result<()> {
        if self.find_table(name).is_some() || self.find_view(name).is_some() {
            return Err(Error::input(format!("a table or view named \"{name}\" already exists")));
        }
        Ok(())
    }
}

/// Names keep the case in which they were declared, and match in any case.
pub fn same_name(a: &str, b: &str) -> bool {
    let folded = |name| str::chars(name).flat_map(char::to_lowercase);
    a.eq_ignore_ascii_case(b) || (a.len() == b.len() && !a.is_ascii() && folded(a).eq(folded(b)))
}

/// An exact match wins over one that differs in case.
fn position_by_name<'a>(mut names: impl Iterator<Item = &'a str> + Clone, wanted: &str) -> Option<usize> {
    names.clone().position(|name| name == wanted).or_else(|| names.position(|name| same_name(name, wanted)))
}
