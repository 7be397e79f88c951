//! A project's own build command.

#[path = "../support/made.rs"]
mod made;

use crate::Folder;

#[test]
fn the_command_runs_only_when_it_is_allowed() {
    let folder = Folder::with(&made::FILES);
    folder.write("part.c", "");
    for arguments in ["run .", "build .", "run out/game.S68", "disasm trap15.toml", "run part.c"] {
        folder.fails(arguments, 1, &["`sh build.sh`", "--allow-build"]);
    }
    assert!(!folder.path("runs").exists());
    assert_eq!(folder.fails("run . --allow-build", 0, &["building for easy68k"]).out, "a");

    folder.write("main.X68", made::SOURCE.replace("'a'", "'b'"));
    assert_eq!(folder.fails("run .", 0, &["game.S68 is used as it is"]).out, "a");
    // The output's folder now looks like a root, and the project is found all the same.
    assert_eq!(folder.ok("--allow-build run out/game.S68"), "b");
    folder.ok("build . --allow-build");
    folder.ok("build part.c --allow-build -o game.bin");
    assert_eq!(folder.read("runs"), b"run\nrun\nrun\nrun\n");
}

#[test]
fn a_command_that_fails_or_makes_nothing_leaves_nothing_to_run() {
    let folder = Folder::with(&made::FILES);
    folder.write("build.sh", "true");
    folder.fails("run . --allow-build", 1, &["has not made out/game.S68"]);
    folder.write("build.sh", made::SCRIPT);
    folder.ok("build . --allow-build");
    folder.write("main.X68", " bra nowhere\n");
    let outcome = folder.fails("run . --allow-build", 1, &["nowhere", "ended with status 1"]);
    assert_eq!(outcome.out, "");
}

#[test]
fn checks_may_build_first_but_grading_never_does() {
    let folder = Folder::with(&made::FILES);
    folder.write("check.rhai", r#"load("out/game.S68"); check("runs", || { run_to_end(); expect_equal(console(), "a"); });"#);
    made::FILES.iter().for_each(|(name, text)| folder.write(&format!("class/ann/{name}"), text));
    folder.fails("test check.rhai --submissions class --allow-build", 2, &["grading"]);
    folder.typing("", "test check.rhai --submissions class");
    assert!(!folder.path("runs").exists() && !folder.path("class/ann/runs").exists());
    folder.ok("test check.rhai --allow-build");
}

#[test]
fn a_project_file_can_neither_allow_nor_disguise_its_command() {
    let main = "[main]\nc64 = \"game.prg\"\n";
    for (text, complaint) in [
        (format!("allow-build = true\n[build]\ncommand = \"touch ran\"\n{main}"), "allow-build"),
        (format!("[build]\ncommand = \"make\\ntouch ran\"\n{main}"), "one line"),
        (format!("[build]\ncommand = \"make \\u202E; touch ran\"\n{main}"), "visible"),
        (format!("[build]\ncommand = \"touch ran\"\nwatch = [\"..\"]\n{main}"), "may not name"),
        (format!("build = \"touch ran\"\n{main}"), "[build]"),
        ("[build]\ncommand = \"touch ran\"\n".into(), "[main]"),
    ] {
        let folder = Folder::with(&[("trap15.toml", &text)]);
        folder.fails("run . --allow-build", 1, &[complaint]);
        assert!(!folder.path("ran").exists());
    }
}
