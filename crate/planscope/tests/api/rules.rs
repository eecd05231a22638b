//! Every rule fires on one example and holds back on another, and neither changes the rows.

use engine::Engine;
use experiments::pass_work::{PassWork, PassWorkExperiment};
use experiments::{Experiment, NoRequest};
use optimizer::pipeline::{Kind, SLOTS};
use plan::PassOutcome;
use views::Timeline;
use views::passes::{RuleExample, rule_catalog};

use crate::support::rows;

fn examples() -> impl Iterator<Item = RuleExample> {
    rule_catalog().into_iter().flat_map(|pass| pass.examples)
}

#[test]
fn every_pass_and_rule_has_an_example() {
    let have: Vec<_> = examples()
        .map(|example| (example.pass, example.rule))
        .collect();
    let mut missing = Vec::new();
    for slot in SLOTS.iter().filter(|slot| slot.kind != Kind::Foreign) {
        let rules = slot
            .rules
            .iter()
            .map(|rule| Some(rule.name))
            .chain(slot.rules.is_empty().then_some(None));
        missing.extend(
            rules
                .map(|rule| (slot.name, rule))
                .filter(|wanted| !have.contains(wanted)),
        );
    }
    assert_eq!(missing, []);
}

#[test]
fn each_rule_fires_on_one_example_and_not_on_the_other() {
    let mut engine = Engine::default();
    let mut wrong = Vec::new();
    for example in examples() {
        for should_fire in [true, false] {
            let passes = engine
                .optimize(&example.scenario(should_fire))
                .and_then(|run| Ok(Timeline::of(&run)?.passes()));
            let fired = passes.map(|passes| {
                passes
                    .iter()
                    .filter(|pass| pass.name == example.pass)
                    .any(|pass| match example.rule {
                        Some(rule) => pass
                            .rules
                            .iter()
                            .any(|used| used.rule == rule && used.applied),
                        None => pass.outcome == PassOutcome::Changed,
                    })
            });
            if fired != Ok(should_fire) {
                wrong.push(format!(
                    "{} {:?}: expected {should_fire}, found {fired:?}",
                    example.pass, example.rule
                ));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn no_pass_changes_the_rows_of_an_example() {
    let mut engine = Engine::default();
    for scenario in examples().flat_map(|example| [example.scenario(true), example.scenario(false)])
    {
        let run = engine.optimize(&scenario).unwrap();
        let PassWork(executions) = PassWorkExperiment::start(&run, NoRequest {})
            .and_then(Experiment::finish)
            .unwrap_or_else(|error| panic!("{}: {error}", run.text()));
        assert!(
            executions.iter().all(|execution| execution.same_rows),
            "{}: {executions:#?}",
            run.text()
        );
    }
}

#[test]
fn any_passes_in_any_order_give_the_same_rows() {
    let mut engine = Engine::default();
    let mut random = fastrand::Rng::with_seed(4);
    let mut movable: Vec<_> = SLOTS
        .iter()
        .filter(|slot| slot.pinned.is_none())
        .map(|slot| slot.name)
        .collect();
    for scenario in examples().flat_map(|example| [example.scenario(true), example.scenario(false)])
    {
        let plain = engine
            .optimize(&scenario.clone().with_setting("passes.disabled", "all"))
            .unwrap();
        let expected = rows(&plain);
        for _ in 0..6 {
            random.shuffle(&mut movable);
            let disabled: Vec<_> = movable
                .iter()
                .copied()
                .filter(|_| random.u32(0..6) == 0)
                .collect();
            let (order, disabled) = (movable.join(","), disabled.join(","));
            let shuffled = scenario
                .clone()
                .with_setting("passes.order", &*order)
                .with_setting("passes.disabled", &*disabled);
            let context = format!("{}\norder {order}\ndisabled {disabled}", plain.text());
            let run = engine
                .optimize(&shuffled)
                .unwrap_or_else(|error| panic!("{context}\n{error}"));
            assert_eq!(rows(&run), expected, "{context}");
        }
    }
}
