*-----------------------------------------------------------------------------
* Draws the scene in the EASy68K window.
*
* The hidden buffer keeps the last frame, so only what changed is repainted:
* the places that the actors have left, and scenery that looks different.
* Everything is drawn straight from its BMP file, with no copy in between.
*-----------------------------------------------------------------------------

SWEEP_ROWS      equ     2               ; must divide ROOM_HEIGHT

open_screen:
        moveq   #92,d0                  ; set the drawing mode:
        moveq   #17,d1                  ; draw in the hidden buffer
        trap    #15
        lea     room_art,a0
        moveq   #0,d1
        moveq   #0,d2
        moveq   #0,d3
        moveq   #0,d4
        move.w  #ROOM_WIDTH,d5
        move.w  #ROOM_HEIGHT,d6
        moveq   #BMP_OPAQUE,d7
        bra     draw_bmp

*-----------------------------------------------------------------------------
* draw_scene: brings the window up to date with the list in scene.
* Changes: D0-D7, A0-A4
*-----------------------------------------------------------------------------
draw_scene:
        lea     scene,a3
        lea     shown,a4
.scenery:
        move.w  ITEM_FRAME(a3),d0
        cmp.w   ITEM_FRAME(a4),d0
        beq.s   .same
        move.l  a3,a2
        bsr     clear_item
.same:  addq.l  #ITEM_SIZE,a3
        addq.l  #ITEM_SIZE,a4
        cmp.l   #scene+SCENERY_SIZE,a3
        blo.s   .scenery

        bra.s   .any_old_actor
.old_actor:
        move.l  a4,a2
        bsr.s   clear_item
        addq.l  #ITEM_SIZE,a4
.any_old_actor:
        cmp.l   shown_end,a4
        blo.s   .old_actor

        bsr.s   sweep

        move.l  a3,a2
.actor: moveq   #0,d1
        moveq   #0,d2
        move.w  #ROOM_WIDTH,d5
        move.w  #ROOM_HEIGHT,d6
        bsr     draw_item
        addq.l  #ITEM_SIZE,a2
        cmp.l   scene_end,a2
        blo.s   .actor

        moveq   #94,d0                  ; show the hidden buffer
        trap    #15

        lea     scene,a3
        lea     shown,a4
.keep:  move.l  (a3)+,(a4)+
        cmp.l   scene_end,a3
        blo.s   .keep
        move.l  a4,shown_end
        rts

* Repaints a thin strip, a different one each frame, so that a change to the
* room's or the scenery's files also shows while the game runs.
sweep:
        move.w  sweep_row,d2
        addq.w  #SWEEP_ROWS,d2
        cmp.w   #ROOM_HEIGHT,d2
        blt.s   .strip
        moveq   #0,d2
.strip: move.w  d2,sweep_row
        moveq   #0,d1
        move.w  #ROOM_WIDTH,d5
        moveq   #SWEEP_ROWS,d6
        bra.s   repaint

* Repaints the box that the item at A2 covers.
clear_item:
        lea     sheets,a0
        add.w   ITEM_SHEET(a2),a0
        move.w  ITEM_X(a2),d1
        move.w  ITEM_Y(a2),d2
        move.w  SHEET_WIDTH(a0),d5
        move.w  SHEET_HEIGHT(a0),d6
        ; falls through

* Repaints the room and the scenery in the box at (D1.W, D2.W), D5.W wide and
* D6.W high.
repaint:
        lea     room_art,a0
        move.w  d1,d3
        move.w  d2,d4
        moveq   #BMP_OPAQUE,d7
        bsr     draw_bmp
        lea     scene,a2
.scenery:
        bsr.s   draw_item
        addq.l  #ITEM_SIZE,a2
        cmp.l   #scene+SCENERY_SIZE,a2
        blo.s   .scenery
        rts

* Draws as much of the item at A2 as lies in that box, and keeps the box.
draw_item:
        tst.w   ITEM_FRAME(a2)
        bmi.s   .hidden
        movem.l d1-d2/d5-d6,-(sp)
        lea     sheets,a0
        add.w   ITEM_SHEET(a2),a0

        exg     d1,d2                   ; first the rows
        exg     d5,d6
        move.w  ITEM_Y(a2),d0
        move.w  SHEET_HEIGHT(a0),d7
        bsr.s   overlap
        ble.s   .done
        move.w  d3,d4

        exg     d1,d2                   ; then the columns
        exg     d5,d6
        move.w  ITEM_X(a2),d0
        move.w  SHEET_WIDTH(a0),d7
        bsr.s   overlap
        ble.s   .done

        move.w  ITEM_FRAME(a2),d0
        mulu    SHEET_WIDTH(a0),d0
        add.w   d0,d3
        move.l  SHEET_ART(a0),a0
        move.l  #SEE_THROUGH,d7
        bsr     draw_bmp
.done:  movem.l (sp)+,d1-d2/d5-d6
.hidden:
        rts

* Finds what a box and an item have in common, along one axis.
* In:  D1.W, D5.W  the box's start and length
*      D0.W, D7.W  the item's start and length
* Out: D1.W, D5.W  the start and length of the common part; LE if there is none
*      D3.W        how far into the item that part starts
overlap:
        add.w   d1,d5                   ; lengths become ends
        add.w   d0,d7
        cmp.w   d0,d1
        bge.s   .start
        move.w  d0,d1                   ; the later start
.start: cmp.w   d7,d5
        ble.s   .end
        move.w  d7,d5                   ; the earlier end
.end:   move.w  d1,d3
        sub.w   d0,d3
        sub.w   d1,d5
        rts

sweep_row:      dc.w    0
shown_end:      dc.l    0
shown:          dcb.w   SCENE_SIZE/2,HIDDEN     ; the list as last drawn
