//! A new experiment is one file, `doubling.rs`, and one line of the registry. The command line's tests run it too.

mod doubling;

use engine::execution::Phase;
use engine::{Engine, Run, Scenario};
use experiments::Entry;
use serde_json::json;

const DOUBLING: Entry = Entry::of::<doubling::Doubling>();

fn chain() -> Run {
    let graph = json!({
        "relations": { "A": 200, "B": 50, "C": 400 },
        "edges": [
            { "between": ["A", "B"], "selectivity": 0.01 },
            { "between": ["B", "C"], "selectivity": 0.1 },
        ],
    });
    let scenario = Scenario::from_json("chain", &json!({ "graph": graph }).to_string());
    Engine::default().optimize(&scenario.unwrap()).unwrap()
}

#[test]
fn it_starts_from_json_and_reports_after_each_slice() {
    let request = json!({ "number": "rows(A)", "times": 6 });
    let mut job = (DOUBLING.start)(&chain(), request).unwrap();
    for slices in 1..=6 {
        assert_eq!(job.advance().unwrap().fraction, slices as f64 / 6.0);
        let costs: Vec<(f64, f64)> = serde_json::from_str(&job.json().unwrap()).unwrap();
        assert_eq!(costs.len(), slices);

        // Cout is the smaller of A ⋈ B and B ⋈ C, plus the result. The order flips when A passes 4,000 rows.
        let a = 200.0 * f64::from(1 << slices);
        let expected = (a * 50.0 * 0.01).min(50.0 * 400.0 * 0.1) + a * 50.0 * 400.0 * 0.01 * 0.1;
        let (value, cost) = costs[slices - 1];
        assert_eq!(value, a);
        assert!((cost / expected - 1.0).abs() < 1e-9, "{cost}, {expected}");
    }
    assert_eq!(job.advance().unwrap().phase, Phase::Done);
    assert_eq!(job.table().sheet().to_csv().lines().count(), 1 + 6);
}

#[test]
fn a_misspelled_key_of_its_request_is_refused() {
    let error = (DOUBLING.start)(&chain(), json!({ "number": "rows(A)", "time": 6 })).err();
    assert!(
        error
            .unwrap()
            .to_string()
            .contains("did you mean \"times\"")
    );
}
