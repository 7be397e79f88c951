; The bits of dmacon and dmaconr.

        ifnd    HARDWARE_DMABITS_I
HARDWARE_DMABITS_I      set     1

; Channels and status: B names are bit numbers, F names are masks.
DMAB_SETCLR             equ     15              ; 1 sets the other bits given, 0 clears them
DMAB_BLTDONE            equ     14              ; read only: set while the blitter is BUSY
DMAB_BLTNZERO           equ     13              ; read only: set if the last blit gave only zeros
DMAB_BLITHOG            equ     10              ; the blitter never yields to the processor
DMAB_MASTER             equ     9
DMAB_RASTER             equ     8               ; bitplanes
DMAB_COPPER             equ     7
DMAB_BLITTER            equ     6
DMAB_SPRITE             equ     5
DMAB_DISK               equ     4
DMAB_AUD3               equ     3
DMAB_AUD2               equ     2
DMAB_AUD1               equ     1
DMAB_AUD0               equ     0

DMAF_SETCLR             equ     $8000
DMAF_BLTDONE            equ     $4000
DMAF_BLTNZERO           equ     $2000
DMAF_BLITHOG            equ     $0400
DMAF_MASTER             equ     $0200
DMAF_RASTER             equ     $0100
DMAF_COPPER             equ     $0080
DMAF_BLITTER            equ     $0040
DMAF_SPRITE             equ     $0020
DMAF_DISK               equ     $0010
DMAF_AUD3               equ     $0008
DMAF_AUD2               equ     $0004
DMAF_AUD1               equ     $0002
DMAF_AUD0               equ     $0001

DMAF_AUDIO              equ     $000F
DMAF_ALL                equ     $01FF

        endc
