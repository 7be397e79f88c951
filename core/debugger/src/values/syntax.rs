//! C's expressions, without calls, assignments and whatever else would change the program.

use anyhow::{Context, Result, bail, ensure};
use trap15_import::compiled::{TypeId, Types};

use super::object::{ObjectType, Scalar};

/// More terms than anyone types, and few enough that nothing overflows the stack.
const MOST_TOKENS: usize = 200;

/// From the loosest to the tightest.
const LEVELS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<=", ">=", "<", ">"],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];
const TWO_CHARACTER_TOKENS: [&str; 11] =
    ["||", "&&", "==", "!=", "<=", ">=", "<<", ">>", "->", "++", "--"];

#[derive(Clone, Debug)]
pub(super) enum Node {
    Literal(TypeId, Scalar),
    Name(String),
    Unary(char, Box<Self>),
    Binary(&'static str, Box<[Self; 2]>),
    Conditional(Box<[Self; 3]>),
    Index(Box<[Self; 2]>),
    /// After `.` or `->`, which mean the same here.
    Member(Box<Self>, String),
    Cast(ObjectType, Box<Self>),
    SizeOf(Box<Self>),
}

pub(super) fn parse(text: &str, types: &Types) -> Result<Node> {
    let tokens: Vec<_> = tokens(text).take(MOST_TOKENS + 1).collect();
    ensure!(tokens.len() <= MOST_TOKENS, "longer than the limit of {MOST_TOKENS} terms");
    let mut parser = Parser { rest: &tokens, types };
    let node = parser.conditional()?;
    match parser.rest.first() {
        None => Ok(node),
        Some(&"=") => bail!("write `==` to compare"),
        Some(token) => bail!("did not expect `{token}`"),
    }
}

pub(super) fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let first = rest.chars().next()?;
        let length = if is_word_character(first) {
            let is_part = |c: char| is_word_character(c) || c == '.' && first.is_ascii_digit();
            let is_sign = |at: usize, c: char| {
                matches!(c, '+' | '-') && rest[..at].ends_with(['e', 'E']) && is_decimal(rest)
            };
            let end = rest.char_indices().find(|&(at, c)| !is_part(c) && !is_sign(at, c));
            end.map_or(rest.len(), |(at, _)| at)
        } else if first == '\'' {
            let shortest = if rest[1..].starts_with('\\') { 3 } else { 2 };
            let mut quotes = rest.match_indices('\'').map(|(at, _)| at);
            quotes.find(|&at| at >= shortest).map_or(rest.len(), |at| at + 1)
        } else if TWO_CHARACTER_TOKENS.iter().any(|token| rest.starts_with(token)) {
            2
        } else {
            first.len_utf8()
        };
        let token;
        (token, rest) = rest.split_at(length);
        Some(token)
    })
}

fn is_decimal(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit()) && !matches!(text.get(..2), Some("0x" | "0X"))
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || "_$".contains(character)
}

struct Parser<'a> {
    rest: &'a [&'a str],
    types: &'a Types,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.rest.first() == Some(&token);
        self.rest = &self.rest[usize::from(is_next)..];
        is_next
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        ensure!(self.eat(token), "a `{token}` is missing");
        Ok(())
    }

    fn next(&mut self) -> Result<&'a str> {
        Ok(self.rest.split_off_first().context("it ends too soon")?)
    }

    fn conditional(&mut self) -> Result<Node> {
        let condition = self.binary(0)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        let chosen = self.conditional()?;
        self.expect(":")?;
        Ok(Node::Conditional(Box::new([condition, chosen, self.conditional()?])))
    }

    /// An operand and the operators after it, of this level or tighter.
    fn binary(&mut self, loosest: usize) -> Result<Node> {
        let mut left = self.unary()?;
        loop {
            let found = LEVELS.iter().enumerate().skip(loosest).find_map(|(level, operators)| {
                Some((level, *operators.iter().find(|it| self.rest.first() == Some(it))?))
            });
            let Some((level, operator)) = found else { return Ok(left) };
            self.expect(operator)?;
            left = Node::Binary(operator, Box::new([left, self.binary(level + 1)?]));
        }
    }

    fn unary(&mut self) -> Result<Node> {
        for operator in ['-', '+', '!', '~', '*', '&'] {
            if self.eat(operator.encode_utf8(&mut [0; 4])) {
                return Ok(Node::Unary(operator, Box::new(self.unary()?)));
            }
        }
        if self.eat("sizeof") {
            let zero = Box::new(Node::Literal(TypeId::INT, Scalar::Integer(0)));
            let operand = match self.bracketed_type() {
                Some(named) => Node::Unary('*', Box::new(Node::Cast(named.pointer(), zero))),
                None => self.unary()?,
            };
            return Ok(Node::SizeOf(Box::new(operand)));
        } else if let Some(named) = self.bracketed_type() {
            return Ok(Node::Cast(named, Box::new(self.unary()?)));
        }
        let mut node = self.primary()?;
        loop {
            if self.eat("[") {
                node = Node::Index(Box::new([node, self.conditional()?]));
                self.expect("]")?;
            } else if self.eat(".") || self.eat("->") {
                node = Node::Member(Box::new(node), self.next()?.to_owned());
            } else {
                ensure!(!self.eat("("), "a function cannot be called from here");
                return Ok(node);
            }
        }
    }

    /// Takes `(struct Ball *)` and its like.
    fn bracketed_type(&mut self) -> Option<ObjectType> {
        let inside = self.rest.strip_prefix(&["("])?;
        let (inside, after) = inside.split_at(inside.iter().position(|token| *token == ")")?);
        let pointers = inside.iter().rev().take_while(|token| **token == "*").count();
        let mut words = inside[..inside.len() - pointers].to_vec();
        words.retain(|word| !matches!(*word, "const" | "volatile"));
        let id = self.types.named(&words.join(" ")).filter(|_| !words.is_empty())?;
        self.rest = &after[1..];
        Some(ObjectType { id, pointers: pointers as u8 })
    }

    fn primary(&mut self) -> Result<Node> {
        let token = self.next()?;
        if token == "(" {
            let inner = self.conditional()?;
            self.expect(")")?;
            Ok(inner)
        } else if token.starts_with(|c: char| c.is_ascii_digit() || "$'".contains(c)) {
            literal(token).with_context(|| format!("`{token}` is not a number"))
        } else {
            ensure!(token.starts_with(is_word_character), "did not expect `{token}`");
            Ok(Node::Name(token.to_owned()))
        }
    }
}

/// `$FF` is hexadecimal, as everywhere else in the debugger.
fn literal(token: &str) -> Option<Node> {
    if let Some(quoted) = token.strip_prefix('\'') {
        return Some(Node::Literal(
            TypeId::INT,
            Scalar::Integer(character(quoted.strip_suffix('\'')?)?),
        ));
    }
    let token = token.to_ascii_lowercase();
    if is_decimal(&token) && token.contains(['.', 'e']) {
        let value = token.trim_end_matches('f').parse().ok()?;
        let id = if token.ends_with('f') { TypeId::FLOAT } else { TypeId::DOUBLE };
        return Some(Node::Literal(id, Scalar::Float(value)));
    }
    let number = token.trim_end_matches(['u', 'l']);
    let suffix = &token[number.len()..];
    let prefixes = [("0x", 16), ("$", 16), ("0b", 2), ("0", 8), ("", 10)];
    let (digits, radix) = prefixes.into_iter().find_map(|(prefix, radix)| {
        Some((number.strip_prefix(prefix).filter(|digits| !digits.is_empty())?, radix))
    })?;
    let value = u64::from_str_radix(digits, radix).ok()?;
    let (is_unsigned, is_long) = (suffix.contains('u'), suffix.contains("ll"));
    let id = match value {
        ..=0x7FFF_FFFF if !is_unsigned && !is_long => TypeId::INT,
        ..=0xFFFF_FFFF if (is_unsigned || radix != 10) && !is_long => TypeId::UNSIGNED,
        ..=0x7FFF_FFFF_FFFF_FFFF if !is_unsigned => TypeId::LONG_LONG,
        _ => TypeId::UNSIGNED_LONG_LONG,
    };
    Some(Node::Literal(id, Scalar::Integer(value.cast_signed())))
}

fn character(text: &str) -> Option<i64> {
    Some(match text.as_bytes() {
        [plain] | [b'\\', plain @ (b'\\' | b'\'' | b'"')] => (*plain).into(),
        br"\n" => 10,
        br"\r" => 13,
        br"\t" => 9,
        [b'\\', b'x', ..] => u8::from_str_radix(&text[2..], 16).ok()?.cast_signed().into(),
        [b'\\', ..] => u8::from_str_radix(&text[1..], 8).ok()?.cast_signed().into(),
        _ => return None,
    })
}
