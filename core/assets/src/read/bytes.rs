//! Reads little-endian fields in turn, and never past the end.

use std::io::Read;

use anyhow::{Context, Result, ensure};

#[derive(Clone, Copy)]
pub struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).context("it is cut short")
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        Ok(self.take(N)?.try_into()?)
    }

    pub fn byte(&mut self) -> Result<u8> {
        Ok(self.take(1)?[0])
    }

    pub fn word(&mut self) -> Result<usize> {
        Ok(u16::from_le_bytes(self.array()?).into())
    }

    pub fn short(&mut self) -> Result<isize> {
        Ok(i16::from_le_bytes(self.array()?).into())
    }

    pub fn long(&mut self) -> Result<usize> {
        Ok(u32::from_le_bytes(self.array()?) as usize)
    }

    pub fn words(&mut self, count: usize) -> Result<Vec<u16>> {
        let pairs = self.take(count.saturating_mul(2))?.as_chunks().0;
        Ok(pairs.iter().map(|&pair| u16::from_le_bytes(pair)).collect())
    }

    /// Text after a word that gives its length.
    pub fn text(&mut self) -> Result<String> {
        let length = self.word()?;
        Ok(String::from_utf8_lossy(self.take(length)?).into_owned())
    }
}

/// Exactly `length` bytes from a decompressor, however many more it would give.
pub fn unpack(decompressor: impl Read, length: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    decompressor
        .take(length as u64)
        .read_to_end(&mut bytes)
        .context("its packed data is damaged")?;
    ensure!(bytes.len() == length, "its packed data is cut short");
    Ok(bytes)
}
