//! A voice's phase accumulator, noise register and waveforms.

use serde::{Deserialize, Serialize};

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
const NOISE_MASK: u32 = (1 << 23) - 1;
/// The bits of the noise register that make the waveform, from its highest down.
const NOISE_TAPS: [u32; 8] = [20, 18, 14, 11, 9, 5, 2, 0];
/// With the test bit set, the noise register fills with ones in about this many cycles.
const NOISE_REFILL_CYCLES: u64 = 0x8000;
/// Waveforms have 12 bits.
pub const PEAK: u32 = 0xFFF;

#[derive(Clone, Serialize, Deserialize)]
pub struct Oscillator {
    pub frequency: u16,
    pub pulse_width: u16,
    pub control: u8,
    phase: u32,
    noise: u32,
    cycles_in_test: u64,
    /// With no waveform selected the converter keeps its last input, which sample players use.
    held: u16,
}

impl Default for Oscillator {
    fn default() -> Self {
        Self {
            frequency: 0,
            pulse_width: 0,
            control: 0,
            // As the chip powers up.
            phase: 0x55_5555,
            noise: NOISE_MASK - 1,
            cycles_in_test: 0,
            held: 0,
        }
    }
}

impl Oscillator {
    pub fn phase(&self) -> u32 {
        self.phase % TURN
    }

    /// What the phase gains in a cycle.
    pub fn speed(&self) -> u32 {
        if self.control & TEST != 0 { 0 } else { self.frequency.into() }
    }

    pub fn set_control(&mut self, control: u8, neighbour_phase: u32) {
        self.held = self.output(neighbour_phase) as u16;
        if control & TEST != 0 {
            self.phase = 0;
        } else if self.control & TEST != 0 {
            // Leaving the test state completes a shift, with one input of the feedback forced.
            self.noise = (self.noise << 1 | !self.noise >> 17 & 1) & NOISE_MASK;
            self.cycles_in_test = 0;
        }
        self.control = control;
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
    pub fn advance(&mut self, cycles: u64) {
        if self.control & TEST != 0 {
            self.cycles_in_test = self.cycles_in_test.saturating_add(cycles);
            if self.cycles_in_test >= NOISE_REFILL_CYCLES {
                self.noise = NOISE_MASK;
            }
            return;
        }
        let from = u64::from(self.phase);
        let to = from + u64::from(self.frequency) * cycles;
        let rises = |phase: u64| (phase + NOISE_CLOCK) / (2 * NOISE_CLOCK);
        for _ in rises(from)..rises(to) {
            self.noise = (self.noise << 1 | (self.noise >> 22 ^ self.noise >> 17) & 1) & NOISE_MASK;
        }
        self.phase = to as u32 % TURN;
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

    /// The waveform at this moment. `neighbour_phase` is that of the voice that modulates this one.
    #[inline]
    pub fn output(&self, neighbour_phase: u32) -> u32 {
        let phase = self.phase();
        let selected = self.control & WAVEFORMS;
        let part = |waveform: u8, level: u32| if selected & waveform != 0 { level } else { PEAK };
        let mixed = part(TRIANGLE, self.triangle(phase, neighbour_phase))
            & part(SAWTOOTH, phase >> 12)
            & part(PULSE, if phase >= self.pulse_edge() { PEAK } else { 0 })
            & part(NOISE, self.noise_output());
        match selected {
            0 => self.held.into(),
            TRIANGLE | SAWTOOTH | PULSE | NOISE => mixed,
            // The waveforms share their output lines, and a low line drags its neighbours down.
            _ if selected & (SAWTOOTH | NOISE) != 0 => {
                mixed & (mixed << 1 | 1) & (mixed >> 1 | 0x800)
            }
            _ => mixed & (mixed << 1 | 1),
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
            waveforms => {
                let mut heard = None;
                for (index, level) in points {
                    self.advance(if index == 0 { 0 } else { step.into() });
                    let output = match heard {
                        Some((noise, output)) if waveforms == NOISE && noise == self.noise => {
                            output
                        }
                        _ => self.output(neighbour_at(index)) as f32,
                    };
                    heard = Some((self.noise, output));
                    *level = output;
                }
                return;
            }
        }
        self.advance(u64::from(step) * (levels.len() as u64 - 1));
    }
}
