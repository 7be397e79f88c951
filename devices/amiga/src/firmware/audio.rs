//! audio.device: who owns each voice, and the samples that wait to be played on it.
//!
//! A call only decides. It leaves [`Action`]s for the ROM, which reaches the chips and the ports.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::devices::{
    CMD_FLUSH, CMD_RESET, CMD_UPDATE, CMD_WRITE, IO_COMMAND, IO_ERROR, IO_FLAGS, IO_UNIT,
    unsupported,
};
use super::system::{Outcome, System};
use crate::custom::{AUD0LCH, DMACON, INTENA, INTREQ, SET};
use crate::memory::{ADDRESS_MASK, AmigaMemory};

const LN_TYPE: u32 = 8;
const LN_PRIORITY: u32 = 9;
const NT_MESSAGE: u8 = 5;
const IOA_KEY: u32 = 32;
const IOA_DATA: u32 = 34;
const IOA_LENGTH: u32 = 38;
const IOA_PERIOD: u32 = 42;
const IOA_VOLUME: u32 = 44;
const IOA_CYCLES: u32 = 46;

const IOF_QUICK: u8 = 1;
/// A bit of io_Flags that the system leaves free. It marks a request that is not finished.
pub const IOF_PENDING: u8 = 2;
const ADIOF_PERVOL: u8 = 0x10;

const ADCMD_FREE: u16 = 9;
const ADCMD_SETPREC: u16 = 10;
const ADCMD_FINISH: u16 = 11;
const ADCMD_PERVOL: u16 = 12;
const ADCMD_LOCK: u16 = 13;
const ADCMD_ALLOCATE: u16 = 32;

const IOERR_ABORTED: i8 = -2;
const ADIOERR_NOALLOCATION: i8 = -10;
const ADIOERR_ALLOCFAILED: i8 = -11;

const AUD0LEN: u16 = 0x0A4;
const AUD0PER: u16 = 0x0A6;
const AUD0VOL: u16 = 0x0A8;
const FIRST_INTERRUPT: u16 = 7;

const VOICES: u16 = 4;
const MOST_CHOICES: u32 = 16;
const MOST_WAITING: usize = 256;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Action {
    Set { register: u16, value: u16 },
    Reply { request: u32 },
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Voice {
    /// 0 while it is free.
    key: u16,
    precedence: i8,
    /// The first is being played.
    writes: VecDeque<u32>,
    /// How often the first is still to begin. `None` for ever.
    rounds: Option<u16>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Audio {
    voices: [Voice; VOICES as usize],
    last_key: u16,
    actions: VecDeque<Action>,
}

fn voices_in(map: u8) -> impl Iterator<Item = u16> {
    (0..VOICES).filter(move |number| map >> number & 1 != 0)
}

/// In all of these, A1 is the request.
impl Audio {
    /// OpenDevice, which also allocates if the request lists voices.
    pub fn open(&mut self, system: &mut System) -> Outcome {
        let request = system.cpu.a(1) & ADDRESS_MASK;
        system.memory.set_word(request + IOA_KEY, 0);
        let error = self.allocate(request, system.memory);
        system.memory.write(request + IO_ERROR, &error.to_be_bytes());
        Outcome::Continue
    }

    pub fn close(&mut self, system: &mut System) -> Outcome {
        let request = system.cpu.a(1) & ADDRESS_MASK;
        for number in voices_in(self.owned(request, system.memory)) {
            self.free(number, system.memory);
        }
        Outcome::Continue
    }

    pub fn command(&mut self, system: &mut System) -> Outcome {
        let (request, memory) = (system.cpu.a(1) & ADDRESS_MASK, &mut *system.memory);
        let owned = self.owned(request, memory);
        let mut error = 0;
        match memory.word(request + IO_COMMAND) {
            ADCMD_ALLOCATE => error = self.allocate(request, memory),
            CMD_WRITE => match voices_in(owned).next() {
                Some(number) => self.write(number, request, memory),
                None => error = ADIOERR_NOALLOCATION,
            },
            ADCMD_FREE => voices_in(owned).for_each(|number| self.free(number, memory)),
            CMD_RESET | CMD_FLUSH => voices_in(owned).for_each(|number| self.flush(number, memory)),
            ADCMD_FINISH => voices_in(owned).for_each(|number| self.cut_short(number, 0, memory)),
            ADCMD_PERVOL => voices_in(owned).for_each(|number| self.tune(number, request, memory)),
            ADCMD_SETPREC => {
                let precedence = memory.byte(request + LN_PRIORITY).cast_signed();
                voices_in(owned).for_each(|number| self.voice(number).precedence = precedence);
            }
            CMD_UPDATE..CMD_FLUSH | ADCMD_LOCK => {}
            _ => return unsupported(system, "audio.device"),
        }
        memory.write(request + IO_ERROR, &error.to_be_bytes());
        Outcome::Continue
    }

    pub fn abort(&mut self, system: &mut System) -> Outcome {
        let request = system.cpu.a(1) & ADDRESS_MASK;
        for number in 0..VOICES {
            match self.voice(number).writes.iter().position(|&write| write == request) {
                Some(0) => self.cut_short(number, IOERR_ABORTED, system.memory),
                Some(place) => {
                    self.voice(number).writes.remove(place);
                    self.reply(request, IOERR_ABORTED, system.memory);
                }
                None => {}
            }
        }
        Outcome::Continue
    }

    /// The voice in A1 has begun a sample, and has taken its address and length.
    pub fn interrupt(&mut self, system: &mut System) -> Outcome {
        let (number, memory) = (system.cpu.a(1) as u16 % VOICES, &mut *system.memory);
        self.set(INTREQ, 1 << (FIRST_INTERRUPT + number));
        if self.voice(number).rounds == Some(0) {
            if let Some(ended) = self.voice(number).writes.pop_front() {
                self.reply(ended, 0, memory);
            }
            self.take_up_first(number, memory);
        }
        let voice = self.voice(number);
        voice.rounds = voice.rounds.map(|rounds| rounds.saturating_sub(1));
        self.line_up_second(number, memory);
        Outcome::Continue
    }

    /// Gives D0 a register's offset and its value, or A1 a request to reply to and D0 -1, or D0 0.
    pub fn next_action(&mut self, system: &mut System) -> Outcome {
        match self.actions.pop_front() {
            Some(Action::Set { register, value }) => {
                system.answer(u32::from(value) << 16 | u32::from(register))
            }
            Some(Action::Reply { request }) => {
                system.cpu.set_a(1, request);
                system.answer(u32::MAX)
            }
            None => system.answer(0),
        }
    }

    pub fn requests(&self) -> impl Iterator<Item = u32> {
        self.voices.iter().flat_map(|voice| &voice.writes).copied()
    }

    fn voice(&mut self, number: u16) -> &mut Voice {
        &mut self.voices[usize::from(number)]
    }

    fn set(&mut self, register: u16, value: u16) {
        self.actions.push_back(Action::Set { register, value });
    }

    /// The voices that the request names and has the key of.
    fn owned(&mut self, request: u32, memory: &AmigaMemory) -> u8 {
        let key = memory.word(request + IOA_KEY);
        let named = voices_in(memory.long(request + IO_UNIT) as u8);
        named.filter(|&number| key != 0 && self.voice(number).key == key).map(|it| 1 << it).sum()
    }

    /// Takes the first choice that is free, or else the first whose owners have a lower precedence.
    fn allocate(&mut self, request: u32, memory: &mut AmigaMemory) -> i8 {
        if memory.word(request + IOA_KEY) == 0 {
            self.last_key = self.last_key.wrapping_add(1).max(1);
            memory.set_word(request + IOA_KEY, self.last_key);
        }
        let (key, precedence) =
            (memory.word(request + IOA_KEY), memory.byte(request + LN_PRIORITY).cast_signed());
        let count = memory.long(request + IOA_LENGTH).min(MOST_CHOICES);
        let choices = memory.bytes_at(memory.pointer(request + IOA_DATA), count);
        let find = |below: i8| {
            let is_to_be_had =
                |voice: &Voice| voice.key == 0 || voice.key == key || voice.precedence < below;
            choices
                .iter()
                .find(|&&map| voices_in(map).all(|it| is_to_be_had(&self.voices[usize::from(it)])))
        };
        let granted = find(i8::MIN).or(find(precedence)).map(|map| map & 0x0F);
        for number in voices_in(granted.unwrap_or(0)) {
            self.flush(number, memory);
            *self.voice(number) = Voice { key, precedence, ..Voice::default() };
        }
        memory.set_long(request + IO_UNIT, granted.unwrap_or(0).into());
        if granted.is_some() || choices.is_empty() { 0 } else { ADIOERR_ALLOCFAILED }
    }

    fn free(&mut self, number: u16, memory: &mut AmigaMemory) {
        self.flush(number, memory);
        self.voice(number).key = 0;
    }

    fn flush(&mut self, number: u16, memory: &mut AmigaMemory) {
        while !self.voice(number).writes.is_empty() {
            self.cut_short(number, IOERR_ABORTED, memory);
        }
    }

    fn write(&mut self, number: u16, request: u32, memory: &mut AmigaMemory) {
        let writes = &mut self.voice(number).writes;
        if writes.len() >= MOST_WAITING || writes.contains(&request) {
            return;
        }
        writes.push_back(request);
        let waiting = writes.len();
        memory.write(request + LN_TYPE, &[NT_MESSAGE]);
        memory.write(
            request + IO_FLAGS,
            &[memory.byte(request + IO_FLAGS) & !IOF_QUICK | IOF_PENDING],
        );
        match waiting {
            1 => self.start(number, memory),
            _ => self.line_up_second(number, memory),
        }
    }

    /// Ends the sample that is playing, and starts the next.
    fn cut_short(&mut self, number: u16, error: i8, memory: &mut AmigaMemory) {
        if let Some(request) = self.voice(number).writes.pop_front() {
            self.reply(request, error, memory);
            self.stop(number);
            self.start(number, memory);
        }
    }

    fn start(&mut self, number: u16, memory: &AmigaMemory) {
        let Some(&request) = self.voice(number).writes.front() else { return };
        self.point_at(number, request, memory);
        self.take_up_first(number, memory);
        self.set(INTREQ, 1 << (FIRST_INTERRUPT + number));
        self.set(INTENA, SET | 1 << (FIRST_INTERRUPT + number));
        self.set(DMACON, SET | 1 << number);
    }

    fn stop(&mut self, number: u16) {
        self.set(INTENA, 1 << (FIRST_INTERRUPT + number));
        self.set(DMACON, 1 << number);
    }

    fn take_up_first(&mut self, number: u16, memory: &AmigaMemory) {
        let Some(&request) = self.voice(number).writes.front() else { return self.stop(number) };
        self.voice(number).rounds = Some(memory.word(request + IOA_CYCLES)).filter(|&it| it != 0);
        if memory.byte(request + IO_FLAGS) & ADIOF_PERVOL != 0 {
            self.tune(number, request, memory);
        }
    }

    /// During a sample's last round, gives the hardware the next, so that there is no gap.
    fn line_up_second(&mut self, number: u16, memory: &AmigaMemory) {
        let voice = self.voice(number);
        if let (Some(0), Some(&request)) = (voice.rounds, voice.writes.get(1)) {
            self.point_at(number, request, memory);
        }
    }

    fn point_at(&mut self, number: u16, request: u32, memory: &AmigaMemory) {
        self.set(AUD0LCH + 16 * number, memory.word(request + IOA_DATA));
        self.set(AUD0LCH + 16 * number + 2, memory.word(request + IOA_DATA + 2));
        self.set(AUD0LEN + 16 * number, (memory.long(request + IOA_LENGTH) / 2) as u16);
    }

    fn tune(&mut self, number: u16, request: u32, memory: &AmigaMemory) {
        self.set(AUD0PER + 16 * number, memory.word(request + IOA_PERIOD));
        self.set(AUD0VOL + 16 * number, memory.word(request + IOA_VOLUME));
    }

    fn reply(&mut self, request: u32, error: i8, memory: &mut AmigaMemory) {
        let flags = memory.byte(request + IO_FLAGS) & !IOF_PENDING;
        memory.write(request + IO_FLAGS, &[flags, error.cast_unsigned()]);
        self.actions.push_back(Action::Reply { request });
    }
}
