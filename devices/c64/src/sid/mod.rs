//! The SID sound chip, after the 6581's data sheet and Bob Yannes's account of its design.
//!
//! Oscillators and envelopes count every cycle exactly. Their output is sampled every [`STEP`]
//! cycles, in blocks, when the chip is touched or its sound is taken. The filter has each model's
//! measured cutoff but no distortion, and combined waveforms are a fit to one chip of each model.

mod combined;
pub mod envelope;
pub mod filter;
mod model;
pub mod oscillator;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use trap15_machine::Resampler;

use envelope::Envelope;
use filter::Filter;
pub use model::SidModel;
use oscillator::{GATE, Oscillator, PEAK, SYNC};

/// The registers repeat after this many addresses.
pub const REGISTER_COUNT: u8 = 0x20;
pub const VOICE_REGISTERS: u8 = 7;
const CUTOFF_LOW: u8 = 0x15;
const CUTOFF_HIGH: u8 = 0x16;
const ROUTING: u8 = 0x17;
const MODE_VOLUME: u8 = 0x18;
const PADDLE_X: u8 = 0x19;
const PADDLE_Y: u8 = 0x1A;
const OSCILLATOR_3: u8 = 0x1B;
const ENVELOPE_3: u8 = 0x1C;
/// In [`MODE_VOLUME`].
pub const MUTES_VOICE_3: u8 = 0x80;

const STEP: u64 = 8;
const BLOCK: usize = 128;
/// A write-only register reads as the last value on the chip's bus, for about this long on a 6581
/// and on an 8580.
const BUS_FADE_CYCLES: (u64, u64) = (0x2000, 0x7_A000);
const FULL_VOICE: f32 = PEAK as f32 / 2.0 * 255.0;
/// The mixer's offset, through which a change of volume is heard: how the C64 plays samples.
/// The 8580 has hardly any.
const MIXER_OFFSET: (f32, f32) = (1.5 * FULL_VOICE, 0.1 * FULL_VOICE);
/// For each step of volume. Three full voices leave room for the filter's resonance.
const GAIN: f32 = 7_000.0 / FULL_VOICE / 15.0;
/// The output capacitor, a high-pass at 16 Hz.
const COUPLING: f32 = 0.002;

#[derive(Clone, Serialize, Deserialize)]
pub struct Voice {
    pub oscillator: Oscillator,
    pub envelope: Envelope,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Sid {
    cycles_per_second: u64,
    /// The cycles run so far. A point is taken at the start of each one that [`STEP`] divides.
    clock: u64,
    pub voices: [Voice; 3],
    pub cutoff: u16,
    /// Resonance, and a bit for each voice that goes through the filter.
    pub routing: u8,
    pub mode_volume: u8,
    bus: u8,
    bus_driven_at: u64,
    filter: Filter,
    resampler: Resampler,
    capacitor: f32,
    /// A bit for each voice that the debugger has silenced.
    #[serde(skip)]
    pub muted: u32,
}

/// The voice that syncs and ring-modulates this one.
fn neighbour(voice: usize) -> usize {
    (voice + 2) % 3
}

/// Passes a sample through the output capacitor.
fn emit(capacitor: &mut f32, sound: &mut Vec<[i16; 2]>, level: f32) {
    let sample = level - *capacitor;
    *capacitor = if sample.abs() < 0.5 { level } else { *capacitor + COUPLING * sample };
    sound.push([sample as i16; 2]);
}

impl Sid {
    pub fn new(cycles_per_second: u64, model: SidModel) -> Self {
        let voice = |_| Voice { oscillator: Oscillator::new(model), envelope: Envelope::default() };
        Self {
            cycles_per_second,
            clock: 0,
            voices: std::array::from_fn(voice),
            cutoff: 0,
            routing: 0,
            mode_volume: 0,
            bus: 0,
            bus_driven_at: 0,
            filter: Filter::default(),
            resampler: Resampler::new(cycles_per_second),
            capacitor: 0.0,
            muted: 0,
        }
    }

    /// Whether a state from a file is one that the chip can be in, having run up to `clock`.
    pub fn is_valid(&self, cycles_per_second: u64, clock: u64) -> bool {
        (self.cycles_per_second, self.clock) == (cycles_per_second, clock)
            && self.bus_driven_at <= clock
            && self.resampler.is_at(cycles_per_second, clock)
    }

    pub fn model(&self) -> SidModel {
        self.voices[0].oscillator.model
    }

    pub fn volume(&self) -> u8 {
        self.mode_volume & 0x0F
    }

    pub fn is_audible(&self) -> bool {
        self.volume() != 0 && self.voices.iter().any(|voice| voice.envelope.level != 0)
    }

    /// What a voice puts out before the filter and the volume control, from -1 to 1.
    pub fn level(&self, index: usize) -> f32 {
        let Voice { oscillator, envelope } = &self.voices[index];
        let point = oscillator.output(self.voices[neighbour(index)].oscillator.phase());
        (point as f32 - PEAK as f32 / 2.0) * f32::from(envelope.level) / FULL_VOICE
    }

    /// Runs every cycle before `clock`.
    pub fn run_until(&mut self, clock: u64, sound: &mut Vec<[i16; 2]>) {
        while self.clock < clock {
            let to_point = self.clock.next_multiple_of(STEP).min(clock) - self.clock;
            if to_point != 0 {
                self.advance(to_point);
            } else if self.filter.is_at_rest()
                && self.voices.iter().all(|voice| voice.envelope.is_silent())
            {
                self.play(self.clock, &[0.0], sound);
                self.advance(clock - self.clock);
            } else {
                let cycles = (clock - self.clock).min(self.cycles_to_sync());
                self.run_block(cycles.div_ceil(STEP).min(BLOCK as u64) as usize, sound);
            }
        }
        self.resampler.advance(self.clock, |level| emit(&mut self.capacitor, sound, level));
    }

    /// The cycles until one oscillator resets another.
    fn cycles_to_sync(&self) -> u64 {
        let synced = (0..3).filter(|&voice| self.voices[voice].oscillator.control & SYNC != 0);
        let waits = synced.map(|voice| self.voices[neighbour(voice)].oscillator.cycles_to_rise());
        waits.min().unwrap_or(u64::MAX)
    }

    /// Counts, without taking points.
    fn advance(&mut self, mut cycles: u64) {
        self.clock += cycles;
        self.voices.iter_mut().for_each(|voice| voice.envelope.advance(cycles));
        while cycles != 0 {
            let to_sync = self.cycles_to_sync();
            let length = cycles.min(to_sync);
            let resets = [0, 1, 2].map(|voice| {
                length == to_sync
                    && self.voices[voice].oscillator.control & SYNC != 0
                    && self.voices[neighbour(voice)].oscillator.cycles_to_rise() == length
            });
            for (index, voice) in self.voices.iter_mut().enumerate() {
                voice.oscillator.advance(length);
                // A voice that is itself reset in this cycle never shows the rise.
                if resets[index] && !resets[neighbour(index)] {
                    voice.oscillator.restart();
                }
            }
            cycles -= length;
        }
    }

    /// Takes `count` points, with no sync between them, and ends a cycle after the last.
    fn run_block(&mut self, count: usize, sound: &mut Vec<[i16; 2]>) {
        let mut buffers = [[0.0; BLOCK]; 3];
        let [wave, filtered, mix] = buffers.each_mut().map(|buffer| &mut buffer[..count]);
        let phases = self.voices.each_ref().map(|voice| voice.oscillator.modulation());
        let length = STEP * (count as u64 - 1);
        for (index, voice) in self.voices.iter_mut().enumerate() {
            let is_filtered = self.routing & 1 << index != 0;
            let is_muted = index == 2 && !is_filtered && self.mode_volume & MUTES_VOICE_3 != 0;
            if is_muted || self.muted >> index & 1 != 0 || voice.envelope.is_silent() {
                voice.oscillator.advance(length);
                voice.envelope.advance(length);
            } else {
                voice.oscillator.render(wave, STEP as u32, phases[neighbour(index)]);
                add_shaped(&mut voice.envelope, wave, if is_filtered { filtered } else { mix });
            }
        }
        let rate = (self.cycles_per_second / STEP) as f32;
        let cutoff = self.model().cutoff_hz(self.cutoff) / rate;
        self.filter.run(filtered, mix, cutoff, self.routing >> 4, self.mode_volume);
        self.play(self.clock, mix, sound);
        self.clock += length;
        self.advance(1);
    }

    /// Sends points of the mixer, the first of them at `clock`, through the volume control.
    fn play(&mut self, clock: u64, mix: &[f32], sound: &mut Vec<[i16; 2]>) {
        let gain = GAIN * f32::from(self.volume());
        let offset = self.model().choose(MIXER_OFFSET);
        for (index, point) in (0..).zip(mix) {
            let level = (point + offset) * gain;
            self.resampler
                .set(clock + index * STEP, level, |level| emit(&mut self.capacitor, sound, level));
        }
    }

    /// Every register: what was written to it, or what it reads as.
    pub fn registers(&self) -> Vec<u8> {
        let voices = self.voices.iter().flat_map(|Voice { oscillator, envelope }| {
            let ([low, high], [narrow, wide]) =
                (oscillator.frequency.to_le_bytes(), oscillator.pulse_width.to_le_bytes());
            [
                low,
                high,
                narrow,
                wide,
                oscillator.control,
                envelope.attack_decay,
                envelope.sustain_release,
            ]
        });
        let filter =
            [self.cutoff as u8 & 7, (self.cutoff >> 3) as u8, self.routing, self.mode_volume];
        voices
            .chain(filter)
            .chain((PADDLE_X..=ENVELOPE_3).map(|register| self.peek(register)))
            .collect()
    }

    pub fn peek(&self, register: u8) -> u8 {
        match register {
            // No paddles are plugged in.
            PADDLE_X | PADDLE_Y => 0xFF,
            OSCILLATOR_3 => {
                (self.voices[2].oscillator.reading(self.voices[1].oscillator.phase()) >> 4) as u8
            }
            ENVELOPE_3 => self.voices[2].envelope.reading(),
            _ if self.clock - self.bus_driven_at < self.model().choose(BUS_FADE_CYCLES) => self.bus,
            _ => 0,
        }
    }

    /// What a read does besides giving a value.
    pub fn touch(&mut self, register: u8) {
        if (PADDLE_X..=ENVELOPE_3).contains(&register) {
            (self.bus, self.bus_driven_at) = (self.peek(register), self.clock);
        }
    }

    pub fn write(&mut self, register: u8, value: u8) {
        (self.bus, self.bus_driven_at) = (value, self.clock);
        match register {
            ..CUTOFF_LOW => {
                self.write_voice(
                    (register / VOICE_REGISTERS).into(),
                    register % VOICE_REGISTERS,
                    value,
                );
            }
            CUTOFF_LOW => self.cutoff = self.cutoff & 0x7F8 | u16::from(value & 7),
            CUTOFF_HIGH => self.cutoff = self.cutoff & 7 | u16::from(value) << 3,
            ROUTING => self.routing = value,
            MODE_VOLUME => self.mode_volume = value,
            _ => {}
        }
    }

    fn write_voice(&mut self, index: usize, register: u8, value: u8) {
        let neighbour_phase = self.voices[neighbour(index)].oscillator.phase();
        let Voice { oscillator, envelope } = &mut self.voices[index];
        let with_low = |word: u16| word & 0xFF00 | u16::from(value);
        let with_high = |word: u16| word & 0x00FF | u16::from(value) << 8;
        match register {
            0 => oscillator.frequency = with_low(oscillator.frequency),
            1 => oscillator.frequency = with_high(oscillator.frequency),
            2 => oscillator.pulse_width = with_low(oscillator.pulse_width),
            3 => oscillator.pulse_width = with_high(oscillator.pulse_width) & PEAK as u16,
            4 => {
                oscillator.set_control(value, neighbour_phase);
                envelope.set_gate(value & GATE != 0);
            }
            5 => envelope.attack_decay = value,
            _ => envelope.sustain_release = value,
        }
    }
}

/// Adds `wave`, shaped by the envelope, to `mix`. The envelope ends at the last point.
fn add_shaped(envelope: &mut Envelope, wave: &[f32], mix: &mut [f32]) {
    let mut done = 0;
    while done < wave.len() {
        let left = (wave.len() - done) as u64;
        let count = (envelope.steady_cycles() / STEP + 1).min(left);
        let level = f32::from(envelope.level);
        for (mix, point) in mix[done..].iter_mut().zip(&wave[done..]).take(count as usize) {
            *mix += (point - PEAK as f32 / 2.0) * level;
        }
        envelope.advance(STEP * count.min(left - 1));
        done += count as usize;
    }
}
