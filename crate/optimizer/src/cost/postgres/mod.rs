//! PostgreSQL's cost model: the paths that its planner offers, at the prices that it puts on them.
//!
//! `scan` reads one relation, `join` joins two sets, and `upper` plans the operators above the joins. All three
//! use `sort` and `gather`. `setup` collects what they need to know of a block before its search begins.

mod describe;
mod expressions;
mod gather;
mod guesses;
mod join;
mod keys;
mod orders;
mod prices;
mod scan;
mod setup;
mod sort;
pub mod storage;
mod subplans;
mod upper;
mod widths;

use std::rc::Rc;

use plan::SortKey;
use plan::physical::{Node, Operator};
use search::{
    Bill, Coster, EdgeKind, Hypergraph, Input, Join, JoinTree, Offers, Path, Pruning, RelSet,
};

pub use self::guesses::guess;
use self::join::JoinFacts;
use self::keys::Keys;
use self::orders::Orders;
use self::prices::Prices;
pub use self::prices::Work;
use self::scan::Relation;
pub use self::scan::obstacles::{Obstacle, Searchable, TableUse};
use self::setup::Setup;
pub use self::subplans::{charge_once, subplan};
use self::upper::Upper;
use self::widths::Widths;
use super::{CostModel, Methods, Subject};
use crate::estimate::PairEstimator;

pub struct Postgres;

impl CostModel for Postgres {
    fn name(&self) -> &'static str {
        "postgres"
    }

    fn coster(&self, subject: &Subject) -> Rc<dyn Coster> {
        Rc::new(Planner::new(subject))
    }

    fn methods(&self) -> Methods {
        Methods::WholePlan
    }

    fn parameters(&self) -> &'static [&'static str] {
        &[
            "random_page_cost",
            "work_mem",
            "seq_page_cost",
            "effective_cache_size",
            "cpu_tuple_cost",
            "cpu_index_tuple_cost",
            "cpu_operator_cost",
            "hash_mem_multiplier",
            "parallel_setup_cost",
            "parallel_tuple_cost",
            "max_parallel_workers_per_gather",
            "min_parallel_table_scan_size",
            "min_parallel_index_scan_size",
        ]
    }
}

/// The model at work on one level of a query: a join block, and the operators above it.
struct Planner {
    prices: Prices,
    orders: Orders,
    keys: Keys,
    pairs: Rc<PairEstimator>,
    widths: Widths,
    relations: Vec<Relation>,
    joins: JoinFacts,
    upper: Upper,
    /// The relations that a semi or anti join reads only up to the first match.
    probed: RelSet,
}

impl Planner {
    fn new(subject: &Subject) -> Planner {
        let (block, prices) = (subject.block, Prices::new(&subject.env.settings.postgres));
        let mut setup = Setup::new(subject, &prices);
        let mut upper = Upper::new(&mut setup);
        let widths = Widths::new(&setup);
        let relation = |number| Relation::new(&setup, number, widths.columns_of(number));
        let relations: Vec<Relation> = block.all().iter().map(relation).collect();
        upper.find_extremes(&mut setup);
        let probed = block.operators.iter().filter(|operator| {
            matches!(operator.kind, EdgeKind::Semi | EdgeKind::Anti) && operator.right.is_single()
        });
        Planner {
            keys: Keys::new(&setup),
            joins: JoinFacts::new(&setup),
            probed: probed.fold(RelSet::EMPTY, |all, operator| all | operator.right),
            pairs: setup.pairs,
            orders: setup.orders,
            prices,
            widths,
            relations,
            upper,
        }
    }

    fn all(&self) -> RelSet {
        RelSet::first(self.relations.len())
    }

    /// A path of one relation, with nothing chosen.
    fn blank_scan(&self, set: RelSet) -> Path {
        Path {
            width: self.widths.of(set),
            needs_leader: self.relations[set.lowest()].needs_leader,
            ..Path::scan(set)
        }
    }

    /// `path`, which is an operator over `input`, with its price.
    #[inline]
    fn priced_above(&self, set: &Input, path: Path, input: &Path) -> Path {
        Bill::priced(path, |path, bill| self.price_above(set, path, input, bill))
    }
}

impl Coster for Planner {
    fn scans(&self, relation: &Input, offers: &mut Offers) {
        self.relations[relation.set.lowest()].offer(self, self.blank_scan(relation.set), offers);
    }

    fn joins(&self, join: &Join, offers: &mut Offers) {
        join::offer(self, join, offers);
    }

    /// The last set is gathered only once its workers have computed the select list.
    fn complete(&self, set: RelSet, rows: f64, offers: &mut Offers) {
        if set != self.all() {
            self.offer_gathers(&Input::without_paths(set, rows, 0.0), 0, offers);
        }
    }

    fn stages(&self) -> u8 {
        self.upper.stages.len() as u8
    }

    fn stage_name(&self, stage: u8) -> &'static str {
        self.upper.stage(stage).name()
    }

    fn offer_stage(&self, stage: u8, below: &[Input], offers: &mut Offers) {
        upper::offer(self, stage, below, offers);
    }

    fn price_scan(&self, relation: &Input, path: &Path, bill: &mut Bill) {
        match path.stage {
            0 => self.relations[relation.set.lowest()].price(self, path, bill),
            _ => self.price_extremes(bill),
        }
    }

    fn price_join(&self, join: &Join, path: &Path, inputs: [&Path; 2], bill: &mut Bill) {
        join::price(self, join, path, inputs, bill);
    }

    fn price_above(&self, set: &Input, path: &Path, input: &Path, bill: &mut Bill) {
        bill.count_disabled(input.cost.disabled);
        bill.give(input.rows);
        match path.operator {
            Operator::Sort => self.price_sort(input, path.choice as f64, bill),
            Operator::IncrementalSort => self.price_incremental_sort(path, input, bill),
            Operator::Gather | Operator::GatherMerge => self.price_gather(set, path, input, bill),
            Operator::Materialize => join::price_materialize(&self.prices, input, bill),
            Operator::Memoize => self.price_memoize(input, bill),
            _ if path.stage == 0 => self.price_deduplication(path, input, bill),
            _ => upper::price(self, set, path, input, bill),
        }
    }

    fn share_read(&self, rows: f64) -> f64 {
        self.upper.reader.share(rows)
    }

    fn pruning(&self) -> Option<Pruning> {
        Some(Pruning::Fuzzy {
            stops_early: self.upper.stops_early(),
            probed: self.probed,
        })
    }

    fn describe(&self, graph: &Hypergraph, tree: &JoinTree) -> Option<Node> {
        let mut root = self.describe_tree(graph, tree);
        describe::drop_idle_scans(&mut root);
        Some(root)
    }

    fn describe_order(&self, path: &Path) -> Option<Vec<SortKey>> {
        Some(self.sort_keys(path.order, path.set))
    }

    fn width(&self, set: RelSet) -> f64 {
        self.widths.of(set)
    }

    fn chooses_methods(&self) -> bool {
        true
    }
}
