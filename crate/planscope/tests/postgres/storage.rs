//! The sizes that we derive from rows, against those that PostgreSQL measured.

use engine::Run;
use optimizer::cost::postgres::storage::{btree, column_width, heap};
use serde_json::json;

use crate::support::{EXPORT, database, index, run, scenario, statistics};

const SCRIPT: &str = include_str!("scripts/storage.sql");
const RECORDED: &str = include_str!("recorded/storage.txt");

/// Within 7%, or a page.
fn is_close(ours: f64, theirs: f64) -> bool {
    (ours - theirs).abs() <= (0.07 * theirs).max(1.0)
}

#[test]
fn pages_heights_widths_and_correlations_are_the_servers() {
    let database = database(SCRIPT);
    let run = run(&database, "SELECT 1");
    let (env, mut other_heights) = (run.environment(), Vec::new());
    for line in RECORDED.lines() {
        let [kind, name, first, second] = line.split('|').collect::<Vec<_>>()[..] else {
            panic!("{line} does not have four fields");
        };
        let theirs: [f64; 2] = [first, second].map(|figure| figure.parse().unwrap());
        let ours = match (kind, name.split_once('.')) {
            ("r", _) => [heap(env, env.catalog.table(name).unwrap()).pages, 0.0],
            (_, Some((table, column))) => {
                let known = statistics(&database, table);
                let table = env.catalog.table(table).unwrap();
                let at = table.column(column).unwrap();
                let correlation = known.columns[at].correlation.unwrap_or(0.0);
                [column_width(env, table, at), correlation]
            }
            _ => {
                let (table, index) = index(&database, name);
                let tree = btree(env, table, index, 1.0);
                [tree.pages, tree.height]
            }
        };
        println!("{name}: {ours:?} for {theirs:?}");
        assert!(is_close(ours[0], theirs[0]), "{name}");
        if kind == "c" {
            // Both correlations come from samples.
            assert!(
                ours[0] == theirs[0] && (ours[1] - theirs[1]).abs() < 0.03,
                "{name}"
            );
        } else if ours[1] != theirs[1] {
            other_heights.push(name);
        }
    }
    // Where a root is nearly full, a few more leaves add a level.
    assert!(other_heights.len() <= 1, "{other_heights:?}");
}

#[test]
fn a_small_table_that_is_given_more_rows_has_the_size_of_a_large_one() {
    let database = database(
        "CREATE TABLE links AS SELECT n / 3 AS source, n AS target FROM generate_series(1, 1200) AS s (n);
         CREATE INDEX ON links (target)",
    );
    let mut grown = scenario("SELECT 1");
    grown.statistics = serde_json::from_value(json!({"links": {"rows": 120_000}})).unwrap();
    let run = Run::new(database.clone(), grown).unwrap();
    let (table, index) = index(&database, "links_target_idx");
    let tree = btree(run.environment(), table, index, 1.0);
    let pages = heap(run.environment(), table).pages;
    assert!(RECORDED.contains(&format!("r|links|{pages}|")), "{pages}");
    let line = format!("i|links_target_idx|{}|{}\n", tree.pages, tree.height);
    assert!(RECORDED.contains(&line), "{line}");
}

#[test]
fn measured_sizes_and_partitions_grow_with_their_table() {
    let database = database(EXPORT);
    let mut grown = scenario("SELECT 1");
    grown.statistics = serde_json::from_value(json!({"visits": {"rows": 360_000}})).unwrap();
    let run = Run::new(database.clone(), grown).unwrap();
    let early = heap(
        run.environment(),
        database.catalog().table("early").unwrap(),
    );
    // It now has as many rows as `links`, and they are as wide. Its last page was partly empty.
    assert_eq!(early.rows, 120_000.0);
    assert!(
        RECORDED.contains(&format!("r|links|{}|", early.pages)),
        "{early:?}"
    );
}
