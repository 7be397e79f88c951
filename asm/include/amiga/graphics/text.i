; Fonts.

        ifnd    GRAPHICS_TEXT_I
GRAPHICS_TEXT_I         set     1

        include "exec/ports.i"

; TextAttr: what OpenFont looks for.
ta_Name                 equ     0
ta_YSize                equ     4
ta_Style                equ     6
ta_Flags                equ     7
ta_SIZEOF               equ     8

; TextFont.
tf_YSize                equ     20
tf_Style                equ     22
tf_Flags                equ     23
tf_XSize                equ     24
tf_Baseline             equ     26
tf_BoldSmear            equ     28
tf_Accessors            equ     30
tf_LoChar               equ     32
tf_HiChar               equ     33
tf_CharData             equ     34              ; all the glyphs side by side
tf_Modulo               equ     38              ; bytes in a row of them
tf_CharLoc              equ     40              ; each glyph's first bit and width
tf_CharSpace            equ     44
tf_CharKern             equ     48
tf_SIZEOF               equ     52

; Flags: B names are bit numbers, F names are masks.
FPB_ROMFONT             equ     0
FPB_DISKFONT            equ     1
FPB_REVPATH             equ     2
FPB_TALLDOT             equ     3
FPB_WIDEDOT             equ     4
FPB_PROPORTIONAL        equ     5
FPB_DESIGNED            equ     6
FPB_REMOVED             equ     7

FPF_ROMFONT             equ     $0001
FPF_DISKFONT            equ     $0002
FPF_REVPATH             equ     $0004
FPF_TALLDOT             equ     $0008
FPF_WIDEDOT             equ     $0010
FPF_PROPORTIONAL        equ     $0020
FPF_DESIGNED            equ     $0040
FPF_REMOVED             equ     $0080

FS_NORMAL               equ     0

; Styles: B names are bit numbers, F names are masks.
FSB_UNDERLINED          equ     0
FSB_BOLD                equ     1
FSB_ITALIC              equ     2
FSB_EXTENDED            equ     3

FSF_UNDERLINED          equ     $0001
FSF_BOLD                equ     $0002
FSF_ITALIC              equ     $0004
FSF_EXTENDED            equ     $0008

        endc
