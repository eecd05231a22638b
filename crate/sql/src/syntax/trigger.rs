//! Triggers, rules and their functions. Their languages are many, so we look only for the words that write.

use plan::{Name, Write};

#[derive(Debug)]
pub(crate) enum TriggerStatement {
    Create {
        name: Name,
        table: String,
        is_rule: bool,
        /// A rule's WHERE.
        condition: Option<String>,
        writes: Vec<Write>,
        function: Option<Name>,
        is_after: bool,
    },
    Drop {
        name: Name,
        table: Option<String>,
    },
    Function {
        name: Name,
        writes: Vec<Write>,
    },
}

/// `None` unless a statement of this kind bears on what an INSERT or a call does.
pub(super) fn parse(kind: &str, statement: &str) -> Option<TriggerStatement> {
    let (verb, object) = kind.split_once(' ')?;
    if !["TRIGGER", "RULE", "FUNCTION"].contains(&object) {
        return None;
    }
    let text = statement
        .to_ascii_lowercase()
        .replace(['"', '`', '[', ']'], "");
    let all = split(&text);
    let mut words = after(&all, &object.to_lowercase())?;
    while let ["if" | "not" | "exists", rest @ ..] = words {
        words = rest;
    }
    let name = last_part(words.first()?);
    match (verb, object) {
        ("CREATE", "FUNCTION") => Some(TriggerStatement::Function {
            name,
            writes: writes(words),
        }),
        ("DROP", "TRIGGER" | "RULE") => {
            let table = after(words, "on")
                .and_then(<[_]>::first)
                .map(|table| table.to_string());
            Some(TriggerStatement::Drop { name, table })
        }
        ("CREATE", "TRIGGER") => trigger(name, words),
        ("CREATE", "RULE") => rule(name, words, statement),
        _ => None,
    }
}

fn trigger(name: Name, words: &[&str]) -> Option<TriggerStatement> {
    let (table, rest) = after(words, "on")?.split_first()?;
    // SQL Server names the events after the table, and the others before it.
    let is_sql_server = !words[..words.len() - rest.len()]
        .iter()
        .any(|word| ["insert", "update", "delete"].contains(word));
    let body = if is_sql_server {
        after(rest, "as")?
    } else {
        rest
    };
    let header = &words[..words.len() - body.len()];
    if !header.contains(&"insert") {
        return None;
    }
    let (mut writes, mut function) = (writes(body), None);
    if let Some(["function" | "procedure", called, arguments @ ..]) = after(body, "execute") {
        match (&*last_part(called), arguments) {
            ("tsvector_update_trigger" | "tsvector_update_trigger_column", ["(", column, ..]) => {
                writes.push(own_column(column));
            }
            (called, _) => function = Some(called.into()),
        }
    }
    if header.contains(&"instead") {
        writes.push(OWN_ROWS);
    }
    Some(TriggerStatement::Create {
        name,
        table: table.to_string(),
        is_rule: false,
        condition: None,
        writes,
        function,
        is_after: header.contains(&"after"),
    })
}

/// `name AS ON INSERT TO table [WHERE condition] DO [INSTEAD] …`.
fn rule(name: Name, words: &[&str], statement: &str) -> Option<TriggerStatement> {
    let ["insert", "to", table, rest @ ..] = after(words, "on")? else {
        return None;
    };
    let action = after(rest, "do")?;
    let mut writes = writes(action);
    if action.first() == Some(&"instead") {
        writes.push(OWN_ROWS);
    }
    let mut condition = None;
    if rest.first() == Some(&"where") {
        let parts: Vec<_> = statement
            .split_whitespace()
            .skip_while(|part| !part.eq_ignore_ascii_case("where"))
            .skip(1)
            .take_while(|part| !part.eq_ignore_ascii_case("do"))
            .collect();
        condition = Some(parts.join(" "));
    }
    Some(TriggerStatement::Create {
        name,
        table: table.to_string(),
        is_rule: true,
        condition,
        writes,
        function: None,
        is_after: false,
    })
}

const OWN_ROWS: Write = Write {
    table: None,
    column: None,
};

fn own_column(name: &str) -> Write {
    Write {
        table: None,
        column: Some(name.into()),
    }
}

/// What a body could write.
fn writes(body: &[&str]) -> Vec<Write> {
    let mut found = Vec::new();
    let rows_of = |table: &str| Write {
        table: Some(table.into()),
        column: None,
    };
    for at in 1..=body.len() {
        let starts_statement =
            at < 2 || [";", ",", "begin", "then", "else", "loop", "set"].contains(&body[at - 2]);
        let new_column = |word: &str| word.strip_prefix("new.").map(own_column);
        match body[at - 1..] {
            ["new", ":", "=", ..] => found.push(OWN_ROWS),
            [target, ":", "=", ..] => found.extend(new_column(target)),
            [target, "=", ..] if starts_statement => found.extend(new_column(target)),
            ["into", target, ..] if target.starts_with("new.") => found.extend(new_column(target)),
            ["into" | "truncate", table, ..] | ["delete", "from", table, ..] => {
                found.push(rows_of(table))
            }
            ["insert", table, ..] if table != "into" => found.push(rows_of(table)),
            ["update", table, ref rest @ ..] => {
                let assignments = after(rest, "set").unwrap_or_default();
                let end = assignments
                    .iter()
                    .position(|&word| word == ";" || word == "where");
                let assignments = &assignments[..end.unwrap_or(assignments.len())];
                for pair in assignments.windows(2).filter(|pair| pair[1] == "=") {
                    found.push(Write {
                        table: Some(table.into()),
                        column: Some(last_part(pair[0])),
                    });
                }
            }
            // Each of these may drop the row, or put it elsewhere.
            ["return", "null", ..] | ["raise", "(", "ignore", ..] => found.push(OWN_ROWS),
            ["execute", next, ..] if !["function", "procedure"].contains(&next) => {
                found.push(OWN_ROWS)
            }
            _ => {}
        }
    }
    found
}

/// Words with their dots, and the marks that tell an assignment.
fn split(text: &str) -> Vec<&str> {
    let is_part = |ch: char| ch.is_alphanumeric() || ch == '_' || ch == '.';
    let mut words = Vec::new();
    let code = text.lines().filter_map(|line| line.split("--").next());
    for piece in code.flat_map(|line| line.split_inclusive(|ch| !is_part(ch))) {
        let (word, mark) = piece.split_at(piece.trim_end_matches(|ch| !is_part(ch)).len());
        if !word.is_empty() {
            words.push(word);
        }
        if [";", ",", ":", "=", "("].contains(&mark) {
            words.push(mark);
        }
    }
    words
}

fn after<'a, 'w>(words: &'a [&'w str], wanted: &str) -> Option<&'a [&'w str]> {
    Some(&words[words.iter().position(|word| *word == wanted)? + 1..])
}

fn last_part(name: &str) -> Name {
    name.rsplit('.').next().unwrap_or(name).into()
}
