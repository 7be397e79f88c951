; The types of block in object files and executables.

        ifnd    DOS_DOSHUNKS_I
DOS_DOSHUNKS_I          set     1

HUNK_UNIT               equ     999
HUNK_NAME               equ     1000
HUNK_CODE               equ     1001
HUNK_DATA               equ     1002
HUNK_BSS                equ     1003
HUNK_RELOC32            equ     1004
HUNK_RELOC16            equ     1005
HUNK_RELOC8             equ     1006
HUNK_EXT                equ     1007
HUNK_SYMBOL             equ     1008
HUNK_DEBUG              equ     1009
HUNK_END                equ     1010
HUNK_HEADER             equ     1011
HUNK_OVERLAY            equ     1013
HUNK_BREAK              equ     1014
HUNK_DREL32             equ     1015
HUNK_DREL16             equ     1016
HUNK_DREL8              equ     1017
HUNK_LIB                equ     1018
HUNK_INDEX              equ     1019
HUNK_RELOC32SHORT       equ     1020

        endc
