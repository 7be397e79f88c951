//! Checks and expectations.

use rhai::{Array, Dynamic, Engine, FnPtr, INT, Map, NativeCallContext};

use super::{Returned, Shared};
use crate::Failure;
use crate::report::Checked;

/// The most of a value that a failure shows, in bytes.
const SHOWN: usize = 1000;

pub fn register(engine: &mut Engine, shared: &Shared) {
    // A negative control is worth no points, since any broken program passes it.
    for (function, points, must_fail) in [("check", 1.0, false), ("check_fails", 0.0, true)] {
        let bench = shared.clone();
        engine.register_fn(function, move |context: NativeCallContext, name: &str, body: FnPtr| {
            check(&bench, &context, name, points, &body, must_fail)
        });
    }
    let bench = shared.clone();
    engine.register_fn(
        "check",
        move |context: NativeCallContext, name: &str, points: Dynamic, body: FnPtr| {
            check(&bench, &context, name, number(&points)?, &body, false)
        },
    );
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
    let Some(difference) = difference(&actual, &expected) else { return Ok(()) };
    let (place, from) = match difference {
        Difference::Whole => (String::new(), 0),
        Difference::Index(index) => (format!(" at index {index}"), index),
        Difference::Field(name) => (format!(" in {name}"), 0),
    };
    let message = format!("{what}: not as expected{place}");
    mismatch(message, show_around(&expected, from), show_around(&actual, from))
}

fn expect_near(actual: Dynamic, expected: Dynamic, tolerance: Dynamic, what: &str) -> Returned<()> {
    if (number(&actual)? - number(&expected)?).abs() <= number(&tolerance)? {
        return Ok(());
    }
    mismatch(
        format!("{what}: not as expected"),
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
    mismatch(
        format!("{what}: something is missing"),
        format!("text with {}", show(&part.into())),
        actual,
    )
}

fn number(value: &Dynamic) -> Checked<f64> {
    let number = value.as_float().or_else(|_| value.as_int().map(|whole| whole as f64));
    number.map_err(|kind| Failure::of_script(format!("expected a number, not a {kind}")))
}

/// Where two values first differ.
enum Difference {
    Whole,
    Index(usize),
    Field(String),
}

/// The items of an array, or the characters of a string.
fn items(value: &Dynamic) -> Option<Array> {
    let characters =
        || Some(value.as_immutable_string_ref().ok()?.chars().map(Dynamic::from).collect());
    value.read_lock::<Array>().map(|array| array.clone()).or_else(characters)
}

fn difference(actual: &Dynamic, expected: &Dynamic) -> Option<Difference> {
    if let Some((found, wanted)) =
        items(actual).zip(items(expected)).filter(|_| actual.is_array() == expected.is_array())
    {
        let first = found.iter().zip(&wanted).position(|(a, b)| difference(a, b).is_some());
        let by_length = (found.len() != wanted.len()).then(|| found.len().min(wanted.len()));
        return first.or(by_length).map(Difference::Index);
    }
    if let (Some(actual), Some(expected)) = (actual.read_lock::<Map>(), expected.read_lock::<Map>())
    {
        // Only the fields that are expected count, so a call's other registers can be left out.
        let differs = |(key, value): &(_, &Dynamic)| {
            actual.get(*key).is_none_or(|own| difference(own, value).is_some())
        };
        return expected.iter().find(differs).map(|(key, _)| Difference::Field(key.to_string()));
    }
    let same = match (actual.as_int(), expected.as_int(), number(actual), number(expected)) {
        (Ok(a), Ok(b), ..) => a == b,
        (_, _, Ok(a), Ok(b)) => a == b,
        _ => actual.type_id() == expected.type_id() && actual.to_string() == expected.to_string(),
    };
    (!same).then_some(Difference::Whole)
}

/// Of a long array or string, only the part near `index`.
fn show_around(value: &Dynamic, index: usize) -> String {
    let Some(items) = items(value) else { return show(value) };
    let reach = if value.is_array() { 8 } else { 60 };
    let (start, end) = (index.saturating_sub(reach), items.len().min(index + 2 * reach));
    let part = &items[start..end];
    let part: Dynamic = match value.is_array() {
        true => part.to_vec().into(),
        false => part.iter().map(ToString::to_string).collect::<String>().into(),
    };
    let more = |is_cut: bool| if is_cut { "..." } else { "" };
    format!("{}{}{}", more(start > 0), show(&part), more(end < items.len()))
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
