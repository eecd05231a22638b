//! Reads JSON into a typed value, with errors that point at the place and suggest the nearest key.

use plan::{Error, Result, Span};
use serde::de::DeserializeOwned;

/// `name` is what an error calls the text. Types must deny unknown fields to get suggestions.
pub fn read<T: DeserializeOwned>(name: &str, text: &str) -> Result<T> {
    let text = text.trim_start_matches('\u{feff}');
    serde_json::from_str(text).map_err(|error| placed(&error, text).in_source(name, text))
}

/// The same for a value that was never text, so that an error has no place.
pub fn from_value<T: DeserializeOwned>(name: &str, value: serde_json::Value) -> Result<T> {
    serde_json::from_value(value)
        .map_err(|error| reworded(&error.to_string()).0.in_source(name, ""))
}

fn placed(error: &serde_json::Error, text: &str) -> Error {
    let described = error.to_string();
    let message = described
        .rsplit_once(" at line ")
        .map_or(&*described, |(message, _)| message);
    let earlier_lines = text
        .split_inclusive('\n')
        .take(error.line().saturating_sub(1));
    let end = text.ceil_char_boundary(earlier_lines.map(str::len).sum::<usize>() + error.column());
    match reworded(message) {
        (error, Some(name)) => {
            let start = text[..end].rfind(name).unwrap_or(end);
            error.at(Span::new(start, (start + name.len()).min(end)))
        }
        (error, None) => error.at(Span::new(
            text.floor_char_boundary(end.saturating_sub(1)),
            end,
        )),
    }
}

/// The error, and the name that is unknown if that is what it says.
fn reworded(message: &str) -> (Error, Option<&str>) {
    // Serde words these as "unknown field `x`, expected one of `a`, `b`".
    let mut quoted = message.split('`').skip(1).step_by(2);
    for (prefix, what) in [("unknown field", "key"), ("unknown variant", "value")] {
        if message.starts_with(prefix)
            && let Some(name) = quoted.next()
        {
            return (Error::unknown(what, name, quoted), Some(name));
        }
    }
    (Error::input(message), None)
}
