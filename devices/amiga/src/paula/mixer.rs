//! From the voices' levels to samples: band-limiting, then the A500's analogue filters.

use std::f32::consts::{PI, SQRT_2};

use serde::{Deserialize, Serialize};
use trap15_machine::{Resampler, SAMPLE_RATE};

use crate::agnus::Clock;

/// The gain of a one-pole filter for a cut-off frequency, with the tangent as a series: the host's
/// own differs between platforms in its last bits.
const fn warped(hertz: f32) -> f32 {
    let angle = PI * hertz / SAMPLE_RATE as f32;
    angle * (1.0 + angle * angle * (1.0 / 3.0 + angle * angle * 2.0 / 15.0))
}

const FIXED_LOW_PASS: f32 = warped(4_420.0);
/// The Butterworth filter that is switched in while the power light is bright.
const LED_LOW_PASS: f32 = warped(3_090.0);
const COUPLING_HIGH_PASS: f32 = warped(5.2);

/// Two voices at full swing fill 80% of the range, which leaves room for the filters' overshoot.
const GAIN: f32 = 1.6;
/// Keeps the filters out of the subnormal numbers, which are slow, as they fade to silence.
const BIAS: f32 = 1e-12;

/// The charge on each capacitor.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Filters {
    fixed: f32,
    led: [f32; 2],
    coupling: f32,
}

impl Filters {
    #[inline]
    fn run(&mut self, sample: f32, led: bool) -> i16 {
        let low = one_pole(&mut self.fixed, sample + BIAS, FIXED_LOW_PASS);
        let [band, charge] = &mut self.led;
        let scale = 1.0 / (1.0 + LED_LOW_PASS * (LED_LOW_PASS + SQRT_2));
        let through_band = (*band + LED_LOW_PASS * (low - *charge)) * scale;
        let lower = *charge + LED_LOW_PASS * through_band;
        (*band, *charge) = (2.0 * through_band - *band + BIAS, 2.0 * lower - *charge);
        let chosen = if led { lower } else { low };
        ((chosen - one_pole(&mut self.coupling, chosen, COUPLING_HIGH_PASS)) * GAIN) as i16
    }
}

#[inline]
fn one_pole(charge: &mut f32, input: f32, gain: f32) -> f32 {
    let change = (input - *charge) * (gain / (1.0 + gain));
    let output = *charge + change;
    *charge = output + change;
    output
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Side {
    resampler: Resampler,
    filters: Filters,
    level: i32,
    /// Band-limited, and waiting for the filters.
    #[serde(skip)]
    unfiltered: Vec<f32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mixer {
    sides: [Side; 2],
    led: bool,
    /// Made and not yet taken.
    #[serde(skip)]
    sound: Vec<[i16; 2]>,
}

impl Mixer {
    pub fn new(clocks_per_second: u32) -> Self {
        let side = Side {
            resampler: Resampler::new(clocks_per_second.into()),
            filters: Filters::default(),
            level: 0,
            unfiltered: Vec::new(),
        };
        Self { sides: [side.clone(), side], led: false, sound: Vec::new() }
    }

    /// Sets the left (0) or right (1) output, which is the sum of two samples times their volumes.
    #[inline]
    pub fn set(&mut self, side: usize, now: Clock, new_level: i32) {
        let Side { resampler, level, unfiltered, .. } = &mut self.sides[side];
        if std::mem::replace(level, new_level) != new_level {
            resampler.set(now, new_level as f32, |sample| unfiltered.push(sample));
        }
    }

    pub fn advance(&mut self, now: Clock) {
        for Side { resampler, unfiltered, .. } in &mut self.sides {
            resampler.advance(now, |sample| unfiltered.push(sample));
        }
        // Each sample waits on the one before, so two sides at once cost no more than one.
        let ([left, right], led) = (&mut self.sides, self.led);
        let (mut on_left, mut on_right) = (left.filters.clone(), right.filters.clone());
        let pairs = left.unfiltered.drain(..).zip(right.unfiltered.drain(..));
        self.sound
            .extend(pairs.map(|(left, right)| [on_left.run(left, led), on_right.run(right, led)]));
        (left.filters, right.filters) = (on_left, on_right);
    }

    pub fn set_led(&mut self, now: Clock, led: bool) {
        self.advance(now);
        self.led = led;
    }

    /// Moves out the samples up to the last [`Self::advance`].
    pub fn take(&mut self, sound: &mut Vec<[i16; 2]>) {
        sound.append(&mut self.sound);
    }

    pub fn is_at(&self, clocks_per_second: u32, now: Clock) -> bool {
        self.sides.iter().all(|side| side.resampler.is_at(clocks_per_second.into(), now))
    }
}
