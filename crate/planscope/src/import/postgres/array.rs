//! PostgreSQL's array literals, such as `{books,"12\" vinyl",NULL}`.

/// The elements, row after row if the array has two dimensions. `None` if it is malformed.
pub fn elements(literal: &str) -> Option<Vec<Option<String>>> {
    let mut chars = literal.trim().strip_prefix('{')?.strip_suffix('}')?.chars().peekable();
    let mut elements = Vec::new();
    while let Some(first) = chars.next() {
        let mut text = String::new();
        match first {
            '{' | '}' | ',' | ' ' => {}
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
                text.extend(std::iter::from_fn(|| chars.next_if(|next| !matches!(next, ',' | '}'))));
                elements.push((text != "NULL").then_some(text));
            }
        }
    }
    Some(elements)
}
