use super::{choices, settings};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rewrites {
    All,
    Postgres,
}

choices!(Rewrites { All = "all", Postgres = "postgres" });

settings!(PassSettings {
    /// With `postgres`, only the passes and rules that PostgreSQL has too, in its order.
    "passes.rewrites" => rewrites: Rewrites = Rewrites::All,
    /// The passes to skip, or `all` for every optional one.
    "passes.disabled" => disabled: Vec<String> = Vec::new(),
    /// Passes that exchange places, in the order in which they are to run. The others stay where they are.
    "passes.order" => order: Vec<String> = Vec::new(),
    /// Adds the filters that others imply: across a join's equality, and from the branches of an OR.
    "passes.deriveFilters" => derive_filters: bool = true,
    /// Lets rewrites rely on declared keys and foreign keys, to drop group keys and joins.
    "passes.useKeys" => use_keys: bool = true,
    /// Groups rows before a join, where that makes the whole plan cheaper.
    "passes.eagerAggregation" => eager_aggregation: bool = true,
});
