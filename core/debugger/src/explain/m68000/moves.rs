//! Instructions that copy data, and those that make and drop stack frames.

use trap15_cpu::m68000::form::{Mode, Operation, Size};
use trap15_cpu::m68000::register_list;

use super::operands::{Location, register_name};
use super::{Instruction, SP};
use crate::explain::words::{self, count, hex};

impl Instruction<'_, '_> {
    pub(super) fn copy(&mut self) -> String {
        let (value, bits) = (self.read_source(), self.bits);
        let result = self.result();
        let is_constant = matches!(self.source.location, Location::Constant(_));
        let is_for_chip =
            words::chip_register(self.context.machine, self.destination.address() & 0xFF_FFFF);
        let shown = match is_for_chip {
            Some(_) => hex(value, bits),
            None if self.destination.is_address_register() => self.context.pointer(result),
            None if self.source.is_address_register() => self.context.pointer(value),
            // A small number in a data register is seldom a character.
            None if is_constant && bits == 8 => {
                words::integer(self.context.reader(bits)(value, bits))
            }
            None => self.context.value(value, bits),
        };
        if self.destination.is_address_register() {
            if bits == 16 {
                self.context
                    .detail("The word's sign fills the rest of the address register.".into());
            }
        } else {
            self.logic_flags("the value", value, bits);
            self.context.note_comparison(self.destination.short_name(), value, 0, bits);
        }
        let (from, to, unit) = (&self.source.name, &self.destination.name, words::unit(bits));
        let (pushes, pops) = (
            self.destination.is_stack(Mode::PreDecrement),
            self.source.is_stack(Mode::PostIncrement),
        );
        match (is_constant, pushes) {
            (true, true) => format!("Pushes {shown} onto the stack, as {unit}"),
            (false, true) => format!("Pushes {shown} from {from} onto the stack, as {unit}"),
            (true, false) => format!("Puts {shown} in {to}"),
            _ if pops => format!("Pops {shown} off the stack into {to}"),
            _ => format!("Copies {shown} from {from} to {to}"),
        }
    }

    pub(super) fn copy_several(&mut self) -> String {
        let is_load = self.form.destination.mode == Mode::RegisterList;
        let memory = if is_load { self.source.clone() } else { self.destination.clone() };
        let is_downwards = memory.mode == Mode::PreDecrement;
        let list = if is_downwards { self.words[1].reverse_bits() } else { self.words[1] };
        let (bits, width) = (self.bits, u32::from(self.bits / 8));
        let length = list.count_ones() * width;
        let mut address = memory.address().wrapping_sub(if is_downwards { length } else { 0 });
        let mut values = Vec::new();
        for index in (0..16).filter(|index| list >> index & 1 != 0) {
            let value =
                if is_load { self.context.read(address, bits) } else { self.context.before[index] };
            let value = self.context.value(value & words::mask(bits), bits);
            values.push(format!(
                "{} at {}: {value}",
                register_name(index),
                self.context.place(address)
            ));
            address = address.wrapping_add(width);
        }
        if list == 0 {
            return "Copies nothing: the list of registers is empty".into();
        }
        self.context.detail(values.join("; ") + ".");
        if is_load && bits == 16 {
            self.context.detail("Each word's sign fills the rest of its register.".into());
        }
        let (names, bytes) = (register_list(list).to_uppercase(), count(length, "byte"));
        match is_load {
            true if memory.is_stack(Mode::PostIncrement) => {
                format!("Pops {names} off the stack, {bytes} in all")
            }
            true => format!("Loads {names} from {}, {bytes} in all", memory.name),
            false if memory.is_stack(Mode::PreDecrement) => {
                format!("Pushes {names} onto the stack, {bytes} in all")
            }
            false if is_downwards => format!(
                "Stores {names} below {}, {bytes} in all",
                self.context.place(memory.address())
            ),
            false => format!("Stores {names} in {}, {bytes} in all", memory.name),
        }
    }

    pub(super) fn copy_alternate_bytes(&mut self) -> String {
        let (from, to) = (self.source.name.clone(), self.destination.name.clone());
        if self.destination.mode.is_memory() {
            let value = hex(self.read_source(), self.bits);
            return format!("Copies {value} from {from} to every other byte from {to}");
        }
        for byte in 0..u32::from(self.bits / 8) {
            self.context.read(self.source.address().wrapping_add(2 * byte), 8);
        }
        format!(
            "Gathers {} into {to}, from every other byte from {from}",
            hex(self.result(), self.bits)
        )
    }

    pub(super) fn take_address(&mut self) -> String {
        let address = self.context.pointer(self.source.address());
        self.context.detail("It takes the address itself, and reads nothing there.".into());
        match self.form.operation {
            Operation::PushAddress => format!("Pushes the address {address} onto the stack"),
            _ => format!("Puts the address {address} in {}", self.destination.name),
        }
    }

    pub(super) fn exchange(&mut self) -> String {
        let [first, second] =
            [self.read_source(), self.read_destination()].map(|it| self.context.value(it, 32));
        let (left, right) = (&self.source.name, &self.destination.name);
        format!("Exchanges two registers: {left} becomes {second}, and {right} becomes {first}")
    }

    /// SWAP and EXT.
    pub(super) fn rearrange(&mut self) -> String {
        let (old, new, bits) = (self.read_destination(), self.result(), self.bits);
        self.logic_flags("the result", new, bits);
        let name = register_name(self.destination.register);
        if self.form.operation == Operation::Swap {
            return format!(
                "Swaps the two words of {name}: {} becomes {}",
                hex(old, 32),
                hex(new, 32)
            );
        }
        let (part, whole) =
            if self.form.size == Size::Long { ("word", "long") } else { ("byte", "word") };
        let (old, value, new) = (hex(old, bits / 2), words::signed(new, bits), hex(new, bits));
        format!(
            "Widens the signed {part} in {name} to a {whole}: {old} becomes {new}, still {value}"
        )
    }

    pub(super) fn link(&mut self) -> String {
        let (name, frame) = (self.source.name.clone(), self.context.before[SP].wrapping_sub(4));
        let top = self.context.after[SP];
        self.context
            .detail(format!("The old {name} is saved at ${frame:X}, and SP ends at ${top:X}."));
        let room = match self.words[1] as i16 {
            0 => String::new(),
            bytes @ ..0 => format!(", and makes room for {}", count(bytes.unsigned_abs(), "byte")),
            bytes => format!(", and moves SP up by {bytes}, which gives stack away"),
        };
        format!("Makes a frame: pushes {name}, points {name} at it{room}")
    }

    pub(super) fn unlink(&mut self) -> String {
        let frame = self.read_source();
        let (saved, name) = (self.context.read(frame, 32), self.source.name.clone());
        self.context.detail(format!("SP ends at ${:X}.", self.context.after[SP]));
        format!(
            "Drops the frame: moves SP back to {name}, then pops {} into {name}",
            self.context.pointer(saved)
        )
    }

    /// MOVE from SR, and MOVE to or from USP.
    pub(super) fn copy_special_register(&mut self) -> String {
        let value = hex(self.read_source(), self.bits);
        format!("Copies {value} from {} to {}", self.source.name, self.destination.name)
    }
}
