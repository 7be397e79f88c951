//! EASy68K's drawing and text tasks, in the usual window and in a large one.

use anyhow::Result;

use super::waits::Waits;

const WIDTHS: [usize; 2] = [640, 1920];

/// What is timed, how often, the statements that prepare for it, and those of one round. Statements
/// are parted by `|`. D7 counts the rounds down, and A1 is a line of text.
const JOBS: [(&str, u32, &str, &str); 11] = [
    ("flood fills of the window", 200, "", FLOOD),
    ("flood fills of a comb", 50, COMB, FLOOD),
    ("lines of text, scrolling", 50_000, "", "TASK 13"),
    ("lines of text, each shown", 500, "MOVEQ #17,D1|TASK 92", "TASK 13|TASK 94"),
    (
        "scrolls of a block",
        2000,
        "",
        "MOVEQ #0,D1|MOVE.L #$1E004F,D2|MOVEQ #3,D3|AND.W D7,D3|TASK 25",
    ),
    ("clearings of the window", 500, "", "MOVE.W #$FF00,D1|TASK 11"),
    ("lines across it", 50_000, "", DIAGONAL),
    ("wide lines", 5000, "MOVEQ #9,D1|TASK 93", DIAGONAL),
    ("filled rectangles", 1000, "", "BSR half|TASK 87"),
    ("filled ellipses", 1000, "", "BSR half|TASK 88"),
    (
        "texts in a large font",
        5000,
        "MOVEQ #-1,D1|LSR.L #8,D1|MOVE.L #$03180000,D2|TASK 21",
        "BSR half|TASK 95",
    ),
];

const FLOOD: &str = "MOVEQ #1,D1|ADD.W D7,D1|TASK 81|MOVEQ #0,D1|MOVEQ #0,D2|TASK 89";
/// A line down every other column, which leaves the top row free.
const COMB: &str = "MOVE.W #WIDTH-1,D1|MOVEQ #1,D2|MOVE.W #HEIGHT,D4|\
                    REPEAT|MOVE.W D1,D3|TASK 84|SUBQ.W #2,D1|UNTIL <MI> DO";
const DIAGONAL: &str =
    "MOVEQ #0,D1|MOVE.W D7,D2|AND.W #255,D2|MOVE.W #WIDTH,D3|MOVE.W #HEIGHT,D4|TASK 84";

fn source(rounds: u32, set_up: &str, round: &str) -> String {
    let [set_up, round] = [set_up, round].map(|statements| statements.replace('|', "\n "));
    format!(
        "
TASK    MACRO
        MOVEQ   #\\1,D0
        TRAP    #15
        ENDM
HEIGHT  EQU     WIDTH*3/4
        ORG     $1000
start   MOVE.L  #WIDTH<<16+HEIGHT,D1
        TASK    33
        LEA     text,A1
        {set_up}
        MOVE.W  #{rounds}-1,D7
round   {round}
        DBRA    D7,round
        SIMHALT
half    MOVEQ   #63,D1
        AND.W   D7,D1
        MOVE.W  D1,D2
        MOVE.W  #WIDTH/2,D3
        MOVE.W  #HEIGHT/2,D4
        RTS
text    DC.B    'The quick brown fox jumps over the lazy dog, 0123456789 times.',0
        END     start
"
    )
}

pub fn measure(waits: &mut Waits) -> Result<()> {
    for (work, rounds, set_up, round) in JOBS {
        waits.write("draw.X68", source(rounds, set_up, round))?;
        waits.add(&format!("{rounds} {work}"), WIDTHS, "pixels wide", |waits, width| {
            waits.seconds(&format!("run draw.X68 -DWIDTH={width}"))
        })?;
    }
    Ok(())
}
