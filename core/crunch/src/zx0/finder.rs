//! Finds the earlier places at which data looks as it does at a position.

use std::iter::successors;

use super::MAX_OFFSET;

/// Places are chained by their first bytes: so many bytes, and so many of the nearest places are
/// tried. The longer keys reach far matches whose first bytes are too common to lead there.
const CHAINS: [(usize, usize); 4] = [(2, 96), (3, 128), (6, 96), (16, 48)];
const HASH_BITS: u32 = 17;
const NONE: u32 = u32::MAX;

pub(super) struct Finder {
    /// For each of [`CHAINS`], the place before each position that has the same hash.
    earlier: [Vec<u32>; CHAINS.len()],
}

impl Finder {
    pub fn new(data: &[u8]) -> Self {
        let chain = |(key_length, _)| {
            let mut latest = vec![NONE; 1 << HASH_BITS];
            let link = |(key, position)| std::mem::replace(&mut latest[hash(key)], position);
            data.windows(key_length).zip(0..).map(link).collect()
        };
        Self { earlier: CHAINS.map(chain) }
    }

    /// Offsets at which a match may begin at `position`. Some come twice, and a few do not match.
    pub fn offsets(&self, position: usize) -> impl Iterator<Item = usize> {
        self.earlier.iter().zip(CHAINS).flat_map(move |(earlier, (_, depth))| {
            let before = |&place: &usize| {
                earlier.get(place).filter(|&&place| place != NONE).map(|&place| place as usize)
            };
            let offsets = successors(before(&position), before).map(move |place| position - place);
            offsets.take(depth).take_while(|&offset| offset <= MAX_OFFSET)
        })
    }
}

fn hash(key: &[u8]) -> usize {
    let mix = |hash: u32, &byte: &u8| (hash ^ u32::from(byte)).wrapping_mul(0x9E37_79B1);
    (key.iter().fold(0, mix) >> (32 - HASH_BITS)) as usize
}
