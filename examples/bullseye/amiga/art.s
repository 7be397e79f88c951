; The pictures. The rules in trap15.toml make these files from those in art/,
; in each build, and assets.i has their sizes.

; Beside each sheet of sheets.X68, at the same offset, is this record.
                rsreset
planes_mask     rs.l    1
planes_row      rs.w    1               ; bytes in a row of one plane
planes_bytes    rs.w    1               ; bytes in one frame
planes_size     rs.w    1               ; for bltsize
planes_SIZEOF   rs.b    0

; The picture's name in both cases.
planes  macro
        dc.l    \1_mask
        dc.w    \2_RAW_ROW_SIZE,\2_RAW_FRAME_SIZE
        dc.w    (PLANES*\2_RAW_HEIGHT)<<HSIZEBITS|(\2_RAW_ROW_SIZE/2)
        dcb.b   SHEET_SIZE-planes_SIZEOF,0

        section art,data_c
\1_art: incbin  "\1.raw"
\1_mask:
        incbin  "\1.raw.mask"
        section bullseye,code
        endm

sheet_planes:
        planes  archer,ARCHER
        planes  bow,BOW
        planes  arrow,ARROW
        planes  target,TARGET
        planes  burst,BURST
        planes  sparkle,SPARKLE
        planes  bonus,BONUS
        planes  flame,FLAME
        planes  door,DOOR
        planes  banner,BANNER
        planes  prompt,PROMPT
        planes  help,HELP
        planes  across,ACROSS
        planes  upright,UPRIGHT

palette:
        incbin  "room.raw.palette"

        section art,data_c

room_art:
        incbin  "room.raw"
