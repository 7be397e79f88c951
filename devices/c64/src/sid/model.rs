//! What differs between the two kinds of SID.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum SidModel {
    #[default]
    Mos6581,
    Mos8580,
}

/// Settings of the cutoff register, each with its frequency in hertz. Both curves are least-squares
/// fits to Trurl's measurements in Antti Lankila's collection, `bel.fi/alankila/c64-sw/fc-curves`.
type Curve = &'static [(u16, u16)];

/// The 6581R4AR of week 37, 1989, which lies in the middle of the widely varying 6581s. Its
/// converter steps back where a high bit turns on.
const CUTOFFS_6581: Curve = &[
    (0, 320),
    (256, 320),
    (384, 330),
    (511, 370),
    (512, 360),
    (640, 410),
    (768, 520),
    (896, 740),
    (1023, 1200),
    (1024, 980),
    (1152, 1720),
    (1280, 3650),
    (1408, 7090),
    (1535, 12180),
    (1536, 11360),
    (1664, 16320),
    (1792, 21440),
    (1920, 23390),
    (2047, 23640),
];

/// The 8580R5 of week 36, 1991. The lowest settings were too low to measure, so the curve starts at
/// the data sheet's 30 Hz.
const CUTOFFS_8580: Curve = &[
    (0, 30),
    (32, 210),
    (256, 1760),
    (512, 3460),
    (768, 5180),
    (1024, 6770),
    (1280, 8350),
    (1536, 9940),
    (1792, 11500),
    (2047, 12970),
];

impl SidModel {
    /// The value for this model.
    pub(super) fn choose<T>(self, (mos6581, mos8580): (T, T)) -> T {
        match self {
            Self::Mos6581 => mos6581,
            Self::Mos8580 => mos8580,
        }
    }

    pub fn title(self) -> &'static str {
        self.choose(("6581", "8580"))
    }

    pub(crate) fn cutoff_hz(self, setting: u16) -> f32 {
        let curve = self.choose((CUTOFFS_6581, CUTOFFS_8580));
        let after = curve.partition_point(|point| point.0 <= setting).min(curve.len() - 1);
        let [(from, low), (to, high)] = [curve[after - 1], curve[after]];
        let share = f32::from(setting.min(to) - from) / f32::from(to - from);
        f32::from(low) + share * (f32::from(high) - f32::from(low))
    }
}
