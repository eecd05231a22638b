use super::settings;

settings!(PassSettings {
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
