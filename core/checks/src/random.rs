//! Random inputs that are the same for every student, on every computer and in every release.

use sha2::{Digest, Sha256};
use trap15_machine::SplitMix;

#[derive(Clone, Copy, Debug)]
pub struct Random(SplitMix);

impl Random {
    /// Each purpose has a stream of its own, so that a check draws the same numbers whichever others
    /// have run, and a public check's numbers tell nothing of a hidden one's.
    pub fn new(seed: u64, purpose: &str) -> Self {
        let hash = Sha256::new_with_prefix(seed.to_be_bytes()).chain_update(purpose).finalize();
        Self(SplitMix(hash[..8].iter().fold(0, |state, &byte| state << 8 | u64::from(byte))))
    }

    /// Both ends are included, and `low` is not above `high`.
    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        let choices = u128::from(high.abs_diff(low)) + 1;
        low.wrapping_add(((u128::from(self.0.draw()) * choices) >> 64) as i64)
    }
}
