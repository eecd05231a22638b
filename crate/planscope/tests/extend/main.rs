//! A small working example of each part of the optimizer that can be added. Each is one file, written against the public API.
//! To make such a part a built-in one, move its file beside the others of its kind and add it to their list.

mod cost_model;
mod enumerator;
mod estimator;

use planscope::{Run, Scenario};

/// A – B – C. Joining A and B gives 1 row, B and C give 20, and all three 0.02.
fn chain() -> Run {
    let scenario = r#"{
        "version": 1,
        "graph": {
            "relations": { "A": 1000, "B": 1000, "C": 2 },
            "edges": [
                { "between": ["A", "B"], "selectivity": 1e-6 },
                { "between": ["B", "C"], "selectivity": 0.01 }
            ]
        }
    }"#;
    planscope::optimize(&Scenario::from_json("chain", scenario).unwrap()).unwrap()
}

fn captions(run: &Run) -> String {
    let steps = run.steps().unwrap();
    steps.map(|step| step.unwrap().caption + "\n").collect()
}

fn assert_close(found: f64, expected: f64) {
    assert!(
        (found - expected).abs() <= 1e-9 * expected,
        "{found} is not {expected}"
    );
}
