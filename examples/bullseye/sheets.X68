*-----------------------------------------------------------------------------
* The sheets: pictures with frames of one size side by side. Each has its
* pixels, then the width and height of a frame, the number of frames, and the
* anchor. The pixels are in art.X68 for EASy68K, and in amiga/art.s.
*-----------------------------------------------------------------------------
sheets:
archer_sheet:   dc.l    archer_art
                dc.w    24,32,8,12,30
bow_sheet:      dc.l    bow_art
                dc.w    27,18,2,13,BOW_HEIGHT+1
arrow_sheet:    dc.l    arrow_art
                dc.w    7,26,4,3,0
target_sheet:   dc.l    target_art
                dc.w    48,36,4,24,14
burst_sheet:    dc.l    burst_art
                dc.w    40,40,BURST_FRAMES,20,20
sparkle_sheet:  dc.l    sparkle_art
                dc.w    21,21,SPARKLE_FRAMES,10,10
bonus_sheet:    dc.l    bonus_art
                dc.w    56,10,2,28,22
flame_sheet:    dc.l    flame_art
                dc.w    14,22,4,7,21
door_sheet:     dc.l    door_art
                dc.w    32,40,DOOR_OPEN+1,16,40
banner_sheet:   dc.l    banner_art
                dc.w    192,46,3,96,0
prompt_sheet:   dc.l    prompt_art
                dc.w    72,10,2,36,0
help_sheet:     dc.l    help_art
                dc.w    160,9,2,80,0
across_sheet:   dc.l    across_art
                dc.w    7,3,2,0,0
upright_sheet:  dc.l    upright_art
                dc.w    3,9,2,0,0
sheets_end:
