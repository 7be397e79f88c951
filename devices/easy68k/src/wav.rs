//! Plays a WAV file from its own bytes, which the machine shares with the history.
//!
//! The header is read here because hound refuses files that Windows plays, such as one with a chunk
//! of odd length before its samples.

use std::ops::Range;
use std::sync::Arc;

use trap15_machine::SAMPLE_RATE;

const INTEGER: u16 = 1;
const FLOAT: u16 = 3;
const EXTENSIBLE: u16 = 0xFFFE;

#[derive(Clone)]
pub struct Sound {
    pub file: Arc<[u8]>,
    /// Where the samples start in the file.
    start: usize,
    frames: u64,
    rate: u64,
    channels: usize,
    sample_size: usize,
    is_float: bool,
}

impl Sound {
    /// Nothing unless the file holds plain samples.
    pub fn new(file: Arc<[u8]>) -> Option<Self> {
        let (format, data) = (chunk(&file, b"fmt ")?, chunk(&file, b"data")?);
        let word = |offset: usize| {
            let bytes = file[format.clone()].get(offset..)?.first_chunk()?;
            Some(u16::from_le_bytes(*bytes))
        };
        let encoding = if word(0)? == EXTENSIBLE { word(24)? } else { word(0)? };
        let (channels, sample_size) = (usize::from(word(2)?), usize::from(word(14)?.div_ceil(8)));
        let rate = u64::from(word(6)?) << 16 | u64::from(word(4)?);
        let is_plain = matches!((encoding, sample_size), (INTEGER, 1..=4) | (FLOAT, 4));
        let frames = data.len().checked_div(channels * sample_size)? as u64;
        let (start, is_float) = (data.start, encoding == FLOAT);
        (is_plain && rate > 0).then_some(Self {
            file,
            start,
            frames,
            rate,
            channels,
            sample_size,
            is_float,
        })
    }

    /// How many frames of output it lasts.
    pub fn duration(&self) -> u64 {
        (self.frames * u64::from(SAMPLE_RATE)).div_ceil(self.rate)
    }

    #[inline]
    fn frame(&self, index: u64) -> [i32; 2] {
        let first = self.start + index as usize * self.channels * self.sample_size;
        [0, usize::from(self.channels > 1)].map(|channel| {
            match self.file[first + channel * self.sample_size..][..self.sample_size] {
                [unsigned] => (i32::from(unsigned) - 128) << 8,
                [a, b, c, d] if self.is_float => {
                    ((f32::from_le_bytes([a, b, c, d]) * 32768.0) as i16).into()
                }
                [.., low, high] => i16::from_le_bytes([low, high]).into(),
                [] => 0,
            }
        })
    }

    /// Adds the sound to `mix`, from this many frames of output into it, interpolating linearly.
    pub fn add_to(&self, mix: &mut [[i32; 2]], elapsed: u64) {
        const OUTPUT_RATE: u64 = SAMPLE_RATE as u64;
        for (offset, sum) in (elapsed..self.duration()).zip(mix) {
            let position = offset * self.rate;
            let (index, fraction) = (position / OUTPUT_RATE, (position % OUTPUT_RATE) as i64);
            let (this, next) = (self.frame(index), self.frame((index + 1).min(self.frames - 1)));
            for side in 0..2 {
                let rise = i64::from(next[side] - this[side]) * fraction / OUTPUT_RATE as i64;
                sum[side] += this[side] + rise as i32;
            }
        }
    }
}

/// Where the content of the chunk with this name lies. It may be cut short.
fn chunk(file: &[u8], name: &[u8; 4]) -> Option<Range<usize>> {
    let mut start = file.starts_with(b"RIFF").then_some(12)?;
    loop {
        let (found, rest) = file.get(start..)?.split_first_chunk()?;
        let (length, rest) = rest.split_first_chunk()?;
        let length = rest.len().min(u32::from_le_bytes(*length) as usize);
        start += 8;
        if found == name {
            return Some(start..start + length);
        }
        start += length.next_multiple_of(2);
    }
}
