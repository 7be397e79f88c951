//! Checks and expectations.

use rhai::{Dynamic, Engine, FnPtr, NativeCallContext};

use super::compare::{Difference, SHOWN, as_number, kind, show};
use super::{Returned, Shared, define};
use crate::Failure;
use crate::harness::CheckKind;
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
    for (function, kind) in
        [("check", CheckKind::Worth(1.0)), ("check_fails", CheckKind::NegativeControl)]
    {
        let shared = shared.clone();
        engine.register_fn(function, move |context: NativeCallContext, name: &str, body: FnPtr| {
            check(&shared, &context, name, kind, &body)
        });
    }
    let harness = shared.clone();
    engine.register_fn(
        "check",
        move |context: NativeCallContext, name: &str, weight: Dynamic, body: FnPtr| {
            check(&harness, &context, name, CheckKind::Worth(points(&weight)?), &body)
        },
    );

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
}

fn check(
    shared: &Shared,
    context: &NativeCallContext,
    name: &str,
    kind: CheckKind,
    body: &FnPtr,
) -> Returned<()> {
    let line = context.call_position().line().unwrap_or(0) as u32;
    if shared.borrow_mut().begin_check(name, kind, line)? {
        let value = body.call_within_context::<Dynamic>(context, ());
        shared.borrow_mut().end_check(value.and_then(|value| Ok(check_result(&value)?)));
    }
    Ok(())
}

/// A check that ends in a bare condition or a bare function's name would otherwise always pass.
fn check_result(value: &Dynamic) -> Checked<()> {
    if value.is_fnptr() {
        return Err(Failure::of_script("the check ends with a function that it does not call"));
    }
    expect(value.as_bool() != Ok(false), "the check's last line is false")
}

fn points(value: &Dynamic) -> Checked<f64> {
    let points = as_number(value).filter(|points| points.is_finite() && *points >= 0.0);
    points.ok_or_else(|| {
        Failure::of_script(format!("points must be a number from 0 up, not {}", show(value)))
    })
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
    // The end of a program's output is what matters.
    let start = text.ceil_char_boundary(text.len().saturating_sub(SHOWN / 2));
    let actual = format!("{}{}", if start > 0 { "..." } else { "" }, show(&text[start..].into()));
    mismatch(
        format!("{what}: something is missing"),
        format!("text with {}", show(&part.into())),
        actual,
    )
}
