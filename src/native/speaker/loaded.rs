//! The device on Linux, through miniaudio, which loads the system's sound library only now.

use anyhow::Result;
use maudio::backend::Backend;
use maudio::context::ContextBuilder;
use maudio::device::Device;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};
use rodio::Source;

use super::playback::Playback;

/// Plays until the device is dropped.
pub fn open_device(mut playback: Playback) -> Result<Device<f32>> {
    // PipeWire answers to both. Left to itself, miniaudio would settle for a device that is mute.
    let backends = [Backend::PulseAudio, Backend::Alsa];
    let context = ContextBuilder::new().preferred_backends(backends).build()?;
    let mut device = DeviceBuilder::playback()
        .f32()
        .context(&context)
        .playback_channels(playback.channels().get().into())
        .sample_rate(playback.sample_rate().get().try_into()?)
        .with_callback(move |_, samples| {
            samples.fill_with(|| playback.next().unwrap_or_default())
        })?;
    device.device_start()?;
    Ok(device)
}
