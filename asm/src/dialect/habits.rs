//! Recognises the slip behind an error, such as a habit from another processor or language, and
//! replaces the general help with the cure for it.

use std::ops::Range;

use super::foreign::{LineTexts, is_listed};
use crate::motorola::{
    Cursor, continues_name, is_register, is_space, operation_of, register_named,
};
use crate::{
    Assembly, Diagnostic, Dialect, FileKind, Fix, ProcessorFamily, Span, Symbol, SymbolKind,
    WordKind, parse_number, without_size,
};

/// Each takes a search of the symbols, so only the first errors are looked at.
const MOST_ERRORS: usize = 50;
/// Where a variable can lie: above the 68000's vectors, and within its bus.
const VARIABLE_ADDRESSES: Range<i64> = 0x400..1 << 24;

/// An operation of other processors: its spellings, what to write here, and the statement that
/// surely does the same, with `{}` for the operands, or else nothing.
type ForeignOperation = (&'static str, &'static str, &'static str);

const FOR_68000: &[ForeignOperation] = &[
    ("push pha", "MOVE.L D0,-(SP) pushes a register, and MOVEM several", "MOVE.L {},-(SP)"),
    ("pop pull pla", "MOVE.L (SP)+,D0 pops a register, and MOVEM several", "MOVE.L (SP)+,{}"),
    ("call gosub jal bl", "a subroutine is called with JSR or BSR", "JSR {}"),
    ("ret return", "a subroutine returns with RTS", "RTS"),
    ("iret rti reti", "a handler returns with RTE", "RTE"),
    (
        "mov ld ldr lda li lw load str sta sw store",
        "MOVE loads, stores and copies, and its source comes first: MOVE.L #1,D0",
        "",
    ),
    ("inc", "ADDQ adds a small number: ADDQ.L #1,D0", "ADDQ.L #1,{}"),
    ("dec", "SUBQ subtracts a small number: SUBQ.L #1,D0", "SUBQ.L #1,{}"),
    ("goto j b jump", "BRA or JMP goes to a label", "BRA {}"),
    ("je jz bz", "BEQ branches if equal, or zero", "BEQ {}"),
    ("jne jnz bnz", "BNE branches if not equal, or not zero", "BNE {}"),
    ("jg jge jl jle", "signed numbers are compared with BGT, BGE, BLT and BLE", ""),
    ("ja jae jb jbe", "unsigned numbers are compared with BHI, BHS, BLO and BLS", ""),
    ("xor", "exclusive or is EOR, and its source comes first", ""),
    ("mul imul mult", "MULU multiplies unsigned words, and MULS signed ones", ""),
    ("div idiv", "DIVU divides unsigned numbers, and DIVS signed ones", ""),
    ("shl shr sal sar sll srl", "the shifts are LSL, LSR, ASL and ASR: LSL.L #1,D0", ""),
    ("xchg", "EXG exchanges two registers", "EXG {}"),
    ("halt hlt exit quit", "an EASy68K program ends with SIMHALT, and an Amiga's with RTS", ""),
    ("int syscall ecall svc swi", "a TRAP calls the system", ""),
    ("db dw dd", "data is declared with DC.B, DC.W or DC.L", ""),
    ("resb resw resd", "space is set aside with DS.B, DS.W or DS.L", ""),
];

const FOR_6502: &[ForeignOperation] = &[
    ("push", "PHA pushes A, and PHP the flags", ""),
    ("pop pull", "PLA pulls A, and PLP the flags", ""),
    ("call gosub bsr", "a subroutine is called with JSR", "JSR {}"),
    ("goto", "JMP goes to a label", "JMP {}"),
    ("mov move ld", "LDA, LDX and LDY load a register, and STA, STX and STY store it", ""),
    ("add", "CLC and then ADC add to A", ""),
    ("sub", "SEC and then SBC subtract from A", ""),
    ("xor", "exclusive or is EOR", "EOR {}"),
    ("or", "inclusive or is ORA", "ORA {}"),
    ("je jz", "BEQ branches if equal, or zero", "BEQ {}"),
    ("jne jnz", "BNE branches if not equal, or not zero", "BNE {}"),
];

struct Cure {
    /// In the place of the error's own, where that misleads.
    message: Option<String>,
    help: String,
    /// Bytes of the line, and what to put there.
    edit: Option<(Range<usize>, String)>,
}

impl Cure {
    fn new(help: impl Into<String>, bytes: Range<usize>, text: impl Into<String>) -> Self {
        Self { message: None, help: help.into(), edit: Some((bytes, text.into())) }
    }

    fn saying(self, message: impl Into<String>) -> Self {
        Self { message: Some(message.into()), ..self }
    }
}

pub fn explain_habits(assembly: &mut Assembly) {
    let Assembly { files, diagnostics, dialect, symbols, .. } = assembly;
    let mut lines = LineTexts::new(files);
    let errors = diagnostics.iter_mut().filter(|it| it.severity == crate::Severity::Error);
    for error in errors.take(MOST_ERRORS) {
        let Some(line) = lines.of_error(error) else { continue };
        if files[error.span.line.file.index()].kind != FileKind::Source {
            continue;
        }
        let slip = Slip { dialect: *dialect, symbols, line, error };
        if let Some(Cure { message, help, edit }) = slip.cure() {
            let span = |bytes: Range<usize>| Span {
                start: bytes.start as u32,
                end: bytes.end as u32,
                ..error.span
            };
            error.fix = edit.map(|(bytes, text)| Fix::change(span(bytes), text));
            error.help = Some(help);
            error.message = message.unwrap_or_else(|| std::mem::take(&mut error.message));
        } else if let Some(fix) = &mut error.fix
            && dialect.description().processor == ProcessorFamily::M68000
            && dialect.classify(&fix.text).is_some()
        {
            // Built-in words are suggested in lower case.
            *fix = Fix::change(fix.span, in_case_of(&line[fix.span.columns()], &fix.text));
        }
    }
}

fn in_case_of(model: &str, text: &str) -> String {
    let is_lower = model.bytes().any(|byte| byte.is_ascii_lowercase());
    if is_lower { text.to_ascii_lowercase() } else { text.to_ascii_uppercase() }
}

struct Slip<'a> {
    dialect: Dialect,
    symbols: &'a [Symbol],
    line: &'a str,
    error: &'a Diagnostic,
}

impl Slip<'_> {
    fn cure(&self) -> Option<Cure> {
        match self.dialect.description().processor {
            ProcessorFamily::Mos6502 => self.foreign_operation(FOR_6502),
            // What is wrong in a macro may be an argument, which is not on this line.
            ProcessorFamily::M68000 if self.line.contains('\\') => None,
            ProcessorFamily::M68000 => (self.foreign_operation(FOR_68000))
                .or_else(|| self.foreign_comment())
                .or_else(|| self.quotes())
                .or_else(|| self.foreign_number())
                .or_else(|| self.operands()),
        }
    }

    fn start(&self) -> usize {
        self.error.span.start as usize
    }

    fn symbol(&self, name: &str) -> Option<&Symbol> {
        self.symbols.iter().find(|symbol| symbol.name.eq_ignore_ascii_case(name))
    }

    fn foreign_operation(&self, table: &[ForeignOperation]) -> Option<Cure> {
        let mut cursor = Cursor { line: self.line, at: self.start() };
        let word = cursor.word().text;
        let (_, help, pattern) = table.iter().find(|(names, ..)| is_listed(names, word))?;
        // ACME has by now taken the word for a label.
        let is_own = self.symbol(word).is_some_and(|it| it.kind == SymbolKind::Macro);
        if is_own || !self.error.message.contains("is not an instruction") {
            return None;
        }
        let size = cursor.eat(b'.').then(|| cursor.word().text);
        let mut operands = cursor.after_space();
        let written = operands.take_while(|byte| !is_space(byte) && byte != b';').text;
        if self.dialect.classify(written) == Some(WordKind::Mnemonic) {
            return None;
        }
        let takes_operands = pattern.contains("{}");
        // Only a whole register surely wants the long size.
        let has_size = pattern.contains(".L");
        let has_second = operand(&mut Cursor { line: written, at: 0 }).end < written.len();
        let has_right_operands = match takes_operands {
            true => {
                !written.is_empty()
                    && !written.ends_with(',')
                    && has_second == pattern.starts_with("EXG")
            }
            // `RET 4` also drops arguments.
            false => parse_number(written).is_none(),
        };
        let is_sure = !pattern.is_empty()
            && has_right_operands
            && (!has_size
                || register_named(written).is_some()
                || size.is_some() && !written.contains('/'));
        let sized = pattern.replace(".L", &format!(".{}", size.unwrap_or("L")));
        let text = in_case_of(word, &sized).replace("{}", written);
        let end = if takes_operands { operands.at } else { cursor.at };
        let edit = is_sure.then(|| (self.start()..end, text));
        Some(Cure { message: None, help: (*help).into(), edit })
    }

    fn foreign_comment(&self) -> Option<Cure> {
        let (start, rest) = (self.start(), &self.line[self.start()..]);
        let help = "a comment starts with `;`, or with `*` if nothing comes before it on the line";
        let is_first = self.line[..start].trim().is_empty();
        if rest.starts_with("//") {
            Some(Cure::new(help, start..start + 2, ";"))
        } else if rest.starts_with('/') && self.line[..start].ends_with('/') {
            Some(Cure::new(help, start - 1..start + 1, ";"))
        } else if rest.starts_with("/*") || (is_first && rest.starts_with("# ")) {
            Some(Cure::new(help, start..start + 1, ";"))
        } else {
            None
        }
    }

    fn quotes(&self) -> Option<Cure> {
        const FOREIGN: [char; 6] = ['"', '´', '‘', '’', '“', '”'];
        let rest = &self.line[self.start()..];
        if let Some(inside) = rest.strip_prefix(FOREIGN)
            && self.error.message.starts_with("expected")
        {
            let mut closers = inside.char_indices().filter(|(_, it)| FOREIGN.contains(it));
            let (length, closer) = closers.find(|&(at, closer)| {
                !inside[at + closer.len_utf8()..].starts_with(char::is_alphanumeric)
            })?;
            let end = self.line.len() - inside.len() + length + closer.len_utf8();
            let text = format!("'{}'", inside[..length].replace(['\'', '’'], "''"));
            return Some(Cure::new(self.error.help.clone()?, self.start()..end, text));
        }
        let mut cursor = Cursor { line: self.line, at: self.operand_field()?.start };
        loop {
            cursor.skip_while(|byte| !matches!(byte, b'\'' | b'"' | b';'));
            let quote = cursor.peek();
            if matches!(quote, 0 | b';') || cursor.at > self.start() {
                return None;
            }
            cursor.quoted().ok()?;
            if quote == b'\'' && cursor.peek().is_ascii_alphabetic() {
                let help = "a quote inside a string is written twice: 'it''s'";
                let cure = Cure::new(help, cursor.at - 1..cursor.at, "''");
                return Some(cure.saying("an apostrophe ends this string too early"));
            }
        }
    }

    fn foreign_number(&self) -> Option<Cure> {
        let bytes = self.error.span.columns();
        let word = self.line.get(bytes.clone())?;
        let after = |prefixes: [&str; 2]| prefixes.iter().find_map(|it| word.strip_prefix(it));
        let has_radix = |radix| move |digits: &&str| u32::from_str_radix(digits, radix).is_ok();
        let hex = after(["0x", "0X"]).or(word.strip_suffix(['h', 'H'])).filter(has_radix(16));
        // A short number that ends in B is more likely hexadecimal.
        let suffixed = word.strip_suffix(['b', 'B']).filter(|digits| digits.len() >= 4);
        let binary = after(["0b", "0B"]).or(suffixed).filter(has_radix(2));
        let (help, text) = match (hex, binary) {
            _ if !word.starts_with(|first: char| first.is_ascii_digit()) => return None,
            (Some(digits), _) => ("a hexadecimal number starts with $", format!("${digits}")),
            (_, Some(digits)) => ("a binary number starts with %", format!("%{digits}")),
            _ => return None,
        };
        Some(Cure::new(format!("{help}: {text}"), bytes, text))
    }

    /// From the first operand to the end of the line.
    fn operand_field(&self) -> Option<Range<usize>> {
        let operation = operation_of(self.line);
        self.dialect.classify(operation.text)?;
        let mut cursor = Cursor { line: self.line, at: operation.columns.end as usize };
        if cursor.eat(b'.') {
            cursor.word();
        }
        Some(cursor.after_space().at..self.line.len())
    }

    fn operands(&self) -> Option<Cure> {
        if self.dialect.classify(operation_of(self.line).text) != Some(WordKind::Mnemonic) {
            return None;
        }
        let mut cursor = Cursor { line: self.line, at: self.operand_field()?.start };
        let source = operand(&mut cursor);
        let destination = cursor.spaced_comma().then(|| operand(&mut cursor));
        let mut both = [source.clone()].into_iter().chain(destination);
        let blamed = both.find(|bytes| (bytes.start..=bytes.end).contains(&self.start()))?;
        (self.misspelt_register(blamed.clone()))
            .or_else(|| self.foreign_mode(blamed))
            .or_else(|| self.stray_space(source.start))
            .or_else(|| self.misplaced_hash(source))
    }

    /// A space in the place of the comma, or spaces round an operator in the first operand.
    fn stray_space(&self, first: usize) -> Option<Cure> {
        const OPERATORS: [char; 4] = ['+', '-', '*', '/'];
        let help = self.error.help.as_ref().filter(|it| it.starts_with("a space ends"))?;
        let code = self.line[first..].split(';').next()?.trim_end();
        if let [source, destination] = code.split_ascii_whitespace().collect::<Vec<_>>()[..]
            && is_register(destination)
        {
            let mended = format!("{source},{destination}");
            return Some(Cure::new(help, first..first + code.len(), mended));
        }
        let (source, _) = code.split_once(',').filter(|(it, _)| !it.contains(['\'', '"']))?;
        let pieces: Vec<_> = source.split_ascii_whitespace().collect();
        let is_joined =
            |pair: &[&str]| pair[0].ends_with(OPERATORS) != pair[1].starts_with(OPERATORS);
        let is_calculation = pieces.len() > 1 && pieces.windows(2).all(is_joined);
        is_calculation.then(|| Cure::new(help, first..first + source.len(), pieces.concat()))
    }

    /// A letter O for a zero, or an l or I for a one.
    fn misspelt_register(&self, operand: Range<usize>) -> Option<Cure> {
        let mut cursor = Cursor { line: &self.line[..operand.end], at: operand.start };
        while cursor.at < operand.end && cursor.peek() != b'\'' {
            let (start, word) = (cursor.at, cursor.word().text);
            let (digit, name) = match word.as_bytes() {
                [b'a' | b'A' | b'd' | b'D', b'o' | b'O'] => ('0', "a zero"),
                [b'a' | b'A' | b'd' | b'D', b'l' | b'L' | b'I'] => ('1', "a one"),
                _ => {
                    cursor.skip_while(|byte| !continues_name(byte) && byte != b'\'');
                    continue;
                }
            };
            if self.symbol(word).is_none() && !self.line[..start].ends_with(['#', '.']) {
                let register = format!("{}{digit}", &word[..1]);
                let help =
                    format!("did you mean `{register}`, with {name} in place of the letter?");
                let cure = Cure::new(help, start..cursor.at, register);
                return Some(cure.saying(format!("`{word}` is not defined")));
            }
        }
        None
    }

    fn foreign_mode(&self, operand: Range<usize>) -> Option<Cure> {
        let text = &self.line[operand.clone()];
        let between = |open, close| text.strip_prefix(open)?.strip_suffix(close);
        let is_pointer = |name: &&str| is_register(name) && !name.starts_with(['d', 'D']);
        let stepped = "an address register steps up after its use, as in (A0)+, or down before it, \
                       as in -(A0)";
        let (help, mended) = if let Some(name) = between("+(", ")").filter(is_pointer) {
            (stepped, format!("({name})+"))
        } else if let Some(name) = between("(", ")-").filter(is_pointer) {
            (stepped, format!("-({name})"))
        } else {
            let inside = between("[", "]").or(between("(", ")"))?;
            let (name, offset) = inside.split_at(inside.find(['+', '-']).unwrap_or(inside.len()));
            let offset = offset.strip_prefix('+').unwrap_or(offset);
            let has_register = offset.split(['+', '-', '*', '.']).any(is_register);
            let mended = match has_register {
                true if is_register(without_size(offset)) => format!("({name},{offset})"),
                true => return None,
                false => format!("{offset}({name})"),
            };
            if !is_pointer(&name) || mended == text {
                return None;
            }
            ("memory is reached as (A0), with an offset as 4(A0), or an index as (A0,D0)", mended)
        };
        let message = format!("`{}` is not an addressing mode", crate::engine::excerpt(text));
        Some(Cure::new(help, operand, mended).saying(message))
    }

    fn misplaced_hash(&self, source: Range<usize>) -> Option<Cure> {
        let (text, help) = (&self.line[source.clone()], self.error.help.as_deref()?);
        let constant = self.symbol(text).filter(|symbol| symbol.kind == SymbolKind::Constant);
        let value = parse_number(text).or(constant.map(|symbol| symbol.value.into()));
        // Textbooks put variables at plain addresses, and `ADD $2000,$2002` means their contents.
        let may_be_variable = help.starts_with("go through")
            && value.is_some_and(|value| VARIABLE_ADDRESSES.contains(&value));
        let is_number = (value.is_some() || text.starts_with('\'')) && !may_be_variable;
        if help.starts_with("leave out the #") {
            Some(Cure::new(help, source, text.strip_prefix('#')?))
        } else if is_number && (help.contains("needs #") || help.starts_with("go through")) {
            let help = "a number needs # before it, or it is an address";
            Some(Cure::new(help, source, format!("#{text}")))
        } else {
            None
        }
    }
}

/// Up to a space, a comment, or a comma outside brackets.
fn operand(cursor: &mut Cursor) -> Range<usize> {
    let (start, mut depth) = (cursor.at, 0);
    while !cursor.at_end() && (depth > 0 || cursor.peek() != b',') {
        depth += i32::from(matches!(cursor.peek(), b'(' | b'['));
        depth -= i32::from(matches!(cursor.peek(), b')' | b']'));
        cursor.at += 1;
    }
    start..cursor.at
}
