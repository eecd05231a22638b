//! Physical operators and their costs: what the search's paths are made of, and what EXPLAIN prints.

use std::sync::Arc;

use crate::{ColumnSet, Expr, JoinMethod, Name, NodeId, SetKind, SortKey, Table};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Operator {
    /// A scan or a join, under a cost model that leaves its method open.
    #[default]
    Open,
    SeqScan,
    IndexScan(Direction),
    IndexOnlyScan(Direction),
    /// Reads the table's pages that a bitmap of rows names, in the table's order.
    BitmapHeapScan,
    BitmapIndexScan,
    BitmapAnd,
    BitmapOr,
    SubqueryScan,
    CteScan,
    WorkTableScan,
    ValuesScan,
    FunctionScan,
    /// Computes expressions, of its input's rows or of none.
    Result,
    Append,
    MergeAppend,
    RecursiveUnion,
    SetOperation(SetKind),
    Join(JoinMethod),
    /// Builds a hash join's table.
    Hash,
    /// Keeps its input's rows, for a loop to read again.
    Materialize,
    /// Keeps a loop's inner rows by the key that fetched them.
    Memoize,
    Sort,
    /// Sorts each run of rows that agree on the keys by which they are already in order.
    IncrementalSort,
    /// Collects the rows of parallel workers.
    Gather,
    /// The same, keeping their order.
    GatherMerge,
    Aggregate(Strategy, Phase),
    /// GROUP BY on sorted rows, with nothing to aggregate.
    Group,
    /// DISTINCT on sorted rows.
    Unique,
    Window,
    Limit,
    /// Computes the select list. It is part of the operator below, where that can compute.
    Project,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// One group of all the rows.
    Plain,
    Sorted,
    Hashed,
}

/// Parallel workers each aggregate their own rows, and the leader combines their results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Simple,
    Partial,
    Finalize,
}

/// A join's kind, as seen from its outer input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JoinType {
    Inner,
    Left,
    Right,
    Full,
    Semi,
    RightSemi,
    Anti,
    RightAnti,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    /// How many of its operators a setting has switched off. Fewer always wins, whatever the rest says.
    pub disabled: u32,
    /// The part that is spent before the first row comes out.
    pub startup: f64,
    pub total: f64,
}

impl Cost {
    /// The part that is spent after the first row.
    #[inline]
    pub fn run(self) -> f64 {
        self.total - self.startup
    }
}

/// `times × amount`, spent on `purpose`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Term {
    pub purpose: &'static str,
    pub times: f64,
    pub amount: f64,
    /// The setting whose value `amount` is, if it is one's.
    pub setting: Option<&'static str>,
    /// The id of the path whose cost `amount` is, or is a part of, if the term is an input's.
    pub input: Option<usize>,
    /// It is spent before the first row comes out.
    pub is_startup: bool,
}

impl Term {
    #[inline]
    pub fn cost(&self) -> f64 {
        self.times * self.amount
    }
}

/// An operator of a plan that a cost model has chosen whole, with its price.
#[derive(Clone, Debug, Default)]
pub struct Node {
    pub operator: Operator,
    /// Parallel workers share its work. Otherwise each one that runs it does all of it.
    pub is_parallel: bool,
    /// Of a Gather.
    pub workers: u8,
    pub join: Option<JoinType>,
    /// No outer row of this join can match twice.
    pub is_inner_unique: bool,
    pub table: Option<Arc<Table>>,
    pub alias: Option<Name>,
    /// The alias of the partitioned table, if it appends the partitions of one.
    pub stands_for: Option<Name>,
    pub index: Option<Name>,
    pub cte: Option<Name>,
    /// Those that it scans.
    pub columns: ColumnSet,
    /// If it is the top of a subquery that an expression runs.
    pub subplan: Option<Subplan>,
    /// Each under EXPLAIN's label, such as `Index Cond`.
    pub conditions: Vec<(&'static str, Vec<Expr>)>,
    /// Likewise, such as `Sort Key`.
    pub keys: Vec<(&'static str, Vec<SortKey>)>,
    /// The expressions of the select list and of aggregates that it evaluates.
    pub computes: Vec<Expr>,
    pub cost: Cost,
    /// For one run of it, in one process.
    pub rows: f64,
    /// Among how many processes its rows are shared. The leader counts as a part of one.
    pub processes: f64,
    /// Of a Hash.
    pub batches: f64,
    /// Of an Append: the partitions that it drops when the query starts.
    pub removed: usize,
    /// The bytes of one row.
    pub width: f64,
    /// They add up to its total cost.
    pub terms: Vec<Term>,
    /// The operator of the executor's plan that gives the same rows, if one does.
    pub counterpart: Option<NodeId>,
    /// Which level of the query it belongs to: the subplan's number or 0, and the level's own.
    pub level: (u32, u32),
    /// The relations of that level's join block whose rows it gives, as bits. None above the joins.
    pub relations: u64,
    /// A scan's place among those of its level.
    pub position: u32,
    /// It takes keys from the nested loop above it.
    pub is_parameterized: bool,
    pub children: Vec<Node>,
}

#[derive(Clone, Debug)]
pub struct Subplan {
    /// Such as `SubPlan 1`, `InitPlan 2` or `CTE recent`.
    pub name: Name,
    /// It reads nothing of the row, and so runs at most once.
    pub runs_once: bool,
}

impl Node {
    /// An operator that passes on the rows of `input`.
    pub fn over(input: Node, cost: Cost) -> Node {
        Node {
            cost,
            rows: input.rows,
            width: input.width,
            processes: input.processes,
            children: vec![input],
            ..Node::default()
        }
    }

    /// Visits every node, parents first.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Node)) {
        visit(self);
        self.children.iter().for_each(|child| child.walk(visit));
    }

    /// Its children, without the subqueries that its expressions run.
    pub fn inputs(&self) -> impl Iterator<Item = &Node> {
        self.children.iter().filter(|child| child.subplan.is_none())
    }

    /// The indexes by which it reads its table or its partitions, each once.
    pub fn indexes(&self) -> Vec<&Name> {
        let mut names: Vec<&Name> = Vec::new();
        self.walk(&mut |node| {
            let is_own = node.level == self.level;
            names.extend(
                node.index
                    .as_ref()
                    .filter(|it| is_own && !names.contains(it)),
            );
        });
        names
    }

    /// The name that EXPLAIN's text gives it, such as `Parallel Hash Left Join`.
    pub fn name(&self) -> String {
        let mut name = String::from(if self.is_parallel { "Parallel " } else { "" });
        if let Operator::Aggregate(_, phase @ (Phase::Partial | Phase::Finalize)) = self.operator {
            name += &format!("{phase:?} ");
        }
        name += match self.operator {
            Operator::Aggregate(Strategy::Sorted, _) => "GroupAggregate",
            Operator::Aggregate(Strategy::Hashed, _) => "HashAggregate",
            Operator::SetOperation(SetKind::Except) => "HashSetOp Except",
            Operator::SetOperation(_) => "HashSetOp Intersect",
            operator => operator.node_type(),
        };
        if let Some(join) = self.join.filter(|&join| join != JoinType::Inner) {
            name = format!("{} {} Join", name.trim_end_matches(" Join"), join.name());
        }
        if self.operator.direction() == Some(Direction::Backward) {
            name += " Backward";
        }
        name
    }

    /// The name, with the index and the table that it reads. `quoted` writes their names.
    pub fn title(&self, quoted: impl Fn(&str) -> String) -> String {
        let mut title = self.name();
        if let Some(index) = &self.index {
            let word = if self.operator == Operator::BitmapIndexScan {
                "on"
            } else {
                "using"
            };
            title += &format!(" {word} {}", quoted(index));
        }
        let source = self
            .table
            .as_ref()
            .map(|table| &table.full_name.name)
            .or(self.cte.as_ref());
        match (source, &self.alias) {
            (Some(source), Some(alias)) if source != alias => {
                format!("{title} on {} {}", quoted(source), quoted(alias))
            }
            (_, Some(alias)) => format!("{title} on {}", quoted(alias)),
            (_, None) => title,
        }
    }
}

impl Operator {
    /// EXPLAIN's `Node Type`.
    pub fn node_type(self) -> &'static str {
        match self {
            Self::Open | Self::Result | Self::Project => "Result",
            Self::SeqScan => "Seq Scan",
            Self::IndexScan(_) => "Index Scan",
            Self::IndexOnlyScan(_) => "Index Only Scan",
            Self::BitmapHeapScan => "Bitmap Heap Scan",
            Self::BitmapIndexScan => "Bitmap Index Scan",
            Self::BitmapAnd => "BitmapAnd",
            Self::BitmapOr => "BitmapOr",
            Self::SubqueryScan => "Subquery Scan",
            Self::CteScan => "CTE Scan",
            Self::WorkTableScan => "WorkTable Scan",
            Self::ValuesScan => "Values Scan",
            Self::FunctionScan => "Function Scan",
            Self::Append => "Append",
            Self::MergeAppend => "Merge Append",
            Self::RecursiveUnion => "Recursive Union",
            Self::SetOperation(_) => "SetOp",
            Self::Join(JoinMethod::Hash) => "Hash Join",
            Self::Join(JoinMethod::Merge) => "Merge Join",
            Self::Join(_) => "Nested Loop",
            Self::Hash => "Hash",
            Self::Materialize => "Materialize",
            Self::Memoize => "Memoize",
            Self::Sort => "Sort",
            Self::IncrementalSort => "Incremental Sort",
            Self::Gather => "Gather",
            Self::GatherMerge => "Gather Merge",
            Self::Aggregate(..) => "Aggregate",
            Self::Group => "Group",
            Self::Unique => "Unique",
            Self::Window => "WindowAgg",
            Self::Limit => "Limit",
        }
    }

    #[inline]
    pub fn method(self) -> Option<JoinMethod> {
        match self {
            Self::Join(method) => Some(method),
            _ => None,
        }
    }

    /// Whether it holds all of its rows, and so can give them again without working them out.
    #[inline]
    pub fn keeps_rows(self) -> bool {
        matches!(
            self,
            Self::Materialize
                | Self::Sort
                | Self::CteScan
                | Self::WorkTableScan
                | Self::FunctionScan
        )
    }

    /// Whether it only computes or counts rows, so that every plan for the query has it.
    pub fn is_routine(self) -> bool {
        matches!(self, Self::Project | Self::Result | Self::Limit)
    }

    /// Whether it can evaluate a select list. The others only pass rows on.
    pub fn can_compute(self) -> bool {
        use Operator::*;
        !matches!(
            self,
            Hash | Materialize
                | Memoize
                | Sort
                | IncrementalSort
                | Unique
                | SetOperation(_)
                | Limit
                | Append
                | MergeAppend
                | RecursiveUnion
        )
    }

    pub fn direction(self) -> Option<Direction> {
        match self {
            Self::IndexScan(direction) | Self::IndexOnlyScan(direction) => Some(direction),
            _ => None,
        }
    }
}

impl JoinType {
    pub fn name(self) -> &'static str {
        match self {
            Self::Inner => "Inner",
            Self::Left => "Left",
            Self::Right => "Right",
            Self::Full => "Full",
            Self::Semi => "Semi",
            Self::RightSemi => "Right Semi",
            Self::Anti => "Anti",
            Self::RightAnti => "Right Anti",
        }
    }
}
