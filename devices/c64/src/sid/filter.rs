//! The two-pole state-variable filter, with the data sheet's linear cutoff.

use std::f32::consts::TAU;

use serde::{Deserialize, Serialize};

pub const LOW_PASS: u8 = 0x10;
pub const BAND_PASS: u8 = 0x20;
pub const HIGH_PASS: u8 = 0x40;

/// Far below what can be heard. Cutting off here lets the filter come to rest.
const NEGLIGIBLE: f32 = 1e-3;

pub fn cutoff_hz(setting: u16) -> f32 {
    30.0 + 5.8 * f32::from(setting)
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Filter {
    low: f32,
    band: f32,
}

impl Filter {
    pub fn is_at_rest(&self) -> bool {
        self.low == 0.0 && self.band == 0.0
    }

    /// Filters `input`, sampled at `rate`, and adds the outputs that `mode` selects to `mix`.
    pub fn run(
        &mut self,
        input: &[f32],
        mix: &mut [f32],
        rate: f32,
        cutoff: u16,
        resonance: u8,
        mode: u8,
    ) {
        let angle = TAU * cutoff_hz(cutoff) / rate;
        let speed = angle - angle * angle * angle / 24.0;
        let damping = 1.0 / (0.707 + f32::from(resonance) / 11.0);
        let [low_gain, band_gain, high_gain] =
            [LOW_PASS, BAND_PASS, HIGH_PASS].map(|output| f32::from(u8::from(mode & output != 0)));
        let Self { mut low, mut band } = *self;
        for (&input, mix) in input.iter().zip(mix) {
            if input == 0.0 && low.abs() + band.abs() < NEGLIGIBLE {
                (low, band) = (0.0, 0.0);
                continue;
            }
            let driven = input - damping * band;
            low += speed * band;
            let high = driven - low;
            band += speed * high;
            *mix += low_gain * low + band_gain * band + high_gain * high;
        }
        *self = Self { low, band };
    }
}
