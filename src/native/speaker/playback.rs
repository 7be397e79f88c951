//! Evens out the sound that arrives in chunks into the steady stream that a device takes.

use std::collections::VecDeque;
use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Receiver;
use std::time::Duration;

use rodio::{ChannelCount, Sample, SampleRate, Source, nz};
use trap15_machine::SAMPLE_RATE;

pub type Frame = [i16; 2];

const FRAMES_PER_MILLISECOND: usize = SAMPLE_RATE as usize / 1000;
/// Sound gathered before playing starts, to ride out the unevenness of the machine's slices.
const PREBUFFER: usize = 50 * FRAMES_PER_MILLISECOND;
/// A backlog beyond this, as from a run faster than real time, is cut back to [`PREBUFFER`].
pub const LONGEST_BACKLOG: usize = 150 * FRAMES_PER_MILLISECOND;
/// How often the device's thread looks for new sound, in frames.
const REFILL_PERIOD: usize = FRAMES_PER_MILLISECOND;

/// An endless source: the queued sound, and silence whenever that runs out.
pub struct Playback {
    /// Set whenever the device has taken a chunk.
    pub took_sound: Arc<AtomicBool>,
    chunks: Receiver<Vec<Frame>>,
    backlog: VecDeque<Frame>,
    is_playing: bool,
    frames_until_refill: usize,
    right: Option<i16>,
}

impl Playback {
    pub fn new(chunks: Receiver<Vec<Frame>>) -> Self {
        let backlog = VecDeque::with_capacity(2 * LONGEST_BACKLOG);
        Self {
            took_sound: Arc::default(),
            chunks,
            backlog,
            is_playing: false,
            frames_until_refill: 0,
            right: None,
        }
    }

    fn next_frame(&mut self) -> Frame {
        if self.frames_until_refill == 0 {
            self.frames_until_refill = REFILL_PERIOD;
            for chunk in self.chunks.try_iter() {
                self.backlog.extend(chunk);
                self.took_sound.store(true, Ordering::Relaxed);
            }
            if self.backlog.len() > LONGEST_BACKLOG {
                self.backlog.drain(..self.backlog.len() - PREBUFFER);
            }
            self.is_playing |= self.backlog.len() >= PREBUFFER;
        }
        self.frames_until_refill -= 1;
        let frame = if self.is_playing { self.backlog.pop_front() } else { None };
        self.is_playing = frame.is_some();
        frame.unwrap_or_default()
    }
}

impl Iterator for Playback {
    type Item = Sample;

    fn next(&mut self) -> Option<Sample> {
        let sample = self.right.take().unwrap_or_else(|| {
            let [left, right] = self.next_frame();
            self.right = Some(right);
            left
        });
        Some(Sample::from(sample) / 32768.0)
    }
}

impl Source for Playback {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        nz!(2)
    }

    fn sample_rate(&self) -> SampleRate {
        const { NonZero::new(SAMPLE_RATE).unwrap() }
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn sound_waits_for_the_prebuffer_and_silence_follows_it() {
        let (sender, receiver) = mpsc::channel();
        let mut playback = Playback::new(receiver);
        sender.send(vec![[16384, -16384]; PREBUFFER - 1]).unwrap();
        assert!(playback.by_ref().take(2 * REFILL_PERIOD).all(|sample| sample == 0.0));
        sender.send(vec![[16384, -16384]]).unwrap();
        let samples: Vec<_> = playback.take(2 * PREBUFFER + 2).collect();
        assert_eq!(samples[..2], [0.5, -0.5]);
        assert_eq!(samples[2 * PREBUFFER - 2..], [0.5, -0.5, 0.0, 0.0]);
    }

    #[test]
    fn a_long_backlog_keeps_only_the_newest_sound() {
        let (sender, receiver) = mpsc::channel();
        let mut playback = Playback::new(receiver);
        sender.send(vec![[1, 1]; LONGEST_BACKLOG]).unwrap();
        sender.send(vec![[2, 2]; PREBUFFER]).unwrap();
        assert_eq!(playback.next_frame(), [2, 2]);
        assert_eq!(playback.backlog.len(), PREBUFFER - 1);
    }
}
