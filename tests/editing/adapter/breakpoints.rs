use serde_json::json;

use super::COUNTER;
use super::editor::Editor;
use crate::folder::Folder;

#[test]
fn a_breakpoint_moves_to_code_and_is_hit_in_both_directions() {
    let mut editor = Editor::launched("count.X68", COUNTER);
    let set = editor.break_at("count.X68", json!([{ "line": 7 }, { "line": 20 }]));
    assert_eq!((&set[0]["line"], &set[0]["verified"]), (&json!(8), &json!(true)));
    assert_eq!(set[1]["verified"], false);
    editor.begin();
    assert_eq!(editor.event("stopped")["hitBreakpointIds"], json!([set[0]["id"]]));
    editor.go("continue");
    assert_eq!(editor.value("score"), "$0004 (4)");
    assert_eq!(editor.go("reverseContinue"), "breakpoint 8");
    assert_eq!(editor.value("score"), "$0002 (2)");
}

#[test]
fn one_set_before_the_launch_is_confirmed_later_and_stops_the_first_instruction() {
    let mut editor = Editor::with(&[("count.X68", COUNTER)]);
    assert_eq!(editor.break_at("count.X68", json!([{ "line": 1 }]))[0]["verified"], false);
    editor.begin();
    editor.launch("count.X68", json!({})).unwrap();
    let changed = editor.event("breakpoint")["breakpoint"].take();
    assert_eq!((&changed["line"], &changed["verified"]), (&json!(3), &json!(true)));
    assert_eq!(editor.stop(), "breakpoint 3");
}

#[test]
fn conditions_hit_counts_and_log_messages_apply() {
    let mut editor = Editor::launched("count.X68", COUNTER);
    let wanted = json!([
        { "line": 5, "hitCondition": "often" },
        { "line": 6, "logMessage": "d1 is {d1}" },
        { "line": 8, "condition": "d2.w == 2" },
        { "line": 15, "hitCondition": "> 3" },
    ]);
    assert_eq!(editor.break_at("count.X68", wanted)[0]["verified"], false);
    editor.begin();
    assert_eq!(editor.stop(), "breakpoint 8");
    assert_eq!(editor.said("console"), "d1 is 2\nd1 is 4\n");
    assert_eq!(editor.go("continue"), "breakpoint 15");
    assert_eq!(editor.value("d2.b"), "$04 (4)");
}

#[test]
fn no_log_message_is_lost() {
    let busy = " ORG $1000\nSTART MOVE.W #4999,D0\nloop DBRA D0,loop\n SIMHALT\n END START\n";
    let mut editor = Editor::launched("busy.X68", busy);
    editor.break_at("busy.X68", json!([{ "line": 3, "logMessage": "again" }]));
    editor.begin();
    editor.event("terminated");
    assert_eq!(editor.said("console").lines().count(), 5000);
}

#[test]
fn functions_instructions_and_data_take_breakpoints() {
    let mut editor = Editor::launched("count.X68", COUNTER);
    let names = json!({ "breakpoints": [{ "name": "double" }, { "name": "nowhere" }] });
    let set = editor.ask("setFunctionBreakpoints", names)["breakpoints"].take();
    assert_eq!((&set[0]["line"], &set[1]["verified"]), (&json!(14), &json!(false)));
    let after = json!({ "instructionReference": set[0]["instructionReference"], "offset": 2 });
    editor.ask("setInstructionBreakpoints", json!({ "breakpoints": [after] }));
    editor.begin();
    assert_eq!(editor.stop(), "function breakpoint 14");
    assert_eq!(editor.go("continue"), "instruction breakpoint 15");

    let registers = editor.scope("Registers");
    let refused =
        editor.ask("dataBreakpointInfo", json!({ "variablesReference": registers, "name": "d0" }));
    assert!(refused.get("dataId").unwrap().is_null());
    let id = editor.ask("dataBreakpointInfo", json!({ "name": "score" }))["dataId"].take();
    editor.ask(
        "setDataBreakpoints",
        json!({ "breakpoints": [{ "dataId": id, "accessType": "write" }] }),
    );
    assert_eq!(editor.go("continue"), "data breakpoint 8");
}

#[test]
fn a_breakpoint_follows_its_line_through_a_reload() {
    let mut editor = Editor::launched("count.X68", COUNTER);
    editor.break_at("count.X68", json!([{ "line": 15 }]));
    editor.begin();
    editor.stop();
    editor.folder.write("count.X68", format!("; Two more\n; lines.\n{COUNTER}"));
    assert_eq!(editor.event("breakpoint")["breakpoint"]["line"], 17);
    editor.ask("setFunctionBreakpoints", json!({ "breakpoints": [] }));
    assert_eq!(editor.go("continue"), "breakpoint 17");
}

#[cfg(unix)]
#[test]
fn files_and_lines_are_named_as_the_editor_names_them() {
    let folder = Folder::with(&[("real folder/count.X68", COUNTER)]);
    std::os::unix::fs::symlink(folder.path("real folder"), folder.path("a link")).unwrap();
    let uri = url::Url::from_file_path(folder.path("a link/count.X68")).unwrap().to_string();
    let mut editor =
        Editor::new(folder, "", json!({ "linesStartAt1": false, "pathFormat": "uri" }));
    editor.ask("launch", json!({ "program": uri, "screen": "none" }));
    editor.ask("setBreakpoints", json!({ "source": { "path": uri }, "lines": [13] }));
    editor.begin();
    assert_eq!(editor.stop(), "breakpoint 13");
    assert_eq!(editor.frames()[0]["name"], "double");
    assert_eq!(editor.frames()[0]["source"]["path"], uri);
}
