//! The JSON formats of PostgreSQL and DuckDB.

use plan::Result;
use serde_json::Value as Json;

use super::{POSTGRES, RealNode, RealPlan, Role, is_detail, not_a_plan};

/// Without the header, footer and `+` line ends that `psql` adds.
pub fn unframed(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').trim();
    if !text.starts_with("QUERY PLAN") {
        return text.into();
    }
    let is_footer = |line: &&str| line.starts_with('(') && line.contains(" row");
    let lines = text
        .lines()
        .skip(2)
        .filter(|line| !is_footer(line))
        .map(|line| line.trim_end().trim_end_matches('+'));
    lines.collect::<Vec<_>>().join("\n").trim().into()
}

pub fn read(json: &Json) -> Result<RealPlan> {
    let top = json.get(0).unwrap_or(json);
    if let Some(plan) = top.get("Plan") {
        return Ok(RealPlan {
            engine: POSTGRES,
            root: postgres(plan)?,
        });
    }
    // A profile has the query at its root, and EXPLAIN ANALYZE has itself.
    let mut root = top;
    while duckdb_name(root)
        .is_none_or(|name| matches!(name, "EXPLAIN_ANALYZE" | "RESULT_COLLECTOR"))
    {
        root = first(root, &["children", "operator"])
            .and_then(|children| children.get(0))
            .ok_or_else(not_a_plan)?;
    }
    Ok(RealPlan {
        engine: "DuckDB",
        root: duckdb(root)?,
    })
}

fn first<'j>(json: &'j Json, keys: &[&str]) -> Option<&'j Json> {
    keys.iter().find_map(|key| json.get(key))
}

fn words(value: &Json) -> String {
    match value {
        Json::Array(items) => items.iter().map(words).collect::<Vec<_>>().join(", "),
        Json::String(text) => text.clone(),
        other => other.to_string(),
    }
}

fn details(json: &Json, wanted: fn(&str) -> bool) -> Vec<String> {
    json.as_object()
        .into_iter()
        .flatten()
        .filter(|(key, _)| wanted(key))
        .map(|(_, value)| words(value))
        .collect()
}

fn children(list: &Json, read: fn(&Json) -> Result<RealNode>) -> Result<Vec<RealNode>> {
    list.as_array().into_iter().flatten().map(read).collect()
}

fn postgres(json: &Json) -> Result<RealNode> {
    let text = |key: &str| json[key].as_str();
    let node_type = text("Node Type").ok_or_else(not_a_plan)?;
    let kind = match (node_type, text("Strategy"), text("Join Type")) {
        ("Aggregate", Some("Sorted"), _) => "GroupAggregate".into(),
        ("Aggregate", Some("Hashed"), _) => "HashAggregate".into(),
        (kind, _, Some(join)) if join != "Inner" => {
            format!("{} {join} Join", kind.trim_end_matches(" Join"))
        }
        (kind, ..) => kind.to_string(),
    };
    let relation = text("Relation Name").or(text("CTE Name"));
    let table = text("Alias").map(|alias| (relation.unwrap_or(alias), alias));
    let mut title = Vec::new();
    if json["Parallel Aware"] == true {
        title.push("Parallel");
    }
    title.extend(text("Partial Mode").filter(|mode| *mode != "Simple"));
    title.push(&kind);
    if let Some(index) = text("Index Name") {
        title.extend([if table.is_some() { "using" } else { "on" }, index]);
    }
    if let Some((table, alias)) = table {
        title.extend(["on", table]);
        if alias != table {
            title.push(alias);
        }
    }
    Ok(RealNode {
        details: details(json, is_detail),
        estimate: json["Plan Rows"].as_f64(),
        actual: json["Actual Rows"].as_f64(),
        loops: json["Actual Loops"].as_f64().unwrap_or(1.0),
        milliseconds: json["Actual Total Time"].as_f64(),
        is_subplan: matches!(text("Parent Relationship"), Some("SubPlan" | "InitPlan")),
        children: children(&json["Plans"], postgres)?,
        ..RealNode::postgres(&title.join(" "), table)
    })
}

fn duckdb_name(json: &Json) -> Option<&str> {
    first(json, &["operator_name", "name", "operator_type", "type"])?
        .as_str()
        .map(str::trim)
}

/// Those of the keys that `info` has, and the names in their values.
fn names_in(info: &Json, keys: &[&str]) -> Vec<String> {
    let mut names = Vec::new();
    for key in keys {
        let Some(value) = info.get(key) else { continue };
        let text = format!("{key} {}", words(value));
        for word in text.split(|c: char| !c.is_alphanumeric() && c != '_') {
            let is_sql = matches!(word, "AND" | "OR" | "NOT" | "IS" | "CAST" | "AS");
            if word.contains(char::is_alphabetic) && !is_sql {
                names.push(word.into());
            }
        }
    }
    names
}

fn duckdb(json: &Json) -> Result<RealNode> {
    let name = duckdb_name(json).ok_or_else(not_a_plan)?;
    let info = &json["extra_info"];
    let table = info["Table"]
        .as_str()
        .and_then(|table| table.rsplit('.').next())
        .map(|table| table.trim_matches('"'));
    let role = match (table, name) {
        (Some(table), _) => Role::Scan {
            table: table.into(),
            alias: None,
        },
        (
            _,
            "HASH_JOIN"
            | "CROSS_PRODUCT"
            | "NESTED_LOOP_JOIN"
            | "BLOCKWISE_NL_JOIN"
            | "PIECEWISE_MERGE_JOIN"
            | "IE_JOIN",
        ) => Role::HashJoin,
        (_, "PROJECTION") => Role::Relay,
        (_, "ORDER_BY") => Role::Store,
        (_, "FILTER") => Role::Filter,
        (_, "HASH_GROUP_BY" | "PERFECT_HASH_GROUP_BY" | "UNGROUPED_AGGREGATE" | "TOP_N") => {
            Role::Aggregate
        }
        _ if name.contains("LIMIT") => Role::Limit,
        _ => Role::Other,
    };
    let figure = |keys| first(json, keys).and_then(Json::as_f64);
    let is_detail = |key: &str| {
        [
            "Conditions",
            "Filters",
            "Expression",
            "Aggregates",
            "Order By",
        ]
        .contains(&key)
    };
    Ok(RealNode {
        filtered: names_in(info, &["Filters", "Expression", "Dynamic Filters"]),
        keys: if name == "TOP_N" {
            vec!["Dynamic".into()]
        } else {
            names_in(info, &["Conditions"])
        },
        title: table.map_or(name.into(), |table| format!("{name} {table}")),
        details: details(info, is_detail),
        estimate: info
            .get("Estimated Cardinality")
            .and_then(|rows| words(rows).trim_start_matches('~').parse().ok()),
        actual: figure(&["operator_cardinality", "intermediate_rows", "cardinality"]),
        milliseconds: figure(&["operator_timing", "timing"]).map(|seconds| seconds * 1e3),
        loops: 1.0,
        role,
        children: children(&json["children"], duckdb)?,
        ..RealNode::default()
    })
}
