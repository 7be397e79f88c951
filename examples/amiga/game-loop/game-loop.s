; Game loop: one update for each frame, until Fire makes the work too long.
;
; Every game has this shape: wait for the frame, read the controls, update the
; world, draw it. Here the world is a bar that moves a step with each update.
;
; Hold Fire (joystick port 2) and each update also wastes over four frames. The
; loop cannot begin again until the next frame does, so it takes five, and the
; bar turns red and crawls. Watch "updates" in the debugger: it gains 30 in 30
; frames, or 6 with Fire held.
;
; The program takes the whole machine and does not give it back.

        include "hardware/cia.i"
        include "hardware/custom.i"
        include "hardware/dmabits.i"
        include "hardware/intbits.i"

CUSTOM          equ     $DFF000
CIAA            equ     $BFE001

BUSY_LOOPS      equ     62000           ; 10 cycles each; a PAL frame has 142,102
BAR_TOP         equ     48              ; the first line that the bar reaches
BAR_TRAVEL      equ     128             ; a power of two
BAR_HEIGHT      equ     32
SKY             equ     $124
ON_TIME         equ     $5D6
LATE            equ     $F43

        section game_loop,code

start:  lea     CUSTOM,a5
        move.w  #$7FFF,intena(a5)       ; no interrupts: we watch for the frame ourselves
        move.w  #$7FFF,dmacon(a5)
        move.l  #copper_list,cop1lc(a5)
        move.w  #0,copjmp1(a5)
        move.w  #DMAF_SETCLR|DMAF_MASTER|DMAF_COPPER,dmacon(a5)

loop:   bsr.s   wait_for_frame
        bsr.s   read_controls
        bsr.s   update
        bsr.s   draw
        bsr.s   waste_time
        bra.s   loop

; The chips request an interrupt at the top of every frame, enabled or not, and
; the request stays until it is cleared. Clearing it first makes this wait for a
; new frame, and not take one that began long ago.
wait_for_frame:
        move.w  #INTF_VERTB,intreq(a5)
.wait:  btst    #INTB_VERTB,intreqr+1(a5)
        beq.s   .wait
        rts

read_controls:
        btst    #CIAB_GAMEPORT1,CIAA+ciapra
        seq     fire_held               ; the bit is 0 while the button is down
        rts

update: addq.w  #1,updates
        rts

; The copper has not yet read the bar's part of its list, so that is safe to change.
draw:   move.w  updates(pc),d0
        add.w   d0,d0
        and.w   #2*BAR_TRAVEL-1,d0
        cmp.w   #BAR_TRAVEL,d0
        blo.s   .going_down
        not.w   d0
        add.w   #2*BAR_TRAVEL,d0
.going_down:
        add.w   #BAR_TOP,d0
        move.b  d0,bar_begins
        add.w   #BAR_HEIGHT,d0
        move.b  d0,bar_ends

        move.w  #ON_TIME,d0
        tst.b   fire_held
        beq.s   .colour
        move.w  #LATE,d0
.colour:
        move.w  d0,bar_colour
        rts

; Stands for a game that has too much to do.
waste_time:
        tst.b   fire_held
        beq.s   .done
        move.w  #BUSY_LOOPS-1,d0
.busy:  dbra    d0,.busy
.done:  rts

updates:        dc.w    0
fire_held:      dc.b    0

        section display,data_c

copper_list:
                dc.w    bplcon0,$0200   ; no bitplanes: only the background colour
                dc.w    color,SKY
                dc.w    $1407,$FFFE     ; wait for line 20, while draw changes the rest
bar_begins:     dc.b    BAR_TOP,$07     ; wait for this line
                dc.w    $FFFE
                dc.w    color
bar_colour:     dc.w    ON_TIME
bar_ends:       dc.b    BAR_TOP+BAR_HEIGHT,$07
                dc.w    $FFFE
                dc.w    color,SKY
                dc.w    $FFFF,$FFFE     ; a place that the beam never reaches
