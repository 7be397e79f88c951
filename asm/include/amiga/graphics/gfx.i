; Bitmaps and rectangles.

        ifnd    GRAPHICS_GFX_I
GRAPHICS_GFX_I          set     1

; BitMap.
bm_BytesPerRow          equ     0
bm_Rows                 equ     2
bm_Flags                equ     4
bm_Depth                equ     5
bm_Pad                  equ     6
bm_Planes               equ     8               ; eight pointers
bm_SIZEOF               equ     40

; Rectangle.
ra_MinX                 equ     0
ra_MinY                 equ     2
ra_MaxX                 equ     4
ra_MaxY                 equ     6
ra_SIZEOF               equ     8

BITSET                  equ     $8000
BITCLR                  equ     0

        endc
