//! Plays a tune's sound on the speaker, and holds the run to the speed at which it is heard.

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use trap15_debugger::Speaker;
use trap15_machine::SAMPLE_RATE;

/// A sixtieth of a second, as the window sends it.
const CHUNK: usize = SAMPLE_RATE as usize / 60;
const WITHOUT_SPEAKER: &str = "to save the tune instead, give --frames and --wav";

pub struct Aloud {
    speaker: Box<dyn Speaker + Send>,
    /// When the sound that has been sent will have been heard.
    heard_at: Instant,
}

impl Aloud {
    pub fn new() -> Result<Self> {
        let speaker = crate::native::speaker();
        let speaker =
            speaker.ok_or_else(|| anyhow!("this build has no sound; {WITHOUT_SPEAKER}"))?;
        Ok(Self { speaker, heard_at: Instant::now() })
    }

    pub fn play(&mut self, sound: &[[i16; 2]]) -> Result<()> {
        for chunk in sound.chunks(CHUNK) {
            let length = Duration::from_secs(chunk.len() as u64) / SAMPLE_RATE;
            let now = Instant::now();
            std::thread::sleep(self.heard_at.saturating_duration_since(now));
            // After a pause, such as Ctrl+Z, it goes on without hurrying.
            let is_late = now > self.heard_at + Duration::from_millis(250);
            self.heard_at = if is_late { now } else { self.heard_at } + length;
            self.speaker.play(chunk).map_err(|error| {
                anyhow!(
                    "no sound device could be opened ({}); {WITHOUT_SPEAKER}",
                    error.root_cause()
                )
            })?;
        }
        Ok(())
    }
}
