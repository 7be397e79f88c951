//! Checks, and the points that they give.

use rhai::{Array, Dynamic, Engine, FnPtr, Map, NativeCallContext};

use super::compare::{as_number, show};
use super::{Returned, Shared, choices, define};
use crate::harness::{CheckKind, Harness, NewCheck};
use crate::report::Checked;
use crate::{Failure, LeaderboardEntry};

pub fn register(engine: &mut Engine, shared: &Shared) {
    let harness = shared.clone();
    engine.register_fn(
        "check_fails",
        move |context: NativeCallContext, name: &str, body: FnPtr| {
            check(
                &harness,
                &context,
                new(&context, name, CheckKind::NegativeControl, false),
                &body,
                None,
            )
        },
    );
    for (function, is_hidden) in [("check", false), ("hidden_check", true)] {
        let run = {
            let shared = shared.clone();
            move |context: NativeCallContext, name: &str, weight: Dynamic, cases, body: FnPtr| {
                let kind = CheckKind::Worth(points(&weight)?);
                check(&shared, &context, new(&context, name, kind, is_hidden), &body, cases)
            }
        };
        let [plain, weighted, each] = [run.clone(), run.clone(), run];
        engine.register_fn(function, move |context: NativeCallContext, name: &str, body: FnPtr| {
            plain(context, name, Dynamic::ONE, None, body)
        });
        engine.register_fn(
            function,
            move |context: NativeCallContext, name: &str, weight: Dynamic, body: FnPtr| {
                weighted(context, name, weight, None, body)
            },
        );
        engine.register_fn(
            format!("{function}_each"),
            move |context: NativeCallContext,
                  name: &str,
                  weight: Dynamic,
                  cases: Array,
                  body: FnPtr| { each(context, name, weight, Some(cases), body) },
        );
    }
    define!(engine, shared, "earn", |harness, amount: Dynamic| harness.earn(points(&amount)?));
    define!(engine, shared, "hidden_feedback", |harness, chosen: Map| {
        choices(&chosen).map(|feedback| harness.report.hidden_feedback = Some(feedback))
    });
    define!(engine, shared, "leaderboard", |harness, name: &str, value: Dynamic| {
        enter(harness, name, &value, "asc")
    });
    define!(engine, shared, "leaderboard", |harness, name: &str, value: Dynamic, order: &str| {
        enter(harness, name, &value, order)
    });
}

fn new(context: &NativeCallContext, name: &str, kind: CheckKind, is_hidden: bool) -> NewCheck {
    let line = context.call_position().line().unwrap_or(0) as u32;
    let script = context.call_source().map(Into::into);
    NewCheck { name: name.to_owned(), kind, is_hidden, script, line }
}

/// With `cases`, the body runs once for each, and each is worth an equal share.
fn check(
    shared: &Shared,
    context: &NativeCallContext,
    check: NewCheck,
    body: &FnPtr,
    cases: Option<Array>,
) -> Returned<()> {
    let arguments: Vec<Vec<Dynamic>> = match cases {
        Some(cases) => cases.into_iter().map(|case| vec![case]).collect(),
        None => vec![Vec::new()],
    };
    if arguments.is_empty() {
        return Err(Failure::of_slip("a check needs at least one case").into());
    }
    if shared.borrow_mut().begin_check(check, arguments.len())? {
        for arguments in arguments {
            let value = body.call_within_context::<Dynamic>(context, arguments);
            shared.borrow_mut().end_case(value.and_then(|value| Ok(check_result(&value)?)));
        }
        shared.borrow_mut().end_check();
    }
    Ok(())
}

/// A check that ends in a bare condition or a bare function's name would otherwise always pass.
fn check_result(value: &Dynamic) -> Checked<()> {
    if value.is_fnptr() {
        Err(Failure::of_slip("the check ends with a function that it does not call"))
    } else if value.as_bool() == Ok(false) {
        Err(Failure::of_program("the check's last line is false"))
    } else {
        Ok(())
    }
}

fn points(value: &Dynamic) -> Checked<f64> {
    let points = as_number(value).filter(|points| points.is_finite() && *points >= 0.0);
    points.ok_or_else(|| {
        Failure::of_slip(format!("points must be a number from 0 up, not {}", show(value)))
    })
}

fn enter(harness: &mut Harness, name: &str, value: &Dynamic, order: &str) -> Checked<()> {
    let value = as_number(value).filter(|value| value.is_finite());
    let value = value.ok_or_else(|| Failure::of_slip("a leaderboard takes a number"))?;
    if !matches!(order, "asc" | "desc") {
        return Err(Failure::of_slip("a leaderboard's order is \"asc\" or \"desc\""));
    }
    let entry = LeaderboardEntry { name: name.to_owned(), value, is_lowest_best: order == "asc" };
    harness.report.leaderboard.retain(|earlier| earlier.name != name);
    harness.report.leaderboard.push(entry);
    Ok(())
}
