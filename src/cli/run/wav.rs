//! `--wav`: the sound, kept in a temporary file until the run is over, since it may be
//! gigabytes long.

use std::fs::File;
use std::io::{BufWriter, Seek};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use hound::{SampleFormat, WavSpec, WavWriter};
use trap15_files::Outputs;
use trap15_machine::SAMPLE_RATE;

use crate::cli::cannot_write;

/// A WAV file cannot say that it holds more than 4 GB, which is six hours.
const MOST_SAMPLES: u32 = u32::MAX / 2 - (1 << 24);
const FORMAT: WavSpec = WavSpec {
    channels: 2,
    sample_rate: SAMPLE_RATE,
    bits_per_sample: 16,
    sample_format: SampleFormat::Int,
};
const CANNOT_KEEP: &str = "cannot keep the sound in a temporary file";

pub struct Wav {
    writer: WavWriter<BufWriter<File>>,
    /// The file that the writer fills.
    spool: File,
}

impl Wav {
    pub fn new() -> Result<Self> {
        let spool = tempfile::tempfile().context(CANNOT_KEEP)?;
        let writer = WavWriter::new(BufWriter::new(spool.try_clone()?), FORMAT)?;
        Ok(Self { writer, spool })
    }

    pub fn add(&mut self, sound: &[[i16; 2]]) -> Result<()> {
        ensure!(self.writer.len() < MOST_SAMPLES, "the sound is longer than a WAV file can hold");
        let samples = sound.as_flattened();
        let mut block = self.writer.get_i16_writer(samples.len() as u32);
        samples.iter().for_each(|&sample| block.write_sample(sample));
        block.flush().context(CANNOT_KEEP)
    }

    pub fn save(mut self, path: &Path, outputs: &Outputs) -> Result<()> {
        self.writer.finalize().context(CANNOT_KEEP)?;
        self.spool.rewind()?;
        outputs.check(path)?;
        crate::native::write_whole(path, self.spool).with_context(|| cannot_write(path))
    }
}
