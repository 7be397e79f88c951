//! Encodings in which each sample can be read by itself.

use super::{Frame, Header};

#[derive(Clone, Copy)]
enum Encoding {
    Integer,
    Float,
    /// The two logarithmic encodings of ITU-T G.711.
    ALaw,
    MuLaw,
}

#[derive(Clone)]
pub struct Pcm {
    pub frames: usize,
    encoding: Encoding,
    /// Where the samples start in the file.
    start: usize,
    channels: usize,
    sample_size: usize,
}

impl Pcm {
    pub fn new(header: &Header) -> Option<Self> {
        let (channels, sample_size) =
            (usize::from(header.channels), usize::from(header.bits_per_sample.div_ceil(8)));
        let encoding = match (header.format_tag, sample_size) {
            (1, 1..=4) => Encoding::Integer,
            (3, 4 | 8) => Encoding::Float,
            (6, 1) => Encoding::ALaw,
            (7, 1) => Encoding::MuLaw,
            _ => return None,
        };
        let frames = header.data.len() / (channels * sample_size);
        Some(Self { frames, encoding, start: header.data.start, channels, sample_size })
    }

    /// Channels after the second are not heard.
    #[inline]
    pub fn frame(&self, file: &[u8], index: usize) -> Frame {
        let first = self.start + index * self.channels * self.sample_size;
        [0, usize::from(self.channels > 1)].map(|channel| {
            self.sample(&file[first + channel * self.sample_size..][..self.sample_size])
        })
    }

    #[inline]
    fn sample(&self, bytes: &[u8]) -> i16 {
        match (self.encoding, bytes) {
            (Encoding::Integer, &[unsigned]) => (i16::from(unsigned) - 128) << 8,
            (Encoding::Integer, &[.., low, high]) => i16::from_le_bytes([low, high]),
            (Encoding::Float, &[a, b, c, d]) => (f32::from_le_bytes([a, b, c, d]) * 32768.0) as i16,
            (Encoding::Float, _) => {
                (bytes.try_into().map_or(0.0, f64::from_le_bytes) * 32768.0) as i16
            }
            (Encoding::ALaw, &[code]) => expand_a_law(code),
            (Encoding::MuLaw, &[code]) => expand_mu_law(code),
            _ => 0,
        }
    }
}

/// A code is a sign, three bits of exponent and four of mantissa, with every other bit inverted.
fn expand_a_law(code: u8) -> i16 {
    let code = i16::from(code ^ 0x55);
    let (exponent, mantissa) = (code >> 4 & 7, (code & 15) << 4 | 8);
    let magnitude = if exponent == 0 { mantissa } else { (0x100 | mantissa) << (exponent - 1) };
    if code & 0x80 == 0 { -magnitude } else { magnitude }
}

/// As A-law, but every bit is inverted and the magnitude has a bias.
fn expand_mu_law(code: u8) -> i16 {
    const BIAS: i16 = 0x84;
    let code = i16::from(!code);
    let magnitude = ((((code & 15) << 3) + BIAS) << (code >> 4 & 7)) - BIAS;
    if code & 0x80 == 0 { magnitude } else { -magnitude }
}
