*-----------------------------------------------------------------------------
* The pictures, for both machines. Repaint any of them and save it as an
* uncompressed BMP of 8, 24 or 32 bits; magenta ($FF00FF) is see-through.
*
* Include this file last: a BMP may have an odd length.
*-----------------------------------------------------------------------------

* Each sheet: its file, then the width and height of a frame, the number of
* frames, and the anchor.
sheets:
archer_sheet:   dc.l    archer_bmp
                dc.w    24,32,8,12,30
bow_sheet:      dc.l    bow_bmp
                dc.w    27,18,2,13,BOW_HEIGHT+1
arrow_sheet:    dc.l    arrow_bmp
                dc.w    7,26,4,3,0
target_sheet:   dc.l    target_bmp
                dc.w    48,36,4,24,14
burst_sheet:    dc.l    burst_bmp
                dc.w    40,40,BURST_FRAMES,20,20
sparkle_sheet:  dc.l    sparkle_bmp
                dc.w    21,21,SPARKLE_FRAMES,10,10
bonus_sheet:    dc.l    bonus_bmp
                dc.w    56,10,2,28,22
flame_sheet:    dc.l    flame_bmp
                dc.w    14,22,4,7,21
door_sheet:     dc.l    door_bmp
                dc.w    32,40,DOOR_OPEN+1,16,40
banner_sheet:   dc.l    banner_bmp
                dc.w    192,46,3,96,0
prompt_sheet:   dc.l    prompt_bmp
                dc.w    72,10,2,36,0
help_sheet:     dc.l    help_bmp
                dc.w    160,9,2,80,0
across_sheet:   dc.l    across_bmp
                dc.w    7,3,2,0,0
upright_sheet:  dc.l    upright_bmp
                dc.w    3,9,2,0,0
sheets_end:

* Out: Z set if every picture can be read. Changes D0, A0, A1.
check_art:
        lea     room_bmp,a0
        lea     sheets,a1
.next:  bsr     bmp_open
        bne.s   .done
        cmp.l   #sheets_end,a1
        beq.s   .done
        move.l  SHEET_BMP(a1),a0
        lea     SHEET_SIZE(a1),a1
        bra.s   .next
.done:  rts

bad_art_text:
        dc.b    'A picture in art/ is not an uncompressed BMP of 8, 24 or 32 bits.'
BAD_ART_LENGTH  equ     *-bad_art_text

                ds.w    0               ; at an even address, the Amiga copies rows faster
room_bmp:       incbin  'art/room.bmp'
archer_bmp:     incbin  'art/archer.bmp'
bow_bmp:        incbin  'art/bow.bmp'
arrow_bmp:      incbin  'art/arrow.bmp'
target_bmp:     incbin  'art/target.bmp'
burst_bmp:      incbin  'art/burst.bmp'
sparkle_bmp:    incbin  'art/sparkle.bmp'
bonus_bmp:      incbin  'art/bonus.bmp'
flame_bmp:      incbin  'art/flame.bmp'
door_bmp:       incbin  'art/door.bmp'
banner_bmp:     incbin  'art/banner.bmp'
prompt_bmp:     incbin  'art/prompt.bmp'
help_bmp:       incbin  'art/help.bmp'
across_bmp:     incbin  'art/segment-across.bmp'
upright_bmp:    incbin  'art/segment-upright.bmp'
