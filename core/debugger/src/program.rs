//! A build and its debug information, at the addresses where it was loaded.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use sha2::{Digest, Sha256};
use trap15_asm::{Line, MapEntry, MapKind};
use trap15_machine::{Access, Processor};
use trap15_project::Build;

use super::expression::Names;
use super::structure::Structures;
use super::{DebugInfo, DebugSymbol, DebugSymbolKind, Expression, ExpressionError, NumberType};

/// A line of a source file.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Location {
    pub path: PathBuf,
    /// Counted from 1.
    pub line: u32,
}

impl std::fmt::Display for Location {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}:{}", self.path.file_name().unwrap_or_default().display(), self.line)
    }
}

#[derive(Debug)]
pub struct LoadedProgram {
    pub build: Arc<Build>,
    pub info: DebugInfo,
    pub(super) section_addresses: Option<Vec<u32>>,
    loaded_image: OnceLock<trap15_asm::Program>,
    structures: OnceLock<Structures>,
}

impl LoadedProgram {
    /// Without `section_addresses`, a relocatable program has lines and names but no addresses.
    pub fn new(build: Arc<Build>, section_addresses: Option<Vec<u32>>) -> Self {
        let mut info = match &build.imported {
            Some(imported) => DebugInfo::from_imported(imported),
            None => DebugInfo::from_assembly(&build.assembly),
        };
        // A disk may go on to start another program than the one that the information is for.
        let fits =
            |addresses: &&Vec<u32>| !info.is_partial || addresses.len() == info.sections.len();
        if let Some(addresses) =
            section_addresses.as_ref().filter(fits).filter(|_| info.awaits_loader())
        {
            info.relocate(addresses);
        }
        Self {
            build,
            info,
            section_addresses,
            loaded_image: OnceLock::new(),
            structures: OnceLock::new(),
        }
    }

    /// Whether it lies in a cartridge's banks.
    pub fn is_banked(&self) -> bool {
        self.build.assembly.banked.is_some()
    }

    /// The program's bytes as the loader left them in memory, or in their banks.
    pub fn image(&self) -> trap15_asm::Program {
        if let Some(banked) = &self.build.assembly.banked {
            return trap15_asm::Program::absolute(banked.segments.clone());
        }
        let mut image = self.build.assembly.program.clone();
        if let Some(addresses) = &self.section_addresses {
            image.relocate(addresses);
        }
        image
    }

    /// Whether the program was loaded with these bytes at `address`.
    pub(super) fn holds(&self, address: u32, bytes: &[u8]) -> bool {
        self.loaded_image.get_or_init(|| self.image()).segments().iter().any(|segment| {
            let rest = segment.bytes.get(address.wrapping_sub(segment.address) as usize..);
            rest.is_some_and(|rest| rest.starts_with(bytes))
        })
    }

    pub(super) fn structures(&self) -> &Structures {
        self.structures.get_or_init(|| Structures::of(self))
    }

    pub fn processor(&self) -> Processor {
        self.build.project.target.processor()
    }

    /// The SHA-256 of the program's bytes and their addresses.
    pub(super) fn fingerprint(&self) -> [u8; 32] {
        self.fingerprint_of(&self.image())
    }

    /// Whether it is this program's fingerprint, from before or after a ROM loaded it.
    pub(super) fn has_fingerprint(&self, fingerprint: [u8; 32]) -> bool {
        [self.fingerprint(), self.fingerprint_of(&self.build.assembly.program)]
            .contains(&fingerprint)
    }

    fn fingerprint_of(&self, image: &trap15_asm::Program) -> [u8; 32] {
        let mut hash = Sha256::new_with_prefix(self.build.file.as_deref().unwrap_or_default());
        for segment in image.segments() {
            hash.update(segment.address.to_be_bytes());
            hash.update(&segment.bytes);
        }
        hash.finalize().into()
    }

    /// Hex with as many digits as this processor's addresses have, after any bank: `03:8000`.
    pub fn hex(&self, address: u32) -> String {
        let processor = self.processor();
        let digits =
            format!("{:01$X}", address & processor.last_address(), processor.address_digits());
        match processor.bank_of(address) {
            Some(bank) => format!("{bank:02X}:{digits}"),
            None => digits,
        }
    }

    /// Whether `address` is known to lie in the program's code or data.
    pub fn contains(&self, address: u32) -> bool {
        self.entry_at(address).is_some()
            || self.info.sections.iter().any(|section| section.contains(address))
    }

    /// The row of the line table that covers `address`.
    pub fn entry_at(&self, address: u32) -> Option<&MapEntry> {
        self.info.lines.at(self.processor().wrap(address))
    }

    pub fn location(&self, line: Line) -> Location {
        Location { path: self.info.file(line.file).path.clone(), line: line.number }
    }

    /// The line to show for an address: inside a macro, its body; at a macro's start, its call.
    pub fn line_of(&self, address: u32) -> Option<Line> {
        let entry = self.entry_at(address)?;
        Some(if self.starts_macro(entry) { entry.site } else { entry.line })
    }

    pub fn locate(&self, address: u32) -> Option<Location> {
        self.line_of(address).map(|line| self.location(line))
    }

    /// Such as "main.s:12 wrote score".
    pub fn describe_access(&self, pc: u32, access: Access, address: u32) -> String {
        let verb = if access == Access::Read { "read" } else { "wrote" };
        let by = self.locate(pc).map_or_else(|| self.describe(pc), |it| it.to_string());
        format!("{by} {verb} {}", self.describe(address))
    }

    /// Whether `entry` is the first thing that a macro call made.
    pub(super) fn starts_macro(&self, entry: &MapEntry) -> bool {
        entry.site != entry.line && self.info.lines.on_line(entry.site).next() == Some(entry)
    }

    /// As the build read it.
    pub fn text_of(&self, path: &Path) -> Option<&str> {
        self.info.file(self.info.file_id(path)?).text()
    }

    /// Empty if the file's text is not at hand.
    pub fn line_text(&self, line: Line) -> &str {
        self.info.file(line.file).line(line.number).unwrap_or_default()
    }

    /// Where a breakpoint on this line belongs: the first line from there on that has code, and
    /// that line's first instruction each time it was assembled.
    pub fn code_from(&self, path: &Path, line: u32) -> Option<(u32, Vec<u32>)> {
        let DebugInfo { lines, statements, .. } = &self.info;
        let wanted = Line { file: self.info.file_id(path)?, number: line };
        let (line, starts) = match statements.is_compiled(wanted.file) {
            true => statements.breakpoints_from(wanted)?,
            false => lines.next_code_line(wanted).map(|it| (it, lines.statement_starts(it)))?,
        };
        let loaded = starts.into_iter().filter(|start| start.section.is_none());
        Some((line.number, loaded.map(|start| start.offset).collect()))
    }

    /// The lowest address of the first line from `wanted` on that has code, once that is loaded.
    pub fn first_instruction(&self, wanted: Line) -> Option<u32> {
        let starts = self.info.lines.statement_starts(self.info.lines.next_code_line(wanted)?);
        starts.into_iter().filter(|start| start.section.is_none()).map(|start| start.offset).min()
    }

    /// Whether the file is one that a compiler translated.
    pub fn is_compiled(&self, path: &Path) -> bool {
        self.info.file_id(path).is_some_and(|file| self.info.statements.is_compiled(file))
    }

    /// The symbol with this name, in this letter case if there is one.
    pub fn symbol(&self, name: &str) -> Option<&DebugSymbol> {
        let symbols = &self.info.symbols;
        // Many compilers put `_` before a C name.
        let c_name = || symbols.named(&format!("_{name}")).filter(|_| self.info.is_partial);
        let exact = symbols.named(name).filter(|symbol| symbol.name == name);
        exact.or_else(c_name).or_else(|| symbols.named(name))
    }

    /// If `name` labels data, how each item of it is stored.
    pub fn item_type(&self, name: &str) -> Option<NumberType> {
        Some(self.symbol(name)?.variable?.item)
    }

    /// If `name` labels data, the size of one item of it in bytes.
    pub fn variable_size(&self, name: &str) -> Option<u32> {
        self.item_type(name).map(|item| item.bytes.into())
    }

    /// The watch for `name`. For a variable that is its content, not its address.
    pub fn watch_expression(&self, name: &str) -> String {
        if self.is_compound(name) { name.to_owned() } else { self.first_item(name) }
    }

    fn first_item(&self, name: &str) -> String {
        let suffix = self.item_type(name).map_or("", |item| item.suffix(self.processor()));
        format!("{name}{suffix}")
    }

    /// A line's text without its indentation, for a narrow column.
    pub fn line_summary(&self, line: Line) -> String {
        self.line_text(line).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// Where the program's data begins.
    pub fn first_variable(&self) -> Option<u32> {
        let is_data =
            |entry: &&MapEntry| entry.kind != MapKind::Code && entry.address.section.is_none();
        self.info.lines.entries().iter().find(is_data).map(|entry| entry.address.offset)
    }

    pub fn label_at(&self, address: u32) -> Option<String> {
        let label = self.info.symbols.label_before(address).filter(|label| label.value == address);
        label.map(|label| label.name.clone())
    }

    /// An address of the program as `label` or `label+4`.
    pub fn name_of(&self, address: u32) -> Option<String> {
        let label = self.info.symbols.label_before(address)?;
        let is_in_bank = self.processor().bank_of(label.value) == self.processor().bank_of(address);
        match address - label.value {
            0 => Some(label.name.clone()),
            offset => {
                (is_in_bank && self.contains(address)).then(|| format!("{}+{offset}", label.name))
            }
        }
    }

    /// An address by its name or, outside the program, in hex.
    pub fn describe(&self, address: u32) -> String {
        self.name_of(address).unwrap_or_else(|| format!("${}", self.hex(address)))
    }

    /// A message with the label after each address of the program that it gives with all its digits.
    pub fn with_labels(&self, message: &str) -> String {
        let mut pieces = message.split('$');
        let mut labelled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let length = piece.bytes().take_while(u8::is_ascii_alphanumeric).count();
            let (digits, rest) = piece.split_at(length);
            let address = u32::from_str_radix(digits, 16).ok();
            let address = address.filter(|&it| digits == self.hex(it) && self.contains(it));
            let label = address.and_then(|it| self.name_of(it));
            let label = label.map_or(String::new(), |label| format!(" ({label})"));
            labelled += &format!("${digits}{label}{rest}");
        }
        labelled
    }

    /// Reads an expression over this program's registers, flags and symbols.
    pub fn parse(&self, text: &str) -> Result<Expression, ExpressionError> {
        Expression::parse(text, self.processor(), self)
    }

    /// As [`Self::parse`], but a variable's bare name stands for its content, and `(a0)` for memory.
    pub fn parse_watch(&self, text: &str) -> Result<Expression, ExpressionError> {
        let indirect = Expression::indirect(text.trim(), self.processor(), self);
        indirect.map_or_else(|| self.parse(&self.first_item(text.trim())), Ok)
    }

    /// As [`Self::parse`], but an operand such as `16(a6)` stands for its address.
    pub fn parse_address(&self, text: &str) -> Result<Expression, ExpressionError> {
        let address = Expression::operand_address(text.trim(), self.processor(), self);
        address.map_or_else(|| self.parse(text), Ok)
    }
}

impl Names for LoadedProgram {
    fn item(&self, name: &str) -> Option<NumberType> {
        let structures = || self.symbol(name).map(|_| self.structures());
        let field = || Some(structures()?.field(name).filter(|field| field.count > 0)?.item);
        let used = || Some(NumberType::native(structures()?.used_width(name)?, self.processor()));
        self.item_type(name).or_else(field).or_else(used)
    }

    fn value(&self, name: &str) -> Option<i64> {
        let symbol = self.symbol(name).filter(|symbol| symbol.section.is_none())?;
        Some(match symbol.kind {
            DebugSymbolKind::Label => symbol.value.into(),
            DebugSymbolKind::Constant => symbol.value.cast_signed().into(),
        })
    }
}
