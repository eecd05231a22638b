//! Reads JSON into a typed value, with errors that point at the place and suggest the nearest key.

use plan::{Error, Result, Span};
use serde::de::DeserializeOwned;

/// `name` is what an error calls the text. Types must deny unknown fields to get suggestions.
pub fn read<T: DeserializeOwned>(name: &str, text: &str) -> Result<T> {
    let text = text.trim_start_matches('\u{feff}');
    serde_json::from_str(text).map_err(|error| explain(&error, text).in_source(name, text))
}

fn explain(error: &serde_json::Error, text: &str) -> Error {
    let described = error.to_string();
    let message = described
        .rsplit_once(" at line ")
        .map_or(&*described, |(message, _)| message);
    let line_start: usize = text
        .split_inclusive('\n')
        .take(error.line().saturating_sub(1))
        .map(str::len)
        .sum();
    let end = text.ceil_char_boundary(line_start + error.column());

    // Serde words these as "unknown field `x`, expected one of `a`, `b`".
    let mut quoted = message.split('`').skip(1).step_by(2);
    let what = [("unknown field", "key"), ("unknown variant", "value")];
    match (
        what.iter().find(|(prefix, _)| message.starts_with(prefix)),
        quoted.next(),
    ) {
        (Some((_, what)), Some(name)) => {
            let start = text[..end].rfind(name).unwrap_or(end);
            Error::unknown(what, name, quoted).at(Span::new(start, (start + name.len()).min(end)))
        }
        _ => Error::input(message).at(Span::new(
            text.floor_char_boundary(end.saturating_sub(1)),
            end,
        )),
    }
}
