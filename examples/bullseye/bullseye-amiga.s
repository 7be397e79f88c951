; Bullseye on the A500: the same rules and art, drawn by the blitter.
;
;   Fire or Return              start
;   Joystick or arrow keys      walk
;   Fire or Space               shoot
;   Left mouse button or Esc    quit
;
; rules.X68, scene.X68 and sheets.X68 are shared with the EASy68K version.
; What differs is in the folder amiga:
;
;   system.s    takes the machine over from AmigaOS, and gives it back
;   input.s     the joystick and the keyboard
;   screen.s    the copper lists and the blitter
;   sound.s     plays the samples
;   art.s       what the rules in trap15.toml make of the pictures in art/
;
; A5 holds the address of the custom chips throughout.

        include "exec/execbase.i"
        include "graphics/gfxbase.i"
        include "hardware/blit.i"
        include "hardware/cia.i"
        include "hardware/custom.i"
        include "hardware/dmabits.i"
        include "hardware/intbits.i"
        include "lvo/exec_lib.i"
        include "lvo/graphics_lib.i"
        include "assets.i"

CUSTOM          equ     $DFF000
CIAA            equ     $BFE001
MOST_FRAMES     equ     10              ; never catch up by more than this

        section bullseye,code

start:  lea     CUSTOM,a5
        bsr     take_machine
        bsr     open_screen
        moveq   #0,d1

game_loop:
        bsr     read_controls
        bsr     advance_game
        bsr     choose_sounds
        moveq   #FOR_JOYSTICK,d0
        bsr     build_scene
        bsr     start_sounds
        bsr     draw_scene
        addq.l  #1,frames_drawn
        bsr.s   wait_for_frame
        tst.b   wants_to_quit
        beq.s   game_loop

        bsr     return_machine
        moveq   #0,d0
        rts

; Waits for the next frame to begin.
; Out: D1.W = the ticks that the game should advance by.
wait_for_frame:
        move.w  frames_passed(pc),d0
.wait:  move.w  frames_passed(pc),d1
        cmp.w   d0,d1
        beq.s   .wait
        sub.w   d1,frames_passed
        cmp.w   #MOST_FRAMES,d1
        bls.s   .ticks
        moveq   #MOST_FRAMES,d1
.ticks: mulu    #SECOND,d1
        divu    frame_rate(pc),d1
        rts

; Level 3 interrupt, at the top of each frame.
vertical_blank:
        movem.l d0-d1,-(sp)
        addq.w  #1,frames_passed
        bsr     poll_joystick
        move.w  #INTF_VERTB,CUSTOM+intreq
        movem.l (sp)+,d0-d1
        rte

frames_passed:  dc.w    0               ; since the game last advanced
frames_drawn:   dc.l    0

        include "rules.X68"
        include "scene.X68"
        include "sheets.X68"
        include "amiga/system.s"
        include "amiga/input.s"
        include "amiga/screen.s"
        include "amiga/sound.s"
        include "amiga/art.s"
