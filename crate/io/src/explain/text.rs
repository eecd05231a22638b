//! PostgreSQL's text format, with or without the frame that `psql` or pgAdmin puts round it.

use plan::limits::NESTING;
use plan::{Error, Result, Span};

use super::{RealNode, is_detail, not_a_plan};

pub fn read(text: &str) -> Result<RealNode> {
    // The nodes from the root to the last one read, each with the column of its arrow.
    let mut path: Vec<(usize, RealNode)> = Vec::new();
    let (mut offset, mut opens_subplan) = (0, false);
    for raw in text.split_inclusive('\n') {
        let place = Span::new(offset, offset + raw.trim_end().len());
        offset += raw.len();
        let line = raw
            .trim_end()
            .trim_matches(['"', '|', '│', '\u{feff}'])
            .replace("\"\"", "\"");
        let content = line.trim();
        let column = 1 + line.chars().take_while(|c| c.is_whitespace()).count();
        if let Some(node) = content.strip_prefix("->") {
            close(&mut path, column);
            if path.is_empty() {
                return Err(Error::input("the plan's first line is missing").at(place));
            }
            if path.len() >= NESTING {
                let message = format!("the plan is deeper than the limit of {NESTING} levels");
                return Err(Error::limit(message).at(place));
            }
            let mut node = read_node(node).map_err(|error| error.at(place))?;
            node.is_subplan = std::mem::take(&mut opens_subplan);
            path.push((column, node));
        } else if content.contains("(cost=") || content.contains("(actual ") && path.is_empty() {
            if !path.is_empty() {
                return Err(Error::input("a second plan starts here")
                    .with_hint("paste one at a time")
                    .at(place));
            }
            path.push((0, read_node(content).map_err(|error| error.at(place))?));
        } else if ["SubPlan", "InitPlan", "CTE "]
            .iter()
            .any(|word| content.starts_with(word))
        {
            opens_subplan = true;
        } else if let (Some((key, value)), Some((_, node))) =
            (content.split_once(": "), path.last_mut())
            && is_detail(key)
        {
            node.details.push(value.into());
        }
    }
    close(&mut path, 1);
    path.pop().map(|(_, root)| root).ok_or_else(not_a_plan)
}

/// Whether only EXPLAIN would write this line. A query may hold `(cost=5)` or the operator `->`.
pub fn is_line_of_plan(line: &str) -> bool {
    let line = line.trim();
    let has_figures = [("(cost=", ".."), ("(actual ", "rows=")]
        .iter()
        .any(|(start, then)| {
            line.split_once(start)
                .is_some_and(|(_, rest)| rest.contains(then))
        });
    let is_child = line
        .strip_prefix("->  ")
        .is_some_and(|node| node.starts_with(char::is_uppercase));
    has_figures || is_child || line == "QUERY PLAN"
}

/// Hands each node at or right of `column` to its parent.
fn close(path: &mut Vec<(usize, RealNode)>, column: usize) {
    while let Some((_, node)) = path.pop_if(|(at, _)| *at >= column) {
        if let Some((_, parent)) = path.last_mut() {
            parent.children.push(node);
        }
    }
}

/// `Seq Scan on users u  (cost=0.00..9.00 rows=25 width=4) (actual time=0.1..0.4 rows=174 loops=1)`.
fn read_node(line: &str) -> Result<RealNode> {
    let end = ["(cost=", "(actual ", "(never executed"]
        .iter()
        .filter_map(|start| line.find(start))
        .min();
    let (title, figures) = line.split_at(end.unwrap_or(line.len()));
    let title = title.trim();
    let names = match title.split_once(" on ") {
        Some((kind, names)) if kind.contains("Scan") => split_names(names),
        _ => Vec::new(),
    };
    let mut unqualified = names.iter().filter_map(|name| name.rsplit('.').next());
    let table = unqualified.clone().next().zip(unqualified.next_back());
    let mut node = RealNode::postgres(title, table);
    let (planned, run) = figures.split_once("(actual ").unwrap_or((figures, ""));
    node.estimate = figure(planned, "rows=")?;
    (node.actual, node.milliseconds) = (figure(run, "rows=")?, figure(run, "..")?);
    node.loops = figure(run, "loops=")?.unwrap_or(1.0);
    if figures.contains("(never executed") {
        (node.actual, node.loops) = (Some(0.0), 0.0);
    } else if !figures.is_empty() && !figures.ends_with(')') {
        return Err(Error::input("this line of the plan is cut short"));
    }
    Ok(node)
}

/// A table and its alias, either of which may be quoted.
fn split_names(text: &str) -> Vec<String> {
    let mut quoted = false;
    let is_gap = |ch: char| {
        quoted ^= ch == '"';
        ch == ' ' && !quoted
    };
    text.split(is_gap)
        .map(|name| name.replace('"', ""))
        .collect()
}

fn figure(text: &str, label: &str) -> Result<Option<f64>> {
    let Some((_, rest)) = text.split_once(label) else {
        return Ok(None);
    };
    let digits = rest.split([' ', ')']).next().unwrap_or_default();
    match digits.parse::<f64>() {
        Ok(number) if number.is_finite() && number >= 0.0 => Ok(Some(number)),
        _ => Err(Error::input(format!("expected a number after \"{label}\""))),
    }
}
