//! WAV and IFF 8SVX sounds.

use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use trap15_asm::format::iff;
use trap15_easy68k::Sound;

/// Six minutes at a CD's rate.
const MOST_SAMPLES: usize = 1 << 24;
/// 8SVX's Fibonacci packing stores each step as one of these.
const STEPS: [i8; 16] = [-34, -21, -13, -8, -5, -3, -2, -1, 0, 1, 2, 3, 5, 8, 13, 21];
const STEREO: &[u8] = &[0, 0, 0, 6];

/// Whether a file is shorter than its header says. What there is of it can still be played.
pub fn is_cut_short(file: &[u8]) -> bool {
    // Some programs count the header too, and one that writes to a pipe gives a huge length.
    const SLACK: usize = 16;
    const UNKNOWN: u32 = 0x7FFF_0000;
    let length = match *file {
        [b'R', _, _, _, a, b, c, d, ..] => u32::from_le_bytes([a, b, c, d]),
        [_, _, _, _, a, b, c, d, ..] => u32::from_be_bytes([a, b, c, d]),
        _ => return true,
    };
    length < UNKNOWN && length as usize > file.len() + SLACK
}

/// One channel, which is the mix of a file's two.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Samples {
    pub levels: Vec<i16>,
    /// Samples a second. Never 0.
    pub rate: u32,
    /// The part that repeats.
    pub repeat: Option<Range<usize>>,
}

impl Samples {
    pub(super) fn from_wav(file: Arc<[u8]>) -> Result<Self> {
        let sound = Sound::new(file).context("it is not a whole WAV file of a known encoding")?;
        let (rate, frames) = (sound.rate(), sound.into_frames());
        check_length(frames.len())?;
        let levels = frames.map(|[left, right]| ((left + right) / 2) as i16).collect();
        Ok(Self { levels, rate, repeat: None })
    }

    pub(super) fn from_8svx(file: &[u8]) -> Result<Self> {
        let chunk = |name| iff::chunk(file, name).filter(|_| iff::is_form(file, b"8SVX"));
        let header: &[u8; 16] =
            chunk(b"VHDR").and_then(<[u8]>::first_chunk).context("it has no whole VHDR chunk")?;
        let longs = header.as_chunks::<4>().0;
        let [once, repeated] = [0, 1].map(|index| u32::from_be_bytes(longs[index]) as usize);
        let rate = u16::from_be_bytes([header[12], header[13]]).into();
        ensure!(rate > 0, "its rate is 0");
        let body = chunk(b"BODY").context("it has no BODY chunk")?;
        check_length(body.len())?;
        let decode = |stored: &[u8]| match header[15] {
            0 => Ok(stored.iter().map(|&byte| i16::from(byte.cast_signed()) << 8).collect()),
            1 => Ok(unpack_fibonacci(stored)),
            method => bail!("it is packed by method {method}, and only Fibonacci's is known"),
        };
        let mut levels: Vec<i16> = if chunk(b"CHAN") == Some(STEREO) {
            let (left, right) = body.split_at(body.len() / 2);
            decode(left)?
                .iter()
                .zip(decode(right)?)
                .map(|(left, right)| left / 2 + right / 2)
                .collect()
        } else {
            decode(body)?
        };
        // An instrument has further copies, each an octave lower.
        if header[14] > 1 {
            levels.truncate(once.saturating_add(repeated));
        }
        check_length(levels.len())?;
        let repeat = Some(once..once.saturating_add(repeated).min(levels.len()));
        Ok(Self { levels, rate, repeat: repeat.filter(|part| !part.is_empty()) })
    }

    /// The same sound at another rate. Going down, each sample is the mean of those it replaces.
    pub fn resampled(&self, rate: u32) -> Result<Self> {
        let (from, to) = (u64::from(self.rate), u64::from(rate));
        let scale = |index: usize| (index as u64 * to).div_ceil(from);
        let length = usize::try_from(scale(self.levels.len())).unwrap_or(usize::MAX);
        check_length(length)?;
        let level =
            |index: u64| i64::from(self.levels[(self.levels.len() - 1).min(index as usize)]);
        // In units of which an old sample lasts `to`, and a new one `from`.
        let sample = |index: u64| {
            let (start, end) = (index * from, (index + 1) * from);
            if to >= from {
                let (this, next) = (level(start / to), level(start / to + 1));
                return (this + (next - this) * (start % to) as i64 / to as i64) as i16;
            }
            let share = |old: u64| (end.min((old + 1) * to) - start.max(old * to)) as i64;
            let olds = start / to..end.div_ceil(to).min(self.levels.len() as u64);
            (olds.map(|old| level(old) * share(old)).sum::<i64>() / from as i64) as i16
        };
        let repeat =
            self.repeat.as_ref().map(|it| scale(it.start) as usize..scale(it.end) as usize);
        Ok(Self { levels: (0..length as u64).map(sample).collect(), rate, repeat })
    }
}

fn check_length(samples: usize) -> Result<()> {
    ensure!(samples > 0, "it has no samples");
    ensure!(samples <= MOST_SAMPLES, "it has over the limit of {MOST_SAMPLES} samples");
    Ok(())
}

fn unpack_fibonacci(packed: &[u8]) -> Vec<i16> {
    let [_, first, codes @ ..] = packed else { return Vec::new() };
    let steps = codes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    let levels = steps.scan(first.cast_signed(), |level, code| {
        *level = level.wrapping_add(STEPS[usize::from(code)]);
        Some(i16::from(*level) << 8)
    });
    levels.collect()
}
