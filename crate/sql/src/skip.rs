//! The statements of a dump that hold no rows and cannot affect a plan. They are recognised by their first
//! words, and never parsed.

const SESSION: &[&str] = &[
    "analyze",
    "begin",
    "checkpoint",
    "comment",
    "commit",
    "declare",
    "deny",
    "end",
    "exec",
    "execute",
    "flush",
    "grant",
    "lock",
    "pragma",
    "print",
    "refresh",
    "reindex",
    "reset",
    "revoke",
    "security",
    "set",
    "start",
    "unlock",
    "use",
    "vacuum",
];

/// What can be created, altered or dropped, other than tables, views and indexes.
const OBJECTS: &[&str] = &[
    "aggregate",
    "cast",
    "collation",
    "conversion",
    "database",
    "default",
    "domain",
    "event",
    "extension",
    "fulltext",
    "function",
    "language",
    "login",
    "operator",
    "policy",
    "proc",
    "procedure",
    "publication",
    "role",
    "rule",
    "schema",
    "sequence",
    "server",
    "spatial",
    "statistics",
    "subscription",
    "synonym",
    "tablespace",
    "text",
    "trigger",
    "type",
    "user",
    "xml",
];

/// The calls by which `pg_dump` sets up a session, a sequence or statistics.
const DUMP_CALLS: &[&str] = &[
    "set_config",
    "setval",
    "pg_restore_relation_stats",
    "pg_restore_attribute_stats",
    "pg_restore_extended_stats",
];

pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The kind of a statement that is to be skipped, such as `CREATE TRIGGER`.
pub(crate) fn skipped_kind(statement: &str) -> Option<String> {
    if statement.starts_with('\\') {
        let command = statement.split_whitespace().next()?;
        let reads_a_file = matches!(command, "\\copy" | "\\i" | "\\ir" | "\\include");
        return (!reads_a_file).then(|| command.into());
    }
    let mut words = words(statement).map(str::to_lowercase);
    let first = words.next()?;
    let kind = match first.as_str() {
        "select" => {
            let mut call = words.skip_while(|word| word == "from" || word == "pg_catalog");
            return call
                .next()
                .filter(|name| DUMP_CALLS.contains(&&**name))
                .map(|name| format!("SELECT {name}"));
        }
        "create" | "alter" | "drop" => {
            let planned = ["table", "view", "index"];
            let object = words
                .by_ref()
                .take(12)
                .find(|word| OBJECTS.contains(&&**word) || planned.contains(&&**word))?;
            let defines = planned.contains(&&*object)
                && (first != "alter" || object == "table")
                && !words.next().is_some_and(|name| name.starts_with("sqlite_"));
            (!defines).then(|| format!("{first} {object}"))?
        }
        // SQLite's own bookkeeping.
        "insert" | "delete" => {
            format!("{first} {}", words.nth(1).filter(|name| name.starts_with("sqlite_"))?)
        }
        // SQL Server's guards, unless they guard something that matters.
        "if" => (!words.any(|word| word == "insert" || word == "create")).then_some(first)?,
        word => SESSION.contains(&word).then_some(first)?,
    };
    Some(kind.to_uppercase())
}
