; Collect: steer a robot over six gems, each with a higher chime.
;
; The joystick in port 2 moves, and Fire puts everything back. The robot and the
; gems are hardware sprites, so nothing has to be erased; one bitplane holds the
; fence and the score.
;
; The program takes the whole machine and does not give it back.

        include "hardware/cia.i"
        include "hardware/custom.i"
        include "hardware/dmabits.i"
        include "hardware/intbits.i"

CUSTOM          equ     $DFF000
CIAA            equ     $BFE001

SPEED           equ     2               ; pixels a frame
FADE            equ     4               ; how much volume a chime loses each frame

; The field, in pixels of the 320 x 200 screen. A box includes its left and top
; edges but not its right and bottom ones, so boxes that only touch do not overlap.
FIELD_LEFT      equ     16
FIELD_RIGHT     equ     304
FIELD_TOP       equ     40
FIELD_BOTTOM    equ     184
START_X         equ     40
START_Y         equ     104

SPRITE_WIDTH    equ     16
ROBOT_HEIGHT    equ     16
GEM_HEIGHT      equ     11
GEMS            equ     6
GEM_SPRITE_SIZE equ     (GEM_HEIGHT+2)*4

ROW             equ     40              ; bytes in a row of the bitplane
ROWS            equ     200
SCREEN_LEFT     equ     $80             ; the screen's corner, as sprites count
SCREEN_TOP      equ     $2C

; Bits of controls.
DOWN            equ     0
RIGHT           equ     1
FIRE            equ     2
UP              equ     8
LEFT            equ     9

                rsreset
gem_x           rs.w    1
gem_y           rs.w    1
gem_present     rs.w    1
gem_SIZEOF      rs.b    0

        section collect,code

start:  lea     CUSTOM,a5
        move.w  #$7FFF,intena(a5)
        move.w  #$7FFF,dmacon(a5)
        bsr     open_display
        bsr.s   reset_game

loop:   move.w  #INTF_VERTB,intreq(a5)
.wait:  btst    #INTB_VERTB,intreqr+1(a5)
        beq.s   .wait
        bsr.s   read_controls
        bsr     fade_chime
        btst    #FIRE,pressed+1
        beq.s   .play
        bsr.s   reset_game
.play:  bsr     move_robot
        bsr     collect_gems
        bsr     place_sprites
        bsr     draw_score
        bra.s   loop

; This leaves controls alone, or a button still held would seem newly pressed.
reset_game:
        move.w  #START_X,robot_x
        move.w  #START_Y,robot_y
        clr.w   score
        lea     gems(pc),a0
        moveq   #GEMS-1,d0
.gem:   st      gem_present(a0)
        addq.l  #gem_SIZEOF,a0
        dbra    d0,.gem
        rts

;-----------------------------------------------------------------------------
; Input
;-----------------------------------------------------------------------------
read_controls:
        ; The port counts as if for a mouse: right is bit 1 and left is bit 9,
        ; and down and up are the bits below those, exclusive-ored with them.
        move.w  joy1dat(a5),d0
        move.w  d0,d1
        lsr.w   #1,d1
        and.w   #(1<<UP)|(1<<DOWN),d1
        eor.w   d1,d0
        and.w   #(1<<UP)|(1<<DOWN)|(1<<LEFT)|(1<<RIGHT),d0
        btst    #CIAB_GAMEPORT1,CIAA+ciapra
        bne.s   .store
        bset    #FIRE,d0
.store: move.w  controls(pc),d1
        move.w  d0,controls
        not.w   d1
        and.w   d0,d1
        move.w  d1,pressed              ; down now, and not a frame ago
        rts

;-----------------------------------------------------------------------------
; Rules
;-----------------------------------------------------------------------------
move_robot:
        move.w  controls(pc),d2
        move.w  robot_x(pc),d0
        move.w  #FIELD_LEFT,d3
        move.w  #FIELD_RIGHT-SPRITE_WIDTH,d4
        moveq   #LEFT,d5
        moveq   #RIGHT,d6
        bsr.s   step
        move.w  d0,robot_x
        move.w  robot_y(pc),d0
        move.w  #FIELD_TOP,d3
        move.w  #FIELD_BOTTOM-ROBOT_HEIGHT,d4
        moveq   #UP,d5
        moveq   #DOWN,d6
        bsr.s   step
        move.w  d0,robot_y
        rts

; Moves D0 back if bit D5 of D2 is set, or on if bit D6 is, staying from D3 to D4.
step:   btst    d5,d2
        beq.s   .on
        sub.w   #SPEED,d0
        cmp.w   d3,d0
        bge.s   .on
        move.w  d3,d0
.on:    btst    d6,d2
        beq.s   .done
        add.w   #SPEED,d0
        cmp.w   d4,d0
        ble.s   .done
        move.w  d4,d0
.done:  rts

collect_gems:
        lea     gems(pc),a0
        moveq   #GEMS-1,d1
.gem:   tst.b   gem_present(a0)
        beq.s   .next
        move.w  gem_x(a0),d0
        sub.w   robot_x(pc),d0
        cmp.w   #SPRITE_WIDTH,d0
        bge.s   .next                   ; wholly to the right of the robot
        cmp.w   #-SPRITE_WIDTH,d0
        ble.s   .next                   ; to the left
        move.w  gem_y(a0),d0
        sub.w   robot_y(pc),d0
        cmp.w   #ROBOT_HEIGHT,d0
        bge.s   .next                   ; below
        cmp.w   #-GEM_HEIGHT,d0
        ble.s   .next                   ; above

        sf      gem_present(a0)         ; gone, so it cannot score again
        bsr.s   start_chime
        addq.w  #1,score
.next:  addq.l  #gem_SIZEOF,a0
        dbra    d1,.gem
        rts

;-----------------------------------------------------------------------------
; Sound. Two voices, one on each side, repeat one wave all the time; a chime
; only sets their pitch and turns them up.
;-----------------------------------------------------------------------------
start_chime:
        move.w  score(pc),d0
        add.w   d0,d0
        move.w  periods(pc,d0.w),aud0+ac_per(a5)
        move.w  periods(pc,d0.w),aud1+ac_per(a5)
        move.w  #64,volume
        rts

; 3,546,895 / (16 samples * the pitch): C5, D5, E5, G5, A5, C6.
periods:
        dc.w    424,377,336,283,252,212

fade_chime:
        move.w  volume(pc),d0
        move.w  d0,aud0+ac_vol(a5)
        move.w  d0,aud1+ac_vol(a5)
        sub.w   #FADE,d0
        bpl.s   .store
        moveq   #0,d0
.store: move.w  d0,volume
        rts

;-----------------------------------------------------------------------------
; Display
;-----------------------------------------------------------------------------
open_display:
        bsr     draw_fence

        lea     pointers,a1
        move.w  #bplpt,d1
        move.l  #plane,d0
        bsr     write_pointer
        move.w  #sprpt,d1
        move.l  #robot_sprite,d0
        bsr     write_pointer
        move.l  #no_sprite,d0
        bsr.s   write_pointer
        lea     gem_sprites,a2          ; sprites 2 to 7: each needs its own copy
        moveq   #GEMS-1,d2
.gem:   move.l  a2,d0
        bsr.s   write_pointer
        addq.l  #4,a2
        lea     gem_picture(pc),a0
        moveq   #GEM_HEIGHT-1,d0
.row:   move.l  (a0)+,(a2)+
        dbra    d0,.row
        addq.l  #4,a2
        dbra    d2,.gem

        lea     aud0(a5),a0
        moveq   #2-1,d0
.voice: move.l  #wave,ac_ptr(a0)
        move.w  #(wave_end-wave)/2,ac_len(a0)
        move.w  periods(pc),ac_per(a0)
        move.w  #0,ac_vol(a0)
        lea     ac_SIZEOF(a0),a0
        dbra    d0,.voice

        move.l  #copper_list,cop1lc(a5)
        move.w  #0,copjmp1(a5)
        move.w  #DMAF_SETCLR|DMAF_MASTER|DMAF_COPPER|DMAF_RASTER|DMAF_SPRITE|DMAF_AUD0|DMAF_AUD1,dmacon(a5)
        rts

; Writes copper moves at A1 that put the address D0 into the register pair D1.
write_pointer:
        rept    2
        swap    d0
        move.w  d1,(a1)+
        move.w  d0,(a1)+
        addq.w  #2,d1
        endr
        rts

draw_fence:
        lea     plane+(FIELD_TOP-2)*ROW+FIELD_LEFT/8,a0
        move.l  a0,a1
        moveq   #(FIELD_RIGHT-FIELD_LEFT)/8-1,d0
.across:
        move.b  #$FF,(FIELD_BOTTOM-FIELD_TOP+3)*ROW(a1)
        move.b  #$FF,(a1)+
        dbra    d0,.across
        move.w  #FIELD_BOTTOM-FIELD_TOP+3,d0
.down:  move.b  #$03,-1(a0)
        move.b  #$C0,(FIELD_RIGHT-FIELD_LEFT)/8(a0)
        lea     ROW(a0),a0
        dbra    d0,.down
        rts

place_sprites:
        lea     robot_sprite,a1
        move.w  robot_x(pc),d0
        move.w  robot_y(pc),d1
        moveq   #ROBOT_HEIGHT,d2
        bsr.s   place_sprite
        lea     gems(pc),a0
        lea     gem_sprites,a1
        moveq   #GEM_HEIGHT,d2
        moveq   #GEMS-1,d3
.gem:   clr.l   (a1)                    ; a sprite that begins with zeros is not shown
        tst.b   gem_present(a0)
        beq.s   .next
        move.w  gem_x(a0),d0
        move.w  gem_y(a0),d1
        bsr.s   place_sprite
.next:  addq.l  #gem_SIZEOF,a0
        lea     GEM_SPRITE_SIZE(a1),a1
        dbra    d3,.gem
        rts

; Puts the sprite A1, D2 rows high, at (D0, D1). This screen ends above line 256,
; so the lines' ninth bits are always 0.
place_sprite:
        add.w   #SCREEN_TOP,d1
        move.b  d1,(a1)                 ; its first line
        add.w   d2,d1
        move.b  d1,2(a1)                ; the line after its last
        add.w   #SCREEN_LEFT,d0
        moveq   #1,d1
        and.w   d0,d1
        move.b  d1,3(a1)                ; the column's low bit
        lsr.w   #1,d0
        move.b  d0,1(a1)                ; and the rest of it
        rts

; Each bit of the digit becomes four pixels by four.
draw_score:
        move.w  score(pc),d0
        mulu    #5,d0
        lea     digits(pc),a0
        add.w   d0,a0
        lea     plane+10*ROW+FIELD_LEFT/8,a1
        moveq   #5-1,d1
.row:   moveq   #0,d0
        move.b  (a0)+,d0
        add.w   d0,d0
        move.w  widened(pc,d0.w),d0
        rept    4
        move.w  d0,(a1)
        lea     ROW(a1),a1
        endr
        dbra    d1,.row
        rts

widened:
        dc.w    $0000,$003C,$03C0,$03FC,$3C00,$3C3C,$3FC0,$3FFC

digits: dc.b    %111,%101,%101,%101,%111
        dc.b    %010,%110,%010,%010,%111
        dc.b    %111,%001,%111,%100,%111
        dc.b    %111,%001,%011,%001,%111
        dc.b    %101,%101,%111,%001,%001
        dc.b    %111,%100,%111,%001,%111
        dc.b    %111,%100,%111,%101,%111
        even

gem_picture:
        dc.w    %0000111110000000,%0000111111110000
        dc.w    %0001110110001000,%0001111111110000
        dc.w    %0011100110001100,%0011111111110000
        dc.w    %0111000110000110,%0111111111111000
        dc.w    %0000000000111110,%0111111111000000
        dc.w    %0001000100011100,%0011111111100000
        dc.w    %0000100100111000,%0001111111000000
        dc.w    %0000010101110000,%0000111110000000
        dc.w    %0000000101100000,%0000011110000000
        dc.w    %0000000101000000,%0000001110000000
        dc.w    %0000000010000000,%0000000100000000

;-----------------------------------------------------------------------------
; Variables
;-----------------------------------------------------------------------------
controls:       dc.w    0
pressed:        dc.w    0
robot_x:        dc.w    0
robot_y:        dc.w    0
score:          dc.w    0
volume:         dc.w    0

gems:           dc.w    152,106,0
                dc.w    88,56,0
                dc.w    216,64,0
                dc.w    272,140,0
                dc.w    184,160,0
                dc.w    72,152,0

        section display,data_c

copper_list:
        dc.w    diwstrt,$2C81,diwstop,$F4C1
        dc.w    ddfstrt,$0038,ddfstop,$00D0
        dc.w    bplcon0,$1200           ; one bitplane
        dc.w    bplcon1,0,bpl1mod,0
        dc.w    bplcon2,$0024           ; sprites in front
pointers:
        dcb.l   2*(1+8),0               ; the plane and the eight sprites
        dc.w    color+0*2,$113,color+1*2,$FE8
        dc.w    color+17*2,$235,color+18*2,$9BD,color+19*2,$FF9   ; each two sprites
        dc.w    color+21*2,$914,color+22*2,$F36,color+23*2,$FCD   ; share three colours
        dc.w    color+25*2,$073,color+26*2,$2D6,color+27*2,$CFD
        dc.w    color+29*2,$B50,color+30*2,$FB1,color+31*2,$FFC
        dc.b    SCREEN_TOP+FIELD_TOP-4,$07
        dc.w    $FFFE,color+1*2,$58C    ; below the score, the plane is the fence
        dc.w    $FFFF,$FFFE

robot_sprite:
        dc.w    0,0                     ; its place
        dc.w    %0000000110000000,%0000000110000000
        dc.w    %0000000110000000,%0000000000000000
        dc.w    %0000000000000000,%0001111111111000
        dc.w    %0000111111000000,%0011111111111100
        dc.w    %0001111111111000,%0110000000000110
        dc.w    %0011111111111100,%0100110000110010
        dc.w    %0011111111111100,%0100110000110010
        dc.w    %0001111111111000,%0110000000000110
        dc.w    %0000000000000000,%0011111111111100
        dc.w    %0000111111110000,%0000000000000000
        dc.w    %0000000000000000,%0011111111111100
        dc.w    %0100001111000010,%0111111111111110
        dc.w    %0100000110000010,%0101111111111010
        dc.w    %0000000000000000,%0001111111111000
        dc.w    %0000110000110000,%0000000000000000
        dc.w    %0001110000111000,%0001110000111000
no_sprite:
        dc.w    0,0                     ; also the end of the robot

wave:   dc.b    0,60,96,108,100,82,58,30,0,-30,-58,-82,-100,-108,-96,-60
wave_end:

        section pictures,bss_c

plane:          ds.b    ROWS*ROW
gem_sprites:    ds.b    GEMS*GEM_SPRITE_SIZE
