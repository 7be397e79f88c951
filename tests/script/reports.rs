//! What comes out of a run: the summary, the files, and the way back to a failure.

use std::sync::Arc;

use serde_json::Value;
use sha2::{Digest, Sha256};
use trap15_checks::{Options, Report, Script, write_play};
use trap15_debugger::{Job, Keep, Session, finish};
use trap15_host::{Permissions, Sandbox};
use trap15_machine::{Button, Event, Key, Until};
use trap15_project::{BuildOptions, Project, Settings};

use crate::{DOUBLER, Folder, PAINTER, easy68k};
use trap15::native::disk;

const SCRIPT: &str = r#"check("right", || {});
check("wrong <&>", || {
    type_text("8\n");
    run_to("double");
    expect_equal(register("d1"), 255, "D1");
});"#;

fn host(folder: &Folder) -> Sandbox {
    Sandbox::new(disk(), folder.path(""), Permissions::default())
}

#[test]
fn a_failure_is_told_in_the_summary_the_xml_and_the_record() {
    let source = easy68k(DOUBLER);
    let folder = Folder::with(&[("main.X68", &source), ("main.rhai", SCRIPT)]);
    let (status, summary) = folder.command("main.rhai --junit out.xml --record out.json");
    let expected = "main.rhai
  ok    right
  FAIL  wrong <&>
          D1: not as expected
          expected: 255 ($FF)
          actual:   8
          script:   main.rhai:5
          program:  main.X68:11  double MULS #FACTOR,D1
1 passed, 1 failed
";
    assert_eq!((status, &*summary), (1, expected));
    let xml = folder.read("out.xml");
    assert!(
        xml.contains(r#"tests="2" failures="1""#) && xml.contains("wrong &lt;&amp;&gt;"),
        "{xml}"
    );

    let record: Value = serde_json::from_str(&folder.read("out.json")).unwrap();
    let run = &record["runs"][0];
    let hash: String = Sha256::digest(&source).iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(run["programs"][0]["sources"][0]["sha256"], hash);
    assert_eq!(run["programs"][0]["binary"]["format"], "S68");
    assert_eq!(run["checks"][1]["failure"]["program_line"], "main.X68:11");
    assert_eq!(folder.command("main.rhai --only right").0, 0);
    assert_eq!(folder.command("main.rhai --only absent").0, 1);
}

#[test]
fn failures_can_be_replayed_from_a_serialised_report_after_the_source_has_changed() {
    let folder = Folder::with(&[("main.X68", &easy68k(DOUBLER))]);
    let script = r#"
        for n in 0..2000 { set_long("result", n); }
        for n in 0..50 {
            set_long("buffer", n);
            check("wrong", || { type_text(`${n + 8}` + "\n"); run_to("double"); fail("no"); });
        }"#;
    let sent = serde_json::to_string(&folder.run(script, &Options::default())).unwrap();
    assert!(sent.matches("Poke").count() < 2100, "the set-up is sent once");
    folder.write("main.X68", "");

    let report: Report = serde_json::from_str(&sent).unwrap();
    for n in [0, 1, 49] {
        let replay = report.checks[n].failure().unwrap().replay.clone().unwrap();
        let build = Arc::new(replay.build(&disk()).unwrap());
        let mut session =
            Session::new(build, host(&folder), Keep::Everything(trap15::native::clock())).unwrap();
        finish(session.replay_events(replay.events, replay.clock, &Job::unlimited())).unwrap();
        let state = format!("pc == double && d1 == {n} + 8 && buffer.l == {n} && result.l == 1999");
        assert_eq!(session.evaluate(&state), Ok(Some(1)));
    }
}

#[test]
fn a_script_and_its_options_can_be_serialised() {
    let folder = Folder::with(&[("main.X68", ""), ("main.rhai", SCRIPT)]);
    let draft = (folder.path("main.X68"), trap15_asm::Text::utf8(easy68k(DOUBLER)));
    let options = Options { overlays: [draft].into(), ..Options::default() };
    let script = Script::read(&disk(), &folder.path("main.rhai")).unwrap();
    let sent = serde_json::to_string(&(script, options)).unwrap();
    let (script, options): (Script, Options) = serde_json::from_str(&sent).unwrap();
    let report = trap15::native::scripts::run(&script, &options).unwrap();
    assert_eq!(report.checks[1].failure().unwrap().message, "D1: not as expected");
}

#[test]
fn no_result_replaces_a_file_that_the_checks_use() {
    let script = r#"check("it", || { run_to_end(); read_teacher_file("wanted.csv"); });"#;
    let source = easy68k(" SIMHALT\n INCBIN 'table.dat'");
    let files =
        [("main.X68", &*source), ("main.rhai", script), ("table.dat", "12"), ("wanted.csv", "3")];
    let folder = Folder::with(&files);
    for (option, (name, text)) in ["--junit", "--record", "--junit", "--csv"].iter().zip(files) {
        assert_eq!(folder.command(&format!("main.rhai {option} {name}")).0, 1, "{name}");
        assert_eq!(folder.read(name), text);
    }
    assert_eq!(folder.command("main.rhai --csv new.csv").0, 0);
}

#[test]
fn a_recorded_play_passes_until_the_program_changes() {
    let folder = Folder::with(&[("main.X68", &easy68k(PAINTER))]);
    let project = Project::open(&disk(), &folder.path("main.X68"), &Settings::default()).unwrap();
    let build = Arc::new(project.build(&BuildOptions::default()).unwrap());
    let mut session =
        Session::new(build, host(&folder), Keep::Everything(trap15::native::clock())).unwrap();
    session.apply(Event::TimeOfDay { milliseconds: 5 });
    for (frames, down) in [(2, true), (4, false)] {
        session.run(Until::frames(frames));
        Button::Key(Key::Space).events(down).for_each(|event| session.apply(event));
        session.apply(Event::Character('"'));
    }
    session.run(Until::frames(6));
    let script = write_play(&mut session, "my \"play\"");
    assert!(script.contains("hold(\"space\");"), "{script}");
    folder.passes(&script);
    folder.write("main.X68", easy68k(&PAINTER.replace("#30", "#31")));
    assert!(!folder.run(&script, &Options::default()).passed());
}

#[test]
fn the_record_hashes_the_built_in_font_unless_it_is_replaced() {
    let (source, font) = ("*=$c000\nstart jmp start\n", "x".repeat(4096));
    let script = r#"check("runs", || run_frames(1));"#;
    let folder = Folder::with(&[("main.a", source), ("main.rhai", script), ("font.rom", &font)]);
    let firmware = |options: &str| {
        folder.command(&format!("main.rhai --target c64 --record out.json{options}"));
        let record: Value = serde_json::from_str(&folder.read("out.json")).unwrap();
        record["runs"][0]["programs"][0]["firmware"].clone()
    };
    let (with_font, without) = (firmware(""), firmware(" --rom font.rom"));
    assert!(with_font[0]["file"] == "built in" && without[1]["file"] == "built in", "{without}");
    assert_ne!(with_font[0]["sha256"], without[1]["sha256"]);
}

#[test]
fn a_failure_after_the_end_names_the_line_that_ended_the_program() {
    let folder = Folder::with(&[("main.X68", &easy68k(" SIMHALT\n NOP"))]);
    let script = r#"check("it", || { run_to_end(); fail("no"); });"#;
    let report = folder.run(script, &Options::default());
    assert_eq!(report.checks[0].failure().unwrap().guest_line.as_ref().unwrap().1, "SIMHALT");
}

#[test]
fn one_name_for_two_results_is_refused_before_anything_runs() {
    let folder = Folder::with(&[("main.X68", &easy68k(DOUBLER)), ("main.rhai", SCRIPT)]);
    assert_eq!(folder.command("main.rhai --junit out --record out"), (1, String::new()));
    assert!(!folder.path("out").exists());
}
