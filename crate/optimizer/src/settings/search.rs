use search::{Algorithm, CostModel, Options, Ties};

use super::{choices, settings};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CostKind {
    Cout,
    Hash,
    PageIo,
}

/// Each choice includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Indexes {
    None,
    Primary,
    Foreign,
}

choices!(Indexes { None = "none", Primary = "primary", Foreign = "foreign" });
choices!(CostKind { Cout = "cout", Hash = "hash", PageIo = "page-io" });
choices!(Ties { Written = "written", First = "first", LargerRight = "larger-right" });
choices!(Algorithm {
    Dphyp = "dphyp",
    Dpsize = "dpsize",
    Dpsub = "dpsub",
    LeftDeep = "left-deep",
    Greedy = "greedy",
    GreedyCost = "greedy-cost",
    GreedyLeftDeep = "greedy-left-deep",
    Ikkbz = "ikkbz",
    Linearized = "linearized",
    Random = "random",
    Written = "written",
});

settings!(SearchSettings {
    /// How join orders are enumerated.
    "search.algorithm" => algorithm: Algorithm = Algorithm::Dphyp,
    /// The pair with this number stops a dynamic program, and the fallback takes over.
    "search.pairBudget" => pair_budget: Option<u64> = Some(1_000_000),
    /// With this many relations or more, the fallback runs at once.
    "search.relationGate" => relation_gate: Option<u64> = None,
    /// The heuristic that takes over at the gate or the budget.
    "search.fallback" => fallback: Algorithm = Algorithm::Linearized,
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
    /// and `page-io` the pages that it reads and writes.
    "cost.model" => cost_model: CostKind = CostKind::Cout,
    /// Under `hash`, the cost of probing with one row.
    "cost.probeWeight" => probe_weight: f64 = CostModel::HASH.probe,
    /// Under `hash`, the cost of building on one row.
    "cost.buildWeight" => build_weight: f64 = CostModel::HASH.build,
    /// Under `hash`, the cost of one result row.
    "cost.outputWeight" => output_weight: f64 = CostModel::HASH.output,
    /// Under `hash`, the cost of fetching one row through an index.
    "cost.lookupWeight" => lookup_weight: f64 = CostModel::HASH.lookup,
    /// The indexes that `hash` and `page-io` may use: `none`; `primary`, for primary keys, unique keys and
    /// CREATE INDEX; or `foreign`, for foreign keys too.
    "cost.indexes" => indexes: Indexes = Indexes::Primary,
    /// Counts the rows of the last join, which are the same for every order.
    "cost.finalJoin" => final_join: bool = true,
    /// A left join also costs the rows of its nullable input, as in DuckDB.
    "cost.leftJoinInput" => left_join_input: bool = false,
});

impl SearchSettings {
    pub fn cost(&self) -> CostModel {
        let base = CostModel {
            final_join: self.final_join,
            left_join_input: self.left_join_input,
            ..CostModel::COUT
        };
        match self.cost_model {
            CostKind::Cout | CostKind::PageIo => base,
            CostKind::Hash => CostModel {
                output: self.output_weight,
                probe: self.probe_weight,
                build: self.build_weight,
                lookup: self.lookup_weight,
                ..base
            },
        }
    }

    pub fn options(&self) -> Options {
        Options {
            algorithm: self.algorithm,
            fallback: self.fallback,
            relation_gate: self
                .relation_gate
                .map(|gate| gate.min(u32::MAX.into()) as usize),
            pair_budget: self.pair_budget,
            count_first: self.count_first,
            seed_greedy: self.seed_greedy,
            ties: self.ties,
            cost: self.cost(),
            samples: self.samples.clamp(1, 10_000) as u32,
            seed: self.seed,
            tree: None,
            pages: None,
        }
    }
}
