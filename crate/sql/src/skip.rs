//! The statements of a dump that change no rows and cannot affect a plan. They are recognised by their first
//! words, and never parsed.

const SESSION: &[&str] = &[
    "begin",
    "checkpoint",
    "cluster",
    "comment",
    "commit",
    "declare",
    "deny",
    "discard",
    "end",
    "flush",
    "grant",
    "lock",
    "pragma",
    "print",
    "reindex",
    "release",
    "reset",
    "revoke",
    "savepoint",
    "security",
    "set",
    "start",
    "unlock",
    "use",
    "vacuum",
];

/// What can be created, altered or dropped, and is read by the parser.
const READ_OBJECTS: &[&str] = &[
    "table", "view", "index", "schema", "sequence", "type", "domain",
];

const SKIPPED_OBJECTS: &[&str] = &[
    "aggregate",
    "cast",
    "collation",
    "conversion",
    "database",
    "default",
    "event",
    "extension",
    "fulltext",
    "function",
    "language",
    "large",
    "login",
    "operator",
    "policy",
    "proc",
    "procedure",
    "publication",
    "role",
    "rule",
    "server",
    "spatial",
    "statistics",
    "subscription",
    "synonym",
    "tablespace",
    "text",
    "trigger",
    "user",
    "xml",
];

/// The calls by which `pg_dump` sets up a session, statistics or large objects.
const DUMP_CALLS: &[&str] = &[
    "set_config",
    "pg_restore_relation_stats",
    "pg_restore_attribute_stats",
    "pg_restore_extended_stats",
    "lo_create",
    "lo_open",
    "lowrite",
    "lo_close",
    "lo_unlink",
];

/// The `psql` commands that run other statements, or decide which are run.
const STEERING_COMMANDS: &[&str] = &[
    "\\copy",
    "\\i",
    "\\ir",
    "\\include",
    "\\include_relative",
    "\\if",
    "\\gexec",
    "\\q",
    "\\quit",
];

/// Parts of the names of the procedures by which SQL Server's scripts set options, rights and comments.
const HARMLESS_PROCEDURES: &[&str] = &[
    "extendedproperty",
    "fulltext",
    "dboption",
    "dbcmptlevel",
    "vardecimal",
    "role",
    "user",
    "owner",
    "grantdbaccess",
];

pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
}

/// The kind of a statement that is to be skipped, such as `CREATE TRIGGER`.
pub(crate) fn skipped_kind(statement: &str) -> Option<String> {
    if statement.starts_with('\\') {
        let command = statement.split_whitespace().next()?;
        return if STEERING_COMMANDS.contains(&command) {
            None
        } else {
            Some(command.into())
        };
    }
    let mut words = words(statement).map(str::to_lowercase);
    let first = words.next()?;
    let is_skipped = match first.as_str() {
        "select" => {
            let call = words.find(|word| word != "from" && word != "pg_catalog")?;
            return if DUMP_CALLS.contains(&&*call) {
                Some(format!("SELECT {call}"))
            } else {
                None
            };
        }
        "create" | "alter" | "drop" => {
            let is_object = |word: &String| {
                SKIPPED_OBJECTS.contains(&&**word) || READ_OBJECTS.contains(&&**word)
            };
            let object = words.by_ref().take(12).find(is_object)?;
            let is_read = READ_OBJECTS.contains(&&*object)
                && !words.next().is_some_and(|name| is_sqlite_own(&name));
            let object = if object == "large" {
                "large object"
            } else {
                &object
            };
            return if is_read {
                None
            } else {
                Some(format!("{first} {object}").to_uppercase())
            };
        }
        "insert" | "delete" => {
            let table = words.nth(1)?;
            let is_read =
                !is_sqlite_own(&table) || (first == "insert" && table == "sqlite_sequence");
            return if is_read {
                None
            } else {
                Some(format!("{first} {table}").to_uppercase())
            };
        }
        "exec" | "execute" => calls_harmless_procedure(words),
        // SQL Server's guards, unless they guard something that matters.
        "if" => loop {
            match words.next().as_deref() {
                Some("insert" | "create" | "update" | "delete" | "merge" | "truncate") => {
                    break false;
                }
                Some("exec" | "execute") if !calls_harmless_procedure(words.clone()) => {
                    break false;
                }
                Some(_) => {}
                None => break true,
            }
        },
        // A block of statements, not the start of a transaction.
        "begin" => {
            !words.any(|word| ["insert", "create", "update", "delete", "alter"].contains(&&*word))
        }
        word => SESSION.contains(&word),
    };
    if is_skipped {
        Some(first.to_uppercase())
    } else {
        None
    }
}

/// SQLite's own bookkeeping.
pub(crate) fn is_sqlite_own(table: &str) -> bool {
    table.starts_with("sqlite_")
}

fn calls_harmless_procedure(words: impl Iterator<Item = String>) -> bool {
    let procedure = words.take(4).find(|word| word.starts_with("sp_"));
    procedure.is_some_and(|name| HARMLESS_PROCEDURES.iter().any(|part| name.contains(part)))
}

/// The table that a statement defines or fills, as it is written, for an error to name.
pub(crate) fn subject(statement: &str) -> Option<String> {
    let mut is_quoted = false;
    let ends_part = |ch: char| {
        is_quoted ^= matches!(ch, '"' | '`' | '[' | ']');
        !is_quoted && (ch.is_whitespace() || ch == '(')
    };
    let parts: Vec<&str> = statement
        .split(ends_part)
        .filter(|part| !part.is_empty())
        .take(12)
        .collect();
    let is = |part: &str, words: &[&str]| words.iter().any(|word| part.eq_ignore_ascii_case(word));
    let introducers: &[&str] = match *parts.first()? {
        verb if is(verb, &["insert", "copy"]) => &["insert", "copy"],
        verb if is(verb, &["create", "alter"])
            && parts.iter().take(3).any(|part| is(part, &["index"])) =>
        {
            &["on"]
        }
        verb if is(verb, &["create", "alter"])
            && parts.iter().take(5).any(|part| is(part, &["table"])) =>
        {
            &["table"]
        }
        _ => return None,
    };
    let mut after = parts
        .iter()
        .skip_while(|part| !is(part, introducers))
        .skip(1);
    let name = after.find(|part| {
        !is(
            part,
            &[
                "into", "if", "not", "exists", "only", "or", "replace", "ignore",
            ],
        )
    })?;
    Some(name.replace(['"', '`', '[', ']'], ""))
}
