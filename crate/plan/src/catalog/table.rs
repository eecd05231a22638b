//! A table's columns and keys, and views.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Collation, FullName, IndexDefinition, Name, Numbering, NumberingKind, PartitionBounds,
    Partitioning, Relation, Typing, WrittenName, same_name,
};
use crate::{DataType, Error, Expr, Result};

/// Never reused within a catalog, so statistics and storage can be keyed by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TableId(pub u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ColumnDefinition {
    /// In the case in which it was declared.
    pub name: Name,
    /// Its name in PostgreSQL, which folds a name without quotes to lower case.
    pub exact_name: Name,
    /// It comes from a data file, or from an engine in which case never matters.
    pub ignores_case: bool,
    #[serde(with = "crate::wire::whole_type")]
    pub ty: DataType,
    pub typing: Typing,
    pub collation: Option<Collation>,
    /// It was declared with a collation such as "C", so PostgreSQL too orders it by its bytes.
    pub by_bytes: bool,
    pub nullable: bool,
    /// What an INSERT that omits the column stores.
    #[serde(skip)]
    pub default: Option<Expr>,
    /// It takes the place of a default.
    pub numbering: Option<Numbering>,
    /// A generated column's formula, which reads the other columns with their positions as ids.
    #[serde(skip)]
    pub generated: Option<Expr>,
    /// Why we do not know its values, if we do not. A query that reads it is planned, but not run.
    pub unknown: Option<Name>,
}

impl ColumnDefinition {
    /// A column without constraints, whose name is exact as it stands.
    pub fn new(name: impl Into<Name>, ty: DataType) -> ColumnDefinition {
        let name = name.into();
        ColumnDefinition {
            exact_name: name.clone(),
            ignores_case: false,
            name,
            ty,
            typing: Typing::Strict,
            collation: None,
            by_bytes: false,
            nullable: true,
            default: None,
            numbering: None,
            generated: None,
            unknown: None,
        }
    }

    pub fn is_numbered_as(&self, kind: NumberingKind) -> bool {
        self.numbering.iter().any(|own| own.kind == kind)
    }

    /// A column that a data file names.
    pub fn of_file(name: impl Into<Name>, ty: DataType) -> ColumnDefinition {
        ColumnDefinition {
            ignores_case: true,
            ..ColumnDefinition::new(name, ty)
        }
    }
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
    pub table: FullName,
    /// None stand for the primary key.
    pub referenced: Vec<Name>,
}

impl AwaitedKey {
    pub fn resolve(&self, target: &Table) -> Result<ForeignKey> {
        let named = self.referenced.iter().map(|name| target.column(name));
        let referenced = match &target.primary_key {
            Some(key) if self.referenced.is_empty() => key.clone(),
            _ => named.collect::<Result<_>>()?,
        };
        if referenced.len() != self.columns.len() {
            let message = format!("a foreign key does not match the key of {}", target.name);
            return Err(Error::input(message));
        }
        Ok(ForeignKey {
            columns: self.columns.clone(),
            table: target.id,
            referenced,
        })
    }
}

/// What the name of a constraint, or of a unique index, stands for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Constraint {
    PrimaryKey,
    Unique(Vec<usize>),
    ForeignKey(Vec<usize>),
}

/// What CREATE STATISTICS asks ANALYZE to gather about several columns together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StatisticsObject {
    pub name: Name,
    pub columns: Vec<usize>,
    /// Whether to count distinct combinations, measure dependencies and list common combinations.
    pub distinct: bool,
    pub dependencies: bool,
    pub common: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub id: TableId,
    /// What plans and scenarios call it, and `Catalog::table` finds it by: its name as declared, or
    /// `schema.name` where that alone would mean another table.
    pub name: Name,
    /// What SQL for PostgreSQL must call it.
    pub full_name: FullName,
    pub columns: Vec<ColumnDefinition>,
    pub primary_key: Option<Vec<usize>>,
    /// UNIQUE constraints and unique indexes. Unlike the primary key, they admit repeated NULLs.
    pub unique: Vec<Vec<usize>>,
    pub foreign_keys: Vec<ForeignKey>,
    pub awaited_keys: Vec<AwaitedKey>,
    /// In the order of their creation, with those of keys.
    pub indexes: Vec<IndexDefinition>,
    pub statistics: Vec<StatisticsObject>,
    /// The percentage of each page that new rows fill, if it was stated.
    pub fill_factor: Option<u8>,
    /// Policies, which we do not read, may hide some of its rows from some roles.
    pub has_row_security: bool,
    pub constraint_names: Vec<(Name, Constraint)>,
    /// The table of which this is a partition, or those from which it inherits. Its rows are theirs too.
    pub parents: Vec<TableId>,
    /// Which of its parent's rows a partition holds.
    pub bounds: Option<PartitionBounds>,
    /// A scan of a partitioned table gives the rows of all its partitions.
    pub partitioning: Option<Partitioning>,
    /// For a materialized view, the query that REFRESH runs.
    pub materialized: Option<Arc<View>>,
    /// Why we do not know which rows it has, if we do not. A query that reads it is planned, but not run.
    pub unknown_rows: Option<Name>,
}

impl Table {
    /// A table of the public schema with no constraints. `Catalog::add_table` gives it its id.
    pub fn new(name: impl Into<Name>, columns: Vec<ColumnDefinition>) -> Table {
        let name = name.into();
        Table {
            id: TableId(0),
            full_name: FullName::public(name.clone()),
            name,
            columns,
            primary_key: None,
            unique: Vec::new(),
            foreign_keys: Vec::new(),
            awaited_keys: Vec::new(),
            indexes: Vec::new(),
            statistics: Vec::new(),
            fill_factor: None,
            constraint_names: Vec::new(),
            parents: Vec::new(),
            bounds: None,
            partitioning: None,
            materialized: None,
            unknown_rows: None,
            has_row_security: false,
        }
    }

    /// An exact match wins over one that differs in case.
    pub fn find_column(&self, name: &str) -> Option<usize> {
        let is_alike = |column: &ColumnDefinition| same_name(&column.name, name);
        self.exact_column(name)
            .or_else(|| self.columns.iter().position(is_alike))
    }

    pub fn exact_column(&self, name: &str) -> Option<usize> {
        let mut columns = self.columns.iter();
        columns.position(|column| *column.exact_name == *name)
    }

    pub fn column(&self, name: &str) -> Result<usize> {
        self.find_column(name).ok_or_else(|| {
            let names = self.columns.iter().map(|column| &column.name);
            Error::unknown(&format!("column of {}", self.name), name, names)
        })
    }

    /// Whether all of its rows and values are known.
    pub fn is_known(&self) -> bool {
        self.unknown_rows.is_none() && self.columns.iter().all(|column| column.unknown.is_none())
    }

    /// Fails unless its rows are known, and the values of the columns at these positions.
    pub fn refuse_unknown(&self, positions: impl IntoIterator<Item = usize>) -> Result<()> {
        let table = &self.name;
        if let Some(reason) = &self.unknown_rows {
            return Err(Error::unsupported(format!("reading {table}, {reason},")));
        }
        for column in positions.into_iter().filter_map(|at| self.columns.get(at)) {
            if let Some(reason) = &column.unknown {
                let construct = format!("reading {table}.{}, {reason},", column.name);
                return Err(Error::unsupported(construct));
            }
        }
        Ok(())
    }

    pub fn is_in_primary_key(&self, position: usize) -> bool {
        self.primary_key.iter().any(|key| key.contains(&position))
    }

    pub fn partition_keys_mut(&mut self) -> &mut [Expr] {
        match &mut self.partitioning {
            Some(partitioning) => &mut partitioning.keys,
            None => &mut [],
        }
    }

    /// The primary key, then the unique constraints.
    pub fn keys(&self) -> impl Iterator<Item = &[usize]> {
        self.primary_key
            .iter()
            .chain(&self.unique)
            .map(Vec::as_slice)
    }
}

/// Kept as text and bound again at each use.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// Like a table's.
    pub name: Name,
    pub full_name: FullName,
    pub columns: Vec<Name>,
    pub query: String,
    /// The search path under which it was created.
    pub search_path: Vec<Name>,
    pub reads: Vec<ViewedTable>,
    /// The views that it reads, each with the name that it has now.
    pub inner_views: Vec<(WrittenName, FullName)>,
}

impl View {
    /// Whether its own text names the table or the view.
    pub fn reads(&self, relation: Relation) -> bool {
        let id = relation.table().map(|table| table.id);
        let mut views = self.inner_views.iter();
        self.reads.iter().any(|viewed| Some(viewed.table) == id)
            || views.any(|(_, name)| name == relation.full_name())
    }
}

/// What a name in a view meant when the view was created. Later changes to the table leave the view as it was.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ViewedTable {
    pub written: WrittenName,
    pub table: TableId,
    /// The name that each column had then, and its position now.
    pub columns: Vec<(Name, usize)>,
}
