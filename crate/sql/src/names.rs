//! From the names that a statement writes to those that PostgreSQL would know.

use std::sync::LazyLock;

use plan::{Name, WrittenName};
use sqlparser::ast::{Ident, ObjectName};

/// PostgreSQL cuts a longer name short.
const NAME_BYTES: usize = 63;

/// A set of words, with a space between each two.
#[derive(Clone, Copy)]
pub(crate) struct Words(pub &'static str);

impl Words {
    pub fn iter(self) -> impl Iterator<Item = &'static str> {
        self.0.split(' ')
    }

    pub fn contains(self, word: &str) -> bool {
        self.iter().any(|own| own == word)
    }
}

pub(crate) fn last(name: &ObjectName) -> &Ident {
    static NONE: LazyLock<Ident> = LazyLock::new(|| Ident::new(""));
    let part = name.0.last().and_then(|part| part.as_ident());
    part.unwrap_or_else(|| &NONE)
}

/// At least one.
pub(crate) fn parts(name: &ObjectName) -> Vec<Ident> {
    let before = &name.0[..name.0.len().saturating_sub(1)];
    let before = before.iter().filter_map(|part| part.as_ident());
    before.chain([last(name)]).cloned().collect()
}

/// A name without quotes is folded to lower case.
pub(crate) fn exact(name: &Ident) -> Name {
    match name.quote_style {
        Some(_) => name.value.as_str().into(),
        None => name.value.to_ascii_lowercase().into(),
    }
}

/// The last two parts. One before them names a database, of which we have only one.
pub(crate) fn written(name: &ObjectName) -> WrittenName {
    if let [.., schema, _] = name.0.as_slice()
        && let Some(schema) = schema.as_ident()
        && !schema.value.is_empty()
    {
        return WrittenName::qualified(exact(schema), exact(last(name)));
    }
    WrittenName::bare(exact(last(name)))
}

/// The names within a string, as in `nextval('public."Ids"')` or `set_config('search_path', 'a, b', false)`.
pub(crate) fn in_string(text: &str, separator: char) -> Vec<Name> {
    let mut is_quoted = false;
    let parts = text.split(|ch| {
        is_quoted ^= ch == '"';
        ch == separator && !is_quoted
    });
    let mut names = Vec::new();
    for part in parts.map(str::trim).filter(|part| !part.is_empty()) {
        let quoted = part.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
        names.push(match quoted {
            Some(quoted) => quoted.replace("\"\"", "\"").into(),
            None => part.to_ascii_lowercase().into(),
        });
    }
    names
}

pub(crate) fn written_in_string(text: &str) -> WrittenName {
    let mut parts = in_string(text, '.');
    let name = parts.pop().unwrap_or_default();
    let schema = parts.pop();
    WrittenName { schema, name }
}

/// The name that PostgreSQL makes up for a key or a sequence, such as `orders_user_id_fkey`.
pub(crate) fn made_up(table: &str, columns: &[&str], suffix: &str) -> Name {
    let (mut table, mut columns) = (table.to_owned(), columns.join("_"));
    let room = NAME_BYTES - suffix.len() - if columns.is_empty() { 1 } else { 2 };
    while table.len() + columns.len() > room {
        if table.len() > columns.len() {
            table.pop()
        } else {
            columns.pop()
        };
    }
    if columns.is_empty() {
        format!("{table}_{suffix}").into()
    } else {
        format!("{table}_{columns}_{suffix}").into()
    }
}
