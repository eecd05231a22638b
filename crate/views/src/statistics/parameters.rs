//! The numbers that bear on a query, the likeliest to interest first.

use engine::Run;
use engine::beliefs::{Measure, Parameter, Stored, same_columns};
use optimizer::physical::usable_indexes;
use plan::Statistics;
use plan::statistics::TableColumn;
use search::enumerate::LEVELS;

use super::usage::{Filter, TableUse};

/// Correlations across joins grow with the square of the filters, so only so many are offered.
const MOST_CORRELATIONS: usize = 40;
const SEARCH_LIMITS: [&str; 3] = [
    "join_collapse_limit",
    "from_collapse_limit",
    "geqo_threshold",
];

pub(super) fn parameters(run: &Run, uses: &[TableUse]) -> Vec<Parameter> {
    let statistics = run.statistics();
    let (likely, across_joins) = correlations(statistics, uses);
    let mut all = likely;

    // A sharp filter on a large table has the most say in the order.
    let say = |filter: &Filter| {
        let rows = statistics.rows(filter.columns[0].table).unwrap_or(1.0);
        rows / filter.selectivity.max(0.01)
    };
    let mut filters: Vec<&Filter> = uses.iter().flat_map(|usage| &usage.filters).collect();
    filters.sort_by(|a, b| say(b).total_cmp(&say(a)));
    for filter in filters {
        all.push(Parameter::Selectivity(filter.columns.clone()));
    }
    for usage in uses {
        all.push(Parameter::Rows(usage.scan.table.id));
    }
    for usage in uses {
        for &column in &usage.columns {
            all.push(Parameter::Column(column, Measure::Distinct));
            if usage.scan.table.columns[column.position].nullable {
                all.push(Parameter::Column(column, Measure::Nulls));
            }
            let distinct = statistics.column(column).and_then(|known| known.distinct);
            if distinct.is_some() && distinct < statistics.rows(column.table) {
                all.push(Parameter::Column(column, Measure::Skew));
            }
        }
    }
    all.extend(across_joins.into_iter().take(MOST_CORRELATIONS));
    all.extend(join_cardinalities(run));
    all.extend(cost_parameters(run, uses));

    let mut unique = Vec::new();
    for parameter in all {
        if !unique.contains(&parameter) {
            unique.push(parameter);
        }
    }
    unique
}

/// Of each two filtered columns: first those that are stated or within one scan, and apart from them the others.
fn correlations(statistics: &Statistics, uses: &[TableUse]) -> (Vec<Parameter>, Vec<Parameter>) {
    let filters = uses.iter().flat_map(|usage| &usage.filters);
    let single = filters.filter(|filter| filter.columns.len() == 1);
    let filtered: Vec<TableColumn> = single.map(|filter| filter.columns[0]).collect();
    let has_filter = |usage: &TableUse, column| {
        usage
            .filters
            .iter()
            .any(|filter| filter.columns == [column])
    };
    let (mut stated, mut within, mut across) = (Vec::new(), Vec::new(), Vec::new());
    for (at, &a) in filtered.iter().enumerate() {
        for &b in &filtered[at + 1..] {
            let is_one_table = a.table == b.table;
            let is_one_scan = uses
                .iter()
                .any(|usage| has_filter(usage, a) && has_filter(usage, b));
            if a == b || (is_one_table && !is_one_scan) {
                continue;
            }
            let mut known = statistics.correlations.iter();
            if known.any(|known| same_columns(&known.columns, &[a, b])) {
                stated.push([a, b]);
            } else if is_one_table {
                within.push([a, b]);
            } else {
                across.push(Parameter::Correlation([a, b]));
            }
        }
    }
    stated.sort_by_key(|[a, b]| a.table != b.table);
    let likely = stated.into_iter().chain(within).map(Parameter::Correlation);
    (likely.collect(), across)
}

/// The rows of the relations that each predicate of the query's largest block joins.
fn join_cardinalities(run: &Run) -> Vec<Parameter> {
    // A block round an early grouping comes and goes with the estimates, so its sets are no handle on them.
    let Some(block) = run.largest_query_block().map(|searched| &searched.block) else {
        return Vec::new();
    };
    let mut sets: Vec<_> = block.predicates.iter().map(|join| join.needs).collect();
    sets.retain(|set| set.len() > 1);
    sets.sort_unstable();
    let cardinality = |set| Parameter::Cardinality {
        relations: block.aliases(set).map(ToString::to_string).collect(),
        alone: false,
    };
    sets.into_iter().map(cardinality).collect()
}

fn cost_parameters(run: &Run, uses: &[TableUse]) -> Vec<Parameter> {
    let model = run.settings().search.cost_model;
    let mut all: Vec<Parameter> = model
        .parameters()
        .iter()
        .map(|&key| Parameter::Setting(key.into()))
        .collect();
    if run.settings().search.algorithm == LEVELS {
        all.extend(SEARCH_LIMITS.map(|key| Parameter::Setting(key.into())));
    }
    if model.methods().are_searched() {
        for table in uses.iter().map(|usage| &usage.scan.table) {
            let stored = |measure| Parameter::Storage(table.id, measure);
            all.push(stored(Stored::Pages));
            for index in usable_indexes(table, run.settings()) {
                all.extend(Stored::of_index(&index.name).map(stored));
            }
        }
    }
    all
}
