; The base of graphics.library, as of Kickstart 1.3.

        ifnd    GRAPHICS_GFXBASE_I
GRAPHICS_GFXBASE_I      set     1

        include "exec/interrupts.i"
        include "exec/libraries.i"

; GfxBase.
gb_ActiView             equ     34              ; the view on show, or 0
gb_copinit              equ     38              ; the system's copper list, for cop1lc
gb_cia                  equ     42
gb_blitter              equ     46
gb_LOFlist              equ     50              ; the list that it goes on to, for cop2lc
gb_SHFlist              equ     54
gb_blthd                equ     58
gb_blttl                equ     62
gb_bsblthd              equ     66
gb_bsblttl              equ     70
gb_vbsrv                equ     74
gb_timsrv               equ     96
gb_bltsrv               equ     118
gb_TextFonts            equ     140
gb_DefaultFont          equ     154
gb_Modes                equ     158
gb_VBlank               equ     160
gb_Debug                equ     161
gb_BeamSync             equ     162
gb_system_bplcon0       equ     164
gb_SpriteReserved       equ     166
gb_bytereserved         equ     167
gb_Flags                equ     168
gb_BlitLock             equ     170
gb_BlitNest             equ     172
gb_BlitWaitQ            equ     174
gb_BlitOwner            equ     188
gb_TOF_WaitQ            equ     192
gb_DisplayFlags         equ     206
gb_SimpleSprites        equ     208
gb_MaxDisplayRow        equ     212
gb_MaxDisplayColumn     equ     214
gb_NormalDisplayRows    equ     216
gb_NormalDisplayColumns equ     218
gb_NormalDPMX           equ     220
gb_NormalDPMY           equ     222
gb_LastChanceMemory     equ     224
gb_LCMptr               equ     228
gb_MicrosPerLine        equ     232
gb_MinDisplayColumn     equ     234
gb_ChipRevBits0         equ     236             ; 0 on the original chipset

; gb_DisplayFlags.
NTSCn                   equ     0
NTSC                    equ     1
GENLOCn                 equ     1
GENLOC                  equ     2
PALn                    equ     2
PAL                     equ     4

; gb_ChipRevBits0: B names are bit numbers, F names are masks.
GFXB_BIG_BLITS          equ     0
GFXB_HR_AGNUS           equ     0
GFXB_HR_DENISE          equ     1
GFXB_AA_ALICE           equ     2
GFXB_AA_LISA            equ     3

GFXF_BIG_BLITS          equ     $0001
GFXF_HR_AGNUS           equ     $0001
GFXF_HR_DENISE          equ     $0002
GFXF_AA_ALICE           equ     $0004
GFXF_AA_LISA            equ     $0008

        endc
