//! The functions that scripts call.

mod assertions;
mod compare;
mod files;
mod frames;
mod inputs;
mod marking;
mod memory;
mod method;
mod modules;
mod nesting;
mod observing;
mod places;
mod running;

use std::cell::RefCell;
use std::rc::Rc;

use rhai::packages::{Package, StandardPackage};
use rhai::{Dynamic, Engine, EvalAltResult, FLOAT, INT, Map, Position};
use serde::de::DeserializeOwned;

use super::Failure;
use super::harness::Harness;
use super::limits::{MAX_CALL_DEPTH, MAX_ITEMS, MAX_TEXT};
use super::report::Checked;

type Shared = Rc<RefCell<Harness>>;
type Returned<T> = Result<T, Box<EvalAltResult>>;

/// A script that takes more steps than this, about a minute's worth, is taken to be stuck.
const MAX_STEPS: u64 = 1_000_000_000;
/// Reading the clock takes as long as a simple step.
const STEPS_BETWEEN_CLOCK_READS: u64 = 32;

impl From<Box<Failure>> for Box<EvalAltResult> {
    fn from(failure: Box<Failure>) -> Self {
        EvalAltResult::ErrorRuntime(Dynamic::from(*failure), Position::NONE).into()
    }
}

/// Registers a function whose body has the [`Harness`] and gives a [`Checked`].
macro_rules! define {
    ($engine:ident, $shared:ident, $name:expr, |$harness:ident $(, $argument:ident: $type:ty)*| $body:expr) => {{
        let shared = $shared.clone();
        $engine.register_fn($name, move |$($argument: $type),*| -> $crate::functions::Returned<_> {
            let run = |$harness: &mut $crate::harness::Harness| -> $crate::report::Checked<_> { $body };
            Ok(run(&mut shared.borrow_mut())?)
        });
    }};
}
use define;

/// An engine that can only read a script.
pub fn parser() -> Engine {
    let mut engine = Engine::new_raw();
    engine.set_max_expr_depths(128, 128);
    engine
}

pub fn engine(harness: &Shared) -> Engine {
    thread_local! {
        // Making it takes longer than grading a small submission.
        static STANDARD: StandardPackage = StandardPackage::new();
    }
    let mut engine = parser();
    engine.set_module_resolver(modules::Modules::new(harness));
    STANDARD.with(|package| _ = package.register_into_engine(&mut engine));
    remove_real_time(&mut engine);
    nesting::limit(&mut engine);
    engine.set_max_call_levels(MAX_CALL_DEPTH);
    engine.set_max_string_size(MAX_TEXT).set_max_array_size(MAX_ITEMS);
    engine.set_max_map_size(MAX_ITEMS);
    // Otherwise a misspelt field is `()`, and `after.dl != 5` holds for any program.
    engine.set_fail_on_invalid_map_property(true);

    let (shared, environment) = (harness.clone(), harness.borrow().loader.environment.clone());
    engine.on_progress(move |steps| {
        if environment.is_cancelled() {
            Some("the run was cancelled".into())
        } else if steps > MAX_STEPS {
            Some(format!("the script passed the limit of {MAX_STEPS} steps").into())
        } else if steps.is_multiple_of(STEPS_BETWEEN_CLOCK_READS) {
            shared.borrow_mut().interruption().map(Dynamic::from)
        } else {
            None
        }
    });
    let shared = harness.clone();
    engine.on_print(move |text| shared.borrow_mut().log(text));
    let shared = harness.clone();
    engine.on_debug(move |text, _, _| shared.borrow_mut().log(text));

    running::register(&mut engine, harness);
    memory::register(&mut engine, harness);
    files::register(&mut engine, harness);
    observing::register(&mut engine, harness);
    assertions::register(&mut engine, harness);
    marking::register(&mut engine, harness);
    method::register(&mut engine, harness);
    frames::register(&mut engine, harness);
    inputs::register(&mut engine, harness);
    engine
}

/// No limit would count a sleep, and a result that hung on real time would differ from run to run.
fn remove_real_time(engine: &mut Engine) {
    fn refuse() -> Returned<()> {
        Err(Failure::of_script("scripts have no real clock; use run_frames and cycles").into())
    }
    engine.register_fn("sleep", |_: INT| refuse()).register_fn("sleep", |_: FLOAT| refuse());
    engine.register_fn("timestamp", refuse);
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
