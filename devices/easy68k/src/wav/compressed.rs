//! ADPCM and MP3, decoded a window at a time as they are heard, so that long music neither delays
//! the program nor fills memory. A window's samples do not depend on what was decoded before it,
//! so a replay sounds the same from any point.

use std::ops::Range;
use std::sync::Arc;

use symphonia_bundle_mp3::{MpaDecoder, MpaReader};
use symphonia_codec_adpcm::AdpcmDecoder;
use symphonia_core::audio::Channels;
use symphonia_core::codecs::audio::well_known::{CODEC_ID_ADPCM_IMA_WAV, CODEC_ID_ADPCM_MS};
use symphonia_core::codecs::audio::{AudioCodecParameters, AudioDecoder, AudioDecoderOptions};
use symphonia_core::formats::FormatReader;
use symphonia_core::io::{MediaSourceStream, ReadOnlySource};
use symphonia_core::packet::{Packet, PacketRef};
use symphonia_core::units::{Duration, Timestamp};

use super::{Frame, Header};

const MICROSOFT_ADPCM: u16 = 0x02;
const IMA_ADPCM: u16 = 0x11;
const MP3: u16 = 0x55;

/// Above this rate the header is damaged, and playing would decode a whole file in each instant.
const HIGHEST_RATE: u32 = 384_000;
/// A window is the fewest whole packets that hold this many frames.
const WINDOW_FRAMES: usize = 32_768;
/// Several voices can be at different places in one sound.
const MOST_WINDOWS: usize = 8;
/// An MP3 packet may keep some of its bits in those before it, and overlaps them in time.
const MP3_LEAD_IN: usize = 12;

#[derive(Clone)]
enum Packets {
    /// Blocks of one size, in this part of the file. The last may be cut short.
    Adpcm {
        data: Range<usize>,
        block_size: usize,
    },
    Mp3(Arc<[Packet]>),
}

#[derive(Clone)]
struct Window {
    first_frame: usize,
    frames: Arc<[Frame]>,
}

#[derive(Clone)]
pub struct Compressed {
    pub frames: usize,
    pub rate: u32,
    parameters: AudioCodecParameters,
    packets: Packets,
    frames_per_packet: usize,
    /// The most recently used comes first.
    windows: Vec<Window>,
}

impl Compressed {
    pub fn new(header: &Header, file: &[u8]) -> Option<Self> {
        let sound = match header.format_tag {
            MICROSOFT_ADPCM | IMA_ADPCM => Self::adpcm(header),
            MP3 => Self::mp3(&file[header.data.clone()]),
            _ => None,
        };
        sound.filter(|sound| sound.rate <= HIGHEST_RATE && sound.decoder().is_some())
    }

    fn adpcm(header: &Header) -> Option<Self> {
        let (channels, block_size) = (usize::from(header.channels), header.block_size);
        // For each channel a block has a preamble with whole samples, and then four bits a sample.
        let (codec, preamble_size, preamble_frames) = match header.format_tag {
            IMA_ADPCM => (CODEC_ID_ADPCM_IMA_WAV, 4, 1),
            _ => (CODEC_ID_ADPCM_MS, 7, 2),
        };
        let frames_in = |size: usize| {
            Some(size.checked_sub(preamble_size * channels)? * 2 / channels + preamble_frames)
        };
        let frames_per_packet = frames_in(block_size).filter(|_| header.bits_per_sample == 4)?;
        let (blocks, rest) = (header.data.len() / block_size, header.data.len() % block_size);
        let mut parameters = AudioCodecParameters::new();
        parameters
            .for_codec(codec)
            .with_sample_rate(header.rate)
            .with_channels(Channels::Discrete(header.channels))
            .with_frames_per_block(frames_per_packet as u64)
            .with_max_frames_per_packet(frames_per_packet as u64);
        Some(Self {
            frames: blocks * frames_per_packet + frames_in(rest).unwrap_or(0),
            rate: header.rate,
            parameters,
            packets: Packets::Adpcm { data: header.data.clone(), block_size },
            frames_per_packet,
            windows: Vec::new(),
        })
    }

    /// The packets say what the rate and channels are, more reliably than the WAV header.
    fn mp3(data: &[u8]) -> Option<Self> {
        let source =
            MediaSourceStream::new(Box::new(ReadOnlySource::new(data)), Default::default());
        let mut reader = MpaReader::try_new(source, Default::default()).ok()?;
        let parameters = reader.tracks().first()?.codec_params.as_ref()?.audio()?.clone();
        let packets: Arc<[_]> = std::iter::from_fn(|| reader.next_packet().ok()?).collect();
        let frames_per_packet = packets.first()?.block_dur().get() as usize;
        Some(Self {
            frames: packets.len().checked_mul(frames_per_packet)?,
            rate: parameters.sample_rate?,
            parameters,
            packets: Packets::Mp3(packets),
            frames_per_packet,
            windows: Vec::new(),
        })
    }

    fn decoder(&self) -> Option<Box<dyn AudioDecoder>> {
        let (parameters, options) =
            (&self.parameters, AudioDecoderOptions::default().gapless(false));
        Some(match self.packets {
            Packets::Adpcm { .. } => Box::new(AdpcmDecoder::try_new(parameters, &options).ok()?),
            Packets::Mp3(_) => Box::new(MpaDecoder::try_new(parameters, &options).ok()?),
        })
    }

    pub fn frame(&mut self, file: &[u8], index: usize) -> Frame {
        let holds = |window: &Window| index.wrapping_sub(window.first_frame) < window.frames.len();
        match self.windows.iter().position(holds) {
            Some(place) => self.windows[..=place].rotate_right(1),
            None => {
                self.windows.truncate(MOST_WINDOWS - 1);
                self.windows.insert(0, self.decode_window_at(file, index));
            }
        }
        self.windows[0].frames[index - self.windows[0].first_frame]
    }

    /// A damaged packet is silence.
    fn decode_window_at(&self, file: &[u8], frame: usize) -> Window {
        let count = WINDOW_FRAMES.div_ceil(self.frames_per_packet);
        let first = frame / self.frames_per_packet / count * count;
        let mut frames = vec![[0; 2]; count * self.frames_per_packet];
        if let Some(decoder) = self.decoder().as_deref_mut() {
            if let Packets::Mp3(_) = self.packets {
                for index in first.saturating_sub(MP3_LEAD_IN)..first {
                    self.decode_packet(decoder, file, index, &mut []);
                }
            }
            for (index, frames) in (first..).zip(frames.chunks_mut(self.frames_per_packet)) {
                self.decode_packet(decoder, file, index, frames);
            }
        }
        Window { first_frame: first * self.frames_per_packet, frames: frames.into() }
    }

    fn decode_packet(
        &self,
        decoder: &mut dyn AudioDecoder,
        file: &[u8],
        index: usize,
        frames: &mut [Frame],
    ) -> Option<()> {
        let decoded = match &self.packets {
            Packets::Mp3(packets) => decoder.decode(packets.get(index)?),
            Packets::Adpcm { data, block_size } => {
                let mut block = file[data.clone()].chunks(*block_size).nth(index)?.to_vec();
                block.resize(*block_size, 0);
                let duration = Duration::new(self.frames_per_packet as u64);
                decoder.decode_ref(&PacketRef::new(0, Timestamp::ZERO, duration, &block))
            }
        };
        let mut channels: Vec<Vec<i16>> = Vec::new();
        decoded.ok()?.copy_to_vecs_planar(&mut channels);
        let samples = channels.first()?.iter().zip(channels.last()?);
        frames.iter_mut().zip(samples).for_each(|(frame, (left, right))| *frame = [*left, *right]);
        Some(())
    }
}
