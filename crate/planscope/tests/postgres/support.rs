use engine::import::CsvOptions;
use engine::{Database, Run, Scenario};
use plan::statistics::{IndexStatistics, TableStatistics};
use plan::{IndexDefinition, Table};

pub const EXPORT: &str = include_str!("recorded/export.sql");

pub fn database(script: &str) -> Database {
    Database::default().apply(script).unwrap()
}

/// Loads files, each a name and a text, with a snapshot after each. Also gives their notes.
pub fn load(files: &[(&str, &str)]) -> (Database, Vec<String>) {
    let (mut database, mut notes) = (Database::default(), Vec::new());
    for (name, text) in files {
        let (mut draft, bytes) = (database.draft(), text.as_bytes());
        let mut read = |from: usize, most| Ok(bytes[from..].iter().take(most).copied().collect());
        let size = bytes.len() as u64;
        let report = draft.load_file(name, size, CsvOptions::default(), None, &mut read);
        notes.extend(report.unwrap().unwrap().notes);
        database = draft.snapshot().unwrap();
    }
    (database, notes)
}

pub fn scenario(query: &str) -> Scenario {
    Scenario {
        query: Some(query.into()),
        ..Scenario::default()
    }
}

pub fn run(database: &Database, query: &str) -> Run {
    Run::new(database.clone(), scenario(query)).unwrap()
}

pub fn statistics<'a>(database: &'a Database, table: &str) -> &'a TableStatistics {
    let table = database.catalog().table(table).unwrap();
    database.statistics().table(table.id).unwrap()
}

pub fn index<'a>(database: &'a Database, name: &str) -> (&'a Table, &'a IndexDefinition) {
    let found = database.catalog().indexes_named(&name.into()).next();
    let (table, index) = found.unwrap_or_else(|| panic!("there is no index {name}"));
    (table, index)
}

pub fn index_statistics<'a>(database: &'a Database, name: &str) -> Option<&'a IndexStatistics> {
    statistics(database, &index(database, name).0.name).index(name)
}
