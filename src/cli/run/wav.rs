//! `--wav`: the sound, written as it is made.

use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use hound::{SampleFormat, WavSpec, WavWriter};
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

pub struct Wav {
    writer: WavWriter<BufWriter<File>>,
    path: PathBuf,
}

impl Wav {
    pub fn create(path: &Path) -> Result<Self> {
        let writer = WavWriter::create(path, FORMAT).with_context(|| cannot_write(path))?;
        Ok(Self { writer, path: path.to_owned() })
    }

    pub fn add(&mut self, sound: &[[i16; 2]]) -> Result<()> {
        ensure!(self.writer.len() < MOST_SAMPLES, "the sound is longer than a WAV file can hold");
        let samples = sound.as_flattened();
        let mut block = self.writer.get_i16_writer(samples.len() as u32);
        samples.iter().for_each(|&sample| block.write_sample(sample));
        block.flush().with_context(|| cannot_write(&self.path))
    }

    pub fn finish(self) -> Result<()> {
        self.writer.finalize().with_context(|| cannot_write(&self.path))
    }
}
