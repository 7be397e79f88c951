//! `run --state` and `--save-state`.

use crate::Folder;

/// Counts the hundredths of a second in which Space is held.
const COUNTER: &str = " org $1000
start moveq #1,d1
 moveq #23,d0
 trap #15
 moveq #$20,d1
 moveq #19,d0
 trap #15
 sub.b d1,held
 bra start
held dc.b 0
 end start
";

#[test]
fn a_run_in_two_parts_ends_as_an_unbroken_one_does() {
    let folder = Folder::with(&[("p.X68", COUNTER)]);
    folder.ok("run p.X68 --frames 50 --hold space@25..40 --peek held.b --report whole.json");
    folder.ok("run p.X68 --frames 20 --save-state s.t15state");
    folder.ok("run p.X68 --state s.t15state --frames 30 --hold space@5..20 --peek held.b --report parts.json");
    assert_eq!(folder.json("parts.json"), folder.json("whole.json"));
    assert_ne!(folder.json("whole.json")["peek"]["held.b"], 0);
}

#[test]
fn a_state_saved_in_the_middle_of_a_line_takes_the_rest_of_it() {
    let easy68k =
        " org $1000\nstart moveq #4,d0\n trap #15\n moveq #3,d0\n trap #15\n simhalt\n end start\n";
    let amiga = " section code,code\n move.l 4.w,a6\n lea dos(pc),a1\n jsr -408(a6)\n move.l d0,a6
 jsr -54(a6)\n move.l d0,d1\n move.l #line,d2\n moveq #9,d3\n jsr -42(a6)\n moveq #0,d0\n rts
dos dc.b 'dos.library',0\nline ds.b 10\n";
    let c64 = "* = $c000\n jsr $ffcf\n jsr $ffd2\n rts\n";
    for (name, source, rest) in
        [("p.X68", easy68k, "12\n12"), ("p.s", amiga, "2\n"), ("p.a", c64, "1")]
    {
        let folder = Folder::with(&[(name, source)]);
        assert_eq!(folder.typing("1", &format!("run {name} --save-state s.t15state")).status, 4);
        let again = format!("run {name} --frames 100 --state s.t15state --save-state s.t15state");
        let outcome = folder.typing("2\n", &again);
        assert_eq!((outcome.status, &*outcome.out), (0, rest), "{name}: {}", outcome.err);
    }
}

#[test]
fn no_output_replaces_a_source_or_the_state_that_is_read() {
    let folder = Folder::with(&[("p.X68", COUNTER)]);
    folder.ok("run p.X68 --frames 1 --save-state s.t15state");
    for output in ["--save-state p.X68", "--wav p.X68", "--report s.t15state", "--wav s.t15state"] {
        folder.fails(
            &format!("run p.X68 --frames 1 --state s.t15state {output}"),
            1,
            &["left alone"],
        );
    }
    assert_eq!(folder.read("p.X68"), COUNTER.as_bytes());
    folder.write("story.txt", "Once upon a time");
    folder.fails("run p.X68 --frames 1 --save-state story.txt", 1, &["left alone"]);
    folder.fails("run p.X68 --state p.X68", 1, &["cannot load", "not a Trap15 saved state"]);
}
