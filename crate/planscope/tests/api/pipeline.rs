//! The door: settings, the verifier, and the steps that passes leave.

use engine::{Engine, Run, Scenario, optimize};
use optimizer::Context;
use optimizer::pipeline::{SLOTS, verify};
use plan::{Op, PassOutcome};
use views::Timeline;
use views::passes::{Change, pass_loss, rule_catalog};

use crate::support::{rows, shop};

const JOIN: &str =
    "SELECT u.name, o.total FROM users u, orders o WHERE u.id = o.user_id AND u.age > 20 + 10";

fn with(key: &str, value: &str) -> engine::Result<Run> {
    optimize(&shop(JOIN).with_setting(key, value))
}

fn names(run: &Run) -> Vec<&'static str> {
    run.findings()
        .passes()
        .iter()
        .map(|pass| pass.slot.name)
        .collect()
}

#[test]
fn a_disabled_pass_does_not_run_and_the_loss_is_shown() {
    let run = with("passes.disabled", "filter_pushdown, join_order").unwrap();
    let off: Vec<_> = Timeline::of(&run)
        .unwrap()
        .passes()
        .into_iter()
        .filter(|pass| pass.outcome == PassOutcome::Disabled)
        .collect();
    assert_eq!(
        off.iter().map(|pass| pass.name).collect::<Vec<_>>(),
        ["filter_pushdown", "join_order"]
    );
    let loss = pass_loss(&run).unwrap().unwrap();
    assert!(
        loss.diff
            .lines
            .iter()
            .any(|line| line.change == Change::Added && line.text.starts_with("CrossProduct"))
    );
    assert!(
        pass_loss(&optimize(&shop(JOIN)).unwrap())
            .unwrap()
            .is_none()
    );
}

#[test]
fn named_passes_exchange_places_and_the_rest_stay() {
    let mut expected: Vec<_> = SLOTS.iter().map(|slot| slot.name).collect();
    let [a, b] = ["expression_rewriter", "top_n"]
        .map(|name| expected.iter().position(|n| *n == name).unwrap());
    expected.swap(a, b);
    assert_eq!(
        names(&with("passes.order", "top_n,expression_rewriter").unwrap()),
        expected
    );
}

#[test]
fn impossible_settings_are_refused_with_the_reason() {
    for (key, value, expected) in [
        (
            "passes.disabled",
            "filter_pushdwn",
            "did you mean \"filter_pushdown\"",
        ),
        ("passes.disabled", "decorrelate", "cannot be disabled"),
        (
            "passes.order",
            "top_n,decorrelate",
            "decorrelate cannot move",
        ),
        ("passes.order", "top_n,top_n", "more often than it runs"),
        ("passes.order", "topn", "did you mean \"top_n\""),
    ] {
        let message = with(key, value).err().expect(value).to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn the_verifier_finds_a_missing_column_and_a_repeated_operator() {
    let run = optimize(&shop(JOIN)).unwrap();
    let cx = Context::new(run.environment(), run.ids().clone());
    assert!(verify(run.plan(), &cx).is_ok());
    let blind = run.plan().transform_up(&mut |node| match &node.op {
        Op::Scan(scan) => node.with_op(Op::Scan(plan::Scan {
            columns: Vec::new(),
            ..scan.clone()
        })),
        _ => node,
    });
    assert!(
        verify(&blind, &cx)
            .unwrap_err()
            .message
            .contains("no input provides")
    );
    let doubled = run.plan().transform_up(&mut |node| match node.op {
        Op::Filter(_) => node.with_inputs([node.clone()]),
        _ => node,
    });
    assert!(
        verify(&doubled, &cx)
            .unwrap_err()
            .message
            .contains("id is not its own")
    );
}

/// Were a change left out of the steps, the tree would jump when its pass ends.
#[test]
fn the_last_step_of_a_pass_shows_the_plan_that_it_returns() {
    let mut engine = Engine::default();
    let mut wrong = Vec::new();
    for example in rule_catalog().into_iter().flat_map(|pass| pass.examples) {
        let run = engine.optimize(&example.scenario(true)).unwrap();
        let shape = |step| {
            fn describe(node: &views::plan_tree::PlanNode) -> String {
                let details: Vec<_> = node.details.iter().map(|detail| &detail.text).collect();
                format!(
                    "{} {details:?} {:?}",
                    node.title,
                    node.children.iter().map(describe).collect::<Vec<_>>()
                )
            }
            describe(&Timeline::of(&run).unwrap().plan_at(step).unwrap().root)
        };
        for pass in Timeline::of(&run).unwrap().passes() {
            if pass
                .rules
                .last()
                .is_some_and(|last| shape(last.step) != shape(pass.last))
            {
                wrong.push(format!("{}: {}", pass.name, run.text()));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// Each divides by a column that is 0 only in rows that something else removes.
#[test]
fn no_rewrite_exposes_an_error() {
    for query in [
        "SELECT o.id FROM orders o JOIN items i ON o.qty = i.price WHERE 10 / o.qty > 1",
        "SELECT o.id FROM orders o, items i WHERE o.qty = i.price AND 10 / o.qty > i.sku",
        "SELECT id FROM (SELECT * FROM orders WHERE qty > 0) o WHERE 10 / qty > 2 AND qty > 1",
        "SELECT id FROM (SELECT * FROM orders WHERE qty IN (SELECT price FROM items)) o WHERE 10 / qty > 1",
        "SELECT o.status, sum(10 / o.qty) FROM orders o JOIN items i ON o.qty = i.price GROUP BY o.status",
        "SELECT q FROM (SELECT qty AS q FROM orders INTERSECT SELECT price FROM items) x WHERE 10 / q > 1",
        "SELECT o.id FROM orders o JOIN items i ON o.qty = i.price WHERE 2147483647 + (5 - o.qty) > 0",
        "SELECT qty FROM orders GROUP BY qty HAVING min(qty) > 0 AND 10 / qty > 1",
    ] {
        let plain = optimize(&shop(query).with_setting("passes.disabled", "all")).unwrap();
        assert!(
            !rows(&plain).is_empty() || query.contains("i.sku"),
            "{query}"
        );
        assert_eq!(
            rows(&optimize(&shop(query)).unwrap()),
            rows(&plain),
            "{query}"
        );
    }
}

/// By then the joins have dropped the columns that pushdown would derive new filters on.
#[test]
fn a_key_range_sinks_through_ordered_joins_and_moves_nothing_else() {
    let query = "SELECT count(*) FROM users u, orders a, orders b, items i
        WHERE a.user_id = u.id AND b.user_id = u.id AND a.qty = b.user_id AND i.order_id = a.id AND u.city = 'Oslo'";
    let run = optimize(&shop(query)).unwrap();
    let pass = Timeline::of(&run)
        .unwrap()
        .passes()
        .into_iter()
        .find(|pass| pass.name == "statistics_propagation")
        .unwrap();
    assert!(!pass.rules.is_empty() && pass.rules.iter().all(|used| used.rule == "join_key_range"));
    assert_eq!(
        rows(&run),
        rows(
            &optimize(&shop(query).with_setting("passes.disabled", "statistics_propagation"))
                .unwrap()
        )
    );
}

#[test]
fn rewrites_may_grow_a_join_block_past_the_limit() {
    let tests: Vec<_> = (0..70)
        .map(|n| format!("id NOT IN (SELECT order_id + {n} FROM items WHERE sku = 3)"))
        .collect();
    let scenario = shop(&format!(
        "SELECT id FROM orders WHERE {}",
        tests.join(" AND ")
    ));
    let plain = optimize(&scenario.clone().with_setting("passes.disabled", "all")).unwrap();
    assert_eq!(
        rows(&optimize(&scenario.with_setting("search.algorithm", "greedy")).unwrap()),
        rows(&plain)
    );
}

/// The counts are those of the standard TPC-H data at this scale.
#[test]
fn eager_aggregation_groups_q10_before_it_meets_customer() {
    let query = "SELECT c_custkey, c_name, n_name, sum(l_extendedprice * (1 - l_discount))
        FROM customer, orders, lineitem, nation
        WHERE c_custkey = o_custkey AND l_orderkey = o_orderkey AND c_nationkey = n_nationkey
          AND o_orderdate >= '1994-06-01' AND o_orderdate < '1994-09-01' AND l_returnflag = 'R'
        GROUP BY c_custkey, c_name, n_name";
    let scenario = Scenario {
        dataset: Some("tpch".into()),
        query: Some(query.into()),
        ..Scenario::default()
    };
    let scenario = scenario.with_setting("dataset.scale", "0.01");
    let mut engine = Engine::default();
    let mut sent_to_customer = |scenario: Scenario| {
        let run = engine.optimize(&scenario).unwrap();
        let is_customer =
            |node: &plan::Plan| matches!(&node.op, Op::Scan(scan) if &*scan.alias == "customer");
        let join = run
            .plan()
            .find(&mut |node| node.inputs.iter().any(is_customer))
            .unwrap();
        let other = join
            .inputs
            .iter()
            .find(|input| !is_customer(input))
            .unwrap();
        run.execute()
            .unwrap()
            .metrics
            .operator(other.id)
            .unwrap()
            .rows
    };
    assert_eq!(sent_to_customer(scenario.clone()), 400);
    assert_eq!(
        sent_to_customer(scenario.with_setting(
            "search.tree",
            "((lineitem JOIN orders) JOIN customer) JOIN nation"
        )),
        1157
    );
}
