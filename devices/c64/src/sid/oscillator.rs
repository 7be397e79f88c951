//! A voice's phase accumulator, noise register and waveforms.

use serde::{Deserialize, Serialize};

use super::SidModel;
use super::combined::Combination;

// Bits of the control register.
pub const GATE: u8 = 0x01;
pub const SYNC: u8 = 0x02;
pub const RING: u8 = 0x04;
pub const TEST: u8 = 0x08;
pub const TRIANGLE: u8 = 0x10;
pub const SAWTOOTH: u8 = 0x20;
pub const PULSE: u8 = 0x40;
pub const NOISE: u8 = 0x80;
const WAVEFORMS: u8 = 0xF0;

/// The accumulator counts to this.
pub const TURN: u32 = 1 << 24;
const TOP_BIT: u32 = TURN / 2;
/// Each rise of this bit of the accumulator shifts the noise register.
const NOISE_CLOCK: u64 = 1 << 19;
/// The shift shows this many cycles after the rise.
const NOISE_DELAY: u64 = 2;
const NOISE_MASK: u32 = (1 << 23) - 1;
/// The bits of the noise register that make the waveform, from its highest down.
const NOISE_TAPS: [u32; 8] = [20, 18, 14, 11, 9, 5, 2, 0];
/// With the test bit set, the noise register slowly fills with ones. A 6581 takes from several
/// frames to a second, and an 8580 about ten seconds.
const NOISE_REFILL_CYCLES: (u64, u64) = (1 << 19, 0x95_0000);
/// A level that no waveform drives loses a bit in this many cycles, on a 6581 and on an 8580.
const FADE_CYCLES: (u64, u64) = (1 << 17, 1 << 19);
/// Waveforms have 12 bits.
pub const PEAK: u32 = 0xFFF;

#[derive(Clone, Serialize, Deserialize)]
pub struct Oscillator {
    #[serde(default)]
    pub model: SidModel,
    pub frequency: u16,
    pub pulse_width: u16,
    pub control: u8,
    phase: u32,
    noise: u32,
    cycles_in_test: u64,
    /// With no waveform selected the converter keeps its last input, which sample players use.
    held: u16,
    #[serde(default)]
    cycles_held: u64,
    /// The cycles until the noise register shifts, or 0.
    #[serde(default)]
    shift_delay: u8,
}

impl Oscillator {
    pub fn new(model: SidModel) -> Self {
        Self {
            model,
            frequency: 0,
            pulse_width: 0,
            control: 0,
            // As the chip powers up.
            phase: 0x55_5555,
            noise: NOISE_MASK - 1,
            cycles_in_test: 0,
            held: 0,
            cycles_held: 0,
            shift_delay: 0,
        }
    }

    pub fn phase(&self) -> u32 {
        self.phase % TURN
    }

    /// What the phase gains in a cycle.
    fn speed(&self) -> u32 {
        if self.control & TEST != 0 { 0 } else { self.frequency.into() }
    }

    /// A phase and a speed from which the top bit follows, for the voice that this one modulates.
    pub fn modulation(&self) -> (u32, u32) {
        if self.turn() == TURN { (self.phase(), self.speed()) } else { (0, 0) }
    }

    pub fn set_control(&mut self, control: u8, neighbour_phase: u32) {
        if self.control & WAVEFORMS != 0 {
            (self.held, self.cycles_held) = (self.output(neighbour_phase) as u16, 0);
        }
        if control & TEST != 0 {
            (self.phase, self.shift_delay) = (0, 0);
            // The register is still open to the new waveforms in the cycle before it is frozen.
            if std::mem::replace(&mut self.control, control) & TEST == 0 {
                self.write_back(control);
            }
        } else if self.control & TEST != 0 {
            // The test state is half a shift, which leaving it completes with one input of the feedback
            // forced. Waveforms that stay selected have had their effect on the bits in passing.
            let feedback = !self.noise >> 17 & 1;
            // On an 8580 the old ones have it too, unless noise alone follows them.
            let lingers = self.model == SidModel::Mos8580 && control & WAVEFORMS != NOISE;
            self.write_back(self.control & if lingers { control | !NOISE } else { control });
            self.noise = (self.noise << 1 | feedback) & NOISE_MASK;
            self.cycles_in_test = 0;
        }
        self.control = control;
        self.phase %= self.turn();
    }

    /// What the phase counts to. On a 6581 the sawtooth connects the top bit to its output line, which
    /// any other waveform then holds low.
    fn turn(&self) -> u32 {
        if self.is_combined(SAWTOOTH) && self.model == SidModel::Mos6581 { TOP_BIT } else { TURN }
    }

    fn is_combined(&self, waveform: u8) -> bool {
        self.control & waveform != 0 && self.control & WAVEFORMS != waveform
    }

    /// The cycles until the top bit next rises, which resets the next voice if that is in sync.
    pub fn cycles_to_rise(&self) -> u64 {
        let distance = TURN - (self.phase() ^ TOP_BIT);
        if self.speed() == 0 { u64::MAX } else { distance.div_ceil(self.speed()).into() }
    }

    pub fn restart(&mut self) {
        self.phase = 0;
    }

    #[inline]
    pub fn advance(&mut self, mut cycles: u64) {
        if self.control & WAVEFORMS == 0 {
            self.cycles_held = self.cycles_held.saturating_add(cycles);
        }
        if self.control & TEST != 0 {
            self.cycles_in_test = self.cycles_in_test.saturating_add(cycles);
            if self.cycles_in_test >= self.model.choose(NOISE_REFILL_CYCLES) {
                self.noise = NOISE_MASK;
            }
            return;
        }
        // The register usually runs empty at once, and then stays so until the test bit is used.
        while self.is_combined(NOISE) && self.noise != 0 && cycles != 0 {
            self.count(1);
            self.write_back(self.control);
            cycles -= 1;
        }
        self.count(cycles);
    }

    #[inline]
    fn count(&mut self, cycles: u64) {
        let (from, frequency) = (u64::from(self.phase), u64::from(self.frequency));
        let rises = |cycles: u64| (from + frequency * cycles + NOISE_CLOCK) / (2 * NOISE_CLOCK);
        self.phase = (from + frequency * cycles) as u32 & (self.turn() - 1);
        if rises(cycles) == rises(0) && self.shift_delay == 0 {
            return;
        }
        let (delay, shown) =
            (u64::from(self.shift_delay), rises(cycles.saturating_sub(NOISE_DELAY)));
        for _ in 0..shown - rises(0) + u64::from((1..=cycles).contains(&delay)) {
            self.noise = (self.noise << 1 | (self.noise >> 22 ^ self.noise >> 17) & 1) & NOISE_MASK;
        }
        self.shift_delay = if rises(cycles) == shown {
            delay.saturating_sub(cycles) as u8
        } else {
            1 + u8::from(rises(cycles - 1) == shown)
        };
    }

    /// The noise register's taps are output lines too, so other waveforms among `selected` clear them.
    fn write_back(&mut self, selected: u8) {
        if selected & NOISE != 0 {
            // Ring modulation is left out, which lets each voice count by itself.
            let low = !self.lines(selected & !NOISE, self.late_phase(), TOP_BIT);
            for (line, tap) in (4..12).rev().zip(NOISE_TAPS) {
                self.noise &= !((low >> line & 1) << tap);
            }
        }
    }

    fn noise_output(&self) -> u32 {
        NOISE_TAPS.iter().fold(0, |output, tap| output << 1 | self.noise >> tap & 1) << 4
    }

    fn triangle(&self, phase: u32, neighbour_phase: u32) -> u32 {
        let ring = if self.control & RING != 0 { !neighbour_phase } else { 0 };
        (if (phase ^ ring) & TOP_BIT != 0 { !phase } else { phase }) >> 11 & PEAK
    }

    fn pulse_edge(&self) -> u32 {
        if self.control & TEST != 0 { 0 } else { (u32::from(self.pulse_width) & PEAK) << 12 }
    }

    /// The phase that the sawtooth and the triangle show to the processor and to the noise register.
    /// On an 8580 they are a cycle late.
    fn late_phase(&self) -> u32 {
        self.phase.wrapping_sub(self.model.choose((0, self.speed()))) % TURN
    }

    /// The output lines that none of the `selected` waveforms holds low, with the sawtooth and the
    /// triangle at `phase`.
    #[inline]
    fn lines(&self, selected: u8, phase: u32, neighbour_phase: u32) -> u32 {
        // The pulse follows the phase a cycle late.
        let is_high =
            self.phase.wrapping_sub(self.speed()) & (self.turn() - 1) >= self.pulse_edge();
        // With the sawtooth selected, an 8580 does not turn the triangle round.
        let is_turned = self.model == SidModel::Mos6581 || selected & SAWTOOTH == 0;
        let triangle =
            if is_turned { self.triangle(phase, neighbour_phase) } else { phase >> 11 & PEAK };
        let part = |waveform: u8, level: u32| if selected & waveform != 0 { level } else { PEAK };
        part(TRIANGLE, triangle)
            & part(SAWTOOTH, phase >> 12)
            & part(PULSE, if is_high { PEAK } else { 0 })
            & part(NOISE, self.noise_output())
    }

    /// The waveform at this moment. `neighbour_phase` is that of the voice that modulates this one.
    #[inline]
    pub fn output(&self, neighbour_phase: u32) -> u32 {
        self.level(self.phase(), neighbour_phase)
    }

    /// As [`Self::output`], for the processor.
    pub fn reading(&self, neighbour_phase: u32) -> u32 {
        self.level(self.late_phase(), neighbour_phase)
    }

    #[inline]
    fn level(&self, phase: u32, neighbour_phase: u32) -> u32 {
        let lines = self.lines(self.control, phase, neighbour_phase);
        match [TRIANGLE, SAWTOOTH, PULSE, NOISE].map(|waveform| self.control & waveform != 0) {
            [false, false, false, false] => {
                u32::from(self.held) >> (self.cycles_held / self.model.choose(FADE_CYCLES)).min(12)
            }
            [true, true, false, false] => Combination::TriangleSawtooth.output(self.model, lines),
            [true, false, true, false] => Combination::TrianglePulse.output(self.model, lines),
            [false, true, true, false] => Combination::SawtoothPulse.output(self.model, lines),
            [true, true, true, false] => Combination::All.output(self.model, lines),
            _ => lines,
        }
    }

    /// Fills `levels` with the waveform now and every `step` cycles after, and ends at the last of
    /// them. The edges of a sawtooth or pulse are averaged over a step, which keeps aliasing low.
    pub fn render(&mut self, levels: &mut [f32], step: u32, neighbour: (u32, u32)) {
        let (start, stride) = (self.phase(), self.speed() * step);
        let at = |index: usize| start.wrapping_add(stride.wrapping_mul(index as u32)) % TURN;
        let neighbour_at = |index: usize| {
            neighbour.0.wrapping_add((neighbour.1 * step).wrapping_mul(index as u32))
        };
        let per_stride = PEAK as f32 / stride as f32;
        // How much of the last step lay before an edge.
        let before = |phase: u32, edge: u32| {
            (stride as i32 - (phase.wrapping_sub(edge) % TURN) as i32).max(0)
        };
        let points = levels.iter_mut().enumerate();
        match self.control & WAVEFORMS {
            TRIANGLE => points.for_each(|(index, level)| {
                *level = self.triangle(at(index), neighbour_at(index)) as i32 as f32;
            }),
            SAWTOOTH if stride != 0 => points.for_each(|(index, level)| {
                *level = (at(index) >> 12) as i32 as f32 + before(at(index), 0) as f32 * per_stride;
            }),
            PULSE if stride != 0 => points.for_each(|(index, level)| {
                let (phase, edge) = (at(index), self.pulse_edge());
                let high = if phase >= edge { stride as i32 } else { 0 };
                *level = (high + before(phase, 0) - before(phase, edge)) as f32 * per_stride;
            }),
            NOISE if stride != 0 => {
                let mut heard = (self.noise, self.noise_output() as f32);
                for (index, level) in points {
                    self.count(if index == 0 { 0 } else { step.into() });
                    if self.noise != heard.0 {
                        heard = (self.noise, self.noise_output() as f32);
                    }
                    *level = heard.1;
                }
                return;
            }
            _ => {
                for (index, level) in points {
                    self.advance(if index == 0 { 0 } else { step.into() });
                    *level = self.output(neighbour_at(index)) as f32;
                }
                return;
            }
        }
        self.advance(u64::from(step) * (levels.len() as u64 - 1));
    }
}
