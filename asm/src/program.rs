//! What the assembler builds, and what the file formats hold.

/// A place in memory, or in a section that has not been loaded yet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address {
    /// An index into [`Program::sections`]; `None` makes `offset` an absolute address.
    pub section: Option<u16>,
    pub offset: u32,
}

impl Address {
    pub fn absolute(address: u32) -> Self {
        Self { section: None, offset: address }
    }

    /// The absolute address, given where each section was loaded.
    #[must_use]
    pub fn relocated(self, bases: &[u32]) -> Self {
        let base = self.section.and_then(|section| bases.get(usize::from(section)));
        Self::absolute(self.offset.wrapping_add(base.copied().unwrap_or(0)))
    }
}

/// Bytes at a fixed address.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Segment {
    pub address: u32,
    pub bytes: Vec<u8>,
}

impl Segment {
    /// The first address after the bytes.
    pub fn end(&self) -> u64 {
        u64::from(self.address) + self.bytes.len() as u64
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SectionKind {
    #[default]
    Code,
    Data,
    Bss,
}

/// Which of the Amiga's memories a section must be loaded into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MemoryType {
    #[default]
    Any,
    Chip,
    Fast,
}

/// A big-endian long word to which the loader adds a section's address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Relocation {
    pub offset: u32,
    /// An index into [`Program::sections`].
    pub target: u16,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Section {
    pub name: String,
    pub kind: SectionKind,
    pub memory: MemoryType,
    /// The memory it needs, in bytes, not rounded. What lies beyond `bytes` is zero.
    pub size: u32,
    /// Empty for BSS.
    pub bytes: Vec<u8>,
    /// In the order in which an executable lists them.
    pub relocations: Vec<Relocation>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Contents {
    /// In the order of assembly: where two overlap, the later one wins.
    Absolute(Vec<Segment>),
    Relocatable(Vec<Section>),
}

impl Default for Contents {
    fn default() -> Self {
        Self::Absolute(Vec::new())
    }
}

/// The kinds of range in EASy68K's memory map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MemoryKind {
    Rom,
    Read,
    Protected,
    Invalid,
}

impl MemoryKind {
    pub const ALL: [Self; 4] = [Self::Rom, Self::Read, Self::Protected, Self::Invalid];

    /// The word for it in a `MEMORY` directive.
    pub fn name(self) -> &'static str {
        ["ROM", "READ", "PROTECTED", "INVALID"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryRange {
    pub kind: MemoryKind,
    pub first: u32,
    pub last: u32,
}

/// What `*[sim68k]` comments ask of the simulator.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SimulatorOptions {
    /// `*[sim68k]bitfield` or `OPT BIT`.
    pub bit_fields: bool,
    /// `*[sim68k]simhalt_off`.
    pub simhalt_off: bool,
}

/// A stop that the source asks of the debugger, as with `*[sim68k]break` or `.break`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceBreakpoint {
    pub address: Address,
    pub trigger: BreakTrigger,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BreakTrigger {
    /// Before the instruction there, if the condition is empty or holds.
    Execution { condition: String },
    /// After an access to `length` bytes from there.
    Access { length: u32, read: bool, write: bool },
}

impl SourceBreakpoint {
    pub fn before(address: Address) -> Self {
        Self { address, trigger: BreakTrigger::Execution { condition: String::new() } }
    }
}

/// The output file that a source names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutputFile {
    /// As written. The caller must keep it inside the project.
    pub name: String,
    /// The format's name in lower case, if one was given: `cbm`, `plain`, `d64`.
    pub format: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Program {
    pub contents: Contents,
    /// Where to begin, if the source says.
    pub start: Option<Address>,
    /// At most one range of each kind, in the order of [`MemoryKind::ALL`].
    pub memory_map: Vec<MemoryRange>,
    pub simulator: SimulatorOptions,
    pub breakpoints: Vec<SourceBreakpoint>,
    pub output: Option<OutputFile>,
    /// The image of the disk that the source makes, if the program is the first on it.
    pub disk: Option<Vec<u8>>,
    /// The CRT file, if the program is a cartridge.
    pub cartridge: Option<Vec<u8>>,
    /// The byte for gaps between segments in a flat image.
    pub fill: u8,
    /// Where the source would have a relocatable program lie, when no loader chooses.
    pub origin: Option<u32>,
}

impl Program {
    pub fn absolute(segments: Vec<Segment>) -> Self {
        Self { contents: Contents::Absolute(segments), ..Self::default() }
    }

    /// Empty if the program is relocatable.
    pub fn segments(&self) -> &[Segment] {
        match &self.contents {
            Contents::Absolute(segments) => segments,
            Contents::Relocatable(_) => &[],
        }
    }

    /// Empty if the program is absolute.
    pub fn sections(&self) -> &[Section] {
        match &self.contents {
            Contents::Absolute(_) => &[],
            Contents::Relocatable(sections) => sections,
        }
    }

    /// Addresses for the sections when they follow one another from `origin`, on long words.
    pub fn packed_bases(&self, origin: u32) -> Vec<u32> {
        let place = |next: &mut u32, section: &Section| {
            let base = *next;
            *next = base.wrapping_add(section.size).wrapping_add(3) & !3;
            Some(base)
        };
        self.sections().iter().scan(origin, place).collect()
    }

    /// Makes the program absolute, with one segment for each section at its address in `bases`.
    /// Without a start address it gets that of the first section.
    pub fn relocate(&mut self, bases: &[u32]) {
        let Contents::Relocatable(sections) = &mut self.contents else { return };
        let segments = sections.drain(..).zip(bases).map(|(section, &address)| {
            let mut bytes = section.bytes;
            bytes.resize(section.size as usize, 0);
            for Relocation { offset, target } in section.relocations {
                let field = bytes.get_mut(offset as usize..).and_then(<[u8]>::first_chunk_mut);
                if let Some(field) = field {
                    let place =
                        Address { section: Some(target), offset: u32::from_be_bytes(*field) };
                    *field = place.relocated(bases).offset.to_be_bytes();
                }
            }
            Segment { address, bytes }
        });
        self.contents = Contents::Absolute(segments.collect());
        self.start =
            Some(self.start.unwrap_or(Address { section: Some(0), offset: 0 }).relocated(bases));
        for breakpoint in &mut self.breakpoints {
            breakpoint.address = breakpoint.address.relocated(bases);
        }
    }
}
