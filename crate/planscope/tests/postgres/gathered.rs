//! What our ANALYZE gathers for indexes and for CREATE STATISTICS, against PostgreSQL's.

use std::collections::BTreeSet;

use engine::Database;

use crate::support::{EXPORT, database, index_statistics, statistics};

const SCRIPT: &str = include_str!("scripts/export.sql");

/// Each figure, as far as PostgreSQL prints it.
fn combinations(database: &Database) -> BTreeSet<String> {
    let places = &statistics(database, "towns").extended[0];
    let mut figures = BTreeSet::new();
    figures.extend(places.distinct.iter().map(|it| format!("{it:?}")));
    for one in &places.dependencies {
        figures.insert(format!("{:?} => {}: {:.6}", one.from, one.to, one.degree));
    }
    for one in &places.common {
        let (values, base) = (&one.values, one.base_fraction);
        figures.insert(format!("{values:?}: {:.6} for {base:.10}", one.fraction));
    }
    figures
}

#[test]
fn combinations_are_the_servers() {
    assert_eq!(
        combinations(&database(SCRIPT)),
        combinations(&database(EXPORT))
    );
}

#[test]
fn an_expression_and_a_predicate_are_measured_as_the_server_measures_them() {
    let [ours, theirs] = [SCRIPT, EXPORT].map(|script| {
        let database = database(script);
        let key = index_statistics(&database, "by_town")
            .unwrap()
            .key(1)
            .unwrap();
        let common = key
            .common
            .iter()
            .map(|it| format!("{} {:.6}", it.value, it.fraction));
        let figures = [key.distinct, key.null_fraction, key.width, key.correlation]
            .map(|it| it.unwrap() as f32);
        let rows = index_statistics(&database, "large").unwrap().rows;
        (common.collect::<BTreeSet<_>>(), figures, rows)
    });
    assert_eq!(ours, theirs);
}

#[test]
fn the_worker_that_plans_measures_its_sample() {
    let outline = database(SCRIPT).outline().unwrap();
    let index = "CREATE INDEX new ON towns ((id + 1), upper(land)) WHERE id > 500";
    let database = Database::from_outline(&outline)
        .unwrap()
        .apply(index)
        .unwrap();
    let found = index_statistics(&database, "new").unwrap();
    assert!((1400.0..1600.0).contains(&found.rows.unwrap()), "{found:?}");
    assert_eq!(found.key(0).unwrap().distinct, found.rows);
    assert_eq!(found.key(1).unwrap().distinct, Some(4.0));
}

#[test]
fn only_the_kinds_that_are_asked_for_are_gathered() {
    let script = "DROP STATISTICS places; CREATE STATISTICS (ndistinct) ON land, size FROM towns";
    let database = database(SCRIPT).apply(script).unwrap();
    let [gathered] = &statistics(&database, "towns").extended[..] else {
        panic!("one was declared");
    };
    assert_eq!(gathered.name.as_deref(), Some("towns_land_size_stat"));
    assert_eq!(gathered.distinct[0].distinct, 17.0);
    assert!(gathered.dependencies.is_empty() && gathered.common.is_empty());
    for wrong in ["(mvc) ON land, size", "ON land, land", "ON land, none"] {
        assert!(
            database
                .apply(&format!("CREATE STATISTICS s {wrong} FROM towns"))
                .is_err()
        );
    }
}

#[test]
fn an_expression_that_fails_leaves_its_index_without_statistics() {
    let database = database(SCRIPT).apply("CREATE INDEX i ON towns ((1 / size))");
    assert!(index_statistics(&database.unwrap(), "i").is_none());
}
