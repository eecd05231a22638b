//! The statements of a dump that change no rows and cannot affect a plan. They are recognised by their first
//! words, and never parsed.

use crate::names::Words;

const SESSION: Words = Words(
    "begin checkpoint cluster comment commit declare deny discard end flush grant lock pragma \
     print reindex release reset revoke savepoint security set start unlock use vacuum",
);

/// What can be created, altered or dropped, and is read by the parser.
const READ_OBJECTS: Words = Words("table view index schema sequence type domain statistics");

const SKIPPED_OBJECTS: Words = Words(
    "aggregate cast collation conversion database default event extension fulltext function \
     language large login operator policy proc procedure publication role rule server spatial \
     subscription synonym tablespace text trigger user xml",
);

/// The calls by which `pg_dump` sets up a session, statistics or large objects.
const DUMP_CALLS: Words = Words(
    "set_config pg_restore_relation_stats pg_restore_attribute_stats pg_restore_extended_stats \
     lo_create lo_open lowrite lo_close lo_unlink",
);

/// The `psql` commands that run other statements, or decide which are run.
const STEERING_COMMANDS: Words =
    Words("\\copy \\i \\ir \\include \\include_relative \\if \\gexec \\q \\quit");

/// Parts of the names of the procedures by which SQL Server's scripts set options, rights and comments.
const HARMLESS_PROCEDURES: Words = Words(
    "extendedproperty fulltext dboption dbcmptlevel vardecimal role user owner grantdbaccess",
);

pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
}

/// The kind of a statement that is to be skipped, such as `CREATE TRIGGER`.
pub(crate) fn skipped_kind(statement: &str) -> Option<String> {
    if statement.starts_with('\\') {
        let command = statement.split_whitespace().next()?;
        if STEERING_COMMANDS.contains(command) {
            return None;
        }
        return Some(command.into());
    }
    let mut words = words(statement).map(str::to_lowercase);
    let first = words.next()?;
    let (is_skipped, kind) = match first.as_str() {
        "select" => {
            let call = words.find(|word| word != "from" && word != "pg_catalog")?;
            (DUMP_CALLS.contains(&call), format!("SELECT {call}"))
        }
        "create" | "alter" | "drop" => {
            let is_object =
                |word: &String| SKIPPED_OBJECTS.contains(word) || READ_OBJECTS.contains(word);
            let mut object = words.by_ref().take(12).find(is_object)?;
            let is_skipped = SKIPPED_OBJECTS.contains(&object)
                || words.next().is_some_and(|name| is_sqlite_own(&name));
            if object == "large" {
                object += " object";
            }
            (is_skipped, format!("{first} {object}").to_uppercase())
        }
        "insert" | "delete" => {
            let table = words.nth(1)?;
            if !is_sqlite_own(&table) || (first == "insert" && table == "sqlite_sequence") {
                return None;
            }
            (true, format!("{first} {table}").to_uppercase())
        }
        "exec" | "execute" => (calls_harmless_procedure(words), first.to_uppercase()),
        "if" => (is_harmless_guard(words), "IF".into()),
        "begin" => {
            // A block of statements is not the start of a transaction.
            let verbs = Words("insert create update delete alter");
            (!words.any(|word| verbs.contains(&word)), "BEGIN".into())
        }
        word => (SESSION.contains(word), word.to_uppercase()),
    };
    if is_skipped { Some(kind) } else { None }
}

/// Whether what follows SQL Server's IF does nothing that matters.
fn is_harmless_guard(mut words: impl Iterator<Item = String> + Clone) -> bool {
    while let Some(word) = words.next() {
        match word.as_str() {
            "insert" | "create" | "update" | "delete" | "merge" | "truncate" => return false,
            "exec" | "execute" if !calls_harmless_procedure(words.clone()) => return false,
            _ => {}
        }
    }
    true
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
    let parts = statement.split(ends_part).filter(|part| !part.is_empty());
    let parts: Vec<&str> = parts.take(12).collect();
    let is = |part: &str, words| Words(words).contains(&part.to_ascii_lowercase());
    let opens_with = |count: usize, word| parts.iter().take(count).any(|part| is(part, word));
    let introducers = match *parts.first()? {
        verb if is(verb, "insert copy") => "insert copy",
        verb if is(verb, "create alter") && opens_with(3, "index") => "on",
        verb if is(verb, "create alter") && opens_with(5, "table") => "table",
        _ => return None,
    };
    let start = parts.iter().position(|part| is(part, introducers))? + 1;
    let is_name = |part: &&&str| !is(part, "into if not exists only or replace ignore");
    let name = parts[start..].iter().find(is_name)?;
    Some(name.replace(['"', '`', '[', ']'], ""))
}
