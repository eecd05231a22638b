//! What a run has found, in forms that other tools read.

mod advice;
mod scalar;
mod select;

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
    /// The query as it was written, under hints for `pg_hint_plan`.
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
            ExportFormat::Sql => format!("{KEEP_THE_ORDER}{};\n", select::query(self)?),
            ExportFormat::Hints => advice::hints(self),
            ExportFormat::Statistics => advice::statistics(self)?,
            ExportFormat::Text => self.explain().to_string(),
            ExportFormat::Json => pretty(&self.explain())?,
            ExportFormat::Scenario => pretty(self.scenario())?,
            ExportFormat::Dot => {
                let mut dot =
                    String::from("digraph plan {\n  rankdir=BT;\n  node [shape=box, style=rounded];\n");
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
    let label =
        operator.text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', "\\n");
    let _ = writeln!(dot, "  n{number} [label=\"{label}\"];");
    for child in &operator.children {
        let input = write_dot(child, count, dot);
        let _ = writeln!(dot, "  n{input} -> n{number} [label=\" {}\"];", plan::caption::number(child.rows));
    }
    number
}

/// A name as PostgreSQL and DuckDB both read it. Its case matters only if the `query` quotes it.
fn identifier(name: &str, query: &str) -> String {
    let quoted = format!("\"{}\"", name.replace('"', "\"\""));
    let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let is_reserved = RESERVED.split(' ').any(|word| word.eq_ignore_ascii_case(name));
    if is_word && !is_reserved && !query.contains(&quoted) { name.into() } else { quoted }
}

const RESERVED: &str = "all and anti any array as asc at between both by case cast check collate column constraint \
create cross current_date default desc distinct do else end except exists false fetch for foreign from full \
group grouping having in inner intersect into is join lateral leading left like limit natural not null offset on \
only or order outer primary qualify references right select semi some table then to trailing true union unique user \
using values when where window with";
