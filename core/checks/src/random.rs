//! Random inputs that are the same for every student, on every computer and in every release.

use sha2::{Digest, Sha256};

/// SplitMix64. A library's generator may change between its versions, and marks with it.
#[derive(Clone, Copy, Debug)]
pub struct Random(u64);

impl Random {
    /// Each purpose has a stream of its own, so that a check draws the same numbers whichever others
    /// have run, and a public check's numbers tell nothing of a hidden one's.
    pub fn new(seed: u64, purpose: &str) -> Self {
        let hash = Sha256::new_with_prefix(seed.to_be_bytes()).chain_update(purpose).finalize();
        Self(hash[..8].iter().fold(0, |state, &byte| state << 8 | u64::from(byte)))
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    /// Both ends are included, and `low` is not above `high`.
    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        let choices = u128::from(high.abs_diff(low)) + 1;
        low.wrapping_add(((u128::from(self.next()) * choices) >> 64) as i64)
    }
}
