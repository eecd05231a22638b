use super::settings;

settings!(SearchSettings {
    /// Adds an edge between every two relations of an equality class.
    "search.transitiveEdges" => transitive_edges: bool = true,
});
