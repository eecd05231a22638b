//! The indexes that a script declares.

use engine::Database;
use plan::{DataType, ExprKind, IndexDefinition, IndexKey, IndexKind, KeyServes, Table};

use crate::support::{database, index};

const SCRIPT: &str = include_str!("scripts/indexes.sql");
const DUMP: &str = include_str!("recorded/indexes-dump.sql");
const RECORDED: &str = include_str!("recorded/indexes.txt");

/// As `record.sh` prints a row of `pg_index`.
fn describe(table: &Table, index: &IndexDefinition) -> Vec<String> {
    let flag = |is: bool| if is { "t" } else { "f" }.to_owned();
    let order = |key: &IndexKey| u8::from(key.descending) + 2 * u8::from(key.nulls_first);
    let orders: Vec<_> = index
        .keys
        .iter()
        .map(|key| order(key).to_string())
        .collect();
    let positions = index.keys.iter().map(IndexKey::position);
    let positions = positions.chain(index.included.iter().copied().map(Some));
    let column = |at: Option<usize>| at.map_or("-", |at| &table.columns[at].exact_name);
    let mut fields = vec![
        table.full_name.to_string(),
        index.name.to_string(),
        match &index.kind {
            IndexKind::BTree => "btree".into(),
            IndexKind::Other(method) => method.to_string(),
        },
        flag(index.is_unique),
        index.keys.len().to_string(),
        flag(index.predicate.is_some()),
        orders.join(" "),
        positions.map(column).collect::<Vec<_>>().join(","),
        index.column_names.join(","),
    ];
    fields.extend(index.parent.iter().map(ToString::to_string));
    fields
}

fn described(database: &Database) -> Vec<Vec<String>> {
    let mut all = Vec::new();
    for table in database.catalog().tables() {
        all.extend(table.all_indexes().iter().map(|it| describe(table, it)));
    }
    all
}

fn recorded() -> Vec<Vec<String>> {
    let fields = |line: &str| line.split('|').map(String::from).collect();
    RECORDED.lines().map(fields).collect()
}

fn assert_same(ours: &[Vec<String>], theirs: &[Vec<String>]) {
    for (ours, theirs) in ours.iter().zip(theirs) {
        assert_eq!(ours, theirs);
    }
    assert_eq!(ours.len(), theirs.len());
}

#[test]
fn a_script_gives_the_servers_indexes_in_the_servers_order() {
    assert_same(&described(&database(SCRIPT)), &recorded());
}

#[test]
fn a_dump_gives_them_too() {
    let [ours, theirs] = [described(&database(DUMP)), recorded()].map(|mut all| {
        // A dump goes by name, and does not keep what an index called a column that has been renamed.
        all.iter_mut().for_each(|fields| fields[8].clear());
        all.sort();
        all
    });
    assert_same(&ours, &theirs);
}

#[test]
fn a_dumps_expressions_are_understood() {
    let (written, dumped) = (database(SCRIPT), database(DUMP));
    for name in ["people_lower_lower1_expr_expr1_idx", "folded", "bytewise"] {
        assert_eq!(index(&written, name).1.keys, index(&dumped, name).1.keys);
    }
    let predicate = index(&dumped, "people_code_idx").1.predicate.clone();
    let predicate = predicate.unwrap();
    assert_eq!(
        predicate.conjuncts()[0].kind,
        ExprKind::InList,
        "{predicate:?}"
    );
    assert!(!predicate.any(&mut |part| matches!(part.kind, ExprKind::Opaque(_))));
}

#[test]
fn a_class_or_a_collation_decides_what_a_key_serves() {
    for database in [database(SCRIPT), database(DUMP)] {
        let keys = |name| -> Vec<_> {
            let keys = index(&database, name).1.keys.iter();
            keys.map(|key| (key.by_bytes, key.serves)).collect()
        };
        let foreign = (true, KeyServes::Nothing);
        assert_eq!(keys("people_email_key"), [(false, KeyServes::All)]);
        assert_eq!(keys("people_code_idx"), [(true, KeyServes::All)]);
        assert_eq!(keys("By Nick"), [(true, KeyServes::Equality)]);
        assert_eq!(keys("bytewise"), [foreign, (true, KeyServes::All), foreign]);
        assert_eq!(index(&database, "one_nick").1.fill_factor, Some(70));
        assert!(!index(&database, "people_height_idx").1.deduplicates);
    }
}

#[test]
fn the_simpler_cost_models_see_only_whole_indexes_on_bare_columns() {
    let database = database(
        "CREATE TABLE t (id int CONSTRAINT own PRIMARY KEY, a int UNIQUE, b text) PARTITION BY HASH (id);
         CREATE TABLE part PARTITION OF t FOR VALUES WITH (MODULUS 1, REMAINDER 0);
         CREATE INDEX ON t (b, a); CREATE INDEX Mixed ON t (a DESC);
         CREATE INDEX ON t (lower(b)); CREATE UNIQUE INDEX ON t (b) WHERE a > 0;",
    );
    let table = |name| database.catalog().table(name).unwrap();
    let plain = table("t").plain_indexes();
    let names: Vec<_> = plain.iter().map(|index| &*index.name).collect();
    assert_eq!(names, ["t_b_idx", "Mixed", "t_pkey", "t_a_key"]);
    assert_eq!(table("t").unique, [[1]]);
    assert_eq!(table("part").plain_indexes(), []);
}

#[test]
fn a_unique_index_takes_its_key_with_it() {
    let database = database("CREATE TABLE t (a int); CREATE UNIQUE INDEX ON t (a)");
    let twice = "INSERT INTO t VALUES (1), (1)";
    assert!(database.apply(twice).is_err());
    assert!(
        database
            .apply(&format!("DROP INDEX t_a_idx; {twice}"))
            .is_ok()
    );
}

#[test]
fn an_index_that_cannot_be_bound_is_kept_with_the_reason() {
    let database = database("CREATE TABLE t (a text); CREATE INDEX ON t (lower(b))");
    let kind = &database.catalog().table("t").unwrap().indexes[0].kind;
    assert!(
        matches!(kind, IndexKind::Other(why) if why.contains("\"b\"")),
        "{kind:?}"
    );
    assert!(database.apply("CREATE INDEX ON t (b)").is_err());
}

#[test]
fn keys_follow_a_column_to_its_new_type() {
    let database = database(
        "CREATE TABLE t (a int); INSERT INTO t VALUES (1), (2); CREATE INDEX i ON t (a, (a + 1));
         ALTER TABLE t ALTER a TYPE bigint",
    );
    let keys = &index(&database, "i").1.keys;
    assert_eq!(
        (keys[0].position(), keys[0].expr.ty),
        (Some(0), DataType::BigInt)
    );
    assert!(
        !keys[1]
            .expr
            .any(&mut |it| it.as_column().is_some() && it.ty != DataType::BigInt)
    );
}

#[test]
fn indexes_and_partition_keys_cross_to_the_worker_that_plans() {
    let more = "CREATE TYPE mood AS ENUM ('low', 'high'); ALTER TABLE people ADD mood mood;
                CREATE INDEX ON people (extract(year FROM born), (height / 1.5), (tags[1]), (born + interval '1 day'))
                WHERE mood = 'high' AND email ILIKE 'a%' AND code ~ 'x' AND born > '2000-01-01'";
    for database in [database(&format!("{SCRIPT}{more}")), database(DUMP)] {
        let received = Database::from_outline(&database.outline().unwrap()).unwrap();
        assert_eq!(received.catalog().tables(), database.catalog().tables());
        assert_eq!(index(&received, "pairs").0.name, "old_notes".into());
    }
}
