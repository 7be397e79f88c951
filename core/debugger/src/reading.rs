//! Reading, explaining and changing the values that a user names, for any front end.

use anyhow::{Context, Result, bail, ensure};
use trap15_machine::Event;

use super::number::significant_bytes;
use super::{Expression, LoadedProgram, Radix, Session, printable, sign_extend};

/// The value of a watch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reading {
    pub value: u32,
    pub bits: u8,
    /// Where it was read, if it is memory.
    pub address: Option<u32>,
}

impl Session {
    /// The value of an expression now. A variable's bare name gives its content, not its address.
    pub fn read(&mut self, watch: &str) -> Result<Reading> {
        let expression = self.program().parse_watch(watch)?;
        let machine = self.machine();
        let value = expression.evaluate(machine).context("it divides by zero")? as u32;
        let address = match &expression {
            Expression::Memory { address, .. } => address.evaluate(machine).map(|at| at as u32),
            _ => None,
        };
        Ok(Reading { value, bits: expression.bits(), address })
    }

    /// The first items of a variable, or nothing if `name` is not one.
    pub fn read_items(&mut self, name: &str, most: u32) -> Option<Vec<Reading>> {
        let symbol = self.program().symbol(name).filter(|symbol| symbol.section.is_none())?;
        let (start, variable) = (symbol.value, symbol.variable?);
        let (width, bits) = (u32::from(variable.item.bytes), variable.item.bits());
        let item = |index: u32| {
            let address = start.wrapping_add(index * width);
            let value = variable.item.read(self.machine(), address);
            Reading { value, bits, address: Some(address) }
        };
        Some((0..(variable.size / width).max(1).min(most)).map(item).collect())
    }

    /// The value of what a user typed. Bare digits are in `radix`; anything else is an expression.
    pub fn typed_value(&mut self, text: &str, radix: Radix) -> Result<u32> {
        let bare = u32::from_str_radix(&text.replace(' ', ""), radix.base());
        let starts_with_digit = text.trim_start().starts_with(|first: char| first.is_ascii_digit());
        match (bare, self.evaluate(text)) {
            (Ok(number), Err(_)) => Ok(number),
            // Otherwise a name such as `d0` or `face` is a register or a symbol, not hexadecimal.
            (Ok(number), _) if starts_with_digit => Ok(number),
            (_, value) => Ok(value?.context("It divides by zero")? as u32),
        }
    }

    /// As [`Self::typed_value`] in hex, but an operand such as `16(a6)` gives its address.
    pub fn typed_address(&mut self, text: &str) -> Result<u32> {
        if text.contains([',', '(']) {
            return self.address_of(text);
        }
        let (value, processor) = (self.typed_value(text, Radix::Hex)?, self.program.processor());
        let banked = self.address_of(text).ok().filter(|&it| processor.bank_of(it).is_some());
        Ok(banked.unwrap_or(value))
    }

    pub(super) fn address_of(&mut self, place: &str) -> Result<u32> {
        let address = self.program.parse_address(place)?.address(self.machine());
        address.context("It divides by zero")
    }

    /// Stores what a user typed in the register, flag or memory that `watch` names, and gives the
    /// value stored. A value that does not fit is refused.
    pub fn assign(&mut self, watch: &str, typed: &str, radix: Radix) -> Result<u32> {
        let value = self.typed_value(typed, radix)?;
        let place = self.program().parse_watch(watch)?;
        let bits = if matches!(place, Expression::Flag { .. }) { 1 } else { place.bits() };
        let mask = u32::MAX >> (32 - bits);
        let fits_signed = sign_extend(value.into(), bits) == i64::from(value.cast_signed());
        ensure!(value <= mask || fits_signed, "{} does not fit in {watch}", typed.trim());
        let (value, machine) = (value & mask, self.machine());
        let event = match place {
            Expression::Register { index, .. } => {
                Event::SetRegister { index, value: machine.register(index) & !mask | value }
            }
            Expression::Flag { index, bit } => {
                let others = machine.register(index) & !(1 << bit);
                Event::SetRegister { index, value: others | value << bit }
            }
            Expression::Memory { address, number } => {
                let address = address.address(machine).context("The address divides by zero")?;
                Event::Poke { address, bytes: number.encode(value) }
            }
            _ => bail!("Only a register, a flag or memory can be changed"),
        };
        self.apply(event);
        Ok(value)
    }
}

/// Every way to read a value, each with its title: the radixes, the low parts, as text, and as an
/// address in the program.
pub fn interpretations(
    value: u32,
    bits: u8,
    program: Option<&LoadedProgram>,
) -> Vec<(&'static str, String)> {
    let mut rows = Radix::ALL.map(|radix| (radix.title(), radix.format(value, bits))).to_vec();
    for (title, part) in [("Low word", 16), ("Low byte", 8)] {
        if part < bits {
            let [signed, unsigned] =
                [Radix::Signed, Radix::Unsigned].map(|it| it.format(value, part));
            rows.push((
                title,
                if signed == unsigned { signed } else { format!("{signed} or {unsigned}") },
            ));
        }
    }
    rows.push(("Text", significant_bytes(value, bits).map(printable).collect()));
    if let Some(program) = program.filter(|program| program.contains(value)) {
        rows.push(("Points to", program.describe(value)));
    }
    rows
}
