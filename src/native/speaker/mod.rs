//! Plays a machine's sound on the default device. Neither the machine nor the device ever waits for
//! the other, and with no device the sound is dropped.

mod playback;

// rodio reaches ALSA by linking it, which needs its headers to build and slows every start.
cfg_select! {
    all(target_os = "linux", target_env = "gnu", any(target_arch = "x86_64", target_arch = "aarch64")) => {
        mod loaded;
        use loaded::open_device;
    }
    _ => {
        mod linked;
        use linked::open_device;
    }
}

use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::time::Duration;

use anyhow::{Context, Result};
use trap15_debugger::Speaker;

use playback::{Frame, LONGEST_BACKLOG, Playback};

const MOST_WAITING_CHUNKS: usize = 256;
/// A device that takes no sound for this long is let go: the program is paused, or the device has
/// been unplugged. The next sound opens whichever device is the default by then.
const IDLE_TIMEOUT: Duration = Duration::from_secs(3);

/// The device opens at the first sound that is not silence.
#[derive(Default)]
pub struct DeviceSpeaker {
    state: DeviceState,
    has_reported_failure: bool,
}

#[derive(Default)]
enum DeviceState {
    #[default]
    Closed,
    Open(DeviceThread),
    NoDevice,
}

impl Speaker for DeviceSpeaker {
    /// It fails at most once, to say that there is no device.
    fn play(&mut self, frames: &[Frame]) -> Result<()> {
        if matches!(self.state, DeviceState::Closed) && frames.iter().any(|frame| *frame != [0, 0])
        {
            self.state = DeviceState::Open(DeviceThread::new(open_device, IDLE_TIMEOUT));
        }
        let DeviceState::Open(thread) = &self.state else { return Ok(()) };
        thread.send(frames);
        thread.ending.try_recv().map_or(Ok(()), |ending| self.lose_device(ending))
    }

    /// Lets go of the device. If there was none, the next sound looks again.
    fn close(&mut self) {
        self.state = DeviceState::Closed;
    }
}

impl DeviceSpeaker {
    fn lose_device(&mut self, ending: Result<()>) -> Result<()> {
        let Err(error) = ending else {
            self.close();
            return Ok(());
        };
        self.state = DeviceState::NoDevice;
        if std::mem::replace(&mut self.has_reported_failure, true) {
            return Ok(());
        }
        Err(error).context("Playing without sound, as no sound device could be opened")
    }
}

/// Opening a device takes tens of milliseconds, so a thread of its own opens and holds it.
struct DeviceThread {
    chunks: SyncSender<Vec<Frame>>,
    /// Tells that the device did not open, or has been let go.
    ending: Receiver<Result<()>>,
    /// The thread ends when this is dropped.
    _keep_open: Sender<()>,
}

impl DeviceThread {
    fn new<Device: 'static>(open: fn(Playback) -> Result<Device>, idle_timeout: Duration) -> Self {
        let (chunks, receiver) = mpsc::sync_channel(MOST_WAITING_CHUNKS);
        let (_keep_open, closed) = mpsc::channel();
        let (report, ending) = mpsc::channel();
        std::thread::spawn(move || {
            let playback = Playback::new(receiver);
            let took_sound = playback.took_sound.clone();
            let _device = open(playback).map_err(|error| report.send(Err(error))).ok()?;
            while closed.recv_timeout(idle_timeout) == Err(RecvTimeoutError::Timeout)
                && took_sound.swap(false, Ordering::Relaxed)
            {}
            // Report first: closing the device never returns if its sound server has died.
            report.send(Ok(())).ok()
        });
        Self { chunks, ending, _keep_open }
    }

    fn send(&self, frames: &[Frame]) {
        if !frames.is_empty() {
            let newest = &frames[frames.len().saturating_sub(LONGEST_BACKLOG)..];
            // A full or closed channel means a stalled or absent device.
            let _ = self.chunks.try_send(newest.to_vec());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOUND: &[Frame] = &[[1, 1]; 800];

    /// Plays on the device until the speaker lets go of it.
    fn play_on<Device: 'static>(
        speaker: &mut DeviceSpeaker,
        open: fn(Playback) -> Result<Device>,
    ) -> Result<()> {
        speaker.state = DeviceState::Open(DeviceThread::new(open, Duration::from_millis(1)));
        while matches!(speaker.state, DeviceState::Open(_)) {
            speaker.play(SOUND)?;
            std::thread::yield_now();
        }
        Ok(())
    }

    #[test]
    fn silence_opens_no_device() {
        let mut speaker = DeviceSpeaker::default();
        speaker.play(&[[0, 0]; 800]).unwrap();
        assert!(matches!(speaker.state, DeviceState::Closed));
    }

    #[test]
    fn a_device_that_stops_taking_sound_is_let_go_so_that_another_can_open() {
        let mut speaker = DeviceSpeaker::default();
        play_on(&mut speaker, Ok).unwrap();
        assert!(matches!(speaker.state, DeviceState::Closed));
    }

    #[test]
    fn a_missing_device_is_reported_once_and_not_sought_again_in_the_run() {
        let absent = |_| Err::<(), _>(anyhow::anyhow!("no card"));
        let mut speaker = DeviceSpeaker::default();
        assert!(format!("{:#}", play_on(&mut speaker, absent).unwrap_err()).ends_with("no card"));
        speaker.play(SOUND).unwrap();
        assert!(matches!(speaker.state, DeviceState::NoDevice));
        play_on(&mut speaker, absent).unwrap();
    }
}
