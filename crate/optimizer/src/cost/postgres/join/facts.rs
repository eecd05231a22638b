//! What is known of a block's joins before any is tried, and what the first attempts leave behind.

use std::cell::{Cell, OnceCell, RefCell};

use plan::{Expr, IndexKind};
use rustc_hash::FxHashMap;
use search::{EdgeKind, RelSet};

use super::deduplicate::Deduplication;
use super::hash::Buckets;
use super::merge_cost::Overlap;
use crate::cost::postgres::prices::Work;
use crate::cost::postgres::setup::Setup;
use crate::fork::{Clause, Relation};
use crate::physical::filters_over;
use crate::properties::equalities::is_fixed;

pub struct JoinFacts {
    pub clauses: Vec<ClauseFacts>,
    /// For each relation, the lists of expressions on which no two of its rows agree.
    pub unique_keys: Vec<Vec<Vec<Expr>>>,
    pub deduplications: Vec<Deduplication>,
    /// The sides of each join that is not inner: one that must be complete first, and the other.
    pub ordered_sides: Vec<[RelSet; 2]>,
    /// The rows of a set inside a loop, by the set and its parameters. The first path to ask decides.
    pub looped_rows: RefCell<FxHashMap<(RelSet, RelSet), f64>>,
    /// The path that is being priced has lost already. It neither decides such figures nor depends on who did.
    pub is_tentative: Cell<bool>,
}

pub struct ClauseFacts {
    pub work: Work,
    pub needs_leader: bool,
    /// For each side. The first hash join to build on it decides.
    pub buckets: [Cell<Option<Buckets>>; 2],
    /// By `descending` and `nulls_first`.
    pub overlaps: [OnceCell<[Overlap; 2]>; 4],
}

impl JoinFacts {
    pub fn new(setup: &Setup) -> JoinFacts {
        let facts = |clause: &Clause| ClauseFacts {
            work: setup.expressions.work(&clause.expr),
            needs_leader: setup.expressions.needs_leader(&clause.expr),
            buckets: Default::default(),
            overlaps: Default::default(),
        };
        let unique_keys: Vec<_> = setup
            .block
            .relations
            .iter()
            .map(|it| unique_keys(setup, it))
            .collect();
        let mut ordered_sides = Vec::new();
        for operator in &setup.block.operators {
            let [left, right] = [operator.left, operator.right].map(|side| side & operator.needs);
            ordered_sides.push([right, left]);
            if operator.kind == EdgeKind::Full {
                ordered_sides.push([left, right]);
            }
        }
        let operators = setup.block.operators.iter();
        JoinFacts {
            clauses: setup.clauses.all.iter().map(facts).collect(),
            deduplications: operators
                .filter_map(|it| Deduplication::new(setup, it, &unique_keys))
                .collect(),
            unique_keys,
            ordered_sides,
            looped_rows: RefCell::default(),
            is_tentative: Cell::new(false),
        }
    }
}

/// Without the expressions that a filter has fixed to one value.
fn unique_keys(setup: &Setup, relation: &Relation) -> Vec<Vec<Expr>> {
    let (_, below) = filters_over(&relation.plan);
    let plan::Op::Scan(scan) = &below.op else {
        let planned = setup.level.subqueries.get(&below.id);
        return planned
            .and_then(|it| it.unique_key.clone())
            .into_iter()
            .collect();
    };
    let indexes = scan.table.all_indexes().into_iter();
    let unique =
        indexes.filter(|it| it.is_unique && it.predicate.is_none() && it.kind == IndexKind::BTree);
    let open_keys = |index: plan::IndexDefinition| {
        let keys = index.keys.iter().map(|key| scan.in_query(&key.expr));
        keys.filter(|key| !is_fixed(key, &relation.plan)).collect()
    };
    unique.map(open_keys).collect()
}
