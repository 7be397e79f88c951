*-----------------------------------------------------------------------------
* The scene: which pictures show the state of the game, and where.
*
* build_scene makes a list of items, back to front, and each machine draws that
* list over the room in its own way. The list has two parts:
*
*   scenery  The door, the digits and the messages. They keep their place in
*            the list and on the screen, never overlap, and seldom change.
*   actors   Whatever moves or flickers, drawn afresh in every frame.
*
* Like rules.X68, this file suits both EASy68K and Devpac.
*-----------------------------------------------------------------------------

ROOM_WIDTH      equ     320
ROOM_HEIGHT     equ     240
SEE_THROUGH     equ     $FF00FF         ; magenta is not drawn

* An item is one frame of one sheet.

ITEM_SHEET      equ     0               ; offset into sheets
ITEM_FRAME      equ     2               ; from 0, or HIDDEN
ITEM_X          equ     4               ; the top left corner
ITEM_Y          equ     6
ITEM_SIZE       equ     8
HIDDEN          equ     -1

SCENERY_ITEMS   equ     4+4*7           ; three messages, the door and four digits
MOST_ACTORS     equ     12
SCENERY_SIZE    equ     SCENERY_ITEMS*ITEM_SIZE
SCENE_SIZE      equ     SCENERY_SIZE+MOST_ACTORS*ITEM_SIZE

* A record of sheets.X68.

SHEET_ART       equ     0
SHEET_WIDTH     equ     4               ; of one frame
SHEET_HEIGHT    equ     6
SHEET_FRAMES    equ     8
SHEET_ANCHOR_X  equ     10              ; the pixel that goes where the thing is
SHEET_ANCHOR_Y  equ     12
SHEET_SIZE      equ     14

* Frames.

ARCHER_STANDS   equ     0               ; two frames
ARCHER_WALKS    equ     2               ; four frames
ARCHER_CHEERS   equ     6
ARCHER_SLUMPS   equ     7
BOW_DRAWN       equ     0
BOW_LOOSED      equ     1
ARROW_PLAIN     equ     0
ARROW_STREAKS   equ     1
ARROW_QUIVERS   equ     2               ; two frames
BANNER_TITLE    equ     0
BANNER_WON      equ     1
BANNER_LOST     equ     2
FOR_KEYBOARD    equ     0
FOR_JOYSTICK    equ     1
SEGMENT_GOLD    equ     0
SEGMENT_RED     equ     1
DOOR_OPEN       equ     5
BURST_FRAMES    equ     6
SPARKLE_FRAMES  equ     3

*-----------------------------------------------------------------------------
* build_scene
* In:      D0.W  FOR_KEYBOARD or FOR_JOYSTICK: how to word the messages
* Out:     scene, up to the address in scene_end
* Changes: D0-D6, A0-A2
*-----------------------------------------------------------------------------
build_scene:
        lea     scene,a2
        bsr.s   add_messages
        bsr     add_door
        bsr     add_counters
        bsr     add_torches
        bsr     add_target
        bsr     add_archer
        bsr     add_arrow
        bsr     add_burst
        move.l  a2,scene_end
        rts

* Adds frame D0.W of the sheet at A0 with its anchor at (D1.W, D2.W).
* A2 is the end of the list. Changes only A0 and A2.
add_item:
        move.w  d0,ITEM_FRAME(a2)
        move.w  d1,ITEM_X(a2)
        move.w  d2,ITEM_Y(a2)
        move.l  d0,-(sp)
        move.w  SHEET_ANCHOR_X(a0),d0
        sub.w   d0,ITEM_X(a2)
        move.w  SHEET_ANCHOR_Y(a0),d0
        sub.w   d0,ITEM_Y(a2)
        move.l  (sp)+,d0
        sub.l   #sheets,a0
        move.w  a0,ITEM_SHEET(a2)
        addq.l  #ITEM_SIZE,a2
        rts

*-----------------------------------------------------------------------------
* Scenery
*-----------------------------------------------------------------------------

* D0.W = FOR_KEYBOARD or FOR_JOYSTICK.
add_messages:
        lea     help_sheet,a0
        move.w  #ROOM_WIDTH/2,d1
        move.w  #ROOM_HEIGHT-9,d2
        bsr     add_item

        move.w  d0,d3
        moveq   #BANNER_TITLE,d0
        cmp.w   #TITLE,state
        beq.s   .banner
        moveq   #BANNER_LOST,d0
        cmp.w   #LOST,state
        beq.s   .banner
        moveq   #BANNER_WON,d0
        tst.w   escaped
        bne.s   .banner
        moveq   #HIDDEN,d0
        moveq   #HIDDEN,d3
.banner:
        lea     banner_sheet,a0
        move.w  #106,d2
        bsr     add_item

        move.w  clock,d0
        and.w   #$FF,d0
        cmp.w   #$C0,d0                 ; blink: off for a quarter of the time
        blt.s   .prompt
        moveq   #HIDDEN,d3
.prompt:
        move.w  d3,d0
        lea     prompt_sheet,a0
        move.w  #152,d2
        bra     add_item

add_door:
        moveq   #0,d0
        cmp.w   #WON,state
        bne.s   .add
        move.w  state_age,d0
        divu    #CHEER_TICKS/DOOR_OPEN,d0
        moveq   #0,d1
        moveq   #DOOR_OPEN,d2
        bsr     clamp
.add:   lea     door_sheet,a0
        move.w  #DOOR_X,d1
        move.w  #DOOR_Y,d2
        bra     add_item

add_counters:
        move.w  score,d0
        moveq   #SEGMENT_GOLD,d3
        moveq   #36,d4
        bsr.s   add_number
        move.w  seconds_left,d0
        cmp.w   #TITLE,state
        bne.s   .colour
        move.w  #TIME_LIMIT,d0
.colour:
        cmp.w   #LAST_SECONDS,d0
        bgt.s   .add
        moveq   #SEGMENT_RED,d3
.add:   move.w  #255,d4
        ; falls through

* Adds D0.W as two digits in colour D3.W, with their left edge at D4.W.
add_number:
        moveq   #0,d1
        moveq   #99,d2
        bsr     clamp
        ext.l   d0
        divu    #10,d0
        move.l  d0,-(sp)
        bsr.s   add_digit               ; the quotient: tens
        move.l  (sp)+,d0
        swap    d0                      ; the remainder: units
        add.w   #16,d4
        ; falls through

* Adds the seven segments of the digit D0.W. The unlit ones are in room.bmp.
add_digit:
        lea     digit_segments,a1
        move.b  0(a1,d0.w),d5
        lea     segment_places,a1
        moveq   #7-1,d6
.segment:
        move.l  (a1)+,a0
        move.w  (a1)+,d1
        add.w   d4,d1
        move.w  (a1)+,d2
        move.w  d3,d0
        lsr.b   #1,d5
        bcs.s   .add
        moveq   #HIDDEN,d0
.add:   bsr     add_item
        dbra    d6,.segment
        rts

*        aaa
*       f   b
*        ggg
*       e   c
*        ddd             gfedcba
digit_segments:
        dc.b    %0111111                ; 0
        dc.b    %0000110                ; 1
        dc.b    %1011011                ; 2
        dc.b    %1001111                ; 3
        dc.b    %1100110                ; 4
        dc.b    %1101101                ; 5
        dc.b    %1111101                ; 6
        dc.b    %0000111                ; 7
        dc.b    %1111111                ; 8
        dc.b    %1101111                ; 9

* Each segment's sheet, its distance from the digit's left edge, and its row.
segment_places:
        dc.l    across_sheet            ; a
        dc.w    3,25
        dc.l    upright_sheet           ; b
        dc.w    10,27
        dc.l    upright_sheet           ; c
        dc.w    10,37
        dc.l    across_sheet            ; d
        dc.w    3,45
        dc.l    upright_sheet           ; e
        dc.w    0,37
        dc.l    upright_sheet           ; f
        dc.w    0,27
        dc.l    across_sheet            ; g
        dc.w    3,35

*-----------------------------------------------------------------------------
* Actors. Animations take their frame from some bits of a count of ticks: after
* a shift right by 5, each frame lasts 32 ticks, about a tenth of a second.
*-----------------------------------------------------------------------------
add_torches:
        move.w  clock,d0
        lsr.w   #5,d0
        and.w   #3,d0
        lea     flame_sheet,a0
        move.w  #DOOR_X-52,d1
        moveq   #36,d2
        bsr     add_item
        eor.w   #2,d0                   ; out of step with the first
        lea     flame_sheet,a0
        move.w  #DOOR_X+52,d1
        bra     add_item

add_target:
        cmp.w   #WON,state
        beq.s   .done
        move.w  target_x,d1
        move.w  #TARGET_Y,d2
        move.w  #RESPAWN_TICKS-1,d0
        sub.w   hit_age,d0
        bpl.s   .coming
        move.w  clock,d0
        lsr.w   #5,d0
        and.w   #3,d0
        lea     target_sheet,a0
        bra     add_item
.coming:
        lsr.w   #5,d0                   ; a sparkle gives away where it will be
        cmp.w   #SPARKLE_FRAMES,d0
        bge.s   .done
        lea     sparkle_sheet,a0
        bra     add_item
.done:  rts

add_archer:
        tst.w   escaped
        bne.s   .done
        move.w  archer_x,d1
        move.w  archer_y,d2
        moveq   #ARCHER_SLUMPS,d0
        cmp.w   #LOST,state
        beq.s   .body
        moveq   #ARCHER_CHEERS,d0
        cmp.w   #WON,state
        bne.s   .armed
        tst.w   stride
        beq.s   .body

.armed: moveq   #BOW_LOOSED,d0
        cmp.w   #ARROW_READY,arrow_state
        bne.s   .bow
        moveq   #BOW_DRAWN,d0
.bow:   lea     bow_sheet,a0
        bsr     add_item

        move.w  stride,d0
        beq.s   .standing
        lsr.w   #5,d0
        and.w   #3,d0
        addq.w  #ARCHER_WALKS,d0
        bra.s   .body
.standing:
        move.w  clock,d0
        lsr.w   #7,d0
        and.w   #1,d0                   ; ARCHER_STANDS and the next: breathing
.body:  lea     archer_sheet,a0
        bra     add_item
.done:  rts

add_arrow:
        cmp.w   #PLAYING,state
        bne.s   .done
        moveq   #ARROW_STREAKS,d0
        cmp.w   #ARROW_FLYING,arrow_state
        beq.s   .add
        cmp.w   #ARROW_STUCK,arrow_state
        bne.s   .done
        moveq   #ARROW_PLAIN,d0
        cmp.w   #RELOAD_TICKS/2,reload_left
        blt.s   .add
        move.w  reload_left,d0
        lsr.w   #3,d0
        and.w   #1,d0
        addq.w  #ARROW_QUIVERS,d0
.add:   lea     arrow_sheet,a0
        move.w  arrow_x,d1
        move.w  arrow_y,d2
        bra     add_item
.done:  rts

* The last target flying apart, and the word that rises from a bullseye.
add_burst:
        move.w  hit_x,d1
        move.w  #TARGET_Y,d2
        moveq   #0,d0
        move.w  hit_age,d0
        divu    #22,d0
        cmp.w   #BURST_FRAMES,d0
        bge.s   .word
        lea     burst_sheet,a0
        bsr     add_item
.word:  tst.w   hit_bullseye
        beq.s   .done
        move.w  hit_age,d0
        cmp.w   #RESPAWN_TICKS,d0
        bge.s   .done
        lsr.w   #4,d0
        sub.w   d0,d2
        and.w   #1,d0
        lea     bonus_sheet,a0
        bra     add_item
.done:  rts

scene_end:      dc.l    0
scene:          dcb.b   SCENE_SIZE,0
