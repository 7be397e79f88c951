//! Standard input as text to type.

use std::io::{self, BufRead};

use encoding_rs::{Decoder, UTF_8};

pub struct Keyboard {
    /// `None` once the input has ended.
    decoder: Option<Decoder>,
    after_carriage_return: bool,
}

impl Keyboard {
    pub fn new() -> Self {
        Self { decoder: Some(UTF_8.new_decoder()), after_carriage_return: false }
    }

    pub fn has_ended(&self) -> bool {
        self.decoder.is_none()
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
            if !text.is_empty()
                && std::mem::replace(&mut self.after_carriage_return, text.ends_with('\r'))
                && text.starts_with('\n')
            {
                text.remove(0);
            }
        }
        Ok(text)
    }
}
