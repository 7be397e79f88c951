//! Chip registers and ROM routines in words, for the debugger's panels and the editor's help.

/// An address with a meaning of its own.
#[derive(Clone, Debug)]
pub struct ManualEntry {
    pub address: u32,
    pub name: String,
    pub help: &'static str,
    /// A register's width.
    pub bits: u32,
    /// Its bits from the highest down: a name for each flag, `-` for an unused one, and `NAME:n` for
    /// a number of n bits. Long numbers are in hexadecimal, unless written as `NAME:nd`.
    pub fields: &'static str,
}

impl ManualEntry {
    /// The entry for `address`, among entries that are in order of address.
    pub fn find(entries: &[Self], address: u32) -> Option<&Self> {
        entries.get(entries.binary_search_by_key(&address, |entry| entry.address).ok()?)
    }

    /// The flags that are set in `value`, and the numbers in it.
    pub fn decode(&self, value: u16) -> String {
        let mut shift = self.bits;
        let parts = self.fields.split_whitespace().filter_map(|field| {
            let (name, format) = field.split_once(':').unwrap_or((field, "1"));
            let width: u32 = format.trim_end_matches('d').parse().ok()?;
            shift -= width;
            match (name, width, u32::from(value) >> shift & ((1 << width) - 1)) {
                ("-", ..) | (_, 1, 0) => None,
                (_, 1, _) => Some(name.to_owned()),
                (_, 7.., number) if !format.ends_with('d') => Some(format!("{name}=${number:02X}")),
                (.., number) => Some(format!("{name}={number}")),
            }
        });
        parts.collect::<Vec<_>>().join(" ")
    }
}
