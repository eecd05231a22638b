//! A stored table, or one partition, with all that its scans are priced from.

use plan::{
    Catalog, ColumnId, ColumnSet, Expr, ExprKind, IndexDefinition, IndexKey, IndexKind,
    IndexOrigin, KeyServes, Predicate, Scan,
};
use search::{Order, OrderKey, RelSet};

use super::bitmap::Bitmap;
use super::searches::{Search, Searcher};
use crate::cost::postgres::prices::{Work, whole_rows};
use crate::cost::postgres::setup::Setup;
use crate::cost::postgres::storage::{self, BTree, Heap};
use crate::fork::{ClauseId, ClauseOwner};
use crate::properties::implication::implies;
use crate::rewrite::expression_rewriter::normalized;
use crate::settings::{ForcedIndex, Indexes};

pub struct Table {
    pub scan: Scan,
    pub heap: Heap,
    /// The rows that pass its filters.
    pub rows: f64,
    pub filters: Vec<Condition>,
    pub indexes: Vec<Index>,
    pub searches: Vec<Search>,
    /// What a bitmap scan can start from.
    pub bitmaps: Vec<Bitmap>,
    pub loops: Vec<Loop>,
    /// The pages of all the query's tables, which compete for the cache.
    pub query_pages: f64,
    /// The position of the index that its scans are to use, if one is forced.
    pub forced: Option<usize>,
}

/// A condition that a scan of the table may test.
#[derive(Clone)]
pub struct Condition {
    pub expr: Expr,
    pub work: Work,
    pub origin: Origin,
    /// The other relations that it reads.
    pub outer: RelSet,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// By its position among the table's filters.
    Filter(usize),
    Clause(ClauseId, ClauseOwner),
    /// It is a part of an OR.
    Branch,
}

/// A B-tree. Its expressions are in terms of the query's columns.
pub struct Index {
    pub definition: IndexDefinition,
    pub size: BTree,
    /// How closely the table's order follows the index's, from −1 to 1.
    pub correlation: f64,
    /// The distinct values of each key but the last, where they are known.
    pub distinct: Vec<Option<f64>>,
    /// The conjuncts of a partial index's WHERE.
    pub predicate: Vec<Expr>,
    /// The table's filters prove them, or its joins do.
    pub is_usable: bool,
    /// It holds every column that the query needs.
    pub covers: bool,
    /// Read forwards.
    pub order: Order,
}

/// The table's scans inside a loop over some other relations.
pub struct Loop {
    pub outer: RelSet,
    /// How often it is expected to go round. Repeated scans find pages in the cache.
    pub count: f64,
    /// For one round.
    pub rows: f64,
    pub clauses: Vec<Condition>,
}

impl Table {
    /// `rows` are the estimator's, unless it has not been asked about this table by itself.
    pub fn new(
        setup: &Setup,
        relation: usize,
        scan: &Scan,
        filters: &[Predicate],
        needed: &ColumnSet,
        rows: Option<f64>,
    ) -> Table {
        let heap = storage::heap(setup.env, &scan.table);
        let is_padded = !setup.unpadded.contains(relation);
        let filters: Vec<&Predicate> = filters
            .iter()
            .filter(|it| is_padded || !is_certain(scan, &it.expr))
            .collect();
        let mut share = setup.estimator.share_passing(scan, &filters);
        let rows = rows.unwrap_or(whole_rows(heap.rows * share));
        // The rows were stated, or are another estimator's.
        if (rows - heap.rows * share).abs() > 1.0 {
            share = rows / heap.rows.max(1.0);
        }
        let condition = |(at, filter): (usize, &&Predicate)| Condition {
            expr: filter.expr.clone(),
            work: setup.expressions.work(&filter.expr),
            origin: Origin::Filter(at),
            outer: RelSet::EMPTY,
        };
        let mut table = Table {
            scan: scan.clone(),
            heap,
            rows,
            filters: filters.iter().enumerate().map(condition).collect(),
            indexes: Vec::new(),
            searches: Vec::new(),
            bitmaps: Vec::new(),
            loops: Vec::new(),
            query_pages: setup.query_pages,
            forced: None,
        };
        if setup.env.settings.search.indexes > Indexes::None {
            // PostgreSQL tries the newest first, which decides ties.
            for index in oldest_first(setup.env.catalog, &scan.table).iter().rev() {
                table
                    .indexes
                    .extend(table.index(setup, relation, index, needed));
            }
        }
        if let Some(ForcedIndex { alias, names }) = &setup.env.settings.forced_index {
            let is_forced =
                |it: &Index| *alias == scan.alias && names.contains(&it.definition.name);
            table.forced = table.indexes.iter().position(is_forced);
        }
        Searcher::new(setup, relation, &mut table, &filters, share).find_all();
        table
    }

    fn index(
        &self,
        setup: &Setup,
        relation: usize,
        stored: &IndexDefinition,
        needed: &ColumnSet,
    ) -> Option<Index> {
        if stored.kind != IndexKind::BTree {
            return None;
        }
        let mut definition = stored.clone();
        for key in &mut definition.keys {
            key.expr = normalized(&self.scan.in_query(&key.expr));
        }
        let predicate = stored.predicate.iter().map(|it| self.scan.in_query(it));
        let predicate: Vec<Expr> = predicate
            .flat_map(|it| normalized(&it).conjuncts().to_vec())
            .collect();
        let filters: Vec<Expr> = self.filters.iter().map(|it| it.expr.clone()).collect();
        let joins = setup
            .clauses
            .all
            .iter()
            .filter(|clause| clause.movable_to.contains(relation));
        let is_proved = |part: &Expr| {
            implies(&filters, part)
                || joins
                    .clone()
                    .any(|it| implies(std::slice::from_ref(&it.expr), part))
        };
        let is_usable = predicate.iter().all(is_proved);

        let mut read = needed.clone();
        for filter in filters.iter().filter(|it| !implies(&predicate, it)) {
            read.add_all(&filter.columns());
        }
        let is_held = |&(column, position): &(ColumnId, usize)| {
            !read.contains(column)
                || stored.included.contains(&position)
                || definition
                    .keys
                    .iter()
                    .any(|key| key.expr.as_column() == Some(column))
        };
        let covers = self.scan.columns.iter().all(is_held);

        let mut order = Order::NONE;
        for key in definition
            .keys
            .iter()
            .take_while(|key| key.serves == KeyServes::All)
        {
            match setup.orders.class_of(&key.expr) {
                Some(class) if setup.orders.is_constant(class) => {}
                Some(class) => {
                    order = order.then(OrderKey {
                        class,
                        descending: key.descending,
                        nulls_first: key.nulls_first,
                    })
                }
                // A filter that is the key itself, or its negation, fixes a boolean.
                None if filters.contains(&key.expr)
                    || filters.contains(&key.expr.clone().negate()) => {}
                None => break,
            }
        }
        let share = setup.share_of(&self.scan, &predicate);
        let (estimator, table) = (setup.estimator, &self.scan.table);
        let distinct = |(at, key): (usize, &IndexKey)| match key.position() {
            Some(position) => estimator
                .model
                .column(estimator, table, position)
                .believed_distinct(),
            None => {
                setup
                    .env
                    .statistics
                    .table(table.id)?
                    .index(&stored.name)?
                    .key(at)?
                    .distinct
            }
        };
        Some(Index {
            distinct: stored
                .keys
                .iter()
                .enumerate()
                .take(stored.keys.len().saturating_sub(1))
                .map(distinct)
                .collect(),
            size: storage::btree(setup.env, &self.scan.table, stored, share),
            correlation: storage::correlation(setup.env, &self.scan.table, stored),
            definition,
            predicate,
            is_usable,
            covers,
            order,
        })
    }

    pub fn columns(&self) -> ColumnSet {
        self.scan
            .columns
            .iter()
            .map(|&(column, _)| column)
            .collect()
    }

    pub fn loop_over(&self, outer: RelSet) -> Option<&Loop> {
        self.loops.iter().find(|it| it.outer == outer)
    }

    /// The rows of one scan with these parameters.
    pub fn rows_for(&self, outer: RelSet) -> f64 {
        self.loop_over(outer).map_or(self.rows, |it| it.rows)
    }

    pub fn loop_count(&self, outer: RelSet) -> f64 {
        self.loop_over(outer).map_or(1.0, |it| it.count)
    }

    /// All that a scan with these parameters must test.
    pub fn conditions(&self, outer: RelSet) -> impl Iterator<Item = &Condition> {
        let taken = self.loop_over(outer).into_iter().flat_map(|it| &it.clauses);
        self.filters.iter().chain(taken)
    }

    pub fn is_partition(&self) -> bool {
        self.scan.table.bounds.is_some()
    }
}

/// A dump lists indexes by name. Most likely a table's keys came with it, and a partition's in its parent's order.
fn oldest_first(catalog: &Catalog, table: &plan::Table) -> Vec<IndexDefinition> {
    let parent = table
        .parents
        .first()
        .and_then(|&parent| catalog.table_by_id(parent));
    let place = |index: &IndexDefinition| {
        parent?
            .indexes
            .iter()
            .position(|it| index.parent.as_ref() == Some(&it.name))
    };
    let mut indexes = table.all_indexes();
    indexes.sort_by_key(|index| {
        (
            index.origin == IndexOrigin::CreateIndex,
            place(index).unwrap_or(usize::MAX),
        )
    });
    indexes
}

/// `column IS NOT NULL`, of a column that is declared so.
fn is_certain(scan: &Scan, filter: &Expr) -> bool {
    matches!(filter.parts(), (ExprKind::IsNotNull, [operand]) if scan.is_declared_not_null(operand))
}
