//! `run --profile`.

use serde_json::Value;

use crate::{Folder, spike};

fn calls<'a>(trace: &'a Value, name: &str) -> Vec<&'a Value> {
    let events = trace["traceEvents"].as_array().unwrap().iter();
    events.filter(|event| event["ph"] == "X" && event["name"] == name).collect()
}

fn end(event: &Value) -> f64 {
    event["ts"].as_f64().unwrap() + event["dur"].as_f64().unwrap()
}

#[test]
fn each_call_is_an_event_with_its_cycles_inside_its_callers() {
    let source = " org $1000
start bsr.s outer
 simhalt
outer bsr.s inner
 bsr.s inner
 rts
inner nop
 rts
 end start
";
    let folder = Folder::with(&[("p.X68", source)]);
    folder.ok("run p.X68 --profile trace.json");
    let trace = folder.json("trace.json");
    let (outer, inner) = (calls(&trace, "outer"), calls(&trace, "inner"));
    let cycles = outer.iter().chain(&inner).map(|event| event["args"]["cycles"].as_u64().unwrap());
    assert_eq!(cycles.collect::<Vec<_>>(), [2 * (18 + 20) + 16, 20, 20]);
    assert!(outer[0]["ts"].as_f64() < inner[0]["ts"].as_f64() && end(inner[1]) < end(outer[0]));
}

#[test]
fn every_machine_is_traced_with_its_interrupts_and_runs_as_it_does_untraced() {
    for (name, source) in spike::games(3) {
        let folder = Folder::with(&[(name, &source)]);
        folder.ok(&format!("run {name} --frames 8 --report plain.json"));
        folder.ok(&format!("run {name} --frames 8 --report traced.json --profile trace.json"));
        assert_eq!(folder.json("plain.json"), folder.json("traced.json"), "{name}");
        let trace = folder.json("trace.json");
        assert_eq!(calls(&trace, "spike").len(), 1, "{name}");
        assert!(calls(&trace, "spike")[0]["dur"].as_f64().unwrap() > 19_000.0, "{name}");
        assert!(calls(&trace, "update").len() >= 5, "{name}");
        let interrupts = calls(&trace, "blank");
        assert_eq!(interrupts.len() >= 7, name != "game.X68", "{name}");
        assert!(interrupts.iter().all(|event| event["cat"] == "interrupt"), "{name}");
    }
}

#[test]
fn a_trace_never_replaces_the_source() {
    let folder = Folder::with(&[("p.X68", crate::HELLO)]);
    assert_ne!(folder.typing("", "run p.X68 --profile p.X68").status, 0);
    assert_eq!(folder.read("p.X68"), crate::HELLO.as_bytes());
}
