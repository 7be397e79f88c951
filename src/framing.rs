//! How the language server's and the debug adapter's messages lie in a stream: each has a header
//! that gives its length.

use std::io::{self, BufRead, Read, Write};

/// Skips whatever comes before the next header with a length. `None` at the end of the input.
pub fn read_body(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length = None;
    let length = loop {
        let mut line = Vec::new();
        input.read_until(b'\n', &mut line).ok().filter(|&read| read > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        // After a length that was too short, the rest of that body comes first on the line.
        if let Some((_, value)) = line.rsplit_once("content-length:") {
            length = value.trim().parse::<u64>().ok();
        } else if let Some(length) = length.filter(|_| line.trim().is_empty()) {
            break length;
        }
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok()?;
    Some(body)
}

/// Sends a message on standard output.
pub fn write_body(body: &str) -> io::Result<()> {
    let mut output = io::stdout().lock();
    // In one piece, since standard output would pass on each line of the header by itself.
    output.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?;
    output.flush()
}
