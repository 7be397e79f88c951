//! A machine's state as plain data that is cheap to keep by the hundred.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The unit in which snapshots share memory: about a row of a picture.
const PAGE_SIZE: usize = 2048;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    /// The processor and chips, as MessagePack with field names: users' saved states stay
    /// readable if a new field has a `#[serde(default)]`. Any other change needs a step in the
    /// debugger's `migration` module.
    pub chips: Vec<u8>,
    /// The large things (memory, pictures, disks, sounds), in an order of the machine's choosing.
    pub regions: Vec<Pages>,
}

#[derive(Debug, thiserror::Error)]
#[error("the saved state is damaged: {0}")]
pub struct SnapshotError(pub String);

impl Snapshot {
    pub fn new(chips: &impl Serialize, regions: Vec<Pages>) -> Self {
        let chips = rmp_serde::to_vec_named(chips).expect("chip state is plain data");
        Self { chips, regions }
    }

    pub fn decode_chips<T: DeserializeOwned>(&self) -> Result<T, SnapshotError> {
        // Without erasure, the reader is compiled anew for each of hundreds of types.
        let mut reader = rmp_serde::Deserializer::from_read_ref(&self.chips);
        erased_serde::deserialize(&mut <dyn erased_serde::Deserializer>::erase(&mut reader))
            .map_err(|error| SnapshotError(error.to_string()))
    }

    /// The region at `index`, which must be `length` bytes long.
    pub fn region(&self, index: usize, length: usize) -> Result<&Pages, SnapshotError> {
        self.regions
            .get(index)
            .filter(|pages| pages.length() == length)
            .ok_or_else(|| SnapshotError(format!("memory region {index} has the wrong size")))
    }
}

/// A run of bytes, held as pages that snapshots share.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pages(pub Vec<Arc<[u8]>>);

impl Pages {
    /// Copies `bytes`, sharing each page that equals the same page of `previous`, or the page
    /// before it (which makes untouched memory almost free).
    pub fn capture(bytes: &[u8], previous: Option<&Self>) -> Self {
        let mut pages: Vec<Arc<[u8]>> = Vec::with_capacity(bytes.len().div_ceil(PAGE_SIZE));
        for (index, chunk) in bytes.chunks(PAGE_SIZE).enumerate() {
            let earlier = previous.and_then(|previous| previous.0.get(index));
            let equal = earlier.into_iter().chain(pages.last()).find(|page| ***page == *chunk);
            pages.push(equal.cloned().unwrap_or_else(|| chunk.into()));
        }
        Self(pages)
    }

    pub fn length(&self) -> usize {
        self.0.iter().map(|page| page.len()).sum()
    }

    /// Fills `bytes`, which has the [`Self::length`] of these pages.
    pub fn copy_to(&self, mut bytes: &mut [u8]) {
        for page in &self.0 {
            let (head, rest) = bytes.split_at_mut(page.len());
            head.copy_from_slice(page);
            bytes = rest;
        }
    }
}
