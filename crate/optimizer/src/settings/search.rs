use search::enumerate::{DPHYP, LINEARIZED};
use search::{Algorithm, ENUMERATORS, Enumerator, Options, Ties};

use super::{choices, implementations, settings};
use crate::cost::{COST_MODELS, CostModel};

/// Each choice includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Indexes {
    None,
    Primary,
    Foreign,
}

choices!(Indexes { None = "none", Primary = "primary", Foreign = "foreign" });
implementations!(CostModel in COST_MODELS);
choices!(Ties { Written = "written", First = "first", LargerRight = "larger-right" });
implementations!(Enumerator in ENUMERATORS);

settings!(SearchSettings {
    /// How join orders are enumerated.
    "search.algorithm" => algorithm: Algorithm = DPHYP,
    /// The pair with this number stops a dynamic program, and the fallback takes over.
    "search.pairBudget" => pair_budget: Option<u64> = Some(1_000_000),
    /// With this many relations or more, the fallback runs at once.
    "search.relationGate" => relation_gate: Option<u64> = None,
    /// The heuristic that takes over at the gate or the budget.
    "search.fallback" => fallback: Algorithm = LINEARIZED,
    /// Counts a large graph's pairs first, and skips a search that could not finish.
    "search.countFirst" => count_first: bool = true,
    /// Adds an edge between every two relations of an equality class.
    "search.transitiveEdges" => transitive_edges: bool = true,
    /// Considers every cross product, not only those that the query needs.
    "search.crossProducts" => cross_products: bool = false,
    /// Only comparisons are edges, and a join with no comparison is not reordered, as in DuckDB.
    "search.comparisonsOnly" => comparisons_only: bool = false,
    /// Reads each conjunct on its own. When off, tables that FROM lists with no condition between them stay crossed.
    "search.splitConjuncts" => split_conjuncts: bool = true,
    /// Which of two plans of equal cost is kept.
    "search.ties" => ties: Ties = Ties::Written,
    /// Enters the written order into the memo before a greedy search, as DuckDB does.
    "search.seedGreedy" => seed_greedy: bool = false,
    /// How many trees the random algorithm tries, up to 10,000.
    "search.samples" => samples: u64 = 100,
    /// The seed of the random algorithm.
    "search.seed" => seed: u64 = 1,
    /// Forces a join tree, such as `a JOIN (b JOIN c)`. The right side of each join builds.
    "search.tree" => tree: Option<String> = None,
    /// What a plan costs: `cout` adds up the rows of its joins, `hash` the rows that probe and build,
    /// `page-io` the pages that it reads and writes, and `postgres` all that PostgreSQL counts.
    "cost.model" => cost_model: &'static dyn CostModel = COST_MODELS[0],
    /// Under `hash`, the cost of probing with one row.
    "cost.probeWeight" => probe_weight: f64 = 1.0,
    /// Under `hash`, the cost of building on one row.
    "cost.buildWeight" => build_weight: f64 = 2.0,
    /// Under `hash`, the cost of one result row.
    "cost.outputWeight" => output_weight: f64 = 0.0,
    /// Under `hash`, the cost of fetching one row through an index.
    "cost.lookupWeight" => lookup_weight: f64 = 4.0,
    /// The indexes that the cost model may use: `none`; `primary`, for primary keys, unique keys and
    /// CREATE INDEX; or `foreign`, for foreign keys too.
    "cost.indexes" => indexes: Indexes = Indexes::Primary,
    /// Counts the rows of the last join, which are the same for every order.
    "cost.finalJoin" => final_join: bool = true,
    /// A left join also costs the rows of its nullable input, as in DuckDB.
    "cost.leftJoinInput" => left_join_input: bool = false,
});

impl crate::Settings {
    pub fn search_options(&self) -> Options {
        let search = &self.search;
        Options {
            algorithm: search.algorithm,
            fallback: search.fallback,
            relation_gate: search
                .relation_gate
                .map(|gate| gate.min(u32::MAX.into()) as usize),
            pair_budget: search.pair_budget,
            count_first: search.count_first,
            seed_greedy: search.seed_greedy,
            ties: search.ties,
            interesting_orders: self.pages.interesting_orders,
            samples: search.samples.clamp(1, 10_000) as u32,
            seed: search.seed,
            ..Options::default()
        }
    }
}
