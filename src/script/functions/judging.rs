//! Checks and expectations.

use rhai::{Array, Dynamic, Engine, FnPtr, INT, Map, NativeCallContext};

use super::super::Failure;
use super::super::report::Checked;
use super::{Returned, Shared};

/// The most of a value that a failure shows, in bytes.
const SHOWN: usize = 1000;

pub fn register(engine: &mut Engine, shared: &Shared) {
    for (function, must_fail) in [("check", false), ("check_fails", true)] {
        let bench = shared.clone();
        engine.register_fn(function, move |context: NativeCallContext, name: &str, body: FnPtr| {
            check(&bench, &context, name, 1.0, &body, must_fail)
        });
        let bench = shared.clone();
        engine.register_fn(
            function,
            move |context: NativeCallContext, name: &str, points: Dynamic, body: FnPtr| {
                check(&bench, &context, name, number(&points)?, &body, must_fail)
            },
        );
    }
    engine.register_fn("fail", |message: &str| expect(false, message));
    engine.register_fn("expect", |holds: bool| expect(holds, "this does not hold"));
    engine.register_fn("expect", expect);
    engine.register_fn("expect_equal", |actual, expected| {
        expect_equal(actual, expected, "the value")
    });
    engine.register_fn("expect_equal", expect_equal);
    engine.register_fn("expect_near", |actual, expected, tolerance| {
        expect_near(actual, expected, tolerance, "the value")
    });
    engine.register_fn("expect_near", expect_near);
    engine.register_fn("expect_contains", |text: &str, part: &str| {
        expect_contains(text, part, "the text")
    });
    engine.register_fn("expect_contains", expect_contains);
}

fn check(
    bench: &Shared,
    context: &NativeCallContext,
    name: &str,
    points: f64,
    body: &FnPtr,
    must_fail: bool,
) -> Returned<()> {
    let line = context.call_position().line().unwrap_or(0) as u32;
    if bench.borrow_mut().begin_check(name, points, line, must_fail)? {
        let result = body.call_within_context::<Dynamic>(context, ());
        bench.borrow_mut().end_check(result.map(drop));
    }
    Ok(())
}

fn expect(holds: bool, message: &str) -> Returned<()> {
    if holds { Ok(()) } else { Err(Failure::of_program(message).into()) }
}

fn mismatch(message: String, expected: String, actual: String) -> Returned<()> {
    let mut failure = Failure::of_program(message);
    failure.comparison = Some((expected, actual));
    Err(failure.into())
}

fn expect_equal(actual: Dynamic, expected: Dynamic, what: &str) -> Returned<()> {
    match difference(&actual, &expected) {
        None => Ok(()),
        Some(place) => mismatch(format!("{what} is wrong{place}"), show(&expected), show(&actual)),
    }
}

fn expect_near(actual: Dynamic, expected: Dynamic, tolerance: Dynamic, what: &str) -> Returned<()> {
    if (number(&actual)? - number(&expected)?).abs() <= number(&tolerance)? {
        return Ok(());
    }
    mismatch(
        format!("{what} is wrong"),
        format!("{expected}, give or take {tolerance}"),
        show(&actual),
    )
}

fn expect_contains(text: &str, part: &str, what: &str) -> Returned<()> {
    if text.contains(part) {
        return Ok(());
    }
    // The end of a transcript is what matters.
    let start = text.ceil_char_boundary(text.len().saturating_sub(SHOWN / 2));
    let actual = format!("{}{}", if start > 0 { "..." } else { "" }, show(&text[start..].into()));
    mismatch(format!("{what} lacks something"), format!("text with {}", show(&part.into())), actual)
}

fn number(value: &Dynamic) -> Checked<f64> {
    let number = value.as_float().or_else(|_| value.as_int().map(|whole| whole as f64));
    number.map_err(|kind| Failure::of_script(format!("expected a number, not a {kind}")))
}

/// Where two values first differ, as the end of a sentence, if they do.
fn difference(actual: &Dynamic, expected: &Dynamic) -> Option<String> {
    if let (Some(actual), Some(expected)) =
        (actual.read_lock::<Array>(), expected.read_lock::<Array>())
    {
        let first = actual.iter().zip(&*expected).position(|(a, b)| difference(a, b).is_some());
        let by_length = (actual.len() != expected.len()).then(|| " in its length".into());
        return first.map(|index| format!(" at index {index}")).or(by_length);
    }
    if let (Some(actual), Some(expected)) = (actual.read_lock::<Map>(), expected.read_lock::<Map>())
    {
        // Only the fields that are expected count, so a call's other registers can be left out.
        let differs = |(key, value): &(_, &Dynamic)| {
            actual.get(*key).is_none_or(|own| difference(own, value).is_some())
        };
        return expected.iter().find(differs).map(|(key, _)| format!(" in {key}"));
    }
    let same = match (actual.as_int(), expected.as_int(), number(actual), number(expected)) {
        (Ok(a), Ok(b), ..) => a == b,
        (_, _, Ok(a), Ok(b)) => a == b,
        _ => actual.type_id() == expected.type_id() && actual.to_string() == expected.to_string(),
    };
    (!same).then(String::new)
}

fn show(value: &Dynamic) -> String {
    let mut text = match value.as_int() {
        Ok(number @ 10..=INT::MAX) => format!("{number} (${number:X})"),
        _ => format!("{value:?}"),
    };
    if text.len() > SHOWN {
        text.truncate(text.floor_char_boundary(SHOWN));
        text += "...";
    }
    text
}
