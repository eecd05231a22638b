//! A plan as PostgreSQL's EXPLAIN prints it, in text and in JSON.

mod expression;

use std::fmt::Write;

use plan::physical::{Direction, Node, Operator, Phase};
use plan::quote::identifier;
use plan::{Identities, SetKind};
use serde_json::{Map, Value as Json, json};

use self::expression::Writer;

/// `notes` say what in the plan is not PostgreSQL's own. They follow it, as EXPLAIN's timings do.
pub fn text(root: &Node, ids: &Identities, notes: &[String]) -> String {
    let mut text = String::new();
    Explainer::new(root, ids).write_text(root, 0, &mut text);
    // Without an empty line, pev2 takes a note for the rest of the last operator's line.
    if !notes.is_empty() {
        text.push('\n');
    }
    for note in notes {
        text += &format!("Not modelled: {note}\n");
    }
    text
}

pub fn json(root: &Node, ids: &Identities, notes: &[String]) -> Json {
    let mut whole = json!({ "Plan": Explainer::new(root, ids).json(root, None) });
    if !notes.is_empty() {
        whole["Not Modelled"] = notes.into();
    }
    json!([whole])
}

/// The lines under an operator's name, each as a label and its items.
pub fn details(node: &Node, root: &Node, ids: &Identities) -> Vec<(&'static str, Vec<String>)> {
    Explainer::new(root, ids).details(node)
}

/// The numbers that follow those lines.
pub fn counts(node: &Node) -> impl Iterator<Item = (&'static str, usize)> {
    let all = [
        ("Workers Planned", usize::from(node.workers)),
        ("Subplans Removed", node.removed),
    ];
    all.into_iter().filter(|&(_, count)| count > 0)
}

struct Explainer<'a> {
    ids: &'a Identities,
    /// With one relation in the whole plan, no column is qualified.
    has_several: bool,
}

/// Whether an operator that a setting has switched off is this very one.
pub fn is_disabled(node: &Node) -> bool {
    node.cost.disabled > node.inputs().map(|input| input.cost.disabled).sum()
}

impl<'a> Explainer<'a> {
    fn new(root: &Node, ids: &'a Identities) -> Explainer<'a> {
        let mut relations = 0;
        root.walk(&mut |node| relations += usize::from(node.alias.is_some()));
        Explainer {
            ids,
            has_several: relations > 1,
        }
    }

    fn details(&self, node: &Node) -> Vec<(&'static str, Vec<String>)> {
        let writer = Writer {
            ids: self.ids,
            own: &node.columns,
            qualifies: self.has_several,
        };
        let keys = node.keys.iter().map(|(label, keys)| {
            (
                *label,
                keys.iter().map(|key| writer.sort_key(key)).collect(),
            )
        });
        let conditions = node
            .conditions
            .iter()
            .map(|(label, all)| (*label, vec![writer.conjunction(all)]));
        let mut details: Vec<_> = keys.chain(conditions).collect();
        if node.operator == Operator::Memoize {
            details.push(("Cache Mode", vec!["logical".into()]));
        }
        details
    }

    fn write_text(&self, node: &Node, mut indent: usize, text: &mut String) {
        if let Some(subplan) = &node.subplan {
            let _ = writeln!(text, "{:indent$}{}", "", subplan.name);
            indent += 2;
        }
        if indent > 0 {
            let _ = write!(text, "{:indent$}->  ", "");
            indent += 4;
        }
        let Node {
            cost, rows, width, ..
        } = node;
        // The sum of no columns' widths is -0.
        let (title, width) = (node.title(identifier), width.abs());
        let _ = writeln!(
            text,
            "{title}  (cost={:.2}..{:.2} rows={rows:.0} width={width:.0})",
            cost.startup, cost.total
        );
        indent += 2;
        let disabled = is_disabled(node).then(|| ("Disabled", vec!["true".into()]));
        let counts = counts(node).map(|(label, count)| (label, vec![count.to_string()]));
        for (label, items) in disabled.into_iter().chain(self.details(node)).chain(counts) {
            let _ = writeln!(text, "{:indent$}{label}: {}", "", items.join(", "));
        }
        for child in &node.children {
            self.write_text(child, indent, text);
        }
    }

    fn json(&self, node: &Node, relationship: Option<&str>) -> Json {
        let mut object = Map::new();
        let mut put = |key: &str, value: Option<Json>| {
            object.extend(value.map(|value| (key.to_string(), value)))
        };
        let name = |name: Option<&plan::Name>| name.map(|name| Json::from(&**name));
        put("Node Type", Some(node.operator.node_type().into()));
        match node.operator {
            Operator::Aggregate(strategy, phase) => {
                put("Strategy", Some(format!("{strategy:?}").into()));
                put("Partial Mode", Some(phase_name(phase).into()));
            }
            Operator::SetOperation(kind) => {
                put("Strategy", Some("Hashed".into()));
                put(
                    "Command",
                    Some(
                        if kind == SetKind::Except {
                            "Except"
                        } else {
                            "Intersect"
                        }
                        .into(),
                    ),
                );
            }
            _ => {}
        }
        put("Parent Relationship", relationship.map(Json::from));
        put(
            "Subplan Name",
            name(node.subplan.as_ref().map(|subplan| &subplan.name)),
        );
        put("Parallel Aware", Some(node.is_parallel.into()));
        put("Async Capable", Some(false.into()));
        put("Join Type", node.join.map(|join| join.name().into()));
        let direction = |direction| {
            if direction == Direction::Forward {
                "Forward"
            } else {
                "Backward"
            }
        };
        put(
            "Scan Direction",
            node.operator.direction().map(|it| direction(it).into()),
        );
        put("Index Name", name(node.index.as_ref()));
        put(
            "Relation Name",
            name(node.table.as_ref().map(|table| &table.full_name.name)),
        );
        put("CTE Name", name(node.cte.as_ref()));
        put("Alias", name(node.alias.as_ref()));
        let cents = |cost: f64| format!("{cost:.2}").parse::<f64>().ok().map(Json::from);
        let whole = |count: f64| {
            Some(if count < 1e18 {
                (count.round() as u64).into()
            } else {
                count.into()
            })
        };
        put("Startup Cost", cents(node.cost.startup));
        put("Total Cost", cents(node.cost.total));
        put("Plan Rows", whole(node.rows));
        put("Plan Width", whole(node.width));
        put("Disabled", Some(is_disabled(node).into()));
        put(
            "Inner Unique",
            node.join.map(|_| node.is_inner_unique.into()),
        );
        for (label, items) in self.details(node) {
            let is_list = label.ends_with(" Key") && label != "Cache Key";
            put(
                label,
                Some(if is_list {
                    items.into()
                } else {
                    items.join(", ").into()
                }),
            );
        }
        for (label, count) in counts(node) {
            put(label, Some(count.into()));
        }
        put(
            "Single Copy",
            (node.operator == Operator::Gather).then(|| false.into()),
        );
        let mut inputs = 0..;
        let child = |child: &Node| {
            let relationship = match &child.subplan {
                Some(subplan) if subplan.runs_once => "InitPlan",
                Some(_) => "SubPlan",
                None => input_relationship(node.operator, inputs.next() == Some(0)),
            };
            self.json(child, Some(relationship))
        };
        let children: Vec<Json> = node.children.iter().map(child).collect();
        put("Plans", (!children.is_empty()).then(|| children.into()));
        object.into()
    }
}

fn phase_name(phase: Phase) -> &'static str {
    match phase {
        Phase::Simple => "Simple",
        Phase::Partial => "Partial",
        Phase::Finalize => "Finalize",
    }
}

fn input_relationship(parent: Operator, is_first: bool) -> &'static str {
    match parent {
        Operator::Append | Operator::MergeAppend | Operator::BitmapAnd | Operator::BitmapOr => {
            "Member"
        }
        Operator::SubqueryScan => "Subquery",
        _ if is_first => "Outer",
        _ => "Inner",
    }
}
