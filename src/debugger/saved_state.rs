//! Saved states on disk.
//!
//! A file is the 12 bytes `TRAP15 STATE`, the format version as two big-endian bytes, and then one
//! gzip stream (whose checksum finds damage) of a [`Stored`] in MessagePack with field names.

use std::io::{Read, Write};

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use trap15_machine::{Pages, Snapshot};

use crate::project::Target;

const MAGIC: &[u8] = b"TRAP15 STATE";
const VERSION: u16 = 1;
const MAX_UNPACKED_SIZE: u64 = 400 << 20;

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
    regions: Vec<Vec<usize>>,
    pages: Vec<ByteBuf>,
    console: String,
}

impl SavedState {
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut pages: Vec<ByteBuf> = Vec::new();
        let mut store = |page: &[u8]| {
            if pages.last().is_none_or(|last| **last != *page) {
                pages.push(ByteBuf::from(page));
            }
            pages.len() - 1
        };
        let regions = self.snapshot.regions.iter();
        let regions = regions.map(|region| region.0.iter().map(|p| store(p)).collect()).collect();
        let chips = ByteBuf::from(self.snapshot.chips.clone());
        let stored = Stored {
            target: self.target,
            program: self.program,
            chips,
            regions,
            pages,
            console: self.console.clone(),
        };
        let mut file =
            GzEncoder::new([MAGIC, &VERSION.to_be_bytes()].concat(), Compression::fast());
        file.write_all(&rmp_serde::to_vec_named(&stored)?)?;
        Ok(file.finish()?)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        const DAMAGED: &str = "the saved state is damaged or cut short";
        let rest = bytes.strip_prefix(MAGIC).context("this is not a Trap15 saved state")?;
        let (version, packed) = rest.split_first_chunk().context(DAMAGED)?;
        let version = u16::from_be_bytes(*version);
        ensure!(version <= VERSION, "it was saved by a later Trap15 (format version {version})");
        let too_large = format!("it is larger than the limit of {} MB", MAX_UNPACKED_SIZE >> 20);
        let mut unpacked = Vec::new();
        GzDecoder::new(packed)
            .take(MAX_UNPACKED_SIZE)
            .read_to_end(&mut unpacked)
            .context(DAMAGED)?;
        ensure!((unpacked.len() as u64) < MAX_UNPACKED_SIZE, too_large);
        let stored: Stored = rmp_serde::from_slice(&unpacked).context(DAMAGED)?;
        drop(unpacked);

        let pages: Vec<_> = stored.pages.into_iter().map(|page| page.into_vec().into()).collect();
        let region = |numbers: &Vec<usize>| {
            numbers.iter().map(|&n| pages.get(n).cloned()).collect::<Option<_>>().map(Pages)
        };
        let regions: Vec<Pages> =
            stored.regions.iter().map(region).collect::<Option<_>>().context(DAMAGED)?;
        ensure!(
            regions.iter().map(Pages::length).sum::<usize>() as u64 <= MAX_UNPACKED_SIZE,
            too_large
        );
        let snapshot = Snapshot { chips: stored.chips.into_vec(), regions };
        Ok(Self {
            target: stored.target,
            program: stored.program,
            snapshot,
            console: stored.console,
        })
    }
}
