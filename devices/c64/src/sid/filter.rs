//! The two-pole state-variable filter. Its integrators follow the trapezoidal rule, which stays
//! stable at the 6581's highest cutoffs.

use std::f32::consts::PI;

use serde::{Deserialize, Serialize};

pub const LOW_PASS: u8 = 0x10;
pub const BAND_PASS: u8 = 0x20;
pub const HIGH_PASS: u8 = 0x40;

/// Far below what can be heard. Cutting off here lets the filter come to rest.
const NEGLIGIBLE: f32 = 1e-3;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Filter {
    low: f32,
    band: f32,
}

impl Filter {
    pub fn is_at_rest(&self) -> bool {
        self.low == 0.0 && self.band == 0.0
    }

    /// Filters `input`, and adds the outputs that `mode` selects to `mix`. `cutoff` is a fraction of
    /// the sampling rate.
    pub fn run(&mut self, input: &[f32], mix: &mut [f32], cutoff: f32, resonance: u8, mode: u8) {
        // The tangent, in a form that gives the same bits on every system.
        let angle = PI * cutoff;
        let speed = angle * (15.0 - angle * angle) / (15.0 - 6.0 * angle * angle);
        let feedback = speed + 1.0 / (0.707 + f32::from(resonance) / 11.0);
        let scale = 1.0 / (1.0 + speed * feedback);
        let [low_gain, band_gain, high_gain] =
            [LOW_PASS, BAND_PASS, HIGH_PASS].map(|output| f32::from(u8::from(mode & output != 0)));
        let Self { mut low, mut band } = *self;
        for (&input, mix) in input.iter().zip(mix) {
            if input == 0.0 && low.abs() + band.abs() < NEGLIGIBLE {
                (low, band) = (0.0, 0.0);
                continue;
            }
            let high_output = (input - low - feedback * band) * scale;
            let band_output = band + speed * high_output;
            let low_output = low + speed * band_output;
            (low, band) = (2.0 * low_output - low, 2.0 * band_output - band);
            *mix += low_gain * low_output + band_gain * band_output + high_gain * high_output;
        }
        *self = Self { low, band };
    }
}
