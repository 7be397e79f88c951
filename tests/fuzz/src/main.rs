//! Runs the target that `FUZZ_TARGET` names under libFuzzer. `tests/fuzz/run` starts it.
#![no_main]

#[path = "../../robustness/targets/mod.rs"]
mod targets;

use std::path::PathBuf;
use std::sync::LazyLock;
use std::sync::atomic::Ordering;
use std::time::Duration;
use std::{env, fs, panic, thread};

use libfuzzer_sys::{Corpus, fuzz_target};
use targets::Target;

/// The longest that an assembly may run before it is told to stop.
const PATIENCE: Duration = Duration::from_millis(100);

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    targets::named(&env::var("FUZZ_TARGET").unwrap_or_default()).unwrap_or_else(|| {
        let names: Vec<_> = targets::ALL.iter().map(|target| target.name).collect();
        eprintln!("The targets are: {}", names.join(" "));
        std::process::exit(2)
    })
});

thread_local! {
    /// The place and the message of the last panic.
    static PANIC: std::cell::Cell<(String, String)> = Default::default();
}

fn folder(kind: &str) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(kind).join(TARGET.name);
    fs::create_dir_all(&folder).unwrap();
    folder
}

fn write_seeds_and_dictionary() {
    for (index, seed) in (TARGET.seeds)().iter().enumerate() {
        fs::write(folder("corpus").join(format!("seed-{index}")), seed).unwrap();
    }
    let entry = |word: &Vec<u8>| {
        format!("\"{}\"\n", word.iter().map(|byte| format!("\\x{byte:02X}")).collect::<String>())
    };
    // libFuzzer refuses an empty file, but not a comment.
    let entries: String = (TARGET.words)().iter().map(entry).collect();
    fs::write(folder("corpus").with_extension("dict"), format!("#\n{entries}")).unwrap();
}

fn prepare() {
    write_seeds_and_dictionary();
    // In place of libFuzzer's hook, which ends the run: a build takes minutes, so one run should
    // find all that it can.
    panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        PANIC.set((place, panic.to_string()));
    }));
    thread::spawn(|| {
        loop {
            thread::sleep(PATIENCE);
            targets::sources::CANCEL.store(true, Ordering::Relaxed);
        }
    });
}

/// Keeps the shortest input for each place that panics.
fn keep_finding(input: &[u8]) {
    let (place, message) = PANIC.take();
    let name = place.replace(['/', '\\', ':'], "-");
    let path = folder("artifacts").join(format!("panic-{name}"));
    let known = path.metadata().ok().map(|file| file.len());
    if known.is_none() {
        eprintln!("FINDING {}: {message}", path.display());
    }
    if known.is_none_or(|length| length > input.len() as u64) {
        fs::write(path, input).unwrap();
    }
}

fuzz_target!(init: prepare(), |input: &[u8]| -> Corpus {
    if panic::catch_unwind(|| (TARGET.check)(input)).is_ok() {
        return Corpus::Keep;
    }
    keep_finding(input);
    Corpus::Reject
});
