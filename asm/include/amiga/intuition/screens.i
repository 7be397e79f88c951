; Screens.

        ifnd    INTUITION_SCREENS_I
INTUITION_SCREENS_I     set     1

        include "graphics/view.i"
        include "graphics/rastport.i"

; NewScreen.
ns_LeftEdge             equ     0
ns_TopEdge              equ     2
ns_Width                equ     4
ns_Height               equ     6
ns_Depth                equ     8
ns_DetailPen            equ     10
ns_BlockPen             equ     11
ns_ViewModes            equ     12
ns_Type                 equ     14
ns_Font                 equ     16
ns_DefaultTitle         equ     20
ns_Gadgets              equ     24
ns_CustomBitMap         equ     28
ns_SIZEOF               equ     32

; Screen.
sc_NextScreen           equ     0
sc_FirstWindow          equ     4
sc_LeftEdge             equ     8
sc_TopEdge              equ     10
sc_Width                equ     12
sc_Height               equ     14
sc_MouseY               equ     16
sc_MouseX               equ     18
sc_Flags                equ     20
sc_Title                equ     22
sc_DefaultTitle         equ     26
sc_BarHeight            equ     30
sc_BarVBorder           equ     31
sc_BarHBorder           equ     32
sc_MenuVBorder          equ     33
sc_MenuHBorder          equ     34
sc_WBorTop              equ     35
sc_WBorLeft             equ     36
sc_WBorRight            equ     37
sc_WBorBottom           equ     38
sc_Font                 equ     40
sc_ViewPort             equ     44
sc_RastPort             equ     84
sc_BitMap               equ     184
sc_LayerInfo            equ     224
sc_FirstGadget          equ     326
sc_DetailPen            equ     330
sc_BlockPen             equ     331
sc_SaveColor0           equ     332
sc_BarLayer             equ     334
sc_ExtData              equ     338
sc_UserData             equ     342
sc_SIZEOF               equ     346

; Types and flags.
SCREENTYPE              equ     $000F
WBENCHSCREEN            equ     $0001
CUSTOMSCREEN            equ     $000F
SHOWTITLE               equ     $0010
BEEPING                 equ     $0020
CUSTOMBITMAP            equ     $0040
SCREENBEHIND            equ     $0080
SCREENQUIET             equ     $0100
STDSCREENHEIGHT         equ     -1

        endc
