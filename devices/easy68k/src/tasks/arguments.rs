//! How tasks reach registers, memory and the host.

use std::ops::RangeInclusive;

use trap15_asm::MemoryKind;
use trap15_cpu::m68000::{ADDRESS_MASK, Direction};
use trap15_machine::{Access, Fault, HostReply, HostRequest, Stop, Ticks, Watch};

use crate::state::{Easy68k, RunState};
use crate::{fault, memory, text};

/// Empty memory holds no zero, so a string without one would print megabytes of rubbish.
const LONGEST_STRING: usize = 1 << 20;
const LONGEST_NAME: usize = 255;

/// Why a task is not complete.
pub(crate) enum Pause {
    /// It has done its work, but takes until then.
    Until(Ticks),
    Character,
    CharacterIfAny,
    Host(Box<HostRequest>),
    Halt,
    Fault(Box<Fault>),
}

pub(crate) type TaskResult<T = ()> = Result<T, Pause>;

/// Whether a buffer ends within memory.
pub(super) fn fits_memory(address: u32, length: u32) -> bool {
    length <= ADDRESS_MASK + 1 - (address & ADDRESS_MASK)
}

impl Easy68k {
    #[inline]
    pub(super) fn d(&self, number: usize) -> u32 {
        self.state.cpu.d(number)
    }

    pub(super) fn a(&self, number: usize) -> u32 {
        self.state.cpu.a(number) & ADDRESS_MASK
    }

    pub(super) fn set_long(&mut self, number: usize, value: u32) {
        self.state.cpu.set_d(number, value);
    }

    pub(super) fn set_word(&mut self, number: usize, value: u16) {
        self.set_long(number, self.d(number) & !0xFFFF | u32::from(value));
    }

    pub(super) fn set_byte(&mut self, number: usize, value: u8) {
        self.set_long(number, self.d(number) & !0xFF | u32::from(value));
    }

    /// The high and low words of a data register.
    pub(super) fn halves(&self, number: usize) -> (u16, u16) {
        ((self.d(number) >> 16) as u16, self.d(number) as u16)
    }

    pub(super) fn set_halves(&mut self, number: usize, high: u16, low: u16) {
        self.set_long(number, u32::from(high) << 16 | u32::from(low));
    }

    /// Whether this is not the task's first try.
    pub(super) fn is_retry(&self) -> bool {
        matches!(self.state.activity, RunState::InTask(_))
    }

    /// Skips the time that a busy-wait would spend, if the pacing has found one.
    pub(super) fn skip_until(&mut self, until: Option<Ticks>) {
        if let Some(until) = until {
            self.state.activity = RunState::Resting { until };
        }
    }

    pub(super) fn count_poll(&mut self) {
        let now = self.moment();
        let until = self.state.pacing.on_poll(now);
        self.skip_until(until);
    }

    /// The host's reply to the request, once it has come. A task asks at most once.
    pub(super) fn ask_host(&mut self, request: HostRequest) -> TaskResult<HostReply> {
        self.reply.take().ok_or_else(|| Pause::Host(Box::new(request)))
    }

    pub(super) fn read_bytes(&mut self, address: u32, length: usize) -> TaskResult<Vec<u8>> {
        self.check_access(address, length, Direction::Read)?;
        let mut bytes = vec![0; length];
        self.flat.read(address, &mut bytes);
        Ok(bytes)
    }

    /// The bytes before the first zero, or the first `most`.
    pub(super) fn read_text(&mut self, address: u32, most: usize) -> TaskResult<Vec<u8>> {
        let bytes = (address..).map(|address| self.flat.byte(address & ADDRESS_MASK));
        let text: Vec<_> = bytes.take(most).take_while(|byte| *byte != 0).collect();
        self.check_access(address, most.min(text.len() + 1), Direction::Read)?;
        Ok(text)
    }

    pub(super) fn read_whole_text(&mut self, address: u32) -> TaskResult<Vec<u8>> {
        let text = self.read_text(address, LONGEST_STRING)?;
        if text.len() == LONGEST_STRING {
            return Err(Pause::Fault(
                fault::endless_string(self.instruction_address(), address).into(),
            ));
        }
        Ok(text)
    }

    pub(super) fn read_name(&mut self, address: u32) -> TaskResult<String> {
        Ok(text::decode(&self.read_text(address, LONGEST_NAME)?).into_owned())
    }

    /// Nothing is written to a buffer that touches ROM.
    pub(super) fn write_bytes(&mut self, address: u32, bytes: &[u8]) -> TaskResult {
        self.check_access(address, bytes.len(), Direction::Write)?;
        if !self.touches_rom(address, bytes.len()) {
            self.flat.write(address, bytes);
        }
        Ok(())
    }

    pub(super) fn write_text(&mut self, address: u32, text: &[u8]) -> TaskResult {
        self.write_bytes(address, &[text, &[0]].concat())
    }

    pub(super) fn touches_rom(&self, address: u32, length: usize) -> bool {
        let violation = span(address, length).and_then(|it| self.violation(&it, Direction::Write));
        matches!(violation, Some((MemoryKind::Rom, _)))
    }

    pub(crate) fn violation(
        &self,
        span: &RangeInclusive<u32>,
        direction: Direction,
    ) -> Option<(MemoryKind, u32)> {
        self.state.memory_map.violation(
            span,
            direction,
            self.state.cpu.is_supervisor(),
            &self.hardware,
        )
    }

    /// Applies the memory map and the debugger's watches.
    fn check_access(&mut self, address: u32, length: usize, direction: Direction) -> TaskResult {
        let Some(span) = span(address, length) else { return Ok(()) };
        let pc = self.instruction_address();
        if let Some((kind, address)) = self.violation(&span, direction)
            && kind != MemoryKind::Rom
        {
            return Err(Pause::Fault(fault::bus_error(pc, kind, address, direction).into()));
        }
        if direction == Direction::Write {
            self.flat.track_write(address, length);
        }
        let made = Access::from(direction);
        let hit = self.probes.watches.iter().find_map(|watch| match watch {
            Watch::Memory { addresses, access } if *access == made => {
                memory::first_shared(addresses, &span)
            }
            _ => None,
        });
        if let Some(address) = hit {
            self.watch_hit.get_or_insert(Stop::Watch { pc, address, access: made });
        }
        Ok(())
    }
}

fn span(address: u32, length: usize) -> Option<RangeInclusive<u32>> {
    Some(address..=address + length.checked_sub(1)? as u32)
}
