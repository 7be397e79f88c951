//! `trap15 dap`, driven as an editor drives it.

mod breakpoints;
#[cfg(unix)]
mod build_command;
mod compiled;
mod editor;
mod running;
mod values;

/// Line 5 calls `double`, whose body is at line 15.
const COUNTER: &str = "\
STEP    EQU     1
        ORG     $1000
START   MOVEQ   #0,D2
loop    ADD.W   #STEP,D2
        BSR     double
        MOVE.W  D1,score
; The loop runs five times.
        CMP.W   #5,D2
        BLT     loop
        MOVEQ   #3,D0
        TRAP    #15
        SIMHALT

double  MOVE.L  D2,D1
        ADD.W   D1,D1
        RTS

score   DC.W    0
table   DC.B    1,2,3,255
        END     START
";
