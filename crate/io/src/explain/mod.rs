//! A plan that another engine printed: PostgreSQL's EXPLAIN as text or JSON, or DuckDB's as JSON.

mod json;
mod measure;
mod text;

use std::fmt;

use plan::caption::printed;
use plan::{Error, Result};
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RealPlan {
    /// `PostgreSQL` or `DuckDB`.
    pub engine: &'static str,
    pub root: RealNode,
}

#[derive(Clone, Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RealNode {
    pub title: String,
    /// Its conditions and keys.
    pub details: Vec<String>,
    /// Like `actual`, over all of its loops and workers.
    pub estimate: Option<f64>,
    pub actual: Option<f64>,
    pub loops: f64,
    /// The q-error, unless the node was stopped early or never run.
    pub error: Option<f64>,
    /// The time spent in it, without its inputs'.
    pub milliseconds: Option<f64>,
    /// Why `actual` is not the true number of its rows.
    pub caveat: Option<&'static str>,
    pub children: Vec<RealNode>,
    #[serde(skip)]
    pub role: Role,
    /// Its workers divide a table among themselves.
    #[serde(skip)]
    is_parallel: bool,
    #[serde(skip)]
    pub is_subplan: bool,
    /// In DuckDB, the words of its filters, and those of the keys by which it may narrow its inputs.
    #[serde(skip)]
    filtered: Vec<String>,
    #[serde(skip)]
    keys: Vec<String>,
}

/// What a node does with its inputs, as far as that bears on their row counts.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Role {
    Scan {
        table: String,
        alias: Option<String>,
    },
    HashJoin,
    MergeJoin,
    NestedLoop,
    /// Passes on its input's rows as they come.
    Relay,
    /// Reads all of its input, then passes it on.
    Store,
    /// Collects its workers' rows.
    Gather,
    /// Finishes the filtering of its input.
    Filter,
    /// Reads all of its input, and makes other rows.
    Aggregate,
    Limit,
    /// Gives the rows of each input, such as a table's partitions.
    Append,
    #[default]
    Other,
}

impl RealPlan {
    /// Whether the text is meant as a plan, rather than a scenario or a script.
    pub fn resembles(text: &str) -> bool {
        let opening: String = text.chars().take(4000).collect();
        if json::unframed(&opening).starts_with(['[', '{']) {
            let keys = ["Node Type", "children", "query_name", "operator"];
            return keys.iter().any(|key| text.contains(&format!("\"{key}\"")));
        }
        // Prompts and a query of any length may come first.
        text.lines().any(text::is_line_of_plan)
    }

    /// `name` is what an error calls the text.
    pub fn read(name: &str, text: &str) -> Result<RealPlan> {
        let unframed = json::unframed(text);
        let mut plan = if unframed.starts_with(['[', '{']) {
            json::read(&crate::json::read(name, &unframed)?).map_err(|error| error.within(name))?
        } else {
            let root = text::read(text).map_err(|error| error.in_source(name, text))?;
            RealPlan {
                engine: POSTGRES,
                root,
            }
        };
        measure::measure(&mut plan.root, plan.engine == POSTGRES);
        Ok(plan)
    }
}

const POSTGRES: &str = "PostgreSQL";

fn not_a_plan() -> Error {
    Error::input("this is not a plan")
        .with_hint("paste the output of PostgreSQL's EXPLAIN, or of DuckDB's EXPLAIN (FORMAT JSON)")
}

impl RealNode {
    /// Sets the role from one of PostgreSQL's titles, as its text format writes them.
    fn postgres(title: &str, table: Option<(&str, &str)>) -> RealNode {
        let kind = title
            .trim_start_matches("Parallel ")
            .trim_start_matches("Partial ")
            .trim_start_matches("Finalize ");
        let starts = |names: &[&str]| names.iter().any(|name| kind.starts_with(name));
        let role = match table {
            Some((table, alias)) if !starts(&["Bitmap Index"]) => Role::Scan {
                table: table.into(),
                alias: Some(alias.into()),
            },
            _ if starts(&["Append", "Merge Append"]) => Role::Append,
            _ if starts(&["Nested Loop"]) => Role::NestedLoop,
            _ if starts(&["Hash"]) && kind.ends_with("Join") => Role::HashJoin,
            _ if starts(&["Merge"]) && kind.ends_with("Join") => Role::MergeJoin,
            _ if starts(&["Gather"]) => Role::Gather,
            _ if starts(&["Materialize", "Memoize", "Incremental Sort"]) => Role::Relay,
            _ if matches!(kind, "Hash" | "Sort") => Role::Store,
            _ if matches!(kind, "Aggregate" | "HashAggregate") => Role::Aggregate,
            _ if kind == "Limit" => Role::Limit,
            _ => Role::Other,
        };
        RealNode {
            title: title.into(),
            role,
            is_parallel: title.starts_with("Parallel "),
            loops: 1.0,
            ..RealNode::default()
        }
    }

    fn write(&self, depth: usize, f: &mut fmt::Formatter) -> fmt::Result {
        let [estimate, actual, time] = [self.estimate, self.actual, self.milliseconds]
            .map(|value| value.map(printed).unwrap_or_default());
        let (indent, title) = ("  ".repeat(depth), &self.title);
        write!(f, "{estimate:>12}{actual:>12}{time:>10}  {indent}{title}")?;
        for detail in &self.details {
            write!(f, "  {detail}")?;
        }
        if let Some(caveat) = self.caveat {
            write!(f, "  [{caveat}]")?;
        }
        writeln!(f)?;
        for child in &self.children {
            child.write(depth + 1, f)?;
        }
        Ok(())
    }
}

/// The keys of a node that say what it tests, groups or sorts by.
fn is_detail(key: &str) -> bool {
    (key.ends_with("Cond") || key.ends_with("Filter") || key.ends_with("Key"))
        && !key.starts_with("Rows")
}

impl fmt::Display for RealPlan {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(
            f,
            "{:>12}{:>12}{:>10}  {}'s operator",
            "Estimate", "Actual", "Own ms", self.engine
        )?;
        self.root.write(0, f)
    }
}
