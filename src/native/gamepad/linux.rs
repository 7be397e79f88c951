//! Gamepads through the kernel's event devices, whose drivers give every pad the same layout.

use std::io;
use std::ops::RangeInclusive;

use evdevil::Evdev;
use evdevil::event::{Abs, Key};

use crate::ide::gamepads::{PadId, Reading};

/// A joystick's buttons on its handle, and a pad's on its face and shoulders.
const FIRE_BUTTONS: [RangeInclusive<u16>; 2] =
    [Key::BTN_TRIGGER.raw()..=Key::BTN_PINKIE.raw(), Key::BTN_SOUTH.raw()..=Key::BTN_TR2.raw()];

pub fn read_pads(report: fn(PadId, Option<Reading>)) {
    // Most other devices cannot be opened at all, which is no concern of ours.
    let devices = evdevil::enumerate_hotplug().into_iter().flatten().flatten();
    for (id, (_, device)) in devices.filter(|(_, device)| is_pad(device)).enumerate() {
        std::thread::spawn(move || {
            // Reading fails when the pad is unplugged.
            let _ = follow(device, |reading| report(id, Some(reading)));
            report(id, None);
        });
    }
}

fn is_pad(device: &Evdev) -> bool {
    let keys = device.supported_keys().unwrap_or_default();
    keys.contains(Key::BTN_GAMEPAD) || keys.contains(Key::BTN_JOYSTICK)
}

fn follow(device: Evdev, report: impl Fn(Reading)) -> io::Result<()> {
    let range = |axis| device.abs_info(axis).map_or(0..=0, |info| info.minimum()..=info.maximum());
    let axes = [[Abs::X, Abs::Y], [Abs::HAT0X, Abs::HAT0Y]];
    let [stick, hat] = axes.map(|pair| pair.map(|axis| (axis, range(axis))));
    let mut reader = device.into_reader()?;
    loop {
        let keys = reader.key_state();
        let position = |(axis, range): &(Abs, _)| centred(reader.abs_state(*axis), range);
        let way = |axis, back, on| {
            position(axis).round() as i8 + i8::from(keys.contains(on))
                - i8::from(keys.contains(back))
        };
        report(Reading {
            stick: stick.each_ref().map(position),
            d_pad: [
                way(&hat[0], Key::BTN_DPAD_LEFT, Key::BTN_DPAD_RIGHT).signum(),
                way(&hat[1], Key::BTN_DPAD_UP, Key::BTN_DPAD_DOWN).signum(),
            ],
            fire: keys.iter().any(|key| FIRE_BUTTONS.iter().any(|some| some.contains(&key.raw()))),
            // The second is where pads that pose as joysticks have it.
            start: keys.contains(Key::BTN_START) || keys.contains(Key::BTN_BASE4),
        });
        reader.reports().next().ok_or(io::ErrorKind::UnexpectedEof)??;
    }
}

/// From -1 to 1, and 0 for an axis that the pad does not have.
fn centred(value: i32, range: &RangeInclusive<i32>) -> f32 {
    let (least, most) = (*range.start() as f32, *range.end() as f32);
    if most <= least {
        return 0.0;
    }
    (2.0 * (value as f32 - least) / (most - least) - 1.0).clamp(-1.0, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_axis_is_brought_to_the_same_scale() {
        for (range, middle) in [(-32768..=32767, 0), (0..=255, 128), (-1..=1, 0)] {
            assert_eq!(centred(*range.start(), &range), -1.0);
            assert!(centred(middle, &range).abs() < 0.01);
            assert_eq!(centred(range.end() + 5, &range), 1.0);
        }
        assert_eq!(centred(0, &(0..=0)), 0.0);
    }
}
