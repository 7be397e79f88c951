//! Hands the gamepads to the running program, whichever pane has the keyboard.

use std::sync::mpsc::Receiver;

use egui::Context;
use trap15_machine::{Button, Event, JoystickInput, JoystickPort, Key};

use super::guest_keys::KeyJoystick;
use super::screen::RunRemote;
use crate::ide::host::{IdeHost, Joystick};
use trap15_debugger::{Command, View};
use trap15_project::Target;

/// What the two players' pads work.
#[derive(Clone, Copy)]
pub enum Wiring {
    Ports([JoystickPort; 2]),
    /// On a machine without joysticks, both work the arrow keys and Space.
    Keys,
}

impl Wiring {
    /// The first player has the joystick that the keys work, or else the one that games use.
    pub fn new(target: Target, keys: KeyJoystick) -> Self {
        match keys {
            _ if !target.description().has_joysticks => Self::Keys,
            KeyJoystick::Port1 => Self::Ports([JoystickPort::One, JoystickPort::Two]),
            _ => Self::Ports([JoystickPort::Two, JoystickPort::One]),
        }
    }

    fn button(self, player: usize, switch: JoystickInput) -> Button {
        match (self, switch) {
            (Self::Ports(ports), _) => Button::Joystick(ports[player], switch),
            (Self::Keys, JoystickInput::Up) => Button::Key(Key::Up),
            (Self::Keys, JoystickInput::Down) => Button::Key(Key::Down),
            (Self::Keys, JoystickInput::Left) => Button::Key(Key::Left),
            (Self::Keys, JoystickInput::Right) => Button::Key(Key::Right),
            (Self::Keys, JoystickInput::Fire) => Button::Key(Key::Space),
        }
    }
}

#[derive(Default)]
pub struct GuestPads {
    /// Pads are not looked for until a program runs.
    changes: Option<Receiver<[Joystick; 2]>>,
    joysticks: [Joystick; 2],
    /// What the guest has been told is down.
    held: Vec<Button>,
    was_running: bool,
}

impl GuestPads {
    pub fn listening_to(changes: Receiver<[Joystick; 2]>) -> Self {
        Self { changes: Some(changes), ..Self::default() }
    }

    /// Call once a frame.
    pub fn pass_on(
        &mut self,
        context: &Context,
        host: &dyn IdeHost,
        view: &View,
        runner: &dyn RunRemote,
        wiring: Wiring,
    ) {
        if self.changes.is_none() && view.is_running() {
            self.changes = Some(host.gamepads());
        }
        let wiring = context.input(|input| input.focused).then_some(wiring);
        for event in self.events(view.is_running(), wiring) {
            runner.send(Command::Input(event));
        }
    }

    /// With no wiring, as while another window is in front, all is released. A program at rest is
    /// told nothing, so a switch that led to a breakpoint stays closed while the user steps.
    pub fn events(&mut self, is_running: bool, wiring: Option<Wiring>) -> Vec<Event> {
        // Each change counts, or a tap between two frames would be lost.
        let mut states = vec![self.joysticks];
        states.extend(self.changes.iter().flat_map(Receiver::try_iter));
        self.joysticks = states[states.len() - 1];
        let was_running = std::mem::replace(&mut self.was_running, is_running);
        if !is_running {
            return Vec::new();
        }
        let mut events = Vec::new();
        if !was_running {
            // It may be a new run, or another moment of this one, so it is told everything afresh.
            let wanted = buttons(self.joysticks, wiring);
            self.held.retain(|button| !wanted.contains(button));
            states = vec![self.joysticks];
        }
        for state in states {
            let wanted = buttons(state, wiring);
            let released = self.held.iter().filter(|button| !wanted.contains(button));
            events.extend(released.flat_map(|button| button.events(false)));
            let pressed = wanted.iter().filter(|button| !self.held.contains(button));
            events.extend(pressed.flat_map(|button| button.events(true)));
            self.held = wanted;
        }
        events
    }
}

fn buttons(joysticks: [Joystick; 2], wiring: Option<Wiring>) -> Vec<Button> {
    let mut buttons = Vec::new();
    let Some(wiring) = wiring else { return buttons };
    for (player, joystick) in joysticks.into_iter().enumerate() {
        let switches = joystick.closed_switches().map(|switch| wiring.button(player, switch));
        for button in switches.chain(joystick.start.then_some(Button::Key(Key::Enter))) {
            if !buttons.contains(&button) {
                buttons.push(button);
            }
        }
    }
    buttons
}

#[cfg(test)]
mod tests {
    use super::*;

    const REST: Joystick = Joystick { direction: [0, 0], fire: false, start: false };
    const LEFT: Joystick = Joystick { direction: [-1, 0], ..REST };
    const FIRE: Joystick = Joystick { fire: true, ..REST };
    const USUAL: Option<Wiring> = Some(Wiring::Ports([JoystickPort::Two, JoystickPort::One]));

    /// Gives the presses and releases of one frame, as in `+joy-left -joy-left`.
    fn frame(
        pads: &mut GuestPads,
        is_running: bool,
        wiring: Option<Wiring>,
        changes: &[[Joystick; 2]],
    ) -> String {
        let (sender, receiver) = std::sync::mpsc::channel();
        changes.iter().for_each(|change| sender.send(*change).unwrap());
        pads.changes = Some(receiver);
        let describe = |(button, down)| {
            let (name, _) = Button::all().find(|(_, known)| *known == button).unwrap();
            format!("{}{name}", if down { '+' } else { '-' })
        };
        let events = pads.events(is_running, wiring);
        events.iter().filter_map(Button::of).map(describe).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn each_machine_has_its_wiring() {
        for (target, keys, expected) in [
            (Target::Amiga, KeyJoystick::Port2, "+joy-left +joy1-fire"),
            (Target::C64, KeyJoystick::Off, "+joy-left +joy1-fire"),
            (Target::C64, KeyJoystick::Port1, "+joy1-left +joy-fire"),
            (Target::Easy68k, KeyJoystick::Port2, "+left +space"),
        ] {
            let wiring = Some(Wiring::new(target, keys));
            assert_eq!(frame(&mut GuestPads::default(), true, wiring, &[[LEFT, FIRE]]), expected);
        }
    }

    #[test]
    fn start_is_the_enter_key() {
        let start = Joystick { start: true, ..REST };
        assert_eq!(frame(&mut GuestPads::default(), true, USUAL, &[[REST, start]]), "+enter");
    }

    #[test]
    fn a_tap_between_two_frames_arrives() {
        let pads = &mut GuestPads::default();
        assert_eq!(frame(pads, true, USUAL, &[]), "");
        assert_eq!(frame(pads, true, USUAL, &[[FIRE, REST], [REST; 2]]), "+joy-fire -joy-fire");
    }

    #[test]
    fn a_key_that_both_players_hold_goes_up_with_the_last_of_them() {
        let (pads, keys) = (&mut GuestPads::default(), Some(Wiring::Keys));
        assert_eq!(frame(pads, true, keys, &[[FIRE, FIRE]]), "+space");
        assert_eq!(frame(pads, true, keys, &[[REST, FIRE]]), "");
        assert_eq!(frame(pads, true, keys, &[[REST, REST]]), "-space");
    }

    #[test]
    fn leaving_the_window_releases_everything() {
        let pads = &mut GuestPads::default();
        frame(pads, true, USUAL, &[[LEFT, FIRE]]);
        assert_eq!(frame(pads, true, None, &[]), "-joy-left -joy1-fire");
        assert_eq!(frame(pads, true, USUAL, &[]), "+joy-left +joy1-fire");
    }

    #[test]
    fn a_program_that_goes_on_learns_only_how_the_pads_are_now() {
        let pads = &mut GuestPads::default();
        frame(pads, true, USUAL, &[[LEFT, FIRE]]);
        assert_eq!(frame(pads, false, USUAL, &[[FIRE, FIRE], [REST, FIRE]]), "");
        assert_eq!(frame(pads, true, USUAL, &[]), "-joy-left +joy1-fire");
    }
}
