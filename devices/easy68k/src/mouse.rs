//! The mouse, as task 61 reports it.

use serde::{Deserialize, Serialize};
use trap15_machine::{MouseButton, Ticks};

use crate::keyboard::{ALT, CONTROL, Keyboard, SHIFT, UnseenPresses};
use crate::time::MILLISECOND;

const DOUBLE_CLICK: u8 = 1 << 3;
const DOUBLE_CLICK_TIME: Ticks = 500 * MILLISECOND;
const DOUBLE_CLICK_DISTANCE: u16 = 2;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct MouseState {
    /// From bit 0: left, right, middle, double-click, Shift, Alt, Ctrl.
    pub flags: u8,
    pub x: i16,
    pub y: i16,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Mouse {
    /// Only the buttons are in its flags.
    now: MouseState,
    taps: UnseenPresses,
    pub last_down: MouseState,
    pub last_up: MouseState,
    /// The button and time of a click that the next could make double.
    first_click: Option<(MouseButton, Ticks)>,
}

impl Mouse {
    pub fn move_to(&mut self, x: i32, y: i32) {
        (self.now.x, self.now.y) = (x as i16, y as i16);
    }

    pub fn press(&mut self, button: MouseButton, now: Ticks, keyboard: &Keyboard) {
        let is_double = self.first_click.is_some_and(|(first, time)| {
            first == button
                && now.saturating_sub(time) <= DOUBLE_CLICK_TIME
                && self.now.x.abs_diff(self.last_down.x) <= DOUBLE_CLICK_DISTANCE
                && self.now.y.abs_diff(self.last_down.y) <= DOUBLE_CLICK_DISTANCE
        });
        self.first_click = (!is_double).then_some((button, now));
        self.now.flags |= bit(button) | if is_double { DOUBLE_CLICK } else { 0 };
        self.taps.press(bit(button), now);
        self.last_down = self.with_modifiers(keyboard);
    }

    pub fn release(&mut self, button: MouseButton, keyboard: &Keyboard) {
        self.now.flags &= !(bit(button) | DOUBLE_CLICK);
        self.last_up = self.with_modifiers(keyboard);
    }

    pub fn release_all(&mut self) {
        self.now.flags = 0;
        self.taps = UnseenPresses::default();
    }

    /// The present state, with a quick click held until it has been seen once.
    pub fn poll(&mut self, now: Ticks, keyboard: &Keyboard) -> MouseState {
        let mut state = self.with_modifiers(keyboard);
        for button in [MouseButton::Left, MouseButton::Right, MouseButton::Middle].map(bit) {
            if self.taps.take(button, now) {
                state.flags |= button;
            }
        }
        state
    }

    fn with_modifiers(&self, keyboard: &Keyboard) -> MouseState {
        let [shift, alt, control] =
            [SHIFT, ALT, CONTROL].map(|key| u8::from(keyboard.is_down(key)));
        MouseState { flags: self.now.flags | shift << 4 | alt << 5 | control << 6, ..self.now }
    }
}

fn bit(button: MouseButton) -> u8 {
    match button {
        MouseButton::Left => 1,
        MouseButton::Right => 2,
        MouseButton::Middle => 4,
    }
}
