//! Saved states on disk.
//!
//! A file is the 12 bytes `TRAP15 STATE`, the format version as two big-endian bytes, and then one
//! gzip stream (whose checksum finds damage) of a [`Stored`] in MessagePack with field names.

use std::io::{Read, Write};

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_bytes::ByteBuf;
use trap15_machine::{Pages, Snapshot};
use trap15_project::Target;

use crate::migration::{self, VERSION};

const MAGIC: &[u8] = b"TRAP15 STATE";
const MAX_UNPACKED_SIZE: usize = 400 << 20;
/// An item of a list takes more memory than the one byte that may stand for it in the file, so the
/// lists have limits of their own. These are several times what the size above has room for.
const MAX_CHIPS_SIZE: usize = 32 << 20;
const MAX_REGIONS: usize = 64;
const MAX_PAGES: usize = 1 << 17;

pub struct SavedState {
    pub target: Target,
    /// The fingerprint of the build that was running, if that was known.
    pub program: Option<[u8; 32]>,
    pub snapshot: Snapshot,
    pub console: String,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    target: Target,
    program: Option<[u8; 32]>,
    chips: ByteBuf,
    /// Each page is a number into `pages`, so that untouched memory is stored once.
    regions: Bounded<Bounded<usize, MAX_PAGES>, MAX_REGIONS>,
    pages: Bounded<ByteBuf, MAX_PAGES>,
    console: String,
}

/// A list that is refused as soon as it proves longer than `MOST`.
#[derive(Serialize)]
#[serde(transparent)]
struct Bounded<T, const MOST: usize>(Vec<T>);

impl<'de, T: Deserialize<'de>, const MOST: usize> Deserialize<'de> for Bounded<T, MOST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(Vec::new()))
    }
}

impl<'de, T: Deserialize<'de>, const MOST: usize> Visitor<'de> for Bounded<T, MOST> {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element()? {
            if self.0.len() == MOST {
                return Err(A::Error::custom(format!("a list is over the limit of {MOST} items")));
            }
            self.0.push(item);
        }
        Ok(self)
    }
}

fn check_size(size: usize, limit: usize) -> Result<()> {
    ensure!(size <= limit, "the state is larger than the limit of {} MB", limit >> 20);
    Ok(())
}

impl SavedState {
    /// Fails if the file could not be loaded again.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        check_size(self.snapshot.chips.len(), MAX_CHIPS_SIZE)?;
        check_size(self.snapshot.regions.iter().map(Pages::length).sum(), MAX_UNPACKED_SIZE)?;
        let mut pages: Vec<ByteBuf> = Vec::new();
        let mut store = |page: &[u8]| {
            if pages.last().is_none_or(|last| **last != *page) {
                pages.push(ByteBuf::from(page));
            }
            pages.len() - 1
        };
        let numbers = |region: &Pages| Bounded(region.0.iter().map(|page| store(page)).collect());
        let regions = Bounded(self.snapshot.regions.iter().map(numbers).collect());
        let chips = ByteBuf::from(self.snapshot.chips.clone());
        let stored = Stored {
            target: self.target,
            program: self.program,
            chips,
            regions,
            pages: Bounded(pages),
            console: self.console.clone(),
        };
        let mut file =
            GzEncoder::new([MAGIC, &VERSION.to_be_bytes()].concat(), Compression::fast());
        let unpacked = rmp_serde::to_vec_named(&stored)?;
        check_size(unpacked.len(), MAX_UNPACKED_SIZE)?;
        file.write_all(&unpacked)?;
        Ok(file.finish()?)
    }

    /// Whether a file is a saved state, of whatever version and even if damaged.
    pub fn is_state_file(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        const DAMAGED: &str = "the saved state is damaged or cut short";
        let rest = bytes.strip_prefix(MAGIC).context("this is not a Trap15 saved state")?;
        let (version, packed) = rest.split_first_chunk().context(DAMAGED)?;
        let version = u16::from_be_bytes(*version);
        ensure!(version <= VERSION, "it was saved by a later Trap15 (format version {version})");
        let mut unpacked = Vec::new();
        GzDecoder::new(packed)
            .take(MAX_UNPACKED_SIZE as u64 + 1)
            .read_to_end(&mut unpacked)
            .context(DAMAGED)?;
        check_size(unpacked.len(), MAX_UNPACKED_SIZE)?;
        let stored: Stored = rmp_serde::from_slice(&unpacked).context(DAMAGED)?;
        drop(unpacked);
        check_size(stored.chips.len(), MAX_CHIPS_SIZE)?;

        let pages: Vec<_> = stored.pages.0.into_iter().map(|page| page.into_vec().into()).collect();
        let region = |numbers: &Bounded<usize, MAX_PAGES>| {
            numbers.0.iter().map(|&n| pages.get(n).cloned()).collect::<Option<_>>().map(Pages)
        };
        let regions: Vec<Pages> =
            stored.regions.0.iter().map(region).collect::<Option<_>>().context(DAMAGED)?;
        check_size(regions.iter().map(Pages::length).sum(), MAX_UNPACKED_SIZE)?;
        let chips = migration::upgrade(version, stored.target, stored.chips.into_vec());
        let snapshot = Snapshot { chips: chips.context(DAMAGED)?, regions };
        Ok(Self {
            target: stored.target,
            program: stored.program,
            snapshot,
            console: stored.console,
        })
    }
}
