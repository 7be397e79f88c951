//! Tells the dialects apart by their words.

use crate::motorola::{continues_name, operation_of};
use crate::{Dialect, WordKind};

/// More lines than this add nothing to the verdict.
const LINES: usize = 5000;

/// Chip registers, library calls and system includes, as they look without spaces or capitals.
const AMIGA_MARKS: [&str; 9] =
    ["$dff", "$bfe", "$bfd", "_lvo", "4.w,a6", "jsr-", ".library", "hardware/", "exec/"];

/// A lead of this much settles it.
const DECISIVE: u32 = 10;

impl Dialect {
    /// The dialect that a text's directives and mnemonics point to. Plain 68000 code, which
    /// either of its dialects could hold, points to none.
    pub fn guess(text: &str) -> Option<Self> {
        let mut evidence = Evidence::default();
        for line in text.lines().take(LINES) {
            evidence.weigh(line);
            if evidence.leader().is_some_and(|(_, lead)| lead >= DECISIVE) {
                break;
            }
        }
        evidence.leader().map(|(dialect, _)| dialect)
    }
}

#[derive(Default)]
struct Evidence {
    m68000: u32,
    acme: u32,
    easy68k: u32,
    devpac: u32,
    constants: bool,
    /// The current line without spaces or capitals.
    compact: String,
}

impl Evidence {
    /// The likeliest dialect, and by how much.
    fn leader(&self) -> Option<(Dialect, u32)> {
        let leads = [
            (Dialect::Acme, self.acme.saturating_sub(self.m68000)),
            (Dialect::Easy68k, self.easy68k.saturating_sub(self.devpac)),
            (Dialect::Devpac, self.devpac.saturating_sub(self.easy68k)),
        ];
        leads.into_iter().find(|&(_, lead)| lead > 0)
    }

    fn weigh(&mut self, line: &str) {
        let code = &line[..memchr::memchr(b';', line.as_bytes()).unwrap_or(line.len())];
        let compact = &mut self.compact;
        compact.clear();
        compact.extend(code.split_ascii_whitespace());
        compact.make_ascii_lowercase();
        if compact.starts_with("*=") {
            self.acme += 1;
        }
        if compact.is_empty() || compact.starts_with('*') {
            return;
        }
        let operation = operation_of(code).text;
        // Only Devpac and ACME define a constant with `=`, and the mnemonics tell those two apart.
        let label_len = compact.bytes().take_while(|&byte| continues_name(byte)).count();
        if operation.is_empty() && compact[label_len..].starts_with('=') {
            self.constants = true;
        }
        let [easy68k, devpac] = [Dialect::Easy68k, Dialect::Devpac].map(|dialect| {
            dialect.classify(operation).is_some_and(|kind| kind != WordKind::Register)
        });
        let acme = code.split_ascii_whitespace().take(2).any(|word| {
            matches!(Dialect::Acme.classify(word), Some(WordKind::Mnemonic | WordKind::Directive))
        });
        self.acme += u32::from(acme && !easy68k && !devpac);
        if acme || !(easy68k || devpac) {
            return;
        }
        self.m68000 += 1;
        self.devpac += u32::from(std::mem::take(&mut self.constants));
        let named_section = operation.eq_ignore_ascii_case("section") && compact.contains(',');
        let is_amiga = AMIGA_MARKS.iter().any(|mark| compact.contains(mark));
        let is_easy68k = compact.ends_with("trap#15") || compact.ends_with("org$1000");
        self.easy68k += u32::from(!devpac) + 2 * u32::from(is_easy68k);
        self.devpac += u32::from(!easy68k || named_section || is_amiga);
    }
}
