//! Gamepads on Windows and macOS.

use std::time::Duration;

use gilrs::{Axis, Button, Gamepad, GilrsBuilder};

use crate::ide::gamepads::{PadId, Reading};

const FIRE_BUTTONS: [Button; 10] = [
    Button::South,
    Button::East,
    Button::North,
    Button::West,
    Button::C,
    Button::Z,
    Button::LeftTrigger,
    Button::RightTrigger,
    Button::LeftTrigger2,
    Button::RightTrigger2,
];

pub fn read_pads(report: fn(PadId, Option<Reading>)) {
    let Ok(mut pads) = GilrsBuilder::new().with_force_feedback(false).build() else { return };
    pads.gamepads().for_each(|(id, pad)| report(id.into(), Some(read(pad))));
    loop {
        match pads.next_event_blocking(None) {
            Some(event) => report(event.id.into(), pads.connected_gamepad(event.id).map(read)),
            // A pad that it cannot use, or else its thread has ended and it will never wait again.
            None => std::thread::sleep(Duration::from_millis(100)),
        }
    }
}

fn read(pad: Gamepad) -> Reading {
    let way = |back, on| i8::from(pad.is_pressed(on)) - i8::from(pad.is_pressed(back));
    Reading {
        stick: [pad.value(Axis::LeftStickX), -pad.value(Axis::LeftStickY)],
        d_pad: [way(Button::DPadLeft, Button::DPadRight), way(Button::DPadUp, Button::DPadDown)],
        fire: FIRE_BUTTONS.into_iter().any(|button| pad.is_pressed(button)),
        start: pad.is_pressed(Button::Start),
    }
}
