//! Several waveforms at once. They share twelve output lines, and a line that one of them holds low
//! drags its neighbours down with it.
//!
//! The figures are fitted to the samples in Dag Lem's `oscsample` test. They give 96% or more of the
//! 6581's exactly, and 89% or more of the 8580's.

use std::sync::OnceLock;

use super::SidModel;

const LINES: usize = 12;

#[derive(Clone, Copy)]
pub enum Combination {
    TriangleSawtooth,
    TrianglePulse,
    SawtoothPulse,
    All,
}

/// What is left of a low line's pull after each step towards the higher lines and towards the lower
/// ones, and the pull at which a high line gives way; for each model.
const FITS: [[(f32, f32, f32); 4]; 2] = [
    [(0.189, 0.084, 0.011), (0.881, 0.938, 2.131), (0.976, 1.0, 3.491), (0.823, 0.794, 1.158)],
    [(0.472, 0.470, 0.484), (0.718, 0.887, 1.632), (0.706, 0.851, 1.451), (0.461, 0.952, 0.689)],
];

impl Combination {
    /// The output, given the lines that none of the waveforms holds low.
    #[inline]
    pub fn output(self, model: SidModel, lines: u32) -> u32 {
        static TABLES: [[OnceLock<Vec<u16>>; 4]; 2] = [const { [const { OnceLock::new() }; 4] }; 2];
        let table = TABLES[model as usize][self as usize]
            .get_or_init(|| (0..1 << LINES).map(|lines| self.settle(model, lines)).collect());
        table[lines as usize].into()
    }

    fn settle(self, model: SidModel, lines: u16) -> u16 {
        let (upwards, downwards, threshold) = FITS[model as usize][self as usize];
        let pass =
            |pull: f32, line: usize, share: f32| (pull + f32::from(!lines >> line & 1)) * share;
        let holds = |&line: &usize| {
            let from_below = (0..line).fold(0.0, |pull, other| pass(pull, other, upwards));
            let from_above =
                (line + 1..LINES).rfold(0.0, |pull, other| pass(pull, other, downwards));
            from_below + from_above < threshold
        };
        lines & (0..LINES).filter(holds).fold(0, |kept, line| kept | 1 << line)
    }
}
