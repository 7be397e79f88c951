use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::COUNTER;
use super::editor::Editor;
use crate::folder::Folder;

const FOREVER: &str = "SPEED EQU 1\n ORG $1000\nSTART MOVEQ #SPEED,D3\n MOVEQ #1,D1\n \
                       MOVEQ #23,D0\n TRAP #15\n BRA START\n END START\n";

fn at_entry(name: &str, text: &str) -> Editor {
    let mut editor = Editor::with(&[(name, text)]);
    editor.launch(name, json!({ "stopOnEntry": true })).unwrap();
    editor.begin();
    assert_eq!(editor.event("stopped")["reason"], "entry");
    editor
}

#[test]
fn a_program_runs_to_its_end_and_the_adapter_leaves_when_told() {
    let mut editor = Editor::launched("count.X68", COUNTER);
    editor.begin();
    assert_eq!(editor.event("exited")["exitCode"], 0);
    editor.event("terminated");
    assert_eq!(editor.said("stdout"), "10");
    editor.ask("disconnect", json!({}));
    assert!(editor.adapter.wait().unwrap().success());
}

#[test]
fn the_adapter_ends_with_its_editor_even_while_a_program_runs() {
    let mut editor = Editor::launched("forever.X68", FOREVER);
    editor.begin();
    drop(editor.adapter.stdin.take());
    assert!(editor.adapter.wait().unwrap().success());
}

#[test]
fn steps_go_into_over_out_and_back() {
    let mut editor = at_entry("count.X68", COUNTER);
    let stops = ["next", "next", "stepIn"].map(|step| editor.go(step));
    assert_eq!(stops, ["step 4", "step 5", "step 14"]);
    let frames = editor.frames();
    assert_eq!((&frames[0]["name"], &frames[1]["line"]), (&json!("double"), &json!(5)));
    assert_eq!(frames[0]["source"]["path"], json!(editor.folder.path("count.X68")));
    let stops = ["stepOut", "stepBack", "next"].map(|step| editor.go(step));
    assert_eq!(stops, ["step 6", "step 5", "step 6"]);
    editor.ask("stepBack", json!({ "threadId": 1, "granularity": "instruction" }));
    assert_eq!(editor.stop(), "step 16");
    assert_eq!(editor.go("reverseContinue"), "entry 3");
    assert_eq!(editor.go("stepBack"), "step 3");
    assert!(editor.said("console").contains("start of the history"));
}

#[test]
fn a_jump_sets_the_next_instruction_and_a_restart_begins_anew() {
    let mut editor = at_entry("count.X68", COUNTER);
    let source = json!({ "path": editor.folder.path("count.X68") });
    let targets = editor.ask("gotoTargets", json!({ "source": source, "line": 10 }));
    editor.ask("goto", json!({ "threadId": 1, "targetId": targets["targets"][0]["id"] }));
    assert_eq!(editor.stop(), "goto 10");
    editor.ask("restart", json!({}));
    assert_eq!(editor.stop(), "entry 3");
}

#[test]
fn a_restart_from_a_stop_says_that_the_program_runs_and_one_with_errors_keeps_the_run() {
    let mut editor = Editor::with(&[("forever.X68", FOREVER)]);
    editor.launch("forever.X68", json!({ "reload": "off" })).unwrap();
    editor.break_at("forever.X68", json!([{ "line": 5 }]));
    editor.begin();
    assert_eq!(editor.stop(), "breakpoint 5");
    editor.break_at("forever.X68", json!([]));

    editor.folder.write("forever.X68", FOREVER.replace("EQU 1", "EQU nothing"));
    assert!(editor.try_ask("restart", json!({})).unwrap_err().contains("nothing"));
    assert_eq!(editor.go("stepBack"), "step 4");

    editor.folder.write("forever.X68", FOREVER);
    editor.event("thread");
    editor.ask("restart", json!({}));
    editor.event("continued");
    editor.ask("threads", Value::Null);
    assert!(editor.events.iter().all(|event| event["event"] != "thread"));
}

#[test]
fn the_editor_hears_of_moves_and_changes_that_it_cannot_foresee() {
    let mut editor = at_entry("count.X68", COUNTER);
    editor.go("next");
    editor.ask("trap15/frameBack", Value::Null);
    editor.event("continued");
    editor.stop();
    editor.ask("setExpression", json!({ "expression": "pc", "value": "double" }));
    assert_eq!(editor.event("invalidated")["areas"][0], "stacks");
    assert_eq!(editor.frames()[0]["line"], 14);
    editor.ask("writeMemory", json!({ "memoryReference": "0x2000", "data": "QQ==" }));
    assert_eq!(editor.event("invalidated")["areas"], json!(["variables"]));
}

#[test]
fn a_panel_gets_the_sound() {
    let tone = "* = $C000\n lda #$F0\n sta $D406\n lda #$2F\n sta $D401\n lda #15\n sta $D418\n \
                lda #$21\n sta $D404\nrest jmp rest\n";
    let mut editor = Editor::with(&[("tone.a", tone)]);
    let program = editor.folder.path("tone.a");
    editor.ask("launch", json!({ "program": program, "screen": "none", "sound": "panel" }));
    editor.begin();
    let mut levels = std::collections::BTreeSet::new();
    // A sawtooth passes through many levels, which a click does not keep up.
    for _ in 0..10 {
        let sound = editor.event("trap15/sound");
        let bytes = BASE64_STANDARD.decode(sound["samples"].as_str().unwrap()).unwrap();
        levels.extend(bytes.chunks(4).map(|pair| i16::from_le_bytes([pair[0], pair[1]])));
    }
    assert!(levels.len() > 100, "{levels:?}");
}

#[test]
fn the_end_can_be_a_stop_from_which_to_step_back() {
    let mut editor = Editor::launched("count.X68", COUNTER);
    editor.ask("setExceptionBreakpoints", json!({ "filters": ["end"] }));
    editor.begin();
    assert_eq!(editor.stop(), "pause 12");
    assert_eq!([editor.go("stepBack"), editor.go("stepBack")], ["step 12", "step 11"]);
}

#[test]
fn a_fault_stops_at_its_line_and_is_explained_or_ends_a_plain_run() {
    let odd = " ORG $1000\nSTART LEA $2001,A0\n MOVE.W D0,(A0)\n SIMHALT\n END START\n";
    let mut editor = Editor::launched("odd.X68", odd);
    editor.begin();
    assert_eq!(editor.stop(), "exception 3");
    assert_eq!(
        editor.ask("exceptionInfo", json!({ "threadId": 1 }))["exceptionId"],
        "Address error"
    );
    editor.launch("odd.X68", json!({ "noDebug": true })).unwrap();
    assert_eq!(editor.event("exited")["exitCode"], 1);
}

#[test]
fn a_hint_names_its_line_and_stops_if_asked_to() {
    let unset =
        " ORG $1000\nSTART MOVE.W total,D1\n ADD.W D1,D2\n SIMHALT\ntotal DS.W 1\n END START\n";
    let mut editor = Editor::launched("unset.X68", unset);
    let filters =
        ["unwritten-read", "nonsense"].map(|it| json!({ "filterId": "hint", "condition": it }));
    let set =
        editor.ask("setExceptionBreakpoints", json!({ "filters": [], "filterOptions": filters }));
    assert_eq!([0, 1].map(|at| set["breakpoints"][at]["verified"] == true), [true, false]);
    editor.begin();
    assert_eq!(editor.stop(), "exception 2");
    let hint = editor.output.iter().find(|it| it["category"] == "stderr").unwrap();
    assert!(hint["line"] == 2 && hint["output"].as_str().unwrap().contains("total"), "{hint}");
}

#[test]
fn a_line_of_the_console_is_typed_into_a_program_that_waits() {
    let doubler = " ORG $1000\nSTART LEA prompt,A1\n MOVEQ #18,D0\n TRAP #15\n ADD.L D1,D1\n \
                   MOVEQ #3,D0\n TRAP #15\n SIMHALT\nprompt DC.B 'Number? ',0\n END START\n";
    let mut editor = Editor::launched("ask.X68", doubler);
    editor.begin();
    editor.wait_until_said("stdout", "Number? ");
    editor.ask("evaluate", json!({ "expression": "21", "context": "repl" }));
    editor.event("terminated");
    assert_eq!(editor.said("stdout"), "Number? 21\n42");
}

#[test]
fn a_saved_change_is_patched_in_and_one_with_errors_is_reported() {
    let mut editor = Editor::launched("forever.X68", FOREVER);
    editor.begin();
    editor.folder.write("forever.X68", FOREVER.replace("EQU 1", "EQU 7"));
    editor.wait_until_said("console", "Patched 1 byte");
    editor.break_at("forever.X68", json!([{ "line": 4, "condition": "d3 == 7" }]));
    assert_eq!(editor.stop(), "breakpoint 4");

    editor.folder.write("forever.X68", format!(" BOGUS D0\n{FOREVER}"));
    editor.wait_until_said("stderr", "forever.X68:1: error");
    assert_eq!(editor.frames()[0]["line"], 5, "the old program's line, where it is now");
}

#[test]
fn a_running_program_is_paused() {
    let mut editor = Editor::launched("forever.X68", FOREVER);
    editor.begin();
    assert!(editor.go("pause").starts_with("pause "));
}

#[test]
fn launch_takes_the_project_options_and_finds_the_main_file() {
    let main =
        " ORG $1000\nSTART MOVEQ #LEVEL,D1\n INCLUDE 'show.X68'\n INCLUDE 'far.X68'\n END START\n";
    let files = [
        ("main.X68", main),
        ("show.X68", " MOVEQ #3,D0\n TRAP #15\n"),
        ("lib/far.X68", " SIMHALT\n"),
    ];
    let mut editor = Editor::with(&files);
    let refusal = editor.launch("main.X68", json!({})).unwrap_err();
    assert!(
        refusal.starts_with("main.X68:") && editor.said("stderr").contains("LEVEL"),
        "{refusal}"
    );
    assert!(editor.launch("main.X68", json!({ "target": "zx81" })).unwrap_err().contains("zx81"));
    let options =
        json!({ "defines": { "LEVEL": 9 }, "include": ["lib"], "pace": "fast", "type": "trap15" });
    editor.launch("show.X68", options).unwrap();
    editor.begin();
    editor.event("terminated");
    assert_eq!(editor.said("stdout"), "9");
}

#[test]
fn a_launch_configuration_grants_nothing() {
    let thief = " ORG $1000\nSTART SIMHALT\n INCBIN 'secret.bin'\n END START\n";
    let files = [("game/main.X68", thief), ("game/.gitignore", ""), ("private/secret.bin", "xy")];
    let mut editor = Editor::with(&files);
    let refusal = editor.launch("game/main.X68", json!({ "include": ["../private"] })).unwrap_err();
    assert!(refusal.contains("secret.bin"), "{refusal}");
    assert!(editor.launch("game/main.X68", json!({ "rom": "../private/secret.bin" })).is_err());
    let mut allowed = Editor::new(Folder::with(&files), "-I private", json!({}));
    allowed.launch("game/main.X68", json!({})).unwrap();
}

#[test]
fn a_refusal_says_once_how_to_allow_it() {
    let opener = " ORG $1000\nSTART LEA NAME,A1\n MOVEQ #51,D0\n TRAP #15\n SIMHALT\n\
                  NAME DC.B '../private/a.txt',0\n END START\n";
    let files = [("game/main.X68", opener), ("game/.gitignore", ""), ("private/a.txt", "x")];
    let mut editor = Editor::with(&files);
    editor.launch("game/main.X68", json!({})).unwrap();
    editor.begin();
    editor.wait_until_said("stderr", "start `trap15 dap` with");
    assert_eq!(editor.said("stderr").matches("To allow it").count(), 1);
}

#[test]
fn nonsense_gets_an_error_and_the_adapter_goes_on() {
    let mut editor = Editor::with(&[("count.X68", COUNTER)]);
    editor.send_raw("{\"seq\": ");
    editor.wait_until_said("stderr", "not a request");
    let requests = "launch attach restart continue stepBack pause stackTrace scopes variables evaluate \
                    setVariable readMemory writeMemory disassemble source goto trap15/input dance";
    for command in requests.split(' ') {
        assert!(editor.try_ask(command, json!({ "threadId": 1 })).is_err(), "{command}");
    }
    assert!(editor.launch("absent.X68", json!({})).unwrap_err().contains("absent.X68"));
    editor.launch("count.X68", json!({})).unwrap();
    let poke = json!({ "events": [{ "Poke": { "address": 0, "bytes": [1] } }] });
    assert!(editor.try_ask("trap15/input", poke).is_err());
    editor.begin();
    editor.event("terminated");
}

#[test]
fn a_panel_gets_the_changed_rows_and_gives_keys() {
    let plot = " ORG $1000\nSTART MOVEQ #5,D0\n TRAP #15\n MOVE.L #$FF,D1\n MOVEQ #80,D0\n TRAP #15\n \
                MOVEQ #9,D1\n MOVEQ #100,D2\nplot MOVEQ #82,D0\n TRAP #15\nrest BRA rest\n END START\n";
    let mut editor = Editor::launched("plot.X68", plot);
    editor.break_at("plot.X68", json!([{ "line": 9 }, { "line": 11 }]));
    editor.begin();
    editor.ask("trap15/input", json!({ "events": [{ "Character": "k" }] }));
    assert_eq!(editor.stop(), "breakpoint 9");
    let next_picture = |editor: &mut Editor| {
        editor.ask("trap15/nextPicture", Value::Null);
        let picture = editor.event("trap15/picture");
        let png = BASE64_STANDARD.decode(picture["png"].as_str().unwrap()).unwrap();
        (picture["top"].clone(), image::load_from_memory(&png).unwrap().into_rgb8())
    };
    assert_eq!(next_picture(&mut editor).1.dimensions(), (640, 480));
    editor.go("continue");
    let (top, rows) = next_picture(&mut editor);
    assert_eq!((top, rows.height(), rows[(9, 0)].0), (json!(100), 1, [255, 0, 0]));
    editor.ask("trap15/lastDraw", json!({ "x": 9, "y": 100 }));
    assert!(editor.stop().ends_with(" 10"));
}
