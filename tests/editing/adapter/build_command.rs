//! A project's own build command, through the adapter.

#[path = "../../support/made.rs"]
mod made;

use serde_json::{Value, json};

use super::editor::Editor;
use crate::Folder;

fn editor(options: &str) -> Editor {
    Editor::new(Folder::with(&made::FILES), options, json!({ "adapterID": "trap15" }))
}

fn runs(editor: &Editor) -> usize {
    std::fs::read_to_string(editor.folder.path("runs")).unwrap_or_default().lines().count()
}

fn begin_launch(editor: &mut Editor) -> u64 {
    let program = editor.folder.path("main.X68");
    editor.send("launch", json!({ "program": program, "screen": "none", "sound": "none" }))
}

#[test]
fn a_launch_configuration_cannot_allow_the_command() {
    let mut editor = editor("");
    let wishes = json!({ "allow-build": true, "allowBuild": true });
    assert!(editor.launch("main.X68", wishes).unwrap_err().contains("--allow-build"));
    assert_eq!(runs(&editor), 0);
}

#[test]
fn an_editor_asks_its_user() {
    let mut editor = editor("--ask-build");
    for (allowed, runs_after) in [(false, 0), (true, 1)] {
        let launch = begin_launch(&mut editor);
        assert_eq!(editor.event("trap15/askBuild")["command"], "sh build.sh");
        editor.ask("trap15/answerBuild", json!({ "allowed": allowed }));
        assert_eq!(editor.response(launch).is_ok(), allowed);
        assert_eq!(runs(&editor), runs_after);
    }
}

#[test]
fn a_save_builds_again_and_errors_leave_the_old_program() {
    let mut editor = editor("--allow-build");
    editor.launch("main.X68", json!({})).unwrap();
    editor.ask("setExceptionBreakpoints", json!({ "filters": ["end"] }));
    editor.begin();
    editor.wait_until_said("stdout", "a");
    assert_eq!(editor.event("trap15/problems")["problems"], json!([]));

    editor.folder.write("main.X68", made::SOURCE.replace("'a'", "nothing"));
    let problem = editor.event("trap15/problems")["problems"][0].take();
    assert_eq!((&problem["source"]["name"], &problem["line"]), (&json!("main.X68"), &json!(2)));
    editor.wait_until_said("console", "the old program keeps running");

    editor.folder.write("main.X68", made::SOURCE.replace("'a'", "'b'"));
    editor.wait_until_said("stdout", "b");
}

#[test]
fn a_save_during_a_build_is_not_lost_and_generated_sources_do_not_loop() {
    let mut editor = editor("--allow-build");
    let save_once = "if [ ! -e saved ]; then touch saved; sed \"s/'a'/'b'/\" main.X68 >new; mv new main.X68; fi";
    editor.folder.write("count.h", "");
    editor.folder.write("build.sh", format!("{}{save_once}\ncp runs count.h\n", made::SCRIPT));
    editor.launch("main.X68", json!({})).unwrap();
    editor.begin();
    editor.event("terminated");
    assert_eq!((editor.said("stdout"), runs(&editor)), ("b".into(), 3));
}

#[test]
fn leaving_ends_a_command_that_hangs_with_all_that_it_started() {
    let mut editor = editor("--allow-build");
    editor.folder.write("build.sh", "mkfifo pipe\n(trap '' TERM; sleep 600) >pipe &\nwait\n");
    let launch = begin_launch(&mut editor);
    while !editor.folder.path("pipe").exists() {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    let pipe = std::fs::File::open(editor.folder.path("pipe")).unwrap();
    editor.send("disconnect", Value::Null);
    assert!(editor.response(launch).unwrap_err().contains("cancelled"));
    // This returns only once `sleep` has gone.
    assert_eq!(std::io::read_to_string(pipe).unwrap(), "");
}
