//! Plays a WAV file from its own bytes, which the machine shares with the history.
//!
//! The header is read here because WAV libraries refuse files that Windows plays, such as one with a
//! chunk of odd length before its samples, or one that holds MP3.

mod compressed;
mod pcm;

use std::ops::Range;
use std::sync::Arc;

use trap15_machine::SAMPLE_RATE;

use compressed::Compressed;
use pcm::Pcm;

/// The format tag that says that the real one comes later in the header.
const EXTENSIBLE: u16 = 0xFFFE;

/// The left and right samples of one instant.
type Frame = [i16; 2];

/// What the `fmt ` chunk says, and where the samples lie in the file.
struct Header {
    format_tag: u16,
    channels: u16,
    rate: u32,
    block_size: usize,
    bits_per_sample: u16,
    data: Range<usize>,
}

impl Header {
    fn read(file: &[u8]) -> Option<Self> {
        let format = &file[chunk(file, b"fmt ")?];
        let word = |offset: usize| Some(u16::from_le_bytes(*format.get(offset..)?.first_chunk()?));
        Some(Self {
            format_tag: if word(0)? == EXTENSIBLE { word(24)? } else { word(0)? },
            channels: word(2).filter(|channels| *channels > 0)?,
            rate: Some(u32::from(word(6)?) << 16 | u32::from(word(4)?)).filter(|rate| *rate > 0)?,
            block_size: word(12)?.into(),
            bits_per_sample: word(14)?,
            data: chunk(file, b"data")?,
        })
    }
}

#[derive(Clone)]
enum Samples {
    Pcm(Pcm),
    Compressed(Compressed),
}

#[derive(Clone)]
pub struct Sound {
    pub file: Arc<[u8]>,
    samples: Samples,
    frames: u64,
    rate: u64,
}

impl Sound {
    /// Nothing unless it is a WAV file in an encoding that can be played.
    pub fn new(file: Arc<[u8]>) -> Option<Self> {
        let header = Header::read(&file)?;
        let (frames, rate, samples) = if let Some(pcm) = Pcm::new(&header) {
            (pcm.frames, header.rate, Samples::Pcm(pcm))
        } else {
            let compressed = Compressed::new(&header, &file)?;
            (compressed.frames, compressed.rate, Samples::Compressed(compressed))
        };
        Some(Self { file, samples, frames: frames as u64, rate: rate.into() })
    }

    /// Frames a second, as recorded.
    pub fn rate(&self) -> u32 {
        self.rate as u32
    }

    /// Each frame's left and right samples, at [`Self::rate`].
    pub fn into_frames(mut self) -> impl ExactSizeIterator<Item = [i32; 2]> {
        (0..self.frames as usize).map(move |index| self.frame(index as u64))
    }

    /// How many frames of output it lasts.
    pub fn duration(&self) -> u64 {
        (self.frames * u64::from(SAMPLE_RATE)).div_ceil(self.rate)
    }

    #[inline]
    fn frame(&mut self, index: u64) -> [i32; 2] {
        let frame = match &mut self.samples {
            Samples::Pcm(pcm) => pcm.frame(&self.file, index as usize),
            Samples::Compressed(compressed) => compressed.frame(&self.file, index as usize),
        };
        frame.map(i32::from)
    }

    /// Adds the sound to `mix`, from this many frames of output into it, interpolating linearly.
    pub fn add_to(&mut self, mix: &mut [[i32; 2]], elapsed: u64) {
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
