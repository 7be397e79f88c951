; Control characters, and macros that store text.

        ifnd    EXEC_STRINGS_I
EXEC_STRINGS_I          set     1

EOS                     equ     0
BELL                    equ     7
BS                      equ     8
LF                      equ     10
CR                      equ     13
DEL                     equ     $7F
NL                      equ     LF

; Text with a zero after it.
STRING          macro
        dc.b    \1,0
        even
        endm

; The same, after a new line.
STRINGL         macro
        dc.b    13,10,\1,0
        even
        endm

; Before a new line.
STRINGR         macro
        dc.b    \1,13,10,0
        even
        endm

; Between two.
STRINGLR        macro
        dc.b    13,10,\1,13,10,0
        even
        endm

        endc
