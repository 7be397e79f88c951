//! The two game ports: a mouse in the first, and a joystick in either.

use serde::{Deserialize, Serialize};
use trap15_machine::{JoystickInput, JoystickPort, MouseButton};

/// The counters have eight bits, so a program that reads them once a frame takes a larger step for
/// one in the other direction.
const MOST_COUNTS_A_FRAME: i32 = 100;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
struct Joystick {
    up: bool,
    down: bool,
    left: bool,
    right: bool,
    fire: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct GamePorts {
    joysticks: [Joystick; 2],
    /// Left, right and middle.
    mouse_buttons: [bool; 3],
    pointer: Option<[i32; 2]>,
    /// Movement that has not reached the counters yet.
    unreported: [i32; 2],
    /// Horizontal and vertical, for each port.
    counters: [[u8; 2]; 2],
    /// POTGO.
    pub pot_control: u16,
}

impl GamePorts {
    pub fn set_joystick(&mut self, port: JoystickPort, input: JoystickInput, down: bool) {
        let joystick = &mut self.joysticks[usize::from(port == JoystickPort::Two)];
        *match input {
            JoystickInput::Up => &mut joystick.up,
            JoystickInput::Down => &mut joystick.down,
            JoystickInput::Left => &mut joystick.left,
            JoystickInput::Right => &mut joystick.right,
            JoystickInput::Fire => &mut joystick.fire,
        } = down;
    }

    pub fn set_mouse_button(&mut self, button: MouseButton, down: bool) {
        self.mouse_buttons[button as usize] = down;
    }

    /// The mouse makes one count for each pixel of the picture.
    pub fn move_pointer(&mut self, to: [i32; 2]) {
        let from = self.pointer.replace(to).unwrap_or(to);
        for axis in 0..2 {
            let moved = to[axis].saturating_sub(from[axis]);
            self.unreported[axis] = self.unreported[axis].saturating_add(moved).clamp(-4096, 4096);
        }
    }

    pub fn release_all(&mut self) {
        (self.joysticks, self.mouse_buttons, self.pointer) = Default::default();
    }

    pub fn start_frame(&mut self) {
        for (counter, unreported) in self.counters[0].iter_mut().zip(&mut self.unreported) {
            let step = (*unreported).clamp(-MOST_COUNTS_A_FRAME, MOST_COUNTS_A_FRAME);
            *counter = counter.wrapping_add(step as u8);
            *unreported -= step;
        }
    }

    /// JOYTEST.
    pub fn set_counters(&mut self, value: u16) {
        for counters in &mut self.counters {
            for (counter, byte) in counters.iter_mut().zip(value.to_le_bytes()) {
                *counter = *counter & 3 | byte & !3;
            }
        }
    }

    /// JOY0DAT or JOY1DAT. A joystick's switches are the two lowest bits of each counter.
    pub fn position(&self, port: usize) -> u16 {
        let Joystick { up, down, left, right, .. } = self.joysticks[port];
        let counters = u16::from_le_bytes(self.counters[port]);
        let switches = u16::from(left) << 9
            | u16::from(up != left) << 8
            | u16::from(right) << 1
            | u16::from(down != right);
        if switches == 0 { counters } else { counters & !0x0303 | switches }
    }

    /// The fire lines to port A of CIA-A, active low.
    pub fn fire_lines(&self) -> u8 {
        let [first, second] = self.joysticks.map(|joystick| joystick.fire);
        !(u8::from(first || self.mouse_buttons[0]) << 6 | u8::from(second) << 7)
    }

    /// POTGOR: each of the four pins is high unless a button or Paula herself pulls it down.
    pub fn pot_pins(&self) -> u16 {
        let driven_low = self.pot_control >> 1 & !self.pot_control;
        let pressed =
            u16::from(self.mouse_buttons[1]) << 10 | u16::from(self.mouse_buttons[2]) << 8;
        0x5500 & !driven_low & !pressed
    }
}
