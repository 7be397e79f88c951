//! The scripts beside the examples.

use std::path::Path;
use std::process::Command;

use trap15_project::Example;

#[test]
fn every_example_has_a_script_that_passes() {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples");
    let script = |example: &Example| example.id().join(example.name()).with_extension("rhai");
    let mut missing: Vec<_> = Example::all().iter().map(script).collect();
    missing.retain(|script| !examples.join(script).exists());
    assert!(missing.is_empty(), "these scripts are missing: {missing:?}");

    let pictures = Path::new(env!("CARGO_TARGET_TMPDIR")).join("example-failures");
    let mut command = Command::new(env!("CARGO_BIN_EXE_trap15"));
    let output =
        command.args(["test", ".", "--pictures"]).arg(pictures).current_dir(examples).output();
    let output = output.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}
