; Plays the file `module` for ever, with the Amiga template's replay routine.

        include "hardware/cia.i"
        include "hardware/custom.i"
        include "hardware/dmabits.i"
        include "hardware/intbits.i"

CUSTOM          equ     $dff000
CIAA            equ     $bfe001
CIAB            equ     $bfd000
LEVEL6_VECTOR   equ     $78

        section main,code

start:  move.w  #$7fff,CUSTOM+intena
        move.l  #mod_interrupt,LEVEL6_VECTOR
        move.w  #INTF_SETCLR|INTF_INTEN,CUSTOM+intena
        move.w  #DMAF_SETCLR|DMAF_MASTER,CUSTOM+dmacon
        lea     module,a0
        bsr     mod_start
.wait:  bra.s   .wait

        include "replay.s"

        section chip,data_c

module: incbin  "module"
