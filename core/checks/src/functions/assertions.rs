//! Expectations.

use rhai::{Dynamic, Engine};

use super::compare::{Difference, SHOWN, as_number, kind, show};
use super::inputs::regex;
use super::{Shared, define};
use crate::Failure;
use crate::report::Checked;

/// Registers an expectation, which judges whatever programs the script has been looking at.
macro_rules! expectation {
    ($engine:ident, $shared:ident, $name:expr, |$($argument:ident: $type:ty),*| $body:expr) => {
        define!($engine, $shared, $name, |harness $(, $argument: $type)*| {
            harness.note_verdict()?;
            $body
        })
    };
}

pub fn register(engine: &mut Engine, shared: &Shared) {
    expectation!(engine, shared, "fail", |message: &str| expect(false, message));
    expectation!(engine, shared, "expect", |holds: bool| expect(holds, "this does not hold"));
    expectation!(engine, shared, "expect", |holds: bool, message: &str| expect(holds, message));
    expectation!(engine, shared, "expect_equal", |actual: Dynamic, expected: Dynamic| {
        expect_equal(&actual, &expected, "the value")
    });
    expectation!(
        engine,
        shared,
        "expect_equal",
        |actual: Dynamic, expected: Dynamic, what: &str| expect_equal(&actual, &expected, what)
    );
    expectation!(
        engine,
        shared,
        "expect_near",
        |actual: Dynamic, expected: Dynamic, tolerance: Dynamic| {
            expect_near(&actual, &expected, &tolerance, "the value")
        }
    );
    expectation!(
        engine,
        shared,
        "expect_near",
        |actual: Dynamic, expected: Dynamic, tolerance: Dynamic, what: &str| {
            expect_near(&actual, &expected, &tolerance, what)
        }
    );
    expectation!(engine, shared, "expect_contains", |text: &str, part: &str| {
        expect_contains(text, part, "the text")
    });
    expectation!(engine, shared, "expect_contains", |text: &str, part: &str, what: &str| {
        expect_contains(text, part, what)
    });
    expectation!(engine, shared, "expect_match", |text: &str, pattern: &str| {
        expect_match(text, pattern, "the text")
    });
    expectation!(engine, shared, "expect_match", |text: &str, pattern: &str, what: &str| {
        expect_match(text, pattern, what)
    });
}

fn expect(holds: bool, message: &str) -> Checked<()> {
    if holds { Ok(()) } else { Err(Failure::of_program(message)) }
}

fn mismatch(message: String, expected: String, actual: String) -> Checked<()> {
    let mut failure = Failure::of_program(message);
    failure.comparison = Some((expected, actual));
    Err(failure)
}

fn expect_equal(actual: &Dynamic, expected: &Dynamic, what: &str) -> Checked<()> {
    // Two functions that give no value would agree, whatever the programs did.
    if actual.is_unit() && expected.is_unit() {
        return Err(Failure::of_script(format!("both values are {}", kind(actual))));
    }
    let Some(difference) = Difference::between(actual, expected)? else { return Ok(()) };
    let message = format!("{what}: not as expected{}", difference.place());
    mismatch(message, difference.excerpt(expected), difference.excerpt(actual))
}

fn expect_near(
    actual: &Dynamic,
    expected: &Dynamic,
    tolerance: &Dynamic,
    what: &str,
) -> Checked<()> {
    let number = |value| {
        as_number(value)
            .ok_or_else(|| Failure::of_script(format!("expected a number, not {}", kind(value))))
    };
    if (number(actual)? - number(expected)?).abs() <= number(tolerance)? {
        return Ok(());
    }
    let wanted = format!("{expected}, give or take {tolerance}");
    mismatch(format!("{what}: not as expected"), wanted, show(actual))
}

fn expect_contains(text: &str, part: &str, what: &str) -> Checked<()> {
    if text.contains(part) {
        return Ok(());
    }
    let wanted = format!("text with {}", show(&part.into()));
    mismatch(format!("{what}: something is missing"), wanted, ending(text))
}

fn expect_match(text: &str, pattern: &str, what: &str) -> Checked<()> {
    if regex(pattern)?.is_match(text) {
        return Ok(());
    }
    mismatch(
        format!("{what}: not as expected"),
        format!("text that matches {pattern}"),
        ending(text),
    )
}

/// The end of a program's output is what matters.
fn ending(text: &str) -> String {
    let start = text.ceil_char_boundary(text.len().saturating_sub(SHOWN / 2));
    format!("{}{}", if start > 0 { "..." } else { "" }, show(&text[start..].into()))
}
