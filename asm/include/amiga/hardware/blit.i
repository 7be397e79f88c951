; The bits of the blitter's control registers.

        ifnd    HARDWARE_BLIT_I
HARDWARE_BLIT_I         set     1

; Minterms: the inputs for which D is 1. N negates the letter after it.
ABC                     equ     $80
ABNC                    equ     $40
ANBC                    equ     $20
ANBNC                   equ     $10
NABC                    equ     $08
NABNC                   equ     $04
NANBC                   equ     $02
NANBNC                  equ     $01
A_OR_B                  equ     $FC
A_OR_C                  equ     $FA
A_XOR_C                 equ     $5A
A_TO_D                  equ     $F0

; Channels in bltcon0: B names are bit numbers, F names are masks.
BC0B_SRCA               equ     11
BC0B_SRCB               equ     10
BC0B_SRCC               equ     9
BC0B_DEST               equ     8

BC0F_SRCA               equ     $0800
BC0F_SRCB               equ     $0400
BC0F_SRCC               equ     $0200
BC0F_DEST               equ     $0100

SRCA                    equ     $0800
SRCB                    equ     $0400
SRCC                    equ     $0200
DEST                    equ     $0100
ASHIFTSHIFT             equ     12              ; where the shift goes in bltcon0
BSHIFTSHIFT             equ     12              ; and in bltcon1

; bltcon1, for areas.
BC1F_DESC               equ     $02             ; descending addresses
BLITREVERSE             equ     $02
FILL_CARRYIN            equ     $04
FILL_OR                 equ     $08
FILL_XOR                equ     $10

; bltcon1, for lines.
LINEMODE                equ     $01
ONEDOT                  equ     $02             ; one pixel in each row, for filling
AUL                     equ     $04
SUL                     equ     $08
SUD                     equ     $10
OVFLAG                  equ     $20
SIGNFLAG                equ     $40
OCTANT1                 equ     16
OCTANT2                 equ     0
OCTANT3                 equ     8
OCTANT4                 equ     20
OCTANT5                 equ     28
OCTANT6                 equ     12
OCTANT7                 equ     4
OCTANT8                 equ     24

; bltsize.
HSIZEBITS               equ     6
VSIZEBITS               equ     10
HSIZEMASK               equ     $3F
VSIZEMASK               equ     $3FF
MAXBYTESPERROW          equ     128

; A queued blit.
bn_n                    equ     0
bn_function             equ     4
bn_stat                 equ     8
bn_dummy                equ     9
bn_blitsize             equ     10
bn_beamsync             equ     12
bn_cleanup              equ     14
bn_SIZEOF               equ     18

CLEANMEn                equ     6
CLEANME                 equ     $40

        endc
