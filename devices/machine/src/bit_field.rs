//! The bits of a chip's register.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BitField {
    pub name: &'static str,
    pub meaning: &'static str,
    pub lowest: u32,
    pub width: u32,
    /// Otherwise a field of 7 bits or more is shown in hexadecimal.
    pub is_decimal: bool,
}

impl BitField {
    /// The fields of `register` in a table, from the highest down.
    ///
    /// Each paragraph of a table begins with a line of registers' names. Each further line is a
    /// field: `14-12 BPU The number of planes`. A name that ends in `:d` is that of a decimal one.
    pub fn all_of(table: &'static str, register: &str) -> Vec<Self> {
        let mut lines = table.lines();
        while let Some(names) = lines.next() {
            let fields = lines.by_ref().take_while(|line| !line.is_empty());
            if names.split(' ').any(|name| name == register) {
                return fields.map(|it| Self::parse(it).expect("a line of a bit table")).collect();
            }
            fields.for_each(drop);
        }
        Vec::new()
    }

    fn parse(line: &'static str) -> Option<Self> {
        let (bits, rest) = line.split_once(' ')?;
        let (written_name, meaning) = rest.split_once(' ')?;
        let (highest, lowest) = bits.split_once('-').unwrap_or((bits, bits));
        let (highest, lowest): (u32, u32) = (highest.parse().ok()?, lowest.parse().ok()?);
        let name = written_name.trim_end_matches(":d");
        let width = highest.checked_sub(lowest)? + 1;
        Some(Self { name, meaning, lowest, width, is_decimal: name != written_name })
    }

    pub fn mask(&self) -> u32 {
        ((1 << self.width) - 1) << self.lowest
    }

    /// The field as it is in `value`: `BPU=5`, or only its name for a flag. `None` if it is a flag
    /// that is clear.
    pub fn decode(&self, value: u32) -> Option<String> {
        let name = self.name;
        match (self.width, (value & self.mask()) >> self.lowest) {
            (1, 0) => None,
            (1, _) => Some(name.to_owned()),
            (7.., number) if !self.is_decimal => Some(format!("{name}=${number:02X}")),
            (_, number) => Some(format!("{name}={number}")),
        }
    }
}

/// Its bits, such as `14–12`.
impl fmt::Display for BitField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.width {
            1 => write!(f, "{}", self.lowest),
            width => write!(f, "{}–{}", self.lowest + width - 1, self.lowest),
        }
    }
}
