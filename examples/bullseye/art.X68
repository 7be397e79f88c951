*-----------------------------------------------------------------------------
* The pictures. Repaint any of them and save it as an uncompressed BMP
* of 8, 24 or 32 bits; magenta ($FF00FF) is see-through.
*
* Include this file last: a BMP may have an odd length.
*-----------------------------------------------------------------------------

* Out: Z set if every picture can be read. Changes D0, A0, A1.
check_art:
        lea     room_art,a0
        lea     sheets,a1
.next:  bsr     bmp_open
        bne.s   .done
        cmp.l   #sheets_end,a1
        beq.s   .done
        move.l  SHEET_ART(a1),a0
        lea     SHEET_SIZE(a1),a1
        bra.s   .next
.done:  rts

bad_art_text:
        dc.b    'A picture in art/ is not an uncompressed BMP of 8, 24 or 32 bits.'
BAD_ART_LENGTH  equ     *-bad_art_text

room_art:       incbin  'art/room.bmp'
archer_art:     incbin  'art/archer.bmp'
bow_art:        incbin  'art/bow.bmp'
arrow_art:      incbin  'art/arrow.bmp'
target_art:     incbin  'art/target.bmp'
burst_art:      incbin  'art/burst.bmp'
sparkle_art:    incbin  'art/sparkle.bmp'
bonus_art:      incbin  'art/bonus.bmp'
flame_art:      incbin  'art/flame.bmp'
door_art:       incbin  'art/door.bmp'
banner_art:     incbin  'art/banner.bmp'
prompt_art:     incbin  'art/prompt.bmp'
help_art:       incbin  'art/help.bmp'
across_art:     incbin  'art/segment-across.bmp'
upright_art:    incbin  'art/segment-upright.bmp'
