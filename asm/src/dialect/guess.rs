//! Tells the dialects apart by their words.

use crate::motorola::operation_of;
use crate::{Dialect, WordKind};

/// More lines than this add nothing to the verdict.
const LINES: usize = 5000;

/// Chip registers, library calls and system includes, as they look without spaces or capitals.
const AMIGA_MARKS: [&str; 9] =
    ["$dff", "$bfe", "$bfd", "_lvo", "4.w,a6", "jsr-", ".library", "hardware/", "exec/"];

impl Dialect {
    /// The dialect that a text's directives and mnemonics point to, if they point to one.
    pub fn guess(text: &str) -> Option<Self> {
        let mut evidence = Evidence::default();
        text.lines().take(LINES).for_each(|line| evidence.weigh(line));
        let Evidence { m68000, acme, easy68k, devpac } = evidence;
        if acme > m68000 {
            Some(Self::Acme)
        } else if easy68k > devpac || text.contains("*~Font name~") {
            Some(Self::Easy68k)
        } else {
            (m68000 > 0).then_some(if devpac > 0 { Self::Devpac } else { Self::Easy68k })
        }
    }
}

#[derive(Default)]
struct Evidence {
    m68000: u32,
    acme: u32,
    easy68k: u32,
    devpac: u32,
}

impl Evidence {
    fn weigh(&mut self, line: &str) {
        let code = line.split(';').next().unwrap_or("");
        let compact: String = code.split_whitespace().collect::<String>().to_ascii_lowercase();
        if compact.starts_with("*=") {
            self.acme += 1;
        }
        if compact.starts_with('*') {
            return;
        }
        let operation = operation_of(code).text.to_ascii_lowercase();
        let [easy68k, devpac] = [Dialect::Easy68k, Dialect::Devpac].map(|dialect| {
            dialect.classify(&operation).is_some_and(|kind| kind != WordKind::Register)
        });
        let acme = code.split_whitespace().take(2).any(|word| {
            matches!(Dialect::Acme.classify(word), Some(WordKind::Mnemonic | WordKind::Directive))
        });
        self.acme += u32::from(acme && !easy68k && !devpac);
        if acme || !(easy68k || devpac) {
            return;
        }
        self.m68000 += 1;
        let named_section = operation == "section" && compact.contains(',');
        let is_amiga = AMIGA_MARKS.iter().any(|mark| compact.contains(mark));
        self.easy68k += u32::from(!devpac) + 2 * u32::from(compact.ends_with("trap#15"));
        self.devpac += u32::from(!easy68k || named_section || is_amiga);
    }
}
