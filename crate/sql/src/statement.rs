//! What a bound statement changes, and what that does to a catalog.

use plan::{
    Catalog, Expr, FullName, Lifetime, Moves, Name, Query, Result, Sequence, Table, TableId,
    Trigger, UserFunction, UserType, Value, View, Write,
};

#[derive(Debug)]
pub enum Change {
    /// `table.id` is the id that the table will get. `rows` is the query of CREATE TABLE AS.
    CreateTable {
        table: Table,
        replaces: Option<TableId>,
        rows: Option<Query>,
    },
    /// The table's new definition, and where the values of each of its columns come from.
    AlterTable {
        table: Table,
        sources: Vec<Source>,
    },
    DropTable(TableId),
    /// It replaces any view of that name.
    CreateView(View),
    DropView(FullName),
    CreateSchema(Name),
    DropSchema(Name),
    DefineSequence(FullName, Sequence),
    DropSequence(FullName),
    /// `setval`: the sequence stands at the query's one value.
    SetSequence {
        sequence: FullName,
        value: Query,
        is_called: bool,
    },
    DefineType(UserType),
    DropType(FullName),
    Configure(Configure),
    Assign(crate::Assignment),
    /// The table's triggers, in place of those that it had.
    SetTriggers(TableId, Vec<Trigger>),
    DefineFunction(Name, Vec<Write>),
    DeclareFunction(UserFunction),
    DropFunction(UserFunction),
    /// A query calls a function of the script's, which we do not run.
    Call(Name),
    Insert(Insert),
    /// Fills a materialized view.
    Refresh {
        table: TableId,
        query: Query,
    },
    /// The engine did not check the table's foreign keys, so its rows may break them.
    Unenforced(TableId),
    /// A statement that removes rows, which we can follow only where there are none.
    Empty {
        table: TableId,
        statement: &'static str,
    },
    Analyze(Vec<TableId>),
    /// A statement that we do not run. This is its kind, such as `GRANT`.
    Skipped(String),
    /// Something that the user should know.
    Note(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// The column that had this position.
    Kept(usize),
    /// The same, through an expression that reads the old columns with their positions as ids.
    Converted(usize, Expr),
    /// Its default, numbering or formula.
    New,
}

impl Source {
    pub fn unchanged(table: &Table) -> Vec<Source> {
        (0..table.columns.len()).map(Source::Kept).collect()
    }

    pub fn origin(&self) -> Option<usize> {
        match self {
            Source::Kept(at) | Source::Converted(at, _) => Some(*at),
            Source::New => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Configure {
    Set {
        setting: &'static str,
        value: Vec<Name>,
        lifetime: Lifetime,
    },
    BeginTransaction,
    EndTransaction,
    /// `RESET ALL`, `\connect`, or the end of a dump.
    Reconnect,
}

#[derive(Debug)]
pub struct Insert {
    pub table: TableId,
    /// The positions of the columns that the rows are for.
    pub columns: Vec<usize>,
    pub rows: Rows,
    pub is_copy: bool,
}

/// Values of their columns' types.
#[derive(Debug)]
pub enum Rows {
    Values(Vec<Vec<Cell>>),
    Query(Query),
}

#[derive(Clone, Debug)]
pub enum Cell {
    Value(Value),
    Default,
    /// `nextval`.
    Next(Box<FullName>),
}

impl Change {
    /// The table keeps its columns.
    pub fn redefine(table: Table) -> Change {
        let sources = Source::unchanged(&table);
        Change::AlterTable { table, sources }
    }

    /// Puts every sequence that numbers a column of the table in this state.
    pub(crate) fn set_sequences(table: &Table, state: Sequence) -> impl Iterator<Item = Change> {
        let numberings = table.columns.iter().flat_map(|column| &column.numbering);
        numberings.map(move |own| Change::DefineSequence(own.sequence.clone(), state))
    }

    /// Makes the change to the schema, if there is one. Storing rows is the caller's work.
    pub fn apply_to(self, catalog: &mut Catalog) -> Result<()> {
        match self {
            Change::CreateTable {
                table, replaces, ..
            } => {
                if let Some(old) = replaces {
                    catalog.drop_table(old);
                }
                catalog.add_table(table)?;
            }
            Change::AlterTable { table, sources } => {
                let old = catalog.table_by_id(table.id);
                let old_width = old.map_or(0, |old| old.columns.len());
                let origins = sources.iter().map(Source::origin);
                if !origins.clone().take(old_width).eq((0..old_width).map(Some)) {
                    catalog.follow_columns(table.id, &Moves::new(old_width, origins));
                }
                catalog.replace_table(table)?;
            }
            Change::DropTable(table) => catalog.drop_table(table),
            Change::CreateView(view) => {
                catalog.drop_view(&view.full_name);
                catalog.add_view(view)?;
            }
            Change::DropView(name) => catalog.drop_view(&name),
            Change::CreateSchema(name) => catalog.add_schema(name),
            Change::DropSchema(name) => catalog.drop_schema(&name),
            Change::DefineSequence(name, sequence) => {
                catalog.sequences.insert(name, sequence);
            }
            Change::DropSequence(name) => {
                catalog.sequences.remove(&name);
            }
            Change::DefineType(defined) => {
                catalog.types.retain(|ty| ty.name != defined.name);
                catalog.types.push(defined);
            }
            Change::DropType(name) => catalog.types.retain(|ty| ty.name != name),
            Change::Configure(configure) => catalog.configure(|configuration| match configure {
                Configure::Set {
                    setting,
                    value,
                    lifetime,
                } => configuration.set(setting, value, lifetime),
                Configure::BeginTransaction => configuration.begin_transaction(),
                Configure::EndTransaction => configuration.end_transaction(),
                Configure::Reconnect => configuration.reconnect(),
            }),
            Change::SetTriggers(table, triggers) => {
                catalog.triggers.retain(|trigger| trigger.table != table);
                catalog.triggers.extend(triggers);
            }
            Change::DefineFunction(name, writes) => {
                catalog.functions.insert(name, writes);
            }
            Change::DeclareFunction(function) => {
                catalog.user_functions.retain(|known| *known != function);
                catalog.user_functions.push(function);
            }
            Change::DropFunction(function) => {
                catalog.user_functions.retain(|known| *known != function)
            }
            Change::SetSequence { .. }
            | Change::Assign(_)
            | Change::Call(_)
            | Change::Insert(_)
            | Change::Refresh { .. }
            | Change::Unenforced(_)
            | Change::Empty { .. }
            | Change::Analyze(_)
            | Change::Skipped(_)
            | Change::Note(_) => {}
        }
        Ok(())
    }
}
