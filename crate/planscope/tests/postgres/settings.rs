//! `SET` of the planner's settings.

use engine::{Database, Engine, Run, Scenario};
use optimizer::settings::PostgresSettings;

use crate::support::{database, load, run, scenario};

fn after(statements: &str) -> PostgresSettings {
    let run = run(&Database::default(), &format!("{statements}; SELECT 1"));
    run.settings().postgres.clone()
}

#[test]
fn values_are_read_in_postgresqls_forms() {
    for form in [
        "SET work_mem = '64MB'",
        "set Work_Mem to 65536",
        "SET SESSION work_mem = '0.0625 GB'",
        "SET LOCAL work_mem = '65536.2'",
        "BEGIN; SET LOCAL work_mem = '64MB'",
        "SELECT set_config('work_mem', '64MB', false)",
        "ALTER DATABASE db SET work_mem TO '64MB'",
    ] {
        assert_eq!(after(form).work_mem.units(), 65_536.0, "{form}");
    }
    for off in ["off", "'OFF'", "false", "f", "no", "0"] {
        assert!(!after(&format!("SET enable_seqscan = {off}")).enable_seqscan);
    }
    assert_eq!(
        after("SET effective_cache_size = '8MB'")
            .effective_cache_size
            .units(),
        1024.0
    );
    assert_eq!(after("SET cpu_tuple_cost = 2e-2").cpu_tuple_cost, 0.02);
}

#[test]
fn a_setting_can_be_taken_back() {
    for undoing in [
        "RESET random_page_cost",
        "SET random_page_cost TO DEFAULT",
        "RESET ALL",
    ] {
        let statements = format!("SET random_page_cost = 1.1; {undoing}");
        assert_eq!(after(&statements), PostgresSettings::default(), "{undoing}");
    }
    let local = "SET seq_page_cost = 2; BEGIN; SET LOCAL seq_page_cost = 3; COMMIT";
    assert_eq!(after(local).seq_page_cost, 2.0);
}

#[test]
fn reset_returns_to_the_servers_value() {
    let (server, _) = load(&[("settings.csv", "name,setting\nrandom_page_cost,1.5\n")]);
    let run = run(
        &server,
        "SET random_page_cost = 9; RESET random_page_cost; SELECT 1",
    );
    assert_eq!(run.settings().postgres.random_page_cost, 1.5);
}

#[test]
fn a_wrong_name_or_value_is_refused_in_its_place() {
    for (statement, place, words) in [
        (
            "SET enable_seqscn = off",
            "enable_seqscn",
            "unknown setting",
        ),
        ("RESET workmem", "workmem", "unknown setting"),
        (
            "SET enable_seqscan = maybe",
            "maybe",
            "setting enable_seqscan",
        ),
        ("SET enable_seqscan = o", "o", "setting enable_seqscan"),
        ("SET work_mem = '4 miles'", "4 miles", "setting work_mem"),
        ("SET work_mem = '1kB'", "1kB", "from 64 to"),
        ("SET random_page_cost = -1", "-1", "at least 0"),
        ("SET join_collapse_limit = 0", "0", "from 1 to"),
    ] {
        let query = format!("SET geqo = on; {statement}; SELECT 1");
        let error = Run::new(Database::default(), scenario(&query))
            .err()
            .unwrap();
        assert!(error.message.contains(words), "{}", error.message);
        assert_eq!(&query[error.span.range()], place);
    }
}

#[test]
fn other_settings_are_harmless() {
    let others =
        "SET statement_timeout = '5s'; SET jit = off; SET app.user_id = 7; SET NAMES 'UTF8';
                  SET ROLE reader; SET TRANSACTION READ ONLY; RESET lock_timeout; SET @x = 1";
    assert_eq!(after(others), PostgresSettings::default());
    let (_, notes) = load(&[("old.sql", "SET long_forgotten = 1; SET work_mem = 99")]);
    assert!(notes[0].contains("1 × SET"), "{notes:?}");
    assert!(
        Database::default()
            .apply("SET long_forgotten = 1; SELECT 1")
            .is_err()
    );
}

#[test]
fn those_that_are_not_modelled_can_be_named() {
    let database = database("SET enable_partitionwise_join = on; SET enable_tidscan = true");
    let named = PostgresSettings::unmodelled(database.catalog().configuration());
    assert_eq!(named, ["enable_partitionwise_join = on"]);
}

#[test]
fn the_query_overrules_the_schema_and_an_edit_overrules_both() {
    let schema = "SET seq_page_cost = 2; SET random_page_cost = 2; SET cpu_tuple_cost = 2";
    let query = "SET random_page_cost = 3; SET cpu_tuple_cost = 3; SELECT 1";
    let scenario = Scenario::new(schema, query).with_setting("cpu_tuple_cost", 5);
    let mut engine = Engine::default();
    let run = engine.optimize(&scenario).unwrap();
    let found = &run.settings().postgres;
    assert_eq!(
        (
            found.seq_page_cost,
            found.random_page_cost,
            found.cpu_tuple_cost
        ),
        (2.0, 3.0, 5.0)
    );
    assert_eq!(engine.settings(&scenario).unwrap(), *run.settings());
    assert!(
        engine
            .replan(&run, &scenario)
            .unwrap()
            .shares_fork_with(&run)
    );
}
