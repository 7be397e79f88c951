; The system's description of a display, as of Kickstart 1.3.

        ifnd    GRAPHICS_VIEW_I
GRAPHICS_VIEW_I         set     1

        include "graphics/gfx.i"

; View.
v_ViewPort              equ     0
v_LOFCprList            equ     4
v_SHFCprList            equ     8
v_DyOffset              equ     12
v_DxOffset              equ     14
v_Modes                 equ     16
v_SIZEOF                equ     18

; A view's copper list.
crl_Next                equ     0
crl_start               equ     4
crl_MaxCount            equ     8
crl_SIZEOF              equ     10

; ViewPort.
vp_Next                 equ     0
vp_ColorMap             equ     4
vp_DspIns               equ     8
vp_SprIns               equ     12
vp_ClrIns               equ     16
vp_UCopIns              equ     20
vp_DWidth               equ     24
vp_DHeight              equ     26
vp_DxOffset             equ     28
vp_DyOffset             equ     30
vp_Modes                equ     32
vp_SpritePriorities     equ     34
vp_ExtendedModes        equ     35
vp_RasInfo              equ     36
vp_SIZEOF               equ     40

; RasInfo.
ri_Next                 equ     0
ri_BitMap               equ     4
ri_RxOffset             equ     8
ri_RyOffset             equ     10
ri_SIZEOF               equ     12

; ColorMap.
cm_Flags                equ     0
cm_Type                 equ     1
cm_Count                equ     2
cm_ColorTable           equ     4
cm_SIZEOF               equ     8

; Modes.
V_LACE                  equ     $0004
V_EXTRA_HALFBRITE       equ     $0080
V_DUALPF                equ     $0400
V_HAM                   equ     $0800
V_SPRITES               equ     $4000
V_HIRES                 equ     $8000

        endc
