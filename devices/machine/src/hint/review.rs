//! Decides whether a checker's finding deserves a hint, and words it.

use trap15_cpu::disassembly::{Disassembly, Flow, NO_SYMBOLS, SymbolLookup};
use trap15_cpu::layout::{MemoryLayout, Part, Section, Usage};
use trap15_cpu::m68000::{Effect, LONGEST_INSTRUCTION, effect_on};
use trap15_cpu::memory_checker::{Finding, FindingKind, MemoryChecker};

use crate::{HintKind, Processor};

/// Data of at least this size may be a routine included as a binary, such as a music player.
const SHORTEST_INCLUDED_ROUTINE: usize = 128;

/// How far up the stack to look for the return address that was missed.
const STACK_SEARCH: u32 = 128;

/// A machine just after the instruction that a finding is about, or before it if it faulted.
pub struct HintContext<'a> {
    pub processor: Processor,
    pub checker: &'a MemoryChecker,
    pub pc: u32,
    /// The address of the item on top of the stack.
    pub stack: u32,
    pub peek: &'a dyn Fn(u32) -> u8,
    /// Whether the system may have put a value or a routine at an address, unseen by the checker.
    pub is_provided: &'a dyn Fn(u32) -> bool,
    /// Whether storing into an instruction's operand is everyday practice on this machine.
    pub patches_operands: bool,
}

/// The kind, the instruction to show it at, and the text.
type Hint = (HintKind, u32, String);

/// Says where a write that has left this section is.
pub fn past_the_end(layout: &MemoryLayout, section: &Section) -> String {
    let mut inside =
        layout.parts().iter().rev().filter(|it| section.addresses.contains(&it.addresses.start));
    match inside.next().and_then(|last| last.name.as_ref()) {
        Some(name) => format!("past the end of {}, which ends with `{name}`", section.title),
        None => format!("past the end of {}", section.title),
    }
}

impl HintContext<'_> {
    pub(super) fn hint_for(&self, finding: Finding) -> Option<Hint> {
        let Finding { kind, pc, address } = finding;
        match kind {
            FindingKind::UnwrittenRead => self.unwritten_read(finding),
            FindingKind::StoreIntoCode => self.store_into_code(pc, address),
            FindingKind::StorePastSection if self.is_absolute(finding) => None,
            FindingKind::StorePastSection => self.store_past_section(pc, address),
            FindingKind::StackOverflow if self.fills_through_stack_pointer(pc) => None,
            FindingKind::StackOverflow => {
                let victim = match self.layout().usage_at(address)? {
                    Usage::Code => format!("the code at {}", self.name(address)),
                    _ => self.name(address),
                };
                let text = format!(
                    "The stack has grown into {victim}. It needs more room, or something is pushed \
                     and never popped, or a subroutine calls itself without end."
                );
                Some((HintKind::StackOverflow, pc, text))
            }
            FindingKind::LeftCode if self.is_plain_return(pc) => self.return_to(pc, address),
            FindingKind::LeftCode => self.running_into_data(pc, address),
        }
    }

    /// Whether the instruction that a finding is about gives the address as a number, with no register.
    pub fn is_absolute(&self, Finding { pc, address, .. }: Finding) -> bool {
        const MARK: &str = "@";
        let symbols = |named: u32| {
            // The second word of a long word may be the first that was never written.
            (address.wrapping_sub(named) & self.processor.last_address() <= 2).then(|| MARK.into())
        };
        let text = self.disassemble(pc, &symbols).text;
        let is_indexed = text.contains(",x") || text.contains(",y");
        text.contains(MARK) && !text.contains("#@") && !is_indexed
    }

    fn unwritten_read(&self, finding: Finding) -> Option<Hint> {
        let Finding { pc, address, .. } = finding;
        // A return through such a value has a hint of its own.
        if (self.is_provided)(address) || self.is_harmless_read(finding) || self.is_plain_return(pc)
        {
            return None;
        }
        let advice = match self.layout().part_at(address) {
            Some(_) => "The source only sets space aside for it, so give it a value first.",
            None if self.is_absolute(finding) => {
                "If you meant the number itself, write # before it. Otherwise give it a value first."
            }
            None => "Check the pointer or index that leads there.",
        };
        let text =
            format!("This reads {}, where nothing has been stored. {advice}", self.name(address));
        Some((HintKind::UnwrittenRead, pc, text))
    }

    /// Whether the value that was never written has no effect, at least for now.
    fn is_harmless_read(&self, finding: Finding) -> bool {
        let Finding { pc, address, .. } = finding;
        let is_outside = self.layout().part_at(address).is_none();
        if is_outside && self.is_absolute(finding) {
            return false;
        }
        let Disassembly { text, length, .. } = self.disassemble(pc, NO_SYMBOLS);
        if self.processor == Processor::Mos6510 {
            let is_indexed =
                |text: &str, mnemonic| text.starts_with(mnemonic) && text.contains(',');
            let next = self.disassemble(pc + length, NO_SYMBOLS).text;
            return is_indexed(&text, "lda") && is_indexed(&next, "sta");
        }
        let words = [self.word(pc), self.word(pc + 2)];
        let sets_data_register = (0..8).any(|number| effect_on(number, words) != Effect::Untouched);
        match text.split_once(' ').map_or("", |(mnemonic, _)| mnemonic) {
            "bset" | "bclr" => true,
            "move.b" | "move.w" | "move.l" if !sets_data_register => true,
            // Three-byte pixels are read four bytes at a time, so the last one overhangs.
            "move.l" => is_outside && address != 0 && self.checker.cleared(address - 1).read,
            _ => false,
        }
    }

    /// The same `MOVEM.L` to `-(SP)` over and over is the 68000's quickest way to fill memory.
    fn fills_through_stack_pointer(&self, pc: u32) -> bool {
        const PUSH_MULTIPLE: u16 = 0x48E7;
        self.processor == Processor::M68000
            && self.word(pc) == PUSH_MULTIPLE
            && self.bytes::<4>(pc) == self.bytes::<4>(pc + 4)
    }

    fn store_into_code(&self, pc: u32, address: u32) -> Option<Hint> {
        let instruction = self.layout().part_at(address)?.addresses.start;
        if self.patches_operands && address != instruction {
            return None;
        }
        let text = format!(
            "This stores into the instruction at {}. Unless the program is meant to change itself, \
             the address is wrong, or a variable before it is too small.",
            self.name(instruction)
        );
        Some((HintKind::StoreIntoCode, pc, text))
    }

    fn store_past_section(&self, pc: u32, address: u32) -> Option<Hint> {
        let section = self.layout().sections.iter().find(|it| it.margin.contains(&address))?;
        let text = format!(
            "This writes to {}, {}. Check the count or the index, or set more space aside.",
            self.name(address),
            past_the_end(self.layout(), section)
        );
        Some((HintKind::SectionOverrun, pc, text))
    }

    fn return_to(&self, pc: u32, target: u32) -> Option<Hint> {
        if let Some(call) = self.call_before(target) {
            return self.running_into_data(call, target);
        }
        let size = self.processor.return_address_size();
        let slot = if self.pc == pc { self.stack } else { self.stack.wrapping_sub(size) };
        let missed = (1..STACK_SEARCH).find(|&distance| {
            let call = self.call_before(self.return_address_at(slot.wrapping_add(distance)));
            call.is_some_and(|call| self.checker.is_code(call))
        });
        // A program may enter the system by pushing an address and returning.
        if (self.is_provided)(target) && missed.is_none_or(|distance| distance >= size) {
            return None;
        }
        let cause = match missed {
            Some(1) => "There is a return address 1 byte further up the stack, so most likely something was pushed and not popped.".into(),
            Some(distance) => format!(
                "There is a return address {distance} bytes further up the stack, so most likely \
                 something was pushed and not popped."
            ),
            None => "Pushes and pops do not match, or there was no call to return from.".into(),
        };
        let text = format!("This returns to {}, which follows no call. {cause}", self.name(target));
        Some((HintKind::UnbalancedReturn, pc, text))
    }

    fn running_into_data(&self, pc: u32, target: u32) -> Option<Hint> {
        let Part { addresses, usage, name } = self.layout().part_at(target)?;
        let Disassembly { length, flow, .. } = self.disassemble(pc, NO_SYMBOLS);
        let falls_through = target == pc + length && !matches!(flow, Flow::Jump { .. });
        let is_meant = match usage {
            Usage::Code => true,
            Usage::Reserved if self.checker.cleared(target).read => true,
            Usage::Data if self.processor == Processor::M68000 && self.word(target) == 0xFFFF => {
                true
            }
            // Unlabelled data between two instructions is opcodes written as numbers.
            _ if falls_through => {
                name.is_none()
                    && *usage == Usage::Data
                    && self.layout().usage_at(addresses.end) == Some(Usage::Code)
            }
            _ => match flow {
                // It was an interrupt, or the end of one.
                Flow::Next | Flow::Return => true,
                _ => addresses.len() >= SHORTEST_INCLUDED_ROUTINE,
            },
        };
        let place = self.name(target);
        let text = if falls_through {
            format!(
                "After this the program runs on into {place}, which is data. End the code with a \
                 jump, a return or a halt."
            )
        } else {
            format!("This goes to {place}, which is data, not code.")
        };
        (!is_meant).then_some((HintKind::RunningIntoData, pc, text))
    }

    fn layout(&self) -> &MemoryLayout {
        self.checker.layout()
    }

    /// An address, by its variable if it has one.
    fn name(&self, address: u32) -> String {
        match self.layout().part_at(address) {
            Some(Part { addresses, name: Some(name), .. }) => match address - addresses.start {
                0 => format!("`{name}`"),
                offset => format!("`{name}`+{offset}"),
            },
            // The debugger adds the label to an address that has all its digits.
            Some(_) => format!("${address:00$X}", self.processor.address_digits()),
            None => format!("${address:X}"),
        }
    }

    fn bytes<const N: usize>(&self, address: u32) -> [u8; N] {
        let last = self.processor.last_address();
        std::array::from_fn(|offset| (self.peek)(address.wrapping_add(offset as u32) & last))
    }

    fn word(&self, address: u32) -> u16 {
        u16::from_be_bytes(self.bytes(address))
    }

    fn disassemble(&self, address: u32, symbols: SymbolLookup) -> Disassembly {
        self.processor.disassemble(address, &self.bytes::<LONGEST_INSTRUCTION>(address), symbols)
    }

    fn is_plain_return(&self, pc: u32) -> bool {
        self.disassemble(pc, NO_SYMBOLS).text == "rts"
    }

    fn return_address_at(&self, slot: u32) -> u32 {
        let stacked = &self.bytes::<4>(slot)[..self.processor.return_address_size() as usize];
        self.processor.value_of(stacked).wrapping_add(self.processor.return_offset())
            & self.processor.last_address()
    }

    fn call_before(&self, address: u32) -> Option<u32> {
        self.processor.call_before(address, |start| {
            let is_inside_instruction = self
                .layout()
                .part_at(start)
                .is_some_and(|part| part.usage == Usage::Code && part.addresses.start != start);
            (!is_inside_instruction).then(|| self.disassemble(start, NO_SYMBOLS))
        })
    }
}
