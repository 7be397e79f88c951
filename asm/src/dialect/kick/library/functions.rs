//! The built-in constants and functions. Mathematics comes from `libm`, so that every system gives
//! the same bytes.

use std::ops::RangeInclusive;
use std::rc::Rc;

use trap15_cpu::mos6510::OPCODES;

use super::super::mnemonics::{Mode, opcode_constant};
use super::super::value::Value;
use super::geometry::{self, Matrix, Vector};
use super::{Object, Runtime, Table};
use crate::engine::{Problem, Result};

#[rustfmt::skip]
const COLOURS: [&str; 16] = [
    "BLACK", "WHITE", "RED", "CYAN", "PURPLE", "GREEN", "BLUE", "YELLOW", "ORANGE", "BROWN",
    "LIGHT_RED", "DARK_GRAY", "GRAY", "LIGHT_GREEN", "LIGHT_BLUE", "LIGHT_GRAY",
];

pub fn constant(name: &str) -> Option<Value> {
    Some(match name {
        "true" | "false" => Value::Boolean(name == "true"),
        "null" => Value::Null,
        "PI" => Value::Number(std::f64::consts::PI),
        "E" => Value::Number(std::f64::consts::E),
        "BF_C64FILE" => Value::text("C64FILE"),
        "BF_BITMAP_SINGLECOLOR" => Value::text("C64FILE, Bitmap=$0000, ScreenRam=$2000"),
        "BF_KOALA" => Value::text(
            "C64FILE, Bitmap=$0000, ScreenRam=$1f40, ColorRam=$2328, BackgroundColor=$2710",
        ),
        "BF_FLI" => Value::text("C64FILE, ColorRam=$0000, ScreenRam=$0400, Bitmap=$2400"),
        "BF_DOODLE" => Value::text("C64FILE, ColorRam=$0000, Bitmap=$0400"),
        _ if let Some((_, code, _)) = Mode::TYPES.iter().find(|it| it.0 == name) => {
            Value::Number((*code).into())
        }
        _ => {
            let american = name.replace("GREY", "GRAY");
            let colour = COLOURS.iter().position(|colour| *colour == american);
            colour.or_else(|| opcode_constant(name).map(usize::from))?.into()
        }
    })
}

pub struct Function {
    name: &'static str,
    body: Body,
}

type General = fn(&mut Runtime, &[Value]) -> Result<Value>;

enum Body {
    OneNumber(fn(f64) -> f64),
    TwoNumbers(fn(f64, f64) -> f64),
    /// Called only with arguments that are known.
    General(RangeInclusive<usize>, General),
    /// `CmdArgument`, whose value may be unknown.
    Operand,
}

const fn one(name: &'static str, body: fn(f64) -> f64) -> Function {
    Function { name, body: Body::OneNumber(body) }
}

const fn two(name: &'static str, body: fn(f64, f64) -> f64) -> Function {
    Function { name, body: Body::TwoNumbers(body) }
}

const fn general(name: &'static str, arguments: RangeInclusive<usize>, body: General) -> Function {
    Function { name, body: Body::General(arguments, body) }
}

static FUNCTIONS: &[Function] = &[
    one("abs", f64::abs),
    one("acos", libm::acos),
    one("asin", libm::asin),
    one("atan", libm::atan),
    two("atan2", libm::atan2),
    one("cbrt", libm::cbrt),
    one("ceil", f64::ceil),
    one("cos", libm::cos),
    one("cosh", libm::cosh),
    one("exp", libm::exp),
    one("expm1", libm::expm1),
    one("floor", f64::floor),
    two("hypot", libm::hypot),
    two("IEEEremainder", libm::remainder),
    one("log", libm::log),
    one("log10", libm::log10),
    one("log1p", libm::log1p),
    two("max", |a, b| if a.is_nan() || a > b { a } else { b }),
    two("min", |a, b| if a.is_nan() || a < b { a } else { b }),
    general("mod", 2..=2, |_, given| remainder(given[0].integer()?, given[1].integer()?)),
    two("pow", libm::pow),
    general("random", 0..=0, |runtime, _| Ok(Value::Number(runtime.random.f64()))),
    one("round", |x| (if x - x.floor() >= 0.5 { x.ceil() } else { x.floor() }) as i64 as f64),
    one("signum", |x| if x == 0.0 { x } else { x.signum() }),
    one("sin", libm::sin),
    one("sinh", libm::sinh),
    one("sqrt", f64::sqrt),
    one("tan", libm::tan),
    one("tanh", libm::tanh),
    one("toDegrees", f64::to_degrees),
    one("toRadians", f64::to_radians),
    general("toIntString", 1..=2, |it, given| it.padded(given, ' ', |n| format!("{n}"))),
    general("toBinaryString", 1..=2, |it, given| it.padded(given, '0', |n| format!("{n:b}"))),
    general("toOctalString", 1..=2, |it, given| it.padded(given, '0', |n| format!("{n:o}"))),
    general("toHexString", 1..=2, |it, given| it.padded(given, '0', |n| format!("{n:x}"))),
    general("asmCommandSize", 1..=1, |_, given| {
        Ok((1 + OPCODES[given[0].index(256)?].mode.operand_length() as usize).into())
    }),
    Function { name: "CmdArgument", body: Body::Operand },
    general("List", 0..=1, |runtime, given| {
        let length = given.first().map_or(Ok(0), |length| length.index(i32::MAX as usize))?;
        runtime.spend_on_values(length)?;
        runtime.allocate(Object::List(vec![Value::Null; length]))
    }),
    general("Hashtable", 0..=0, |runtime, _| runtime.allocate(Object::Table(Table::default()))),
    general("Vector", 3..=3, |_, given| Ok(Value::Vector(Rc::new(vector(given)?)))),
    general("Matrix", 0..=0, |it, _| it.matrix(geometry::scaling([1.0; 3]))),
    general("ScaleMatrix", 3..=3, |it, given| it.matrix(geometry::scaling(vector(given)?))),
    general("MoveMatrix", 3..=3, |it, given| it.matrix(geometry::translation(vector(given)?))),
    general("RotationMatrix", 3..=3, |it, given| it.matrix(geometry::rotation(vector(given)?))),
    general("PerspectiveMatrix", 1..=1, |it, z| it.matrix(geometry::perspective(z[0].number()?))),
    general("LoadBinary", 1..=2, |runtime, given| runtime.load_binary(&given[0], given.get(1))),
    general("LoadPicture", 1..=2, |runtime, given| runtime.load_picture(&given[0], given.get(1))),
    general("LoadSid", 1..=1, |runtime, given| {
        let tune = runtime.read_tune(&given[0].string()?)?;
        runtime.allocate(Object::Tune(tune.into()))
    }),
    general("createFile", 1..=1, |runtime, given| {
        runtime.created_files.push((given[0].string()?, String::new()));
        runtime.allocate(Object::CreatedFile(runtime.created_files.len() - 1))
    }),
];

pub fn function(name: &str) -> Option<&'static Function> {
    FUNCTIONS.iter().find(|function| function.name == name)
}

pub fn function_names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.iter().map(|function| function.name)
}

impl Function {
    pub fn takes(&self, count: usize) -> bool {
        match &self.body {
            Body::OneNumber(_) => count == 1,
            Body::TwoNumbers(_) | Body::Operand => count == 2,
            Body::General(counts, _) => counts.contains(&count),
        }
    }

    /// The number of arguments must be one that it [takes](Self::takes).
    pub fn call(&self, runtime: &mut Runtime, given: &[Value]) -> Result<Value> {
        match self.body {
            Body::Operand if !given[0].is_unknown() => operand(&given[0], &given[1]),
            Body::Operand => Ok(Value::UNKNOWN),
            _ if given.iter().any(|value| runtime.is_unknown(value)) => Ok(Value::UNKNOWN),
            Body::OneNumber(body) => Ok(Value::Number(body(given[0].number()?))),
            Body::TwoNumbers(body) => {
                Ok(Value::Number(body(given[0].number()?, given[1].number()?)))
            }
            Body::General(_, body) => body(runtime, given),
        }
    }
}

impl Runtime<'_, '_> {
    fn matrix(&mut self, matrix: Matrix) -> Result<Value> {
        self.allocate(Object::Matrix(matrix.into()))
    }

    /// A whole number's digits, widened to the second argument if there is one.
    fn padded(
        &mut self,
        given: &[Value],
        padding: char,
        digits: fn(i64) -> String,
    ) -> Result<Value> {
        let digits = digits(given[0].integer()?);
        let width = given.get(1).map_or(Ok(0), Value::integer)?.clamp(0, i32::MAX.into()) as usize;
        self.engine.budget.spend(width)?;
        self.new_text(&(padding.to_string().repeat(width.saturating_sub(digits.len())) + &digits))
    }
}

fn remainder(dividend: i64, divisor: i64) -> Result<Value> {
    match divisor {
        0 => Err(Problem::error("`mod` cannot divide by zero")),
        _ => Ok(Value::Number(dividend.wrapping_rem(divisor) as f64)),
    }
}

fn vector(given: &[Value]) -> Result<Vector> {
    Ok([given[0].number()?, given[1].number()?, given[2].number()?])
}

fn operand(kind: &Value, value: &Value) -> Result<Value> {
    let code = kind.integer()?;
    let Some(&(.., mode)) = Mode::TYPES.iter().find(|it| i64::from(it.1) == code) else {
        return Err(Problem::error("an operand's type is one of the `AT_` constants"));
    };
    if !value.is_unknown() {
        value.number()?;
    }
    Ok(Value::Operand(Rc::new((mode, value.clone()))))
}
