//! The page's gamepads and speaker.

use std::sync::mpsc::{self, Receiver};

use anyhow::Result;
use trap15_debugger::Speaker;
use trap15_machine::SAMPLE_RATE;

use super::page::page;
use crate::ide::gamepads::{Players, Reading};
use crate::ide::host::Joystick;

/// The joysticks of the two players after each change, for which `wake` is called.
pub fn gamepads(wake: impl Fn() + 'static) -> Receiver<[Joystick; 2]> {
    let (sender, changes) = mpsc::channel();
    let mut players = Players::default();
    page().watch_gamepads(move |pad, reading| {
        let before = players.joysticks();
        match reading.map(|reading| reading.to_vec()).as_deref() {
            Some(&[x, y, across, down, fire, start]) => {
                let (stick, d_pad) = ([x, y], [across as i8, down as i8]);
                players.update(pad, Reading { stick, d_pad, fire: fire > 0.0, start: start > 0.0 });
            }
            _ => players.unplug(pad),
        }
        if players.joysticks() != before && sender.send(players.joysticks()).is_ok() {
            wake();
        }
    });
    changes
}

pub struct PageSpeaker;

impl Speaker for PageSpeaker {
    fn play(&mut self, frames: &[[i16; 2]]) -> Result<()> {
        page().play_sound(frames.as_flattened(), SAMPLE_RATE);
        Ok(())
    }

    fn close(&mut self) {
        page().stop_sound();
    }
}
