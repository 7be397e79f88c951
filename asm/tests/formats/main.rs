//! Executables and disk images, written and read back, whole and damaged.

mod adf;
mod commodore;
mod hunk;
mod images;

fn random_bytes(seed: u64, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

/// Changes a few of `bytes`, favouring the values that make counts and links go wrong.
fn mutate(rng: &mut fastrand::Rng, bytes: &mut [u8]) {
    for _ in 0..rng.usize(1..6) {
        bytes[rng.usize(..bytes.len())] =
            [0, 1, 3, 18, 0xFF, rng.u8(..), rng.u8(..)][rng.usize(..7)];
    }
}
