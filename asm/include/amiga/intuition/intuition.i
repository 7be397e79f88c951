; Windows, their messages, text and pictures.

        ifnd    INTUITION_INTUITION_I
INTUITION_INTUITION_I   set     1

        include "exec/ports.i"
        include "devices/inputevent.i"
        include "graphics/text.i"
        include "intuition/screens.i"

; NewWindow.
nw_LeftEdge             equ     0
nw_TopEdge              equ     2
nw_Width                equ     4
nw_Height               equ     6
nw_DetailPen            equ     8
nw_BlockPen             equ     9
nw_IDCMPFlags           equ     10
nw_Flags                equ     14
nw_FirstGadget          equ     18
nw_CheckMark            equ     22
nw_Title                equ     26
nw_Screen               equ     30
nw_BitMap               equ     34
nw_MinWidth             equ     38
nw_MinHeight            equ     40
nw_MaxWidth             equ     42
nw_MaxHeight            equ     44
nw_Type                 equ     46
nw_SIZE                 equ     48

; Window.
wd_NextWindow           equ     0
wd_LeftEdge             equ     4
wd_TopEdge              equ     6
wd_Width                equ     8
wd_Height               equ     10
wd_MouseY               equ     12
wd_MouseX               equ     14
wd_MinWidth             equ     16
wd_MinHeight            equ     18
wd_MaxWidth             equ     20
wd_MaxHeight            equ     22
wd_Flags                equ     24
wd_MenuStrip            equ     28
wd_Title                equ     32
wd_FirstRequest         equ     36
wd_DMRequest            equ     40
wd_ReqCount             equ     44
wd_WScreen              equ     46
wd_RPort                equ     50
wd_BorderLeft           equ     54
wd_BorderTop            equ     55
wd_BorderRight          equ     56
wd_BorderBottom         equ     57
wd_BorderRPort          equ     58
wd_FirstGadget          equ     62
wd_Parent               equ     66
wd_Descendant           equ     70
wd_Pointer              equ     74
wd_PtrHeight            equ     78
wd_PtrWidth             equ     79
wd_XOffset              equ     80
wd_YOffset              equ     81
wd_IDCMPFlags           equ     82
wd_UserPort             equ     86
wd_WindowPort           equ     90
wd_MessageKey           equ     94
wd_DetailPen            equ     98
wd_BlockPen             equ     99
wd_CheckMark            equ     100
wd_ScreenTitle          equ     104
wd_GZZMouseX            equ     108
wd_GZZMouseY            equ     110
wd_GZZWidth             equ     112
wd_GZZHeight            equ     114
wd_ExtData              equ     116
wd_UserData             equ     120
wd_WLayer               equ     124

; A window's flags.
WFLG_SIZEGADGET         equ     $0001
WFLG_DRAGBAR            equ     $0002
WFLG_DEPTHGADGET        equ     $0004
WFLG_CLOSEGADGET        equ     $0008
WFLG_SIZEBRIGHT         equ     $0010
WFLG_SIZEBBOTTOM        equ     $0020
WFLG_SIMPLE_REFRESH     equ     $0040
WFLG_SUPER_BITMAP       equ     $0080
WFLG_BACKDROP           equ     $0100
WFLG_REPORTMOUSE        equ     $0200
WFLG_GIMMEZEROZERO      equ     $0400
WFLG_BORDERLESS         equ     $0800
WFLG_ACTIVATE           equ     $1000
WFLG_WINDOWACTIVE       equ     $2000
WFLG_INREQUEST          equ     $4000
WFLG_MENUSTATE          equ     $8000
WFLG_RMBTRAP            equ     $10000
WFLG_NOCAREREFRESH      equ     $20000
WFLG_SMART_REFRESH      equ     0

; Their Kickstart 1.3 names.
WINDOWSIZING            equ     $0001
WINDOWDRAG              equ     $0002
WINDOWDEPTH             equ     $0004
WINDOWCLOSE             equ     $0008
SIZEBRIGHT              equ     $0010
SIZEBBOTTOM             equ     $0020
SIMPLE_REFRESH          equ     $0040
SUPER_BITMAP            equ     $0080
BACKDROP                equ     $0100
REPORTMOUSE             equ     $0200
GIMMEZEROZERO           equ     $0400
BORDERLESS              equ     $0800
ACTIVATE                equ     $1000
WINDOWACTIVE            equ     $2000
INREQUEST               equ     $4000
MENUSTATE               equ     $8000
RMBTRAP                 equ     $10000
NOCAREREFRESH           equ     $20000
SMART_REFRESH           equ     0

; IntuiMessage.
im_Class                equ     20
im_Code                 equ     24
im_Qualifier            equ     26
im_IAddress             equ     28
im_MouseX               equ     32
im_MouseY               equ     34
im_Seconds              equ     36
im_Micros               equ     40
im_IDCMPWindow          equ     44
im_SpecialLink          equ     48
im_SIZEOF               equ     52

; Classes of message.
IDCMP_SIZEVERIFY        equ     $0001
IDCMP_NEWSIZE           equ     $0002
IDCMP_REFRESHWINDOW     equ     $0004
IDCMP_MOUSEBUTTONS      equ     $0008
IDCMP_MOUSEMOVE         equ     $0010
IDCMP_GADGETDOWN        equ     $0020
IDCMP_GADGETUP          equ     $0040
IDCMP_REQSET            equ     $0080
IDCMP_MENUPICK          equ     $0100
IDCMP_CLOSEWINDOW       equ     $0200
IDCMP_RAWKEY            equ     $0400
IDCMP_REQVERIFY         equ     $0800
IDCMP_REQCLEAR          equ     $1000
IDCMP_MENUVERIFY        equ     $2000
IDCMP_NEWPREFS          equ     $4000
IDCMP_DISKINSERTED      equ     $8000
IDCMP_DISKREMOVED       equ     $10000
IDCMP_WBENCHMESSAGE     equ     $20000
IDCMP_ACTIVEWINDOW      equ     $40000
IDCMP_INACTIVEWINDOW    equ     $80000
IDCMP_DELTAMOVE         equ     $100000
IDCMP_VANILLAKEY        equ     $200000
IDCMP_INTUITICKS        equ     $400000

; Their Kickstart 1.3 names.
SIZEVERIFY              equ     $0001
NEWSIZE                 equ     $0002
REFRESHWINDOW           equ     $0004
MOUSEBUTTONS            equ     $0008
MOUSEMOVE               equ     $0010
GADGETDOWN              equ     $0020
GADGETUP                equ     $0040
REQSET                  equ     $0080
MENUPICK                equ     $0100
CLOSEWINDOW             equ     $0200
RAWKEY                  equ     $0400
REQVERIFY               equ     $0800
REQCLEAR                equ     $1000
MENUVERIFY              equ     $2000
NEWPREFS                equ     $4000
DISKINSERTED            equ     $8000
DISKREMOVED             equ     $10000
WBENCHMESSAGE           equ     $20000
ACTIVEWINDOW            equ     $40000
INACTIVEWINDOW          equ     $80000
DELTAMOVE               equ     $100000
VANILLAKEY              equ     $200000
INTUITICKS              equ     $400000

; The mouse buttons.
SELECTDOWN              equ     $68
SELECTUP                equ     $E8
MENUDOWN                equ     $69
MENUUP                  equ     $E9

; IntuiText.
it_FrontPen             equ     0
it_BackPen              equ     1
it_DrawMode             equ     2
it_LeftEdge             equ     4
it_TopEdge              equ     6
it_ITextFont            equ     8
it_IText                equ     12
it_NextText             equ     16
it_SIZEOF               equ     20

; Image.
ig_LeftEdge             equ     0
ig_TopEdge              equ     2
ig_Width                equ     4
ig_Height               equ     6
ig_Depth                equ     8
ig_ImageData            equ     10
ig_PlanePick            equ     14
ig_PlaneOnOff           equ     15
ig_NextImage            equ     16
ig_SIZEOF               equ     20

; Border.
bd_LeftEdge             equ     0
bd_TopEdge              equ     2
bd_FrontPen             equ     4
bd_BackPen              equ     5
bd_DrawMode             equ     6
bd_Count                equ     7
bd_XY                   equ     8
bd_NextBorder           equ     12
bd_SIZEOF               equ     16

; Gadget.
gg_NextGadget           equ     0
gg_LeftEdge             equ     4
gg_TopEdge              equ     6
gg_Width                equ     8
gg_Height               equ     10
gg_Flags                equ     12
gg_Activation           equ     14
gg_GadgetType           equ     16
gg_GadgetRender         equ     18
gg_SelectRender         equ     22
gg_GadgetText           equ     26
gg_MutualExclude        equ     30
gg_SpecialInfo          equ     34
gg_GadgetID             equ     38
gg_UserData             equ     40
gg_SIZEOF               equ     44

        endc
