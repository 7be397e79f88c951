* Macros: name the lines that you keep writing.
*
* In a macro, \1 and \2 are its arguments, and \@ makes a label unique.

* Calls a task, with D1 if a second argument is given.
task    macro
        ifarg   2
        move.l  \2,d1
        endc
        moveq   #\1,d0
        trap    #15
        endm

* Prints a text. Angle brackets let an argument hold spaces and commas.
say     macro
        lea     text\@,a1
        task    14
        bra.s   after\@
text\@  dc.b    \1,0
        ds.w    0                       ; back to an even address
after\@
        endm

* Assembles the squares of \1 up to \2, by calling itself.
squares macro
        dc.w    (\1)*(\1)
        iflt    (\1)-(\2)
        squares \1+1,\2
        endc
        endm

COUNT   equ     10

        org     $1000
start:
        say     <'The assembler worked these out:',$0D,$0A>
        lea     table,a2
        moveq   #1,d7
next:   moveq   #3,d2                   ; the width for task 20
        task    20,d7
        say     <' squared is '>
        move.w  (a2)+,d1
        task    20
        say     <$0D,$0A>
        addq.l  #1,d7
        cmpi.l  #COUNT,d7
        bls     next
        simhalt

table   squares 1,COUNT

        end     start
