//! C through the adapter.

use serde_json::json;

use super::editor::Editor;

#[test]
fn c_has_frames_typed_variables_and_steps_by_line() {
    let mut editor = Editor::with(&[("list.c", include_str!("../../debugger/programs/list.c"))]);
    editor.folder.write("list.elf", include_bytes!("../../debugger/programs/list.elf"));
    editor.launch("list.elf", json!({})).unwrap();
    editor.break_at("list.c", json!([{ "line": 28, "condition": "item->weight == 6" }]));
    editor.begin();
    assert_eq!(editor.stop(), "breakpoint 28");
    let frames = editor.frames();
    assert_eq!((&frames[2]["name"], &frames[2]["line"]), (&json!("main"), &json!(44)));
    let outer = json!({ "expression": "item->weight", "frameId": frames[1]["id"] });
    assert_eq!(editor.ask("evaluate", outer)["result"], "5");
    assert_eq!([editor.value("rest"), editor.value("total.l")], ["7", "$00000000 (0)"]);

    let locals = editor.scope("Locals");
    let item = editor.variable(&locals, "item");
    assert_eq!(item["type"], "struct Item *");
    let members = &item["variablesReference"];
    assert_eq!(editor.variable(members, "colour")["value"], "RED");
    let weight = json!({ "variablesReference": members, "name": "weight", "value": "rest * 10" });
    assert_eq!(editor.ask("setVariable", weight)["value"], "70");

    assert_eq!(editor.go("next"), "step 29");
    assert_eq!(editor.go("stepBack"), "step 28");
    assert_eq!(editor.go("stepBack"), "step 27");
    editor.ask("stepIn", json!({ "threadId": 1, "granularity": "instruction" }));
    assert_eq!(editor.stop(), "step 27");
}
