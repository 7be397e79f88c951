; Macros for laying out structures and naming bits.

        ifnd    EXEC_TYPES_I
EXEC_TYPES_I            set     1

; Starts a structure: its name, and the offset of its first field.
STRUCTURE       macro
\1      equ     0
SOFFSET set     \2
        endm

; A field of so many bytes.
STRUCT          macro
\1      equ     SOFFSET
SOFFSET set     SOFFSET+(\2)
        endm

; Names the offset reached so far.
LABEL           macro
\1      equ     SOFFSET
        endm

; A field of 1 byte.
BYTE            macro
\1      equ     SOFFSET
SOFFSET set     SOFFSET+1
        endm

; A field of 1 byte.
UBYTE           macro
\1      equ     SOFFSET
SOFFSET set     SOFFSET+1
        endm

; A field of 2 bytes.
WORD            macro
\1      equ     SOFFSET
SOFFSET set     SOFFSET+2
        endm

; A field of 2 bytes.
UWORD           macro
\1      equ     SOFFSET
SOFFSET set     SOFFSET+2
        endm

; A field of 2 bytes.
SHORT           macro
\1      equ     SOFFSET
SOFFSET set     SOFFSET+2
        endm

; A field of 2 bytes.
USHORT          macro
\1      equ     SOFFSET
SOFFSET set     SOFFSET+2
        endm

; A field of 2 bytes.
BOOL            macro
\1      equ     SOFFSET
SOFFSET set     SOFFSET+2
        endm

; A field of 2 bytes.
RPTR            macro
\1      equ     SOFFSET
SOFFSET set     SOFFSET+2
        endm

; A field of 4 bytes.
LONG            macro
\1      equ     SOFFSET
SOFFSET set     SOFFSET+4
        endm

; A field of 4 bytes.
ULONG           macro
\1      equ     SOFFSET
SOFFSET set     SOFFSET+4
        endm

; A field of 4 bytes.
FLOAT           macro
\1      equ     SOFFSET
SOFFSET set     SOFFSET+4
        endm

; A field of 4 bytes.
APTR            macro
\1      equ     SOFFSET
SOFFSET set     SOFFSET+4
        endm

; A field of 4 bytes.
CPTR            macro
\1      equ     SOFFSET
SOFFSET set     SOFFSET+4
        endm

; A field of 4 bytes.
FPTR            macro
\1      equ     SOFFSET
SOFFSET set     SOFFSET+4
        endm

; A field of 8 bytes.
DOUBLE          macro
\1      equ     SOFFSET
SOFFSET set     SOFFSET+8
        endm

; Moves on to an even offset.
ALIGNWORD       macro
SOFFSET set     (SOFFSET+1)&-2
        endm

; Moves on to a multiple of four.
ALIGNLONG       macro
SOFFSET set     (SOFFSET+3)&-4
        endm

; Starts a list of numbered names, from 0 or from the argument.
ENUM            macro
EOFFSET set     0
        ifnc    "\1",""
EOFFSET set     \1
        endc
        endm

; The next name of the list.
EITEM           macro
\1      equ     EOFFSET
EOFFSET set     EOFFSET+1
        endm

; BITDEF MEM,CHIP,1 defines the bit number MEMB_CHIP and the mask MEMF_CHIP.
BITDEF          macro
\1B_\2  equ     \3
\1F_\2  equ     1<<(\3)
        endm

; Imports the offset of a library function.
EXTERN_LIB      macro
        xref    _LVO\1
        endm

LIBRARY_MINIMUM         equ     33

        endc
