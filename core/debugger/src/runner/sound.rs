//! Passes a run's sound to the speaker.

use anyhow::Result;

use super::Speaker;

pub(super) struct SoundOutput {
    speaker: Option<Box<dyn Speaker>>,
    is_silent: bool,
}

impl SoundOutput {
    pub fn new(speaker: Option<Box<dyn Speaker>>) -> Self {
        Self { speaker, is_silent: true }
    }

    /// Whether the latest sound that the program made, heard or not, was all silence.
    pub fn is_silent(&self) -> bool {
        self.is_silent
    }

    pub fn take(&mut self, frames: &[[i16; 2]], is_heard: bool) -> Result<()> {
        self.is_silent = frames.iter().all(|&frame| frame == [0, 0]);
        self.speaker.as_mut().filter(|_| is_heard).map_or(Ok(()), |speaker| speaker.play(frames))
    }

    pub fn close(&mut self) {
        self.speaker.iter_mut().for_each(|speaker| speaker.close());
    }
}
