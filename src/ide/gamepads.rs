//! Turns what pads report into the switches of a joystick, and decides whose joystick each is.

use std::collections::BTreeMap;

use crate::ide::host::Joystick;

/// How far a stick leans to close a switch. Pushed fully, it gives eight about equal directions.
const CLOSES_AT: f32 = 0.4;
/// Less, so that a stick held at the edge does not chatter.
const OPENS_AT: f32 = 0.3;

pub type PadId = usize;

/// The state of a pad. Each pair is across and down, from -1 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reading {
    pub stick: [f32; 2],
    pub d_pad: [i8; 2],
    pub fire: bool,
    pub start: bool,
}

#[derive(Default)]
struct Pad {
    /// Which way each axis of the stick leans. It is `None` until the axis has been seen at rest,
    /// since pedals, and keyboards that pose as joysticks, lie for ever at one end.
    lean: [Option<i8>; 2],
    joystick: Joystick,
}

impl Pad {
    fn update(&mut self, reading: Reading) {
        for (axis, lean) in self.lean.iter_mut().enumerate() {
            let (reach, way) = (reading.stick[axis].abs(), reading.stick[axis].signum() as i8);
            *lean = match *lean {
                _ if reach < OPENS_AT => Some(0),
                Some(before) if reach >= CLOSES_AT || before == way => Some(way),
                other => other.map(|_| 0),
            };
            self.joystick.direction[axis] = (lean.unwrap_or(0) + reading.d_pad[axis]).signum();
        }
        (self.joystick.fire, self.joystick.start) = (reading.fire, reading.start);
    }
}

/// A pad takes the first free seat when it is first used, and keeps it until it is unplugged.
#[derive(Default)]
pub struct Players {
    pads: BTreeMap<PadId, Pad>,
    seats: [Option<PadId>; 2],
}

impl Players {
    pub fn update(&mut self, id: PadId, reading: Reading) {
        let pad = self.pads.entry(id).or_default();
        pad.update(reading);
        if pad.joystick != Joystick::default()
            && !self.seats.contains(&Some(id))
            && let Some(seat) = self.seats.iter_mut().find(|seat| seat.is_none())
        {
            *seat = Some(id);
        }
    }

    pub fn unplug(&mut self, id: PadId) {
        self.pads.remove(&id);
        self.seats = self.seats.map(|seat| seat.filter(|seated| *seated != id));
    }

    pub fn joysticks(&self) -> [Joystick; 2] {
        self.seats.map(|seat| seat.map(|id| self.pads[&id].joystick).unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use trap15_machine::JoystickInput::{self, *};

    use super::*;

    const FIRE: Reading = Reading { stick: [0.0; 2], d_pad: [0; 2], fire: true, start: false };

    fn stick(x: f32, y: f32) -> Reading {
        Reading { stick: [x, y], ..Reading::default() }
    }

    fn switches(players: &Players) -> [Vec<JoystickInput>; 2] {
        players.joysticks().map(|joystick| joystick.closed_switches().collect())
    }

    #[track_caller]
    fn check(steps: &[(Reading, &[JoystickInput])]) {
        let mut players = Players::default();
        for (reading, expected) in steps {
            players.update(0, *reading);
            assert_eq!(switches(&players)[0], *expected, "{reading:?}");
        }
    }

    #[test]
    fn the_stick_has_a_dead_zone_and_does_not_chatter_at_its_edge() {
        check(&[
            (stick(0.1, -0.2), &[]),
            (stick(0.35, 0.0), &[]),
            (stick(0.45, 0.0), &[Right]),
            (stick(0.35, 0.0), &[Right]),
            (stick(-0.35, 0.0), &[]),
            (stick(-0.7, -0.7), &[Up, Left]),
            (stick(0.25, 0.97), &[Down]),
        ]);
    }

    #[test]
    fn the_d_pad_and_the_stick_never_close_opposite_switches() {
        check(&[
            (Reading { d_pad: [-1, 1], ..FIRE }, &[Down, Left, Fire]),
            (Reading { d_pad: [-1, 1], ..stick(1.0, 1.0) }, &[Down]),
        ]);
    }

    #[test]
    fn an_axis_that_has_never_been_at_rest_is_ignored() {
        check(&[(stick(-1.0, -1.0), &[]), (stick(0.0, -1.0), &[]), (stick(-1.0, -1.0), &[Left])]);
    }

    #[test]
    fn pads_are_seated_as_they_are_used_and_unplugging_frees_only_that_seat() {
        let mut players = Players::default();
        (0..3).for_each(|pad| players.update(pad, Reading::default()));
        players.update(2, FIRE);
        players.update(0, stick(1.0, 0.0));
        players.update(1, stick(-1.0, 0.0));
        assert_eq!(switches(&players), [vec![Fire], vec![Right]]);
        players.unplug(2);
        assert_eq!(switches(&players), [vec![], vec![Right]]);
        players.update(1, stick(0.0, -1.0));
        assert_eq!(switches(&players), [vec![Up], vec![Right]]);
    }
}
