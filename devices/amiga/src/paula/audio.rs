//! The four voices, each the state machine in the manual's audio chapter.
//!
//! They run late: at the end of each line, when a word or a write arrives, and when one of them is
//! due to interrupt. A voice asks for a word as it starts on the one before; Agnus hears of that at
//! the end of the line, and serves it in the voice's slot of the next.

use serde::{Deserialize, Serialize};

use super::mixer::Mixer;
use crate::agnus::{Clock, NEVER};
use crate::custom::{self, interrupt};

/// Each voice has this slot plus twice its number.
pub const FIRST_SLOT: u8 = 0x0D;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    #[default]
    Idle,
    /// The first word after DMA starts comes from the old pointer, and is thrown away.
    AwaitStaleWord,
    AwaitFirstWord,
    HighByte,
    LowByte,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Voice {
    pub location: u32,
    pub length: u16,
    pub period: u16,
    pub volume: u8,
    pub pointer: u32,
    pub words_left: u16,
    pub phase: Phase,
    pub dma_enabled: bool,
    data: u16,
    playing: u16,
    /// The sample times the volume.
    pub level: i16,
    /// When the period runs out, in the two playing phases.
    next_byte: Clock,
    wants_word: bool,
    /// The sound has started over, and the interrupt for that comes with the next word.
    has_looped: bool,
}

impl Voice {
    fn is_playing(&self) -> bool {
        matches!(self.phase, Phase::HighByte | Phase::LowByte)
    }

    #[inline]
    fn due(&self) -> Clock {
        if self.is_playing() { self.next_byte } else { NEVER }
    }

    /// Counts a word, and says whether it was the last.
    fn count_word(&mut self) -> bool {
        let is_last = self.words_left == 1;
        self.words_left = if is_last { self.length } else { self.words_left.wrapping_sub(1) };
        if is_last {
            self.pointer = self.location;
        }
        is_last
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Audio {
    pub voices: [Voice; 4],
    /// The low byte of ADKCON: which voices modulate the next one's volume, and which its period.
    pub modulation: u8,
    pub mixer: Mixer,
    /// A bit for each voice that the debugger has silenced.
    #[serde(skip)]
    pub muted: u32,
}

/// The voices' view of INTREQ during a call.
pub struct Requests {
    pub pending: u16,
    pub raised: u16,
}

impl Audio {
    pub fn new(clocks_per_second: u32) -> Self {
        let mixer = Mixer::new(clocks_per_second);
        Self { voices: Default::default(), modulation: 0, mixer, muted: 0 }
    }

    /// The next moment at which a voice may interrupt without being touched.
    pub fn next_interrupt(&self) -> Clock {
        let may_interrupt = |voice: &&Voice| voice.has_looped || !voice.dma_enabled;
        self.voices.iter().filter(may_interrupt).map(Voice::due).min().unwrap_or(NEVER)
    }

    /// When the next period of any voice runs out.
    #[inline]
    pub fn next_byte(&self) -> Clock {
        self.voices.iter().map(Voice::due).min().unwrap_or(NEVER)
    }

    /// Ends every period that runs out before `end`, in order.
    pub fn run_to(&mut self, end: Clock, requests: &mut Requests) {
        loop {
            let now = self.next_byte();
            if now >= end {
                return;
            }
            for number in 0..4 {
                if self.voices[number].due() == now {
                    self.end_period(number, now, requests);
                }
            }
        }
    }

    /// Takes the voices' requests, as a bit for each column of the line that serves one.
    pub fn take_wanted_slots(&mut self) -> u64 {
        let wanted = self.voices.iter_mut().map(|voice| std::mem::take(&mut voice.wants_word));
        wanted.rev().fold(0, |slots, wanted| slots << 2 | u64::from(wanted)) << FIRST_SLOT
    }

    /// Takes the voices' bits of DMACON. One that is playing notices only as it ends a word.
    pub fn set_dma(&mut self, enabled: u16) {
        for (number, voice) in self.voices.iter_mut().enumerate() {
            voice.dma_enabled = enabled >> number & 1 != 0;
            match voice.phase {
                Phase::Idle if voice.dma_enabled => {
                    voice.words_left = voice.length;
                    voice.wants_word = true;
                    voice.has_looped = false;
                    voice.phase = Phase::AwaitStaleWord;
                }
                Phase::AwaitStaleWord | Phase::AwaitFirstWord if !voice.dma_enabled => {
                    voice.phase = Phase::Idle;
                }
                _ => {}
            }
        }
    }

    pub fn write(&mut self, offset: u16, value: u16, now: Clock, requests: &mut Requests) {
        let number = usize::from(offset - custom::AUD0LCH) / 16;
        let voice = &mut self.voices[number];
        match offset % 16 {
            0 | 2 => custom::write_pointer(&mut voice.location, offset, value),
            4 => voice.length = value,
            6 => voice.period = value,
            8 => voice.volume = volume_of(value),
            10 => self.receive_word(number, value, now, requests),
            _ => {}
        }
    }

    /// A word arrives in AUDxDAT, from DMA or from the processor: Paula cannot tell which.
    pub fn receive_word(&mut self, number: usize, word: u16, now: Clock, requests: &mut Requests) {
        let voice = &mut self.voices[number];
        voice.data = word;
        match voice.phase {
            Phase::Idle if requests.pending & interrupt::AUD0 << number != 0 => {}
            Phase::Idle => {
                requests.raised |= interrupt::AUD0 << number;
                self.start_word(number, now, requests);
            }
            Phase::AwaitStaleWord => {
                requests.raised |= interrupt::AUD0 << number;
                voice.pointer = voice.location;
                voice.wants_word = true;
                voice.phase = Phase::AwaitFirstWord;
            }
            Phase::AwaitFirstWord => {
                voice.count_word();
                self.start_word(number, now, requests);
            }
            Phase::HighByte | Phase::LowByte if voice.dma_enabled => {
                voice.has_looped |= voice.count_word();
            }
            Phase::HighByte | Phase::LowByte => {}
        }
    }

    fn modulates_volume(&self, number: usize) -> bool {
        self.modulation >> number & 0x01 != 0
    }

    fn modulates_period(&self, number: usize) -> bool {
        self.modulation >> number & 0x10 != 0
    }

    #[inline]
    fn end_period(&mut self, number: usize, now: Clock, requests: &mut Requests) {
        let voice = &mut self.voices[number];
        let is_unserved = (requests.pending | requests.raised) & interrupt::AUD0 << number != 0;
        if voice.phase == Phase::HighByte {
            self.output(number, Phase::LowByte, now);
            if self.modulates_period(number) {
                let word = self.voices[number].data;
                if let Some(next) = self.voices.get_mut(number + 1) {
                    next.period = word;
                }
                self.ask_for_word(number, requests);
            }
        } else if !voice.dma_enabled && is_unserved {
            voice.phase = Phase::Idle;
        } else {
            self.start_word(number, now, requests);
        }
    }

    #[inline]
    fn start_word(&mut self, number: usize, now: Clock, requests: &mut Requests) {
        let word = self.voices[number].data;
        self.voices[number].playing = word;
        self.output(number, Phase::HighByte, now);
        let modulates_volume = self.modulates_volume(number);
        if modulates_volume && let Some(next) = self.voices.get_mut(number + 1) {
            next.volume = volume_of(word);
        }
        if modulates_volume || !self.modulates_period(number) {
            self.ask_for_word(number, requests);
        }
    }

    #[inline]
    fn ask_for_word(&mut self, number: usize, requests: &mut Requests) {
        let voice = &mut self.voices[number];
        voice.wants_word |= voice.dma_enabled;
        if std::mem::take(&mut voice.has_looped) || !voice.dma_enabled {
            requests.raised |= interrupt::AUD0 << number;
        }
    }

    /// Puts out a byte of the word being played. A voice that modulates another is silent.
    #[inline]
    fn output(&mut self, number: usize, phase: Phase, now: Clock) {
        let is_silent = self.modulates_volume(number)
            || self.modulates_period(number)
            || self.muted >> number & 1 != 0;
        let voice = &mut self.voices[number];
        voice.phase = phase;
        voice.next_byte = now + Clock::from(voice.period.wrapping_sub(1)) + 1;
        let byte = voice.playing.to_be_bytes()[usize::from(phase == Phase::LowByte)];
        voice.level = if is_silent { 0 } else { i16::from(byte as i8) * i16::from(voice.volume) };
        // Voices 0 and 3 are on the left, 1 and 2 on the right.
        let side = number.min(3 - number);
        let level = i32::from(voice.level) + i32::from(self.voices[3 - number].level);
        self.mixer.set(side, now, level);
    }
}

fn volume_of(register: u16) -> u8 {
    (register as u8 & 0x7F).min(64)
}
