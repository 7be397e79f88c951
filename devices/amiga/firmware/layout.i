; The firmware's memory. Everything is at a fixed distance from ExecBase, so a
; library function finds the rest from its own base in A6.

; Room for each table of jumps. It reaches past the functions of later systems,
; so that a call to one of those is also caught and named.
EXEC_JUMPS      equ     180*LIB_VECTSIZE
GRAPHICS_JUMPS  equ     190*LIB_VECTSIZE
INTUITION_JUMPS equ     150*LIB_VECTSIZE
DOS_JUMPS       equ     170*LIB_VECTSIZE
LAYERS_JUMPS    equ     40*LIB_VECTSIZE
SMALL_JUMPS     equ     10*LIB_VECTSIZE

USER_STACK      equ     16384
SYSTEM_STACK    equ     6144

FONT_GLYPHS     equ     224             ; from the space on
FONT_MODULO     equ     192             ; programs assume this of the system font

; BCPL's table of system routines, and the one entry that small programs take from it.
GLOBALS_SIZE    equ     600
gv_Intuition    equ     $170

; The base of a CIA resource.
                rsset   LIB_SIZE
cia_chip        rs.l    1
cia_interrupt   rs.w    1               ; its bit of intreq, as a mask
cia_enabled     rs.b    1               ; the chip's mask cannot be read back
cia_pending     rs.b    1
cia_handlers    rs.l    5               ; an Interrupt or 0, for each bit of ciaicr
cia_server      rs.b    IS_SIZE
cia_SIZEOF      rs.b    0

; A chain of interrupt servers.
                rsset   LH_SIZE
chain_interrupt rs.w    1               ; its bit of intreq, as a mask
chain_SIZEOF    rs.b    0

                rsreset
sys_exec        rs.b    SYSBASESIZE
sys_cli         rs.b    cli_SIZEOF      ; on a long word, as a BPTR needs
sys_process     rs.b    256
                rs.b    GRAPHICS_JUMPS
sys_graphics    rs.b    544
                rs.b    INTUITION_JUMPS
sys_intuition   rs.b    80
                rs.b    DOS_JUMPS
sys_dos         rs.b    72
                rs.b    LAYERS_JUMPS
sys_layers      rs.b    LIB_SIZE
                rs.b    SMALL_JUMPS
sys_trackdisk   rs.b    LIB_SIZE
                rs.b    SMALL_JUMPS
sys_input       rs.b    LIB_SIZE
                rs.b    SMALL_JUMPS
sys_audio       rs.b    LIB_SIZE
                rs.b    SMALL_JUMPS
sys_ciaa        rs.b    cia_SIZEOF
                rs.b    SMALL_JUMPS
sys_ciab        rs.b    cia_SIZEOF
sys_chains      rs.b    5*chain_SIZEOF
sys_keyboard    rs.b    IS_SIZE
sys_regions     rs.b    3*MH_SIZE
sys_boot_request rs.b   IOSTD_SIZE
sys_boot_port   rs.b    MP_SIZE
sys_screen      rs.b    sc_SIZEOF
sys_ras_info    rs.b    ri_SIZEOF
sys_colour_map  rs.b    cm_SIZEOF
sys_colours     rs.w    32
sys_view_list   rs.b    crl_SIZEOF
sys_blank_list  rs.l    1               ; what LoadView shows for no view
sys_shown_list  rs.l    1               ; the last gb_LOFlist that went to cop2lc
sys_font        rs.b    tf_SIZEOF
sys_glyph_places rs.l   FONT_GLYPHS+1
sys_globals     rs.b    GLOBALS_SIZE
sys_user_stack  rs.b    USER_STACK
sys_system_stack rs.b   SYSTEM_STACK
sys_end         rs.b    0

; In chip RAM: the copper lists, the font's picture, then the empty sprite.
                rsreset
chip_copinit    rs.l    16+1            ; the sprite pointers, and a jump
chip_blank_list rs.l    2
chip_font       rs.b    8*FONT_MODULO
chip_no_sprite  rs.l    1
chip_end        rs.b    0
