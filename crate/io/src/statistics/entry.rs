//! One row of a statistics view, as text.

use indexmap::IndexMap;
use plan::{Error, Name, Result, WrittenName};

/// One row of a statistics view. An empty field is left out.
#[derive(Clone, Debug, Default)]
pub struct Entry(IndexMap<String, String>);

impl FromIterator<(String, String)> for Entry {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(fields: I) -> Entry {
        let is_given = |(_, value): &(String, String)| !value.is_empty() && value != "NULL";
        Entry(fields.into_iter().filter(is_given).collect())
    }
}

impl Entry {
    /// Reads the arguments of a call such as `pg_restore_relation_stats('relpages', '76'::integer, …)`.
    pub fn from_call(call: &str) -> Entry {
        let (mut arguments, mut argument) = (Vec::new(), String::new());
        let (mut is_quoted, mut is_cast, mut has_escapes) = (false, false, false);
        let mut chars = call.chars().skip_while(|&c| c != '(').skip(1).peekable();
        while let Some(c) = chars.next() {
            match c {
                '\'' if !is_quoted || chars.next_if_eq(&'\'').is_none() => is_quoted = !is_quoted,
                '\\' if is_quoted && has_escapes => argument.extend(chars.next()),
                'E' if !is_quoted && chars.peek() == Some(&'\'') => has_escapes = true,
                ',' if !is_quoted => {
                    (is_cast, has_escapes) = (false, false);
                    arguments.push(std::mem::take(&mut argument));
                }
                ':' | ')' if !is_quoted => is_cast = true,
                _ if is_quoted || !(is_cast || c.is_whitespace()) => argument.push(c),
                _ => {}
            }
        }
        arguments.push(argument);
        let pairs = arguments.chunks_exact(2);
        pairs
            .map(|pair| (pair[0].clone(), pair[1].clone()))
            .collect()
    }

    pub(super) fn get(&self, field: &str) -> Option<&str> {
        self.0.get(field).map(String::as_str)
    }

    /// The name and the value of a row of `pg_settings`.
    pub fn setting(&self) -> Option<(&str, &str)> {
        self.get("name").zip(self.get("setting"))
    }

    pub(super) fn table(&self) -> Option<WrittenName> {
        // `relnamespace` is a number, unless it was cast to `regnamespace`.
        let cast = self
            .get("relnamespace")
            .filter(|schema| schema.parse::<u32>().is_err());
        let schema = self
            .get("schemaname")
            .or(self.get("nspname"))
            .or(cast.map(|schema| schema.trim_matches('"')));
        Some(WrittenName {
            schema: schema.map(Name::from),
            name: self.get("tablename").or(self.get("relname"))?.into(),
        })
    }

    /// Whether it covers the table's children too.
    pub(super) fn is_inherited(&self) -> bool {
        self.get("inherited")
            .is_some_and(|flag| flag.starts_with(['t', 'T', '1']))
    }

    pub(super) fn number(&self, field: &str) -> Result<Option<f64>> {
        self.get(field).map(|text| number(field, text)).transpose()
    }

    pub(super) fn array(&self, field: &str) -> Result<Vec<Option<String>>> {
        let Some(literal) = self.get(field) else {
            return Ok(Vec::new());
        };
        plan::value::array_items(literal)
            .ok_or_else(|| Error::input(format!("{field} is not an array, or was cut short")))
    }

    pub(super) fn fractions(&self, field: &str) -> Result<Vec<f64>> {
        self.array(field)?
            .iter()
            .map(|text| fraction(field, number(field, text.as_deref().unwrap_or_default())?))
            .collect()
    }
}

fn number(field: &str, text: &str) -> Result<f64> {
    match text.trim().replace(',', ".").parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(number),
        _ => Err(Error::input(format!(
            "{field} must be a number, not \"{text}\""
        ))),
    }
}

pub(super) fn fraction(field: &str, number: f64) -> Result<f64> {
    if (0.0..=1.0).contains(&number) {
        Ok(number)
    } else {
        Err(Error::input(format!(
            "{field} must be from 0 to 1, not {number}"
        )))
    }
}
