use serde_json::json;

use super::COUNTER;
use super::editor::Editor;

fn stopped_at(name: &str, text: &str, line: u32) -> Editor {
    let mut editor = Editor::launched(name, text);
    editor.break_at(name, json!([{ "line": line }]));
    editor.begin();
    assert_eq!(editor.stop(), format!("breakpoint {line}"));
    editor
}

#[test]
fn registers_flags_and_data_are_shown_and_changed() {
    let mut editor = stopped_at("count.X68", COUNTER, 11);
    let registers = editor.scope("Registers");
    assert_eq!(editor.variable(&registers, "d1")["value"], "$0000000A (10)");
    let mut set = |parent: &_, name: &str, value: &str| {
        let change = json!({ "variablesReference": parent, "name": name, "value": value });
        editor.try_ask("setVariable", change).map(|it| it["value"].as_str().unwrap().to_owned())
    };
    assert_eq!(set(&registers, "d1", "-2").unwrap(), "$FFFFFFFE (4294967294 or -2)");
    assert!(set(&registers, "sr", "$12345").unwrap_err().contains("does not fit"));

    let flags = editor.variable(&registers, "sr")["variablesReference"].take();
    editor.ask("setVariable", json!({ "variablesReference": flags, "name": "Z", "value": "1" }));
    assert_eq!(editor.variable(&registers, "sr")["value"], "$2004 S Z");

    let data = editor.scope("Data");
    let table = editor.variable(&data, "table");
    assert_eq!(table["indexedVariables"], 4);
    let items = &table["variablesReference"];
    editor
        .ask("setVariable", json!({ "variablesReference": items, "name": "[2]", "value": "$7F" }));
    let page =
        editor.ask("variables", json!({ "variablesReference": items, "start": 2, "count": 1 }));
    assert_eq!(page["variables"].as_array().unwrap().len(), 1);
    assert_eq!(page["variables"][0]["value"], "$7F (127)");
    editor.ask("setExpression", json!({ "expression": "score", "value": "score.w + 1" }));
    assert_eq!(editor.value("score"), "$000B (11)");

    editor.ask("continue", json!({ "threadId": 1 }));
    editor.event("terminated");
    assert_eq!(editor.said("stdout"), "-2");
}

#[test]
fn a_value_leads_back_to_its_last_write() {
    let mut editor = stopped_at("count.X68", COUNTER, 11);
    editor.ask("trap15/lastWrite", json!({ "name": "score" }));
    assert!(editor.stop().ends_with(" 6"));
    editor.ask("trap15/lastWrite", json!({ "name": "d2" }));
    assert!(editor.stop().ends_with(" 4"));
}

#[test]
fn memory_is_read_and_written_up_to_its_end() {
    let mut editor = stopped_at("count.X68", COUNTER, 11);
    let table = editor.ask("evaluate", json!({ "expression": "table" }))["memoryReference"].take();
    editor.ask("writeMemory", json!({ "memoryReference": table, "offset": 1, "data": "QUI=" }));
    assert_eq!(
        editor.ask("readMemory", json!({ "memoryReference": table, "count": 4 }))["data"],
        "AUFC/w=="
    );
    editor.ask("writeMemory", json!({ "memoryReference": "0xFFFFFF", "data": "QQ==" }));
    let end = editor
        .ask("readMemory", json!({ "memoryReference": "0xFFFFFF", "count": 4_000_000_000_u32 }));
    assert_eq!(
        (&end["data"], &end["unreadableBytes"]),
        (&json!("QQ=="), &json!(3_999_999_999_u32))
    );
    let beyond = json!({ "memoryReference": "0xFFFFFF", "data": "QUI=" });
    assert!(editor.try_ask("writeMemory", beyond).is_err());
}

#[test]
fn disassembly_has_exactly_the_rows_asked_for() {
    let mut editor = stopped_at("count.X68", COUNTER, 6);
    let pc = editor.frames()[0]["instructionPointerReference"].take();
    let mut rows = |at: &_, offset: i32| {
        let wanted =
            json!({ "memoryReference": at, "instructionOffset": offset, "instructionCount": 4 });
        editor.ask("disassemble", wanted)["instructions"].as_array().unwrap().clone()
    };
    let around = rows(&pc, -2);
    assert_eq!(around.iter().map(|row| row["line"].clone()).collect::<Vec<_>>(), [4, 5, 6, 8]);
    assert_eq!((&around[0]["symbol"], &around[2]["address"]), (&json!("loop"), &pc));
    assert!(around[1]["instruction"].as_str().unwrap().contains("double"));
    assert_eq!(rows(&pc, 1)[0], around[3]);
    let at_zero = rows(&json!("0x0"), -2);
    assert_eq!(
        (&at_zero[1]["presentationHint"], &at_zero[2]["address"]),
        (&json!("invalid"), &json!("0x00000000"))
    );
}

#[test]
fn each_machine_shows_its_chips() {
    let c64 = "* = $C000\n lda #7\n sta $D020\nrest jmp rest\n";
    let mut editor = stopped_at("border.a", c64, 4);
    let vic = editor.scope("VIC-II");
    let registers = editor.variable(&vic, "Registers")["variablesReference"].take();
    let listed = editor.ask("variables", json!({ "variablesReference": registers })).to_string();
    assert!(listed.to_lowercase().contains("yellow"), "{listed}");

    let amiga = " section code,code\n move.w #$0F80,$DFF180\nrest bra rest\n";
    let mut editor = stopped_at("colour.s", amiga, 3);
    let custom = editor.scope("Custom registers");
    let colour = editor.variable(&custom, "COLOR00");
    assert!(colour["value"].as_str().unwrap().contains("F80"), "{colour}");
}
