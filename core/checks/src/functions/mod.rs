//! The functions that scripts call.

mod judging;
mod memory;
mod running;
mod senses;

use std::cell::RefCell;
use std::rc::Rc;

use rhai::packages::{Package, StandardPackage};
use rhai::{Dynamic, Engine, EvalAltResult, INT, Map, Position};
use serde::de::DeserializeOwned;

use super::Failure;
use super::bench::Bench;
use super::guest::Guest;
use super::limits::{MOST_CALLS, MOST_ITEMS, MOST_TEXT};
use super::report::Checked;

type Shared = Rc<RefCell<Bench>>;
type Returned<T> = Result<T, Box<EvalAltResult>>;

/// A script that takes more steps than this, about a minute's worth, is taken to be stuck.
const MOST_OPERATIONS: u64 = 1_000_000_000;
/// The watchdog reads a clock, which takes as long as a simple step.
const STEPS_BETWEEN_LOOKS: u64 = 32;

impl From<Box<Failure>> for Box<EvalAltResult> {
    fn from(failure: Box<Failure>) -> Self {
        EvalAltResult::ErrorRuntime(Dynamic::from(*failure), Position::NONE).into()
    }
}

/// Registers a function whose body has the [`Bench`] and gives a [`Checked`].
macro_rules! define {
    ($engine:ident, $shared:ident, $name:expr, |$bench:ident $(, $argument:ident: $type:ty)*| $body:expr) => {{
        let shared = $shared.clone();
        $engine.register_fn($name, move |$($argument: $type),*| -> $crate::functions::Returned<_> {
            let run = |$bench: &mut $crate::bench::Bench| -> $crate::report::Checked<_> { $body };
            Ok(run(&mut shared.borrow_mut())?)
        });
    }};
}
use define;

pub fn engine(bench: &Shared) -> Engine {
    thread_local! {
        // Making it takes longer than grading a small submission.
        static STANDARD: StandardPackage = StandardPackage::new();
    }
    // A raw engine has no way to import other files.
    let mut engine = Engine::new_raw();
    STANDARD.with(|package| _ = package.register_into_engine(&mut engine));
    engine.disable_symbol("sleep");
    engine.set_max_call_levels(MOST_CALLS).set_max_expr_depths(128, 128);
    engine.set_max_string_size(MOST_TEXT).set_max_array_size(MOST_ITEMS);
    engine.set_max_map_size(MOST_ITEMS);

    let (shared, options) = (bench.clone(), bench.borrow().options.clone());
    engine.on_progress(move |steps| {
        if options.is_cancelled() {
            return Some("the run was cancelled".into());
        }
        let is_due = steps.is_multiple_of(STEPS_BETWEEN_LOOKS);
        is_due.then(|| passed_limit(&mut shared.borrow_mut(), steps))?.map(Dynamic::from)
    });
    let shared = bench.clone();
    engine.on_print(move |text| shared.borrow_mut().log(text));
    let shared = bench.clone();
    engine.on_debug(move |text, _, _| shared.borrow_mut().log(text));

    running::register(&mut engine, bench);
    memory::register(&mut engine, bench);
    senses::register(&mut engine, bench);
    judging::register(&mut engine, bench);
    engine
}

fn passed_limit(bench: &mut Bench, steps: u64) -> Option<String> {
    let seconds = bench.waits.seconds;
    if steps > MOST_OPERATIONS {
        Some(format!("the script passed the limit of {MOST_OPERATIONS} steps"))
    } else if bench.watchdog.has_run_out(seconds) {
        Some(format!(
            "the script passed the limit of {seconds} seconds without running the program"
        ))
    } else {
        None
    }
}

/// A map of named choices as the structure that it stands for.
fn choices<T: DeserializeOwned>(map: &Map) -> Checked<T> {
    let value = serde_json::from_str(&rhai::format_map_as_json(map));
    value.and_then(serde_json::from_value).map_err(Failure::of_script)
}

fn count(value: INT) -> Checked<u64> {
    value
        .try_into()
        .map_err(|_| Failure::of_script(format!("a count cannot be negative ({value})")))
}

/// The value of a debugger expression such as `table+4` or `[score].w > 9`.
fn evaluate(guest: &mut Guest, text: &str) -> Checked<INT> {
    let value = guest
        .session
        .evaluate(text)
        .map_err(|error| Failure::of_script(format!("`{text}`: {error}")))?;
    value.ok_or_else(|| Failure::of_script(format!("`{text}` divides by zero")))
}

/// A number, a symbol or an expression, as an address or a register's value. A symbol wins over a
/// register of the same name.
fn place(guest: &mut Guest, place: &Dynamic) -> Checked<u32> {
    if let Ok(number) = place.as_int() {
        return Ok(number as u32);
    } else if let Ok(character) = place.as_char() {
        return Ok(character.into());
    }
    let text = place.as_immutable_string_ref().map_err(|kind| {
        Failure::of_script(format!("expected a number or a symbol's name, not a {kind}"))
    })?;
    match guest.session.program().symbol(&text).filter(|it| it.section.is_none()) {
        Some(symbol) => Ok(symbol.value),
        None => Ok(evaluate(guest, &text)? as u32),
    }
}
