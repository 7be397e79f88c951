//! What a program printed, apart from the echo of what was typed.

use trap15_debugger::{Budget, Pump, Reason, Session, Travel};
use trap15_machine::Until;

use crate::{Drive, Fixture};

/// Runs to the end of the program, typing `text` as it asks.
fn typed_into(project: &Fixture, text: &str) -> Session {
    let mut session = project.session();
    let mut pump = Pump::typing(&mut session);
    pump.queue(text);
    let mut poll = || pump.poll(&mut session, Until::frames(600), Budget::ONE_SLICE).reason;
    assert_eq!(std::iter::repeat_with(&mut poll).flatten().next(), Some(Reason::Halted));
    session
}

fn texts(session: &mut Session) -> (String, String) {
    (session.recording.console().to_owned(), session.recording.transcript().to_owned())
}

/// Prints `<`, runs `input`, and prints `>`.
fn easy68k(input: &str) -> Fixture {
    let print = |mark| format!(" moveq #'{mark}',d1\n moveq #6,d0\n trap #15\n");
    let (before, after) = (print('<'), print('>'));
    Fixture::new(&format!(
        " org $1000\nstart lea text,a1\n{before}{input}\n trap #15\n{after} simhalt\ntext dc.b '?',0\n ds.b 80\n end start\n"
    ))
}

#[test]
fn no_easy68k_input_task_echoes_into_the_console() {
    for (input, typed, console, transcript) in [
        (" moveq #2,d0", "é1\n", "<>", "<é1\n>"),
        (" moveq #4,d0", "12\n", "<>", "<12\n>"),
        (" moveq #5,d0", "x", "<>", "<x>"),
        (" moveq #5,d0", "\n", "<>", "<\n>"),
        (" moveq #18,d0", "12\n", "<?>", "<?12\n>"),
        (" moveq #0,d1\n moveq #12,d0\n trap #15\n moveq #4,d0", "12\n", "<>", "<\n>"),
    ] {
        let mut session = typed_into(&easy68k(input), typed);
        assert_eq!(texts(&mut session), (console.into(), transcript.into()), "{input}");
    }
}

#[test]
fn a_line_read_on_the_amiga_is_printed_only_when_the_program_prints_it() {
    let source = " section code,code
 move.l 4.w,a6
 lea dos(pc),a1
 jsr -408(a6)
 move.l d0,a6
 jsr -54(a6)
 move.l d0,d1
 move.l #line,d2
 moveq #20,d3
 jsr -42(a6)
 jsr -60(a6)
 move.l d0,d1
 moveq #2,d3
 jsr -48(a6)
 moveq #0,d0
 rts
dos dc.b 'dos.library',0
line ds.b 20
";
    let mut session = typed_into(&Fixture::named("main.s", source), "abc\n");
    assert_eq!(texts(&mut session), ("ab".into(), "abc\nab".into()));
}

#[test]
fn a_line_read_on_the_c64_is_printed_only_when_the_program_prints_it() {
    let project = Fixture::named("main.a", "* = $c000\n jsr $ffcf\n jsr $ffd2\n rts\n");
    assert_eq!(typed_into(&project, "123\n").recording.console(), "1");
}

#[test]
fn both_texts_follow_travel_and_bookmarks() {
    let mut session = typed_into(&easy68k(" moveq #4,d0"), "12\n");
    let (end, bookmark) = (session.progress().clock, session.recording.bookmark());
    let whole = texts(&mut session);
    session.back(Travel::ToInstruction(4));
    assert_eq!(texts(&mut session), ("<".into(), "<".into()));
    session.back(Travel::To(end));
    assert_eq!(texts(&mut session), whole);
    session.back(Travel::To(0));
    session.recording.return_to_bookmark(&bookmark);
    assert_eq!(texts(&mut session), whole);
}
