; The built-in firmware: as much of AmigaOS as programs that drive the hardware
; themselves need. There is one task, and it runs until it returns.
;
; "serve Name" asks the emulator to do the work of Service::Name in no time.

        include "exec/execbase.i"
        include "exec/io.i"
        include "exec/errors.i"
        include "exec/memory.i"
        include "exec/resident.i"
        include "dos/dosextens.i"
        include "graphics/gfxbase.i"
        include "graphics/rastport.i"
        include "graphics/text.i"
        include "graphics/view.i"
        include "hardware/adkbits.i"
        include "hardware/cia.i"
        include "hardware/custom.i"
        include "hardware/dmabits.i"
        include "hardware/intbits.i"
        include "intuition/intuitionbase.i"
        include "intuition/screens.i"
        include "lvo/lvo.i"
        include "layout.i"

CUSTOM          equ     $DFF000
CIAA            equ     $BFE001
CIAB            equ     $BFD000
VERSION         equ     34              ; Kickstart 1.3

serve   macro
        dc.w    SERVICE_\1
        endm

; An entry of a library's list of functions, and the end of the list.
offer   macro
        dc.w    _LVO\1,\1-rom
        endm
offer_no_more macro
        dc.w    0
        endm

; A function that the emulator serves whole. Callers often branch on the flags.
served  macro
\1:     serve   \1
        tst.l   d0
        rts
        endm

        org     $F80000

; The reset vectors. As in Kickstart, they double as a jump at offset 2.
rom:    dc.w    $1111,$4EF9
        dc.l    reset

        include "startup.s"
        include "interrupts.s"
        include "exec.s"
        include "format.s"
        include "devices.s"
        include "audio.s"
        include "cia.s"
        include "graphics.s"
        include "drawing.s"
        include "dos.s"
        include "font.s"
