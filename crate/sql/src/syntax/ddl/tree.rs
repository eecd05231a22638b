//! What we keep of the statements that define things.

use sqlparser::ast::{Expr, Ident, ObjectName, Query};

#[derive(Debug)]
pub(crate) enum Definition {
    Table(NewTable),
    View(NewView),
    /// ALTER TABLE, ALTER VIEW and CREATE INDEX. With `is_only`, the table's children are left as they are.
    Alter {
        name: ObjectName,
        if_exists: bool,
        is_only: bool,
        actions: Vec<Action>,
    },
    RenameTables(Vec<(ObjectName, ObjectName)>),
    /// DROP INDEX, or ALTER INDEX … RENAME. Only MySQL and SQL Server name the table.
    Indexes {
        names: Vec<ObjectName>,
        table: Option<ObjectName>,
        new_name: Option<Ident>,
    },
    /// ALTER INDEX … ATTACH PARTITION.
    AttachIndex {
        whole: ObjectName,
        part: ObjectName,
    },
    Statistics(NewStatistics),
    DropStatistics(Vec<ObjectName>),
    Drop {
        object: Object,
        names: Vec<ObjectName>,
        if_exists: bool,
        cascades: bool,
    },
    Enum(ObjectName, Vec<String>),
    Composite(ObjectName, Vec<Element>),
    Domain {
        name: ObjectName,
        base: TypeName,
        default: Option<Box<Expr>>,
        collation: Option<ObjectName>,
        checks: Vec<DomainCheck>,
    },
    AlterType(ObjectName, TypeChange),
    Schema(Ident),
    RenameSchema(Ident, Ident),
    Sequence {
        name: ObjectName,
        clash: Clash,
        options: SequenceOptions,
    },
    AlterSequence(ObjectName, SequenceOptions),
    /// `SELECT setval(sequence, value, is_called)`, with the value as a query.
    SetSequence {
        sequence: Box<Expr>,
        value: Box<Query>,
        is_called: Option<Box<Expr>>,
    },
    Refresh {
        name: ObjectName,
        has_data: bool,
    },
    /// With no names, of every table.
    Analyze(Vec<ObjectName>),
    /// TRUNCATE, or DELETE with no condition.
    Empty {
        statement: &'static str,
        names: Vec<ObjectName>,
    },
    /// One that turned out to change nothing that we keep.
    Skipped,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Object {
    Table,
    View,
    Schema,
    Sequence,
    Type,
}

#[derive(Debug, Default)]
pub(crate) struct TypeName {
    /// Its words and arguments in lower case, as in `character varying(20)`. Empty where there is no type.
    pub text: String,
    /// If it is one name, which may be that of an enum or a domain.
    pub name: Option<ObjectName>,
    /// Those of MySQL's `ENUM(…)`.
    pub labels: Option<Vec<String>>,
}

#[derive(Debug)]
pub(crate) enum DomainCheck {
    NotNull,
    /// Its first and last token.
    Condition(usize, usize),
}

#[derive(Debug)]
pub(crate) enum TypeChange {
    AddLabel {
        label: String,
        if_not_exists: bool,
        before: Option<String>,
        after: Option<String>,
    },
    RenameLabel(String, String),
    Rename(Ident),
    SetSchema(Ident),
    /// Any change to those of a composite type.
    Attributes,
    AddCheck(DomainCheck),
}

#[derive(Debug)]
pub(crate) struct NewName {
    pub name: ObjectName,
    pub is_temporary: bool,
    pub clash: Clash,
}

/// What to do when the name is taken.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Clash {
    Fail,
    Keep,
    Replace,
}

#[derive(Debug)]
pub(crate) struct NewTable {
    pub name: NewName,
    pub elements: Vec<Element>,
    pub query: Option<Box<Query>>,
    /// False after WITH NO DATA.
    pub has_data: bool,
}

#[derive(Debug)]
pub(crate) struct NewView {
    pub name: NewName,
    pub columns: Vec<Ident>,
    /// The query's first and last token.
    pub body: (usize, usize),
    pub is_materialized: bool,
    pub has_data: bool,
}

/// A PRIMARY KEY or UNIQUE constraint.
#[derive(Debug)]
pub(crate) struct KeyConstraint {
    pub name: Option<Ident>,
    pub columns: Vec<Ident>,
    pub options: IndexOptions,
}

#[derive(Debug, Default)]
pub(crate) struct IndexOptions {
    pub included: Vec<Ident>,
    pub fill_factor: Option<u8>,
    pub keeps_duplicates: bool,
}

#[derive(Debug, Default)]
pub(crate) struct NewIndex {
    pub name: Option<Ident>,
    pub method: Option<plan::Name>,
    pub keys: Vec<NewKey>,
    pub options: IndexOptions,
    /// The inner `None` stands for one that could not be parsed.
    pub predicate: Option<Option<Box<Expr>>>,
    pub is_unique: bool,
    pub is_exclusion: bool,
    pub if_not_exists: bool,
}

impl NewIndex {
    /// Its columns, if it is on nothing else and on all the rows.
    pub fn plain_columns(&self) -> Option<Vec<&Ident>> {
        if self.predicate.is_some() || self.is_exclusion {
            return None;
        }
        let columns = self.keys.iter().map(|key| match &key.value {
            KeyValue::Column(name) if key.is_plain => Some(name),
            _ => None,
        });
        columns.collect()
    }
}

#[derive(Debug)]
pub(crate) struct NewKey {
    pub value: KeyValue,
    pub collation: Option<ObjectName>,
    /// Such as `text_pattern_ops`.
    pub has_pattern_class: bool,
    pub descending: bool,
    pub nulls_first: Option<bool>,
    /// Nothing but single words follow its value.
    pub is_plain: bool,
}

impl NewKey {
    pub fn new(value: KeyValue) -> NewKey {
        NewKey {
            value,
            collation: None,
            has_pattern_class: false,
            descending: false,
            nulls_first: None,
            is_plain: true,
        }
    }
}

#[derive(Debug)]
pub(crate) enum KeyValue {
    Column(Ident),
    Expression(Box<Expr>),
    /// It could not be parsed.
    Unread,
}

#[derive(Debug)]
pub(crate) struct NewStatistics {
    pub name: Option<Ident>,
    pub kinds: Vec<Ident>,
    pub columns: Vec<Ident>,
    pub table: ObjectName,
    pub if_not_exists: bool,
}

/// A part of a table's definition. A key's `name` is that of its constraint.
#[derive(Debug)]
pub(crate) enum Element {
    Column {
        name: Ident,
        ty: TypeName,
    },
    Nullable(Ident, bool),
    Collation(Ident, ObjectName),
    Default(Ident, Option<Box<Expr>>),
    /// Numbered by a sequence of its own.
    Numbered(Ident, plan::NumberingKind, SequenceOptions),
    /// Computed from the row's other columns.
    Generated(Ident, Box<Expr>),
    /// MySQL's FIRST, or AFTER another column.
    Position(Ident, Option<Ident>),
    /// MySQL's `AUTO_INCREMENT = n`.
    NextNumber(i64),
    PrimaryKey(KeyConstraint),
    Unique(KeyConstraint),
    /// `PRIMARY KEY USING INDEX`, or the same for UNIQUE, which the index already is.
    KeyFromIndex {
        name: Option<Ident>,
        index: Ident,
        is_primary: bool,
    },
    /// With `may_wait`, the other table need not exist yet.
    ForeignKey {
        name: Option<Ident>,
        columns: Vec<Ident>,
        table: ObjectName,
        referenced: Vec<Ident>,
        may_wait: bool,
    },
    Index(NewIndex),
    FillFactor(u8),
    PartitionBy(Vec<Expr>),
    PartitionOf(ObjectName, Bounds),
    Inherits(ObjectName),
    /// The table has the attributes of this type as its columns.
    OfType(ObjectName),
    /// Its rows are on another server.
    Foreign,
    /// This table takes the other's columns, and whatever else is included.
    Like {
        table: ObjectName,
        included: Included,
    },
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Included {
    pub defaults: bool,
    pub generated: bool,
    pub identity: bool,
    pub indexes: bool,
}

#[derive(Debug)]
pub(crate) enum Bounds {
    Range { from: Vec<Expr>, to: Vec<Expr> },
    List(Vec<Expr>),
    Hash,
    Default,
}

/// What is `None` stays as it is.
#[derive(Debug, Default)]
pub(crate) struct SequenceOptions {
    pub name: Option<ObjectName>,
    pub start: Option<i64>,
    pub increment: Option<i64>,
    pub minimum: Option<i64>,
    pub maximum: Option<i64>,
    pub cycles: Option<bool>,
    pub restart: Option<Restart>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Restart {
    AtStart,
    At(i64),
}

/// One change of an ALTER TABLE.
#[derive(Debug)]
pub(crate) enum Action {
    Add {
        elements: Vec<Element>,
        if_not_exists: bool,
    },
    DropColumn {
        name: Ident,
        if_exists: bool,
        cascades: bool,
    },
    RenameColumn(Ident, Ident),
    ChangeType {
        name: Ident,
        ty: TypeName,
        using: Option<Box<Expr>>,
    },
    /// The column keeps its values, but is no longer numbered or generated.
    MakePlain(Ident),
    AlterNumbering(Ident, SequenceOptions),
    /// Of a constraint or an index.
    DropConstraint(Ident),
    RenameConstraint(Ident, Ident),
    DropPrimaryKey,
    SwitchRowSecurity(bool),
    Rename(ObjectName),
    SetSchema(Ident),
    Attach(ObjectName, Bounds),
    Detach(ObjectName),
    Inherit(ObjectName),
    Disinherit(ObjectName),
    /// Without a name, all of them.
    SwitchTrigger {
        name: Option<Ident>,
        is_enabled: bool,
    },
    /// SQL Server's NOCHECK.
    StopChecking,
}

impl Action {
    /// Whether it adds an index that is not plain, which is of no use to a table that we do not have.
    pub fn adds_special_index(&self) -> bool {
        let Action::Add { elements, .. } = self else {
            return false;
        };
        matches!(&elements[..], [Element::Index(index)] if index.plain_columns().is_none())
    }

    pub fn only_drops(&self) -> bool {
        match self {
            Action::Add { elements, .. } => matches!(elements[..], [Element::Default(_, None)]),
            action => matches!(action, Action::DropConstraint(_) | Action::MakePlain(_)),
        }
    }
}
