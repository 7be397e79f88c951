//! Reads the computer's gamepads as the joysticks of two players.
//!
//! The threads that do it sleep until a pad moves or is plugged in, and last as long as the process.

// On Linux gilrs links libudev, which needs its headers to build and slows every start.
cfg_select! {
    target_os = "linux" => {
        mod linux;
        use linux::read_pads;
    }
    _ => {
        mod portable;
        use portable::read_pads;
    }
}

use std::sync::Mutex;

use crate::ide::gamepads::{PadId, Players, Reading};
use crate::ide::host::Joystick;

type Listener = Box<dyn Fn([Joystick; 2]) + Send>;

static LISTENING: Mutex<Option<(Players, Listener)>> = Mutex::new(None);

/// Calls `listener` now, and from another thread whenever a joystick changes. It takes the place of
/// any earlier listener.
pub fn listen(listener: impl Fn([Joystick; 2]) + Send + 'static) {
    let Ok(mut listening) = LISTENING.lock() else { return };
    if listening.is_none() {
        std::thread::spawn(|| read_pads(report));
    }
    let players = listening.take().map(|(players, _)| players).unwrap_or_default();
    listener(players.joysticks());
    *listening = Some((players, Box::new(listener)));
}

/// No reading means that the pad has been unplugged.
fn report(pad: PadId, reading: Option<Reading>) {
    let Ok(mut listening) = LISTENING.lock() else { return };
    let Some((players, listener)) = listening.as_mut() else { return };
    let before = players.joysticks();
    match reading {
        Some(reading) => players.update(pad, reading),
        None => players.unplug(pad),
    }
    if players.joysticks() != before {
        listener(players.joysticks());
    }
}
