//! From bytes to text: UTF-8, or the UTF-16 that a byte order mark announces. Nothing is guessed.

use std::borrow::Cow;

use encoding_rs::{Decoder, DecoderResult, UTF_8};
use plan::{Error, Result};

const PG_ARCHIVE: &[u8] = b"PGDMP\x01";

/// Decodes a file a chunk at a time. A character may straddle two chunks.
pub struct TextDecoder {
    decoder: Decoder,
    /// The lines that earlier chunks ended.
    lines: usize,
}

impl Default for TextDecoder {
    fn default() -> TextDecoder {
        TextDecoder {
            decoder: UTF_8.new_decoder(),
            lines: 0,
        }
    }
}

impl TextDecoder {
    pub fn decode(&mut self, bytes: &[u8], is_last: bool) -> Result<String> {
        if self.lines == 0 && bytes.starts_with(PG_ARCHIVE) {
            return Err(
                Error::input("this is an archive from pg_dump -Fc, and not text")
                    .with_hint("turn it into a script with: pg_restore -f dump.sql FILE"),
            );
        }
        let room = self
            .decoder
            .max_utf8_buffer_length_without_replacement(bytes.len());
        let mut text =
            String::with_capacity(room.ok_or_else(|| Error::limit("the text is too long"))?);
        let (result, _) = self
            .decoder
            .decode_to_string_without_replacement(bytes, &mut text, is_last);
        self.lines += memchr::memchr_iter(b'\n', text.as_bytes()).count();
        if result == DecoderResult::InputEmpty {
            return Ok(text);
        }
        let message = format!(
            "line {}: the text is not {}",
            self.lines + 1,
            self.decoder.encoding().name()
        );
        Err(Error::input(message).with_hint("save the file as UTF-8"))
    }
}

/// The text of a whole file. `name` is what an error calls it.
pub fn decode(name: &str, bytes: &[u8]) -> Result<String> {
    TextDecoder::default()
        .decode(bytes, true)
        .map_err(|error| error.within(name))
}

/// Like [`decode`], for SQL, which may hold raw bytes between quotes.
pub fn decode_script(name: &str, bytes: &[u8]) -> Result<String> {
    match declared_encoding(bytes) {
        None => decode(name, &with_blobs_in_hex(bytes)),
        Some("UTF8") => decode(name, bytes),
        Some(encoding) => decode(name, bytes).map_err(|error| {
            let message = format!("{}, as the dump's encoding is {encoding}", error.message);
            Error::input(message).with_hint("dump it again with pg_dump --encoding=UTF8")
        }),
    }
}

/// The encoding that `pg_dump` names among its first lines.
fn declared_encoding(script: &[u8]) -> Option<&str> {
    let mut lines = script.split(|&byte| byte == b'\n').take(50);
    let rest = lines.find_map(|line| line.strip_prefix(b"SET client_encoding = '"))?;
    str::from_utf8(rest).ok()?.split('\'').next()
}

/// `mysqldump` writes a blob's bytes as they are, so its output is not text. This rewrites each string of a
/// MySQL script that is not UTF-8 as the equal literal `X'…'`.
fn with_blobs_in_hex(script: &[u8]) -> Cow<'_, [u8]> {
    let (mut rewritten, mut copied) = (Vec::new(), 0);
    let (mut at, mut is_mysql) = (0, false);
    let past = |from: usize, end: &[u8]| {
        let found = script[from..]
            .windows(end.len())
            .position(|window| window == end);
        found.map_or(script.len(), |length| from + length + end.len())
    };
    while at < script.len() {
        match &script[at..] {
            // Outside quotes these are only in UTF-16, which `mysqldump` never writes.
            [0 | 0xfe | 0xff, ..] => return script.into(),
            [b'-', b'-', ..] | [b'#', ..] => at = past(at, b"\n"),
            [b'/', b'*', rest @ ..] => {
                is_mysql |= rest.starts_with(b"!");
                at = past(at + 2, b"*/");
            }
            [b'`', ..] => {
                is_mysql = true;
                at = past(at + 1, b"`");
            }
            [quote @ (b'\'' | b'"'), ..] if !is_mysql => at = past(at + 1, &[*quote]),
            [b'\'' | b'"', ..] => {
                let Some((value, length)) = sql::mysql_string(&script[at..]) else {
                    break;
                };
                if str::from_utf8(&value).is_err() {
                    let digits: String = value.iter().map(|byte| format!("{byte:02x}")).collect();
                    let before = &script[copied..at];
                    rewritten.extend(before.strip_suffix(b"_binary ").unwrap_or(before));
                    rewritten.extend(format!(" X'{digits}'").bytes());
                    // Later errors keep their line numbers.
                    let written = &script[at..at + length];
                    rewritten.extend(written.iter().filter(|&&byte| byte == b'\n'));
                    copied = at + length;
                }
                at += length;
            }
            _ => at += 1,
        }
    }
    if copied == 0 {
        return script.into();
    }
    rewritten.extend(&script[copied..]);
    rewritten.into()
}

#[cfg(test)]
mod tests {
    use super::TextDecoder;

    fn in_chunks(bytes: &[u8], size: usize) -> Result<String, String> {
        let mut decoder = TextDecoder::default();
        let chunks = bytes
            .chunks(size)
            .map(|chunk| (chunk, false))
            .chain([(&[][..], true)]);
        chunks
            .map(|(chunk, is_last)| {
                decoder
                    .decode(chunk, is_last)
                    .map_err(|error| error.message.clone())
            })
            .collect()
    }

    #[test]
    fn chunks_may_end_anywhere() {
        let marked = "\u{feff}Zoë\n€ 𝄞";
        let utf16 = |unit: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(unit).collect();
        let files: [(&str, Vec<u8>); 3] = [
            ("UTF-8", marked.into()),
            ("UTF-16LE", utf16(u16::to_le_bytes)),
            ("UTF-16BE", utf16(u16::to_be_bytes)),
        ];
        for (name, bytes) in files {
            for size in 1..=bytes.len() {
                assert_eq!(in_chunks(&bytes, size).as_deref(), Ok("Zoë\n€ 𝄞"));
                let refusal = Err(format!("line 2: the text is not {name}"));
                let cut = &bytes[..bytes.len() - 2];
                assert_eq!(in_chunks(cut, size), refusal);
                assert_eq!(in_chunks(&[cut, b"\n\n\n\n"].concat(), size), refusal);
            }
        }
    }
}
