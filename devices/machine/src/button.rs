//! Anything that can be held down, by the name that the command line and scripts give it.

use std::str::FromStr;

use crate::{Event, JoystickInput, JoystickPort, Key, MouseButton};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Key(Key),
    Joystick(JoystickPort, JoystickInput),
    Mouse(MouseButton),
}

const JOYSTICK_INPUTS: [(&str, JoystickInput); 5] = [
    ("up", JoystickInput::Up),
    ("down", JoystickInput::Down),
    ("left", JoystickInput::Left),
    ("right", JoystickInput::Right),
    ("fire", JoystickInput::Fire),
];
/// Games use port 2, so that is plain `joy`.
const JOYSTICK_PORTS: [(&str, JoystickPort); 2] =
    [("joy", JoystickPort::Two), ("joy1", JoystickPort::One)];
const MOUSE_BUTTONS: [(&str, MouseButton); 3] =
    [("left", MouseButton::Left), ("right", MouseButton::Right), ("middle", MouseButton::Middle)];

impl Button {
    /// Every button with its name.
    pub fn all() -> impl Iterator<Item = (String, Self)> {
        let keys = Key::ALL.iter().map(|&key| (key.name().to_owned(), Self::Key(key)));
        let joysticks = JOYSTICK_PORTS.into_iter().flat_map(|(prefix, port)| {
            JOYSTICK_INPUTS
                .map(|(name, input)| (format!("{prefix}-{name}"), Self::Joystick(port, input)))
        });
        let mouse =
            MOUSE_BUTTONS.map(|(name, button)| (format!("mouse-{name}"), Self::Mouse(button)));
        keys.chain(joysticks).chain(mouse)
    }

    /// The button that an event presses (`true`) or releases.
    pub fn of(event: &Event) -> Option<(Self, bool)> {
        match *event {
            Event::Key { key, down } => Some((Self::Key(key), down)),
            Event::Joystick { port, input, down } => Some((Self::Joystick(port, input), down)),
            Event::MouseButton { button, down } => Some((Self::Mouse(button), down)),
            _ => None,
        }
    }

    /// What pressing or releasing it sends, the character that a key types included.
    pub fn events(self, down: bool) -> impl Iterator<Item = Event> {
        let (event, typed) = match self {
            Self::Key(key) => (Event::Key { key, down }, key.character().filter(|_| down)),
            Self::Joystick(port, input) => (Event::Joystick { port, input, down }, None),
            Self::Mouse(button) => (Event::MouseButton { button, down }, None),
        };
        std::iter::once(event).chain(typed.map(Event::Character))
    }
}

#[derive(Debug, thiserror::Error)]
#[error(
    "`{0}` is not an input; they have names such as a, space, left, f1, joy-fire and mouse-left"
)]
pub struct UnknownButton(String);

impl FromStr for Button {
    type Err = UnknownButton;

    fn from_str(text: &str) -> Result<Self, UnknownButton> {
        let found = Self::all().find(|(name, _)| name.eq_ignore_ascii_case(text));
        found.map(|(_, button)| button).ok_or_else(|| UnknownButton(text.to_owned()))
    }
}
