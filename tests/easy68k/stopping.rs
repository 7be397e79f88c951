use std::process::{Command, Stdio};

#[test]
fn a_run_ends_when_only_the_user_could_wake_a_stopped_program() {
    let folder = tempfile::tempdir().unwrap();
    let main = folder.path().join("main.X68");
    std::fs::write(&main, " ORG $1000\n MOVE.L #done,$64\n STOP #$2000\ndone RTE\n END $1000")
        .unwrap();
    let status = |arguments: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_trap15"));
        command.arg("run").arg(&main).args(arguments).stdin(Stdio::null());
        command.output().unwrap().status.code()
    };
    assert_eq!((status(&[]), status(&["--frames", "100"])), (Some(4), Some(0)));
}
