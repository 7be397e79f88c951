//! Standard input as text to type.

use std::io::{self, BufRead};

use encoding_rs::{Decoder, UTF_8};

pub struct Keyboard {
    /// `None` once the input has ended.
    decoder: Option<Decoder>,
    last: Option<char>,
}

impl Keyboard {
    pub fn new() -> Self {
        Self { decoder: Some(UTF_8.new_decoder()), last: None }
    }

    pub fn has_ended(&self) -> bool {
        self.decoder.is_none()
    }

    /// Whether text has come since the last line end.
    pub fn is_in_a_line(&self) -> bool {
        self.last.is_some_and(|last| !matches!(last, '\r' | '\n'))
    }

    /// Waits for some text, and gives none only at the end of the input.
    pub fn read(&mut self) -> io::Result<String> {
        let (mut input, mut text) = (io::stdin().lock(), String::new());
        while let Some(decoder) = self.decoder.as_mut().filter(|_| text.is_empty()) {
            let bytes = input.fill_buf()?;
            text.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
            let (_, length, _) = decoder.decode_to_string(bytes, &mut text, bytes.is_empty());
            if bytes.is_empty() {
                self.decoder = None;
            }
            input.consume(length);
            // A CR LF that arrives in two parts is still one Enter.
            let ends_pair = self.last == Some('\r') && text.starts_with('\n');
            self.last = text.chars().last().or(self.last);
            if ends_pair {
                text.remove(0);
            }
        }
        Ok(text)
    }
}
