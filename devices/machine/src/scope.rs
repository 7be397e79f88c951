//! An oscilloscope for one voice of a sound chip.

use std::collections::VecDeque;

/// The samples in a sweep. A machine takes them at about 55 kHz, which makes that most of a frame.
const SWEEP: usize = 1024;

/// A waveform in a panel.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Waveform {
    pub title: String,
    /// Its index in [`crate::Description::voices`], by which it is muted.
    pub voice: usize,
    /// From -1 to 1.
    pub samples: Vec<f32>,
    /// The sample that is being played.
    pub cursor: Option<usize>,
}

/// Keeps the latest levels of a voice.
#[derive(Clone, Debug, Default)]
pub struct Oscilloscope(VecDeque<f32>);

impl Oscilloscope {
    /// The frames of the past that fill it.
    pub const FRAMES: u32 = 3;

    pub fn push(&mut self, level: f32) {
        if self.0.len() == 2 * SWEEP {
            self.0.pop_front();
        }
        self.0.push_back(level);
    }

    /// The latest sweep that begins as the level rises through the middle of its swing, so that a
    /// steady tone stands still.
    pub fn sweep(&self) -> Vec<f32> {
        let levels = &self.0;
        let widen = |(low, high): (f32, f32), &level: &f32| (low.min(level), high.max(level));
        let (low, high) = levels.iter().fold((1.0, -1.0), widen);
        let (middle, latest) = (low.midpoint(high), levels.len().saturating_sub(SWEEP));
        let start = (1..=latest).rfind(|&at| levels[at - 1] < middle && levels[at] >= middle);
        levels.iter().skip(start.unwrap_or(latest)).take(SWEEP).copied().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_steady_tone_stands_still() {
        let sweep_after = |samples: u32| {
            let mut scope = Oscilloscope::default();
            (0..samples).for_each(|at| scope.push((at % 300) as f32 / 300.0));
            scope.sweep()
        };
        assert_eq!(sweep_after(5000).len(), SWEEP);
        assert_eq!(sweep_after(5000), sweep_after(5123));
    }
}
