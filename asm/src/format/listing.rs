//! The `.L68` listing, which is also all that is known of the source of a bare `.S68`.

use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::encode::m68000::Size;
use crate::motorola::operation_of;
use crate::{
    Address, Assembly, FileId, FileKind, ItemFormat, Line, MapEntry, MapKind, Program, Severity,
    SourceBreakpoint, SourceFile, SourceMap, Span, Symbol, SymbolKind,
};

/// Where a row's source text begins.
const SOURCE_COLUMN: usize = 40;
const SYMBOLS_HEADING: &str = "SYMBOL TABLE INFORMATION";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("no line of it has an address and a line number")]
    NotAListing,
    #[error("its line {0} shows other code than the program has, so it is of another build")]
    OtherBuild(u32),
}

/// The listing's text, with `created` as its date; `None` unless the options asked for one.
pub fn write(assembly: &Assembly, created: &str) -> Option<String> {
    let body = &assembly.listing.as_ref()?.body;
    let start = assembly.program.start.map_or(0, |start| start.offset);
    let count = |severity, noun: &str| match assembly
        .diagnostics
        .iter()
        .filter(|said| said.severity == severity)
        .count()
    {
        0 => format!("No {noun}s"),
        1 => format!("1 {noun}"),
        many => format!("{many} {noun}s"),
    };
    let (errors, warnings) = (count(Severity::Error, "error"), count(Severity::Warning, "warning"));
    let mut text = format!(
        "{start:08X} Starting Address\nAssembler used: Trap15 {}\nCreated On: {created}\n\n{body}\n\
         {errors} detected\n{warnings} generated\n\n\n\
         {SYMBOLS_HEADING}\nSymbol-name         Value\n{:-<25}\n",
        env!("CARGO_PKG_VERSION"),
        ""
    );
    let mut rows: Vec<_> = assembly
        .symbols
        .iter()
        .map(|symbol| (listed_name(assembly, symbol), symbol.value))
        .collect();
    rows.sort_by(|(one, _), (other, _)| {
        let is_odd = |name: &str| !name.starts_with(|first: char| first.is_ascii_alphabetic());
        (is_odd(one), one).cmp(&(is_odd(other), other))
    });
    for (name, value) in rows {
        let _ = writeln!(text, "{name:18}  {value:X}");
    }
    Some(text)
}

fn listed_name(assembly: &Assembly, symbol: &Symbol) -> String {
    match assembly.dialect {
        crate::Dialect::Easy68k => symbol.name.replace('.', ":").to_ascii_uppercase(),
        _ => symbol.name.clone(),
    }
}

/// A numbered line of a listing.
struct Row<'t> {
    line: Line,
    address: u32,
    is_data: bool,
    code: &'t str,
    text: &'t str,
    source: &'t str,
}

impl<'t> Row<'t> {
    fn parse(text: &'t str, number: u32) -> Option<Self> {
        let address = u32::from_str_radix(text.get(..8)?, 16).ok()?;
        text.get(32..38)?.trim_start().parse::<u32>().ok()?;
        // EASy68K may repeat the address and code of an include's last line beside this mark.
        if text.ends_with("- end include --------------------") {
            return None;
        }
        let marked = &text[38..];
        let source = marked.trim_start_matches(['m', 's']);
        let source =
            if source.len() == marked.len() { text.get(SOURCE_COLUMN..) } else { source.get(1..) };
        Some(Self {
            line: Line { file: FileId::MAIN, number },
            address,
            is_data: text.as_bytes()[8] == b'=',
            code: text.get(10..32)?.trim_end(),
            text,
            source: source.unwrap_or(""),
        })
    }

    /// What the row puts in memory. Rows of unexpanded macros and structures show no code, so
    /// their extent is known only from the next row's address.
    fn entry(&self, next_address: Option<u32>) -> Option<MapEntry> {
        let shown = self.code.bytes().filter(u8::is_ascii_hexdigit).count() as u32 / 2;
        let to_next = next_address.and_then(|next| next.checked_sub(self.address));
        let operation = operation_of(self.source).text.to_ascii_lowercase();
        let has_code = self.code.starts_with(|first: char| first.is_ascii_hexdigit());
        let (kind, len) = match &*operation {
            _ if has_code && self.is_data && self.code.ends_with("...") => {
                (MapKind::Data, to_next.unwrap_or(shown))
            }
            _ if has_code => (if self.is_data { MapKind::Data } else { MapKind::Code }, shown),
            _ if self.is_data || !self.code.is_empty() => return None,
            "ds" => (MapKind::Reserved, to_next?),
            "incbin" => (MapKind::Data, to_next?),
            "" | "org" | "section" | "offset" | "include" | "reg" | "end" | "opt" | "memory"
            | "endc" | "endm" => return None,
            _ => (MapKind::Code, to_next.filter(|&len| (2..0x1000).contains(&len))?),
        };
        let address = Address::absolute(self.address);
        (len > 0).then_some(MapEntry {
            address,
            len,
            kind,
            item: self.item_format(),
            line: self.line,
            site: self.line,
            expansion: None,
        })
    }

    fn item_format(&self) -> ItemFormat {
        let operation = operation_of(self.source);
        if !["dc", "dcb", "ds"].iter().any(|name| operation.is(name)) {
            return ItemFormat::BYTES;
        }
        let size = match self.source.as_bytes()[operation.columns.end as usize..] {
            [b'.', letter, ..] => Size::from_letter(letter),
            _ => None,
        };
        ItemFormat::m68000(size.unwrap_or(Size::Word))
    }

    /// The label that the row defines, and where it is written.
    fn label(&self) -> Option<(&'t str, Span)> {
        let word = self
            .source
            .trim_start()
            .split([' ', '\t', ':', ';'])
            .next()
            .filter(|word| !word.is_empty())?;
        let rest = self.source.trim_start();
        let start = (self.text.len() - rest.len()) as u32;
        let is_label = rest.len() == self.source.len() || rest[word.len()..].starts_with(':');
        is_label.then_some((word, Span { line: self.line, start, end: start + word.len() as u32 }))
    }
}

/// Joins a program read from S-records with its listing. The listing becomes the one source
/// file, and gives the source map, the symbols and the simulator's options.
pub fn read(path: &Path, text: Arc<str>, mut program: Program) -> Result<Assembly, Error> {
    let rows: Vec<_> =
        text.lines().zip(1..).filter_map(|(text, number)| Row::parse(text, number)).collect();
    if rows.is_empty() {
        return Err(Error::NotAListing);
    }
    check_code(&rows, &program)?;
    let mut entries = Vec::new();
    let mut breaks = false;
    for (index, row) in rows.iter().enumerate() {
        let says = |command: &str| {
            row.source.get(..command.len()).is_some_and(|start| start.eq_ignore_ascii_case(command))
        };
        breaks |= says("*[sim68k]break");
        program.simulator.bit_fields |= says("*[sim68k]bitfield");
        program.simulator.simhalt_off |= says("*[sim68k]simhalt_off");
        if let Some(entry) = row.entry(rows.get(index + 1).map(|next| next.address)) {
            if entry.kind == MapKind::Code && std::mem::take(&mut breaks) {
                program.breakpoints.push(SourceBreakpoint::before(entry.address));
            }
            entries.push(entry);
        }
    }
    let symbols = read_symbols(&text, &rows);
    let files =
        vec![SourceFile { path: path.to_owned(), kind: FileKind::Source, text: text.clone() }];
    Ok(Assembly {
        files,
        program,
        symbols,
        map: SourceMap::new(entries, Vec::new()),
        ..Assembly::default()
    })
}

/// Each listed instruction must begin with the word that the program has at its address.
fn check_code(rows: &[Row], program: &Program) -> Result<(), Error> {
    let mut segments: Vec<_> = program.segments().iter().collect();
    segments.sort_by_key(|segment| segment.address);
    // Where ORG ranges overlap, a listing rightly shows code that was replaced. EASy68K's own files
    // write the first word of SIMHALT twice, which is no such overlap.
    let overlaps = segments.windows(2).any(|pair| pair[0].end() > u64::from(pair[1].address) + 2);
    if overlaps || segments.is_empty() {
        return Ok(());
    }
    for row in rows.iter().filter(|row| !row.is_data) {
        let Some(listed) = row.code.get(..4).and_then(|word| u16::from_str_radix(word, 16).ok())
        else {
            continue;
        };
        let before =
            &segments[..segments.partition_point(|segment| segment.address <= row.address)];
        let word = before
            .last()
            .and_then(|it| it.bytes.get((row.address - it.address) as usize..)?.first_chunk());
        if word != Some(&listed.to_be_bytes()) {
            return Err(Error::OtherBuild(row.line.number));
        }
    }
    Ok(())
}

fn read_symbols(text: &str, rows: &[Row]) -> Vec<Symbol> {
    let labelled = rows.iter().filter_map(|row| {
        row.label().map(|(name, span)| (name.to_ascii_uppercase(), (row, name, span)))
    });
    let definitions: FxHashMap<_, _> = labelled.collect();
    let symbol = |line: &str| {
        let (name, value) = line.split_once(' ')?;
        let value = u32::from_str_radix(value.trim(), 16).ok()?;
        let definition = definitions.get(name);
        let kind = match definition
            .map(|(row, ..)| operation_of(row.source).text.to_ascii_lowercase())
            .as_deref()
        {
            Some("equ") => SymbolKind::Constant,
            Some("set") => SymbolKind::Variable,
            Some("reg") => SymbolKind::Registers,
            Some("macro") => SymbolKind::Macro,
            _ => SymbolKind::Label,
        };
        Some(Symbol {
            name: definition.map_or(name, |&(_, written, _)| written).replace(':', "."),
            scope_len: name.find(':').unwrap_or(0),
            kind,
            value,
            section: None,
            definition: definition.map(|&(.., span)| span),
            uses: Vec::new(),
        })
    };
    text.lines().skip_while(|line| line.trim_end() != SYMBOLS_HEADING).filter_map(symbol).collect()
}
