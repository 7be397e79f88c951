; A sprite, as the system's functions take it.

        ifnd    GRAPHICS_SPRITE_I
GRAPHICS_SPRITE_I       set     1

ss_posctldata           equ     0
ss_height               equ     4
ss_x                    equ     6
ss_y                    equ     8
ss_num                  equ     10
ss_SIZEOF               equ     12

        endc
