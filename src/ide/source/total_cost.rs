//! The bytes and the cycles that some lines take.

use trap15_analysis::Cost;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TotalCost {
    pub bytes: u64,
    least_cycles: u64,
    most_cycles: u64,
}

impl TotalCost {
    pub fn plus(self, other: Self) -> Self {
        Self {
            bytes: self.bytes + other.bytes,
            least_cycles: self.least_cycles + other.least_cycles,
            most_cycles: self.most_cycles + other.most_cycles,
        }
    }

    /// `12` or `8–10`, if there are instructions.
    pub fn cycles(&self) -> Option<String> {
        match (self.least_cycles, self.most_cycles) {
            (_, 0) => None,
            (least, most) if least == most => Some(least.to_string()),
            (least, most) => Some(format!("{least}–{most}")),
        }
    }
}

impl std::fmt::Display for TotalCost {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} byte{}", self.bytes, if self.bytes == 1 { "" } else { "s" })?;
        self.cycles().map_or(Ok(()), |cycles| write!(formatter, ", {cycles} cycles"))
    }
}

impl From<&Cost> for TotalCost {
    fn from(cost: &Cost) -> Self {
        let (least, most) = cost.cycles.map_or((0, 0), |cycles| (cycles.least, cycles.most));
        Self { bytes: cost.length.into(), least_cycles: least.into(), most_cycles: most.into() }
    }
}
