; Amiga game: a bob over a painting, with music.
;
; The joystick flies the bird, Fire makes it sing, and the left mouse button quits.
; trap15.toml has the rules that turn art/ and sounds/ into the files included below.
; A5 holds the address of the custom chips throughout.

        include "hardware/cia.i"
        include "hardware/custom.i"
        include "hardware/dmabits.i"
        include "hardware/intbits.i"
        include "assets.i"

CUSTOM          equ     $dff000
CIAA            equ     $bfe001
CIAB            equ     $bfd000

BIRD_SPEED      equ     2               ; pixels a frame

        section main,code

start:  lea     CUSTOM,a5
        bsr     take_machine
        bsr     open_screen
        lea     music,a0
        bsr     mod_start

frame:  bsr     move_bird
        bsr     sing
        ; The rest of the game's rules go here.

        bsr     erase_bobs
        lea     bird(pc),a0
        bsr     draw_bob
        ; Further bobs are drawn here.

        bsr     show_page
        btst    #CIAB_GAMEPORT0,CIAA+ciapra
        bne     frame

        bsr     mod_stop
        bsr     return_machine
        moveq   #0,d0
        rts

; The port counts as if for a mouse: right is bit 1 and left is bit 9, and down and up are the bits
; below those, exclusive-ored with them.
move_bird:
        move.w  joy1dat(a5),d2
        move.w  d2,d3
        lsr.w   #1,d3
        eor.w   d2,d3
        lea     bird(pc),a0
        btst    #1,d2
        beq.s   .left
        addq.w  #BIRD_SPEED,bob_x(a0)
.left:  btst    #9,d2
        beq.s   .down
        subq.w  #BIRD_SPEED,bob_x(a0)
.down:  btst    #0,d3
        beq.s   .up
        addq.w  #BIRD_SPEED,bob_y(a0)
.up:    btst    #8,d3
        beq.s   .done
        subq.w  #BIRD_SPEED,bob_y(a0)
.done:  rts

sing:   btst    #CIAB_GAMEPORT1,CIAA+ciapra
        seq     d0
        move.b  fire_held(pc),d1
        move.b  d0,fire_held
        not.b   d1
        and.b   d1,d0                   ; down now, and not before
        bne.s   chirp
        rts

chirp:  lea     chirp_sample,a0
        move.w  #CHIRP_SAMPLE_WORDS,d0
        move.w  #CHIRP_SAMPLE_PERIOD,d1
        bra     mod_play_sound

        include "system.s"
        include "screen.s"
        include "replay.s"

bird:   bob     bird.raw,BIRD_RAW,60,90

fire_held:
        dc.b    0
        even

        section chip,data_c

background:
        incbin  "hills.raw"
music:  incbin  "music.mod"
        even
chirp_sample:
        incbin  "chirp.sample"
