//! A join ordering problem as exercise sheets print it: rows and edge selectivities, and no SQL.

use std::borrow::Cow;

use indexmap::IndexMap;
use plan::{Error, Result, limits, same_name};
use search::{Counts, Query, RelSet};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Scenario;
use crate::beliefs::{FilterEdit, StatisticsEdits, TableEdit};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct GraphProblem {
    /// Each relation's rows.
    pub relations: IndexMap<String, f64>,
    #[serde(default)]
    pub edges: Vec<GraphEdge>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(rename = "ProblemEdge")]
pub struct GraphEdge {
    pub between: [Endpoint; 2],
    pub selectivity: f64,
}

/// One relation, or several for a hyperedge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(untagged, expecting = "expected a relation's name, or a list of names")]
pub enum Endpoint {
    One(String),
    Several(Vec<String>),
}

impl Endpoint {
    fn names(&self) -> &[String] {
        match self {
            Endpoint::One(name) => std::slice::from_ref(name),
            Endpoint::Several(names) => names,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum GraphShape {
    Chain,
    Cycle,
    Star,
    Snowflake,
    Clique,
    Random,
}

/// A problem as SQL, and the size of its search.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Sandbox {
    pub scenario: Scenario,
    pub counts: Counts,
    /// What DuckDB's gate and budget would make of it.
    pub cliffs: Cliffs,
}

#[derive(Clone, Copy, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Cliffs {
    pub relation_gate: u64,
    pub pair_budget: u64,
    pub past_gate: bool,
    pub past_budget: bool,
}

/// `A` to `Z`, and `R1`, `R2`, … for more than that.
fn relation_name(index: usize, relations: usize) -> String {
    if relations <= 26 {
        char::from(b'A' + index as u8).into()
    } else {
        format!("R{}", index + 1)
    }
}

/// A name that SQL reads back as itself. One letter and digits is never a keyword.
fn identifier(name: &str) -> String {
    let mut chars = name.chars();
    let is_plain = chars
        .next()
        .is_some_and(|first| first.is_ascii_alphabetic())
        && chars.all(|c| c.is_ascii_digit());
    if is_plain {
        name.into()
    } else {
        plan::quote::delimited(name)
    }
}

fn check_size(relations: usize) -> Result<()> {
    match relations {
        0 => Err(Error::input("a graph needs at least one relation")),
        1..=limits::RELATIONS_PER_BLOCK => Ok(()),
        _ => Err(Error::limit(format!(
            "a graph holds at most {} relations",
            limits::RELATIONS_PER_BLOCK
        ))),
    }
}

impl GraphProblem {
    /// A graph of this shape, with round numbers drawn from `seed`. Adding a relation keeps the others' rows.
    pub fn generate(shape: GraphShape, relations: usize, seed: u64) -> Result<GraphProblem> {
        check_size(relations)?;
        let mut random = fastrand::Rng::with_seed(seed);
        let mut problem = GraphProblem::default();
        for next in 0..relations {
            let mut draw = |bound: usize| random.u32(..bound as u32) as usize;
            let rows = [1.0, 2.0, 5.0][draw(3)] * [10.0, 100.0, 1000.0, 10_000.0][draw(4)];
            problem
                .relations
                .insert(relation_name(next, relations), rows);
            let mut earlier: Vec<usize> = match shape {
                _ if next == 0 => Vec::new(),
                GraphShape::Cycle if next + 1 == relations => vec![0, next - 1],
                GraphShape::Chain | GraphShape::Cycle => vec![next - 1],
                GraphShape::Star => vec![0],
                // The centre has four arms, and every other relation two.
                GraphShape::Snowflake => vec![next.saturating_sub(3) / 2],
                GraphShape::Clique => (0..next).collect(),
                GraphShape::Random => (0..1 + draw(3) / 2).map(|_| draw(next)).collect(),
            };
            earlier.dedup();
            for (position, other) in earlier.into_iter().enumerate() {
                // The first edge is like a key, and further ones only thin the result.
                let selectivity = match position {
                    0 => [1.0, 2.0, 5.0][draw(3)] / rows.max(problem.relations[other]),
                    _ => [0.2, 0.5, 0.8][draw(3)],
                };
                let between =
                    [other, next].map(|index| Endpoint::One(relation_name(index, relations)));
                problem.edges.push(GraphEdge {
                    between,
                    selectivity,
                });
            }
        }
        Ok(problem)
    }

    /// The two sides of each edge.
    fn sides(&self) -> Result<Vec<(RelSet, RelSet)>> {
        check_size(self.relations.len())?;
        if self.edges.len() > limits::TERMS {
            return Err(Error::limit(format!(
                "a graph holds at most {} edges",
                limits::TERMS
            )));
        }
        let position = |name: &String| {
            let found = self
                .relations
                .keys()
                .position(|known| same_name(known, name));
            found.ok_or_else(|| Error::unknown("relation", name, self.relations.keys()))
        };
        for (index, (name, rows)) in self.relations.iter().enumerate() {
            if name.is_empty() || position(name)? != index {
                return Err(Error::input(format!(
                    "each relation needs a name of its own, and \"{name}\" is not one"
                )));
            }
            if !(rows.is_finite() && *rows >= 0.0) {
                return Err(Error::input(format!("{name} cannot have {rows} rows")));
            }
        }
        let sides = |edge: &GraphEdge| {
            let [left, right] = edge
                .between
                .each_ref()
                .map(|end| end.names().iter().map(position).collect::<Result<RelSet>>());
            let (left, right) = (left?, right?);
            if left.is_empty() || right.is_empty() || left.intersects(right) {
                return Err(Error::input("it needs different relations at its two ends"));
            }
            if !(0.0..=1.0).contains(&edge.selectivity) {
                return Err(Error::input(format!(
                    "a selectivity is from 0 to 1, not {}",
                    edge.selectivity
                )));
            }
            Ok((left, right))
        };
        let numbered = self.edges.iter().zip(1..);
        numbered
            .map(|(edge, number)| {
                sides(edge).map_err(|error| error.within(format_args!("edge {number}")))
            })
            .collect()
    }

    /// The same problem as a schema, statistics and a query. Each edge has columns of its own, so that
    /// edges imply nothing about each other.
    pub fn scenario(&self) -> Result<Scenario> {
        let names: Vec<&String> = self.relations.keys().collect();
        let mut columns = vec![vec!["id INTEGER".to_string()]; names.len()];
        let mut tables: Vec<TableEdit> = self
            .relations
            .values()
            .map(|&rows| TableEdit {
                rows: Some(rows),
                ..TableEdit::default()
            })
            .collect();
        let mut conditions = Vec::new();
        let sides = self.sides().map_err(|error| error.within("graph"))?;
        for (index, (left, right)) in sides.into_iter().enumerate() {
            let column = format!("e{}", index + 1);
            let sum = |side: RelSet| {
                let terms = side
                    .iter()
                    .map(|at| format!("{}.{column}", identifier(names[at])));
                terms.collect::<Vec<_>>().join(" + ")
            };
            conditions.push(format!("{} = {}", sum(left), sum(right)));
            let mut read = Vec::new();
            for relation in (left | right).iter() {
                columns[relation].push(format!("{column} INTEGER"));
                read.push(format!("{}.{column}", names[relation]));
            }
            tables[left.lowest()].filters.push(FilterEdit {
                columns: read,
                selectivity: self.edges[index].selectivity,
            });
        }

        let from: Vec<String> = names.iter().map(|name| identifier(name)).collect();
        let mut schema = String::new();
        for (name, columns) in from.iter().zip(columns) {
            schema += &format!("CREATE TABLE {name} ({});\n", columns.join(", "));
        }
        let mut query = format!("SELECT count(*)\nFROM {}", from.join(", "));
        if !conditions.is_empty() {
            query += &format!("\nWHERE {}", conditions.join("\n  AND "));
        }
        let mut scenario = Scenario::new(schema, query);
        let edits = self.relations.keys().cloned().zip(tables);
        scenario.statistics = Some(StatisticsEdits(edits.collect()));
        Ok(scenario)
    }

    pub fn sandbox(&self) -> Result<Sandbox> {
        let counts = Counts::of(&Query::inner(self.relations.len(), self.sides()?).graph());
        let duckdb = optimizer::Settings::profile("duckdb")?.search;
        let relation_gate = duckdb.relation_gate.unwrap_or(u64::MAX);
        let pair_budget = duckdb.pair_budget.unwrap_or(u64::MAX);
        let past_budget = counts.pairs.is_none_or(|pairs| pairs >= pair_budget as f64);
        let cliffs = Cliffs {
            relation_gate,
            pair_budget,
            past_gate: counts.relations as u64 >= relation_gate,
            past_budget,
        };
        Ok(Sandbox {
            scenario: self.scenario()?,
            counts,
            cliffs,
        })
    }
}

impl Scenario {
    /// This scenario with its `graph` written out as a schema, statistics and a query.
    pub fn expanded(&self) -> Result<Cow<'_, Scenario>> {
        let Some(graph) = &self.graph else {
            return Ok(Cow::Borrowed(self));
        };
        if self.schema.is_some()
            || self.query.is_some()
            || self.dataset.is_some()
            || self.statistics.is_some()
        {
            return Err(Error::input(
                "a graph takes the place of dataset, schema, statistics and query, so leave those out",
            ));
        }
        let mut expanded = self.clone().overlaid(graph.scenario()?);
        expanded.graph = None;
        Ok(Cow::Owned(expanded))
    }
}
