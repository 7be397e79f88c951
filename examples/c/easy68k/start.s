| Calls main, then ends the run. The simulator has set the stack pointer, and the loader has
| cleared the variables that start as zero.

        .text
        .globl  _start
_start: jsr     main
        moveq   #9,%d0
        trap    #15
