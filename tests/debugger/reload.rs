use std::fs;
use std::path::Path;

use trap15::native::disk;
use trap15_assets::{Picture, Pixels, encode_png};
use trap15_debugger::{
    Goal, Job, Reason, ReloadContext, ReloadMode, Reloaded, Session, Travel, finish,
};
use trap15_machine::{Event, Key};

use crate::{Drive, Fixture, build, cancelled_job};

/// Adds STEP to `position` a hundred times a second, and twice while Space is held.
pub const MOVER: &str = "STEP equ 1
 org $1000
start move.w #100,position ;start-up
 move.w origin,copy
loop moveq #1,d1
 moveq #23,d0
 trap #15
 addi.w #STEP+8,position ;move
 subq.w #8,position
 moveq #$20,d1
 moveq #19,d0
 trap #15
 tst.b d1
 beq loop
 addq.w #1,presses
 bra loop
position ds.w 1
presses dc.w 0
origin dc.w 11
copy ds.w 1
 end start
";

fn reload_as(project: &Fixture, session: &mut Session, mode: ReloadMode) -> Reloaded {
    let (build, job) = (build(&project.main), Job::unlimited());
    finish(session.reload(build, mode, ReloadContext::default(), project.host(), &job)).unwrap()
}

fn reload(project: &Fixture, session: &mut Session) -> Reloaded {
    reload_as(project, session, ReloadMode::Live)
}

/// Two seconds in, with Space held for a while.
fn played(project: &Fixture) -> Session {
    let mut session = project.session();
    for down in [true, false] {
        session.run_frames(30);
        session.apply(Event::Key { key: Key::Space, down });
    }
    session.run_frames(60);
    session
}

#[test]
fn a_changed_constant_is_patched_in_and_variables_keep_their_values() {
    let project = Fixture::new(MOVER);
    let mut session = played(&project);
    let (before, position) = (session.progress(), session.value("position.w"));
    project.edit("STEP equ 1", "STEP equ 5");
    assert_eq!(reload(&project, &mut session), Reloaded::Patched { bytes: 1 });
    assert_eq!((session.progress(), session.value("position.w")), (before, position));
    session.run_frames(60);
    let moved = session.value("position.w") - position;
    assert!((490..=510).contains(&moved), "{moved}");

    // The patch is part of the history.
    let end = session.machine().snapshot(None);
    session.back(Travel::To(0));
    session.run_frames(180);
    assert!(session.machine().snapshot(None) == end);

    // Taking over before the patch keeps it, since the source on show has it.
    session.back(Travel::To(0));
    session.apply(Event::ReleaseAll);
    session.run_frames(60);
    assert!(session.value("position.w") > 500);
}

#[test]
fn a_background_that_start_up_copied_replays_although_a_corner_is_still_read() {
    let source = " org $1000
start lea picture,a0
 lea screen,a1
 move.w #4095,d0
copy move.l (a0)+,(a1)+
 dbra d0,copy
loop moveq #1,d1
 moveq #23,d0
 trap #15
 move.l picture,screen
 bra loop
picture dcb.l 4096,1
screen ds.l 4095
last ds.l 1
 end start
";
    let project = Fixture::new(source);
    let mut session = played(&project);
    project.edit("4096,1", "4096,2");
    reload(&project, &mut session);
    assert_eq!(session.value("last.l"), 2);
}

#[test]
fn a_picture_that_the_blitter_copied_at_start_up_replays() {
    let source = " section code,code_c
 lea $dff000,a5
 move.w #$8240,$96(a5)
 move.l #$09f00000,$40(a5)
 move.l #-1,$44(a5)
 move.l #picture,$50(a5)
 move.l #screen,$54(a5)
 move.w #$41,$58(a5)
loop bra loop
picture dc.w 11
screen dc.w 0
";
    let project = Fixture::named("main.s", source);
    let mut session = project.session();
    session.run_frames(30);
    project.edit("dc.w 11", "dc.w 12");
    reload(&project, &mut session);
    assert_eq!(session.value("screen.w"), 12);
}

#[test]
fn the_templates_show_a_saved_background_without_a_replay() {
    for (machine, main) in [("amiga", "main.s"), ("c64", "main.a")] {
        let project = Fixture::named(main, "");
        let templates = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/ide/gallery/templates");
        let template = templates.join(machine);
        for path in disk().files_under(&template, u32::MAX).unwrap() {
            let copy = project.main.parent().unwrap().join(path.strip_prefix(&template).unwrap());
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            fs::copy(path, copy).unwrap();
        }
        let sky_after = |session: &mut Session, frames| {
            session.run_frames(frames);
            let pixels = session.machine().picture().pixels;
            pixels[..pixels.len() / 4].to_vec()
        };
        let mut session = project.session();
        let before = sky_after(&mut session, 60);

        let path = project.path("art/hills.png");
        let mut hills = Picture::read(&fs::read(&path).unwrap()).unwrap();
        let Pixels::Indexed { indices, .. } = &mut hills.pixels else { panic!("no palette") };
        indices.reverse();
        fs::write(path, encode_png(&hills).unwrap()).unwrap();
        let outcome = reload(&project, &mut session);
        assert!(matches!(outcome, Reloaded::Patched { .. }), "{machine}: {outcome}");
        let after = sky_after(&mut session, 8);
        assert!(after != before && after == sky_after(&mut project.session(), 60), "{machine}");
    }
}

#[test]
fn a_change_used_only_at_start_up_or_one_that_moves_code_replays_the_input() {
    for (from, to, place, gain) in [
        ("#100,position", "#150,position", "position.w", 50),
        ("presses dc.w 0", "presses dc.w 256", "presses.w", 256),
        ("origin dc.w 11", "origin dc.w 12", "copy.w", 1),
        (" move.w origin,copy", " move.w origin,copy\n addq.w #3,copy", "copy.w", 3),
    ] {
        let project = Fixture::new(MOVER);
        let mut session = played(&project);
        let (presses, before) = (session.value("presses.w"), session.value(place));
        project.edit(from, to);
        let outcome = reload(&project, &mut session);
        assert!(matches!(outcome, Reloaded::Replayed { stopped: None, .. }), "{to}: {outcome}");
        assert!(presses > 40);
        assert_eq!(
            (session.value("presses.w") % 256, session.value(place)),
            (presses, before + gain),
            "{to}"
        );
    }
}

#[test]
fn errors_a_comment_or_a_cancelled_replay_leave_the_run_as_it_was() {
    let project = Fixture::new(MOVER);
    let mut session = played(&project);
    let before = session.machine().snapshot(None);
    project.edit("STEP equ 1", "* A comment\nSTEP equ 1");
    assert_eq!(reload(&project, &mut session), Reloaded::Unchanged);
    project.edit(" tst.b d1", " tst.b d9");
    assert_eq!(reload(&project, &mut session), Reloaded::Failed);
    project.edit(" tst.b d9", " nop\n tst.b d1");
    let (build, host) = (build(&project.main), project.host());
    let outcome = finish(session.reload(
        build,
        ReloadMode::Live,
        ReloadContext::default(),
        host,
        &cancelled_job(),
    ));
    assert_eq!(outcome.unwrap(), Reloaded::Cancelled);
    assert!(session.machine().snapshot(None) == before);
}

#[test]
fn a_replay_stops_at_a_fault() {
    let project = Fixture::new(MOVER);
    let mut session = played(&project);
    project.edit(" addq.w #1,presses", " illegal\n addq.w #1,presses");
    assert!(matches!(
        reload(&project, &mut session),
        Reloaded::Replayed { stopped: Some(Reason::Fault(_)), .. }
    ));
    assert!(matches!(session.go(Goal::Run), Reason::Fault(_)));
    assert_eq!(session.progress().frames, 30);

    project.edit(" illegal\n", "");
    let ended = ReloadContext { has_ended: true, ..ReloadContext::default() };
    let (build, job) = (build(&project.main), Job::unlimited());
    finish(session.reload(build, ReloadMode::Live, ended, project.host(), &job)).unwrap();
    assert_eq!(session.progress().frames, 120, "once it is mended, the whole play is still there");
}

#[test]
fn breakpoints_move_with_their_lines() {
    let project = Fixture::new(MOVER);
    let mut session = played(&project);
    session.stop_at(&[project.breakpoint(";move")]);
    project.edit("loop moveq", " nop\n nop\nloop moveq");
    reload(&project, &mut session);
    assert_eq!(
        (session.go(Goal::Run), session.line()),
        (Reason::Breakpoint, project.line(";move"))
    );
}

#[test]
fn a_program_that_wrote_a_file_restarts_as_does_any_with_the_setting() {
    let project = Fixture::new(MOVER);
    let mut session = played(&project);
    project.edit("STEP equ 1", "STEP equ 2");
    assert_eq!(
        reload_as(&project, &mut session, ReloadMode::Restart),
        Reloaded::Restarted { because: "" }
    );
    assert_eq!(session.progress().instructions, 0);

    project.edit("loop moveq", " lea name,a1\n moveq #52,d0\n trap #15\nloop moveq");
    project.edit(" end start", "name dc.b 'log.txt',0\n end start");
    let mut session = played(&project);
    fs::remove_file(project.path("log.txt")).unwrap();
    project.edit(" tst.b d1", " nop\n tst.b d1");
    assert!(reload(&project, &mut session).to_string().contains("wrote files"));
    assert!(!project.path("log.txt").exists());
}

#[test]
fn the_amiga_and_the_c64_are_patched_too() {
    for (name, source) in [
        (
            "main.s",
            " section code,code\nloop move.w #$111,value\n bra loop\n section data,data\nvalue dc.w 0\n",
        ),
        (
            "main.a",
            "* = $c000\nloop lda #$111 & 255\n sta value\n lda #1\n sta value+1\n jmp loop\nvalue !word 0\n",
        ),
    ] {
        let project = Fixture::named(name, source);
        let mut session = project.session();
        session.run_frames(5);
        project.edit("$111", "$122");
        assert_eq!(reload(&project, &mut session), Reloaded::Patched { bytes: 1 }, "{name}");
        session.run_frames(1);
        assert_eq!(session.value("value.w"), 0x122, "{name}");
    }
}

#[test]
fn a_change_to_the_disk_in_the_second_drive_is_taken_up() {
    let project = Fixture::named("main.s", " section code,code\nstart bra start\n");
    std::fs::write(project.path("trap15.toml"), "df1 = 'data.adf'").unwrap();
    let fill_disk = |byte| std::fs::write(project.path("data.adf"), vec![byte; 880 << 10]).unwrap();
    fill_disk(0);
    let mut session = project.session();
    assert_eq!(reload(&project, &mut session), Reloaded::Unchanged);
    fill_disk(1);
    assert!(matches!(reload(&project, &mut session), Reloaded::Replayed { .. }));
}

#[test]
fn a_change_to_a_part_that_the_program_loads_is_replayed() {
    const LOADER: &str = r#"BasicUpstart2(start)
start:  lda #1; ldx #8; ldy #1; jsr $ffba
        lda #1; ldx #<name; ldy #>name; jsr $ffbd
        lda #0; jsr $ffd5
spin:   ldy #3; jmp spin
name:   .byte $50
.segment Part [start=$2000]
        .byte 7
"#;
    for output in [
        r#".file [name="p.prg", segments="Part"]"#,
        r#".disk [filename="a.d64"] { [name="A", segments="Default"], [name="P", segments="Part"] }"#,
    ] {
        let project = Fixture::named("main.asm", &format!("{LOADER}{output}"));
        let mut session = project.session();
        session.run_frames(3);
        assert_eq!(session.value("$2000.b"), 7, "{output}");
        project.edit(".byte 7", ".byte 9");
        assert!(matches!(reload(&project, &mut session), Reloaded::Replayed { .. }), "{output}");
        assert_eq!(session.value("$2000.b"), 9, "{output}");
        project.edit("ldy #3", "ldy #4");
        assert_eq!(reload(&project, &mut session), Reloaded::Patched { bytes: 1 }, "{output}");
    }
}
