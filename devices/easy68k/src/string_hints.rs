//! Hints about the strings and buffers that tasks find through A1.

use trap15_cpu::layout::{MemoryLayout, Usage};
use trap15_cpu::m68000::ADDRESS_MASK;
use trap15_machine::HintKind;

use crate::state::Easy68k;

/// How far to look for the end of a string.
const LONGEST_CHECKED: u32 = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pointee {
    /// It ends with a zero.
    String,
    CountedText,
    /// The task stores into it.
    Buffer,
}

fn pointee(task: u8) -> Option<Pointee> {
    match task {
        10 | 13 | 14 | 17 | 18 | 40 | 51 | 52 | 57 | 59 | 70 | 71 | 73 | 74 | 95 => {
            Some(Pointee::String)
        }
        0 | 1 => Some(Pointee::CountedText),
        2 | 42 | 53 | 103 | 107 => Some(Pointee::Buffer),
        _ => None,
    }
}

impl Easy68k {
    pub(crate) fn check_pointer(&mut self, task: u8) {
        if self.hints.is_on()
            && let Some(text) = self.fault_of_pointer(task)
        {
            let pc = self.instruction_address();
            self.hints.raise(HintKind::BadString, pc, || text);
        }
    }

    fn fault_of_pointer(&self, task: u8) -> Option<String> {
        let (checker, pointee) = (self.flat.checker()?, pointee(task)?);
        let (layout, start) = (checker.layout(), self.state.cpu.a(1) & ADDRESS_MASK);
        let is_unwritten = |address: u32| !checker.cleared(address & ADDRESS_MASK).read;
        let is_wrong = match pointee {
            Pointee::Buffer => start == 0 && layout.part_at(0).is_none(),
            Pointee::CountedText if self.state.cpu.d(1) as u16 == 0 => false,
            _ => is_unwritten(start),
        };
        if is_wrong {
            let (what, advice) = (
                if pointee == Pointee::Buffer { "stores into a buffer" } else { "reads text" },
                self.advice_on_pointer(layout, start),
            );
            return Some(format!(
                "Task {task} {what} at A1, but A1 is ${start:06X}, where nothing has been stored. \
                 {advice}"
            ));
        }
        let text = (start..start + LONGEST_CHECKED).filter(|_| pointee == Pointee::String);
        let mut text = text.take_while(|&address| self.flat.byte(address) != 0);
        text.any(|address| is_unwritten(address) || checker.is_code(address & ADDRESS_MASK)).then(|| {
            format!(
                "The string at ${start:06X} has no zero at its end, so task {task} reads on into \
                 whatever follows. End it with a 0, as in DC.B 'Hello',0."
            )
        })
    }

    fn advice_on_pointer(&self, layout: &MemoryLayout, pointer: u32) -> String {
        if layout.usage_at(pointer) == Some(Usage::Reserved) {
            return "The source only sets space aside there, so put the text in it first.".into();
        }
        let variable_in = |number: usize| {
            let address = self.state.cpu.a(number) & ADDRESS_MASK;
            let part = layout.part_at(address).filter(|part| part.addresses.start == address)?;
            Some(format!(
                "The address of `{}` is in A{number}: did you mean A1?",
                part.name.as_ref()?
            ))
        };
        let misplaced = (0..7).filter(|_| pointer == 0).find_map(variable_in);
        misplaced.unwrap_or_else(|| "Load the address first, as in LEA text,A1.".into())
    }
}
