//! What a run has found, in forms that other tools read.

mod advice;
mod create_statistics;

use io::export::{PlannedQuery, explain};
use optimizer::join_order::WholePlan;
use petgraph::dot::{Config, Dot};
use petgraph::graph::{DiGraph, NodeIndex};
use plan::caption::printed;
use plan::{Error, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::create_statistics::{ExtendedStatistics, extended_statistics};
use crate::{ExplainedOperator, Run};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum ExportFormat {
    /// The query with its joins written out in the chosen order.
    Sql,
    /// The query under hints for `pg_hint_plan`.
    Hints,
    /// CREATE STATISTICS for the columns that are filtered together.
    Statistics,
    Text,
    Json,
    Dot,
    Scenario,
    /// As PostgreSQL's EXPLAIN prints it.
    ExplainText,
    /// As `EXPLAIN (FORMAT JSON)` does.
    ExplainJson,
    /// The query under advice for `pg_plan_advice`.
    Advice,
}

impl Run {
    pub fn export(&self, format: ExportFormat) -> Result<String> {
        Ok(match format {
            ExportFormat::Sql => io::export::ordered(&planned_query(self))?,
            ExportFormat::Hints => io::export::hinted(&planned_query(self))?,
            ExportFormat::Statistics => create_statistics::statistics(self)?,
            ExportFormat::Advice => advice::advised(self)?,
            ExportFormat::Text => self.explain().to_string(),
            ExportFormat::Json => pretty(&self.explain())?,
            ExportFormat::Scenario => pretty(self.scenario())?,
            ExportFormat::Dot => dot(&self.explain().plan),
            ExportFormat::ExplainText => {
                explain::text(&self.whole_plan()?.root, self.ids(), &self.gaps())
            }
            ExportFormat::ExplainJson => pretty(&explain::json(
                &self.whole_plan()?.root,
                self.ids(),
                &self.gaps(),
            ))?,
        })
    }

    /// The plan with every operator chosen and priced, which only PostgreSQL's cost model gives.
    pub fn whole_plan(&self) -> Result<&WholePlan> {
        let error = || {
            let hint = "choose the postgres profile, and leave the pass join_order on";
            Error::input("this needs a plan with PostgreSQL's costs").with_hint(hint)
        };
        self.findings()
            .whole_plan()
            .map(|whole| &**whole)
            .ok_or_else(error)
    }

    /// What that plan leaves out of PostgreSQL's planner, in sentences.
    pub fn gaps(&self) -> Vec<String> {
        let gaps = self
            .findings()
            .whole_plan()
            .into_iter()
            .flat_map(|whole| &whole.gaps);
        gaps.map(ToString::to_string).collect()
    }
}

/// The passes that decide what is joined with what. Of the later ones, only the sides and methods are wanted: they
/// also drop what the loaded rows or an index make needless, which another database would miss.
const SHAPING_PASSES: [&str; 4] = [
    "decorrelate",
    "join_order",
    "partial_aggregate_pushdown",
    "join_elimination",
];

fn planned_query(run: &Run) -> PlannedQuery<'_> {
    let passes = run.findings().passes();
    let shaping = passes
        .iter()
        .rfind(|pass| SHAPING_PASSES.contains(&pass.slot.name));
    PlannedQuery {
        text: run.text(),
        query: run.query(),
        catalog: run.database().catalog(),
        ids: run.ids(),
        shaped: shaping.map_or(run.plan(), |pass| &pass.plan),
        running: run.plan(),
    }
}

fn pretty(value: &impl Serialize) -> Result<String> {
    serde_json::to_string_pretty(value)
        .map(|json| json + "\n")
        .map_err(|error| Error::internal(error.to_string()))
}

fn dot(plan: &ExplainedOperator) -> String {
    let mut graph = DiGraph::new();
    add_operator(plan, &mut graph);
    let body = Dot::with_config(&graph, &[Config::GraphContentOnly]);
    format!("digraph plan {{\n    rankdir=BT;\n    node [shape=box, style=rounded];\n{body}}}\n")
}

/// Each edge goes from an input to its operator, and is labelled with its rows.
fn add_operator(operator: &ExplainedOperator, graph: &mut DiGraph<String, String>) -> NodeIndex {
    // Graphviz reads HTML's entities in any label.
    let node = graph.add_node(operator.text.replace('&', "&amp;"));
    for child in &operator.children {
        let input = add_operator(child, graph);
        graph.add_edge(input, node, format!(" {}", printed(child.rows)));
    }
    node
}
