//! The device on Windows and macOS, whose sound libraries are part of the system.

use anyhow::Result;
use rodio::{DeviceSinkBuilder, MixerDeviceSink};

use super::playback::Playback;

/// Plays until the device is dropped.
pub fn open_device(playback: Playback) -> Result<MixerDeviceSink> {
    let mut sink = DeviceSinkBuilder::open_default_sink()?;
    sink.log_on_drop(false);
    sink.mixer().add(playback);
    Ok(sink)
}
