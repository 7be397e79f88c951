use serde_json::json;

use crate::{Folder, HELLO};

fn program(body: &str) -> Folder {
    Folder::with(&[("p.X68", &format!(" org $1000\nstart\n{body}\n end start\n"))])
}

#[test]
fn the_report_gives_the_counts_registers_and_peeks() {
    let folder = program(" moveq #-1,d0\n addq.w #1,score\n simhalt\nscore dc.w 41");
    folder.ok("run p.X68 --peek score.w --peek $1000.b --report r.json");
    let report = folder.json("r.json");
    assert_eq!(
        [&report["stop"], &report["instructions"], &report["cycles"]],
        [&json!("halt"), &json!(2), &json!(24)]
    );
    assert_eq!(report["registers"]["d0"], u32::MAX);
    assert_eq!(report["peek"], json!({"score.w": 42, "$1000.b": 0x70}));
}

#[test]
fn standard_input_is_the_keyboard_whatever_its_line_ends() {
    let folder = program(
        " moveq #4,d0\n trap #15\n move.l d1,d2\n moveq #4,d0\n trap #15\n add.l d2,d1\n moveq #3,d0\n trap #15\n simhalt",
    );
    for input in ["12\n30\n", "12\r\n30\r\n", "\u{FEFF}12\r\n30\r\n"] {
        assert_eq!(folder.typing(input, "run p.X68").out, "12\n30\n42");
    }
    assert!(folder.typing("12\n30", "run p.X68").err.contains("no line end"));
    assert_eq!(folder.typing("12\n", "run p.X68 --report r.json").status, 4);
    assert_eq!(folder.json("r.json")["stop"], "input");
}

#[test]
fn a_line_end_that_straddles_two_reads_is_one_enter() {
    let folder = program(
        " moveq #0,d1\n moveq #12,d0\n trap #15\nnext moveq #5,d0\n trap #15\n addq.l #1,d2\n cmp.b #'.',d1\n bne next\n simhalt",
    );
    let input = format!("{}.", "é\r\nx".repeat(10_000));
    assert_eq!(folder.typing(&input, "run p.X68 --report r.json").status, 0);
    assert_eq!(folder.json("r.json")["registers"]["d2"], 30_001);
}

#[test]
fn a_stop_that_only_a_user_could_end_is_status_4_unless_frames_are_asked_for() {
    let folder = program(" move.l #handler,$64\n stop #$2000\nhandler rte");
    folder.fails("run p.X68", 4, &["only a user"]);
    folder.ok("run p.X68 --frames 100");
}

#[test]
fn wrapping_and_hardware_addresses_come_from_options_or_the_project_file() {
    let folder = program(
        " lea text,a1\n moveq #14,d0\n trap #15\n move.w #$FF,d1\n moveq #11,d0\n trap #15\n move.w d1,d2\n moveq #2,d1\n moveq #32,d0\n trap #15\n simhalt\ntext dcb.b 83,'x'\n dc.b 0",
    );
    let leds_and_cursor = |options: &str| {
        folder.ok(&format!("run p.X68 --report r.json {options}"));
        ["d1", "d2"].map(|name| folder.json("r.json")["registers"][name].clone())
    };
    assert_eq!(leds_and_cursor(""), [0xE0_0010, 0x5300]);
    assert_eq!(leds_and_cursor("--wrap --hardware digits=$9000,leds=$8000"), [0x8000, 0x0301]);
    folder.write("trap15.toml", "wrap = true\n[hardware]\nleds = 0xFF8000\n");
    assert_eq!(leds_and_cursor(""), [0xFF_8000, 0x0301]);
    folder.fails("run p.X68 --hardware lamps=1", 2, &["lamps"]);
    folder.fails("run p.X68 --hardware digits=$FFFFFE", 1, &["above $FFFFFF"]);
}

#[test]
fn a_program_that_polls_for_a_key_gets_piped_and_held_keys() {
    let folder = program(
        "poll moveq #7,d0\n trap #15\n tst.b d1\n beq poll\n moveq #5,d0\n trap #15\n simhalt",
    );
    assert_eq!(folder.typing("q", "run p.X68").out, "q");
    assert_eq!(folder.ok("run p.X68 --hold z@5..6 --frames 10"), "z");
    assert_eq!(folder.ok("run p.X68 --frames 10"), "");
}

#[test]
fn a_held_key_answers_a_program_that_waits() {
    let folder = program(" moveq #5,d0\n trap #15\n simhalt");
    assert_eq!(folder.ok("run p.X68 --hold x@30..31 --report r.json"), "x");
    assert_eq!(folder.json("r.json")["frames"], 30);
}

#[test]
fn a_fault_is_explained_at_its_line() {
    let folder = program(" lea $1001,a0\n move.w (a0),d0");
    let outcome = folder.fails(
        "run p.X68 --report r.json",
        3,
        &["Address error", "p.X68:4", "move.w (a0),d0"],
    );
    assert_eq!((outcome.out.as_str(), &folder.json("r.json")["stop"]), ("", &json!("fault")));
}

#[test]
fn an_endless_loop_ends_at_a_limit_and_saves_picture_and_sound() {
    let folder = program(
        " move.l #$FF,d1\n moveq #80,d0\n trap #15\n moveq #3,d1\n moveq #4,d2\n moveq #82,d0\n trap #15\nloop bra loop",
    );
    folder.fails("run p.X68 --max-cycles 1000", 4, &["1000 cycles"]);
    folder.ok("run p.X68 --frames 6 --screenshot s.png --wav s.wav --report r.json");
    assert_eq!(
        (&folder.json("r.json")["stop"], &folder.json("r.json")["frames"]),
        (&json!("frames"), &json!(6))
    );
    let picture = image::open(folder.path("s.png")).unwrap().into_rgb8();
    assert_eq!((picture.dimensions(), picture[(3, 4)].0), ((640, 480), [255, 0, 0]));
    let sound = hound::WavReader::open(folder.path("s.wav")).unwrap();
    assert!(sound.duration().abs_diff(4800) <= 1, "{}", sound.duration());
}

#[test]
fn bad_usage_is_status_2() {
    let folder = Folder::with(&[("p.X68", HELLO)]);
    folder.fails("run p.X68 --hold spaec@1..2", 2, &["spaec"]);
    folder.fails("run p.X68 --hold space@2", 2, &["INPUT@FROM..TO"]);
    folder.fails("run p.X68 --peek nowhere.w", 2, &["nowhere"]);
    folder.fails("run p.X68 --peek text", 2, &[".b, .w or .l"]);
    folder.fails("build p.X68 -o p.hex", 2, &["p.hex"]);
    folder.fails("run p.X68 --target vic20", 2, &["easy68k, amiga, c64"]);
}

#[test]
fn a_source_is_not_taken_for_its_script() {
    Folder::with(&[("p.X68", HELLO)]).fails("test p.X68", 1, &["p.rhai"]);
}

#[test]
fn an_output_never_replaces_the_source() {
    Folder::with(&[("p.X68", HELLO)]).fails("run p.X68 --report p.X68", 1, &["left alone"]);
}

#[test]
fn a_cycle_limit_also_ends_an_endless_delay() {
    program(" moveq #-1,d1\n moveq #23,d0\n trap #15").fails(
        "run p.X68 --max-cycles 1000",
        4,
        &["waited"],
    );
}

/// The doc comment of a group of options would take the place of its command's.
#[test]
fn each_command_describes_itself_as_the_list_does() {
    let folder = Folder::with(&[("p.X68", HELLO)]);
    let list = folder.ok("--help");
    for command in ["build", "run", "test", "disasm", "lsp", "completions"] {
        let help = folder.ok(&format!("{command} --help"));
        assert!(list.contains(help.lines().next().unwrap()), "{help}");
    }
}

#[test]
fn a_c64_file_that_is_never_closed_is_named() {
    let source = |ending| {
        format!(
            "* = $c000
start   lda #2 : ldx #8 : ldy #2 : jsr $ffba
        lda #9 : ldx #<name : ldy #>name : jsr $ffbd : jsr $ffc0
        ldx #2 : jsr $ffc9 : lda #'X' : jsr $ffd2 : jsr $ffcc
        {ending}
        rts
name    !text \"SCORE,S,W\"
"
        )
    };
    let folder =
        Folder::with(&[("open.a", &source("")), ("shut.a", &source("lda #2 : jsr $ffc3"))]);
    folder.fails("run open.a", 0, &["without closing \"SCORE\""]);
    folder.ok("build open.a -o open.d64");
    folder.fails("run open.d64 --frames 1 --save-disk after.d64", 0, &["not closed \"SCORE\""]);
    assert!(!folder.fails("run shut.a", 0, &[]).err.contains("closing"));
}

#[test]
fn a_file_that_is_not_text_is_not_taken_for_a_source() {
    let folder = Folder::with(&[]);
    folder.write(
        "logo.asm",
        b"FORM\0\0\0\x40ILBMBMHD\0\0\0\x14\0\x10\0\x02\0\0\0\0\x01\0\0\0\x01\x01",
    );
    let outcome = folder.fails("run logo.asm", 1, &["logo.asm", "not text"]);
    assert_eq!(outcome.err.matches("error").count(), 1, "{}", outcome.err);
}

#[test]
fn a_basic_program_with_stale_links_is_known_for_one() {
    let folder = Folder::with(&[]);
    folder.write("old.prg", b"\x01\x08\x09\x10\x05\0\x99\"A\"\0\x0F\x10\x06\0\x80\0\0\0");
    let outcome = folder.typing("", "run old.prg --frames 9");
    assert!(outcome.status != 0 && outcome.err.contains("BASIC"), "{outcome:?}");
    assert!(!outcome.err.contains("BRK"), "{outcome:?}");
}

#[test]
fn a_program_that_starts_in_its_data_is_told_to_mend_its_end() {
    let source = " org $1000\ngo dc.b 'Total: ',0\nmain simhalt\n end go\n";
    let outcome = Folder::with(&[("a.X68", source)]).typing("", "run a.X68 --hints --frames 9");
    assert!(outcome.err.contains("END") && !outcome.err.contains("missing halt"), "{outcome:?}");
}
