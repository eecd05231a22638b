//! Every name that the docs promise to a Rust program, used as they show it.
//!
//! The problem is the docs' own. A ⋈ B has 200 × 50 × 0.01 = 100 rows, B ⋈ C has 2,000, and all three 4,000.
//! So joining A and B first costs 4,100, and B and C first 6,000.

use planscope::beliefs::Edit;
use planscope::experiment::{DiagramRequest, Pairings, SweepRequest, Tabular, Workload};
use planscope::export::ExportFormat;
use planscope::lab::{Algorithm, GraphProblem, GraphShape};
use planscope::search::PairFilter;
use planscope::{Engine, Result, Run, Scenario};

const GRAPH: &str = r#"{ "version": 1, "graph": {
    "relations": { "A": 200, "B": 50, "C": 400 },
    "edges": [{ "between": ["A", "B"], "selectivity": 0.01 }, { "between": ["B", "C"], "selectivity": 0.1 }]
} }"#;

fn scenario() -> Result<Scenario> {
    Ok(Scenario::from_json("graph", GRAPH)?
        .expanded()?
        .into_owned())
}

fn chain() -> Result<Run> {
    planscope::optimize(&scenario()?)
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found / expected - 1.0).abs() < 1e-3, "{found}");
}

#[test]
fn the_first_example() -> Result<()> {
    let query = "SELECT * FROM t a, t b WHERE a.x = b.x";
    let scenario = planscope::Scenario::new("CREATE TABLE t (x INTEGER)", query);
    let run = planscope::optimize(&scenario.with_profile("textbook"))?;
    assert!(run.explain().to_string().contains("a.x = b.x"));
    for step in run.steps()? {
        assert!(step?.caption.ends_with('.'));
    }
    Ok(())
}

#[test]
fn the_join_search() -> Result<()> {
    let run = chain()?;
    let last = run.step_count()? - 1;
    assert_near(run.explain().cost, 4100.0);
    assert_near(
        run.why_not(None, "A JOIN (B JOIN C)")?.cost.unwrap(),
        6000.0,
    );
    assert_eq!(run.race(None, &Algorithm::ALL[..2])?.entries.len(), 2);
    assert_eq!(run.plan_space(None, 100)?.count, 2.0);

    // A chain of three has six connected sets, and four pairs.
    assert_eq!(run.graph_at(last)?.unwrap().edges.len(), 2);
    assert_near(run.search_at(last)?.unwrap().best.unwrap().cost, 4100.0);
    assert_eq!(run.memo_at(last)?.len(), 6);
    assert_eq!(run.memo_window(last, 4, 10)?.entries.len(), 2);
    assert_eq!(run.lattice_at(last, &[], 10)?.unwrap().levels.len(), 3);
    assert!(run.dphyp_at(last)?.is_some());
    assert!(run.ikkbz_at(last)?.is_some());
    assert_eq!(run.pairs(last, &PairFilter::default(), 0, 10)?.total, 4);
    assert!(run.seek(last, false, &PairFilter::default())?.is_some());
    assert_eq!(run.seek(last, true, &PairFilter::default())?, None);
    assert_eq!(run.search_counts(None)?.pairs, Some(4.0));

    // A clique of n has (3ⁿ − 2ⁿ⁺¹ + 1) / 2 pairs.
    let clique = GraphProblem::generate(GraphShape::Clique, 4, 1)?.sandbox()?;
    assert_eq!(clique.counts.pairs, Some(25.0));
    Ok(())
}

#[test]
fn what_if() -> Result<()> {
    let run = chain()?;
    let why = run.why_set(&["A".into(), "B".into()])?;
    assert_near(why.reason.value, 100.0);
    let whole = run.why_at(run.step_count()? - 1)?.unwrap();
    assert_near(whole.reason.value, 4000.0);

    // A ⋈ B passes the 2,000 rows of B ⋈ C when A has 4,000.
    let sweep = run.sweep(&SweepRequest {
        x: "rows(A)".into(),
        steps: Some(20),
        target: None,
    })?;
    assert_near(sweep.flips[0].value, 4000.0);
    assert!(sweep.sheet().to_csv().starts_with("rows(A),"));
    let request = DiagramRequest {
        x: "rows(A)".into(),
        y: "rows(C)".into(),
        size: Some(4),
    };
    assert_eq!(
        run.diagram(&request, &mut |_| {})?.sheet().rows.len(),
        4 * 4
    );
    let margins = run.sensitivity(&mut |_| {})?.margins;
    assert!(margins.iter().any(|one| one.knob.parameter == "rows(A)"));
    assert_near(run.regret(&[])?.regret, 1.0);
    let assessment = run.assess("chain", &Pairings::default(), &[])?;
    assert!(
        Workload::of(&[assessment])?
            .sheet()
            .to_csv()
            .contains("chain")
    );

    let mut engine = Engine::default();
    let edit = Edit {
        parameter: "rows(A)".into(),
        value: Some(8000.0),
        target: None,
    };
    let edited = engine.edited(&scenario()?, &[edit])?;
    let larger = engine.optimize(&edited)?;
    assert_near(larger.explain().cost, 2000.0 + 160_000.0);
    assert!(run.compare(&larger)?.parting.is_some());

    let believing = run.with_statistics(larger.statistics().clone())?;
    assert_eq!(believing.explain().join_tree, larger.explain().join_tree);
    Ok(())
}

#[test]
fn running_and_exporting() -> Result<()> {
    let schema = "CREATE TABLE t (x INTEGER); INSERT INTO t VALUES (1), (1), (2)";
    let query = "SELECT count(*) FROM t a, t b WHERE a.x = b.x";
    let run = planscope::optimize(&Scenario::new(schema, query))?;
    let exported = planscope::optimize(&Scenario::new(schema, run.export(ExportFormat::Sql)?))?;
    let textbook = run.with_settings(planscope::Settings::profile("textbook")?)?;
    for run in [run, exported, textbook] {
        assert_eq!(run.execute()?.rows.json(0..1), [[2 * 2 + 1]]);
    }
    Ok(())
}
