//! Turns a chip's output, a level that steps at ticks of its own clock, into samples at
//! [`SAMPLE_RATE`] without aliasing.
//!
//! Each step is replaced by a band-limited one, so the cost follows the number of steps and not the
//! chip's clock. The sound comes out a quarter of a millisecond late.

use std::f64::consts::PI;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::SAMPLE_RATE;

/// The samples over which a step is spread.
const TAPS: usize = 24;
/// A step is placed to within a sample divided by two to this power.
const PHASE_BITS: u32 = 8;
const PHASES: usize = 1 << PHASE_BITS;
const CUTOFF_HZ: f64 = 20_500.0;
const RATIO_BITS: u32 = 48;

/// The samples of a band-limited step from 0 to 1, for each place between two samples.
static STEPS: LazyLock<Vec<[f32; TAPS]>> = LazyLock::new(|| {
    let length = TAPS * PHASES;
    let mut total = 0.0;
    let rise: Vec<f64> = (0..length)
        .map(|index| {
            let from_centre = (index as f64 + 0.5) / length as f64 - 0.5;
            let angle = 2.0 * PI * CUTOFF_HZ / f64::from(SAMPLE_RATE) * TAPS as f64 * from_centre;
            let cosine = (2.0 * PI * from_centre).cos();
            let blackman = 0.34 + 0.5 * cosine + 0.16 * cosine * cosine;
            total += angle.sin() / angle * blackman;
            total
        })
        .collect();
    // Rounding hides the last bits of sin and cos, in which platforms differ.
    let height = |index: usize| (rise[index] / total * 65536.0).round() as f32 / 65536.0;
    (0..PHASES)
        .map(|phase| std::array::from_fn(|tap| height((tap + 1) * PHASES - 1 - phase)))
        .collect()
});

/// One channel. Its state and output depend only on the calls to [`Self::set`], however many calls
/// to [`Self::advance`] come between them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Resampler {
    /// Samples for each tick, in fixed point.
    ratio: u64,
    /// Samples emitted so far.
    emitted: u64,
    level: f32,
    /// The next samples, as they will be if the level stays.
    coming: [f32; TAPS],
}

impl Resampler {
    /// Silent, at tick 0 of a clock that is at least as fast as [`SAMPLE_RATE`].
    pub fn new(ticks_per_second: u64) -> Self {
        let ratio = (u64::from(SAMPLE_RATE) << RATIO_BITS).div_ceil(ticks_per_second);
        Self { ratio, emitted: 0, level: 0.0, coming: [0.0; TAPS] }
    }

    /// Changes the level at `tick`, after emitting the samples before it. Ticks must not go back.
    #[inline]
    pub fn set(&mut self, tick: u64, level: f32, emit: impl FnMut(f32)) {
        self.advance(tick, emit);
        if level != self.level {
            let height = level - self.level;
            let step = &STEPS[self.position(tick) as usize % PHASES];
            for (sample, share) in self.coming.iter_mut().zip(step) {
                *sample += height * share;
            }
            self.level = level;
        }
    }

    /// Emits the samples before `tick`.
    #[inline]
    pub fn advance(&mut self, tick: u64, mut emit: impl FnMut(f32)) {
        while self.emitted < self.position(tick) >> PHASE_BITS {
            emit(self.coming[0]);
            self.coming.copy_within(1.., 0);
            self.coming[TAPS - 1] = self.level;
            self.emitted += 1;
        }
    }

    /// Whether this could be a resampler for that clock, advanced to `tick`. One from a damaged
    /// file could otherwise take for ever to catch up.
    pub fn is_at(&self, ticks_per_second: u64, tick: u64) -> bool {
        self.ratio == Self::new(ticks_per_second).ratio
            && self.emitted == self.position(tick) >> PHASE_BITS
    }

    /// In samples, with [`PHASE_BITS`] of fraction.
    #[inline]
    fn position(&self, tick: u64) -> u64 {
        ((u128::from(tick) * u128::from(self.ratio)) >> (RATIO_BITS - PHASE_BITS)) as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLOCK: u64 = 1_000_000;

    /// A second of a square wave between -1 and 1.
    fn square(half_period: u64, look_every: Option<u64>) -> (Vec<f32>, Resampler) {
        let mut resampler = Resampler::new(CLOCK);
        let mut samples = Vec::new();
        for tick in 0..=CLOCK {
            if tick % half_period == 0 {
                let level = if (tick / half_period).is_multiple_of(2) { 1.0 } else { -1.0 };
                resampler.set(tick, level, |sample| samples.push(sample));
            } else if tick == CLOCK || look_every.is_some_and(|every| tick % every == 0) {
                resampler.advance(tick, |sample| samples.push(sample));
            }
        }
        (samples, resampler)
    }

    fn loudness(samples: &[f32]) -> f32 {
        let steady = &samples[TAPS..];
        (steady.iter().map(|sample| sample * sample).sum::<f32>() / steady.len() as f32).sqrt()
    }

    #[test]
    fn audible_tones_pass_and_ultrasound_does_not_fold_back() {
        let (low, _) = square(500, None);
        assert_eq!(low.len(), SAMPLE_RATE as usize);
        assert!((loudness(&low) - 1.0).abs() < 0.02);
        assert!(loudness(&square(15, None).0) < 0.005);
    }

    #[test]
    fn advancing_in_between_changes_nothing() {
        let (samples, resampler) = square(137, Some(7));
        assert!(resampler.is_at(CLOCK, CLOCK));
        assert_eq!((samples, resampler), square(137, None));
    }
}
