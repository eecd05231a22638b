use engine::{Run, Scenario};
use views::passes::RuleExample;

/// `query` on the small shop that the rules' examples use.
pub fn shop(query: &str) -> Scenario {
    let example = RuleExample::find("join_order", None).unwrap();
    Scenario {
        query: Some(query.into()),
        ..example.scenario(true)
    }
}

/// The result in a fixed order, with doubles cut short enough to hide the order of a sum.
pub fn rows(run: &Run) -> Vec<String> {
    let executed = run
        .execute()
        .unwrap_or_else(|error| panic!("{}: {error}", run.text()));
    let cell = |cell: &serde_json::Value| match cell.as_f64() {
        Some(number) if cell.is_f64() => format!("{number:.6}"),
        _ => cell.to_string(),
    };
    let line = |row: &Vec<serde_json::Value>| row.iter().map(cell).collect::<Vec<_>>().join(", ");
    let mut rows: Vec<_> = executed.rows.json(0..usize::MAX).iter().map(line).collect();
    rows.sort();
    rows
}
