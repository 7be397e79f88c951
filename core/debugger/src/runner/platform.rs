//! What a runner needs of the computer that it is on. Files come with each project.

use std::sync::Arc;

use trap15_host::{Host, SharedClock};

use crate::Cores;

pub struct Platform {
    pub clock: SharedClock,
    pub cores: Arc<dyn Cores>,
    /// The guest's dialogs, sockets and serial ports.
    pub host: Arc<dyn Host>,
    pub speaker: Option<Box<dyn Speaker>>,
}

/// A sound device. Neither method may block.
pub trait Speaker {
    /// Queues left and right samples at [`trap15_machine::SAMPLE_RATE`]. An error is told to the
    /// user, so it should not be repeated.
    fn play(&mut self, frames: &[[i16; 2]]) -> anyhow::Result<()>;

    /// The run is over, so the device can be let go.
    fn close(&mut self);
}
