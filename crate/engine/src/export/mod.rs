//! What a run has found, in forms that other tools read.

mod hints;
mod names;
mod scalar;
mod select;
mod statistics;

use std::fmt::Write;

use plan::Result;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{ExplainedOperator, Run};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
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
}

const KEEP_THE_ORDER: &str = "-- To keep this join order, first run
--   in PostgreSQL: SET join_collapse_limit = 1; SET from_collapse_limit = 1;
--   in DuckDB:     SET disabled_optimizers = 'join_order,build_side_probe_side';
";

impl Run {
    pub fn export(&self, format: ExportFormat) -> Result<String> {
        Ok(match format {
            ExportFormat::Sql => {
                format!(
                    "{KEEP_THE_ORDER}{};\n",
                    select::query(self, select::Subqueries::Open)?.sql
                )
            }
            ExportFormat::Hints => hints::hinted(self)?,
            ExportFormat::Statistics => statistics::statistics(self)?,
            ExportFormat::Text => self.explain().to_string(),
            ExportFormat::Json => pretty(&self.explain())?,
            ExportFormat::Scenario => pretty(self.scenario())?,
            ExportFormat::Dot => {
                let mut dot = String::from(
                    "digraph plan {\n  rankdir=BT;\n  node [shape=box, style=rounded];\n",
                );
                write_dot(&self.explain().plan, &mut 0, &mut dot);
                dot + "}\n"
            }
        })
    }
}

fn pretty(value: &impl Serialize) -> Result<String> {
    serde_json::to_string_pretty(value)
        .map(|json| json + "\n")
        .map_err(|error| plan::Error::internal(error.to_string()))
}

/// Gives the operator's number.
fn write_dot(operator: &ExplainedOperator, count: &mut usize, dot: &mut String) -> usize {
    let number = std::mem::replace(count, *count + 1);
    let label = operator
        .text
        .replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('&', "&amp;")
        .replace('\n', "\\n");
    let _ = writeln!(dot, "  n{number} [label=\"{label}\"];");
    for child in &operator.children {
        let input = write_dot(child, count, dot);
        let _ = writeln!(
            dot,
            "  n{input} -> n{number} [label=\" {}\"];",
            plan::caption::number(child.rows)
        );
    }
    number
}
