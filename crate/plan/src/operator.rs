//! The relational operators. Logical and physical plans are one type: physical choices are fields.

use std::sync::Arc;

use crate::{
    AggregateFunction, BufferId, ColumnId, ColumnSet, Expr, ExprKind, Index, Name, Predicate,
    Table, WindowFunction,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    Scan(Scan),
    /// Literal rows. With none, it is the empty result; `SELECT 1` reads one row of no columns.
    Values {
        columns: Vec<ColumnId>,
        rows: Vec<Vec<Expr>>,
    },
    /// `range` and `generate_series`. The bounds read no columns.
    Series {
        column: ColumnId,
        start: Expr,
        stop: Expr,
        step: Expr,
        inclusive: bool,
    },
    /// Keeps the rows for which every predicate is true.
    Filter(Vec<Predicate>),
    /// Outputs exactly these columns.
    Project(Vec<Assignment>),
    /// Inputs: left, right.
    Join(Join),
    /// DISTINCT too, as groups with no aggregates.
    Aggregate(Aggregate),
    /// Appends a column for each call.
    Window(Vec<WindowCall>),
    Sort(Vec<SortKey>),
    Limit {
        limit: Option<u64>,
        offset: u64,
    },
    TopN {
        keys: Vec<SortKey>,
        /// How many of the first keys form groups, each with a limit of its own. Usually none.
        partition: usize,
        limit: u64,
        offset: u64,
    },
    SetOperation(SetOperation),
    /// Inputs: the definition, which is computed once, and the body, whose rows are output.
    With(Cte),
    /// Reads a CTE, or the domain of the join above, by position.
    BufferScan(BufferScan),
    /// CREATE_BF: passes its rows on, and puts their keys into filters.
    CreateFilters(Vec<KeyFilter>),
    /// USE_BF: drops the rows whose keys are not in the filters.
    UseFilters(Vec<KeyFilter>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Scan {
    pub table: Arc<Table>,
    pub alias: Name,
    /// Each output column, with its position in the table.
    pub columns: Vec<(ColumnId, usize)>,
    /// Reads the rows in this index's order, NULLs last. A filter right above narrows the range that is read.
    pub index: Option<Index>,
}

impl Scan {
    /// The predicates that narrow the range of an index, each with the place of its column in the index.
    pub fn bounds<'a>(
        &self,
        index: &Index,
        predicates: &'a [Predicate],
    ) -> Vec<(usize, &'a Predicate)> {
        use crate::Comparison::{Distinct, Equal, NotEqual};
        let mut bounds = Vec::new();
        for (depth, column) in self.columns_at(&index.columns).enumerate() {
            let mut fixed = false;
            for predicate in predicates {
                if let Some((id, comparison, _)) = predicate.expr.as_column_comparison()
                    && id == column
                    && !matches!(comparison, NotEqual | Distinct)
                {
                    bounds.push((depth, predicate));
                    fixed |= comparison == Equal;
                }
            }
            // The next column is in order only where this one has a single value.
            if !fixed {
                break;
            }
        }
        bounds
    }

    /// An expression of the catalog, which names columns by position, as the query would write it. A column
    /// that the query does not read becomes something that no condition matches.
    pub fn in_query(&self, stored: &Expr) -> Expr {
        stored.replace(&mut |part| {
            let position = part.as_column()?.0 as usize;
            let unread = || ExprKind::Opaque(self.table.columns[position].name.clone());
            let kind = self
                .columns_at(&[position])
                .next()
                .map_or_else(unread, ExprKind::Column);
            Some(Expr::new(kind, [], part.ty))
        })
    }

    pub fn is_declared_not_null(&self, expr: &Expr) -> bool {
        let mut columns = self.columns.iter();
        columns.any(|&(id, position)| {
            expr.as_column() == Some(id) && !self.table.columns[position].nullable
        })
    }

    /// The output columns at these positions in the table, up to the first that is not output.
    pub fn columns_at(&self, positions: &[usize]) -> impl Iterator<Item = ColumnId> {
        positions
            .iter()
            .map_while(|position| Some(self.columns.iter().find(|(_, at)| at == position)?.0))
    }
}

/// Defines `column`, or passes it through when `expr` reads that same column.
#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    pub column: ColumnId,
    pub expr: Expr,
}

impl Assignment {
    pub fn is_pass_through(&self) -> bool {
        self.expr.as_column() == Some(self.column)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum JoinKind {
    /// With no conditions, a cross product.
    Inner,
    Left,
    Right,
    Full,
    /// Left rows with a match.
    Semi,
    /// Left rows with no match.
    Anti,
    /// NOT IN: left rows whose mark would be FALSE.
    NullAwareAnti,
    /// Every left row, with this boolean column: the three-valued OR of `Join::test` over its matches.
    Mark(ColumnId),
    /// A scalar subquery: a left join in which a second match is an error.
    Single,
}

impl JoinKind {
    pub fn outputs_right(self) -> bool {
        !matches!(
            self,
            Self::Semi | Self::Anti | Self::NullAwareAnti | Self::Mark(_)
        )
    }

    /// Whether `side`'s columns are padded with NULL for the other side's unmatched rows.
    pub fn pads(self, side: Side) -> bool {
        matches!(
            (self, side),
            (Self::Full, _) | (Self::Left | Self::Single, Side::Right) | (Self::Right, Side::Left)
        )
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Inner => "inner",
            Self::Left => "left",
            Self::Right => "right",
            Self::Full => "full",
            Self::Semi => "semi",
            Self::Anti => "anti",
            Self::NullAwareAnti => "null-aware anti",
            Self::Mark(_) => "mark",
            Self::Single => "single",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub fn other(self) -> Side {
        match self {
            Side::Left => Side::Right,
            Side::Right => Side::Left,
        }
    }

    /// The position among a join's inputs.
    pub fn index(self) -> usize {
        self as usize
    }
}

/// How a join runs. The search's paths, the plan and the executor all name it so.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum JoinMethod {
    /// A nested loop that reads the inner input again for each page of the outer.
    PageLoop,
    /// The same, for as many outer pages at a time as fit in memory.
    BlockLoop,
    /// Looks each left row up in the index that the right input, a scan under filters, names.
    Index,
    /// Merges on the first equality between the sides, by which both inputs arrive in ascending order.
    Merge,
    /// Hashes on the equalities between the sides; without one, it is a nested loop.
    Hash,
    /// A nested loop that runs the inner input again for each outer row.
    RowLoop,
}

impl JoinMethod {
    /// Those that a course counts in pages.
    pub const ALL: [JoinMethod; 5] = [
        Self::PageLoop,
        Self::BlockLoop,
        Self::Index,
        Self::Merge,
        Self::Hash,
    ];

    /// Its name in settings.
    pub fn name(self) -> &'static str {
        match self {
            Self::PageLoop => "page-loop",
            Self::BlockLoop => "block-loop",
            Self::Index => "index-loop",
            Self::Merge => "merge",
            Self::Hash => "hash",
            Self::RowLoop => "row-loop",
        }
    }

    /// Whether it compares every two rows, whatever its conditions are.
    pub fn is_nested_loop(self) -> bool {
        matches!(self, Self::PageLoop | Self::BlockLoop | Self::RowLoop)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Join {
    pub kind: JoinKind,
    /// A pair of rows matches when all of these are true.
    pub conditions: Vec<Predicate>,
    /// The comparison of `x IN (…)` or `x < ANY (…)`, for mark and null-aware anti joins. EXISTS has none.
    pub test: Option<Predicate>,
    /// The right input and the conditions may read the left's columns. Decorrelation removes this.
    pub dependent: bool,
    pub domain: Option<Domain>,
    /// The input that is kept in memory. Inner joins exchange their inputs instead, so theirs is `Right`.
    pub build: Side,
    pub method: JoinMethod,
    /// Columns of the inputs that nothing above reads, and so are not output.
    pub dropped: ColumnSet,
    /// It was written as a comma of FROM, which PostgreSQL's collapse limits treat apart.
    pub is_comma: bool,
}

impl Join {
    pub fn new(kind: JoinKind, conditions: Vec<Predicate>) -> Join {
        Join {
            kind,
            conditions,
            test: None,
            dependent: false,
            domain: None,
            build: Side::Right,
            method: JoinMethod::Hash,
            dropped: ColumnSet::default(),
            is_comma: false,
        }
    }

    pub fn is_cross_product(&self) -> bool {
        self.kind == JoinKind::Inner && self.conditions.is_empty()
    }
}

/// Makes a join duplicate-eliminating: the distinct values of these left columns, NULL among them,
/// are computed first, and `BufferScan`s in the right input read them.
#[derive(Clone, Debug, PartialEq)]
pub struct Domain {
    pub buffer: BufferId,
    pub columns: Vec<ColumnId>,
}

/// Outputs the groups, then the aggregates, then the grouping id.
#[derive(Clone, Debug, PartialEq)]
pub struct Aggregate {
    pub groups: Vec<Assignment>,
    pub aggregates: Vec<AggregateCall>,
    pub grouping_sets: Option<GroupingSets>,
    /// It was written as SELECT DISTINCT.
    pub is_distinct: bool,
}

impl Aggregate {
    /// Without grouping sets.
    pub fn new(groups: Vec<Assignment>, aggregates: Vec<AggregateCall>) -> Aggregate {
        Aggregate {
            groups,
            aggregates,
            grouping_sets: None,
            is_distinct: false,
        }
    }
}

/// With grouping sets no group is a pass-through, since a set that omits it outputs NULL.
#[derive(Clone, Debug, PartialEq)]
pub struct GroupingSets {
    /// Positions in `Aggregate::groups`.
    pub sets: Vec<Vec<usize>>,
    /// An INTEGER column: the position in `sets` of the set that made the row. `GROUPING()` reads it.
    pub id: ColumnId,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AggregateCall {
    pub column: ColumnId,
    pub function: AggregateFunction,
    pub args: Vec<Expr>,
    pub distinct: bool,
    pub filter: Option<Expr>,
    pub order: Vec<SortKey>,
}

impl AggregateCall {
    pub fn new(column: ColumnId, function: AggregateFunction, args: Vec<Expr>) -> AggregateCall {
        AggregateCall {
            column,
            function,
            args,
            distinct: false,
            filter: None,
            order: Vec::new(),
        }
    }

    /// Its arguments, its filter and its sort keys.
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        let keys = self.order.iter().map(|key| &key.expr);
        self.args.iter().chain(&self.filter).chain(keys)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SortKey {
    pub expr: Expr,
    pub descending: bool,
    pub nulls_first: bool,
}

impl SortKey {
    /// NULLs last.
    pub fn ascending(expr: Expr) -> SortKey {
        SortKey {
            expr,
            descending: false,
            nulls_first: false,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct WindowCall {
    pub column: ColumnId,
    pub function: WindowFunction,
    pub args: Vec<Expr>,
    pub distinct: bool,
    pub filter: Option<Expr>,
    pub partition: Vec<Expr>,
    pub order: Vec<SortKey>,
    pub frame: Frame,
}

impl WindowCall {
    /// Over all the rows, in no order.
    pub fn new(column: ColumnId, function: WindowFunction, args: Vec<Expr>) -> WindowCall {
        WindowCall {
            column,
            function,
            args,
            distinct: false,
            filter: None,
            partition: Vec::new(),
            order: Vec::new(),
            frame: Frame::default(),
        }
    }

    /// Its arguments, its filter, its partition and its sort keys.
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        let keys = self.order.iter().map(|key| &key.expr);
        let operands = self.args.iter().chain(&self.filter);
        operands.chain(&self.partition).chain(keys)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub unit: FrameUnit,
    pub start: FrameBound,
    pub end: FrameBound,
}

impl Default for Frame {
    fn default() -> Frame {
        Frame {
            unit: FrameUnit::Range,
            start: FrameBound::Unbounded,
            end: FrameBound::CurrentRow,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameUnit {
    Rows,
    Range,
    Groups,
}

/// Offsets are literals.
#[derive(Clone, Debug, PartialEq)]
pub enum FrameBound {
    Unbounded,
    Preceding(Expr),
    CurrentRow,
    Following(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SetKind {
    Union,
    Intersect,
    Except,
}

/// A union has two or more inputs; the others have two.
#[derive(Clone, Debug, PartialEq)]
pub struct SetOperation {
    pub kind: SetKind,
    pub all: bool,
    pub columns: Vec<ColumnId>,
    /// For each input, its column that feeds each of `columns`.
    pub sources: Vec<Vec<ColumnId>>,
    /// WITH RECURSIVE: the second input is repeated, reading its last rows from this buffer, until it adds none.
    pub recursive: Option<BufferId>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cte {
    pub buffer: BufferId,
    pub name: Name,
    /// The definition's columns, in the order in which scans number them.
    pub columns: Vec<ColumnId>,
    /// `AS MATERIALIZED` or `AS NOT MATERIALIZED`, if either was written.
    pub materialized: Option<bool>,
    /// If no scan reads it, and [`ExprKind::SubPlan`] runs it instead.
    pub subquery: Option<Subquery>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Subquery {
    pub kind: SubqueryKind,
    /// By these the definition and the test read the outer row.
    pub parameters: Vec<Name>,
    /// The definition reads some of them.
    pub is_correlated: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SubqueryKind {
    /// That of its only column, in its only row.
    Value,
    Exists,
    /// Whether some row passes this test, which reads the definition's columns with positions as ids.
    Any(Expr),
}

#[derive(Clone, Debug, PartialEq)]
pub struct BufferScan {
    pub buffer: BufferId,
    pub alias: Name,
    /// Each output column, with its position in the buffer.
    pub columns: Vec<(ColumnId, usize)>,
}

/// One end of a filter that carries a relation's join keys to another, ahead of their join.
#[derive(Clone, Debug, PartialEq)]
pub struct KeyFilter {
    /// The same at both ends.
    pub id: BufferId,
    pub keys: Vec<Expr>,
    /// The relation at the other end.
    pub peer: Name,
    /// Whether NULL is a key like any other. If not, a row with a NULL key never passes.
    pub null_safe: bool,
    pub kind: FilterKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilterKind {
    /// With `or_bitmap`, an integer key with a narrow range gets a bit for each value instead.
    Bloom {
        bits_per_key: u32,
        or_bitmap: bool,
    },
    Exact,
}
