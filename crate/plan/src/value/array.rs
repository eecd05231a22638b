//! PostgreSQL's array literals, such as `{books,"12\" vinyl",NULL}`.

/// The elements, row after row if the array has two dimensions. `None` if it is malformed.
pub fn array_items(literal: &str) -> Option<Vec<Option<String>>> {
    let inside = literal.trim().strip_prefix('{')?.strip_suffix('}')?;
    let mut chars = inside.chars().peekable();
    let mut elements = Vec::new();
    while let Some(first) = chars.next() {
        let mut text = String::new();
        match first {
            '{' | '}' | ',' => {}
            _ if first.is_ascii_whitespace() => {}
            '"' => {
                loop {
                    match chars.next()? {
                        '"' => break,
                        '\\' => text.push(chars.next()?),
                        other => text.push(other),
                    }
                }
                elements.push(Some(text));
            }
            _ => {
                text.push(first);
                while let Some(next) = chars.next_if(|next| !matches!(next, ',' | '}')) {
                    text.push(next);
                }
                if text.contains(['\\', '"', '{']) {
                    return None;
                }
                let text = text.trim_ascii_end();
                let is_null = text.eq_ignore_ascii_case("null");
                elements.push(if is_null { None } else { Some(text.into()) });
            }
        }
    }
    Some(elements)
}
