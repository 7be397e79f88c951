//! As much of Commodore BASIC 2 as it takes to write a `SYS` line, and to tell where one leads.

/// Where BASIC keeps its program.
pub const BASIC_START: u16 = 0x0801;

const END: u8 = 0x80;
const DATA: u8 = 0x83;
const REM: u8 = 0x8F;
const STOP: u8 = 0x90;
pub const SYS: u8 = 0x9E;
const NEW: u8 = 0xA2;
const PLUS: u8 = 0xAA;
const MINUS: u8 = 0xAB;
const TIMES: u8 = 0xAC;
const DIVIDE: u8 = 0xAD;
/// Power, AND, OR and the comparisons.
const OTHER_OPERATORS: std::ops::RangeInclusive<u8> = 0xAE..=0xB3;
const PEEK: u8 = 0xC2;
const PI: u8 = 0xFF;
/// BASIC reaches no further into a line, and brackets can nest no deeper.
const LONGEST_LINE: usize = 255;

/// The whole program `10 SYS address`, to be stored at `origin`.
pub fn sys_line(origin: u16, address: i64) -> Vec<u8> {
    const LINE_NUMBER: u8 = 10;
    let digits = address.to_string();
    let [low, high] = origin.wrapping_add(6 + digits.len() as u16).to_le_bytes();
    [&[low, high, LINE_NUMBER, 0, SYS], digits.as_bytes(), &[0; 3]].concat()
}

/// The keywords that begin the statements of a tokenised line, without remarks and data.
pub fn keywords(line: &[u8]) -> impl Iterator<Item = u8> {
    let mut quoted = false;
    let statements = line.split(move |&byte| {
        quoted ^= byte == b'"';
        !quoted && byte == b':'
    });
    let firsts = statements.filter_map(|statement| statement.trim_ascii_start().first().copied());
    firsts
        .take_while(|&first| first != REM)
        .filter(|&first| matches!(first, END..=NEW) && first != DATA)
}

pub fn ends_program(keyword: u8) -> bool {
    matches!(keyword, END | STOP | NEW)
}

/// The address after the `SYS` of a tokenised line, if it can be told without running BASIC.
pub fn sys_address(line: &[u8]) -> Option<u16> {
    let mut quoted = false;
    let position = line.iter().position(|&byte| {
        quoted ^= byte == b'"';
        !quoted && matches!(byte, SYS | REM)
    })?;
    let [SYS, argument @ ..] = &line[position..] else { return None };
    // BASIC ignores spaces, even between digits.
    let text: Vec<u8> =
        argument.iter().copied().filter(|&it| it != b' ').take(LONGEST_LINE).collect();
    // The jump is made before any text after the address is looked at.
    let mut rest = Formula(&text);
    let address = rest.sum()?;
    let goes_on = rest.0.first().is_some_and(|token| OTHER_OPERATORS.contains(token));
    (!goes_on && (0.0..65536.0).contains(&address)).then_some(address as u16)
}

/// What is left to read of a formula.
struct Formula<'a>(&'a [u8]);

impl Formula<'_> {
    fn accept(&mut self, tokens: &[u8]) -> Option<u8> {
        let (&first, rest) = self.0.split_first().filter(|(first, _)| tokens.contains(first))?;
        self.0 = rest;
        Some(first)
    }

    fn sum(&mut self) -> Option<f64> {
        let mut sum = self.product()?;
        while let Some(operator) = self.accept(&[PLUS, MINUS]) {
            // A name, as in `SYS 2061 -GROUP-`, is a variable that has not been set.
            if self.0.first().is_some_and(u8::is_ascii_uppercase) {
                break;
            }
            sum += if operator == PLUS { self.product()? } else { -self.product()? };
        }
        Some(sum)
    }

    fn product(&mut self) -> Option<f64> {
        let mut product = self.factor()?;
        while let Some(operator) = self.accept(&[TIMES, DIVIDE]) {
            let factor = self.factor()?;
            product = if operator == TIMES { product * factor } else { product / factor };
        }
        Some(product)
    }

    fn factor(&mut self) -> Option<f64> {
        match self.accept(&[b'(', PI, PEEK]) {
            Some(b'(') => self.sum().filter(|_| self.accept(b")").is_some()),
            Some(PI) => Some(std::f64::consts::PI),
            // Only BASIC's pointer to its program is known, as in `SYS PEEK(43)+256*PEEK(44)+26`.
            Some(_) => {
                let byte = (self.factor()? as usize).checked_sub(43)?;
                BASIC_START.to_le_bytes().get(byte).copied().map(f64::from)
            }
            None => self.number(),
        }
    }

    /// The longest start of the text that is a number, such as `2061` or `4.9152E4`.
    fn number(&mut self) -> Option<f64> {
        let most = self.0.iter().take_while(|byte| b"0123456789.E".contains(byte)).count();
        let (number, rest) = (1..=most).rev().find_map(|length| {
            let (digits, rest) = self.0.split_at(length);
            Some((str::from_utf8(digits).ok()?.parse().ok()?, rest))
        })?;
        self.0 = rest;
        Some(number)
    }
}
