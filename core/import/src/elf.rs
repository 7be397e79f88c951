//! Linked 68000 programs in ELF, as GNU ld and vlink write them.

use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use object::elf::{self, FileHeader32};
use object::read::elf::{ElfFile32, FileHeader, ProgramHeader, Rela, SectionHeader, Sym};
use object::{BigEndian, Object, ObjectSection, ObjectSymbol, SectionIndex, SymbolKind};
use trap15_asm::format::hunk::Executable;
use trap15_asm::{
    Address, Contents, MemoryType, Program, Relocation, Section, SectionKind, Segment,
};

use crate::compiled::{Layout, LinkedSection};
use crate::{Imported, OtherBuild, Symbol, dwarf};

/// All that a 68000 can address.
const MEMORY_SIZE: u64 = 16 << 20;
const JMP_ABSOLUTE: [u8; 2] = [0x4E, 0xF9];

pub struct Elf<'a> {
    file: ElfFile32<'a, BigEndian>,
    /// The sections that take up memory, in the file's order.
    parts: Vec<Part<'a>>,
}

struct Part<'a> {
    index: SectionIndex,
    name: &'a str,
    kind: SectionKind,
    address: u32,
    size: u32,
    /// Empty for BSS.
    bytes: &'a [u8],
}

impl<'a> Elf<'a> {
    pub fn recognise(bytes: &[u8]) -> bool {
        bytes.starts_with(&elf::ELFMAG)
    }

    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        ensure!(Self::recognise(bytes), "it is not an ELF file");
        let header = FileHeader32::<BigEndian>::parse(bytes).ok();
        let header =
            header.filter(|it| it.endian().is_ok() && it.e_machine(BigEndian) == elf::EM_68K);
        let header = header.context("it is not an ELF file for the 68000")?;
        ensure!(header.e_type(BigEndian) == elf::ET_EXEC, "it must be linked before it can run");
        let file = ElfFile32::<BigEndian>::parse(bytes).context("it is damaged")?;
        let parts = parts(&file, bytes).context("it is damaged")?;
        ensure!(!parts.is_empty(), "it has no sections to load");
        ensure!(
            parts.iter().all(|part| part.name != ".interp"),
            "it needs Linux and its libraries; link it with -nostdlib"
        );
        let size: u64 = parts.iter().map(|part| u64::from(part.size)).sum();
        ensure!(size <= MEMORY_SIZE, "it needs more than the 16 MB that a 68000 can address");
        Ok(Self { file, parts })
    }

    /// Whether it was linked with `--emit-relocs`, so that a loader can move it.
    pub fn keeps_relocations(&self) -> bool {
        self.file.elf_section_table().iter().any(|it| it.sh_type(BigEndian) == elf::SHT_RELA)
    }

    /// The program at the addresses that it was linked for.
    pub fn fixed_program(&self) -> Result<(Program, Imported)> {
        let mut segments = Vec::new();
        for part in &self.parts {
            let address = self.load_address(part);
            ensure!(
                u64::from(address) + u64::from(part.size) <= MEMORY_SIZE,
                "its section {} lies at ${address:X}, beyond the 16 MB that a 68000 can address; \
                 link it lower, as with -Wl,-Ttext=0x1000",
                part.name
            );
            let mut bytes = part.bytes.to_vec();
            bytes.resize(part.size as usize, 0);
            segments.push(Segment { address, bytes });
        }
        let start = Some(Address::absolute(self.file.entry() as u32));
        Ok((Program { start, ..Program::absolute(segments) }, self.import(Layout::default())))
    }

    /// The program with a hunk for each section, if it keeps relocations that hunks can express.
    pub fn relocatable_program(&self) -> Result<(Program, Imported)> {
        let entry = self.file.entry() as u32;
        // A loader starts a program at its first byte, so any other entry needs a jump before it.
        let first_hunk = u16::from(entry != self.parts[0].address);
        let layout = self.layout(first_hunk)?;
        let mut sections = Vec::new();
        if first_hunk > 0 {
            let Address { section, offset } = layout.place(entry);
            let target = section.context("its entry point lies in no section")?;
            let bytes = [&JMP_ABSOLUTE[..], &offset.to_be_bytes()].concat();
            let relocations = vec![Relocation { offset: 2, target }];
            sections.push(Section { size: 6, bytes, relocations, ..Section::default() });
        }
        sections.extend(self.parts.iter().map(Part::to_section));
        self.add_relocations(&mut sections[first_hunk.into()..], first_hunk, &layout)?;
        let mut imported = self.import(layout);
        imported.section_sizes = sections.iter().map(|section| section.size).collect();
        Ok((Program { contents: Contents::Relocatable(sections), ..Program::default() }, imported))
    }

    /// The information for an executable that was made from this file, a hunk from each section.
    pub fn describe_hunks(&self, executable: &Executable) -> Result<Imported> {
        let hunks = &executable.sections;
        let extra = hunks.len().checked_sub(self.parts.len());
        // A hunk may come before them that only jumps to the entry.
        let fits = |&first: &usize| {
            hunks[first..].iter().zip(&self.parts).all(|(hunk, part)| part.became(hunk))
        };
        let first_hunk = extra.and_then(|extra| (0..=extra.min(1)).find(fits)).ok_or(OtherBuild)?;
        let mut imported = self.import(self.layout(first_hunk as u16)?);
        imported.section_sizes = hunks.iter().map(|hunk| hunk.size).collect();
        Ok(imported)
    }

    /// The information for S-records or a binary that were made from this file.
    pub fn describe_segments(&self, segments: &[Segment]) -> Result<Imported> {
        for part in self.parts.iter().filter(|part| !part.bytes.is_empty()) {
            let start = u64::from(self.load_address(part));
            let range = start..start + part.bytes.len() as u64;
            let image = trap15_asm::format::binary::image(segments, range, 0)?;
            ensure!(image == part.bytes, OtherBuild);
        }
        Ok(self.import(Layout::default()))
    }

    /// Data that start-up code copies into place is loaded elsewhere than it is used.
    fn load_address(&self, part: &Part) -> u32 {
        let in_segment = self.file.elf_program_headers().iter().find_map(|segment| {
            let offset = part.address.wrapping_sub(segment.p_vaddr(BigEndian));
            (segment.p_type(BigEndian) == elf::PT_LOAD && offset < segment.p_filesz(BigEndian))
                .then(|| segment.p_paddr(BigEndian).wrapping_add(offset))
        });
        in_segment.filter(|_| !part.bytes.is_empty()).unwrap_or(part.address)
    }

    fn layout(&self, first_hunk: u16) -> Result<Layout> {
        ensure!(self.parts.len() < u16::MAX.into(), "it has too many sections");
        let linked = |(part, hunk): (&Part, u16)| LinkedSection {
            address: part.address,
            size: part.size,
            hunk,
        };
        Ok(Layout::new(self.parts.iter().zip(first_hunk..).map(linked).collect()))
    }

    fn part_of(&self, index: SectionIndex) -> Option<usize> {
        self.parts.binary_search_by_key(&index.0, |part| part.index.0).ok()
    }

    /// The linker has already applied each one, so a field only loses its target's address.
    fn add_relocations(&self, hunks: &mut [Section], first: u16, layout: &Layout) -> Result<()> {
        let symbols = self.file.elf_symbol_table();
        for header in self.file.elf_section_table().iter() {
            let Some((list, _)) = header.rela(BigEndian, self.file.data())? else { continue };
            let Some(own) = self.part_of(header.info_link(BigEndian)) else { continue };
            for entry in list {
                let Some(index) = entry.symbol(BigEndian, false) else { continue };
                let symbol = symbols.symbol(index)?;
                // The linker gives a symbol of an empty section, such as `__bss_start`, no hunk.
                let target = symbols.symbol_section(BigEndian, symbol, index)?.map(|section| {
                    let nearest = layout.place(symbol.st_value(BigEndian)).section;
                    let nearest = nearest.map_or(own, |hunk| usize::from(hunk - first));
                    self.part_of(section).unwrap_or(nearest)
                });
                let part = &self.parts[own];
                match (entry.r_type(BigEndian), target) {
                    (elf::R_68K_NONE, _) => {}
                    (elf::R_68K_32 | elf::R_68K_16 | elf::R_68K_8, None) => {}
                    (elf::R_68K_32, Some(target)) => {
                        let offset = entry.r_offset(BigEndian).wrapping_sub(part.address);
                        let field = hunks[own].bytes.get_mut(offset as usize..);
                        let field = field.and_then(<[u8]>::first_chunk_mut);
                        let field = field.context("a relocation lies outside its section")?;
                        let base = self.parts[target].address;
                        *field = u32::from_be_bytes(*field).wrapping_sub(base).to_be_bytes();
                        let target = first + target as u16;
                        hunks[own].relocations.push(Relocation { offset, target });
                    }
                    (elf::R_68K_PC32 | elf::R_68K_PC16 | elf::R_68K_PC8, Some(target))
                        if target == own => {}
                    // Unwind tables are not read by the program itself.
                    _ if part.name.starts_with(".eh_frame") => {}
                    _ => bail!(
                        "at ${:X} it has a short or relative address in another section, which a \
                         loader cannot move; link it without --emit-relocs",
                        entry.r_offset(BigEndian)
                    ),
                }
            }
        }
        Ok(())
    }

    fn import(&self, layout: Layout) -> Imported {
        let mut imported = Imported::default();
        let mut at_zero = Vec::new();
        for symbol in self.file.symbols() {
            let name = symbol.name().unwrap_or_default();
            if name.is_empty() || matches!(symbol.kind(), SymbolKind::Section | SymbolKind::File) {
                continue;
            }
            let (value, is_label) = (symbol.address() as u32, symbol.section_index().is_some());
            let address = if is_label { layout.place(value) } else { Address::absolute(value) };
            if is_label && value == 0 {
                at_zero.push(name);
            }
            if !symbol.is_undefined() {
                // The linker's own marks have no type, and should not hide a variable beside them.
                let is_local = symbol.kind() == SymbolKind::Unknown && name.starts_with(['_', '.']);
                let label = Symbol::label(name.to_owned(), address);
                imported.symbols.push(Symbol { is_label, is_local, ..label });
            }
        }
        let section = |name: &str| {
            let Some(section) = self.file.section_by_name(name) else { return Ok((0, &[][..])) };
            let is_plain = section.compressed_data()?.format == object::CompressionFormat::None;
            ensure!(is_plain, "it is compressed; build without -gz");
            Ok((section.address(), section.data()?))
        };
        let code = |range: Range<u32>| {
            self.parts.iter().find_map(|part| {
                let rest = part.bytes.get(range.start.checked_sub(part.address)? as usize..)?;
                rest.get(..range.len())
            })
        };
        if let Err(error) = dwarf::read(&section, &code, layout, &at_zero, &mut imported) {
            (imported.rows, imported.statements) = Default::default();
            imported.damage = Some(format!("its DWARF cannot be read: {error:#}"));
        }
        imported
    }
}

fn parts<'a>(file: &ElfFile32<'a, BigEndian>, bytes: &'a [u8]) -> Result<Vec<Part<'a>>> {
    let (table, mut parts) = (file.elf_section_table(), Vec::new());
    for (index, header) in table.enumerate() {
        let (flags, kind) = (header.sh_flags(BigEndian), header.sh_type(BigEndian));
        let size = header.sh_size(BigEndian);
        // Notes are for Linux, and the linker leaves them far above the rest.
        if flags.contains(elf::SHF_ALLOC) && size > 0 && kind != elf::SHT_NOTE {
            parts.push(Part {
                index,
                name: str::from_utf8(table.section_name(BigEndian, header)?).unwrap_or_default(),
                kind: match kind {
                    elf::SHT_NOBITS => SectionKind::Bss,
                    _ if flags.contains(elf::SHF_EXECINSTR) => SectionKind::Code,
                    _ => SectionKind::Data,
                },
                address: header.sh_addr(BigEndian),
                size,
                bytes: header.data(BigEndian, bytes)?,
            });
        }
    }
    Ok(parts)
}

impl Part<'_> {
    /// Amiga toolchains ask for a kind of memory in the name: `.MEMF_CHIP`, `.data_chip`, `.bss_c`.
    fn to_section(&self) -> Section {
        let name = self.name.to_ascii_lowercase();
        let memory = match () {
            () if name.contains("chip") || name.ends_with("_c") => MemoryType::Chip,
            () if name.ends_with("memf_fast") => MemoryType::Fast,
            () => MemoryType::Any,
        };
        let (name, bytes) = (self.name.to_owned(), self.bytes.to_vec());
        Section { name, kind: self.kind, memory, size: self.size, bytes, relocations: Vec::new() }
    }

    /// Whether the hunk has this section's size and, apart from addresses, its bytes.
    fn became(&self, hunk: &Section) -> bool {
        // elf2hunk adds a long word to a size that needs no rounding.
        if !(self.size..=self.size + 4).contains(&hunk.size) {
            return false;
        }
        let [own, theirs] = [self.bytes, &hunk.bytes].map(|bytes| {
            let mut bytes = bytes.to_vec();
            bytes.resize(self.size as usize, 0);
            for relocation in &hunk.relocations {
                let field = bytes.iter_mut().skip(relocation.offset as usize).take(4);
                field.for_each(|byte| *byte = 0);
            }
            bytes
        });
        own == theirs
    }
}
