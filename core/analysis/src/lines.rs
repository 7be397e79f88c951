//! The lines of a text that may have any kind of line end.

/// Each line and its end, which is LF, CR LF, a lone CR or, for the last line, nothing. Like an
/// editor, it counts an empty line after the last line end.
pub fn lines_with_ends(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut unread = Some(text);
    std::iter::from_fn(move || {
        let text = unread.take()?;
        let Some(length) = memchr::memchr2(b'\r', b'\n', text.as_bytes()) else {
            return Some((text, ""));
        };
        let (line, rest) = text.split_at(length);
        let (end, rest) = rest.split_at(if rest.starts_with("\r\n") { 2 } else { 1 });
        unread = Some(rest);
        Some((line, end))
    })
}
