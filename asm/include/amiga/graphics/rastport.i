; What the drawing functions draw through.

        ifnd    GRAPHICS_RASTPORT_I
GRAPHICS_RASTPORT_I     set     1

        include "graphics/gfx.i"

; RastPort.
rp_Layer                equ     0
rp_BitMap               equ     4
rp_AreaPtrn             equ     8
rp_TmpRas               equ     12
rp_AreaInfo             equ     16
rp_GelsInfo             equ     20
rp_Mask                 equ     24
rp_FgPen                equ     25
rp_BgPen                equ     26
rp_AOLPen               equ     27
rp_DrawMode             equ     28
rp_AreaPtSz             equ     29
rp_Dummy                equ     30
rp_linpatcnt            equ     31
rp_Flags                equ     32
rp_LinePtrn             equ     34
rp_cp_x                 equ     36
rp_cp_y                 equ     38
rp_minterms             equ     40
rp_PenWidth             equ     48
rp_PenHeight            equ     50
rp_Font                 equ     52
rp_AlgoStyle            equ     56
rp_TxFlags              equ     57
rp_TxHeight             equ     58
rp_TxWidth              equ     60
rp_TxBaseline           equ     62
rp_TxSpacing            equ     64
rp_RP_User              equ     66
rp_longreserved         equ     70
rp_wordreserved         equ     78
rp_reserved             equ     92
rp_SIZEOF               equ     100

; Drawing modes.
RP_JAM1                 equ     0
RP_JAM2                 equ     1
RP_COMPLEMENT           equ     2
RP_INVERSVID            equ     4

; TmpRas.
tr_RasPtr               equ     0
tr_Size                 equ     4
tr_SIZEOF               equ     8

; AreaInfo.
ai_VctrTbl              equ     0
ai_VctrPtr              equ     4
ai_FlagTbl              equ     8
ai_FlagPtr              equ     12
ai_Count                equ     16
ai_MaxCount             equ     18
ai_FirstX               equ     20
ai_FirstY               equ     22
ai_SIZEOF               equ     24

        endc
