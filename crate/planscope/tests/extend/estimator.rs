//! Estimators written outside the optimizer, each as it would be in a file of its own.

use planscope::estimate::*;
use planscope::{Run, Scenario, Settings};
use serde_json::json;

/// Exponential backoff: filters tend to be correlated, so each counts for less than the one before.
struct Backoff;

impl Estimator for Backoff {
    fn name(&self) -> &'static str {
        "backoff"
    }

    fn combine_filters(&self, cx: &PlanEstimator, filters: &mut Filters) {
        let taken = filters.independent.drain(..);
        let mut selectivities: Vec<f64> = taken.map(|filter| filter.selectivity.value).collect();
        selectivities.sort_by(f64::total_cmp);
        let mut exponent = 1.0;
        for alone in selectivities {
            let damped = cx.figure(alone.powf(exponent), "{} ^ {}", &[alone, exponent]);
            filters.joint.push(damped);
            exponent /= 2.0;
        }
    }
}

/// Knows that half of any column is 0, and that r and s join in 7 rows. It leaves the rest to PostgreSQL's.
struct Hints;

impl Estimator for Hints {
    fn name(&self) -> &'static str {
        "hints"
    }

    fn base(&self) -> &dyn Estimator {
        &Postgres
    }

    fn equality(&self, cx: &PlanEstimator, column: &Column, value: Option<&Value>) -> Figure {
        match value {
            Some(Value::Int(0)) => cx.figure(0.5, "a hint", &[]),
            _ => self.base().equality(cx, column, value),
        }
    }

    fn set_rows(&self, _: &PlanEstimator, joins: &Joins) -> Option<SetRows> {
        let find = |alias| joins.relations.iter().position(|it| &*it.alias == alias);
        let known = RelSet(1 << find("r")? | 1 << find("s")?);
        Some(Box::new(
            move |set| if set == known { Some(7.0) } else { None },
        ))
    }
}

fn plan(model: &'static dyn Estimator, from: &str) -> Run {
    let distinct = |values: u32| json!({ "distinct": values });
    let scenario: Scenario = serde_json::from_value(json!({
        "version": 1,
        "profile": "textbook",
        "schema": "CREATE TABLE r (a INT, b INT, c INT, d INT); CREATE TABLE s (a INT); CREATE TABLE t (b INT);",
        "statistics": {
            "r": { "rows": 64_000, "columns": { "a": distinct(100), "b": distinct(16), "c": distinct(64) } },
            "s": { "rows": 5000, "columns": { "a": distinct(100) } },
            "t": { "rows": 8, "columns": { "b": distinct(8) } },
        },
        "query": format!("SELECT * FROM {from}"),
    }))
    .unwrap();
    let run = planscope::optimize(&scenario).unwrap();
    let mut settings = run.settings().clone();
    settings.estimate.model = model;
    run.with_settings(settings).unwrap()
}

#[track_caller]
fn assert_rows(model: &'static dyn Estimator, from: &str, expected: f64) {
    let rows = plan(model, from).explain().plan.rows;
    assert!(
        (rows - expected).abs() < 1e-9 * expected,
        "{rows}, not {expected}"
    );
}

#[test]
fn one_answer_changes_and_the_rest_are_the_textbooks() {
    let filters = "r.a = 1 AND r.b = 2 AND r.c = 3";
    let filtered = format!("r WHERE {filters}");
    assert_rows(&Textbook, &filtered, 64_000.0 / 100.0 / 16.0 / 64.0);
    // 1/100, the square root of 1/64, and the fourth root of 1/16.
    assert_rows(&Backoff, &filtered, 64_000.0 / 100.0 / 8.0 / 2.0);
    let joined = "r, t WHERE r.a = 1 AND r.c = 3 AND r.b = t.b";
    assert_rows(&Backoff, joined, 64_000.0 / 100.0 / 8.0 * 8.0 / 16.0);

    let why = plan(&Backoff, joined).why_set(&["r".into()]).unwrap();
    assert_eq!(why.reason.parts[1].arithmetic, "0.0156 ^ 0.5");
}

#[test]
fn a_declined_case_goes_to_the_base() {
    assert_rows(&Hints, "r WHERE a = 0", 64_000.0 * 0.5);
    // An IN list asks for each equality.
    assert_rows(&Hints, "r WHERE a IN (0, 5)", 64_000.0 * (0.5 + 0.01));
    // Without statistics PostgreSQL expects 200 values, and the textbook 10.
    assert_rows(&Hints, "r WHERE d = 5", 64_000.0 / 200.0);
}

#[test]
fn the_rows_of_a_set_steer_the_search() {
    let query = "r, s, t WHERE r.a = s.a AND r.b = t.b";
    let first_join = |model| {
        let mut operator = plan(model, query).explain().plan;
        while let Some(input) = operator.children.iter().find(|it| !it.children.is_empty()) {
            operator = input.clone();
        }
        operator.rows
    };
    assert_eq!(first_join(&Postgres), 64_000.0 * 8.0 / 16.0);
    assert_eq!(first_join(&Hints), 7.0);
    assert_rows(&Hints, query, 64_000.0 * 5000.0 / 100.0 * 8.0 / 16.0);

    let why = plan(&Hints, query).why_set(&["r".into(), "s".into()]);
    let reason = why.unwrap().reason;
    assert_eq!((reason.value, &*reason.arithmetic), (7.0, "as hints says"));
    assert_eq!(reason.parts[0].value, 64_000.0 * 5000.0 / 100.0);
}

/// The command line, the page's drawer and the experiments all go by these two.
#[test]
fn the_setting_offers_every_listed_estimator() {
    let mut settings = Settings::default();
    let described = serde_json::to_value(settings.describe()).unwrap();
    let mut all = described.as_array().unwrap().iter();
    let setting = all.find(|it| it["key"] == "estimate.model").unwrap();
    let names: Vec<&str> = ESTIMATORS.iter().map(|model| model.name()).collect();
    assert_eq!(setting["choices"], json!(names));
    for (at, name) in names.iter().enumerate() {
        assert!(!names[..at].contains(name), "two are named {name}");
        settings.set("estimate.model", &json!(name)).unwrap();
        assert_eq!(settings.estimate.model.name(), *name);
    }
}
