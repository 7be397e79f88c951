//! The formula of a table. It is worked out with `libm`, so that every computer gives the same bytes.

use std::f64::consts::{PI, TAU};

use anyhow::{Context, Result, bail, ensure};
use trap15_asm::parse_number;

const LONGEST: usize = 500;

type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

/// With how tightly each binds. Of two that begin alike, the longer comes first.
const OPERATORS: &[(&str, u8, Binary)] = &[
    ("<<", 5, |a, b| a.trunc() * libm::exp2(b)),
    (">>", 5, |a, b| (a / libm::exp2(b)).floor()),
    ("<=", 1, |a, b| f64::from(a <= b)),
    (">=", 1, |a, b| f64::from(a >= b)),
    ("==", 1, |a, b| f64::from(a == b)),
    ("<", 1, |a, b| f64::from(a < b)),
    (">", 1, |a, b| f64::from(a > b)),
    ("|", 2, |a, b| (a as i64 | b as i64) as f64),
    ("^", 3, |a, b| (a as i64 ^ b as i64) as f64),
    ("&", 4, |a, b| (a as i64 & b as i64) as f64),
    ("+", 6, |a, b| a + b),
    ("-", 6, |a, b| a - b),
    ("**", POWER, libm::pow),
    ("*", 7, |a, b| a * b),
    ("/", 7, |a, b| a / b),
    ("%", 7, f64::rem_euclid),
];
const POWER: u8 = 8;

const UNARY_FUNCTIONS: &[(&str, Unary)] = &[
    ("sin", libm::sin),
    ("cos", libm::cos),
    ("tan", libm::tan),
    ("asin", libm::asin),
    ("acos", libm::acos),
    ("atan", libm::atan),
    ("sqrt", f64::sqrt),
    ("exp", libm::exp),
    ("log", libm::log),
    ("log2", libm::log2),
    ("abs", f64::abs),
    ("floor", f64::floor),
    ("ceil", f64::ceil),
    ("round", f64::round),
    ("trunc", f64::trunc),
];
const BINARY_FUNCTIONS: &[(&str, Binary)] =
    &[("min", f64::min), ("max", f64::max), ("pow", libm::pow), ("atan2", libm::atan2)];

enum Step {
    Number(f64),
    Index,
    Length,
    Unary(Unary),
    Binary(Binary),
}

/// In reverse Polish order.
pub struct Expression(Vec<Step>);

impl Expression {
    pub fn parse(text: &str) -> Result<Self> {
        ensure!(text.len() <= LONGEST, "the expression is over the limit of {LONGEST} characters");
        let mut parser = Parser { rest: text, steps: Vec::new() };
        let parsed = parser.expression(0).and_then(|()| parser.end());
        parsed.with_context(|| format!("in `{text}`"))?;
        Ok(Self(parser.steps))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn evaluate(&self, index: f64, length: f64) -> f64 {
        let mut stack = Vec::new();
        for step in &self.0 {
            let mut pop = || stack.pop().unwrap_or(f64::NAN);
            let value = match step {
                Step::Number(number) => *number,
                Step::Index => index,
                Step::Length => length,
                Step::Unary(function) => function(pop()),
                Step::Binary(function) => {
                    let right = pop();
                    function(pop(), right)
                }
            };
            stack.push(value);
        }
        stack.pop().unwrap_or(f64::NAN)
    }
}

struct Parser<'a> {
    rest: &'a str,
    steps: Vec<Step>,
}

impl Parser<'_> {
    fn accept(&mut self, sign: &str) -> bool {
        self.rest.trim_start().strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, sign: &str) -> Result<()> {
        ensure!(self.accept(sign), "`{sign}` is missing");
        Ok(())
    }

    fn end(&self) -> Result<()> {
        ensure!(self.rest.trim().is_empty(), "`{}` is left over", self.rest.trim());
        Ok(())
    }

    /// As far as its operators bind at least this tightly.
    fn expression(&mut self, loosest: u8) -> Result<()> {
        self.operand()?;
        while let Some(&(sign, binding, function)) =
            OPERATORS.iter().find(|(sign, ..)| self.rest.trim_start().starts_with(sign))
            && binding >= loosest
        {
            self.accept(sign);
            self.expression(binding + u8::from(binding != POWER))?;
            self.steps.push(Step::Binary(function));
        }
        Ok(())
    }

    fn operand(&mut self) -> Result<()> {
        if self.accept("-") {
            self.expression(POWER)?;
            self.steps.push(Step::Unary(|value| -value));
            return Ok(());
        } else if self.accept("(") {
            return self.expression(0).and_then(|()| self.expect(")"));
        }
        let text = self.rest.trim_start();
        let length = text.find(|c: char| !c.is_alphanumeric() && !"$._".contains(c));
        let word;
        (word, self.rest) = text.split_at(length.unwrap_or(text.len()));
        let name = word.to_lowercase();
        let step = if let Some(&(_, function)) = UNARY_FUNCTIONS.iter().find(|it| it.0 == name) {
            self.arguments(1).map(|()| Step::Unary(function))?
        } else if let Some(&(_, function)) = BINARY_FUNCTIONS.iter().find(|it| it.0 == name) {
            self.arguments(2).map(|()| Step::Binary(function))?
        } else {
            match &*name {
                "" => bail!("a value is missing"),
                "i" => Step::Index,
                "n" => Step::Length,
                "pi" => Step::Number(PI),
                "tau" => Step::Number(TAU),
                _ => {
                    let number = word.parse().ok().or_else(|| Some(parse_number(word)? as f64));
                    Step::Number(number.with_context(|| {
                        format!("`{word}` is not i, n, pi, a number or a function")
                    })?)
                }
            }
        };
        self.steps.push(step);
        Ok(())
    }

    fn arguments(&mut self, count: usize) -> Result<()> {
        for index in 0..count {
            self.expect(if index == 0 { "(" } else { "," })?;
            self.expression(0)?;
        }
        self.expect(")")
    }
}
