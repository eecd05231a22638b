//! MySQL's strings, in which a backslash escapes.

/// The value of the quoted string that opens `text`, and its length with the quotes. `None` if it is not closed.
///
/// A backslash that starts none of MySQL's escapes is kept: `mysqldump` never writes one, and in a script
/// written by hand it means itself.
pub fn mysql_string(text: &[u8]) -> Option<(Vec<u8>, usize)> {
    let quote = *text.first()?;
    let (mut value, mut at) = (Vec::new(), 1);
    loop {
        let (byte, length) = match text[at..] {
            [] => return None,
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b'r', ..] => (b'\r', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', b'0', ..] => (0, 2),
            [b'\\', b'b', ..] => (0x08, 2),
            [b'\\', b'Z', ..] => (0x1a, 2),
            [b'\\', escaped @ (b'\\' | b'\'' | b'"'), ..] => (escaped, 2),
            [first, second, ..] if first == quote && second == quote => (quote, 2),
            [first, ..] if first == quote => return Some((value, at + 1)),
            [other, ..] => (other, 1),
        };
        value.push(byte);
        at += length;
    }
}
