//! What PostgreSQL's exports bring.

use engine::Database;
use optimizer::cost::postgres::storage::{btree, heap};

use crate::support::{EXPORT, database, index, index_statistics, load, run, statistics};

const CLASSES: &str = include_str!("recorded/pg_class.csv");
const CSV: [(&str, &str); 4] = [
    ("pg_class.csv", CLASSES),
    ("pg_stats.csv", include_str!("recorded/pg_stats.csv")),
    (
        "pg_stats_ext.csv",
        include_str!("recorded/pg_stats_ext.csv"),
    ),
    ("pg_settings.csv", include_str!("recorded/pg_settings.csv")),
];

/// The export's definitions alone.
fn schema() -> String {
    let is_kept = |it: &&str| !it.contains("pg_restore_") && !it.contains("SET ");
    let statements: Vec<_> = EXPORT.split_inclusive(";\n").filter(is_kept).collect();
    statements.concat()
}

fn summary(database: &Database) -> String {
    let settings = run(database, "SELECT 1").settings().postgres.clone();
    let mut text = format!("{settings:?}");
    for table in database.catalog().tables() {
        let mut known = statistics(database, &table.name).clone();
        known.indexes.retain(|index| index.pages.is_some());
        known.indexes.sort_by_key(|index| index.name.clone());
        text += &format!("\n{}: {known:?}", table.name);
    }
    text
}

#[test]
fn one_file_brings_the_size_of_every_table_and_index() {
    let (database, notes) = load(&[("export.sql", EXPORT)]);
    assert!(
        notes.iter().all(|note| !note.contains("a statistic")),
        "{notes:?}"
    );
    let run = run(&database, "SELECT 1");
    for line in CLASSES.lines().skip(1) {
        let fields: Vec<_> = line.split(',').collect();
        let [rows, pages, visible] = [2, 3, 4].map(|at| fields[at].parse::<f64>().unwrap());
        if fields[1] == "r" {
            let heap = heap(
                run.environment(),
                database.catalog().table(fields[0]).unwrap(),
            );
            assert_eq!(
                (heap.rows, heap.pages, heap.all_visible),
                (rows, pages, visible / pages)
            );
        } else if fields[1] == "i" {
            let (table, index) = index(&database, fields[0]);
            let tree = btree(run.environment(), table, index, 0.0);
            assert_eq!((tree.rows, tree.pages), (rows, pages), "{line}");
        }
    }
    assert!(statistics(&database, "towns").all_visible < Some(1.0));
}

#[test]
fn it_brings_expressions_partitions_combinations_and_settings() {
    let database = database(EXPORT);
    let lower = index_statistics(&database, "by_town")
        .unwrap()
        .key(1)
        .unwrap();
    assert_eq!(
        (lower.distinct, lower.null_fraction),
        (Some(8.0), Some(0.02))
    );
    assert!(lower.common[0].value.to_string().starts_with("town "));

    let day = |table| statistics(&database, table).columns[0].clone();
    let days = ["early", "late", "visits"].map(|table| day(table).distinct.unwrap());
    assert_eq!(days, [10.0, 20.0, 30.0]);
    assert_eq!(
        (day("late").width, day("late").correlation),
        (Some(4.0), Some(1.0))
    );

    let places = &statistics(&database, "towns").extended[0];
    assert_eq!(places.columns, [1, 2, 3]);
    assert!(places.common[0].values[0].to_string().starts_with("land\\"));

    let settings = run(&database, "SELECT 1").settings().postgres.clone();
    assert_eq!(
        (settings.random_page_cost, settings.work_mem.units()),
        (1.5, 32_768.0)
    );
}

#[test]
fn csv_files_bring_the_same_in_any_order() {
    let (expected, schema) = (summary(&database(EXPORT)), schema());
    let mut files = [&[("schema.sql", schema.as_str())], &CSV[..]].concat();
    for turn in 0..2 * files.len() {
        assert_eq!(summary(&load(&files).0), expected, "turn {turn}");
        files.rotate_left(1);
        if turn + 1 == files.len() {
            files.reverse();
        }
    }
}

#[test]
fn statistics_follow_an_index_that_is_renamed_and_leave_with_one_that_is_dropped() {
    let changes = "ALTER INDEX by_town RENAME TO renamed; DROP STATISTICS places;
                   DROP INDEX large; CREATE INDEX large ON towns (land)";
    let at_once = database(&format!("{EXPORT}{changes}"));
    for changed in [at_once, database(EXPORT).apply(changes).unwrap()] {
        assert!(
            index_statistics(&changed, "renamed")
                .unwrap()
                .key(1)
                .is_some()
        );
        assert!(index_statistics(&changed, "large").is_none());
        assert!(statistics(&changed, "towns").extended.is_empty());
    }
}

#[test]
fn a_table_of_names_and_settings_is_still_a_table() {
    let (database, _) = load(&[("lamps.csv", "name,setting\nhall,dim\n")]);
    assert_eq!(statistics(&database, "lamps").rows, Some(1.0));
}
