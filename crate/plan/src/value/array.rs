//! PostgreSQL's array literals, such as `{books,"12\" vinyl",NULL}`.

/// The elements, row after row if the array has two dimensions. `None` if it is malformed.
pub fn array_items(literal: &str) -> Option<Vec<Option<String>>> {
    let mut chars = literal
        .trim()
        .strip_prefix('{')?
        .strip_suffix('}')?
        .chars()
        .peekable();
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
                text.extend(std::iter::from_fn(|| {
                    chars.next_if(|next| !matches!(next, ',' | '}'))
                }));
                if text.contains(['\\', '"', '{']) {
                    return None;
                }
                let text = text.trim_ascii_end();
                elements.push(if text.eq_ignore_ascii_case("null") {
                    None
                } else {
                    Some(text.into())
                });
            }
        }
    }
    Some(elements)
}
